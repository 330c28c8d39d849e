// What a cell of a sweep holds, and what there is to say about it.

const FULL = 1000; // a memory's fill is in thousandths
const percent = (fill) => `${fill / 10}%`;

// Unpacks what `cell_json` wrote. Each fact keeps the spot of the first point at which it holds.
function readCell(items, cell, sweep) {
  if (items === 0) return null;
  const [pairs, hasMoreChoices, points, harmful, harmless, ...figures] = items;
  const [leastBlocks, leastAt, mostBlocks, mostAt, leastFill, mostFill, fullestAt, memory] = figures;
  const choices = [];
  for (let index = 0; index < pairs.length; index += 2) {
    choices.push({ cell, offset: pairs[index + 1], choice: sweep.choices[pairs[index]] });
  }
  const read = { choices, hasMoreChoices, points, leastFill };
  if (harmful) {
    const [count, offset, choice, problems, hasFailedRun] = harmful;
    read.harmful = { cell, offset, count, hasFailedRun, choice: sweep.choices[choice], problems: sweep.problems[problems].split(", ") };
  }
  if (harmless) read.harmless = { cell, offset: harmless[1], count: harmless[0] };
  if (mostBlocks !== undefined) {
    read.leastBlocks = { cell, offset: leastAt, value: leastBlocks };
    read.mostBlocks = { cell, offset: mostAt, value: mostBlocks };
  }
  if (memory !== undefined) read.fullest = { cell, offset: fullestAt, value: mostFill, memory: sweep.memories[memory] };
  return read;
}

const timeText = (microseconds) => {
  const [divisor, unit] = microseconds < 1e3 ? [1, "us"] : microseconds < 1e6 ? [1e3, "ms"] : [1e6, "s"];
  return `${Number((microseconds / divisor).toPrecision(3))} ${unit}`;
};

// Unpacks what `estimate_json` wrote.
function readEstimate([leastTime, value, offset, cliffAt], cell) {
  return { leastTime, slowest: { cell, offset, value }, cliff: cliffAt < 0 ? undefined : { cell, offset: cliffAt } };
}

// Returns the spot with the greater value, or with the lesser if `sign` is -1. Of two equals it returns the earlier.
function extreme(space, one, other, sign = 1) {
  if (!one || !other) return one ?? other;
  if (one.value === other.value) return space.earlier(one, other);
  return sign * (one.value - other.value) > 0 ? one : other;
}

function mergeCells(space, one, other) {
  if (!one || !other) return one ?? other;
  const together = (left, right) => (left && right ? { ...space.earlier(left, right), count: left.count + right.count } : (left ?? right));
  const choices = new Map();
  for (const spot of [...one.choices, ...other.choices]) {
    choices.set(spot.choice, choices.has(spot.choice) ? space.earlier(choices.get(spot.choice), spot) : spot);
  }
  const harmful = together(one.harmful, other.harmful);
  if (one.harmful && other.harmful) harmful.problems = [...new Set([...one.harmful.problems, ...other.harmful.problems])];
  return {
    choices: [...choices.values()],
    hasMoreChoices: one.hasMoreChoices || other.hasMoreChoices,
    points: one.points + other.points,
    harmful,
    harmless: together(one.harmless, other.harmless),
    leastBlocks: extreme(space, one.leastBlocks, other.leastBlocks, -1),
    mostBlocks: extreme(space, one.mostBlocks, other.mostBlocks),
    leastFill: Math.min(one.leastFill ?? Infinity, other.leastFill ?? Infinity),
    fullest: extreme(space, one.fullest, other.fullest),
    leastTime: Math.min(one.leastTime ?? Infinity, other.leastTime ?? Infinity),
    slowest: extreme(space, one.slowest, other.slowest),
    cliff: one.cliff && other.cliff ? space.earlier(one.cliff, other.cliff) : (one.cliff ?? other.cliff),
  };
}

const crashIn = (cell) => cell.choices.find(({ choice }) => choice.isCrash);

// The same rule as `Grid::shown_choice`.
function shownChoice(cell) {
  const rarer = (one, other) => (other.choice.points < one.choice.points ? other : one);
  return (crashIn(cell) ?? cell.harmful ?? cell.choices.reduce(rarer)).choice;
}

// The cells as they are drawn. `merged` columns of the data make one, so that each is wide enough to see and to point at.
class View {
  constructor(sweep, merged) {
    const { space } = sweep;
    const { count } = space.across;
    Object.assign(this, { sweep, space, merged, columns: Math.ceil(count / merged), cells: [] });
    for (let row = 0; row < space.rows; ++row) {
      for (let column = 0; column < count; column += merged) {
        const parts = sweep.cells.slice(row * count + column, row * count + Math.min(column + merged, count));
        this.cells.push(parts.reduce((one, other) => mergeCells(space, one, other)));
      }
    }
  }

