// Draws the page from its data. Text from a header only ever goes in as text, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// For lists too long to pass as arguments.
function fill(parent, items, draw) {
  items.forEach((item, index) => parent.append(draw(item, index)));
  return parent;
}

function drawLine({ words, badge, tone }) {
  const parts = words.split("`").map((part, index) => (index % 2 ? make("code", "", part) : part));
  return badge ? make("p", "", make("span", `badge ${tone}`, badge), ...parts) : make("p", tone, ...parts);
}

// ---- A record: its byte map and its table. ----

function showTip(box) {
  const tip = byId("tip");
  tip.hidden = !box;
  if (!box) return;
  tip.textContent = box.getAttribute("aria-label");
  tip.style.left = "0";
  const at = box.getBoundingClientRect();
  const fitsBelow = at.bottom + tip.offsetHeight + 8 < innerHeight;
  tip.style.left = `${Math.max(4, Math.min(at.left, innerWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${fitsBelow ? at.bottom + 4 : at.top - tip.offsetHeight - 4}px`;
}

// The boxes and the table row of each cell, which light up together.
class Cells {
  constructor(map) {
    this.nodes = map.cells.map(() => []);
    this.openers = new Map();
  }

  add(cell, node) {
    this.nodes[cell].push(node);
    const light = (on) => () => {
      for (const each of this.nodes[cell]) each.classList.toggle("lit", on);
      showTip(on && node.matches(".box") ? node : null);
    };
    for (const event of ["mouseenter", "focus"]) node.addEventListener(event, light(true));
    for (const event of ["mouseleave", "blur"]) node.addEventListener(event, light(false));
  }
}

function drawRuler({ perRow, perTick }) {
  const track = make("div", "track");
  const count = perRow / perTick;
  const step = count > 32 ? 8 : count > 16 ? 2 : 1;
  for (let tick = 0; tick < count; ++tick) {
    track.append(make("span", (tick * perTick) % 8 ? "" : "byte", tick % step ? "" : tick));
  }
  const ruler = make("div", "row ruler", make("span", "offset", perTick === 1 ? "bit" : ""), track);
  ruler.setAttribute("aria-hidden", "true");
  return ruler;
}

// A map is one stop for the Tab key. Within it, the arrows go from member to member.
function steer(drawn, stops) {
  if (stops.length) stops[0].tabIndex = 0;
  drawn.addEventListener("keydown", (event) => {
    const at = stops.indexOf(event.target);
    const moves = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: stops.length - 1 };
    if (event.key === "Enter" || event.key === " ") event.target.click();
    else if (event.key in moves) stops[moves[event.key]]?.focus();
    else return;
    event.preventDefault();
  });
}

// A member keeps its colour from one panel to the next, wherever it has moved.
const hues = new Map();
const kHues = 8; // In page.css.

function steadyStyle(style, name) {
  if (!style.startsWith("hue")) return style;
  if (!hues.has(name)) hues.set(name, `hue${hues.size % kHues}`);
  return hues.get(name);
}

function drawMap(map, cells) {
  const drawn = make("div", "map", drawRuler(map));
  drawn.setAttribute("role", "group");
  drawn.setAttribute("aria-label", `Bytes of ${map.title}`);
  drawn.style.setProperty("--margin", `${map.rows.reduce((most, row) => Math.max(most, row[0].length), 3) + 1}ch`);
  const stops = [];
  for (const [offset, elided, startsCacheLine, cacheNote, boxes] of map.rows) {
    if (cacheNote) drawn.append(make("div", startsCacheLine ? "cache starts" : "cache", cacheNote));
    const track = fill(make("div", "track"), boxes, ([cell, from, to, label, continued]) => {
      const [style, name, description] = map.cells[cell];
      const box = make("div", `box ${steadyStyle(style, `${map.title} ${name}`)}`, label);
      box.classList.toggle("again", continued);
      box.classList.toggle("elided", elided);
      box.classList.toggle("nests", cells.openers.has(cell));
      box.style.left = `${(100 * from) / map.perRow}%`;
      box.style.width = `calc(${(100 * (to - from)) / map.perRow}% + 1px)`;
      box.setAttribute("role", cells.openers.has(cell) ? "button" : "img");
      box.setAttribute("aria-label", description);
      box.addEventListener("click", () => cells.openers.get(cell)?.click());
      cells.add(cell, box);
      if (!continued) {
        box.tabIndex = -1;
        stops.push(box);
      }
      return box;
    });
    drawn.append(make("div", "row", make("span", "offset", offset), track));
  }
  steer(drawn, stops);
  return drawn;
}

function wideRow(className, content) {
  const cell = make("td", "", content);
  cell.colSpan = 4;
  return make("tr", className, cell);
}

// A button that shows a member's own record below its row.
function opener(words, map) {
  const button = make("button", "", words);
  button.setAttribute("aria-expanded", "false");
  let inner = null;
  button.addEventListener("click", () => {
    if (inner) {
      inner.remove();
      inner = null;
    } else {
      inner = wideRow("", make("div", "nested", make("h3", "", `${map.title}, from its own start`), ...drawRecord(map)));
      button.closest("tr").after(inner);
      inner.scrollIntoView({ block: "nearest" });
    }
    button.setAttribute("aria-expanded", inner !== null);
  });
  return button;
}

