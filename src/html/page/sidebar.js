// One input's verdict, what could not be read of it, its findings with the worst first, and what was not checked.

import { button, byId, count, element, shortenPlaces } from "./dom.js";

const MOST_CHIPS = 40;
const COPIED_FOR = 1500; // milliseconds

function fill(id, nodes) {
  const section = byId(id);
  section.replaceChildren(...section.querySelectorAll(":scope > h2"));
  for (const node of nodes) section.append(node);
  section.hidden = !nodes.length;
}

// The Clipboard API is closed to a sandboxed frame, as in a notebook, and to a page that was served over plain HTTP.
function copyText(text) {
  const supply = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return isCopied;
}

function addCopyButton(fix) {
  const label = fix.dataset.code ? "Copy the code" : "Copy";
  const copy = button("link copy", label, () => {
    copy.textContent = copyText(fix.dataset.code ?? fix.textContent) ? "Copied" : "Could not copy";
    setTimeout(() => copy.replaceChildren(label), COPIED_FOR);
  });
  fix.before(copy);
}

export function connectFindings(findings, choose) {
  for (const finding of findings) {
    finding.node.open = false;
    finding.node.querySelector("summary").addEventListener("click", (event) => {
      event.preventDefault();
      choose(finding);
    });
    for (const mark of finding.marks) {
      mark.node.querySelector("button").addEventListener("click", () => choose(finding, mark));
    }
    finding.node.querySelectorAll(".fix").forEach(addCopyButton);
  }
}

export function showSidebar(input, folder) {
  const notes = (kinds) => input.notes.filter((note) => note.matches(kinds));
  openFinding(undefined);
  fill("tally", [input.verdict]);
  fill("failures", notes(".failure, .damage"));
  fill(
    "findings",
    input.findings.map(({ node }) => node),
  );
  fill("unchecked", notes(".unchecked"));
  fill("remarks", notes(".remark"));
  shortenPlaces(byId("sidebar"), folder);
}

// Opens one finding and closes the last.
export function openFinding(finding) {
  byId("findings").querySelector("[open]")?.removeAttribute("open");
  if (finding) finding.node.open = true;
}

// On a phone the page scrolls, and not the sidebar. scrollIntoView would also scroll a notebook that holds the report.
export function scrollToFinding({ node }) {
  const [sidebar, item] = [byId("sidebar"), node.getBoundingClientRect()];
  const isPane = sidebar.clientHeight > 0;
  const view = isPane ? sidebar.getBoundingClientRect() : { top: 0, bottom: innerHeight };
  const toTop = item.top - view.top - (isPane ? byId("tally").offsetHeight : 0) - 8;
  (isPane ? sidebar : window).scrollBy(0, Math.min(toTop, Math.max(item.bottom - view.bottom + 8, 0)));
}

function chipsFor(heading, ops, nameOf, visit) {
  const groups = [...Map.groupBy(ops, nameOf)].sort(([, a], [, b]) => b.length - a.length);
  const chips = groups.slice(0, MOST_CHIPS).map(([name, group]) => {
    return button("chip", group.length > 1 ? `${name} \u00d7${count(group.length)}` : name, () => visit(group));
  });
  if (groups.length > MOST_CHIPS) chips.push(`and ${count(groups.length - MOST_CHIPS)} more`);
  return chips.length ? [element("h2", "", heading), element("p", "chips", ...chips)] : [];
}

// What the plan reads and its costly steps, as a way into one that is too large to see at once.
export function showContents(ops, visit) {
  const running = (...roles) => ops.filter((op) => roles.includes(op.role) && !op.superseded && !op.repeated);
  byId("contents").replaceChildren(
    ...chipsFor("This plan reads", running("source"), (op) => op.table ?? op.words, visit),
    ...chipsFor("Joins and shuffles", running("join", "exchange"), (op) => op.words, visit),
  );
}
