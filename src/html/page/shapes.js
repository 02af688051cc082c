// What a box, an edge and a stage look like.

import { byId, count, element, percent, place } from "./dom.js";
import { BOX_WIDTH, GAP } from "./layout.js";

// These agree with graph.css.
const LINE = 16;
const TEXT_WIDTH = BOX_WIDTH - 22;
const STAGE_PADDING = 9;

const ruler = document.createElement("canvas").getContext("2d");

// Wraps words as the browser will, so that boxes can be placed without being in the document.
function countLines(text, weight, most) {
  ruler.font = `${weight} 12px system-ui, sans-serif`;
  if (ruler.measureText(text).width <= TEXT_WIDTH) return 1;
  let lines = 1;
  let used = 0;
  for (const word of text.split(" ")) {
    const width = ruler.measureText(`${word} `).width;
    if (used && used + width > TEXT_WIDTH) [lines, used] = [lines + 1, 0];
    lines += Math.floor((used + width) / (TEXT_WIDTH + 4));
    used = (used + width) % (TEXT_WIDTH + 4);
    if (lines >= most) return most;
  }
  return lines;
}

// Spark times only some operators by themselves. The others know the share of their whole stage.
function describeTime({ stage, stageShare, share, time }) {
  if (stageShare === undefined) return undefined;
  const whole = `stage ${stage.stage}: ${percent(stageShare)}`;
  return share >= 0.01 ? `${time}, ${percent(share)} \u00b7 ${whole}` : `${whole} of the time`;
}

function paragraphsOf(op) {
  const paragraphs = [];
  const add = (kind, text, weight, most) =>
    text && paragraphs.push({ kind, text, lines: countLines(text, weight, most) });
  add("essentials", op.essentials, op.role === "source" ? 600 : 400, 3);
  add("time", describeTime(op), 400, 1);
  add("change", op.change, 600, 2);
  add("why", op.why, 400, 4);
  add("change", op.cut && "the text stops early here", 600, 1);
  add("problem", op.findings[0]?.message, 600, 5);
  add("problem more", op.findings.length > 1 && `and ${count(op.findings.length - 1)} more`, 400, 1);
  return paragraphs;
}

export function heightOf({ op }) {
  if (!op) return 28;
  op.paragraphs ??= paragraphsOf(op);
  return op.paragraphs.reduce((sum, { lines }) => sum + lines * LINE, 32) + (op.findings.length ? 10 : 0);
}

// The worst finding on the box or, when it is folded, behind it.
export function severityOf(box) {
  const found = box.op ? [box.op, ...box.folds].map((op) => op.findings[0]?.severity) : [];
  return ["error", "warning", "info"].find((severity) => found.includes(severity));
}

function foldButton(box) {
  const fold = element("button", "fold", box.op.folded ? `+ ${count(box.folds.length)} folded` : "\u2212");
  fold.tabIndex = -1;
  fold.title = box.op.folded ? "Unfold its inputs" : "Fold its inputs";
  return fold;
}

export function drawBox(box) {
  const { op } = box;
  const node = place(element("div", "box"), { left: box.x, top: box.y, width: BOX_WIDTH, height: box.height });
  node.classList.toggle("superseded", box.superseded);
  if (!op) {
    node.classList.add("result");
    node.append("Result");
    return node;
  }
  node.id = `op-${op.index}`;
  node.role = "treeitem";
  node.dataset.op = op.index;
  node.classList.add(...[op.role, severityOf(box), op.change && "changed", op.routine && "routine"].filter(Boolean));
  node.append(
    element("div", "head", element("b", "words", op.words), element("span", "title", op.title.match(/\(\d+\)$/)?.[0])),
  );
  for (const { kind, text, lines } of op.paragraphs) {
    const paragraph = element("p", kind, text);
    paragraph.style.setProperty("--lines", lines);
    node.append(paragraph);
  }
  if (op.stageShare !== undefined) {
    node.style.setProperty("--stage-share", op.stageShare);
    node.style.setProperty("--share", op.share ?? 0);
  }
  if (box.children.length || box.folds.length) {
    node.ariaExpanded = !op.folded;
    node.append(foldButton(box));
  }
  const caption = [box.link, op.flow].filter(Boolean).join(": ");
  if (caption) node.append(element("span", "flow", caption));
  return node;
}

function shape(tag, className, attributes) {
  const made = document.createElementNS(byId("lines").namespaceURI, tag);
  for (const [name, value] of Object.entries({ class: className, ...attributes })) made.setAttribute(name, value);
  return made;
}

const OUTLET = 36;

const inletOf = ({ x, parent }) => parent.x + (x === parent.x || parent.hasBus ? OUTLET : BOX_WIDTH - 20);

// Down from an input and, if it stands to the side, across to the operator that reads it.
function route(box, end) {
  const [from, to, bottom] = [box.x + OUTLET, inletOf(box), box.y + box.height];
  const across = from === to ? "" : `v${GAP - 25}q0 8 -8 8H${to + 8}q-8 0 -8 8`;
  return `M${from} ${bottom}${across}V${end}`;
}

// `weight` runs from 0 to 1.
export function drawEdge(box, weight) {
  const width = 1.5 + 9 * Math.sqrt(weight);
  const wing = 4 + width / 2;
  return [
    shape("path", box.link ? "edge inner" : "edge", { d: route(box, box.parent.y - 6), "stroke-width": width }),
    shape("path", "arrow", { d: `M${inletOf(box)} ${box.parent.y}l${-wing} -8h${2 * wing}z` }),
  ];
}

const isInStage = (box) => box.op && box.op.role !== "exchange";

// The shaded patches of a stage's boxes and edges run together into one area.
export function drawStage(box) {
  if (!isInStage(box)) return [];
  const joins = isInStage(box.parent) && !box.link;
  const isStraight = box.x === box.parent.x;
  const bottom = joins && isStraight ? box.parent.y + box.parent.height : box.y + box.height;
  const patch = shape("rect", "stage", {
    x: box.x - STAGE_PADDING,
    y: box.y - STAGE_PADDING,
    width: BOX_WIDTH + 2 * STAGE_PADDING,
    height: bottom - box.y + 2 * STAGE_PADDING,
    rx: 14,
  });
  const parts = joins && !isStraight ? [patch, shape("path", "stage-path", { d: route(box, box.parent.y) })] : [patch];
  for (const part of parts) part.style.setProperty("--stage-share", box.op.stageShare ?? 0);
  return parts;
}

// A curve between two boxes that stand for the same thing.
export function drawTie(one, other, className) {
  const [left, right] = one.x <= other.x ? [one, other] : [other, one];
  const [x1, y1] = [left.x + BOX_WIDTH, left.y + left.height / 2];
  const [x2, y2] = [left.x === right.x ? x1 : right.x, right.y + right.height / 2];
  const d = `M${x1} ${y1}C${x1 + 60} ${y1} ${left.x === right.x ? x2 + 60 : x2 - 60} ${y2} ${x2} ${y2}`;
  return shape("path", `tie ${className}`, { d });
}
