/** The header's sentence on where images go. */

/** @import { SettingsView } from "./types.js" */
import { byId } from "./dom.js";

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

/** @param {SettingsView} view */
export function showDestination({ fields, service, storeIsShared }) {
  const isHere = LOOPBACK.test(location.hostname);
  const model = fields.model.value || fields.backend.value;
  const where = service?.isLoopback ? `, on ${isHere ? "this machine" : "that server"}` : "";
  const places = [
    !isHere && location.hostname,
    service && `${model} at ${service.origin}${where}`,
    storeIsShared && "a shared store",
  ].filter(Boolean);
  const sentence = places.length
    ? `Images go to ${places.join(", and to ")}`
    : "Nothing leaves this machine";
  const text = fields.backend.value === "mock" ? `${sentence}. Results are made up` : sentence;
  const header = byId("backend-in-use");
  // A screen reader repeats a status each time that it is set.
  if (header.textContent !== text) header.textContent = text;
}
