// The stepper's panes and controls. It follows replay.js. Users' text only ever becomes text nodes.
const cellsAtOnce = 1024;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

class Stepper {
  constructor(root) {
    const { traces, source } = JSON.parse(root.querySelector("script").text);
    this.part = (selector) => root.querySelector(selector);
    this.source = source;
    this.replays = traces
      .map((trace) => new Replay(trace))
      .sort((one, other) => one.trace.launch - other.trace.launch || blockNumber(one.trace) - blockNumber(other.trace));
    this.culprits = this.replays
      .flatMap((replay) => replay.trace.culprits.map((culprit) => ({ ...culprit, replay })))
      .sort((one, other) => one.order - other.order);
    this.offerBlocks();
    this.offerCulprits();
    this.listen(root);
    const first = (test) => this.replays.find(({ trace }) => test(trace));
    const opening =
      first((trace) => trace.chosen && trace.moment) ??
      first((trace) => trace.chosen) ??
      first((trace) => trace.moment) ??
      this.culprits.at(-1)?.replay ??
      first((trace) => trace.finding) ??
      this.replays[0];
    this.open(opening);
  }

  offerBlocks() {
    this.part(".which-block").append(
      ...this.replays.map(
        ({ trace }) =>
          new Option(
            `${blockName(trace)} of launch ${grouped(trace.launch)}, ${trace.kernel}${trace.finding ? " (the mistake)" : ""}`,
          ),
      ),
    );
  }

  offerCulprits() {
    const { trace } = this.replays.find((replay) => replay.trace.finding) ?? {};
    if (!trace) return;
    this.part(".culprits").append(
      make("strong", "", `${trace.finding}:`),
      ...this.culprits.map((culprit) => {
        const { replay, thread, access } = culprit;
        replay.go(replay.indexOf(culprit.step));
        culprit.touch = access
          ? replay.touches([access])[0]
          : replay.touches().find((touch) => touch.thread === thread && touch.failed);
        const who = `Thread ${indexIn(thread, replay.trace.block)} of block ${blockName(replay.trace)}`;
        const what = culprit.touch
          ? ` ${touchText(replay, culprit.touch)}`
          : replay.stateOf(thread) === "held"
            ? " waits"
            : "";
        const button = make(
          "button",
          "",
          `${who}${what} at line ${replay.step.place.line}, step ${grouped(culprit.step)}`,
        );
        button.addEventListener("click", () => this.open(replay, culprit.step));
        return button;
      }),
    );
  }

  listen(root) {
    const on = (selector, type, action) => this.part(selector).addEventListener(type, action);
    on(".which-block", "change", ({ target }) => this.open(this.replays[target.selectedIndex]));
    on(".which-warp", "change", () => this.draw());
    on("input", "input", ({ target }) => this.go(target.valueAsNumber));
    on(".back", "click", () => this.walk(-1));
    on(".forward", "click", () => this.walk(1));
    on(".previous-barrier", "click", () => this.leap(-1));
    on(".next-barrier", "click", () => this.leap(1));
    on(".lanes", "click", ({ target }) => {
      const warp = [...this.part(".lanes").children].indexOf(target.closest(".lanes > div"));
      if (warp < 0) return;
      this.part(".which-warp").selectedIndex = this.followed === warp ? 0 : warp + 1;
      this.draw();
    });
    root.addEventListener("keydown", (event) => {
      // A list needs the keys itself, and so does a pane that scrolls sideways.
      const { target, key, shiftKey } = event;
      const scrolls = target !== root && target.matches("[tabindex]") && target.scrollWidth > target.clientWidth;
      if (target.matches("select") || scrolls || event.altKey || event.ctrlKey || event.metaKey) return;
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const end = { Home: 0, End: this.replay.steps.length - 1 }[key];
      if (direction === undefined && end === undefined) return;
      event.preventDefault();
      if (end !== undefined) this.go(end);
      else if (shiftKey) this.leap(direction);
      else this.walk(direction);
    });
  }

  // The warp that the user has chosen, or -1.
  get followed() {
    return this.part(".which-warp").selectedIndex - 1;
  }

  open(replay, number = replay.trace.moment || replay.trace.culprits.at(-1)?.step || 0) {
    this.replay = replay;
    this.pages = new Map();
    this.part(".which-block").selectedIndex = this.replays.indexOf(replay);
    this.part(".which-warp").replaceChildren(
      new Option("all warps"),
      ...upTo(replay.warps).map((warp) => new Option(`warp ${warp}`)),
    );
    this.part("input").max = replay.steps.length - 1;
    const cuts = replay.steps.flatMap((step, at) => (step.kind === cutStep ? [cutText(replay, at)] : []));
    this.part(".ending").textContent = [...cuts, replay.trace.ending].join(" ");
    this.listSource();
    this.go(replay.indexOf(number));
  }

