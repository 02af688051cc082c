// Makes a table sort and filter.

import { button, count, element } from "./dom.js";

const FIRST_ROWS = 12;
const FEW_ROWS = 4; // which need no filter

const byWords = new Intl.Collator("en", { numeric: true }).compare;

// A row that is part of the one before it stays with that.
function groupsOf(body) {
  const groups = [];
  for (const row of body.rows) {
    if ("part" in row.dataset) groups.at(-1).push(row);
    else groups.push([row]);
  }
  return groups;
}

function sortBy(groups, heading) {
  const isText = heading.classList.contains("text");
  const isAscending = heading.ariaSort ? heading.ariaSort === "descending" : isText;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = isAscending ? "ascending" : "descending";
  const cellOf = (group) => group[0].cells[heading.cellIndex];
  const compare = (a, b) => (a.dataset.n ?? -1) - (b.dataset.n ?? -1) || byWords(a.textContent, b.textContent);
  groups.sort((a, b) => (isAscending ? 1 : -1) * compare(cellOf(a), cellOf(b)));
}

const wordsOf = (group) =>
  group
    .flatMap((row) => [`outcome:${row.dataset.outcome ?? ""}`, ...Array.from(row.cells, (it) => it.textContent)])
    .join(" ");

// `section` holds a heading and a table. Returns a function that sets its filter.
export function enliven(section, firstRows = FIRST_ROWS) {
  const { tHead, tBodies } = section.querySelector("table");
  const groups = groupsOf(tBodies[0]);
  const filter = Object.assign(element("input", "filter"), { type: "search", placeholder: "Filter" });
  let limit = firstRows;
  const more = button("link more-rows", "", () => {
    limit = Infinity;
    update();
  });
  function update() {
    const wanted = filter.value.trim().toLowerCase();
    const matches = groups.filter((group) => !wanted || wordsOf(group).toLowerCase().includes(wanted));
    tBodies[0].replaceChildren();
    for (const row of matches.slice(0, limit).flat()) tBodies[0].append(row);
    more.textContent = `Show all ${count(matches.length)}`;
    more.hidden = matches.length <= limit;
  }
  for (const heading of tHead.rows[0].cells) {
    const sorter = button("sorter", heading.textContent, () => {
      sortBy(groups, heading);
      update();
    });
    heading.replaceChildren(sorter);
  }
  filter.ariaLabel = "Filter the rows";
  filter.hidden = groups.length <= FEW_ROWS;
  filter.addEventListener("input", update);
  section.firstElementChild.after(filter);
  section.append(more);
  update();
  return (text) => {
    Object.assign(filter, { value: text, hidden: false });
    update();
  };
}

// Makes a row a link, also for the keyboard.
export function linkRow(row, follow) {
  row.tabIndex = 0;
  row.classList.add("leads");
  row.addEventListener("click", () => getSelection().isCollapsed && follow());
  row.addEventListener("keydown", (event) => event.key === "Enter" && follow());
}
