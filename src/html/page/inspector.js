// The panel under the graph: the selected operator as Spark printed it.

import { button, byId, cycle, element } from "./dom.js";

const MOST_LINKS = 8;

// The operators that stand for the same thing, with the words that lead to each.
function linksOf(op) {
  const links = op.reusers.slice(0, MOST_LINKS).map((other) => ({ other, words: "reused by" }));
  if (op.reuses) links.push({ other: op.reuses, words: "reuses" });
  if (op.changed) links.push({ other: op.changed, words: op.superseded ? "ran as" : "planned as" });
  return links;
}

// Goes round an original and all its reuses, or between a join and what it was planned as.
export function nextLinked(op) {
  const original = op.reuses ?? op;
  return op.changed ?? cycle([original, ...original.reusers], op, 1);
}

export function inspect(op, select) {
  const panel = byId("inspector");
  panel.hidden = !op;
  if (!op) return;
  const facts = [
    op.line && `line ${op.line}`,
    op.measured ?? op.flow,
    op.repeated && "also printed earlier",
    op.superseded && "did not run",
    op.why,
  ];
  const close = button("close", "\u00d7", () => select(undefined));
  close.ariaLabel = "Close";
  const links = linksOf(op).map(({ other, words }) => button("link", `${words} ${other.title}`, () => select(other)));
  panel.replaceChildren(
    element(
      "header",
      "",
      element("h2", "", op.title),
      element("span", "facts", facts.filter(Boolean).join(" \u00b7 ")),
      ...links,
      close,
    ),
    element("pre", "", op.text),
  );
}
