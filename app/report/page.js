"use strict";
{
  const table = document.querySelector(".cases");
  const rows = [...table.tBodies[0].rows];
  const headers = [...table.tHead.rows[0].cells];
  const search = document.querySelector(".filters input");
  const kind = document.querySelector(".filters select");
  const kernelButtons = [...document.querySelectorAll(".kernels button")];
  const texts = new Map(rows.map((row) => [row, [row.title, ...[...row.cells].map((cell) => cell.textContent)].join(" ").toLowerCase()]));
  let kernel = null;

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const isOfKind = kind.value === "" || row.dataset.kinds.split(" ").includes(kind.value);
      const isOfKernel = kernel === null || row.dataset.kernel === kernel;
      row.hidden = !isOfKind || !isOfKernel || !words.every((word) => texts.get(row).includes(word));
    }
    for (const button of kernelButtons) button.setAttribute("aria-pressed", button.textContent === kernel);
    const shown = rows.filter((row) => !row.hidden).length;
    document.querySelector(".filters output").textContent = `${shown} of ${rows.length} rows${kernel === null ? "" : `, of ${kernel}`}`;
  }

  // Numbers start with the largest, and texts with the first. Empty cells come last either way.
  function sortBy(column) {
    const cellOf = (row) => row.cells[column];
    const hasNumbers = rows.some((row) => "number" in cellOf(row).dataset);
    const earlier = headers[column].getAttribute("aria-sort");
    const rises = earlier === null ? !hasNumbers : earlier === "descending";
    const collator = new Intl.Collator("en", { numeric: true });
    const order = (one, other) => (hasNumbers ? one.dataset.number - other.dataset.number : collator.compare(one.textContent, other.textContent));
    const filled = rows.filter((row) => cellOf(row).textContent !== "");
    filled.sort((one, other) => (rises ? 1 : -1) * order(cellOf(one), cellOf(other)));
    table.tBodies[0].replaceChildren(...filled, ...rows.filter((row) => cellOf(row).textContent === ""));
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[column].setAttribute("aria-sort", rises ? "ascending" : "descending");
  }

  headers.forEach((header, column) => header.addEventListener("click", () => sortBy(column)));
  search.addEventListener("input", filter);
  kind.addEventListener("change", filter);
  for (const button of kernelButtons) {
    button.addEventListener("click", () => {
      kernel = kernel === button.textContent ? null : button.textContent;
      filter();
    });
  }
  if (rows.some((row) => row.cells[0].textContent !== "")) headers[0].setAttribute("aria-sort", "descending");
  filter();
}