  go(at) {
    this.replay.go(at);
    this.pages.clear();
    this.draw();
  }

  // To the nearest step in that direction that passes the test, or else as far as there are steps.
  seek(direction, test) {
    const { steps } = this.replay;
    let { at } = this.replay;
    while (steps[at + direction] && !test((at += direction)));
    this.go(at);
  }

  walk(direction) {
    const { steps } = this.replay;
    this.seek(direction, (at) => this.followed < 0 || steps[at].kind !== lineStep || steps[at].warp === this.followed);
  }

  // It stops just before a barrier opens, while the threads still wait.
  leap(direction) {
    this.seek(direction, (at) => this.replay.steps[at + 1]?.kind === releaseStep);
  }

  listSource() {
    const { places } = this.replay.trace;
    const files = [...new Set(places.map((place) => place.file))];
    const rows = [];
    this.lines = [];
    for (const file of files) {
      const used = places.filter((place) => place.file === file).map((place) => place.line);
      const near = (line) =>
        used.some((other) => Math.abs(other - line) <= 1) ||
        (used.some((other) => other < line && other > line - 12) &&
          used.some((other) => other > line && other < line + 12));
      const texts = new Map(this.source.filter((line) => line.file === file).map(({ line, text }) => [line, text]));
      const numbers = [...new Set([...used, ...[...texts.keys()].filter(near)])].sort((one, other) => one - other);
      if (files.length > 1) rows.push(make("span", "faint", file));
      numbers.forEach((line, index) => {
        if (index > 0 && numbers[index - 1] < line - 1) rows.push(make("span", "faint", "⋯"));
        const row = make(
          "span",
          "",
          make("span", "", texts.get(line) ?? "(this line could not be read)"),
          make("b", ""),
        );
        row.dataset.line = line;
        rows.push(row);
        this.lines.push({ file, line, row });
      });
    }
    this.part(".source").replaceChildren(...rows);
  }

  draw() {
    const { replay } = this;
    const touches = replay.touches();
    const culprits = this.culprits.filter((culprit) => culprit.replay === replay);
    this.part("input").value = replay.at;
    this.drawStatus(culprits);
    this.drawSource(culprits);
    this.drawLanes(culprits);
    this.drawVariables(this.followed < 0 ? replay.step.warp : this.followed, touches, culprits);
    this.drawShared(touches, culprits);
  }

  // The new panes take over the focus and the scrolling of the old ones.
  drawShared(touches, culprits) {
    const shared = this.part(".shared");
    const panes = () => [...shared.querySelectorAll(".scrolls")];
    const before = panes().map((pane) => ({ left: pane.scrollLeft, hasFocus: pane === document.activeElement }));
    shared.replaceChildren(
      ...this.replay.trace.tracks.flatMap((array, track) =>
        array.kind === sharedKind ? [this.sharedArray(track, touches, culprits)] : [],
      ),
    );
    panes().forEach((pane, index) => {
      pane.scrollLeft = before[index]?.left ?? 0;
      if (before[index]?.hasFocus) pane.focus({ preventScroll: true });
    });
  }

  drawStatus(culprits) {
    const { replay } = this;
    const { step, steps, trace } = replay;
    const lanes = lanesIn(step.lanes);
    const isWhole = lanes.length === Math.min(32, replay.threads - 32 * step.warp);
    const waiting = upTo(replay.threads).filter((thread) => replay.stateOf(thread) === "held").length;
    const what =
      step.kind === cutStep
        ? `${cutText(replay, replay.at)} This is the block after them.`
        : step.kind === releaseStep
          ? `The barrier at line ${step.place.line} opens, and its threads go on.`
          : `Warp ${step.warp} ran line ${step.place.line}${isWhole ? "" : `, with only ${laneList(lanes)}`}.`;
    const isBlamed =
      step.kind !== cutStep &&
      (step.number === trace.moment || culprits.some((culprit) => culprit.step === step.number));
    this.part("output").replaceChildren(
      make("b", "", `Step ${grouped(step.number)} of ${grouped(steps.at(-1).number)}. `),
      what,
      waiting > 0 ? ` ${counted(waiting, "thread")} ${waiting === 1 ? "waits" : "wait"} at a barrier.` : "",
      isBlamed
        ? make(
            "strong",
            "",
            step.number === trace.moment ? " The mistake shows here." : " This is part of the mistake.",
          )
        : "",
      step === steps.at(-1) ? ` ${trace.ending || "The block has finished."}` : "",
    );
  }

