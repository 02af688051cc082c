// A plan's operators: reading them from what operators.c wrote, and finding them.

import { numberIn } from "./model.js";

const NOTABLE_SHARE = 0.05;

function readOperator(node, index) {
  const data = { ...node.dataset };
  return {
    ...data,
    index,
    text: node.textContent,
    routine: "routine" in data,
    superseded: "superseded" in data,
    repeated: "repeated" in data,
    running: "running" in data,
    cut: "cut" in data,
    rows: numberIn(data.rows),
    bytes: numberIn(data.bytes),
    children: [],
    reusers: [],
    findings: [],
  };
}

function firstTelling(root) {
  let op = root;
  while (op.routine && op.children.length) op = op.children.find((child) => !child.link) ?? op.children[0];
  return op;
}

// A plan's operators are read when it is first shown, as a report can hold thousands of plans.
export function operatorsOf(plan) {
  if (plan.ops) return plan.ops;
  const ops = Array.from(plan.node.content.children, readOperator);
  for (const op of ops) {
    for (const reference of ["parent", "reuses", "changed"]) op[reference] = ops[op[reference]];
    op.parent?.children.push(op);
    op.reuses?.reusers.push(op);
    if (op.reuses) op.reuses.pinned = true;
    op.stage = plan.input.stages.get(op.stage);
    if (op.stage && plan.millis) {
      op.stageShare = Math.min(op.stage.millis / plan.millis, 1);
      op.share = op.millis && Math.min(op.millis / plan.millis, op.stageShare);
      op.pinned ||= op.share >= NOTABLE_SHARE;
    }
  }
  for (const op of ops) {
    op.children.sort((a, b) => Boolean(a.link) - Boolean(b.link));
    // A subquery or cache that is drawn elsewhere starts folded.
    const isAside = op.parent && (op.repeated ? !op.parent.repeated : op.link && op.parent.superseded);
    if (isAside) firstTelling(op).folded = true;
  }
  for (const finding of plan.findings) {
    for (const mark of finding.marks) {
      mark.op = ops[mark.index];
      mark.op.pinned = true;
    }
    // One that names only a stage stands on the stage's last operator.
    const inStage = (op) => finding.stage && op.stage === finding.stage && !op.routine;
    finding.ops = finding.marks.length ? finding.marks.map(({ op }) => op) : ops.filter(inStage).slice(0, 1);
    finding.ops[0]?.findings.push(finding);
  }
  plan.ops = ops;
  return ops;
}

// The best matches first: what runs before what does not, and a table before all that has a column named like it.
export function searchPlan(plan, query) {
  const wanted = query.trim().toLowerCase();
  const holds = (text) => text?.toLowerCase().includes(wanted);
  const rankOf = (op) => {
    const isTable = op.table?.toLowerCase() === wanted;
    const tests = [isTable, holds(op.table), holds(op.title) || holds(op.words), holds(op.essentials), holds(op.text)];
    const rank = tests.indexOf(true);
    return rank >= 0 && (op.superseded || op.repeated) ? rank + tests.length : rank;
  };
  const matches = wanted ? operatorsOf(plan).map((op) => ({ op, rank: rankOf(op) })) : [];
  return matches
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ op }) => op);
}
