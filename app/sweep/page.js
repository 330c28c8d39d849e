// Draws each sweep from the JSON beside it. Text goes into the page through textContent and fillText alone.

const COLOURS = 10;
const SHADES = ["black 0%", "black 28%", "white 45%", "black 48%", "white 70%", "black 62%"];
const STRIPE = "#b3140c";
const DOT = "#1b1f2477";

function readSweep(parent) {
  const [sweep, cells, estimates = []] = [...parent.querySelectorAll("script")].map((script) => JSON.parse(script.textContent));
  sweep.space = new Space(sweep);
  sweep.choices = sweep.choices.map(([text, strategy, points, isCrash]) => ({ text, strategy, points, isCrash }));
  sweep.cells = cells.map((items, index) => readCell(items, index, sweep));
  estimates.forEach((items, index) => items && Object.assign(sweep.cells[index], readEstimate(items, index)));
  return sweep;
}

// A strategy has a colour, and its further keys have shades of it.
function colourChoices(choices) {
  const strategies = new Map();
  const probe = append(document.body, "i");
  for (const choice of choices) {
    const name = choice.isCrash ? null : choice.strategy;
    if (!strategies.has(name)) {
      probe.className = `c${[...strategies.keys()].filter(Boolean).length % COLOURS}`;
      const property = name ? "--colour" : choice.isCrash ? "--crash" : "--rejected";
      strategies.set(name, { base: getComputedStyle(probe).getPropertyValue(property).trim(), keys: 0 });
    }
    const strategy = strategies.get(name);
    choice.colour = `color-mix(in srgb, ${strategy.base}, ${SHADES[strategy.keys++ % SHADES.length]})`;
  }
  probe.remove();
}

// From pale to deep blue, which leaves red for an overflow.
const heat = (share) => `hsl(${185 + 35 * share} 62% ${88 - 52 * share}%)`;
const colourOf = (cell) => shownChoice(cell).colour;

function addLegend(parent, entries) {
  const legend = append(parent, "ul", "", "legend");
  for (const [background, text] of entries) {
    const item = append(legend, "li");
    if (background) append(item, "i").style.background = background;
    item.append(text);
  }
}

// Returns the first spot of the whole sweep at which a fact has its greatest value.
const peakOf = ({ cells, space }, fact) => cells.reduce((peak, cell) => extreme(space, peak, cell ? fact(cell) : undefined), undefined);

function drawStrategies(parent, layout) {
  const MOST_LISTED = 40;
  const { view } = layout;
  const { choices, harmless } = view.sweep;
  const chart = new Chart(parent, layout, "Strategy", 56);
  const stripes = chart.pattern(6, STRIPE, 1.8, "M-1 1l2-2M0 6l6-6M5 7l2-2");
  const dots = chart.pattern(6, DOT, 1, "M2 2.5h1");
  chart.paint(colourOf);
  chart.overlay((cell) => cell && !crashIn(cell) && ((cell.harmful && stripes) || (cell.harmless && dots)));

  const entries = choices.slice(0, MOST_LISTED).map(({ colour, text, points }) => [colour, `${text} (${points})`]);
  if (choices.length > MOST_LISTED) entries.push([null, `and ${choices.length - MOST_LISTED} more`]);
  if (view.cells.some((cell) => cell?.harmful)) {
    entries.push([`repeating-linear-gradient(135deg, ${themed("--bad")} 0 2px, transparent 2px 4px)`, "a warning or a failed run"]);
  }
  if (view.cells.some((cell) => cell?.harmless)) {
    entries.push([`radial-gradient(${themed("--faint")} 1px, transparent 1.3px) 0 0 / 4px 4px`, `only ${harmless}, which is harmless`]);
  }
  addLegend(parent, entries);
  new Inspector(parent, chart, "strategy", peakOf(view, crashIn) ?? peakOf(view, (cell) => cell.harmful));
  append(parent, "p", "Click a cell of any chart, or use the arrow keys. Page Down and Page Up go through the unsound cells, and Enter copies the first command.", "hint");
}

