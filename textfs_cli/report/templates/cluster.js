// The map and its legend, which show whatever the list of papers has selected.
const MARGIN = 16, MOUSE_REACH = 12, FINGER_REACH = 24, FAINT = "#e4e8ec", NO_GROUP = "#c5ccd3";
const canvas = document.querySelector("canvas"), tip = byId("tip"), legend = byId("legend");
const dot = (colour) => Object.assign(element("span", "dot"), {style: `background: ${colour}`});

withData((data) => {
  const papers = data.papers.map(([id, title, topic, label, year, authors, keywords, x, y]) =>
    ({id, title, topic: String(topic), label, year: String(year), authors, keywords, x, y}));
  const isMapped = (paper) => paper.x !== undefined, mapped = papers.filter(isMapped);
  const groups = Object.fromEntries(Object.entries(data.groups).map(([field, rows]) =>
    [field, new Map(rows.map(([value, name, brief, colour]) => [value, {name, brief, colour}]))]));
  // The field that colours the map, the dots that are lit, and the search that chose both.
  let field, lit, parameters;

  function draw() {
    const {clientWidth: width, clientHeight: height} = canvas, pen = canvas.getContext("2d");
    const scale = Math.max(2, devicePixelRatio); // fine enough to print
    [canvas.width, canvas.height] = [width * scale, height * scale];
    pen.scale(scale, scale);
    for (const paper of mapped) {
      paper.left = MARGIN + paper.x / data.grid * (width - 2 * MARGIN);
      paper.top = MARGIN + paper.y / data.grid * (height - 2 * MARGIN);
    }
    if (lit.length < mapped.length) drawDots(pen, mapped, width, () => FAINT);
    drawDots(pen, lit, width, (paper) => groups[field].get(paper[field])?.colour ?? NO_GROUP);
    drawNames(pen, width);
  }

  function drawDots(pen, some, width, colourOf) {
    const radius = Math.min(7, 1 + width / 13 / Math.sqrt(some.length));
    pen.globalAlpha = 0.75;
    for (const paper of some) {
      pen.fillStyle = colourOf(paper);
      pen.beginPath();
      pen.arc(paper.left, paper.top, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  // A name stands at its group's median, unless a larger group's name is already there.
  function drawNames(pen, width) {
    const median = (values) => values.sort((a, b) => a - b)[values.length >> 1], taken = [];
    Object.assign(pen, {globalAlpha: 1, textAlign: "center", lineJoin: "round", lineWidth: 4, strokeStyle: "#fff", fillStyle: "#1f2933"});
    pen.font = `600 13px ${getComputedStyle(canvas).fontFamily}`;
    for (const [value, {brief}] of groups[field]) {
      const members = lit.filter((paper) => paper[field] === value), half = pen.measureText(brief).width / 2 + 3;
      if (!members.length) continue;
      const left = Math.min(Math.max(median(members.map((paper) => paper.left)), half), width - half);
      const top = median(members.map((paper) => paper.top));
      if (taken.some((other) => Math.abs(other.left - left) < other.half + half && Math.abs(other.top - top) < 15)) continue;
      taken.push({left, top, half});
      pen.strokeText(brief, left, top);
      pen.fillText(brief, left, top);
    }
  }

  const change = (name, value) => search({...Object.fromEntries(parameters), [name]: value});

  function fillLegend() {
    legend.replaceChildren(...[...groups[field]].map(([value, {name, colour}]) => {
      const choose = () => change(field, parameters.get(field) === value ? "" : value);
      return Object.assign(element("button", "", dot(colour), name), {value, title: name, onclick: choose});
    }));
  }

  function showSelection(matching, addressed) {
    const before = field;
    [lit, parameters] = [matching.filter(isMapped), addressed];
    field = parameters.get("colours") === "label" && groups.label.size ? "label" : "topic";
    if (field !== before) fillLegend(); // and only then, or the chosen button would lose the focus
    for (const button of legend.children) button.setAttribute("aria-pressed", button.value === parameters.get(field));
    byId("colours").value = field === "label" ? field : "";
    byId("chosen").textContent = fillIn(byId("chosen").dataset.message, {found: matching.length, all: papers.length});
    tip.hidden = true;
    draw();
  }

  function showTip({offsetX: x, offsetY: y, pointerType}) {
    let nearest = null, reach = pointerType === "mouse" ? MOUSE_REACH : FINGER_REACH;
    for (const paper of lit) {
      const distance = Math.hypot(paper.left - x, paper.top - y);
      if (distance < reach) [nearest, reach] = [paper, distance];
    }
    tip.hidden = !nearest;
    if (!nearest) return;
    tip.textContent = [nearest.title, groups.topic.get(nearest.topic).name, nearest.label].filter(Boolean).join("\n");
    tip.style = `left: ${Math.max(0, Math.min(x + 14, canvas.clientWidth - tip.offsetWidth))}px; top: ${y + 14}px`;
  }

  function render(paper, marked) {
    const {name, colour} = groups.topic.get(paper.topic);
    const about = [paper.authors, paper.year, paper.label, paper.id].filter(Boolean).join(" · ");
    return element("article", "",
      element("h3", "", ...marked(paper.title)),
      element("p", "note", ...marked(about)),
      ...(paper.keywords ? [element("p", "", ...marked(paper.keywords))] : []),
      element("p", "note topic", dot(colour), name));
  }

  const search = paperList(papers, {
    textOf: (paper) => [paper.title, paper.keywords, paper.authors, paper.id].join("\n"),
    render,
    filters: Object.fromEntries(["topic", "label", "year"].map((name) =>
      [name, {test: (paper, value) => paper[name] === value, caption: name}])),
    onChange: showSelection,
  });
  byId("colours").onchange = ({target}) => change("colours", target.value);
  canvas.onpointermove = canvas.onpointerdown = showTip;
  // A finger leaves as soon as it lifts, so its tip stays until the next tap.
  canvas.onpointerleave = ({pointerType}) => { tip.hidden ||= pointerType === "mouse"; };
  addEventListener("resize", draw);
});
