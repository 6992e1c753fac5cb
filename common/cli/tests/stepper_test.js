// Steps through a page by keyboard; see common/report/tests/browser.sh. stepper_test.sh puts what the program
// printed before this.
const press = (key, shiftKey = false) =>
  one(".forward").dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
const choose = (selector, index) =>
  Object.assign(one(selector), { selectedIndex: index }).dispatchEvent(new Event("change"));
const texts = (selector) => all(selector).map((element) => element.textContent);
const says = (selector, words) => texts(selector).some((text) => text.includes(words));
const status = () => one(".dashboard output").textContent;
const line = () => one(".source .current").textContent;
const range = (count, value) => Array.from({ length: count }, (_, index) => value(index));
const floats = (values) => values.map((value) => Math.fround(Number(value)));
// The values of the warp that is shown, and of an array in shared memory.
const variable = (name) => texts(`.variables td:nth-child(${texts(".variables thead th").indexOf(name) + 1})`);
const shared = (number) => all(`.shared figure:nth-child(${number}) td`).map((cell) => cell.title.split(": ")[1]);
const blocksOffered = () => texts(".which-block option").map((text) => text.split(" of ")[0]);
function stepTo(words) {
  for (let steps = 0; steps < 500 && !line().includes(words); ++steps) press("ArrowRight");
}

