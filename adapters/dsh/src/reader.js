import { Child, unlessAborted } from "./child.js";
import { findFoveal } from "./program.js";
import { isOutdated, noteUse } from "./runtime.js";
import { nameOf } from "./settings.js";
import { chosenSettings } from "./vision-model.js";

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const SETTING_UP =
  "Foveal is installing itself, which takes a minute or two. Images wait until it is done.";
const OUTDATED = "The Foveal plugin was updated or removed. Restart dsh for that to take effect.";

/** Foveal was not running yet, so the failure says nothing about the image. */
export class NotStartedError extends Error {}

/** Foveal under the plugin's settings: one warm process, replaced when it ends. */
export class Reader {
  #ctx;
  #settings;
  /** @type {{ place: string, command: Promise<string[]>, child?: Child, isSettingUp?: boolean } | undefined} */
  #program;
  #isClosed = false;
  /** What vision_analyze is called here. */
  toolName = "vision_analyze";

  /** @param {HostContext} ctx @param {{ now: PluginSettings }} settings */
  constructor(ctx, settings) {
    this.#ctx = ctx;
    this.#settings = settings;
  }

  /**
   * The text of a tool's result. It throws if the call fails.
   * @param {string} name
   * @param {object} args
   * @param {{ signal?: AbortSignal, cwd?: string, replay?: string, pasted?: number }} call
   */
  async read(name, args, { signal: cancelled, cwd, replay, pasted }) {
    const now = this.#settings.now;
    const expired = new AbortController();
    const limit = Math.min(now.toolCallTimeoutMs, LONGEST_TIMER_MS);
    const setting = nameOf(this.#ctx, "toolCallTimeoutMs");
    const late = new Error(`Foveal timed out after ${limit} ms. Try again, or raise ${setting}.`);
    const end = Date.now() + limit;
    const timer = setTimeout(() => expired.abort(late), limit);
    const signal = AbortSignal.any(cancelled ? [cancelled, expired.signal] : [expired.signal]);
    try {
      const chosen = await chosenSettings(this.#ctx, now);
      const child = await unlessAborted(this.#child(), signal).catch((error) => {
        const why = error === late ? "Foveal is still being set up. Try again in a minute." : "";
        throw new NotStartedError(why || error.message);
      });
      await unlessAborted(child.version, signal).catch(() => {}); // The call reports a failure.
      // Told how long it has, Foveal answers in time with what it has measured.
      const timeout = Math.max(end - Date.now(), 1) / 1000;
      const about = { ...chosen, cwd, replay, pasted, timeout, tool: this.toolName };
      const _meta = { "foveal/host": about };
      const { content, isError } = await child.call({ name, arguments: args, _meta }, signal);
      if (isError) throw new Error(content[0].text);
      return content[0].text;
    } finally {
      clearTimeout(timer);
    }
  }

  /** What the user should be told without asking, or "". */
  get notice() {
    if (isOutdated()) return OUTDATED;
    return this.#program?.isSettingUp ? SETTING_UP : "";
  }

  /** Starts Foveal if need be, and gives its version. */
  async version() {
    return (await this.#child()).version;
  }

  close() {
    this.#isClosed = true;
    this.#program?.child?.kill();
  }

  async #child() {
    const { cliPath, pythonBin } = this.#settings.now;
    const place = JSON.stringify([cliPath, pythonBin]);
    if (this.#program?.place !== place) {
      this.#program?.child?.retire();
      this.#program = this.#find(place, { cliPath, pythonBin });
    }
    const program = this.#program;
    const command = await program.command.catch((error) => {
      program.place = ""; // So that the next call looks again.
      throw error;
    });
    if (this.#isClosed) throw new Error("The Foveal plugin was unloaded.");
    if (!program.child?.isOpen) program.child = new Child(command, nameOf(this.#ctx, "cliPath"));
    noteUse();
    return program.child;
  }

  /** @param {string} place @param {Pick<PluginSettings, "cliPath" | "pythonBin">} settings */
  #find(place, settings) {
    const program = { place, isSettingUp: false };
    const onSetUp = () => {
      program.isSettingUp = true;
      console.warn(SETTING_UP);
    };
    const command = findFoveal(settings, (key) => nameOf(this.#ctx, key), onSetUp).finally(() => {
      program.isSettingUp = false;
    });
    return Object.assign(program, { command });
  }
}
