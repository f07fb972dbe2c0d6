// The form: its options, and what this server offers for them.

import { $, counted, languageName } from "./dom.js";

const DECODERS = {
  adaptive: "It widens its search as far as each text calls for. Scores are fitted to it, so it is the one to use.",
  parallel: "It follows each likely first word to one phrase only: a narrower search, with fewer variants.",
  beam: "It searches equally wide for every text, as older models do. For comparison.",
  sibling: "It searches wide and holds back phrases that begin alike. Slower.",
  bsdar: "It searches wide and favours wording that stands in the text. The slowest.",
  greedy: "It writes one list from start to end, with no search.",
};

const fields = [...$("form").querySelectorAll("[name]")];
const optionFields = [...$("options").querySelectorAll("[name]")];

export const values = () => Object.fromEntries(fields.map(({ name, value }) => [name, value]));

export function setValues(given) {
  for (const field of fields) {
    field.value = given[field.name] ?? "";
    if (field.selectedIndex === -1) field.selectedIndex = 0; // the server no longer offers it
  }
  explainDecoder();
}

// An empty control leaves its option to the service.
export function options() {
  const chosen = {};
  for (const field of optionFields) {
    if (!field.validity.valid) {
      $("advanced").open ||= $("advanced").contains(field);
      const { labels, min, max, step } = field;
      throw new Error(`${labels[0].textContent}: give a number from ${min} to ${max}, in steps of ${step || 1}.`);
    }
    if (field.value) chosen[field.name] = "number" in field.dataset ? Number(field.value) : field.value;
  }
  if (chosen.exclude) chosen.exclude = chosen.exclude.split("\n").filter((line) => line.trim());
  return chosen;
}

export function offer({ languages, thesauri, decoders, text_version }) {
  const named = languages.map((code) => new Option(languageName(code), code));
  fill("language", named.sort((a, b) => a.text.localeCompare(b.text)));
  fill("thesaurus", thesauri.map(({ name, concepts }) => new Option(`${name} (${counted(concepts, "subject")})`, name)));
  fill("decoder", Object.keys(decoders).filter((name) => name !== "adaptive").map((name) => new Option(name)));
  $("thesaurus-field").hidden = !thesauri.length;
  $("style").disabled = text_version === 1;
}

export const isOffered = (language) => [...$("language").options].some(({ value }) => value === language);

function fill(id, choices) {
  $(id).replaceChildren($(id).options[0], ...choices);
}

function explainDecoder() {
  const how = DECODERS[$("decoder").value || "adaptive"] ?? "";
  $("decoder-help").textContent = `The decoder is how the model searches for phrases. ${how}`;
}

$("decoder").addEventListener("change", explainDecoder);
