// Shows a cell's facts under the pointer, and below the chart the commands for the cell that is selected.

const tip = Object.assign(append(document.body, "div"), { id: "tip" });

const isUnsound = (cell) => cell !== null && Boolean(cell.harmful ?? crashIn(cell));

class Inspector {
  // `own` is passed to `View.landmarks`. The cell that holds `spot` is selected at first.
  constructor(parent, chart, own, spot) {
    Object.assign(this, { chart, own, view: chart.view });
    this.cursor = append(chart.frame, "div", "", "cursor");
    this.panel = append(parent, "div", "", "inspector");
    const { canvas } = chart;
    canvas.tabIndex = 0;
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", "A chart. The arrow keys select a cell, and Enter copies its first command.");
    canvas.onmousemove = (event) => this.showTip(event);
    canvas.onmouseleave = () => (tip.style.display = "none");
    canvas.onclick = (event) => this.select(chart.indexAt(event));
    canvas.onkeydown = (event) => this.press(event);
    this.select(spot ? this.view.indexOf(spot) : 0);
    this.panel.setAttribute("aria-live", "polite");
  }

  showTip(event) {
    const index = this.chart.indexAt(event);
    tip.style.display = index < 0 ? "none" : "block";
    if (index < 0) return;
    tip.textContent = [...this.view.place(index), ...this.view.facts(index, true)].join("\n");
    tip.style.left = "0"; // so that it is measured before it wraps
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.max(0, Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4))}px`;
  }

  press(event) {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const { columns, cells } = this.view;
    const [row, column] = [Math.floor(this.index / columns), this.index % columns];
    const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));
    const move = (down, across) => this.select(clamp(row + down, cells.length / columns) * columns + clamp(column + across, columns));
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      ArrowLeft: () => move(0, -stride),
      ArrowRight: () => move(0, stride),
      ArrowUp: () => move(-stride, 0),
      ArrowDown: () => move(stride, 0),
      Home: () => move(0, -columns),
      End: () => move(0, columns),
      PageDown: () => this.select(cells.findIndex((cell, index) => index > this.index && isUnsound(cell))),
      PageUp: () => this.select(cells.findLastIndex((cell, index) => index < this.index && isUnsound(cell))),
      Enter: () => this.panel.querySelector("button")?.click(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    tip.style.display = "none";
    action();
  }

  select(index) {
    if (index < 0) return;
    this.index = index;
    const [left, top, width, height] = this.chart.bounds(index).map((pixels) => `${pixels}px`);
    Object.assign(this.cursor.style, { left, top, width, height });
    this.panel.replaceChildren();
    append(this.panel, "b", this.view.place(index).join(", "));
    append(this.panel, "p", this.view.facts(index, false).join(" \u00b7 "));
    for (const { point, labels, command, isBad } of this.view.landmarks(index, this.own)) {
      if (this.view.cells[index].points > 1) {
        const heading = append(this.panel, "div", "", "landmark");
        append(heading, "b", point, isBad ? "bad" : "");
        heading.append(` is the cell's first point with ${labels.join("; ")}`);
      }
      const line = append(this.panel, "div", "", "command");
      const code = append(line, "code", command);
      append(line, "button", "Copy").onclick = ({ target }) => copy(code, target);
    }
  }
}

// A browser may refuse the clipboard, so the text is selected too.
async function copy(code, button) {
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
}
