// Draws the cells of a sweep on a canvas, at the size at which it is shown, so that its text is never shrunk.

const RIGHT = 8;
const TOP = 8;
const LINE = 14; // of text
const CAPTION = 22; // above a band of rows
const FONT = "11px system-ui, sans-serif";

const themed = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();

function append(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * [1, 2, 5, 10].find((digit) => digit * power >= least);
}

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = FONT;
const widest = (texts) => Math.max(0, ...texts.map((text) => ruler.measureText(text).width));

// Where the columns and rows of a sweep lie in its charts. The last axis that runs down gives the rows of a band, and
// the axes before it give the bands.
class Layout {
  constructor(sweep, width) {
    const { space } = sweep;
    const inner = space.down.at(-1);
    this.width = width;
    this.rowsOfBand = inner?.count ?? 1;
    this.hasBands = space.down.length > 1;
    this.rowLabels = Array.from({ length: inner?.count ?? 0 }, (_, row) => inner.axis.pieceText(space.piece(inner, row), ":"));
    this.left = Math.round(Math.min(0.45 * width, Math.max(sweep.cells.some((cell) => cell?.slowest) ? 56 : 44, widest(this.rowLabels) + 24)));
    this.span = width - this.left - RIGHT;
    this.view = new View(sweep, roundStep((1.5 * space.across.count) / this.span));

    // A name cannot be guessed from its neighbours, so each gets a label, on several lines if need be.
    const { columns } = this.view;
    const { axis } = space.across;
    this.columnLabels = Array.from({ length: columns }, (_, column) => axis.text(this.view.columnPiece(column).first));
    const crowding = ((widest(this.columnLabels) + (columns > 32 ? Math.max(12, this.span / 40) : 8)) * columns) / this.span;
    this.labelLines = axis.hasOrder || crowding > 8 ? 1 : Math.ceil(crowding);
    this.labelStep = roundStep(crowding / this.labelLines);

    const least = inner && !inner.axis.hasOrder ? LINE : Math.max(2, Math.ceil(LINE / this.rowsOfBand));
    this.rowHeight = Math.max(least, Math.min(Math.max(20, Math.floor(72 / space.rows)), Math.floor(400 / space.rows)));
  }

  // Edges lie on whole pixels, so that no seam shows and the pointer can reach each column.
  x(column) {
    return this.left + Math.round((this.span * column) / this.view.columns);
  }
}

class Chart {
  // `flatHeight` is the height of a chart that has one row.
  constructor(parent, layout, title, flatHeight) {
    const { view } = layout;
    Object.assign(this, { layout, view, faint: themed("--faint") });
    this.rowHeight = view.space.rows > 1 ? layout.rowHeight : flatHeight;
    this.bottom = this.y(view.space.rows - 1) + this.rowHeight;
    this.height = this.bottom + 8 + LINE * (layout.labelLines + 1);

    append(parent, "h2", title);
    this.frame = append(parent, "div", "", "chart");
    this.canvas = append(this.frame, "canvas");
    const scale = Math.max(2, Math.ceil(devicePixelRatio));
    Object.assign(this.canvas, { width: layout.width * scale, height: this.height * scale });
    this.canvas.style.width = `${layout.width}px`;
    this.pen = this.canvas.getContext("2d");
    this.pen.scale(scale, scale);
    Object.assign(this.pen, { font: FONT, textBaseline: "middle" });
    this.labelColumns();
  }

  y(row) {
    const { hasBands, rowsOfBand } = this.layout;
    return TOP + row * this.rowHeight + (hasBands ? CAPTION * (Math.floor(row / rowsOfBand) + 1) - TOP : 0);
  }

  // Returns a cell's left, top, width and height.
  bounds(index) {
    const { layout, view } = this;
    const column = index % view.columns;
    return [layout.x(column), this.y(Math.floor(index / view.columns)), layout.x(column + 1) - layout.x(column), this.rowHeight];
  }

  // Returns the index of the cell under the pointer, or -1.
  indexAt({ clientX, clientY }) {
    const { layout, view } = this;
    const { left, top } = this.canvas.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    let [row, column] = [0, 0];
    while (row < view.space.rows && y >= this.y(row) + this.rowHeight) ++row;
    while (column < view.columns && x >= layout.x(column + 1)) ++column;
    const isInside = row < view.space.rows && y >= this.y(row) && column < view.columns && x >= layout.left;
    return isInside ? row * view.columns + column : -1;
  }

