"use strict";
// Draws each sweep from the JSON beside it. Text goes into the page through textContent and fillText alone.

const WIDTH = 960;
const RIGHT = 8;
const TOP = 8;
const BOTTOM = 36;
const COLOURS = 10;
const FULL = 1000; // a memory's fill is in thousandths

const themed = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();
const range = (first, last) => (first === last ? `${first}` : `${first}..${last}`);
const percent = (fill) => `${fill / 10}%`;

function append(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

const tip = append(document.body, "div");
tip.id = "tip";

function readCell(items) {
  if (items === 0) return null;
  const [zones, points, unsound, faults, leastBlocks, mostBlocks, leastFill, mostFill, memory] = items;
  return { zones, points, unsound, faults, leastBlocks, mostBlocks, leastFill, mostFill, memory };
}

// A strategy has a colour, and its further keys have shades of it.
function colourZones(zones) {
  const keysOf = new Map();
  const probe = append(document.body, "i");
  for (const zone of zones) {
    if (zone.strategy === "") {
      zone.colour = themed("--rejected");
      continue;
    }
    const earlier = keysOf.get(zone.strategy) ?? 0;
    keysOf.set(zone.strategy, earlier + 1);
    probe.className = `c${[...keysOf.keys()].indexOf(zone.strategy) % COLOURS}`;
    const base = getComputedStyle(probe).getPropertyValue("--colour").trim();
    const shade = ["black 0%", "black 28%", "white 45%", "black 48%", "white 70%", "black 62%"][earlier % 6];
    zone.colour = `color-mix(in srgb, ${base}, ${shade})`;
  }
  probe.remove();
}

// From pale to deep blue, which leaves red for an overflow.
const heat = (share) => `hsl(${185 + 35 * share} 62% ${88 - 52 * share}%)`;

// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * [1, 2, 5, 10].find((digit) => digit * power >= least);
}

function describe(sweep, row, column) {
  const lines = [`${sweep.across} = ${range(...sweep.columns[column])}`];
  if (sweep.down !== "") lines.push(`${sweep.down} = ${range(...sweep.rows[row])}`);
  const cell = sweep.cells[row * sweep.columns.length + column];
  if (cell === null) return [...lines, "no point"].join("\n");
  lines.push(...cell.zones.map((index) => sweep.zones[index].text));
  if (cell.mostBlocks !== undefined) lines.push(`block dim ${range(cell.leastBlocks, cell.mostBlocks)}`);
  if (cell.memory !== undefined) {
    lines.push(`${sweep.memories[cell.memory]} ${range(percent(cell.leastFill), percent(cell.mostFill))}`);
  }
  if (cell.unsound > 0) lines.push(`${sweep.faults[cell.faults]}: ${cell.unsound} of ${cell.points}`);
  return lines.join("\n");
}

// A canvas with the sweep's columns along it, which shows a cell's values under the pointer.
class Chart {
  constructor(parent, sweep, title, height) {
    append(parent, "h2", title);
    const canvas = append(parent, "canvas");
    const scale = Math.max(2, devicePixelRatio);
    canvas.width = WIDTH * scale;
    canvas.height = (TOP + height + BOTTOM) * scale;
    this.pen = canvas.getContext("2d");
    this.pen.scale(scale, scale);
    this.pen.font = "11px system-ui, sans-serif";
    this.pen.textBaseline = "middle";
    this.sweep = sweep;
    this.height = height;
    const widest = Math.max(...sweep.rows.map(([first]) => this.pen.measureText(first).width));
    this.left = Math.min(240, Math.max(52, widest + 28));
    this.width = WIDTH - this.left - RIGHT;
    this.labelColumns();
    canvas.onmousemove = (event) => this.hover(event, canvas.getBoundingClientRect());
    canvas.onmouseleave = () => (tip.style.display = "none");
  }

  // Edges lie on half pixels, which are whole ones on the canvas, so that no seam shows between cells.
  x(column) {
    return Math.round(2 * (this.left + (this.width * column) / this.sweep.columns.length)) / 2;
  }

  y(row) {
    return Math.round(2 * (TOP + (this.height * row) / this.sweep.rows.length)) / 2;
  }

  text(text, x, y, align) {
    this.pen.fillStyle = themed("--faint");
    this.pen.textAlign = align;
    this.pen.fillText(text, x, y);
  }

