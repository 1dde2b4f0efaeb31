/** The evidence as a list: first what was asked for, then each image, pane by pane. */

/** @import { Actions, Observation, Pane, ResultView } from "./types.js" */
import { dataOf } from "./data.js";
import { designOf, styleOf } from "./design.js";
import { button, byId, make, reveal } from "./dom.js";
import { describe, describeBox, isFinding, marksOf, nameOfPane, tones, wordsOf } from "./facts.js";
import { describeEvent, eventsOf, wordsOfEvent } from "./timeline.js";

/** Within a pane these come first. The rest keeps its reading order. */
const STRUCTURE = ["comment", "table", "chart", "diagram", "code", "object", "caption", "control"];

/**
 * @param {ResultView} view
 * @param {Map<string, string>} names of the images
 * @param {Actions} actions
 */
export function fillEvidence({ evidence, csv }, names, actions) {
  const { images, observations, matches } = evidence;
  const toneOf = tones(evidence);

  /** @param {Observation} seen */
  const rowOfSeen = (seen) => {
    const hint = make("span", "hint", ...marksOf(seen), describe(seen, matches));
    const row = rowOf(seen.id, toneOf(seen), actions, wordsOf(seen), hint, ...styleOf(seen.style));
    if (seen.box) row.append(button("zoom", () => actions.zoom(seen.id), "Zoom"));
    row.append(...dataOf(seen, csv[seen.id]));
    return row;
  };
  const rowsOf = (/** @type {Observation[]} */ some) => some.map(rowOfSeen);

  /**
   * The rows of a pane, or with none those outside all panes, with the panes inside it.
   * @param {Observation[]} own
   * @param {Pane[]} panes
   * @param {string} [paneId]
   * @returns {HTMLElement[]}
   */
  const contentsOf = (own, panes, paneId) => {
    const inside = own.filter((seen) => (seen.paneId ?? undefined) === paneId);
    const inner = panes.filter(({ parent }) => (parent ?? undefined) === paneId);
    const nested = inner.map((pane) => {
      const name = make("span", "pane-name", nameOfPane(pane));
      const hint = make("span", "hint", describeBox(pane.box) ?? "");
      const row = rowOf(pane.id, "pane", actions, name, hint, ...styleOf(pane.style));
      row.append(button("zoom", () => actions.zoom(pane.id), "Zoom"));
      const list = make("ol", "in-pane", row, ...contentsOf(own, panes, pane.id));
      list.ariaLabel = nameOfPane(pane);
      return make("li", "", list);
    });
    const ordered = inside.toSorted((a, b) => rankOf(a) - rankOf(b));
    const isColour = (/** @type {Observation} */ seen) => seen.kind === "color";
    return [
      ...rowsOf(ordered.filter((seen) => !isColour(seen))),
      ...nested,
      ...rowsOf(ordered.filter(isColour)),
    ];
  };

  const events = eventsOf(evidence).map((event) => {
    const words = make("span", "words of-event", wordsOfEvent(event));
    return rowOf(event.id, "event", actions, words, make("span", "hint", describeEvent(event)));
  });
  const unmatched = observations.filter(({ id }) => !matches.includes(id));
  const changes = unmatched.filter((seen) => seen.kind === "change");
  const ofChanges = images[0].comparedAs ? "Differences from the mock-up" : "Changes";
  const first = Object.entries({
    Matches: rowsOf(matches.flatMap((id) => observations.filter((seen) => seen.id === id))),
    Defects: rowsOf(unmatched.filter((seen) => seen.kind === "defect")),
    [ofChanges]: rowsOf(changes.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0))),
    Timeline: events,
  }).flatMap(([title, rows]) => (rows.length ? [sectionOf(title, make("ol", "", ...rows))] : []));

  const byImage = images.flatMap(({ id, page }) => {
    const own = unmatched.filter((seen) => seen.imageId === id && !isFinding(seen));
    const panes = (evidence.panes ?? []).filter(({ imageId }) => imageId === id);
    const designs = (evidence.designs ?? []).filter(({ imageId }) => imageId === id);
    const title = images.length > 1 || page || first.length ? names.get(id) : undefined;
    const rows = contentsOf(own, panes);
    const list = rows.length ? make("ol", "", ...rows) : make("p", "hint", "Nothing is listed.");
    const section = sectionOf(title, ...designs.map(designOf), list);
    section.dataset.image = id;
    return section;
  });
  byId("observations").replaceChildren(...first, ...byImage);
}

/**
 * Marks a row of the list, and its tick in a recording's strip.
 * @param {string} id
 */
export function lightRow(id) {
  for (const row of byId("workspace").querySelectorAll("li[data-id], .tick")) {
    const isLit = row.classList.toggle("lit", row.getAttribute("data-id") === id);
    if (isLit && row.firstElementChild) reveal(byId("evidence"), row.firstElementChild);
  }
}

/** @param {string} id */
export function revealImage(id) {
  const [panel, sections] = [byId("evidence"), byId("observations").querySelectorAll("section")];
  const section = [...sections].find((one) => one.dataset.image === id);
  if (section) {
    panel.scrollTop += section.getBoundingClientRect().top - panel.getBoundingClientRect().top;
  }
}

/**
 * @param {string | undefined} title
 * @param {...Node} children
 */
const sectionOf = (title, ...children) =>
  make("section", "", ...(title ? [make("h2", "", title)] : []), ...children);

/** @param {Observation} seen */
const rankOf = ({ kind }) =>
  STRUCTURE.includes(kind) ? STRUCTURE.indexOf(kind) : STRUCTURE.length;

/**
 * @param {string} id
 * @param {string} tone
 * @param {Actions} actions
 * @param {...Node} parts
 */
function rowOf(id, tone, actions, ...parts) {
  const fact = button(`fact ${tone}`, () => actions.choose(id), ...parts);
  fact.addEventListener("focus", () => actions.choose(id));
  const row = make("li", "", fact);
  row.dataset.id = id;
  return row;
}
