// Users' text enters the page only as text nodes.
const PAGE = 100, MATCHES = 30, COMPANIONS = 6, PNG_DPI = 300;

const $ = (selector) => document.querySelector(selector);
const counted = (n) => n.toLocaleString("en");
const folded = (text) => text.normalize("NFKD").replace(/\p{Mn}/gu, "").toLowerCase();

const data = JSON.parse($("#data").textContent);
const documents = data.documents.map(([id, title, year, doi]) => ({ id, title, year, doi }));
const themes = data.themes.map(([name, members, spellings], id) => ({ id, name, members, spellings }));
let unlisted = [];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function themeButton(theme, count) {
  const button = element("button", { className: "theme", dir: "auto" }, theme.name, element("small", {}, counted(count)));
  button.dataset.theme = theme.id;
  return button;
}

function documentItem({ id, title, year, doi }) {
  const href = doi && `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
  const name = href ? element("a", { href, target: "_blank", rel: "noreferrer" }, title || id) : title || id;
  const details = [year, title && title !== id && id].filter(Boolean).join(" · ");
  return element("li", { dir: "auto" }, name, element("small", {}, details));
}

function listMore() {
  $("#documents").append(...unlisted.splice(0, PAGE).map(documentItem));
  $("#more").hidden = !unlisted.length;
}

function companionsOf(theme) {
  const members = new Set(theme.members);
  return themes
    .map((other) => [other, other === theme ? 0 : other.members.filter((m) => members.has(m)).length])
    .filter(([, shared]) => shared)
    .sort((a, b) => b[1] - a[1])
    .slice(0, COMPANIONS);
}

function choose(theme) {
  const share = ((100 * theme.members.length) / documents.length).toPrecision(3);
  const companions = companionsOf(theme).map((pair) => themeButton(...pair));
  $("#chosen").hidden = false;
  $("#chosen h2").textContent = theme.name;
  $("#summary").textContent = `In ${counted(theme.members.length)} of ${counted(documents.length)} documents (${+share}%)`;
  $("#spellings").textContent = theme.spellings.length ? `Also as ${theme.spellings.join("; ")}` : "";
  $("#companions").replaceChildren(...(companions.length ? ["Most often with ", ...companions] : []));
  unlisted = theme.members.map((m) => documents[m]).sort((a, b) => (b.year ?? 0) - (a.year ?? 0));
  $("#documents").replaceChildren();
  listMore();
}

function search(query) {
  const wanted = folded(query.trim());
  const matches = !wanted ? [] : themes.filter((theme) =>
    (theme.folded ??= folded([theme.name, ...theme.spellings].join("\n"))).includes(wanted));
  const exact = (theme) => theme.folded.split("\n").includes(wanted);
  const shown = matches.sort((a, b) => exact(b) - exact(a)).slice(0, MATCHES);
  const rest = matches.length - shown.length;
  const remark = rest ? `and ${counted(rest)} more` : wanted && !shown.length ? "No theme matches." : "";
  $("#matches").replaceChildren(...shown.map((theme) => themeButton(theme, theme.members.length)), element("p", {}, remark));
}

async function asPng(svg, source) {
  const image = element("img", { src: URL.createObjectURL(source) });
  await image.decode();
  const { width, height } = svg.viewBox.baseVal; // in points
  const canvas = element("canvas", { width: (width * PNG_DPI) / 72, height: (height * PNG_DPI) / 72 });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function save(figure, format) {
  const svg = figure.querySelector("svg");
  const source = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "png" ? await asPng(svg, source) : source);
  element("a", { href, download: `themes-${figure.dataset.name}.${format}` }).click();
}

for (const label of document.querySelectorAll('svg [id*="-theme-"]')) label.dataset.theme = label.id.split("-").pop();
$("#search").addEventListener("input", ({ target }) => search(target.value));
$("#more").addEventListener("click", listMore);
document.addEventListener("click", ({ target }) => {
  const named = target.closest("[data-theme]");
  if (named) {
    choose(themes[named.dataset.theme]);
    $("#chosen h2").scrollIntoView({ block: "nearest" });
  } else if (target.dataset.save) save(target.closest("figure"), target.dataset.save);
});
if (themes.length) choose(themes[0]);
