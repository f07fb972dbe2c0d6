// The right-hand side: the status line, and results that never pass for newer than they are.

import { $, counted, element, languageName } from "./dom.js";
import { showDocument } from "./reader.js";
import { copy, download, names } from "./takeaway.js";

const NOTICES_SHOWN = 5;
let shown = null;

// `state` is "idle", "busy", "stale", "failed" or "done".
export function report(state, message) {
  $("output").dataset.state = state;
  $("status").textContent = message;
  $("results").ariaBusy = state === "busy";
  $("results").inert = state === "busy";
  $("copy").disabled = $("download").disabled = state !== "done";
  $("copy").textContent = "Copy";
  if (state === "idle" || state === "failed") {
    $("results").hidden = $("take").hidden = true;
    $("notices").replaceChildren();
  }
}

export function outdate() {
  if (["done", "busy"].includes($("output").dataset.state)) {
    report("stale", "The text has changed. Press Find keyphrases, or Ctrl+Enter.");
  }
}

// On a phone the form fills the screen.
export function bringIntoView() {
  const { top } = $("output").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) $("output").scrollIntoView();
}

export function showResults(tagged, source, narrowed) {
  const [{ result }] = tagged;
  const isOne = tagged.length === 1;
  if (isOne && result.failure) return report("failed", result.failure);
  const at = shown?.source === source ? shown.at : 0;
  shown = { tagged, source, at };
  const warnings = new Set(tagged.flatMap(({ result }) => result.warnings ?? []).map(({ message }) => message));
  const notices = [...warnings, ...source.skipped.map((line) => `Not read: ${line}`), ...source.notices];
  const more = notices.splice(NOTICES_SHOWN).length;
  if (more) notices.push(`And ${more} more.${source.skipped.length ? " The CSV lists all that was not read." : ""}`);
  $("notices").replaceChildren(...notices.map((notice) => element("li", {}, notice)));
  $("results").hidden = $("take").hidden = isOne && !names(result).length;
  $("documents").hidden = isOne;
  $("documents").replaceChildren(...(isOne ? [] : tagged.map(documentRow)));
  report("done", isOne ? summary(result, narrowed) : collectionSummary(tagged, source.skipped));
  open(Math.min(at, tagged.length - 1));
}

function summary({ keyphrases, subjects, language }, narrowed) {
  if (!keyphrases.length && !subjects.length) {
    return narrowed
      ? "No phrase fits these options. Ask for all kinds, or clear what is under Advanced."
      : "No keyphrases were found. The text may be too short, or have no words to go by.";
  }
  const found = [counted(keyphrases.length, "phrase")];
  if ($("thesaurus").value) found.push(counted(subjects.length, "subject"));
  return `${found.join(" and ")}. Read as ${languageName(language)}.`;
}

function collectionSummary(tagged, skipped) {
  const failures = tagged.filter(({ result }) => result.failure).length;
  const rest = failures + skipped.length ? `, and ${failures + skipped.length} could not be` : "";
  return `${counted(tagged.length - failures, "document")} tagged${rest}.`;
}

function documentRow({ document, result }, at) {
  const button = element(
    "button",
    { className: "document", onclick: () => open(at) },
    element("strong", { dir: "auto" }, document.title || document.place),
    element("span", { dir: "auto", className: result.failure ? "error" : "" }, result.failure ?? names(result).join(" · ")),
  );
  return element("li", {}, button);
}

function open(at) {
  const { document, result } = shown.tagged[(shown.at = at)];
  $("documents").querySelectorAll("button").forEach((button, each) => (button.ariaPressed = each === at));
  $("reader").hidden = Boolean(result.failure);
  if (!result.failure) showDocument(document, result);
}

$("copy").onclick = async () => {
  $("copy").textContent = (await copy(shown.tagged)) ? "Copied" : "The browser would not copy";
};
$("download").onclick = () => download(shown.tagged, shown.source.name, shown.source.skipped);
