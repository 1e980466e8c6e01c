// Sorts a table by the heading that was clicked. Cells without a value stay at the bottom.
const words = new Intl.Collator("en", { numeric: true });

document.addEventListener("click", (event) => {
  const heading = event.target.closest("th");
  if (!heading) return;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  const isNumeric = heading.classList.contains("number");
  const body = heading.closest("table").tBodies[0];
  const entries = Array.from(body.rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: isNumeric ? cell.dataset.order : cell.textContent };
  });
  const compare = isNumeric ? (a, b) => a - b : words.compare;
  entries.sort((a, b) => (a.key && b.key ? sign * compare(a.key, b.key) : !a.key - !b.key));
  for (const { row } of entries) body.append(row);
});

// Paper cannot unfold.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
