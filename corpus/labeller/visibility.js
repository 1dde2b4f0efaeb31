// Decides what shows of a box: not what is hidden, scrolled out or painted over.
/** @import { Box, Sight } from "./types.js" */
import { area, beside, boxOf, centre, intersection } from "./boxes.js";
import { opacity, rgba } from "./colour.js";
import { ancestors, cached, descendants, style } from "./tree.js";

// Under a cover more opaque than this, nothing can be read; under a fainter one, nothing changes.
const HIDING = 0.85;
const DIMMING = 0.15;

/** The part of the viewport in which an element's own box can be drawn. */
const outerClip = cached((element) => {
  /** @type {Box} */
  let clip = [0, 0, innerWidth, innerHeight];
  let position = style(element).position;
  // The overflow of html and body belongs to the viewport.
  for (const above of ancestors(element).slice(1, -2)) {
    const css = style(above);
    const holdsFixed = css.transform !== "none" || /paint|layout|strict|content/.test(css.contain);
    const escapes = position === "fixed" || (position === "absolute" && css.position === "static");
    if (escapes && !holdsFixed) continue;
    clip = intersection(clip, overflowClip(above));
    position = css.position;
  }
  return clip;
});

/** @type {(element: Element) => Box} */
const overflowClip = cached((element) => {
  const css = style(element);
  const [left, top, right, bottom] = boxOf(element);
  const boxless = css.display === "contents" || css.display === "inline";
  const able = !boxless || element instanceof SVGSVGElement;
  const contained = /paint|strict|content/.test(css.contain);
  const [x, y] = [css.overflowX, css.overflowY].map((overflow) =>
    able && (contained || overflow !== "visible") ? 0 : Infinity,
  );
  return [left - x, top - y, right + x, bottom + y];
});

const isDrawn = cached((element) => {
  const boxed = ancestors(element).find((each) => style(each).display !== "contents");
  // The usual ways to keep something for screen readers alone.
  const erased = ancestors(element).some(
    (each) =>
      /^rect\((\dpx,? ?)+\)$/.test(style(each).clip) || style(each).clipPath === "inset(50%)",
  );
  const shown = style(element).visibility === "visible" && opacity(element) > 0.1;
  return Boolean(boxed?.checkVisibility()) && shown && !erased;
});

/** @type {{ element: Element, box: Box, alpha: number }[]} */
let covers = [];

/** Notes all that paints a background, and lets hit tests reach it. Call this first. */
export function findCovers() {
  const elements = descendants(document.body);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("*, :host { pointer-events: auto !important }");
  for (const root of [document, ...elements.flatMap((element) => element.shadowRoot ?? [])]) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  }
  for (const element of elements) element.removeAttribute("inert");
  covers = elements.flatMap((element) => {
    const { backgroundColor, backdropFilter } = style(element);
    const frosted = backdropFilter.includes("blur");
    const alpha = (frosted ? 1 : rgba(backgroundColor)[3]) * opacity(element);
    if (alpha < DIMMING || !isDrawn(element)) return [];
    const box = intersection(boxOf(element), outerClip(element));
    return area(box) ? [{ element, box, alpha }] : [];
  });
}

/** Covers that are neither around the element nor part of it. */
const strangers = cached((element) =>
  covers.filter(
    (cover) =>
      !ancestors(element).includes(cover.element) && !ancestors(cover.element).includes(element),
  ),
);

/** @type {Map<Element, Map<Element, boolean>>} */
const stacking = new Map();

/** Whether `cover` is painted after `element`. @param {Element} cover @param {Element} element @param {Box} where */
function isAbove(cover, element, where) {
  const known = stacking.get(element) ?? new Map();
  stacking.set(element, known);
  if (!known.has(cover)) {
    const root = /** @type {Document | ShadowRoot} */ (cover.getRootNode());
    const stack = root.elementsFromPoint(...centre(where));
    // A rounded corner is in the box, yet not in the hit test.
    if (!stack.includes(cover)) return false;
    const own = ancestors(element).find((each) => stack.includes(each));
    known.set(cover, !own || stack.indexOf(cover) < stack.indexOf(own));
  }
  return known.get(cover);
}

/**
 * What shows of an element, or of a box in its content. Null if less than `least` of it does.
 * @param {Element} element
 * @param {{ box?: Box, least?: number }} options
 * @returns {Sight | null}
 */
export function sight(element, { box, least = 0.5 } = {}) {
  if (!isDrawn(element)) return null;
  const whole = box ?? boxOf(element);
  let shown = intersection(whole, outerClip(element));
  if (box) shown = intersection(shown, overflowClip(element));
  if (!area(shown)) return null;
  let [hidden, dimmed] = [0, false];
  for (const cover of strangers(element)) {
    const common = intersection(shown, cover.box);
    if (area(common) < 0.03 * area(whole) || !isAbove(cover.element, element, common)) continue;
    if (cover.alpha < HIDING) {
      dimmed ||= area(cover.box) > 0.5 * innerWidth * innerHeight;
      continue;
    }
    // The box shrinks only where a cover takes a whole side of it.
    const rest = beside(shown, common);
    if (area(rest) + area(common) > 0.99 * area(shown)) shown = rest;
    else hidden = Math.max(hidden, area(common));
    if (!area(shown)) return null;
  }
  const share = (area(shown) - hidden) / area(whole);
  return share < least ? null : { box: shown, clipped: share < 0.9, dimmed };
}
