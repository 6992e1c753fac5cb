// Searching, sorting, and picking the students who made one mistake. The rest of the page needs no script.
"use strict";
const table = document.querySelector("table");
const rows = [...table.tBodies[0].rows];
const filters = document.getElementById("filters");
const [search, found, showAll] = filters.children;
const firstExerciseColumn = 2;
let mistake = null;

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const wanted = folded(search.value.trim());
  for (const row of rows) {
    row.hidden = !folded(row.cells[0].textContent).includes(wanted) ||
      (mistake !== null && row.cells[mistake.column].firstChild.dataset.mistake !== mistake.id);
  }
  const count = rows.filter((row) => !row.hidden).length;
  showAll.hidden = !wanted && !mistake;
  found.value = showAll.hidden ? "" : `${count} of ${rows.length}` +
    (mistake ? `, with “${mistake.title}” in ${mistake.exercise}` : "");
}

function sortBy(heading) {
  const column = heading.cellIndex;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  const names = new Intl.Collator(undefined, {numeric: true});
  const keyed = rows.map((row) => {
    const text = row.cells[column].textContent;
    return {row, text, points: parseFloat(text.match(/[\d.]+/))};
  });
  // What was not judged has no place among the numbers, and stays last.
  keyed.sort((a, b) => column === 0 ? sign * names.compare(a.text, b.text)
                                    : isNaN(a.points) - isNaN(b.points) || sign * (a.points - b.points) || 0);
  table.tBodies[0].replaceChildren(...keyed.map((one) => one.row));
}

filters.hidden = false;
search.addEventListener("input", filter);
showAll.addEventListener("click", () => {
  search.value = "";
  mistake = null;
  filter();
});
for (const link of document.querySelectorAll("[data-exercise]")) {
  link.addEventListener("click", () => {
    search.value = "";
    mistake = {
      column: firstExerciseColumn + Number(link.dataset.exercise),
      title: link.textContent,
      id: link.title,
      exercise: link.closest("article").querySelector("h3").textContent,
    };
    filter();
  });
}
for (const heading of table.tHead.rows[0].cells) heading.addEventListener("click", () => sortBy(heading));
