// Replays a trace of trace.hpp, as trace.cpp writes it, and puts its parts in words. It follows run.js.
const [placeTrack, stateTrack] = [0, 1];
const [atBarrier, finished] = ["1", "2"];
const [variableKind, constantKind, sharedKind] = [1, 2, 3];
const [lineStep, releaseStep, cutStep] = [0, 1, 2];
const verbs = ["read", "wrote", "updated"];
const mostCells = 1 << 14;

const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const lanesIn = (mask) => upTo(32).filter((lane) => (mask >>> lane) & 1);
const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

// "lane 3", "lanes 0–15, 20"
function laneList(lanes) {
  const runs = lanes
    .filter((lane) => !lanes.includes(lane - 1))
    .map((first) => {
      const last = lanes.find((lane) => lane >= first && !lanes.includes(lane + 1));
      return last > first ? `${first}–${last}` : first;
    });
  return runs.length > 4 ? counted(lanes.length, "lane") : `${lanes.length > 1 ? "lanes" : "lane"} ${runs.join(", ")}`;
}

// "tile[2][5]", "points[3].x". Only the outermost subscript can be out of range.
function cellName({ name, extents, members }, cell) {
  let element = Math.floor(cell / members.length);
  const member = members[cell - element * members.length];
  if (extents.length === 0 && element === 0) return name + member;
  const subscripts = [];
  for (const extent of extents.slice(1).reverse()) {
    const outer = Math.floor(element / extent);
    subscripts.unshift(element - outer * extent);
    element = outer;
  }
  return `${name}[${[element, ...subscripts].join("][")}]${member}`;
}

// The state of a trace's block after one of its steps.
class Replay {
  constructor(trace) {
    this.trace = trace;
    this.steps = trace.steps.map(([kind, number, warp, lanes, place, changes, accesses]) => ({
      kind,
      number,
      warp,
      lanes,
      place: trace.places[place],
      changes,
      accesses,
    }));
    this.threads = trace.block[0] * trace.block[1] * trace.block[2];
    this.warps = Math.ceil(this.threads / 32);
    this.at = Infinity;
  }

  get step() {
    return this.steps[this.at];
  }
  indexOf(number) {
    return this.steps.findIndex((step) => step.number >= number);
  }
  value(track, index) {
    return this.values[track][index] ?? "";
  }
  placeOf(thread) {
    return this.trace.places[this.value(placeTrack, thread)];
  }
  hasChanged(track, index) {
    return (
      this.step.kind === lineStep &&
      this.step.changes.some(([changed, first, count]) => changed === track && index >= first && index < first + count)
    );
  }
  isActive(thread) {
    return thread >> 5 === this.step.warp && Boolean((this.step.lanes >>> (thread & 31)) & 1);
  }
  stateOf(thread) {
    return { [atBarrier]: "held", [finished]: "finished" }[this.value(stateTrack, thread)] ?? "idle";
  }

  // One for each thread and instruction of this step.
  touches(accesses = this.step.accesses) {
    return accesses.flatMap(([track, verb, failed, lanes, width, cells]) =>
      lanesIn(lanes).map((lane, index) => ({
        thread: 32 * this.step.warp + lane,
        track,
        verb,
        failed,
        width,
        cell: cells[index],
      })),
    );
  }

  go(target) {
    if (target < this.at) [this.at, this.values] = [-1, this.trace.tracks.map(() => [])];
    while (this.at < target) {
      for (const [track, first, count, text] of this.steps[++this.at].changes) {
        const values = text.split("\t");
        for (let index = 0; index < count; ++index) this.values[track][first + index] = values[index] ?? values[0];
      }
    }
  }
}

function blockNumber({ grid, block_index: [x, y, z] }) {
  return x + grid[0] * (y + grid[1] * z);
}
function blockName(trace) {
  return indexIn(blockNumber(trace), trace.grid);
}

function cutText({ steps }, at) {
  return `Steps ${grouped((steps[at - 1]?.number ?? 0) + 1)} to ${grouped(steps[at].number)} were cut out, to keep the page small.`;
}

function touchText({ trace }, { track, verb, failed, cell, width }) {
  const array = trace.tracks[track];
  const what = cellName(array, cell) + (width > 1 ? ` to ${cellName(array, cell + width - 1)}` : "");
  return `${failed ? `tried to ${["read", "write", "update"][verb]}` : verbs[verb]} ${what}`;
}

function whereabouts(replay, thread) {
  const line = replay.placeOf(thread)?.line;
  if (line === undefined) return "not started";
  return (
    { held: `waits at line ${line}`, finished: "finished" }[replay.stateOf(thread)] ??
    `${replay.isActive(thread) ? "ran" : "after"} line ${line}`
  );
}
