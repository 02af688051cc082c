// Reads the elements that src/html/*.c wrote, but for a plan's operators.

export const numberIn = (text) => (text === undefined ? undefined : Number(text));

function readFinding(node, input) {
  const finding = {
    node,
    input,
    key: node.dataset.fingerprint,
    plan: input.plans.get(node.dataset.plan),
    stage: input.stages.get(node.dataset.stage),
    severity: node.dataset.severity,
    message: node.querySelector(".message").textContent,
    marks: Array.from(node.querySelectorAll(".marks li"), (item) => ({ node: item, index: Number(item.dataset.op) })),
  };
  finding.plan?.findings.push(finding);
  const hit = [node, ...node.querySelectorAll(".symptom")].flatMap(({ dataset }) => [
    dataset.stage,
    ...(dataset.stages?.split(" ") ?? []),
  ]);
  for (const number of new Set(hit)) input.stages.get(number)?.findings.push(finding);
  return finding;
}

function readStage(node, input) {
  const data = { ...node.dataset };
  const stage = {
    ...data,
    input,
    plan: input.plans.get(data.plan),
    name: node.textContent,
    listed: "listed" in data,
    start: numberIn(data.start),
    elapsed: Number(data.elapsed),
    millis: Number(data.millis),
    quartiles: data.quartiles?.split(" ").map(Number),
    findings: [],
  };
  stage.plan?.stages.push(stage);
  if (stage.plan) stage.plan.millis += stage.millis;
  return stage;
}

// Only an event log has a `headline`, an `overview`, a `run` and stages.
function readInput(node) {
  const part = (name) => node.querySelector(`:scope > .${name}`);
  const input = {
    path: node.dataset.path ?? "",
    row: part("row").content.firstElementChild,
    verdict: part("verdict"),
    notes: [...node.querySelectorAll(".note")],
    headline: part("headline"),
    overview: part("overview"),
    run: part("stages")?.dataset,
    plans: new Map(),
    stages: new Map(),
  };
  input.name = input.headline?.querySelector(".application").textContent ?? input.path;
  for (const plan of node.querySelectorAll(".plan")) {
    const { plan: key, title } = plan.dataset;
    input.plans.set(key, { node: plan, input, key, title, findings: [], stages: [], millis: 0 });
  }
  for (const stage of part("stages")?.content.children ?? []) {
    input.stages.set(stage.dataset.stage, readStage(stage, input));
  }
  input.findings = Array.from(node.querySelectorAll(".finding"), (finding) => readFinding(finding, input));
  return input;
}

function mostWastefulFirst(one, other) {
  const [a, b] = [one.row.dataset, other.row.dataset];
  return b.millis - a.millis || b.severity - a.severity || b.bytes - a.bytes;
}

function commonFolder(paths) {
  const folderOf = (path) => path.slice(0, path.slice(0, -1).lastIndexOf("/") + 1);
  let folder = folderOf(paths[0] ?? "");
  for (const path of paths) while (!path.startsWith(folder)) folder = folderOf(folder);
  return folder;
}

export function readReport(content) {
  const inputs = Array.from(content.querySelectorAll(".input"), readInput).sort(mostWastefulFirst);
  const folder = commonFolder(inputs.map(({ path }) => path).filter(Boolean));
  return { inputs, folder, findings: inputs.flatMap(({ findings }) => findings) };
}
