// Goes between the views: all inputs, an application's overview, and one plan.

import { readAddress, writeAddress } from "./address.js";
import { byId, count, cycle } from "./dom.js";
import { Explorer } from "./explorer.js";
import { connectKeys } from "./keys.js";
import { readReport } from "./model.js";
import { buildIndex, showOverview } from "./overview.js";
import { connectFindings, openFinding, scrollToFinding, showSidebar } from "./sidebar.js";
import { relayTransfers } from "./transfer.js";

const report = readReport(byId("content"));
const hasIndex = report.inputs.length !== 1;
const actions = {
  openPlan: (plan) => go(viewOfPlan(plan)),
  openStage: (stage) => go({ input: stage.input, plan: stage.plan, finding: stage.findings[0], stage }),
  openFinding: (finding, mark) => go({ input: finding.input, plan: finding.plan, finding, mark }),
};
const explorer = new Explorer(actions);
let current = {};

const viewOfPlan = (plan) => ({ input: plan.input, plan, finding: plan.findings[0] });

// A log opens on its application, and a text on its worst finding.
function viewOfInput(input) {
  const plan = !input.overview && (input.findings[0]?.plan ?? input.plans.values().next().value);
  return plan ? viewOfPlan(plan) : { input };
}

const firstView = () => (hasIndex ? {} : viewOfInput(report.inputs[0]));

function enterInput(input) {
  showSidebar(input, report.folder);
  byId("headline").replaceChildren(input.headline ?? "");
  byId("plans").replaceChildren();
  for (const { key, title, findings } of input.plans.values()) {
    byId("plans").add(new Option(findings.length ? `${title} (${count(findings.length)} found)` : title, key));
  }
  byId("plans").hidden = input.plans.size < (input.overview ? 1 : 2);
}

function titleOf({ input, plan }) {
  if (!input) return byId("verdict").firstChild.textContent;
  const name = input.overview ? input.name : input.name.slice(report.folder.length);
  const state = input.overview ? input.headline.dataset.outcome : input.verdict.firstChild.textContent;
  return `${name}${input.overview && plan ? `, query ${plan.key}` : `: ${state}`}`;
}

function arrangePanes({ input, plan }) {
  const view = plan ? "drawing" : input ? input.overview && "overview" : "index";
  for (const id of ["index", "overview", "drawing"]) byId(id).hidden = id !== view;
  byId("app").className = `on-${view || "notes"}`;
  byId("sidebar").hidden = !input;
  byId("headline").hidden = view !== "overview";
  byId("contents").hidden = !plan;
  byId("trail").hidden = !input || !(hasIndex || (input.overview && plan));
  byId("to-index").hidden = !hasIndex;
  byId("to-input").textContent = input?.name ?? "";
  byId("to-input").disabled = !(input?.overview && plan);
  byId(plan ? "toolbar" : "app").append(byId("tools"));
}

function showPlan({ plan, finding, stage, mark }) {
  byId("plans").value = plan.key;
  explorer.show(plan);
  if (finding?.plan === plan && (!stage || stage === finding.stage)) explorer.showFinding(finding, mark);
  else if (stage) explorer.showStage(stage);
  else explorer.showHeaviest();
}

// Beside what the address holds, a view can have a `stage` or one of its finding's `marks` to show.
function show(view) {
  const { input, plan, finding } = view;
  const isElsewhere = input !== current.input || plan !== current.plan;
  if (input && input !== current.input) enterInput(input);
  current = view;
  document.title = `${titleOf(view)} \u00b7 planlint`;
  arrangePanes(view);
  // The overview has the worst finding open from the start.
  const opened = finding ?? (plan ? undefined : input?.findings[0]);
  openFinding(opened);
  if (plan) showPlan(view);
  else if (input?.overview) showOverview(input, view.stage ?? opened?.stage, actions);
  if (isElsewhere) scrollTo(0, 0);
  if (finding && !view.mark) scrollToFinding(finding);
}

function go(view) {
  const before = current;
  show(view);
  writeAddress(view, before);
}

function stepFinding(step) {
  const { input, finding } = current;
  const next = (!finding && step > 0 && input?.findings[0]) || cycle(report.findings, finding, step);
  if (next) actions.openFinding(next);
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  explorer.graph.draw();
}

function openInput(input) {
  go(viewOfInput(input));
  // What could not be read comes first, even if that leaves the open finding out of sight.
  byId("sidebar").scrollTop = 0;
}

relayTransfers();
connectFindings(report.findings, actions.openFinding);
connectKeys(explorer, stepFinding);
if (hasIndex) buildIndex(report, openInput);
byId("plans").addEventListener("change", ({ target }) => actions.openPlan(current.input.plans.get(target.value)));
byId("to-index").addEventListener("click", () => go({}));
byId("to-input").addEventListener("click", () => openInput(current.input));
byId("theme").addEventListener("click", switchTheme);
addEventListener("popstate", () => show(readAddress(report) ?? firstView()));
byId("content").hidden = true;
byId("app").hidden = false;
const linked = readAddress(report);
show(linked ?? firstView());
if (!linked) byId("sidebar").scrollTop = 0;
