// The view, as the fragment of the page's address, so that a link, a reload and the Back button keep it.

// A frame that was written by a notebook or the paste page has no address of its own.
const hasAddress = location.protocol !== "about:";

// A view is { input, plan, finding }. Without an input it is the table of all, and without a plan the overview.
export function readAddress({ inputs }) {
  const keys = new URLSearchParams(location.hash.slice(1));
  const input = inputs.find(({ path }) => path === keys.get("input"));
  if (!input) return undefined;
  const finding = input.findings.find(({ key }) => key === keys.get("finding"));
  return { input, plan: input.plans.get(keys.get("plan")), finding };
}

// Stepping through the findings of one plan is one entry in the history.
export function writeAddress({ input, plan, finding }, before) {
  if (!hasAddress) return;
  const keys = Object.entries({ input: input?.path, plan: plan?.key, finding: finding?.key });
  const fragment = `#${new URLSearchParams(keys.filter(([, value]) => value !== undefined))}`;
  if (input !== before.input || plan !== before.plan) history.pushState(null, "", fragment);
  else history.replaceState(null, "", fragment);
}
