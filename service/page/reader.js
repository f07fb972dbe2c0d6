// One document's result: its phrases, its marked text, and the way from one to the other.

import { $, element } from "./dom.js";

let entries = [];
let chosen = { id: null, at: 0 };

export function showDocument(document, { keyphrases, subjects }) {
  entries = [
    ...subjects.map((subject) => entry("subjects", subject.uri ?? subject.label, subject.label, subject)),
    ...keyphrases.map((phrase) => entry(phrase.present ? "present" : "absent", phrase.key, phrase.text, phrase)),
  ];
  for (const field of ["title", "text"]) $(`marked-${field}`).replaceChildren(marked(document[field], field));
  for (const list of ["subjects", "present", "absent"]) {
    $(list).replaceChildren(...entries.filter((each) => each.list === list).map(row));
    $(list).parentElement.hidden = !$(list).children.length;
  }
  choose(chosen.id, chosen.at);
}

export function forgetChoice() {
  chosen = { id: null, at: 0 };
  $("article").scrollTop = 0;
}

function entry(list, key, name, { score, spans, occurrences = spans.length, aliases = [], uri }) {
  const places = spans.map((span) => ({ ...span, marks: [] }));
  return { list, id: `${list} ${key}`, name, score, places, occurrences, note: uri ?? aliases.join(", ") };
}

// Spans count code points and may overlap, so the text is cut at every edge of a span.
function marked(text, field) {
  const points = Array.from(text);
  const owned = entries.flatMap((owner) =>
    owner.places.filter((place) => place.field === field).map((place) => ({ owner, place })),
  );
  const edges = [...new Set([0, points.length, ...owned.flatMap(({ place }) => [place.start, place.end])])];
  edges.sort((a, b) => a - b);
  const numbers = new Map(edges.map((edge, number) => [edge, number]));
  const pieces = edges.slice(1).map((end, number) => points.slice(edges[number], end).join(""));
  for (const { owner, place } of owned) {
    for (let number = numbers.get(place.start); edges[number] < place.end; number++) {
      if (typeof pieces[number] === "string") {
        const onclick = () => choose(owner.id, owner.places.indexOf(place), false);
        pieces[number] = element("mark", { title: owner.name, onclick }, pieces[number]);
      }
      place.marks.push(pieces[number]);
    }
  }
  const fragment = new DocumentFragment();
  for (const piece of pieces) fragment.append(piece);
  return fragment;
}

function row(entry) {
  const { name, note, score, places, occurrences } = entry;
  const fill = element("span");
  fill.style.width = `${score * 100}%`;
  entry.row = element(
    places.length ? "button" : "div",
    { className: "row", title: note },
    element("span", { className: "phrase", dir: "auto" }, name),
    element("span", { className: "count" }, places.length ? `${occurrences}×` : ""),
    element("span", { className: "score" }, score.toFixed(2)),
    element("span", { className: "bar", ariaHidden: "true" }, fill),
  );
  if (places.length) entry.row.onclick = () => go(entry.id, entry.id === chosen.id ? chosen.at + 1 : 0);
  return element("li", {}, entry.row);
}

function go(id, at) {
  choose(id, at);
  $("viewer").scrollIntoView({ block: "nearest" });
}

function choose(id, wanted, scrolls = true) {
  const entry = entries.find((each) => each.id === id && each.places.length);
  for (const mark of $("article").querySelectorAll(".chosen")) mark.className = "";
  for (const each of entries) if (each.places.length) each.row.ariaPressed = each === entry;
  $("previous").hidden = $("next").hidden = !entry;
  if (!entry) {
    $("place").textContent = entries.some((each) => each.places.length) ? "Choose a phrase to go to it." : "";
    return;
  }
  const { name, places, occurrences } = entry;
  const at = (wanted + places.length) % places.length;
  chosen = { id, at };
  for (const place of places) for (const mark of place.marks) mark.className = "chosen";
  for (const mark of places[at].marks) mark.className = "chosen current";
  const total = occurrences > places.length ? `the first ${places.length} (${occurrences} in all)` : places.length;
  $("place").replaceChildren(element("bdi", {}, name), `: ${at + 1} of ${total}`);
  if (scrolls) $("article").scrollTop = places[at].marks[0].offsetTop - $("article").clientHeight / 3;
}

$("previous").onclick = () => go(chosen.id, chosen.at - 1);
$("next").onclick = () => go(chosen.id, chosen.at + 1);
