const MARGIN = 16, MOST_LISTED = 60;
const [canvas, tip, legend, search, grouping, count, matches] =
  ["canvas", "#tip", "#legend", "#search", "#grouping", "#count", "#matches"].map(name => document.querySelector(name));
const papers = map.documents.map(([x, y, cluster, label, id, title]) => ({x, y, groups: [cluster, label], id, title}));
let chosen = null;

const groups = () => map.groupings[grouping.selectedIndex];
const groupOf = paper => paper.groups[grouping.selectedIndex];
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function isWanted(paper) {
  return (chosen === null || groupOf(paper) === chosen)
    && `${paper.title} ${paper.id}`.toLowerCase().includes(search.value.trim().toLowerCase());
}

function draw() {
  const {clientWidth: width, clientHeight: height} = canvas, pen = canvas.getContext("2d");
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  for (const paper of papers) {
    paper.left = MARGIN + paper.x / map.grid * (width - 2 * MARGIN);
    paper.top = MARGIN + paper.y / map.grid * (height - 2 * MARGIN);
  }
  const wanted = papers.filter(isWanted), narrowed = wanted.length < papers.length;
  if (narrowed) drawDots(pen, papers, () => "#e4e8ec");
  drawDots(pen, wanted, paper => groups()[groupOf(paper)]?.[2] ?? "#c5ccd3");
  drawNames(pen, wanted, width);
  const listed = narrowed ? wanted.slice(0, MOST_LISTED) : [];
  count.textContent = narrowed ? `${wanted.length} found, ${listed.length} listed below the map` : "";
  matches.replaceChildren(...listed.map(paper => {
    const item = element("li", {textContent: `${paper.title} `});
    item.append(element("span", {className: "muted", textContent: paper.id}));
    return item;
  }));
}

function drawDots(pen, some, colourOf) {
  const radius = Math.min(7, 1 + 60 / Math.sqrt(some.length));
  pen.globalAlpha = 0.75;
  for (const paper of some) {
    pen.fillStyle = colourOf(paper);
    pen.beginPath();
    pen.arc(paper.left, paper.top, radius, 0, 2 * Math.PI);
    pen.fill();
  }
}

// A name stands at its group's median, unless a larger group's name is already there.
function drawNames(pen, some, width) {
  const median = values => values.sort((a, b) => a - b)[values.length >> 1], taken = [];
  Object.assign(pen, {globalAlpha: 1, textAlign: "center", lineJoin: "round", lineWidth: 4, strokeStyle: "#fff", fillStyle: "#1f2933"});
  pen.font = `600 13px ${getComputedStyle(canvas).fontFamily}`;
  groups().forEach(([, name], number) => {
    const members = some.filter(paper => groupOf(paper) === number), half = pen.measureText(name).width / 2 + 3;
    if (!members.length) return;
    const left = Math.min(Math.max(median(members.map(paper => paper.left)), half), width - half);
    const top = median(members.map(paper => paper.top));
    if (taken.some(other => Math.abs(other.left - left) < other.half + half && Math.abs(other.top - top) < 15)) return;
    taken.push({left, top, half});
    pen.strokeText(name, left, top);
    pen.fillText(name, left, top);
  });
}

function choose(number) {
  chosen = number === chosen ? null : number;
  [...legend.children].forEach((button, at) => button.setAttribute("aria-pressed", at === chosen));
  draw();
}

function regroup() {
  legend.replaceChildren(...groups().map(([name, , colour], number) => {
    const button = element("button", {title: name, onclick: () => choose(number)});
    button.append(element("span", {className: "dot", style: `background: ${colour}`}), name);
    return button;
  }));
  choose(null);
}

canvas.onpointermove = canvas.onpointerdown = ({offsetX: x, offsetY: y}) => {
  let nearest = null, reach = 12;
  for (const paper of papers) {
    const distance = Math.hypot(paper.left - x, paper.top - y);
    if (distance < reach && isWanted(paper)) [nearest, reach] = [paper, distance];
  }
  tip.hidden = !nearest;
  if (!nearest) return;
  const names = nearest.groups.map((number, at) => map.groupings[at][number]?.[0]);
  tip.textContent = [nearest.title, nearest.id, ...names].filter(Boolean).join("\n");
  const side = x < canvas.clientWidth / 2 ? `left: ${x + 14}px` : `right: ${canvas.clientWidth - x + 14}px`;
  tip.style = `${side}; top: ${y + 14}px`;
};
canvas.onpointerleave = () => tip.hidden = true;
search.oninput = window.onresize = draw;
grouping.onchange = regroup;
regroup();
