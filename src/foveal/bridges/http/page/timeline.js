/** A recording's events, each of which leads to its frame. */

/** @import { Evidence } from "../../../../../adapters/typescript/src/schema.js" */
import { byId, make } from "./dom.js";

/**
 * @param {Evidence} evidence
 * @param {(page: number) => void} onFrame
 */
export function fillTimeline({ timeline }, onFrame) {
  const rows = (timeline ?? []).map(({ event, time, until, count, text, before, ...rest }) => {
    const facts = [
      `${time.toFixed(1)} s`,
      event,
      count && (event === "gone" ? `${count} lines` : `${count} times`),
      until && `until ${until.toFixed(1)} s`,
      rest.confidence,
    ];
    const fact = make(
      "button",
      `fact ${rest.confidence}`,
      make("span", "words of-text", before ? `${before} → ${text}` : text || "(no text)"),
      make("span", "hint", facts.filter(Boolean).join(" · ")),
    );
    fact.addEventListener("click", () => onFrame(rest.page));
    return make("li", "", fact);
  });
  byId("observations").prepend(...rows);
}
