// Labels the page. It changes styles as it works, so the screenshot comes first.
/** @import { Options, Selectors } from "./types.js" */
import { findControls } from "./controls.js";
import { glyphsIn } from "./glyphs.js";
import { findLines, textIn } from "./lines.js";
import { findPanes, paneOf } from "./panes.js";
import { cached, closest, descendants, nameOf } from "./tree.js";
import { findCovers, sight } from "./visibility.js";

/** @param {Options} options */
export function label(options) {
  const { selectors } = options;
  findCovers();
  const elements = descendants(document.body);
  const glyphs = glyphsIn(document.body, selectors.rows);
  const text = cached((element) => textIn(element, glyphs));
  const found = {
    panes: findPanes(elements, selectors, text),
    lines: findLines(elements, glyphs, options),
    controls: findControls(elements, selectors, text),
    icons: findIcons(elements, options),
    tables: findTables(elements, selectors, text),
    charts: findDeclared(elements, "data-chart"),
    diagrams: findDeclared(elements, "data-diagram"),
  };
  return inImagePixels(found, options.zoom);
}

/** @param {Element[]} elements @param {Options} options */
function findIcons(elements, { selectors, program }) {
  return elements.flatMap((element) => {
    const name = nameOf(element, "data-icon", selectors.icons);
    const shown = name && sight(element);
    const set = element.getAttribute("data-set") ?? program;
    return shown ? [{ ...shown, name, set, pane: paneOf(element) }] : [];
  });
}

/** @param {Element[]} elements @param {Selectors} selectors @param {(element: Element) => string} text */
function findTables(elements, selectors, text) {
  /** @param {Element} outer @param {string} selector */
  const visible = (outer, selector) =>
    descendants(outer).filter((each) => each.matches(selector) && sight(each, { least: 0.01 }));
  return elements.flatMap((table) => {
    // The rows of a diff are code, though a table lays them out.
    const isTable = table.matches(selectors.table) && !closest(table, selectors.syntax);
    const shown = isTable && sight(table, { least: 0.01 });
    if (!shown) return [];
    // A covered cell is empty, so that the others keep their columns.
    const cells = visible(table, selectors.table_row)
      .map((row) => descendants(row).filter((cell) => cell.matches(selectors.table_cell)))
      .filter((row) => row.some(text));
    const rows = cells.map((row) =>
      row
        .filter((_, i) => cells.some((other) => other[i] && sight(other[i], { least: 0.01 })))
        .map(text),
    );
    return rows.length ? [{ ...shown, rows, pane: paneOf(table) }] : [];
  });
}

/**
 * Charts and diagrams, whose data a program gives as JSON in an attribute.
 * @param {Element[]} elements
 * @param {string} attribute
 */
function findDeclared(elements, attribute) {
  return elements.flatMap((element) => {
    const data = element.getAttribute(attribute);
    const shown = data && sight(element);
    return shown ? [{ ...JSON.parse(data), ...shown, pane: paneOf(element) }] : [];
  });
}

/** @param {object} found @param {number} zoom */
function inImagePixels(found, zoom) {
  const length = (/** @type {number} */ value) => Math.round(value * zoom * 10) / 10;
  return JSON.parse(JSON.stringify(found), (key, value) => {
    if (key === "box") return value.map((/** @type {number} */ edge) => Math.round(edge * zoom));
    if (key === "padding") return value.map(length);
    return key === "size" || key === "radius" ? length(value) : value;
  });
}
