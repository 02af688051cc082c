// The drawing of one plan. Only what is near the view is in the document, so a plan's size hardly matters.

import { byId, element, place } from "./dom.js";
import { BOX_WIDTH, layOut, MARGIN } from "./layout.js";
import { Minimap } from "./minimap.js";
import { expose, outline } from "./outline.js";
import { drawBox, drawEdge, drawStage, drawTie, heightOf, severityOf } from "./shapes.js";
import { Viewport } from "./viewport.js";

const LEAST_HEAVY = 10000; // rows or bytes: no edge of a tiny plan gets the full width
const LEGIBLE_ZOOM = 0.8;
const ILLEGIBLE_ZOOM = 0.5;

function boundsOf(boxes, margin) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + BOX_WIDTH), Math.max(bottom, y + height)];
  }
  return { x: left - margin, y: top - margin, width: right - left + 2 * margin, height: bottom - top + 2 * margin };
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const holds = (a, b) => a.x <= b.x && a.y <= b.y && a.x + a.width >= b.x + b.width && a.y + a.height >= b.y + b.height;

export class Graph {
  viewport = new Viewport(() => this.draw());
  minimap = new Minimap(this.viewport);
  boxes = [];
  showsAll = false;
  selected;
  marked = new Set();
  matched = new Set();

  show(ops) {
    this.ops = ops;
    this.selected = undefined;
    this.marked = new Set();
    // Rows and bytes cannot share a scale, so the one that more operators know sets the widths.
    const known = (measure) => ops.filter((op) => op[measure] !== undefined).length;
    this.measure = known("rows") >= known("bytes") ? "rows" : "bytes";
    this.heaviest = ops.reduce((most, op) => Math.max(most, op[this.measure] ?? 0), LEAST_HEAVY);
    this.arrange();
  }

  // Lays the plan out again. The `anchor` operator stays where it is on the screen.
  arrange(anchor) {
    const [before, view] = [anchor && this.boxOf.get(anchor), this.viewport.visible];
    this.boxes = outline(this.ops, this.showsAll);
    this.boxOf = new Map(this.boxes.filter((box) => box.op).map((box) => [box.op, box]));
    for (const box of this.boxes) Object.assign(box, { height: heightOf(box), severity: severityOf(box) });
    this.viewport.size = layOut(this.boxes);
    byId("boxes").replaceChildren();
    this.drawn = undefined;
    const after = this.boxOf.get(anchor);
    const [across, down] = before && after ? [after.x - before.x, after.y - before.y] : [0, 0];
    this.viewport.moveTo(view.x + across, view.y + down);
  }

  // Shows as much as stays legible: the whole plan, or else all these operators, or else the first. With none, the result.
  frame(ops) {
    if (!this.boxes.length) return;
    this.unhide(ops);
    const { viewport } = this;
    const boxes = ops.length ? ops.map((op) => this.boxOf.get(op)) : this.boxes.slice(0, 1);
    let tree = boxes[0];
    while (tree.parent) tree = tree.parent;
    const marks = boundsOf(boxes, MARGIN);
    const band = { ...marks, x: 0, width: viewport.size.width };
    const ownBand = { ...marks, x: tree.x - MARGIN, width: tree.width + 2 * MARGIN };
    const choices = [{ x: 0, y: 0, ...viewport.size }, band, holds(ownBand, marks) ? ownBand : marks, marks];
    const area = choices.find((it) => viewport.zoomToHold(it) >= LEGIBLE_ZOOM) ?? boundsOf(boxes.slice(0, 1), MARGIN);
    const zoom = Math.max(viewport.zoomToHold(area), LEGIBLE_ZOOM);
    viewport.centre(area.x + area.width / 2, area.y + area.height / 2, zoom);
  }

  unhide(ops) {
    if (ops.every((op) => this.boxOf.has(op))) return;
    ops.forEach(expose);
    this.arrange(this.selected);
  }

