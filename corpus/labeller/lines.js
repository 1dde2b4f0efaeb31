// Joins glyphs into lines, each with its style and marks.
/** @import { Glyph, Options } from "./types.js" */
import { centre, holds, union } from "./boxes.js";
import { colourName } from "./colour.js";
import { paneOf } from "./panes.js";
import { ancestors, cached, closest, nameOf, style } from "./tree.js";
import { sight } from "./visibility.js";

export const DISABLED =
  ":disabled, [disabled], [aria-disabled=true], .disabled, [class*=-disabled]";
// In ems. A wider gap that is not made of spaces parts two lines.
const WIDEST_GAP = 0.7;

/** @param {Glyph} glyph */
const isInk = (glyph) => glyph.text.trim() !== "";

/** @param {Glyph} last @param {Glyph} next */
function follows(last, next) {
  if (last.block !== next.block) return false;
  const [[x1, y1], [x2, y2]] = [centre(last.box), centre(next.box)];
  const em = Math.max(last.pen.size, next.pen.size);
  if (next.pen.angle) return Math.hypot(x2 - x1, y2 - y1) < 1.1 * em;
  return Math.abs(y2 - y1) < em / 2 && x2 > x1 && next.box[0] - last.box[2] < WIDEST_GAP * em;
}

/** Visible runs of glyphs, without the spaces around them. @param {Glyph[]} glyphs */
export function runsOf(glyphs) {
  /** @type {Glyph[][]} */
  const rows = [];
  glyphs.forEach((glyph, i) => {
    if (i && follows(glyphs[i - 1], glyph)) rows[rows.length - 1].push(glyph);
    else rows.push([glyph]);
  });
  return rows.flatMap((row) => {
    // One letter for each glyph: a space, visible ink or hidden ink.
    const kinds = row.map((glyph) => (isInk(glyph) ? (glyph.sight ? "v" : "h") : " ")).join("");
    return [...kinds.matchAll(/v([v ]*v)?/g)].map(({ 0: run, index }) => ({
      glyphs: row.slice(index, index + run.length),
      cut: kinds.includes("h"),
      indent: kinds.slice(0, index).trim() ? 0 : index,
    }));
  });
}

/** @param {Glyph[]} glyphs */
const spell = (glyphs) =>
  glyphs
    .map((glyph) => glyph.text)
    .join("")
    .trim();

/** The visible text in an element. @param {Element} element @param {Glyph[]} glyphs */
export function textIn(element, glyphs) {
  const inside = glyphs.filter((glyph) => ancestors(glyph.element).includes(element));
  return runsOf(inside)
    .map((run) => spell(run.glyphs))
    .join(" ");
}

/** Returns a function that gives a glyph's marks. @param {Element[]} elements @param {Options} options */
function marker(elements, { selectors }) {
  // Editors draw selections and squiggles in a layer of their own, so marks go by place.
  const regions = elements.flatMap((element) => {
    const mark = nameOf(element, "data-mark", selectors.marks);
    const shown = mark && sight(element, { least: 0 });
    return shown ? [{ mark, box: shown.box, pane: paneOf(element) }] : [];
  });
  const inherited = cached((element) => {
    const decorations = ancestors(element).map((each) => style(each).textDecorationLine);
    return [
      decorations.join().includes("line-through") && "struck",
      closest(element, DISABLED) && "disabled",
    ];
  });
  const isSyntax = cached((element) => closest(element, selectors.syntax));
  return (/** @type {Glyph} */ { element, box, pen }) => {
    const placed = regions.filter(
      (region) => holds(region.box, centre(box)) && region.pane === paneOf(element),
    );
    const colour = !isSyntax(element) && colourName(pen.colour);
    const marks = [...placed.map((region) => region.mark), ...inherited(element), colour];
    return marks.filter((mark) => typeof mark === "string");
  };
}

/** Each stretch of a line that bears a mark. @param {Glyph[]} glyphs @param {string[][]} marks */
function stretches(glyphs, marks) {
  return [...new Set(marks.flat())].flatMap((mark) => {
    const kinds = glyphs.map((each, i) => (isInk(each) ? Number(marks[i].includes(mark)) : " "));
    return [...kinds.join("").matchAll(/1([1 ]*1)?/g)].map(({ 0: run, index }) => ({
      mark,
      text: spell(glyphs.slice(index, index + run.length)),
    }));
  });
}

/** The pen that most of the glyphs are drawn with. @param {Glyph[]} glyphs */
function commonestPen(glyphs) {
  const keys = glyphs.map((glyph) => Object.values(glyph.pen).join());
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return glyphs[keys.findIndex((key) => counts.get(key) === most)].pen;
}

/** @param {Element[]} elements @param {Glyph[]} all @param {Options} options */
export function findLines(elements, all, options) {
  const marksOf = marker(elements, options);
  return runsOf(all).map(({ glyphs, cut, indent }) => {
    const ink = glyphs.filter(isInk);
    const sights = ink.flatMap((glyph) => glyph.sight ?? []);
    const { colour, size, weight, font, angle } = commonestPen(ink);
    const { element } = ink[0];
    return {
      text: spell(glyphs),
      box: sights.map((each) => each.box).reduce(union),
      pane: paneOf(element),
      clipped: cut || sights.some((each) => each.clipped),
      dimmed: sights.some((each) => each.dimmed),
      style: {
        color: colour,
        size,
        weight,
        family: options.fonts[font] ?? (/mono/i.test(font) ? "mono" : "sans"),
        font: font in options.fonts ? font : "fallback",
      },
      marks: stretches(glyphs, glyphs.map(marksOf)),
      indent: closest(element, options.selectors.rows ?? "pre") ? indent : 0,
      angle,
    };
  });
}
