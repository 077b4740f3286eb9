// A searchable list of papers, for any page that uses the macro in paper_list.html.
// Users' text enters the page only as text nodes.
const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const fillIn = (message, values) =>
  message.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));

// Calls `use` with the value that the `data_script` filter stored.
function withData(use) {
  const {type, textContent} = byId("data");
  if (type === "application/json") return use(JSON.parse(textContent));
  const packed = atob(textContent), bytes = new Uint8Array(packed.length);
  for (let place = 0; place < packed.length; place++) bytes[place] = packed.charCodeAt(place);
  new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json().then(use);
}

const LETTER = "[\\p{Script=Latin}\\p{Script=Cyrillic}]";
const isLetter = (character) => new RegExp(LETTER, "u").test(character);

// The pattern of a word or phrase, in any case and width. CT finds CTs and 胸部CT, but not "effect".
// Five letters or more may also begin a word. Two capitals find only capitals, so IT does not find "it".
function wordPattern(word) {
  const spellings = [...new Set([word.normalize("NFKC"), word])].map((spelling) => {
    const characters = [...spelling], keepsCase = /^[A-Z]{2}$/.test(spelling);
    const body = characters.map((character) => {
      if (/[\s\-‐‑–]/.test(character)) return "[\\s\\-‐‑–]";
      const cases = keepsCase ? [character] : [character, character.toLowerCase(), character.toUpperCase()];
      const codes = cases.filter((one) => [...one].length === 1).map((one) => one.codePointAt(0));
      const fullWidth = codes.filter((code) => code < 0x7f).map((code) => code + 0xfee0);
      return `[${[...codes, ...fullWidth].map((code) => `\\u{${code.toString(16)}}`).join("")}]`;
    }).join("");
    const [first, last] = [characters[0], characters.at(-1)];
    const before = isLetter(first) ? `(?<!${LETTER})` : /\d/.test(first) ? "(?<!\\d)" : "";
    const ending = new RegExp(`${LETTER}{5}$`, "u").test(spelling) ? `${LETTER}*` : `s?(?!${LETTER})`;
    return before + body + (isLetter(last) ? ending : /\d/.test(last) ? "(?!\\d)" : "");
  });
  return spellings.join("|");
}

// `gene "rock art"` is two words.
const queryWords = (query) =>
  [...query.matchAll(/["“]([^"“”]+)["”]|[^\s"“”]+/g)].map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean);

// A function that gives a text as nodes, with `words` marked.
function marker(words) {
  if (!words.length) return (text) => [text];
  const longestFirst = [...words].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`(${longestFirst.map(wordPattern).join("|")})`, "u");
  return (text) => text.split(pattern).map((piece, place) => (place % 2 ? element("mark", "", piece) : piece));
}

// The address holds the whole search, as in #query=CT&year=2020, so a link is a search and Back works.
//   textOf(paper)          the text to search
//   render(paper, marked)  the paper's element; marked(text) gives nodes
//   filters                by parameter: {test(paper, value), caption, isMarked}. A select of that name
//                          controls it; without one it is set by links, and needs a `caption`
//   onChange(matching, parameters)
// Returns a function that starts a search from parameters, such as {topic: 3}, and leaves the focus alone.
function paperList(papers, {textOf, render, filters = {}, onChange = () => {}}) {
  const PAGE = 30, MOST_PRINTED = 2000;
  const form = byId("search"), list = byId("list"), messages = JSON.parse(form.dataset.messages);
  const controls = [...form.elements].filter((control) => control.name);
  const addressed = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  const texts = [];
  let matching, marked, isTyping = false, shownBeforePrint;

  function showFirst(count) {
    while (list.childElementCount > count) list.lastChild.remove();
    list.append(...matching.slice(list.childElementCount, count).map((paper) => render(paper, marked)));
    const shown = list.childElementCount;
    byId("rest").hidden = byId("more").hidden = shown === matching.length;
    byId("shown").textContent = fillIn(messages.shown, {shown, found: matching.length});
  }

  function described(name, value) {
    const control = controls.find((one) => one.name === name);
    const caption = control?.getAttribute("aria-label") ?? filters[name].caption;
    return fillIn(messages.filter, {caption, value: control?.selectedOptions?.[0]?.text ?? value});
  }

  function update() {
    const parameters = addressed(), query = parameters.get("query") ?? "", words = queryWords(query);
    for (const control of controls) {
      const value = parameters.get(control.name) ?? "";
      if (control.value !== value) control.value = value;
    }
    const chosen = [...parameters].filter(([name, value]) => value && Object.hasOwn(filters, name));
    const patterns = words.map((word) => new RegExp(wordPattern(word), "u"));
    matching = papers.filter((paper, place) =>
      chosen.every(([name, value]) => filters[name].test(paper, value))
      && patterns.every((pattern) => pattern.test(texts[place] ??= textOf(paper))));
    marked = marker([...words, ...chosen.filter(([name]) => filters[name].isMarked).map(([, value]) => value)]);
    byId("found").textContent = fillIn(messages.found, {found: matching.length, all: papers.length});
    byId("filters").replaceChildren(...[...chosen, ...(words.length ? [["query", query]] : [])].map(
      ([name, value]) => element("span", "chip", described(name, value))));
    list.replaceChildren();
    showFirst(history.state?.shown ?? PAGE);
    onChange(matching, parameters);
  }

  // A run of keystrokes is one step in the history.
  function search(parameters, byTyping = false) {
    const filled = [...new URLSearchParams(parameters)].filter(([, value]) => value);
    const address = `#${new URLSearchParams(filled)}`;
    const isSameStep = (isTyping && byTyping) || address === `#${addressed()}`;
    history[isSameStep ? "replaceState" : "pushState"](null, "", address);
    isTyping = byTyping;
    update();
  }

  function goTo(target) {
    if (!target.hasAttribute("tabindex")) target.tabIndex = -1;
    target.focus({preventScroll: true});
    target.scrollIntoView();
  }

  function readControls({target, isComposing}) {
    if (isComposing) return; // pinyin that is not yet a word
    const parameters = addressed();
    for (const control of controls) parameters.set(control.name, control.value);
    search(parameters, target.name === "query");
  }

  form.addEventListener("input", readControls);
  form.addEventListener("compositionend", readControls);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => search({}));
  byId("more").addEventListener("click", () => {
    const before = list.childElementCount;
    showFirst(before + PAGE);
    history.replaceState({shown: before + PAGE}, "");
    if (byId("more").hidden) goTo(list.children[before]);
  });
  addEventListener("popstate", () => { isTyping = false; update(); });
  // A link to a section must not take the search out of the address.
  addEventListener("click", (event) => {
    const fragment = event.target.closest("a[href^='#']")?.getAttribute("href").slice(1);
    if (!fragment || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (fragment.includes("=")) search(fragment);
    goTo(byId(fragment.includes("=") ? "papers" : fragment));
  });
  addEventListener("beforeprint", () => {
    shownBeforePrint ??= Math.max(list.childElementCount, PAGE);
    showFirst(Math.max(MOST_PRINTED, shownBeforePrint));
  });
  addEventListener("afterprint", () => { showFirst(shownBeforePrint ?? PAGE); shownBeforePrint = undefined; });

  update();
  const isFreshVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (location.hash.includes("=") && isFreshVisit) goTo(byId("papers"));
  return search;
}
