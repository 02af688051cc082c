// Ties the list, the graph and the controls together.

import { byId, count } from "./dom.js";
import { Graph } from "./graph.js";
import { inspect, linksOf } from "./inspector.js";
import { operatorsOf, readReport, searchPlan } from "./model.js";
import { buildSidebar, openFinding, showOverview } from "./sidebar.js";
import { markStage, showTimeline } from "./timeline.js";
import { relayTransfers } from "./transfer.js";

const report = readReport(byId("content"));
const graph = new Graph();
const current = { plan: undefined, finding: undefined, matches: [] };

function showPlan(plan) {
  if (plan === current.plan) return;
  current.plan = plan;
  byId("plans").selectedIndex = report.plans.indexOf(plan);
  const hasGraph = operatorsOf(plan).length > 0;
  for (const control of document.querySelectorAll(".of-graph")) control.hidden = !hasGraph;
  showTimeline(plan.stages, chooseStage);
  graph.show(plan.ops);
  showOverview(plan.ops, visit);
  inspect(undefined);
  search();
}

// Opens a plan on its worst finding.
function openPlan(plan) {
  if (plan.findings.length) return choose(plan.findings[0]);
  current.finding = undefined;
  openFinding(undefined);
  showPlan(plan);
  graph.frame([]);
}

function select(op) {
  graph.selected = op;
  inspect(op, select);
  markStage(op?.stage);
  if (op) graph.reveal(op);
  graph.highlight();
}

function choose(finding, mark) {
  current.finding = finding;
  openFinding(finding);
  if (!finding.plan) return;
  showPlan(finding.plan);
  const ops = finding.ops ?? [];
  graph.marked = new Set(ops);
  select(mark?.op ?? ops[0]);
  if (!mark) graph.frame(ops);
  if (finding.stage) markStage(finding.stage);
}

function chooseStage(stage) {
  if (stage.plan) showPlan(stage.plan);
  const ops = current.plan.ops.filter((op) => op.stage === stage && graph.boxOf.has(op));
  graph.marked = new Set(ops);
  select(ops[0]);
  graph.frame(ops);
  markStage(stage);
}

const cycle = (items, item, step) =>
  items.at(items.includes(item) ? (items.indexOf(item) + step) % items.length : Math.min(step, 0));

function stepFinding(step) {
  if (report.findings.length) choose(cycle(report.findings, current.finding, step));
}

function search() {
  current.matches = searchPlan(current.plan, byId("search").value);
  graph.matched = new Set(current.matches);
  graph.highlight();
  byId("matches").value = byId("search").value.trim() && `${count(current.matches.length)} found`;
}

// Each call goes to the next of these operators.
function visit(ops) {
  byId("search").value = "";
  current.matches = ops;
  graph.matched = new Set(ops);
  stepMatch(1, graph.selected);
}

function stepMatch(step, from) {
  const { matches } = current;
  if (!matches.length) return;
  select(cycle(matches, from, step));
  byId("matches").value = `${count(matches.indexOf(graph.selected) + 1)} of ${count(matches.length)}`;
}

function fold(op) {
  if (!op?.children.length) return;
  op.folded = !op.folded;
  graph.arrange(op);
  if (graph.selected && !graph.boxOf.has(graph.selected)) select(op);
}

function showAll() {
  graph.showsAll = byId("all").checked;
  graph.arrange(graph.selected);
  if (!graph.boxOf.has(graph.selected)) {
    select(undefined);
    graph.frame([]);
  }
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  graph.draw();
}

function clickBox(event) {
  const op = current.plan.ops[event.target.closest(".box")?.dataset.op];
  if (!op) return;
  if (event.target.closest(".fold")) return fold(op);
  if (op.findings.length) choose(op.findings[0], op.findings[0].marks[0]);
  else select(op);
}

function move(event) {
  const op = graph.neighbour(event.key)?.op;
  if (op) select(op);
}

const PAGE_KEYS = {
  n: () => stepFinding(1),
  p: () => stepFinding(-1),
  g: () => graph.selected && select(linksOf(graph.selected)[0]?.other ?? graph.selected),
  a: () => byId("all").click(),
  t: switchTheme,
  "/": () => byId("search").select(),
  "+": () => byId("zoom-in").click(),
  "=": () => byId("zoom-in").click(),
  "-": () => byId("zoom-out").click(),
  0: () => byId("fit").click(),
  "?": () => byId("help").togglePopover(),
  Escape: () => (byId("help").matches(":popover-open") ? byId("help").hidePopover() : select(undefined)),
};
const GRAPH_KEYS = {
  ...PAGE_KEYS,
  ArrowUp: move,
  ArrowDown: move,
  ArrowLeft: move,
  ArrowRight: move,
  " ": () => fold(graph.selected),
  Enter: () => fold(graph.selected),
};
const SEARCH_KEYS = {
  Enter: (event) => stepMatch(event.shiftKey ? -1 : 1, graph.selected),
  Escape: () => byId("scroller").focus(),
};

function pressKey(event) {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target === byId("plans")) return;
  const isInGraph = target === document.body || byId("scroller").contains(target);
  const action = (target === byId("search") ? SEARCH_KEYS : isInGraph ? GRAPH_KEYS : PAGE_KEYS)[event.key];
  if (!action) return;
  event.preventDefault();
  action(event);
}

function connectControls() {
  for (const { title, findings } of report.plans) {
    byId("plans").add(new Option(findings.length ? `${title} (${count(findings.length)} found)` : title));
  }
  byId("plans").hidden = report.plans.length < 2;
  byId("plans").addEventListener("change", () => openPlan(report.plans[byId("plans").selectedIndex]));
  byId("search").addEventListener("input", () => {
    search();
    stepMatch(1);
  });
  byId("all").addEventListener("change", showAll);
  byId("zoom-in").addEventListener("click", () => graph.viewport.zoomBy(1.25));
  byId("zoom-out").addEventListener("click", () => graph.viewport.zoomBy(0.8));
  byId("fit").addEventListener("click", () => graph.viewport.fit());
  byId("theme").addEventListener("click", switchTheme);
  byId("boxes").addEventListener("click", clickBox);
  document.addEventListener("keydown", pressKey);
}

relayTransfers();
buildSidebar(byId("content"), report, choose);
byId("content").hidden = true;
byId("app").hidden = false;
byId("drawing").hidden = !report.plans.length;
if (report.plans.length) {
  connectControls();
  const heaviest = report.plans.reduce((best, plan) => (plan.millis > best.millis ? plan : best));
  openPlan(report.findings[0]?.plan ?? heaviest);
  // In a notebook the page may get its size only later.
  new ResizeObserver(() => graph.frame(graph.selected ? [...new Set([graph.selected, ...graph.marked])] : [])).observe(
    byId("drawing"),
  );
}
// What could not be read comes first, even if that leaves the open finding out of sight.
byId("sidebar").scrollTop = 0;