const page = location.pathname.match(/(\w+)\.html$/)[1];
switch (page) {
  case "product": {
    expect("the first, the chosen and the last block are offered", blocksOffered(), ["(0, 0)", "(2, 1)", "(2, 2)"]);
    expect("it opens at the chosen one", one(".which-block").selectedIndex, 1);
    expect(
      "shared memory starts empty",
      shared(1).every((value) => value === "not set yet"),
    );
    stepTo("left[threadIdx.y][threadIdx.x] =");
    expect("one warp fills half a tile", all(".shared td.written").length, 32);
    press("ArrowRight", true);
    expect("all threads wait at the barrier", [all(".lanes .held").length, line().includes("64 waiting")], [64, true]);
    expect("markup in the code stays text", line().includes("<img src=x> <\/script>"));
    const firstTile = range(64, (cell) => a[(8 + (cell >> 3)) * 24 + (cell % 8)]);
    expect("the tile holds the input", floats(shared(1)), firstTile);
    one(".shared .scrolls").focus();
    press("ArrowRight");
    press("ArrowLeft");
    expect("stepping keeps the focus", document.activeElement === one(".shared .scrolls"));
    const atBarrier = one(".stepper").innerText;
    press("End");
    for (const warp of [0, 1]) {
      choose(".which-warp", warp + 1);
      expect(
        `the sums of warp ${warp} are the run's`,
        floats(variable("sum")),
        range(32, (lane) => c[(8 + 4 * warp + (lane >> 3)) * 24 + 16 + (lane % 8)]),
      );
    }
    expect("all have finished", all(".lanes .finished").length, 64);
    choose(".which-warp", 0);
    for (let barrier = 0; barrier < 6; ++barrier) press("ArrowLeft", true);
    expect("going back restores everything", one(".stepper").innerText === atBarrier);
    choose(".which-block", 2);
    press("End");
    expect("another block has its own sums", floats(variable("sum")).at(-1), c.at(-1));
    break;
  }
  case "race": {
    expect("the stepper comes first", one("article nav a").textContent, "Step through");
    expect(
      "it opens at the write",
      [status().includes("The mistake shows here"), line().trim().startsWith("left[")],
      [true, true],
    );
    expect("which is in the last round", variable("start")[0], 399 * 8);
    expect("the cut is stated", says(".ending", "Steps 1 to "));
    const [read, write] = all(".culprits button");
    expect(
      "both accesses are named",
      [read, write].map((button) => button.textContent.match(/\b(read|wrote) \S+/)[0]),
      ["read left[0][0]", "wrote left[0][0]"],
    );
    expect("the cell is marked", all(".shared td.blamed.written").length, 1);
    read.click();
    expect(
      "the read is a round earlier",
      [variable("start")[0], variable("k")[0], line().includes("sum +=")],
      [398 * 8, 0, true],
    );
    expect("of the same cell", all(".shared td.blamed.read").length, 1);
    press("Home");
    expect("what was cut has left its values", floats(shared(1)), a);
    break;
  }
  case "branch": {
    expect("it opens at the chosen launch", says(".which-block :checked", "3 of launch 3"));
    stepTo("int ticket");
    expect(
      "a variable is not set before its line",
      variable("value"),
      range(32, () => "not set yet"),
    );
    const tickets = variable("ticket").map(Number);
    expect("the block follows on from all before it", tickets[0], 13 * 780);
    stepTo("only_odd =");
    expect(
      "only odd lanes are active",
      all(".lanes i").flatMap((cell, thread) => (cell.matches(".active") ? [thread] : [])),
      range(16, (index) => 2 * index + 1),
    );
    stepTo("tripled = 3");
    expect("a device function has its own variables", Number(variable("tripled")[5]), 3 * (tickets[5] / 7));
    expect("and its caller's", variable("t in branch")[5], 5);
    stepTo("results[blockIdx");
    expect(
      "even lanes never get the odd ones' value",
      variable("only_odd"),
      range(32, (t) => (t % 2 ? tickets[t] + 1 : "not set yet")),
    );
    expect(
      "doubles are the run's",
      variable("value").map((value, t) => Number(value) + (t % 2 ? tickets[t] + 1 : 0)),
      results.slice(120, 152),
    );
    expect(
      "halves are numbers",
      variable("small"),
      range(32, (t) => t / 4),
    );
    expect("a variable that the compiler stopped updating is not shown", says(".variables th", "idle"), false);
    expect("structs in shared memory have members", all(".shared td")[7].title, "pairs[3].part: 0.75");
    choose(".which-warp", 2);
    stepTo("int ticket");
    expect("threads that return early have finished", variable("where").slice(7, 9), ["ran line 21", "finished"]);
    break;
  }
  case "blocks":
  case "exec": {
    expect("it opens at the second block's read", says(".which-block :checked", "5 of launch 2"));
    expect("which got the run's value", [variable("other")[5], variable("own")[5]], [values[165], 330]);
    one(".culprits button").click();
    expect(
      "the first block's write is there too",
      [says(".which-block :checked", "2 of launch 2"), says("tr.blamed", "wrote values[70]")],
      [true, true],
    );
    expect("with the run's value", variable("own")[6], values[70]);
    break;
  }
  case "turns":
    expect("it opens at the stray write", says("tr.blamed", "tried to write counter[1]"));
    expect("the warps took the run's turns", variable("hash")[31], hash);
    break;
  case "barrier":
    expect("threads wait at two barriers", texts(".source b").filter(Boolean), ["100 waiting", "156 waiting"]);
    expect("and it says so", says(".culprits", "waits at line 8") && says(".culprits", "waits at line 10"));
    break;
  case "timed":
    expect(
      "the timeline is an estimate for a card",
      says(".streams-section .how", "an estimate for the simulated GPU"),
    );
    expect("of the start only", says(".streams-section .shows", "Only the start"));
    expect("all launches are numbered", says(".threads-section summary", "Launch 1 of 1,002"));
    expect("the counts say that they stop", says(".sectors-section", "only its first launches"));
    break;
  default:
    expect("the profile is on the page", says(".verdict", "Speed of Light"));
    expect(
      "its kernel is under the roof",
      one(".roofline circle").cy.baseVal.value >= one(".roofline .roof").getBBox().y,
    );
    expect("unchecked code has no stepper", [all(".stepper").length, says(".absent", "--unchecked")], [0, true]);
}

const groundOf = (element) => {
  const colour = getComputedStyle(element).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" ? groundOf(element.parentElement) : colour;
};
expect(
  "all text has contrast",
  all(".stepper :is(td, th, b, span, button, output, strong)").every(
    (element) => contrast(getComputedStyle(element).color, groundOf(element)) >= 4.5,
  ),
);
expect("nothing is loaded from elsewhere", all("[src], link").length, 0);
expect("the page fits the window", fits());
