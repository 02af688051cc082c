// The view of one plan: ties its graph, its timeline, the inspector and the toolbar together.

import { byId, count, cycle } from "./dom.js";
import { Graph } from "./graph.js";
import { inspect, nextLinked } from "./inspector.js";
import { operatorsOf, searchPlan } from "./operators.js";
import { showContents } from "./sidebar.js";
import { Timeline } from "./timeline.js";

export class Explorer {
  graph = new Graph();
  plan;
  matches = [];

  constructor({ openFinding, openStage }) {
    const { viewport } = this.graph;
    this.timeline = new Timeline(byId("plan-timeline"), openStage);
    byId("search").addEventListener("input", () => {
      this.search();
      this.stepMatch(1);
    });
    byId("all").addEventListener("change", () => this.showAll());
    byId("zoom-in").addEventListener("click", () => viewport.zoomBy(1.25));
    byId("zoom-out").addEventListener("click", () => viewport.zoomBy(0.8));
    byId("fit").addEventListener("click", () => viewport.fit());
    byId("boxes").addEventListener("click", ({ target }) => {
      const op = this.plan.ops[target.closest(".box")?.dataset.op];
      if (op && target.closest(".fold")) this.fold(op);
      else if (op?.findings.length) openFinding(op.findings[0], op.findings[0].marks[0]);
      else if (op) this.select(op);
    });
    // In a notebook the page may get its size only later.
    new ResizeObserver(() => byId("drawing").clientWidth && this.frameSelection()).observe(byId("drawing"));
  }

  show(plan) {
    if (plan === this.plan) return;
    this.plan = plan;
    this.timeline.show(plan.stages);
    this.graph.show(operatorsOf(plan));
    showContents(plan.ops, (ops) => this.visit(ops));
    inspect(undefined);
    this.search();
  }

  frameSelection() {
    const { selected, marked } = this.graph;
    this.graph.frame(selected ? [...new Set([selected, ...marked])] : []);
  }

  select(op) {
    this.graph.selected = op;
    inspect(op, (other) => this.select(other));
    this.timeline.mark(op?.stage);
    if (op) this.graph.reveal(op);
    this.graph.highlight();
  }

  // With one of the finding's marks, only that has to be in view.
  showFinding(finding, mark) {
    this.graph.marked = new Set(finding.ops);
    this.select(mark?.op ?? finding.ops[0]);
    if (!mark) this.frameSelection();
    if (finding.stage) this.timeline.mark(finding.stage);
  }

  showStage(stage) {
    const ops = this.plan.ops.filter((op) => op.stage === stage && this.graph.boxOf.has(op));
    ops.sort((a, b) => (b.share ?? 0) - (a.share ?? 0));
    this.graph.marked = new Set(ops);
    this.select(ops[0]);
    this.frameSelection();
    this.timeline.mark(stage);
  }

  // Where the plan broke off, or else where its time was spent, or else its result.
  showHeaviest() {
    const brokeOff = ({ outcome }) => outcome === "failed" || outcome === "unfinished";
    const [stage] = this.plan.stages.toSorted((a, b) => brokeOff(b) - brokeOff(a) || b.millis - a.millis);
    if (stage) return this.showStage(stage);
    this.select(undefined);
    this.frameSelection();
  }

  search() {
    const query = byId("search").value;
    this.matches = searchPlan(this.plan, query);
    this.graph.matched = new Set(this.matches);
    this.graph.highlight();
    byId("matches").value = query.trim() && `${count(this.matches.length)} found`;
  }

  // Each call goes to the next of these operators.
  visit(ops) {
    byId("search").value = "";
    this.matches = ops;
    this.graph.matched = new Set(ops);
    this.stepMatch(1, this.graph.selected);
  }

  stepMatch(step, from) {
    const { matches } = this;
    if (!matches.length) return;
    this.select(cycle(matches, from, step));
    byId("matches").value = `${count(matches.indexOf(this.graph.selected) + 1)} of ${count(matches.length)}`;
  }

  fold(op) {
    const { graph } = this;
    if (!op?.children.length) return;
    op.folded = !op.folded;
    graph.arrange(op);
    if (graph.selected && !graph.boxOf.has(graph.selected)) this.select(op);
  }

  showAll() {
    const { graph } = this;
    graph.showsAll = byId("all").checked;
    graph.arrange(graph.selected);
    if (graph.boxOf.has(graph.selected)) return;
    this.select(undefined);
    this.frameSelection();
  }

  move(key) {
    const op = this.graph.neighbour(key)?.op;
    if (op) this.select(op);
  }

  followLink() {
    if (this.graph.selected) this.select(nextLinked(this.graph.selected));
  }
}
