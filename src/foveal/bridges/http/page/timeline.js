/** A recording's events, each of which leads to its frame. */

/** @import { Event, Evidence } from "./types.js" */
import { byId, dotted, make } from "./dom.js";

/**
 * The events, each with an id of the page's own and the hash of its file.
 * @param {Evidence} evidence
 */
export const eventsOf = ({ timeline, images }) =>
  (timeline ?? []).map((event, index) => ({
    ...event,
    id: `event_${index + 1}`,
    sha256: images.find(({ id }) => id === event.imageId)?.sha256,
  }));

/** @param {Event} event */
export const wordsOfEvent = ({ before, text }) =>
  before ? `${before} → ${text}` : text || "(no text)";

/** @param {Event} event */
export const describeEvent = ({ event, time, until, count, confidence }) =>
  dotted(
    `${time.toFixed(1)} s`,
    event,
    count && (event === "gone" ? `${count} lines` : `${count} times`),
    until && `until ${until.toFixed(1)} s`,
    confidence,
  );

/**
 * Lays the first recording's events out along its length. The list gives the same to a keyboard.
 * @param {Evidence} evidence
 * @param {(id: string) => void} onChoose
 */
export function fillTimeStrip(evidence, onChoose) {
  const first = evidence.images.find((image) => image.duration);
  const duration = first?.duration ?? 0;
  const events = eventsOf(evidence).filter(({ imageId }) => imageId === first?.id);
  const ticks = events.map((event) => {
    const tick = make("span", "tick event");
    tick.dataset.id = event.id;
    tick.title = `${wordsOfEvent(event)}\n${describeEvent(event)}`;
    tick.style.left = `${100 * Math.min(event.time / duration, 1)}%`;
    tick.addEventListener("click", () => onChoose(event.id));
    return tick;
  });
  const track = make("span", "track", ...ticks);
  byId("time-strip").replaceChildren("0 s", track, `${duration.toFixed(1)} s`);
  byId("time-strip").hidden = ticks.length === 0;
}
