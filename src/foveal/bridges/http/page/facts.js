/** How one observation is shown: its colour, its description, and its data. */

/** @import { Evidence, Observation } from "../../../../../adapters/typescript/src/schema.js" */
import { make } from "./dom.js";

/** The tones that look.css colours, in the order of the key and of the list. */
export const MEANINGS = new Map([
  ["match", "match"],
  ["change-added", "added"],
  ["change-removed", "removed"],
  ["change-text", "text changed"],
  ["change-color", "colour or state changed"],
  ["change-moved", "moved"],
  ["table", "table"],
  ["chart", "chart"],
  ["diagram", "diagram"],
  ["code", "code"],
  ["object", "object"],
  ["control", "control"],
  ["high", "safe to copy"],
  ["medium", "medium"],
  ["low", "low"],
]);
const KIND_ORDER =
  "change comment table chart diagram code object control watermark text color".split(" ");
const STATES = new Map([
  ["checkbox", ["unchecked", "checked"]],
  ["toggle", ["off", "on"]],
]);
const HEX = /^#[0-9a-f]{6}$/i;

/**
 * Gives each observation its tone. Beside matches and changes, all the rest is set aside.
 * @param {Evidence} evidence
 * @returns {(seen: Observation) => string}
 */
export function tones({ observations, matches }) {
  const hasFocus = matches.length > 0 || observations.some((seen) => seen.change);
  return (seen) => {
    if (matches.includes(seen.id)) return "match";
    if (seen.change) return `change-${seen.change}`;
    if (hasFocus) return "aside";
    return seen.kind === "text" ? seen.confidence : seen.kind;
  };
}

/**
 * What was asked for comes first: matches by rank, changes, structure, and then the text.
 * @param {Evidence} evidence
 */
export function inOrder({ observations, matches }) {
  const rank = (/** @type {Observation} */ { id, kind }) =>
    matches.includes(id) ? matches.indexOf(id) : matches.length + KIND_ORDER.indexOf(kind);
  return observations.toSorted((a, b) => rank(a) - rank(b));
}

/**
 * @param {Observation} seen
 * @param {string[]} matches
 */
export function describe(seen, matches) {
  const states = STATES.get(seen.role ?? "") ?? ["unselected", "selected"];
  const isMatch = matches.includes(seen.id);
  return [
    isMatch && `match ${matches.indexOf(seen.id) + 1}`,
    seen.change ?? seen.role ?? seen.symbology ?? seen.plot?.type ?? seen.kind,
    typeof seen.checked === "boolean" && states[Number(seen.checked)],
    seen.disabled && "disabled",
    seen.value && `shows “${seen.value}”`,
    seen.share && `${(100 * seen.share).toFixed(1)}%`,
    isMatch && seen.click && `click ${seen.click.join(", ")}`,
    seen.source,
    seen.confidence,
    seen.kind !== "color" && seen.box?.join(", "),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Observation} seen */
export function swatchesOf({ kind, text, fill, change, before, after }) {
  const colours = change === "color" ? [before, after] : [kind === "color" ? text : fill];
  return colours.flatMap((colour) => {
    if (!colour || !HEX.test(colour)) return [];
    const swatch = make("span", "swatch");
    swatch.style.background = swatch.title = colour;
    return [swatch];
  });
}

/**
 * A table's or a chart's cells, or a diagram's edges.
 * @param {Observation} seen
 */
export function dataOf(seen) {
  if (!seen.rows && !seen.nodes && !seen.edges) return [];
  const data = make("div", "data", seen.rows ? tableOf(seen) : edgesOf(seen));
  data.tabIndex = 0; // It may scroll sideways.
  return [data];
}

/** @param {Observation} seen */
function tableOf({ rows, spans, plot }) {
  const lines = (rows ?? []).map((cells, row) => {
    const shown = cells.flatMap((text, column) => {
      const [top, left, down, across] = spans?.find(
        ([y, x, height, width]) =>
          y <= row && row < y + height && x <= column && column < x + width,
      ) ?? [row, column, 1, 1];
      if (top !== row || left !== column) return [];
      const cell = make(row === 0 ? "th" : "td", plot?.origins?.[row]?.[column] ?? "", text);
      return [Object.assign(cell, { rowSpan: down, colSpan: across })];
    });
    return make("tr", "", ...shown);
  });
  const isEstimated = plot?.origins?.flat().some((origin) => origin && origin !== "printed");
  const notes = [plot?.valueAxis, plot?.unit, isEstimated && "values in italics are estimates"];
  const caption = notes.filter(Boolean).join(" · ");
  return make("table", "", ...(caption ? [make("caption", "hint", caption)] : []), ...lines);
}

/** @param {Observation} seen */
function edgesOf({ nodes, edges, undirectedEdges }) {
  const node = (/** @type {string} */ label) => make("bdi", "node", label);
  const linked = (edges ?? []).map(([from, to, label], index) => {
    const arrow = undirectedEdges?.includes(index) ? " — " : " → ";
    return make(
      "p",
      "edge",
      node(from),
      arrow,
      node(to),
      make("bdi", "hint", label ? ` ${label}` : ""),
    );
  });
  const alone = (nodes ?? []).filter((name) => !edges?.some(([a, b]) => a === name || b === name));
  return make("div", "", ...linked, ...alone.map((name) => make("p", "edge", node(name))));
}
