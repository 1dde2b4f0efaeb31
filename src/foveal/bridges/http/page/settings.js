/** The settings view. Only what the user changed is sent, and the key never comes back. */

/** @import { SettingsView } from "./types.js" */
import { call, messageOf } from "./api.js";
import { showDestination } from "./destination.js";
import { byId, offer, typed } from "./dom.js";

/** @type {Record<string, string>} */
const TONES = { ok: "good", note: "doubt", fail: "bad" };
const WITHOUT_A_MODEL = ["local", "mock"];

const group = typed("settings-fields", HTMLFieldSetElement);
/** @type {(HTMLInputElement | HTMLSelectElement)[]} */
const controls = [...group.querySelectorAll("input"), ...group.querySelectorAll("select")];
const key = typed("api_key", HTMLInputElement);
const url = typed("base_url", HTMLInputElement);
const backend = typed("backend", HTMLSelectElement);
const ofTheBackend = [typed("model", HTMLInputElement), url];
const hints = new Map(controls.map(({ id }) => [id, byId(`${id}-hint`).textContent]));
const otherWindows = new BroadcastChannel("foveal-settings");
/** The controls that the user has changed since the last save. Nothing else overwrites them. */
const edited = new Set();

/** @type {SettingsView | undefined} */
let saved;
let testing = new AbortController();

export const largestFile = () => saved?.largestFile;

export async function startSettings() {
  byId("settings-view").addEventListener("submit", (event) => {
    event.preventDefault();
    save(changes());
  });
  byId("forget-key").addEventListener("click", () => save({ api_key: "" }));
  byId("test").addEventListener("click", test);
  group.addEventListener("input", ({ target }) => {
    edited.add(target);
    tell("", ""); // What was found is no longer about these values.
    if (target === backend) dropInherited();
    else if (target instanceof HTMLInputElement) chooseBackendForUrl();
  });
  // A failure shows when the server is next needed.
  const refreshQuietly = () => refresh().catch(() => {});
  otherWindows.addEventListener("message", refreshQuietly);
  addEventListener("focus", refreshQuietly);
  await refresh();
}

/** @param {SettingsView} view */
export function showSettings(view) {
  saved = view;
  for (const control of controls) {
    const { value, choices, fixedBy } = view.fields[control.id];
    if (!edited.has(control)) {
      if (control instanceof HTMLSelectElement) offer(control, choices, value);
      else control.value = value;
    }
    control.disabled = fixedBy !== null;
    const hint = fixedBy ? `Set by ${fixedBy}, so change it there.` : hints.get(control.id);
    byId(`${control.id}-hint`).textContent = hint ?? "";
  }
  dropInherited();
  key.placeholder = view.hasKey ? "A key is set" : "";
  byId("forget-key").hidden = !view.keyIsStored;
  group.disabled = !view.editable;
  byId("settings-note").textContent = view.editable
    ? "They are saved in the config file, and this server uses them at once."
    : "These are read-only here. To change them on this page, start the server with --edit-settings.";
  showDestination(view);
}

async function refresh() {
  showSettings(await (await call("page-api/settings")).json());
}

/** Another backend does not inherit the saved model and URL, but keeps what was typed. */
function dropInherited() {
  for (const control of ofTheBackend.filter((one) => !one.disabled && !edited.has(one))) {
    control.value = hasChanged(backend) ? "" : (saved?.fields[control.id].value ?? "");
  }
}

/** A backend that calls no model would ignore the URL. */
function chooseBackendForUrl() {
  if (!url.value.trim() || backend.disabled || !WITHOUT_A_MODEL.includes(backend.value)) return;
  backend.value = "openai-compatible";
  for (const control of [backend, ...ofTheBackend]) edited.add(control);
}

/** @param {HTMLInputElement | HTMLSelectElement} control */
const hasChanged = ({ id, value }) => value.trim() !== saved?.fields[id].value;

function changes() {
  const changed = controls.filter(hasChanged);
  // A new backend inherits nothing, so what should stay is said again.
  if (hasChanged(backend)) changed.push(...ofTheBackend.filter(({ disabled }) => !disabled));
  return Object.fromEntries(changed.map(({ id, value }) => [id, value.trim()]));
}

async function test() {
  tell("", "Testing…");
  const { signal } = testing;
  try {
    const { verdict, detail } = await send("POST", "page-api/settings/test", changes(), signal);
    tell(TONES[verdict], detail);
  } catch (error) {
    if (!signal.aborted) tell("bad", messageOf(error));
  }
}

/** @param {Record<string, string>} values */
async function save(values) {
  tell("", "Saving…");
  const hadKey = saved?.hasKey;
  try {
    const view = await send("PUT", "page-api/settings", values);
    for (const control of controls.filter(({ id }) => id in values)) edited.delete(control);
    showSettings(view);
    for (const control of controls.filter((one) => !hasChanged(one))) edited.delete(control);
    otherWindows.postMessage("saved");
    tell("good", hadKey && !view.hasKey ? "Saved. The key was forgotten." : "Saved.");
  } catch (error) {
    tell("bad", messageOf(error));
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Record<string, string>} values
 * @param {AbortSignal} [signal]
 */
async function send(method, path, values, signal) {
  const headers = { "Content-Type": "application/json" };
  return (await call(path, { method, headers, body: JSON.stringify(values), signal })).json();
}

/**
 * Sets the status, and gives up a test that is still out, whose verdict would replace it.
 * @param {string} tone
 * @param {string} textContent
 */
function tell(tone, textContent) {
  testing.abort();
  testing = new AbortController();
  const className = textContent && `notice ${tone}`;
  Object.assign(byId("settings-status"), { className, textContent });
}
