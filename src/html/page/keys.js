// The keyboard.

import { byId } from "./dom.js";

const click = (id) => () => byId(id).click();

export function connectKeys(explorer, stepFinding) {
  const closeHelp = () => byId("help").matches(":popover-open") && !byId("help").togglePopover();
  const move = (event) => explorer.move(event.key);
  const fold = () => explorer.fold(explorer.graph.selected);
  const anywhere = {
    n: () => stepFinding(1),
    p: () => stepFinding(-1),
    t: click("theme"),
    "?": () => byId("help").togglePopover(),
    Escape: closeHelp,
  };
  // The menu needs its own arrows, and a button its own Space and Enter.
  const inMenu = {
    ...anywhere,
    g: () => explorer.followLink(),
    a: click("all"),
    "/": () => byId("search").select(),
    "+": click("zoom-in"),
    "=": click("zoom-in"),
    "-": click("zoom-out"),
    0: click("fit"),
    Escape: () => closeHelp() || explorer.select(undefined),
  };
  const onButton = { ...inMenu, ArrowUp: move, ArrowDown: move, ArrowLeft: move, ArrowRight: move };
  const inGraph = { ...onButton, " ": fold, Enter: fold };
  const inSearch = {
    Enter: (event) => explorer.stepMatch(event.shiftKey ? -1 : 1, explorer.graph.selected),
    Escape: () => byId("scroller").focus(),
  };

  function keysFor(target) {
    if (target.matches("[type=search]")) return target === byId("search") ? inSearch : {};
    if (byId("drawing").hidden) return anywhere;
    if (target === byId("plans")) return inMenu;
    return target === document.body || byId("scroller").contains(target) ? inGraph : onButton;
  }

  document.addEventListener("keydown", (event) => {
    const action = !(event.ctrlKey || event.metaKey || event.altKey) && keysFor(event.target)[event.key];
    if (!action) return;
    event.preventDefault();
    action(event);
  });
  // After a click, Space is for the graph. Whoever got to a control by the keyboard stays there.
  document.addEventListener("click", ({ detail, target }) => {
    const isControl = target.closest("summary, button, tr, #all");
    if (detail && isControl && !byId("drawing").hidden) byId("scroller").focus({ preventScroll: true });
  });
}
