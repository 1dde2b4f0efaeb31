/** How one observation or pane is told: its colour, its words and its description. */

/** @import { Evidence, Observation, Pane } from "./types.js" */
import { swatch } from "./design.js";
import { dotted, make } from "./dom.js";

/** The tones that facts.css colours, in the order of the key. */
export const MEANINGS = new Map([
  ["match", "match"],
  ["defect", "defect"],
  ["difference", "differs from the mock-up"],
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
const STATES = new Map([
  ["checkbox", ["unchecked", "checked"]],
  ["toggle", ["off", "on"]],
]);

/** @param {Observation} seen */
export const isFinding = (seen) => seen.kind === "change" || seen.kind === "defect";

/**
 * Gives each observation its tone. Beside matches, changes and defects, the rest is set aside.
 * @param {Evidence} evidence
 * @returns {(seen: Observation) => string}
 */
export function tones({ observations, matches }) {
  const hasFocus = matches.length > 0 || observations.some(isFinding);
  return (seen) => {
    if (matches.includes(seen.id)) return "match";
    if (seen.rank) return "difference";
    if (seen.change) return `change-${seen.change}`;
    if (hasFocus && !isFinding(seen)) return "aside";
    if (seen.role) return "control";
    return seen.kind === "text" ? seen.confidence : seen.kind;
  };
}

/** @param {Observation} seen */
export const nameOf = ({ text, role, kind }) => text || `(${role ? `unnamed ${role}` : kind})`;

/** @param {Pane} pane */
export const nameOfPane = ({ role, title }) => (title ? `${role}: ${title}` : role);

/** @param {number[] | null | undefined} box */
export const describeBox = (box) => box && `box ${box.join(", ")} of 1000`;

/**
 * @param {Observation} seen
 * @param {string[]} matches
 */
export function describe(seen, matches) {
  const states = STATES.get(seen.role ?? "") ?? ["unselected", "selected"];
  const isMatch = matches.includes(seen.id);
  return dotted(
    isMatch && `match ${matches.indexOf(seen.id) + 1}`,
    seen.aspect ??
      seen.change ??
      seen.role ??
      seen.symbology ??
      seen.plot?.type ??
      seen.diagramType ??
      seen.kind,
    seen.defect?.replace("_", " "),
    typeof seen.checked === "boolean" && states[Number(seen.checked)],
    seen.disabled && "disabled",
    seen.value && `shows “${seen.value}”`,
    seen.author && `by ${seen.author}`,
    seen.attachedTo && `on “${seen.attachedTo}”`,
    seen.share && `${(100 * seen.share).toFixed(1)}%`,
    isMatch && seen.click && `click at x ${seen.click[0]} px, y ${seen.click[1]} px`,
    seen.source,
    seen.confidence,
    seen.kind !== "color" && describeBox(seen.box),
  );
}

/**
 * An observation's words, after the colours that it names.
 * @param {Observation} seen
 */
export function wordsOf(seen) {
  const { kind, text, fill, change, before, after } = seen;
  const colours = change === "color" ? [before, after] : [kind === "color" ? text : fill];
  return make("span", `words of-${kind}`, ...colours.flatMap(swatch), nameOf(seen));
}

/**
 * A label for each mark, with its words unless it covers them all.
 * @param {Observation} seen
 */
export const marksOf = ({ marks, text }) =>
  (marks ?? []).map(({ mark, text: words }) =>
    make(
      "span",
      `mark mark-${mark}`,
      mark,
      ...(words === text ? [] : [": ", make("bdi", "", words)]),
    ),
  );
