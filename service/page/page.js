// What is being worked on, and what each action does to it.
//
// The work lives in the tab's history, so Back, Forward and a reload bring it back. An example or a
// file takes a new entry there, and so never overwrites a text.

import { describeModel, readFile, tag } from "./api.js";
import { isOffered, offer, options, setValues, values } from "./controls.js";
import { $, counted } from "./dom.js";
import { bringIntoView, outdate, report, showResults } from "./output.js";
import { forgetChoice } from "./reader.js";

const EXAMPLE = {
  title: "Air-source heat pumps in cold climates",
  text:
    "We monitored air-source heat pumps in 120 homes over three winters and compared them with " +
    "gas boilers. The coefficient of performance stayed above 2 at -15 °C, although defrost " +
    "cycles raised peak electricity demand. Adding thermal energy storage shifted a third of " +
    "that load to the night and cut CO2 emissions by 41%. We discuss what heat pumps and demand " +
    "response mean for the decarbonisation of residential buildings.",
};
const IDLE = $("status").textContent;
const TYPED = { name: "", documents: null, skipped: [], notices: [] };

let source = TYPED; // `documents` holds a collection; a single document is in the form
let canGoBack = false;
let model = null;
let pending = null;
let unread = null; // files that are being read, or wait for a key

const hasWork = () => Boolean(source.documents || `${$("title").value}${$("text").value}`.trim());

function save() {
  try {
    history.replaceState({ values: values(), source, canGoBack }, "");
  } catch {
    // More than the browser keeps. The page still has it.
  }
}

function load(work) {
  pending?.abort();
  ({ source, canGoBack } = work);
  unread = null;
  setValues(work.values);
  $("typed").hidden = Boolean(source.documents);
  $("opened").hidden = !source.documents;
  $("opened").textContent = `${source.name || "Your files"}: ${counted(source.documents?.length ?? 0, "document")}`;
  $("back").hidden = !canGoBack;
  forgetChoice();
  report("idle", IDLE);
}

function restore() {
  load(history.state ?? { values: {}, source: TYPED, canGoBack: false });
  if (hasWork()) attempt(tagAll);
}

function replaceWork(fields, next) {
  const isExample = $("title").value === EXAMPLE.title && $("text").value === EXAMPLE.text;
  const keeps = Boolean(next.documents) || (hasWork() && !isExample);
  save();
  if (keeps) history.pushState(null, "");
  load({ values: { ...values(), ...fields }, source: next, canGoBack: keeps || canGoBack });
  save();
}

// Runs one job at a time: a newer one silences the one before.
async function attempt(job, reveals = false) {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  try {
    const done = job(signal);
    if (reveals) bringIntoView();
    await done;
    if (reveals && !signal.aborted) bringIntoView();
  } catch (failure) {
    if (signal.aborted) return;
    report("failed", failure.message);
    if (failure.status === 401) askForKey(failure.message);
    else bringIntoView();
  }
}

function askForKey(message) {
  $("key-field").hidden = false;
  $("key-help").textContent = message;
  $("key").focus();
}

async function learnModel() {
  if (model) return;
  const described = await describeModel();
  if (!model) offer((model = described));
}

async function tagAll(signal) {
  if (!hasWork()) throw new Error("The text is blank. Paste one, open a file or try the example.");
  report("busy", "Finding keyphrases…");
  await learnModel();
  const chosen = options();
  const documents = source.documents ?? [{ title: $("title").value, text: $("text").value }];
  const asked = documents.map(({ title, text, language }) => {
    const code = language?.split("-")[0].toLowerCase();
    return { title, text, language: !chosen.language && isOffered(code) ? code : undefined };
  });
  const tagged = [];
  for await (const result of tag(asked, chosen, signal)) {
    signal.throwIfAborted();
    tagged.push({ document: documents[tagged.length], result });
    if (source.documents) report("busy", `Finding keyphrases: ${tagged.length} of ${documents.length} documents…`);
  }
  $("key-help").textContent = "";
  const narrowed = ["include", "min_words", "min_score", "exclude"].some((name) => name in chosen);
  showResults(tagged, source, narrowed);
}

async function readAll(files, signal) {
  const read = { name: files.length === 1 ? files[0].name : "", documents: [], skipped: [], notices: [] };
  unread = files;
  for (const file of files) {
    report("busy", `Reading ${file.name}…`);
    await learnModel();
    try {
      const limit = model.limits.max_body_bytes;
      if (file.size > limit) throw new Error(`It is over this service's limit of ${limit.toLocaleString("en")} bytes.`);
      const answer = await readFile(file, $("column").value.trim(), signal);
      for (const list of ["documents", "skipped", "notices"]) read[list].push(...answer[list]);
    } catch (failure) {
      if (failure.status === 401 || signal.aborted) throw failure;
      read.skipped.push(`${file.name}: ${failure.message}`);
    }
  }
  signal.throwIfAborted();
  const asksForColumn = [...read.skipped, ...read.notices].some((line) => line.includes("--text-column"));
  $("column-field").hidden = !asksForColumn && !$("column").value;
  $("column").onchange = () => openFiles(files, $("column").value);
  unread = null;
  if (!read.documents.length) {
    throw new Error(`${read.skipped.join(" ")}${asksForColumn ? " Here, fill in “Column that holds the text”." : ""}`);
  }
  const [{ title, text }] = read.documents;
  const isOne = read.documents.length === 1 && !read.skipped.length;
  replaceWork(isOne ? { title, text } : { title: "", text: "" }, isOne ? { ...read, documents: null } : read);
  attempt(tagAll, true);
}

function openFiles(files, column = "") {
  $("column").value = column;
  if (files.length) attempt((signal) => readAll(files, signal), true);
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  save();
  if (unread) openFiles(unread, $("column").value);
  else attempt(tagAll, true);
};
$("form").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form").onsubmit(event);
};

let saving;
$("typed").onchange = save;
$("typed").oninput = () => {
  pending?.abort();
  unread = null;
  outdate();
  clearTimeout(saving);
  saving = setTimeout(save, 300);
};
$("options").onchange = () => {
  save();
  if (hasWork() && !unread) attempt(tagAll);
};
$("key").onchange = () => {
  sessionStorage.setItem("key", $("key").value);
  learnModel().catch(() => {}); // the next request says what is wrong
};
$("example").onclick = () => {
  replaceWork(EXAMPLE, TYPED);
  attempt(tagAll, true);
};
$("back").onclick = () => history.back();
$("open").onclick = () => $("files").click();
$("files").onchange = () => {
  openFiles([...$("files").files]);
  $("files").value = ""; // so that the same file can be opened again
};

const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
document.ondragover = (event) => {
  if (document.body.classList.toggle("dropping", holdsFiles(event))) event.preventDefault();
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  document.ondragleave();
  if (!holdsFiles(event)) return;
  event.preventDefault();
  openFiles([...event.dataTransfer.files]);
};
onpopstate = restore;

$("key").value = sessionStorage.getItem("key") ?? "";
$("key-field").hidden = !$("key").value;
const earlier = history.state;
load(earlier ?? { values: values(), source, canGoBack });
attempt(async (signal) => {
  await learnModel();
  signal.throwIfAborted();
  if (earlier) restore(); // again, now that the server's choices are on offer
});
