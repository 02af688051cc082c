// The stages of a query or of a whole application: when each ran, and how evenly its tasks shared the work.

import { count, element, percent, place } from "./dom.js";

const MOST_TICKS = 5;
const UNITS = [
  ["ms", 1, [1, 2, 5, 10, 20, 50, 100, 200, 500]],
  ["s", 1000, [1, 2, 5, 10, 20, 30]],
  ["min", 60e3, [1, 2, 5, 10, 20, 30]],
  ["h", 3600e3, [1, 2, 6, 12]],
  ["d", 86400e3, [1, 2, 5, 10, 30, 100, 1000]],
];
const STEPS = UNITS.flatMap(([unit, millis, sizes]) => sizes.map((size) => ({ unit, size, millis: size * millis })));

const bar = (className, from, length) => place(element("i", className), { left: 100 * from, width: 100 * length }, "%");

function drawAxis({ elapsed, step }) {
  const axis = element("span", "axis");
  for (let tick = 0; tick * step.millis <= elapsed && tick <= MOST_TICKS; tick++) {
    const label = element("span", "tick", tick ? `${count(tick * step.size)} ${step.unit}` : "0");
    axis.append(place(label, { left: (100 * tick * step.millis) / elapsed }, "%"));
  }
  return axis;
}

// A box plot: the whole range, the middle half and the median.
function drawSpread(stage, slowest) {
  if (!stage.quartiles) return element("span", "track plot");
  const [least, low, median, high, most] = stage.quartiles.map((millis) => millis / slowest);
  const parts = [bar("range", least, most - least), bar("half", low, high - low), bar("median", median, 0)];
  return element("span", "track plot", ...parts);
}

function drawRow(stage, scale, choose) {
  const span = stage.start && bar("span", (stage.start - scale.start) / scale.elapsed, stage.elapsed / scale.elapsed);
  const row = element(
    "button",
    `stage-row ${stage.findings[0]?.severity ?? ""}`,
    element("b", "", `Stage ${stage.stage} `, stage.outcome && element("em", "state", stage.outcome)),
    element("span", "track when", span),
    element("span", "amount", stage.duration),
    element("span", "amount share", percent(stage.millis / scale.millis)),
    drawSpread(stage, scale.slowest),
    element("span", "spread", [stage.tasks, stage.spread].filter(Boolean).join(": ")),
  );
  row.dataset.stage = stage.stage;
  row.dataset.outcome = stage.outcome ?? "succeeded";
  row.title = [stage.name, `${stage.time} of task time`, ...stage.findings.map(({ message }) => message)].join("\n");
  row.addEventListener("click", () => choose(stage));
  return row;
}

function scaleOf(stages, run) {
  const most = (measure) => stages.reduce((best, stage) => Math.max(best, measure(stage) || 0), 1);
  const start = stages.reduce((first, stage) => Math.min(first, stage.start ?? first), Number(run.start ?? Infinity));
  const elapsed = most((stage) => Math.max(stage.start + stage.elapsed, run.end ?? 0) - start);
  return {
    start,
    elapsed,
    step: STEPS.find(({ millis }) => millis * MOST_TICKS > elapsed) ?? STEPS.at(-1),
    slowest: most((stage) => stage.quartiles?.at(-1)),
    millis: Number(run.millis ?? stages.reduce((sum, stage) => sum + stage.millis, 0)),
  };
}

export class Timeline {
  heading = element("summary", "");
  list = element("div", "stage-list");
  node = Object.assign(element("details", "timeline", this.heading, this.list), { open: true });

  constructor(holder, choose) {
    this.choose = choose;
    holder.append(this.node);
  }

  // With a `run`, the axis is the application's. Otherwise it starts with the first stage.
  show(stages, run = {}) {
    const scale = scaleOf(stages, run);
    this.node.hidden = !stages.length;
    this.node.style.setProperty("--tick", `${(100 * scale.step.millis) / scale.elapsed}%`);
    this.heading.replaceChildren(
      element("b", "stage-count", run.title ?? "Stages"),
      drawAxis(scale),
      element("span", "amount", "Ran for"),
      element("span", "amount", "Task time"),
      element("span", "plot", "Each task"),
    );
    this.list.replaceChildren();
    for (const stage of stages) this.list.append(drawRow(stage, scale, this.choose));
  }

  mark(stage) {
    const { list } = this;
    for (const row of list.children) {
      row.ariaCurrent = row.dataset.stage === stage?.stage;
      if (row.ariaCurrent !== "true") continue;
      if (row.offsetTop < list.scrollTop || row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight) {
        list.scrollTop = row.offsetTop - list.clientHeight / 2;
      }
    }
  }
}
