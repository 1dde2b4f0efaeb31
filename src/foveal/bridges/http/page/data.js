/** A table's or a chart's cells, with ways to take them away, and a diagram's edges. */

/** @import { Observation } from "./types.js" */
import { button, dotted, make, say } from "./dom.js";

/** Without it, Excel reads a file in the system's older encoding. */
const BYTE_ORDER_MARK = "\ufeff";
const BEYOND_ASCII = /\P{ASCII}/u;

/**
 * @param {Observation} seen
 * @param {string | undefined} csv from the server, which keeps formulas as text
 */
export function dataOf(seen, csv) {
  if (!seen.rows && !seen.nodes && !seen.edges) return [];
  const data = make("div", "data", seen.rows ? tableOf(seen) : edgesOf(seen));
  data.tabIndex = 0; // It may scroll sideways.
  return csv ? [exportsOf(csv, `${seen.kind}.csv`), data] : [data];
}

/**
 * @param {string} csv
 * @param {string} fileName
 */
function exportsOf(csv, fileName) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(csv);
      say("Copied as CSV.");
    } catch {
      say("This browser keeps the clipboard from the page. Use Download CSV.");
    }
  };
  const download = () => {
    const mark = BEYOND_ASCII.test(csv) ? BYTE_ORDER_MARK : "";
    const href = URL.createObjectURL(new Blob([mark, csv], { type: "text/csv" }));
    Object.assign(make("a", ""), { href, download: fileName }).click();
    URL.revokeObjectURL(href);
  };
  return make("div", "exports row", button("", copy, "Copy"), button("", download, "Download CSV"));
}

/** @param {Observation} seen */
function tableOf({ rows, spans, plot, doubtfulCells }) {
  const lines = (rows ?? []).map((cells, row) => {
    const shown = cells.flatMap((text, column) => {
      const [top, left, down, across] = spans?.find(
        ([y, x, height, width]) =>
          y <= row && row < y + height && x <= column && column < x + width,
      ) ?? [row, column, 1, 1];
      if (top !== row || left !== column) return [];
      const cell = make(row === 0 ? "th" : "td", plot?.origins?.[row]?.[column] ?? "", text);
      if (doubtfulCells?.some(([y, x]) => y === row && x === column)) {
        cell.replaceChildren(make("mark", "", text));
      }
      return [Object.assign(cell, { rowSpan: down, colSpan: across })];
    });
    return make("tr", "", ...shown);
  });
  const isEstimated = plot?.origins?.flat().some((origin) => origin && origin !== "printed");
  const caption = dotted(
    plot?.valueAxis,
    plot?.unit,
    isEstimated && "values in italics are estimates",
    doubtfulCells?.length && "marked cells are not safe to copy",
  );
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
