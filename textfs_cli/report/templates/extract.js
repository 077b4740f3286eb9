// The papers of an `extract` report. A keyword is a number, so a list always agrees with its count.
withData(({terms, papers: rows}) => {
  const messages = JSON.parse(byId("messages").textContent);
  const numberOf = new Map(terms.map((term, number) => [term, number]));
  const papers = rows.map(([id, label, year, title, cited, note, keywords, byAuthors, uncounted, text, isOpening]) =>
    ({id, label, year, title, cited, note, keywords, byAuthors, uncounted, text, isOpening}));

  function render(paper, marked) {
    const chips = paper.keywords.map((number, place) => {
      const chip = element("a", place < paper.byAuthors ? "chip author" : "chip", ...marked(terms[number]));
      chip.href = `#${new URLSearchParams({keyword: terms[number]})}`;
      return chip;
    });
    const about = [paper.id, paper.cited, paper.label, paper.year, paper.note].filter(Boolean).join(" · ");
    const uncounted = paper.uncounted && element("small", "muted", ` ${messages.uncounted} `, ...marked(paper.uncounted));
    const caption = paper.isOpening && paper.text ? element("span", "muted", `${messages.opening} `) : "";
    return element("article", "",
      element("h3", "", ...marked(paper.title || paper.id)),
      element("p", "note", ...marked(about)),
      element("p", "", ...chips, uncounted),
      element("p", "", caption, ...marked(paper.text)));
  }

  paperList(papers, {
    textOf: ({id, title, cited, note, keywords, uncounted, text}) =>
      [id, title, cited, note, ...keywords.map((number) => terms[number]), uncounted, text].join("|"),
    render,
    filters: {
      keyword: {test: (paper, term) => paper.keywords.includes(numberOf.get(term)), caption: messages.keyword, isMarked: true},
      label: {test: (paper, label) => (paper.label || messages.noLabel) === label, caption: messages.label},
      year: {test: (paper, year) => paper.year === year, caption: messages.year},
    },
  });
});