  drawSource(culprits) {
    const { replay } = this;
    const waiting = upTo(replay.threads)
      .filter((thread) => replay.stateOf(thread) === "held")
      .map((thread) => replay.placeOf(thread));
    const blamed = culprits.map((culprit) => replay.steps[replay.indexOf(culprit.step)].place);
    for (const { file, line, row } of this.lines) {
      const isHere = (place) => place?.line === line && place.file === file;
      const held = waiting.filter(isHere).length;
      row.className = classes({ current: isHere(replay.step.place), blamed: blamed.some(isHere) });
      row.lastChild.textContent = held > 0 ? `${held} waiting` : "";
    }
    reveal(this.part(".source"), this.part(".source .current"));
  }

  drawLanes(culprits) {
    const { replay } = this;
    this.part(".lanes").replaceChildren(
      ...upTo(replay.warps).map((warp) =>
        make(
          "div",
          classes({ followed: warp === this.followed }),
          make("b", "", `warp ${warp}`),
          ...upTo(Math.min(32, replay.threads - 32 * warp)).map((lane) => {
            const thread = 32 * warp + lane;
            const state = replay.stateOf(thread);
            const cell = make(
              "i",
              classes({
                [state]: true,
                active: replay.isActive(thread),
                blamed: culprits.some((culprit) => culprit.thread === thread),
              }),
            );
            cell.title = `Thread ${indexIn(thread, replay.trace.block)}: ${whereabouts(replay, thread)}`;
            return cell;
          }),
        ),
      ),
    );
  }

  drawVariables(warp, touches, culprits) {
    const { replay } = this;
    const { tracks, block } = replay.trace;
    const threads = upTo(Math.min(32, replay.threads - 32 * warp)).map((lane) => 32 * warp + lane);
    const lead =
      threads.find((thread) => replay.isActive(thread)) ??
      threads.find((thread) => replay.stateOf(thread) !== "finished") ??
      threads[0];
    const existing = replay.placeOf(lead)?.variables ?? [];
    const innermost = tracks[existing[0]]?.function;
    const label = (track) =>
      tracks[track].name + (tracks[track].function === innermost ? "" : ` in ${tracks[track].function}`);
    const visible = existing.filter((track) => !replay.placeOf(lead).hidden.includes(track));
    const columns = visible.filter((track) => tracks[track].kind === variableKind);

    this.part(".whose").textContent = `Variables of warp ${warp}`;
    const constants = visible.filter(
      (track) => tracks[track].kind === constantKind && replay.value(track, lead) !== "",
    );
    this.part(".constants").replaceChildren(
      ...constants.map((track) => make("code", "", `${tracks[track].name} = ${replay.value(track, lead)}`)),
    );

    const valueCell = (track, thread) => {
      if (!replay.placeOf(thread)?.variables.includes(track)) return make("td", "");
      const value = replay.value(track, thread);
      return make(
        "td",
        classes({ unset: value === "", changed: value !== "" && replay.hasChanged(track, thread) }),
        value || "not set yet",
      );
    };
    const rows = threads.map((thread) =>
      make(
        "tr",
        classes({
          ran: replay.isActive(thread),
          blamed: culprits.some((culprit) => culprit.thread === thread && culprit.step === replay.step.number),
        }),
        make("th", "", indexIn(thread, block)),
        make("td", "where", whereabouts(replay, thread)),
        ...columns.map((track) => valueCell(track, thread)),
        make(
          "td",
          "memory",
          touches
            .filter((touch) => touch.thread === thread)
            .map((touch) => touchText(replay, touch))
            .join(", "),
        ),
      ),
    );
    const head = make(
      "tr",
      "",
      ...["thread", "where", ...columns.map(label), "memory, in this step"].map((text) => make("th", "", text)),
    );
    const pane = this.part(".variables");
    pane.replaceChildren(make("table", "", make("thead", "", head), make("tbody", "", ...rows)));
    reveal(
      pane,
      pane.querySelector("tr.blamed") ?? (pane.querySelector("tbody tr:not(.ran)") && pane.querySelector("tr.ran")),
    );
  }

