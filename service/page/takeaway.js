// Results for the clipboard and for a spreadsheet. `tagged` is a list of {document, result}.

import { element } from "./dom.js";

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const NUMBER = /^[+-]?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$/i;
// Where decimals take a comma, spreadsheets expect semicolons between cells.
const DECIMAL_COMMA = (0.5).toLocaleString(navigator.language).includes(",");

const inert = (text) => (FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text);
const number = (score) => score.toFixed(3).replace(".", DECIMAL_COMMA ? "," : ".");
const joined = (items, part) => items.map(part).join("; ");

export const names = ({ subjects = [], keyphrases = [] }) => [
  ...subjects.map((subject) => subject.label),
  ...keyphrases.map((phrase) => phrase.text),
];

// One document gives a phrase a line, and a collection a document a line.
export async function copy(tagged) {
  const lines = tagged.length === 1 ? names(tagged[0].result) : tagged.map(({ result }) => names(result).join("; "));
  const text = lines.map(inert).join("\n");
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain HTTP from another machine has no navigator.clipboard.
    const put = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    addEventListener("copy", put, { once: true });
    const done = document.execCommand("copy");
    removeEventListener("copy", put);
    return done;
  }
}

export function download(tagged, name, skipped) {
  const rows = tagged.length === 1 && !skipped.length ? phraseRows(tagged[0].result) : documentRows(tagged, skipped);
  const cell = (value) => `"${inert(String(value ?? "")).replaceAll('"', '""')}"`;
  const lines = rows.map((row) => `${row.map(cell).join(DECIMAL_COMMA ? ";" : ",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" })); // Excel needs the mark
  element("a", { href, download: name ? `${name.replace(/\.\w+$/, "")}-keyphrases.csv` : "keyphrases.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function phraseRows({ keyphrases, subjects }) {
  return [
    ["phrase", "kind", "score", "occurrences", ...(subjects.length ? ["uri"] : [])],
    ...subjects.map(({ label, score, spans, uri }) => [label, "subject", number(score), spans.length, uri]),
    ...keyphrases.map(({ text, present, score, occurrences }) => [
      text, present ? "in the text" : "implied", number(score), occurrences, ...(subjects.length ? [""] : []),
    ]),
  ];
}

// The file's own columns, then those that `adagm predict` adds.
function documentRows(tagged, skipped) {
  const columns = [...new Set(tagged.flatMap(({ document }) => document.columns))];
  const taken = new Set(columns.map((column) => column.toLowerCase()));
  const free = (name) => (taken.has(name) ? free(`adagm_${name}`) : name);
  const added = {
    keyphrases: ({ keyphrases }) => joined(keyphrases, (phrase) => phrase.text),
    scores: ({ keyphrases }) => joined(keyphrases, (phrase) => number(phrase.score)),
    absent_keyphrases: ({ keyphrases }) => joined(keyphrases.filter((each) => !each.present), (each) => each.text),
    ...(tagged.some(({ result }) => result.subjects?.length) && {
      subjects: ({ subjects }) => joined(subjects, (subject) => subject.label),
      subject_uris: ({ subjects }) => joined(subjects, (subject) => subject.uri),
    }),
  };
  const row = ({ document, result }) => [
    ...columns.map((column) => (Object.hasOwn(document.cells, column) ? document.cells[column] : "")),
    ...Object.values(added).map((cell) => (result.failure ? "" : cell(result))),
    result.failure ?? joined(result.warnings, (warning) => warning.code),
  ];
  const unread = skipped.map((failure) => ({ document: { cells: {} }, result: { failure } }));
  return [[...columns, ...[...Object.keys(added), "notes"].map(free)], ...[...tagged, ...unread].map(row)];
}
