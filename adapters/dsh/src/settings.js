import { createHash } from "node:crypto";
import { guard } from "./guard.js";

/** An empty one leaves the choice to Foveal's own settings. @type {PluginSettings} */
export const DEFAULTS = {
  backend: "",
  model: "",
  baseUrl: "",
  ocr: "",
  mainModel: "auto",
  cliPath: "",
  pythonBin: "",
  toolCallTimeoutMs: 120_000,
  pasteTimeoutMs: 0,
};

/** What the settings page calls each. @type {Record<string, string>} */
const LABELS = {
  backend: "Backend",
  model: "Model",
  baseUrl: "URL",
  ocr: "OCR",
  cliPath: "Foveal program",
  pythonBin: "Python",
  toolCallTimeoutMs: "Timeout",
  pasteTimeoutMs: "Paste timeout",
};

/**
 * A setting's name in advice: its label if this profile has the page, or else its key.
 * @param {HostContext} ctx @param {keyof PluginSettings} key
 */
export function nameOf(ctx, key) {
  return ctx.get("webServer")
    ? `"${LABELS[key]}" in Settings > Foveal`
    : `${key} in the row "foveal" of cordis.patch.yml`;
}

/** The plugin's settings as they are now, in either version of dsh. */
export class Settings {
  #ctx;
  #namespace;
  #read;

  /** @param {HostContext} ctx @param {Record<string, Untyped>} config @param {unknown} schema */
  constructor(ctx, config, schema) {
    this.#ctx = ctx;
    this.#namespace = ctx.fiber?.entry?.options.id ?? "foveal";
    const fromRow = () =>
      Object.fromEntries(Object.entries(config).map(([key, one]) => [key, one?.get?.() ?? one]));
    this.#read = fromRow;
    ctx.inject(["settings"], ({ settings }) => {
      if (!isFirstVersion(settings)) return;
      guard(ctx, `the settings "${this.#namespace}"`, () => {
        const scope = settings.register(this.#namespace, schema, { base: fromRow() });
        this.#read = () => scope.get();
      });
    });
  }

  /** @returns {PluginSettings} */
  get now() {
    return { ...DEFAULTS, ...this.#read() };
  }

  /** @param {Partial<PluginSettings>} changes */
  save(changes) {
    return this.#ctx.get("settings").update(this.#namespace, changes);
  }
}

/** @param {Untyped} settings dsh's settings service */
export function isFirstVersion(settings) {
  return typeof settings?.register === "function";
}

/**
 * The credential that holds a service's key. Each has its own, so no key follows a change of URL.
 * @param {{ backend?: string, baseUrl?: string }} service
 * @param {"VISION" | "MAIN"} [role]
 */
export function keyName({ backend, baseUrl }, role = "VISION") {
  if (!baseUrl) return `FOVEAL_${role}_KEY_${backend?.toUpperCase().replaceAll("-", "_")}`;
  const origin = URL.canParse(baseUrl) ? new URL(baseUrl).origin : baseUrl;
  const digest = createHash("sha256").update(origin).digest("hex");
  return `FOVEAL_${role}_KEY_${digest.slice(0, 16).toUpperCase()}`;
}

/**
 * Headless profiles have no credentials service.
 * @param {HostContext} ctx @param {string} name @returns {Promise<string | undefined>}
 */
export async function secret(ctx, name) {
  return (await ctx.get("credentials")?.resolve(name))?.value ?? process.env[name];
}

/** @param {string} name as `provider/model`, where the model may hold slashes too */
export function parseModel(name) {
  const [, provider, model] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  return provider ? { provider, model } : undefined;
}