  sharedArray(track, touches, culprits) {
    const { replay } = this;
    const array = replay.trace.tracks[track];
    const { extents, members } = array;
    const cells = Math.min(array.cells, mostCells);
    const cellsOf = (list) => new Set(list.flatMap(({ cell, width }) => upTo(width).map((index) => cell + index)));
    const own = touches.filter((touch) => touch.track === track && !touch.failed);
    const read = cellsOf(own.filter((touch) => touch.verb === 0));
    const written = cellsOf(own.filter((touch) => touch.verb !== 0));
    const contested = cellsOf(
      culprits.flatMap(({ touch }) => (touch?.track === track && !touch.failed ? [touch] : [])),
    );

    const natural = (extents.length > 1 ? extents.at(-1) : 1) * members.length;
    const isMatrix = extents.length > 1 && natural <= 66;
    const columns = Math.min(isMatrix ? natural : members.length > 16 ? 16 : 16 - (16 % members.length), cells);
    const hasWholeElements = columns % members.length === 0;
    const perPage = cells <= cellsAtOnce * 1.25 ? cells : Math.floor(cellsAtOnce / columns) * columns;
    const page = this.pages.get(track) ?? Math.floor(Math.min([...written, ...read][0] ?? 0, cells - 1) / perPage);
    const [first, end] = [page * perPage, Math.min((page + 1) * perPage, cells)];

    const rows = upTo(Math.ceil((end - first) / columns) || 0).map((row) => {
      const start = first + row * columns;
      const name = cellName(array, start).slice(array.name.length);
      const subscripts = name.match(/\[\d+\]/g) ?? [];
      return make(
        "tr",
        "",
        make("th", "", hasWholeElements ? subscripts.slice(0, extents.length - isMatrix).join("") : name),
        ...upTo(Math.min(columns, end - start)).map((column) => {
          const cell = start + column;
          const value = replay.value(track, cell);
          const box = make(
            "td",
            classes({
              set: value !== "",
              read: read.has(cell),
              written: written.has(cell),
              blamed: contested.has(cell),
            }),
            brief(value),
          );
          box.title = `${cellName(array, cell)}: ${value || "not set yet"}`;
          return box;
        }),
      );
    });
    const filled = upTo(cells).filter((cell) => replay.value(track, cell) !== "").length;
    const caption = make(
      "figcaption",
      "",
      make("b", "", "Shared memory: ", make("code", "", array.name)),
      ` has ${grouped(filled)} of ${cells < array.cells ? "its first " : ""}${counted(cells, "value")} set. `,
    );
    if (perPage < cells)
      caption.append(
        this.pageChooser(
          track,
          page,
          upTo(Math.ceil(cells / perPage)).map((other) => cellName(array, other * perPage)),
        ),
      );
    const heading = (column) => {
      const element = Math.floor(column / members.length);
      if (!hasWholeElements) return `+${column}`;
      return (isMatrix ? `[${element}]` : extents.length > 0 ? `+${element}` : "") + members[column % members.length];
    };
    const head = make("tr", "", make("th", ""), ...upTo(columns).map((column) => make("th", "", heading(column))));
    const pane = make("div", "scrolls", make("table", "", make("thead", "", head), make("tbody", "", ...rows)));
    pane.tabIndex = 0;
    const key = (look, words) => make("span", "", make("i", look), words);
    return make(
      "figure",
      "",
      caption,
      pane,
      make(
        "p",
        "legend",
        key("empty", "not set yet"),
        key("written", "written in this step"),
        key("read", "read in this step"),
        contested.size > 0 ? key("blamed", "named in the verdict") : "",
      ),
    );
  }

  pageChooser(track, page, starts) {
    const chooser = make("select", `part-of-${track}`, ...starts.map((start) => new Option(`from ${start}`)));
    chooser.ariaLabel = "Part of the array";
    chooser.selectedIndex = page;
    chooser.addEventListener("change", () => {
      this.pages.set(track, chooser.selectedIndex);
      this.draw();
      this.part(`.part-of-${track}`).focus();
    });
    return chooser;
  }
}

// A cell has room for about four digits. Its title has them all.
function brief(value) {
  return value.length > 6 && /^-?\d*\.\d+(e[-+]\d+)?$/.test(value)
    ? String(Number(Number(value).toPrecision(4)))
    : value;
}

// Scrolls the pane, but not the page.
function reveal(pane, element) {
  if (!element) return;
  const [outer, inner] = [pane, element].map((one) => one.getBoundingClientRect());
  if (inner.top < outer.top + inner.height || inner.bottom > outer.bottom - inner.height)
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
}

for (const root of document.querySelectorAll(".stepper")) new Stepper(root);