function drawTable(map, cells) {
  const head = fill(make("tr"), ["offset", "size", "alignment", "member"], (name) => make("th", "", name));
  const body = fill(make("tbody"), map.table, ([kind, offset, size, alignment, words, indent, cell, nested]) => {
    if (kind === "boundary") return wideRow(kind, words);
    const last = make("td", "", nested === null ? words : opener(words, data.maps[nested]));
    last.style.paddingLeft = `calc(6px + ${indent}ch)`;
    const row = make("tr", kind, make("td", "", offset), make("td", "", size), make("td", "", alignment), last);
    if (cell !== null) cells.add(cell, row);
    if (cell !== null && nested !== null) cells.openers.set(cell, last.firstChild);
    return row;
  });
  return make("table", "", make("thead", "", head), body);
}

function drawRecord(map) {
  const cells = new Cells(map);
  const table = drawTable(map, cells);
  return [
    make("p", "", map.totals),
    map.rows.length ? drawMap(map, cells) : "",
    ...map.notes.map((note) => make("p", "faint", note)),
    table,
    make("p", "sum", map.sum),
  ];
}

function drawEntry(entry) {
  hues.clear();
  const panels = fill(make("div", "panels"), entry.panels, ({ caption, map, verdict }) =>
    make("section", "panel", make("h3", "", caption), ...drawRecord(data.maps[map]), ...verdict.map(drawLine)));
  return [make("h2", "", entry.title), make("p", "faint", entry.place), fill(make("div"), entry.lines, drawLine), panels];
}

// ---- The list. ----

const orders = {
  given: () => 0,
  waste: (a, b) => b.waste - a.waste,
  size: (a, b) => b.size - a.size,
  name: (a, b) => (a.sortName < b.sortName ? -1 : a.sortName > b.sortName ? 1 : 0),
};
let listed = [];
let chosen = null;

function prepare(entry, index) {
  const badge = entry.badge ? make("span", `badge ${entry.tone}`, entry.badge) : "";
  const sized = entry.panels.length > 0;
  entry.node = make("li", "", make("span", "", badge, entry.title), make("span", "", sized ? entry.size : ""),
    make("span", entry.waste ? "bad" : "faint", sized ? entry.waste : ""));
  entry.node.id = `entry-${index}`;
  entry.node.title = entry.title;
  entry.node.setAttribute("role", "option");
  entry.node.addEventListener("click", () => choose(entry));
  entry.sortName = entry.title.replace(/^(struct|union|class) /, "").toLowerCase();
  entry.haystack = [entry.title, entry.place, entry.badge, ...entry.aliases].join("\n").toLowerCase();
}

function choose(entry) {
  entry?.node.scrollIntoView({ block: "nearest" });
  if (entry === chosen) return;
  chosen?.node.removeAttribute("aria-selected");
  chosen = entry;
  entry?.node.setAttribute("aria-selected", "true");
  byId("list").setAttribute("aria-activedescendant", entry?.node.id ?? "");
  showTip(null);
  byId("entry").replaceChildren(...(entry ? drawEntry(entry) : [make("p", "faint", "Nothing to show.")]));
  byId("entry").scrollTop = 0;
}

function list() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  listed = data.entries.filter((entry) => words.every((word) => entry.haystack.includes(word)));
  listed.sort(orders[byId("sort").value]);
  byId("list").replaceChildren(fill(document.createDocumentFragment(), listed, (entry) => entry.node));
  byId("count").textContent = `${listed.length} of ${data.entries.length}`;
  choose(listed[0]);
}

function onListKey(event) {
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20 };
  if (event.target === byId("list")) Object.assign(steps, { Home: -Infinity, End: Infinity });
  if (event.key === "Enter") {
    (byId("entry").querySelector('.box[tabindex="0"]') ?? byId("entry")).focus();
  } else if (event.key in steps) {
    choose(listed[Math.max(0, Math.min(listed.length - 1, listed.indexOf(chosen) + steps[event.key]))]);
  } else {
    return;
  }
  event.preventDefault();
}

function onPageKey(event) {
  if (event.key === "/" && event.target !== byId("search")) {
    byId("search").select();
    byId("search").focus();
    event.preventDefault();
  } else if (event.key === "Escape" && byId("entry").contains(event.target)) {
    byId("list").focus();
  }
}

// ---- The frame. ----

function setDark(dark) {
  document.documentElement.classList.toggle("dark", dark);
  byId("theme").setAttribute("aria-pressed", dark);
}

function showMessages() {
  const messages = byId("messages");
  const count = data.messages.filter((line) => line.badge).length;
  messages.hidden = count === 0;
  messages.open = data.messages.some((line) => line.tone === "bad");
  messages.firstChild.textContent = count === 1 ? "1 message" : `${count} messages`;
  fill(messages.lastChild, data.messages, drawLine);
}

const systemDark = matchMedia("(prefers-color-scheme: dark)");
setDark(systemDark.matches);
systemDark.addEventListener("change", () => setDark(systemDark.matches));
byId("theme").addEventListener("click", () => setDark(!document.documentElement.classList.contains("dark")));

document.title = `structlayout: ${data.heading}`;
byId("heading").textContent = data.heading;
byId("summary").textContent = data.summary;
byId("waste-name").textContent = data.wasteName;
showMessages();

data.entries.forEach(prepare);
byId("search").addEventListener("input", list);
byId("sort").addEventListener("change", list);
for (const id of ["search", "list"]) byId(id).addEventListener("keydown", onListKey);
byId("entry").addEventListener("scroll", () => showTip(document.activeElement.closest(".box")));
document.addEventListener("keydown", onPageKey);
list();
