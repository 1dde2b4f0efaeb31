// Finds the panes, and the pane that an element is in.
/** @import { Selectors } from "./types.js" */
import { ancestors, nameOf } from "./tree.js";
import { sight } from "./visibility.js";

/** @type {Map<Element, string>} */
const ids = new Map();

/** The id of the innermost pane, once `findPanes` has run. @param {Element} element */
export function paneOf(element) {
  const pane = ancestors(element).find((each) => ids.has(each));
  return (pane && ids.get(pane)) ?? null;
}

/**
 * @param {Element[]} elements
 * @param {Selectors} selectors
 * @param {(element: Element) => string} textIn
 */
export function findPanes(elements, selectors, textIn) {
  return elements.flatMap((element) => {
    const role = nameOf(element, "data-pane", selectors.panes);
    const shown = role && sight(element, { least: 0.02 });
    if (!shown) return [];
    const parent = paneOf(element);
    const id = `p${ids.size + 1}`;
    ids.set(element, id);
    // A library may draw a pane inside the element that we gave the title to.
    const titled = ancestors(element).find((each) => each.hasAttribute("data-title"));
    const isOwn = titled && (titled === element || !ids.has(titled));
    const given = isOwn ? titled.getAttribute("data-title") : null;
    return [{ id, role, title: asShown(given, textIn(element)), parent, box: shown.box }];
  });
}

/**
 * The words as they stand in the visible text, where CSS may have changed their case.
 * @param {string | null | undefined} words
 * @param {string} visible
 */
export function asShown(words, visible) {
  if (!words) return null;
  const at = visible.toLowerCase().indexOf(words.toLowerCase());
  return at < 0 ? null : visible.slice(at, at + words.length);
}
