// The values of a sweep's axes, and the points and commands that they make. Positions and integers are BigInts.

const range = (first, last) => (first === last ? `${first}` : `${first}..${last}`);

class Axis {
  constructor({ name, size, hasOrder, step, runs, listed }) {
    Object.assign(this, { name, hasOrder, step, size: BigInt(size) });
    this.runs = runs.map((run) => run.map(BigInt));
    this.listed = listed.map((value) => (Array.isArray(value) ? value : [value, value]));
  }

  // Returns the value as it is shown, and as a command has it.
  spellings(position) {
    if (this.listed.length > 0) return this.listed[position];
    const [start, first, step] = this.runs.findLast(([start]) => start <= position);
    const text = `${first + (position - start) * step}`;
    return [text, text];
  }

  text(position) {
    return this.spellings(position)[0];
  }

  // Names the values from position `first` to `last`, without suggesting any that the axis skips.
  pieceText({ first, last }, stepWords = " in steps of ") {
    const count = Number(last - first) + 1;
    if (count > 1 && this.step !== undefined) {
      return range(this.text(first), this.text(last)) + (this.step === "1" ? "" : stepWords + this.step);
    }
    if (count > 3) return `${count} values from ${this.text(first)} to ${this.text(last)}`;
    return Array.from({ length: count }, (_, index) => this.text(first + BigInt(index))).join(" or ");
  }
}

// A spot names one point: `cell` is its cell's index in the data, and `offset` is a `Grid::Offset` in that cell.
class Space {
  constructor({ axes, cuts }) {
    this.axes = axes.map((axis) => new Axis(axis));
    this.cuts = cuts.map(({ axis, inner, count }) => ({ index: axis, axis: this.axes[axis], inner: BigInt(inner), count }));
    this.across = this.cuts.at(-1);
    this.down = this.cuts.slice(0, -1);
    this.rows = this.down.reduce((rows, cut) => rows * cut.count, 1);
  }

  // Returns the positions that `count` pieces of an axis cover.
  piece({ axis, inner }, number, count = 1) {
    const end = BigInt(number + count) * inner;
    return { first: BigInt(number) * inner, last: (end < axis.size ? end : axis.size) - 1n };
  }

  // Returns a row's piece of each axis that runs down.
  rowPieces(row) {
    return this.down.reduceRight((pieces, cut) => {
      const piece = this.piece(cut, row % cut.count);
      row = Math.floor(row / cut.count);
      return [piece, ...pieces];
    }, []);
  }

  positions({ cell, offset }) {
    const positions = this.axes.map(() => 0n);
    let rest = BigInt(offset);
    for (const { index, inner, count } of [...this.cuts].reverse()) {
      positions[index] = BigInt(cell % count) * inner + (rest % inner);
      cell = Math.floor(cell / count);
      rest /= inner;
    }
    return positions;
  }

  // Returns whichever the sweep reached first.
  earlier(one, other) {
    const [left, right] = [this.positions(one), this.positions(other)];
    const axis = left.findIndex((position, index) => position !== right[index]);
    return axis < 0 || left[axis] < right[axis] ? one : other;
  }

  pointText(spot) {
    return this.positions(spot).map((position, index) => `${this.axes[index].name}=${this.axes[index].text(position)}`).join(" ");
  }

  // A number in the pattern is a gap for the value of that axis.
  command(pattern, spot) {
    const positions = this.positions(spot);
    return pattern.map((piece) => (typeof piece === "number" ? this.axes[piece].spellings(positions[piece])[1] : piece)).join("");
  }
}