  box(column, top, bottom, colour) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(this.x(column), top, this.x(column + 1) - this.x(column), bottom - top);
  }

  labelColumns() {
    const { columns, across } = this.sweep;
    const widest = Math.max(...columns.map(([first]) => this.pen.measureText(first).width));
    const step = roundStep(((widest + (columns.length > 32 ? 40 : 10)) * columns.length) / this.width);
    for (let column = 0; column < columns.length; column += step) {
      const x = (this.x(column) + this.x(column + 1)) / 2;
      if (x + widest / 2 > WIDTH) break;
      this.text(columns[column][0], x, TOP + this.height + 11, "center");
      this.pen.fillRect(x, TOP + this.height, 1, 4);
    }
    this.text(across, this.left + this.width / 2, TOP + this.height + 27, "center");
  }

  labelRows() {
    const { rows, down } = this.sweep;
    const step = roundStep((16 * rows.length) / this.height);
    for (let row = 0; row < rows.length; row += step) {
      this.text(rows[row][0], this.left - 6, (this.y(row) + this.y(row + 1)) / 2, "right");
    }
    this.pen.save();
    this.pen.rotate(-Math.PI / 2);
    this.text(down, -TOP - this.height / 2, 7, "center");
    this.pen.restore();
  }

  // `colourOf` gives none for a cell that has no such figure.
  paint(colourOf) {
    const { cells, columns } = this.sweep;
    const blank = themed("--panel");
    cells.forEach((cell, index) => {
      const row = Math.floor(index / columns.length);
      this.box(index % columns.length, this.y(row), this.y(row + 1), (cell && colourOf(cell)) ?? blank);
    });
    this.labelRows();
  }

  stripes() {
    const tile = new OffscreenCanvas(8, 8).getContext("2d");
    tile.strokeStyle = "#b3140c";
    tile.lineWidth = 2.5;
    tile.stroke(new Path2D("M-2 2l4-4M0 8l8-8M6 10l4-4"));
    return this.pen.createPattern(tile.canvas, "repeat");
  }

  markUnsound() {
    const stripes = this.stripes();
    const count = this.sweep.columns.length;
    this.sweep.cells.forEach((cell, index) => {
      const row = Math.floor(index / count);
      if (cell?.unsound > 0) this.box(index % count, this.y(row), this.y(row + 1), stripes);
    });
  }

  // For one row: a mark from each column's least to its most, over a faint bar.
  plot(top, ticks, label, extremesOf, colourOf) {
    const y = (value) => TOP + this.height * (1 - Math.min(value, top) / top);
    for (const tick of ticks) {
      this.text(label(tick), this.left - 6, y(tick), "right");
      this.pen.fillStyle = themed("--rule");
      this.pen.fillRect(this.left, y(tick), this.width, 1);
    }
    this.sweep.cells.forEach((cell, column) => {
      if (cell?.mostBlocks === undefined) return;
      const [least, most] = extremesOf(cell);
      const colour = colourOf(cell);
      this.pen.globalAlpha = 0.25;
      this.box(column, y(most), y(0), colour);
      this.pen.globalAlpha = 1;
      this.box(column, y(most) - 1.5, y(least) + 1.5, colour);
    });
  }

  hover(event, bounds) {
    const shrink = WIDTH / bounds.width;
    const { columns, rows } = this.sweep;
    const column = Math.floor((((event.clientX - bounds.left) * shrink - this.left) / this.width) * columns.length);
    const row = Math.floor((((event.clientY - bounds.top) * shrink - TOP) / this.height) * rows.length);
    const inside = column >= 0 && column < columns.length && row >= 0 && row < rows.length;
    tip.style.display = inside ? "block" : "none";
    if (!inside) return;
    tip.textContent = describe(this.sweep, row, column);
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.max(0, Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4))}px`;
  }
}

function addLegend(parent, entries) {
  const legend = append(parent, "ul");
  legend.className = "legend";
  for (const [colour, text] of entries) {
    const item = append(legend, "li");
    append(item, "i").style.background = colour;
    item.append(text);
  }
}

function draw(parent, sweep) {
  parent.replaceChildren();
  colourZones(sweep.zones);
  const bad = themed("--bad");
  const isMap = sweep.rows.length > 1;
  const height = isMap ? Math.min(300, Math.max(72, 20 * sweep.rows.length)) : 130;
  const colourOf = (cell) => sweep.zones[cell.zones[0]].colour;

  const strategies = new Chart(parent, sweep, "Strategy", isMap ? height : 56);
  strategies.paint(colourOf);
  strategies.markUnsound();
  const entries = sweep.zones.map(({ colour, text, points }) => [colour, `${text} (${points})`]);
  if (sweep.cells.some((cell) => cell?.unsound > 0)) {
    entries.push([`repeating-linear-gradient(135deg, ${bad} 0 2px, transparent 2px 4px)`, "a warning or a failed run"]);
  }
  addLegend(parent, entries);

  const planned = sweep.cells.filter((cell) => cell?.mostBlocks !== undefined);
  if (planned.length === 0) return;
  const mostBlocks = planned.reduce((most, cell) => Math.max(most, cell.mostBlocks), 1);
  const blockTicks = [...new Set([1, Math.ceil(mostBlocks / 4), Math.ceil(mostBlocks / 2), mostBlocks])];
  const overflows = (cell) => cell.mostFill > FULL;

  const blocks = new Chart(parent, sweep, "Block dim", height);
  if (isMap) {
    blocks.paint((cell) => (cell.mostBlocks === undefined ? null : heat(cell.mostBlocks / mostBlocks)));
    addLegend(parent, blockTicks.map((tick) => [heat(tick / mostBlocks), `${tick}`]));
  } else {
    blocks.plot(mostBlocks, blockTicks, String, (cell) => [cell.leastBlocks, cell.mostBlocks], colourOf);
  }

  // A plugin does not tell what its kernel reserves.
  if (planned[0].memory === undefined) return;
  const mostFill = planned.reduce((most, cell) => Math.max(most, cell.mostFill), FULL);
  const memory = new Chart(parent, sweep, "The fullest memory", height);
  const fillTicks = [0, FULL / 4, FULL / 2, (3 * FULL) / 4, FULL];
  if (isMap) {
    memory.paint((cell) => (cell.memory === undefined ? null : overflows(cell) ? bad : heat(cell.mostFill / FULL)));
    addLegend(parent, [...fillTicks.map((tick) => [heat(tick / FULL), percent(tick)]), [bad, "overflow"]]);
  } else {
    const extremesOf = (cell) => [cell.leastFill, cell.mostFill];
    memory.plot(Math.min(mostFill, 2 * FULL), fillTicks, percent, extremesOf, (cell) => (overflows(cell) ? bad : colourOf(cell)));
    if (mostFill > FULL) addLegend(parent, [[bad, "overflow"]]);
  }
}

for (const parent of document.querySelectorAll(".sweep")) {
  const sweep = JSON.parse(parent.querySelector("script").textContent);
  sweep.cells = sweep.cells.map(readCell);
  draw(parent, sweep);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => draw(parent, sweep));
}
