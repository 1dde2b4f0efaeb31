/** The settings view. Only what the user changed is sent, and the key never comes back. */

import { call, messageOf } from "./api.js";
import { byId, offer, typed } from "./dom.js";

/**
 * @typedef {{ value: string, choices: string[], fixedBy: string | null }} Field
 * @typedef {{ hasKey: boolean, keyIsStored: boolean }} Key
 * @typedef {{ editable: boolean, fields: Record<string, Field> } & Key} View
 */

/** @type {Record<string, string>} */
const TONES = { ok: "good", note: "doubt", fail: "bad" };

const group = typed("settings-fields", HTMLFieldSetElement);
/** @type {(HTMLInputElement | HTMLSelectElement)[]} */
const controls = [...group.querySelectorAll("input"), ...group.querySelectorAll("select")];
const key = typed("api_key", HTMLInputElement);
const backend = typed("backend", HTMLSelectElement);
const ofTheBackend = ["model", "base_url"].map((id) => typed(id, HTMLInputElement));
const hints = new Map(controls.map(({ id }) => [id, byId(`${id}-hint`).textContent]));

/** @type {View | undefined} */
let saved;

export async function startSettings() {
  byId("settings-view").addEventListener("submit", (event) => {
    event.preventDefault();
    save(changes());
  });
  byId("forget-key").addEventListener("click", () => save({ api_key: "" }));
  byId("test").addEventListener("click", () =>
    attempt("Testing…", async () => {
      const { verdict, detail } = await send("POST", "page-api/settings/test", changes());
      return [TONES[verdict], `Vision model: ${detail}`];
    }),
  );
  backend.addEventListener("change", () => {
    for (const control of ofTheBackend.filter(({ disabled }) => !disabled)) {
      control.value = hasChanged(backend) ? "" : (saved?.fields[control.id].value ?? "");
    }
  });
  fill(await (await call("page-api/settings")).json());
}

/** @param {View} view */
function fill(view) {
  saved = view;
  for (const control of controls) {
    const { value, choices, fixedBy } = view.fields[control.id];
    if (control instanceof HTMLSelectElement) offer(control, choices, value);
    else control.value = value;
    control.disabled = fixedBy !== null;
    const hint = fixedBy ? `Set by ${fixedBy}, so change it there.` : hints.get(control.id);
    byId(`${control.id}-hint`).textContent = hint ?? "";
  }
  key.placeholder = view.hasKey ? "A key is set" : "";
  byId("forget-key").hidden = !view.keyIsStored;
  group.disabled = !view.editable;
  byId("settings-note").textContent = view.editable
    ? "They are saved in the config file, and this server uses them at once."
    : "These are read-only here. To change them on this page, start the server with --edit-settings.";
  const { model } = view.fields;
  byId("backend-in-use").textContent =
    backend.value === "local"
      ? "Nothing leaves this machine"
      : [backend.value, model.value].filter(Boolean).join(" · ");
}

/** @param {HTMLInputElement | HTMLSelectElement} control */
const hasChanged = ({ id, value }) => value.trim() !== saved?.fields[id].value;

function changes() {
  const changed = controls.filter(hasChanged);
  // A new backend inherits nothing, so what should stay is said again.
  if (hasChanged(backend)) changed.push(...ofTheBackend.filter(({ disabled }) => !disabled));
  return Object.fromEntries(changed.map(({ id, value }) => [id, value.trim()]));
}

/** @param {Record<string, string>} values */
function save(values) {
  return attempt("Saving…", async () => {
    const hadKey = saved?.hasKey;
    fill(await send("PUT", "page-api/settings", values));
    return ["good", hadKey && !saved?.hasKey ? "Saved. The key was forgotten." : "Saved."];
  });
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Record<string, string>} values
 */
async function send(method, path, values) {
  const headers = { "Content-Type": "application/json" };
  return (await call(path, { method, headers, body: JSON.stringify(values) })).json();
}

/**
 * @param {string} meanwhile
 * @param {() => Promise<[tone: string, message: string]>} work
 */
async function attempt(meanwhile, work) {
  const say = (/** @type {string} */ tone, /** @type {string} */ textContent) =>
    Object.assign(byId("settings-status"), { className: `notice ${tone}`, textContent });
  say("", meanwhile);
  try {
    say(...(await work()));
  } catch (error) {
    say("bad", messageOf(error));
  }
}
