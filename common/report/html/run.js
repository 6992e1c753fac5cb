// Says what is under the pointer. The drawings are complete without it.
"use strict";

// See `packed` in diagram.hpp.
function unpacked(text) {
  const numbers = text.trim().split(" ").map(Number);
  const cells = [];
  for (let run = 0; run < numbers.length; run += 3) {
    for (let index = 0; index < numbers[run + 2]; ++index) {
      const code = numbers[run] + index * numbers[run + 1];
      cells.push({ thread: Math.floor(code / 2) - 1, bySeveral: code % 2 === 1 });
    }
  }
  return cells;
}

function indexIn(number, [width, height, depth]) {
  const place = [number % width, Math.floor(number / width) % height, Math.floor(number / width / height)];
  return depth > 1 ? `(${place.join(", ")})` : height > 1 ? `(${place[0]}, ${place[1]})` : String(place[0]);
}

function explore(drawing) {
  const { names, verb, noun, line } = drawing.dataset;
  const [rows, columns, first, stride, used, elements] =
    ["rows", "columns", "first", "stride", "used", "elements"].map((name) => Number(drawing.dataset[name]));
  const [grid, block] = ["grid", "block"].map((name) => drawing.dataset[name].split(" ").map(Number));
  const blockThreads = block[0] * block[1] * block[2];
  const warpOf = (thread) => Math.floor(thread % blockThreads / 32);
  const blockOf = (thread) => Math.floor(thread / blockThreads);
  const output = drawing.closest("figure").querySelector("output");
  let cells;
  let current = 0;

  const shade = (selector, isWanted) => drawing.querySelector(selector).setAttribute("d", cells.map(
    (cell, at) => isWanted(cell.thread, at) ? `M${at % columns} ${Math.floor(at / columns)}h1` : "").join(""));

  function show(at) {
    cells ??= unpacked(drawing.dataset.cells);
    if (!(at in cells)) return;
    current = at;
    const element = first + (stride > 0 ? Math.floor(at / columns) * stride + at % columns : at);
    const inner = noun === "byte" ? noun : line === "row" ? "column" : "row";
    const place = stride > 0 ? `${line} ${Math.floor(element / stride)}, ${inner} ${element % stride}` : `${noun} ${element}`;
    const aside = element >= elements ? " (past the end)" : stride > 0 && element % stride >= used ? " (padding)" : "";
    const { thread, bySeveral } = cells[at];
    const who = thread < 0 ? `not ${verb}` : `${verb} by thread ${indexIn(thread % blockThreads, block)} of block ` +
      `${indexIn(blockOf(thread), grid)}, in warp ${warpOf(thread)}${bySeveral ? ", and later by others" : ""}`;
    output.textContent = `${place[0].toUpperCase()}${place.slice(1)} of ${names}${aside}: ${who}.`;
    shade(".chosen", (other, where) => thread < 0 ? where === at : other === thread);
    shade(".kin", (other) => thread >= 0 && other >= 0 && blockOf(other) === blockOf(thread) && warpOf(other) === warpOf(thread));
  }

  function point(event) {
    const box = drawing.getBoundingClientRect();
    const along = (offset, length, count) => Math.min(Math.max(Math.floor(offset / length * count), 0), count - 1);
    show(along(event.clientY - box.top, box.height, rows) * columns + along(event.clientX - box.left, box.width, columns));
  }

  function rest() {
    for (const path of drawing.querySelectorAll(".chosen, .kin")) path.removeAttribute("d");
    output.textContent = "Point at a cell to see its thread, with all that thread's cells in black and its warp's shaded.";
  }

  drawing.addEventListener("pointermove", point);
  drawing.addEventListener("pointerdown", point);
  drawing.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && rest());
  drawing.addEventListener("blur", rest);
  drawing.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    show(current + step);
  });
  rest();
}

document.querySelectorAll("svg[data-cells]").forEach(explore);
for (const timeline of document.querySelectorAll(".timeline")) {
  const output = timeline.closest("figure").querySelector("output");
  output.textContent = "Point at a bar to see its call and its line.";
  for (const type of ["pointerover", "focusin"]) {
    timeline.addEventListener(type, ({ target }) => output.textContent = target.closest("i")?.title ?? output.textContent);
  }
}