  columnPiece(column) {
    return this.space.piece(this.space.across, column * this.merged, this.merged);
  }

  // Returns the index of the drawn cell that holds a spot.
  indexOf({ cell }) {
    const { count } = this.space.across;
    return Math.floor(cell / count) * this.columns + Math.floor((cell % count) / this.merged);
  }

  // Returns a line for each axis, such as "W = 721..797 in steps of 4".
  place(index) {
    const { across, down } = this.space;
    const pieces = [this.columnPiece(index % this.columns), ...this.space.rowPieces(Math.floor(index / this.columns))];
    return [across, ...down].map(({ axis }, number) => `${axis.name} = ${axis.pieceText(pieces[number])}`);
  }

  // Returns a line for each fact about a cell. With `namesPoints`, a line also says where its fact first holds.
  facts(index, namesPoints) {
    const cell = this.cells[index];
    if (cell === null) return ["no point"];
    const { choices, leastBlocks, mostBlocks, fullest, harmful, harmless, points } = cell;
    const firstAt = (spot) => (namesPoints && points > 1 ? `, first at ${this.space.pointText(spot)}` : "");
    const lines = choices.slice(0, 8).map((spot) => spot.choice.text + (choices.length > 1 ? firstAt(spot) : ""));
    if (cell.hasMoreChoices || choices.length > 8) lines.push("and more strategies or keys");
    if (mostBlocks) lines.push(`block dim ${range(leastBlocks.value, mostBlocks.value)}${namesPoints ? this.blockStepText(cell) : ""}`);
    if (fullest) lines.push(`${fullest.memory} ${range(percent(cell.leastFill), percent(fullest.value))}`);
    if (cell.slowest) lines.push(`estimate ${range(timeText(cell.leastTime), timeText(cell.slowest.value))}`);
    if (cell.cliff) lines.push(`a cliff in the estimate${firstAt(cell.cliff)}`);
    if (harmful) lines.push(`${harmful.problems.join(", ")}: ${harmful.count} of ${points}${firstAt(harmful)}`);
    if (harmless) lines.push(`${this.sweep.harmless}, which is harmless: ${harmless.count} of ${points}${firstAt(harmless)}`);
    return lines;
  }

  blockStepText({ leastBlocks, mostBlocks }) {
    if (leastBlocks.value === mostBlocks.value) return "";
    const rises = this.space.earlier(leastBlocks, mostBlocks) === leastBlocks;
    const step = rises ? mostBlocks : leastBlocks;
    return `, ${rises ? "reaches" : "falls to"} ${step.value} at ${this.space.pointText(step)}`;
  }

  // Returns the points of a cell that are worth a command, each with what it is the first to have. The unsound ones
  // lead. `own` names the figure that the asking chart shows.
  landmarks(index, own) {
    const cell = this.cells[index];
    if (cell === null) return [];
    const { choices, leastBlocks, mostBlocks, fullest, harmful, harmless } = cell;
    const found = new Map();
    const add = (spot, label, isBad = false) => {
      const point = this.space.pointText(spot);
      const command = this.space.command(spot.hasFailedRun ? this.sweep.run : this.sweep.tile, spot);
      if (!found.has(point)) found.set(point, { point, command, isBad, labels: [] });
      found.get(point).labels.push(label);
    };
    const crashes = choices.filter(({ choice }) => choice.isCrash);
    for (const spot of crashes) add(spot, spot.choice.text, true);
    if (harmful) add(harmful, harmful.problems.join(" or "), true);
    if (fullest && own === "memory") add(fullest, `its fullest memory, ${fullest.memory} at ${percent(fullest.value)}`);
    if (cell.cliff && own === "estimate") add(cell.cliff, "a cliff just before it");
    if (cell.slowest && own === "estimate") add(cell.slowest, `its longest estimate, ${timeText(cell.slowest.value)}`);
    const steps = mostBlocks && leastBlocks.value < mostBlocks.value;
    if (steps || (mostBlocks && own === "blocks")) add(mostBlocks, `block dim ${mostBlocks.value}`);
    if (steps) add(leastBlocks, `block dim ${leastBlocks.value}`);
    for (const spot of choices.slice(0, 8)) {
      if (!spot.choice.isCrash) add(spot, spot.choice.text);
    }
    if (harmless) add(harmless, this.sweep.harmless);
    return [...found.values()];
  }
}
