// Making elements. Strings become text nodes, so nothing from a plan is ever parsed as markup.

export const byId = (id) => document.getElementById(id);

// Children that are absent or false are left out.
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

export function button(className, text, action) {
  const made = element("button", className, text);
  made.addEventListener("click", action);
  return made;
}

export function place(target, lengths, unit = "px") {
  for (const [name, length] of Object.entries(lengths)) target.style[name] = length + unit;
  return target;
}

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export const count = (number) => number.toLocaleString("en-US");

export const percent = (share) => (share >= 0.01 ? `${Math.round(100 * Math.min(share, 1))}%` : "<1%");

// The item `step` places after this one, or without it the first or the last.
export const cycle = (items, item, step) =>
  items.at(items.includes(item) ? (items.indexOf(item) + step) % items.length : Math.min(step, 0));

// Leaves out the folder that all inputs are in.
export function shortenPlaces(root, folder) {
  for (const place of root.querySelectorAll(".place:not([title])")) {
    place.title = place.textContent;
    if (place.title.startsWith(folder)) place.textContent = place.title.slice(folder.length);
  }
}