  // Scrolls only if the operator is out of sight, and zooms only if it could not be read.
  reveal(op) {
    this.unhide([op]);
    const area = boundsOf([this.boxOf.get(op)], 8);
    const { viewport } = this;
    const zoom = viewport.zoom < ILLEGIBLE_ZOOM ? LEGIBLE_ZOOM : viewport.zoom;
    if (zoom === viewport.zoom && holds(viewport.visible, area)) return;
    viewport.centre(area.x + area.width / 2, area.y + area.height / 2, zoom);
  }

  // The box that an arrow key leads to from the selected one.
  neighbour(key) {
    const from = this.boxOf.get(this.selected);
    if (!from) return this.boxes[1];
    if (key === "ArrowUp") return from.children[0];
    if (key === "ArrowDown") return from.parent;
    const step = key === "ArrowRight" ? 1 : -1;
    const sibling = from.parent.children[from.parent.children.indexOf(from) + step];
    const distance = (box) => Math.hypot(box.x - from.x, 2 * (box.y - from.y));
    const beyond = this.boxes.filter((box) => box.op && (box.x - from.x) * step > 0);
    return sibling ?? beyond.reduce((best, box) => (distance(box) < distance(best) ? box : best), beyond[0]);
  }

  draw() {
    if (!this.boxes.length) return;
    const view = this.viewport.visible;
    if (!this.drawn || !holds(this.drawn, view)) {
      this.drawn = {
        x: view.x - view.width / 2,
        y: view.y - view.height / 2,
        width: 2 * view.width,
        height: 2 * view.height,
      };
      this.drawBoxes();
      this.highlight();
    }
    this.drawHeadings(view);
    this.minimap.draw(this.boxes);
  }

  drawBoxes() {
    for (const box of this.boxes) {
      if (overlap(this.drawn, boundsOf([box], MARGIN))) {
        box.node ??= byId("boxes").appendChild(drawBox(box));
      } else {
        box.node?.remove();
        box.node = undefined;
      }
    }
  }

  // Brings the lines, and the look of the selected, marked and matched operators, up to date.
  highlight() {
    if (!this.drawn) return;
    const [stages, ties, edges] = [[], [], []];
    const isNear = (...boxes) => overlap(this.drawn, boundsOf(boxes, MARGIN));
    for (const box of this.boxOf.values()) {
      const { op, node } = box;
      if (isNear(box, box.parent)) {
        stages.push(...drawStage(box));
        edges.push(...drawEdge(box, (op[this.measure] ?? 0) / this.heaviest));
      }
      const other = this.boxOf.get(op.reuses ?? (op.superseded ? op.changed : undefined));
      if (other && (node || other.node)) {
        const isActive = op === this.selected || other.op === this.selected;
        ties.push(drawTie(box, other, `${op.reuses ? "reuse" : "change"} ${isActive ? "active" : ""}`));
      }
      if (!node) continue;
      node.ariaSelected = op === this.selected;
      node.classList.toggle("marked", this.marked.has(op));
      node.classList.toggle("matched", this.matched.has(op));
    }
    byId("lines").replaceChildren();
    for (const line of [...stages, ...ties, ...edges]) byId("lines").append(line);
    this.viewport.scroller.setAttribute("aria-activedescendant", this.selected ? `op-${this.selected.index}` : "");
  }

  // Says which plan is which, wherever the view is.
  drawHeadings(view) {
    const { zoom } = this.viewport;
    const headings = [];
    for (const { heading, x, width } of this.boxes) {
      if (!heading) continue;
      const [left, right] = [Math.max(x, view.x), Math.min(x + width, view.x + view.width)];
      if (left >= right) continue;
      headings.push(
        place(element("div", "heading", heading), { left: (left - view.x) * zoom, width: (right - left) * zoom }),
      );
    }
    byId("headings").replaceChildren(...headings);
    byId("headings").hidden = !headings.length;
  }
}
