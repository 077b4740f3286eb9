// The searchable list of papers. Documents' text enters the page only as text nodes.
"use strict";
const PAGE = 30;
const byId = (id) => document.getElementById(id);
const papers = JSON.parse(byId("data").textContent).map(
  ([id, label, year, title, note, keywords, byAuthors, text, isOpening]) =>
    ({ id, label, year, title, note, keywords, byAuthors, text, isOpening }));
let wanted = [];
let matching = [];

const fold = (text) => text.normalize("NFKC").toLowerCase();

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function marked(text, keywords) {
  if (!keywords.length) return [text];
  const patterns = [...keywords].sort((a, b) => b.length - a.length).map((keyword) =>
    keyword.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/^[a-z]/i, "(?<![a-z])$&").replace(/[a-z]$/i, "$&(?:e?s)?(?![a-z])"));
  const pieces = text.split(new RegExp(`(${patterns.join("|")})`, "i"));
  return pieces.map((piece, place) => (place % 2 ? element("mark", "", piece) : piece));
}

function article(paper) {
  const chips = paper.keywords.map((keyword, place) => {
    const chip = element("a", place < paper.byAuthors ? "chip author" : "chip", keyword);
    chip.href = `#${new URLSearchParams({ keyword })}`;
    return chip;
  });
  const about = [paper.id, paper.label, paper.year, paper.note].filter(Boolean).join(" · ");
  const caption = paper.isOpening && paper.text ? element("span", "muted", "No abstract; it begins: ") : "";
  return element("article", "",
    element("h3", "", paper.title || paper.id),
    element("p", "note", about),
    element("p", "", ...chips),
    element("p", "", caption, ...marked(paper.text, paper.keywords)));
}

function showMore() {
  const shown = byId("list").childElementCount;
  byId("list").append(...matching.slice(shown, shown + PAGE).map(article));
  byId("more").hidden = shown + PAGE >= matching.length;
}

function search() {
  const words = fold(byId("query").value).split(/\s+/).filter(Boolean);
  const [label, year] = [byId("label").value, byId("year").value];
  // Papers may spell one keyword with another case, hyphen or plural.
  const key = (keyword) => fold(keyword).replace(/s\b|[\s-]/g, "");
  const keys = wanted.map(key);
  const allText = (paper) => (paper.all ??= fold([paper.id, paper.title, ...paper.keywords, paper.text].join("\n")));
  matching = papers.filter((paper) =>
    (!label || paper.label === label) && (!year || paper.year === year)
    && keys.every((one) => (paper.keys ??= paper.keywords.map(key)).includes(one))
    && words.every((word) => allText(paper).includes(word)));
  const [part, whole] = [matching.length, papers.length].map((number) => number.toLocaleString("en"));
  byId("found").textContent = `${part} of ${whole}${wanted.length ? ` with ${wanted.join(" and ")}` : ""}.`;
  byId("list").replaceChildren();
  showMore();
}

// A search is in the address, so keywords are plain links and Back works.
function follow() {
  if (!location.hash.includes("=")) return;
  const parameters = new URLSearchParams(location.hash.slice(1));
  wanted = parameters.getAll("keyword");
  for (const name of ["query", "label", "year"]) byId(name).value = parameters.get(name) ?? "";
  search();
  byId("papers").scrollIntoView();
}

const form = document.querySelector("form");
form.addEventListener("input", search);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => { location.hash = "query="; setTimeout(follow); });
byId("more").addEventListener("click", showMore);
addEventListener("hashchange", follow);
// Following a link to the present address fires no hashchange.
addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && follow());
search();
follow();