  text(text, x, y, textAlign, maxWidth) {
    Object.assign(this.pen, { fillStyle: this.faint, textAlign });
    this.pen.fillText(text, x, y, maxWidth);
  }

  fill(style, ...bounds) {
    this.pen.fillStyle = style;
    this.pen.fillRect(...bounds);
  }

  // A label names a column's first value, so it marks the left edge of a column that holds several.
  labelColumns() {
    const { layout, view } = this;
    const holdsOneValue = view.merged === 1 && view.space.across.inner === 1n;
    for (let column = 0; column < view.columns; column += layout.labelStep) {
      const x = holdsOneValue ? Math.floor((layout.x(column) + layout.x(column + 1)) / 2) : layout.x(column);
      const label = layout.columnLabels[column];
      const half = widest([label]) / 2;
      if (x + half > layout.width && view.columns > 32) break;
      const drop = LINE * ((column / layout.labelStep) % layout.labelLines);
      this.fill(this.faint, x, this.bottom, 1, 4);
      this.text(label, Math.max(half, Math.min(x, layout.width - half)), this.bottom + 12 + drop, "center");
    }
    this.text(view.space.across.axis.name, layout.left + layout.span / 2, this.height - LINE / 2, "center");
  }

  labelRows() {
    const { left, rowLabels, rowsOfBand, hasBands, width } = this.layout;
    const { space } = this.view;
    if (space.down.length === 0) return;
    const step = roundStep(LINE / this.rowHeight);
    for (let band = 0; band < space.rows; band += rowsOfBand) {
      for (let row = 0; row < rowsOfBand; row += step) {
        const y = this.y(band + row) + Math.floor(this.rowHeight / 2);
        this.text(rowLabels[row], left - 6, y, "right", left - 20);
        this.fill(this.faint, left - 3, y, 3, 1);
      }
      if (!hasBands) continue;
      const name = (piece, number) => `${space.down[number].axis.name} = ${space.down[number].axis.pieceText(piece)}`;
      const caption = space.rowPieces(band).slice(0, -1).map(name).join(", ");
      const start = Math.max(0, Math.min(left, width - widest([caption])));
      this.text(caption, start, this.y(band) - 8, "left", width);
    }
    this.pen.save();
    this.pen.rotate(-Math.PI / 2);
    this.text(space.down.at(-1).axis.name, -(this.y(0) + this.bottom) / 2, 6, "center");
    this.pen.restore();
  }

  // Fills each cell for which `styleOf` gives a colour or a pattern.
  overlay(styleOf) {
    this.view.cells.forEach((cell, index) => {
      const style = styleOf(cell);
      if (style) this.fill(style, ...this.bounds(index));
    });
  }

  paint(colourOf) {
    const blank = themed("--panel");
    this.overlay((cell) => (cell && colourOf(cell)) || blank);
    this.labelRows();
  }

  pattern(size, strokeStyle, lineWidth, path) {
    const scale = this.pen.getTransform();
    const tile = Object.assign(new OffscreenCanvas(size * scale.a, size * scale.a).getContext("2d"), { strokeStyle, lineWidth });
    tile.setTransform(scale);
    tile.stroke(new Path2D(path));
    const pattern = this.pen.createPattern(tile.canvas, "repeat");
    pattern.setTransform(scale.inverse());
    return pattern;
  }

  // For one row: a mark from each column's least to its most, over a faint bar. `extremesOf` may give nothing.
  plot(top, ticks, label, extremesOf, colourOf) {
    const { left, span } = this.layout;
    const y = (value) => TOP + this.rowHeight * (1 - Math.min(value, top) / top);
    for (const tick of ticks) {
      this.text(label(tick), left - 6, y(tick), "right");
      this.fill(themed("--rule"), left, y(tick), span, 1);
    }
    this.view.cells.forEach((cell, index) => {
      const extremes = cell && extremesOf(cell);
      if (!extremes) return;
      const [least, most] = extremes.map(y);
      const [x, , width] = this.bounds(index);
      this.pen.globalAlpha = 0.25;
      this.fill(colourOf(cell), x, most, width, y(0) - most);
      this.pen.globalAlpha = 1;
      this.fill(colourOf(cell), x, most - 1.5, width, least - most + 3);
    });
  }
}
