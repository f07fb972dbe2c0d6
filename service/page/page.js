// The user's text only ever reaches the page as text nodes, never as markup.

const $ = (id) => document.getElementById(id);

const EXAMPLE = {
  title: "Air-source heat pumps in cold climates",
  text:
    "We monitored air-source heat pumps in 120 homes over three winters and compared them with " +
    "gas boilers. The coefficient of performance stayed above 2 at -15 °C, although defrost " +
    "cycles raised peak electricity demand. Adding thermal energy storage shifted a third of " +
    "that load to the night and cut CO2 emissions by 41%. We discuss what heat pumps and demand " +
    "response mean for the decarbonisation of residential buildings.",
};

let pending = null;

async function submit() {
  const request = { title: $("title").value, text: $("text").value, decoder: $("decoder").value };
  if (!$("fitted").checked) request.min_score = Number($("cut").value);
  const headers = { "Content-Type": "application/json" };
  if ($("key").value) headers.Authorization = `Bearer ${$("key").value}`;
  pending?.abort();
  const { signal } = (pending = new AbortController());
  try {
    const body = JSON.stringify(request);
    const response = await fetch("keyphrases", { method: "POST", headers, body, signal });
    const answer = await response.json();
    if (response.status === 401) {
      $("key-field").hidden = false;
      $("key").focus();
      throw new Error("This service needs its API key.");
    }
    if (!response.ok) throw new Error(answer.detail);
    show(request, answer);
  } catch (error) {
    if (!signal.aborted) report(error.message, true);
  }
}

function report(message, failed) {
  $("status").textContent = message;
  $("status").classList.toggle("error", failed);
  $("results").hidden = failed;
}

function show(request, { keyphrases, metrics, warnings }) {
  const count = `${keyphrases.length} ${keyphrases.length === 1 ? "phrase" : "phrases"}`;
  const summary = `${count} in ${metrics.inference_ms.toFixed(1)} ms of inference.`;
  report([summary, ...warnings.map((warning) => warning.message)].join(" "), false);
  for (const field of ["title", "text"]) {
    $(`marked-${field}`).replaceChildren(highlighted(request[field], field, keyphrases));
  }
  $("present").replaceChildren(...keyphrases.filter((phrase) => phrase.present).map(row));
  $("absent").replaceChildren(...keyphrases.filter((phrase) => !phrase.present).map(row));
}

// Spans count code points and may overlap, so the text is cut at every edge of a span.
function highlighted(text, field, phrases) {
  const points = Array.from(text);
  const spans = phrases.flatMap((phrase) =>
    phrase.spans.filter((span) => span.field === field).map((span) => ({ ...span, phrase })),
  );
  const edges = [...new Set([0, points.length, ...spans.flatMap((span) => [span.start, span.end])])];
  edges.sort((a, b) => a - b);
  const fragment = new DocumentFragment();
  edges.slice(1).forEach((end, index) => {
    const start = edges[index];
    const piece = points.slice(start, end).join("");
    const over = spans.filter((span) => span.start <= start && end <= span.end);
    fragment.append(over.length ? mark(piece, over.map((span) => span.phrase)) : piece);
  });
  return fragment;
}

function mark(piece, phrases) {
  const title = phrases.map((phrase) => `${phrase.text}: ${phrase.score.toFixed(2)}`).join("\n");
  return element("mark", { textContent: piece, title, phrases });
}

function row(phrase) {
  const fill = element("span");
  fill.style.width = `${phrase.score * 100}%`;
  const item = element(
    "li",
    {},
    element("span", { className: "phrase", textContent: phrase.text }),
    element("span", { className: "score", textContent: phrase.score.toFixed(2) }),
    element("span", { className: "bar", ariaHidden: "true" }, fill),
  );
  if (phrase.present) {
    item.tabIndex = 0;
    item.onfocus = item.onmouseenter = () => choose(phrase);
    item.onblur = item.onmouseleave = () => choose(null);
  }
  return item;
}

function choose(phrase) {
  for (const each of document.querySelectorAll("mark")) {
    each.classList.toggle("chosen", each.phrases.includes(phrase));
  }
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function controlChanged() {
  $("cut-value").value = $("fitted").checked ? "fitted" : Number($("cut").value).toFixed(2);
  if ($("title").value || $("text").value) submit();
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  submit();
};
$("form").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form").onsubmit(event);
};
$("cut").oninput = () => {
  $("fitted").checked = false;
  controlChanged();
};
$("fitted").onchange = $("decoder").onchange = controlChanged;
$("example").onclick = () => {
  $("title").value = EXAMPLE.title;
  $("text").value = EXAMPLE.text;
  submit();
};