function drawBlocks(parent, layout) {
  const { view } = layout;
  const peak = peakOf(view, (cell) => cell.mostBlocks);
  if (!peak) return;
  const top = Math.max(peak.value, 1);
  const ticks = [...new Set([1, Math.ceil(top / 4), Math.ceil(top / 2), top])];
  const chart = new Chart(parent, layout, "Block dim", 130);
  if (view.space.rows > 1) {
    chart.paint((cell) => cell.mostBlocks && heat(cell.mostBlocks.value / top));
    addLegend(parent, ticks.map((tick) => [heat(tick / top), `${tick}`]));
  } else {
    chart.plot(top, ticks, String, (cell) => cell.mostBlocks && [cell.leastBlocks.value, cell.mostBlocks.value], colourOf);
  }
  append(parent, "p", `The block dim first reaches ${peak.value}, its largest value, at ${view.space.pointText(peak)}.`);
  new Inspector(parent, chart, "blocks", peak);
}

function drawMemory(parent, layout) {
  const { view } = layout;
  const peak = peakOf(view, (cell) => cell.fullest);
  if (!peak) return; // a plugin does not tell what its kernel reserves
  const bad = themed("--bad");
  const overflows = (cell) => cell.fullest.value > FULL;
  const ticks = [0, FULL / 4, FULL / 2, (3 * FULL) / 4, FULL];
  const chart = new Chart(parent, layout, "The fullest memory", 130);
  if (view.space.rows > 1) {
    chart.paint((cell) => cell.fullest && (overflows(cell) ? bad : heat(cell.fullest.value / FULL)));
    addLegend(parent, [...ticks.map((tick) => [heat(tick / FULL), percent(tick)]), [bad, "overflow"]]);
  } else {
    const top = Math.min(Math.max(peak.value, FULL), 2 * FULL);
    const extremesOf = (cell) => cell.fullest && [cell.leastFill, cell.fullest.value];
    chart.plot(top, ticks, percent, extremesOf, (cell) => (overflows(cell) ? bad : colourOf(cell)));
    if (peak.value > FULL) addLegend(parent, [[bad, "overflow"]]);
  }
  new Inspector(parent, chart, "memory", peak);
}

function drawEstimate(parent, layout) {
  const { view } = layout;
  const peak = peakOf(view, (cell) => cell.slowest);
  if (!peak) return;
  const bad = themed("--bad");
  const least = view.cells.reduce((lowest, cell) => Math.min(lowest, cell?.leastTime ?? Infinity), Infinity);
  // Over a wide range only a logarithmic scale shows a cliff among the small cases.
  const isWide = least > 0 && peak.value > 20 * least;
  const share = (time) => (isWide ? Math.log((2 * time) / least) / Math.log((2 * peak.value) / least) : time / peak.value);
  const label = (tick) => timeText(isWide ? (least / 2) * ((2 * peak.value) / least) ** tick : tick * peak.value);
  const ticks = [0.25, 0.5, 0.75, 1];
  const chart = new Chart(parent, layout, `Estimate of the time${isWide ? ", on a logarithmic scale" : ""}`, 160);
  const entries = view.cells.some((cell) => cell?.cliff) ? [[bad, "just after a cliff"]] : [];
  if (view.space.rows > 1) {
    chart.paint((cell) => cell.slowest && (cell.cliff ? bad : heat(share(cell.slowest.value))));
    entries.unshift(...ticks.map((tick) => [heat(tick), label(tick)]));
  } else {
    const extremesOf = (cell) => cell.slowest && [share(cell.leastTime), share(cell.slowest.value)];
    chart.plot(1, ticks, label, extremesOf, (cell) => (cell.cliff ? bad : colourOf(cell)));
  }
  addLegend(parent, entries);
  new Inspector(parent, chart, "estimate", view.cells.find((cell) => cell?.cliff)?.cliff ?? peak);
}

for (const parent of document.querySelectorAll(".sweep")) {
  const sweep = readSweep(parent);
  let width = 0;
  const draw = () => {
    width = Math.max(parent.clientWidth, 200);
    parent.replaceChildren();
    colourChoices(sweep.choices);
    const layout = new Layout(sweep, width);
    for (const drawChart of [drawStrategies, drawEstimate, drawBlocks, drawMemory]) drawChart(parent, layout);
  };
  draw();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  addEventListener("resize", () => parent.clientWidth !== width && draw());
}
