// The views above a plan: the table of all inputs, and an application's overview.

import { button, byId, count, element, shortenPlaces } from "./dom.js";
import { enliven, linkRow } from "./tables.js";
import { Timeline } from "./timeline.js";

const FIRST_INPUTS = 200;

export function buildIndex({ inputs, folder }, open) {
  const section = byId("inputs");
  const table = section.querySelector("table");
  section.prepend(byId("verdict"));
  for (const input of inputs) {
    table.tBodies[0].append(input.row);
    linkRow(input.row, () => open(input));
  }
  shortenPlaces(table, folder);
  // Plans have no outcome and no times.
  for (const heading of table.tHead.rows[0].cells) {
    const cells = inputs.map(({ row }) => row.cells[heading.cellIndex]);
    if (cells.every((cell) => !cell.textContent)) for (const cell of [heading, ...cells]) cell.hidden = true;
  }
  const filterBy = enliven(section, FIRST_INPUTS);
  // These may have wasted little, and so stand far down.
  for (const outcome of ["failed", "unfinished"]) {
    const number = inputs.filter(({ row }) => row.dataset.outcome === outcome).length;
    const chip = button("chip", `${count(number)} ${outcome}`, () => filterBy(`outcome:${outcome}`));
    chip.dataset.outcome = outcome;
    if (number) byId("verdict").append(chip);
  }
}

function buildOverview(input, { openPlan, openStage }) {
  const page = element("div", "", input.overview.content);
  for (const link of page.querySelectorAll("[data-plan], [data-stage]")) {
    const [stage, plan] = [input.stages.get(link.dataset.stage), input.plans.get(link.dataset.plan)];
    const [worst] = (stage ?? plan)?.findings ?? [];
    if (worst && !link.closest(".jobs")) link.classList.add(worst.severity);
    if (link.matches("button")) link.addEventListener("click", () => openPlan(plan));
    else if (stage?.plan || stage?.findings.length) linkRow(link, () => openStage(stage));
    else if (plan) linkRow(link, () => openPlan(plan));
  }
  for (const section of page.querySelectorAll(".table")) enliven(section);
  const timeline = new Timeline(page.querySelector(".run-timeline"), openStage);
  timeline.show(
    [...input.stages.values()].filter(({ listed }) => listed),
    input.run,
  );
  return { page, timeline, scrollTop: 0 };
}

// It is built once, and so keeps its order, its filters and its place while a plan is on show.
export function showOverview(input, stage, actions) {
  const holder = byId("overview");
  input.shown ??= buildOverview(input, actions);
  const { shown } = input;
  if (shown.page.parentNode !== holder) holder.replaceChildren(shown.page);
  holder.scrollTop = shown.scrollTop;
  holder.onscroll = () => {
    if (!holder.hidden) shown.scrollTop = holder.scrollTop;
  };
  shown.timeline.mark(stage);
}
