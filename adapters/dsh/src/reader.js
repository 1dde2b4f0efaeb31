import { Child, unlessAborted } from "./child.js";
import { findFoveal } from "./program.js";
import { chosenSettings } from "./vision-model.js";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Foveal was not running yet, so the failure says nothing about the image. */
export class NotStartedError extends Error {}

/** Foveal under the plugin's settings: one warm process, replaced when it ends. */
export class Reader {
  #ctx;
  #settings;
  /** @type {{ place: string, command: Promise<string[]>, child?: Child } | undefined} */
  #program;
  #isClosed = false;

  /** @param {HostContext} ctx @param {{ now: PluginSettings }} settings */
  constructor(ctx, settings) {
    this.#ctx = ctx;
    this.#settings = settings;
  }

  /**
   * The text of a tool's result. It throws if the call fails.
   * @param {string} name
   * @param {object} args
   * @param {{ signal?: AbortSignal, cwd?: string, replay?: string }} call
   */
  async read(name, args, { signal: cancelled, cwd, replay }) {
    const now = this.#settings.now;
    const expired = new AbortController();
    const limit = Math.min(now.toolCallTimeoutMs, LONGEST_TIMER_MS);
    const late = new Error(
      `Foveal timed out after ${limit} ms. Try again, or raise toolCallTimeoutMs.`,
    );
    const timer = setTimeout(() => expired.abort(late), limit);
    const signal = AbortSignal.any(cancelled ? [cancelled, expired.signal] : [expired.signal]);
    try {
      const settings = await chosenSettings(this.#ctx, now);
      const child = await unlessAborted(this.#child(), signal).catch((error) => {
        const why = error === late ? "Foveal is still being set up. Try again in a minute." : "";
        throw new NotStartedError(why || error.message);
      });
      const _meta = { "foveal/host": { settings, cwd, replay } };
      const { content, isError } = await child.call({ name, arguments: args, _meta }, signal);
      if (isError) throw new Error(content[0].text);
      return content[0].text;
    } finally {
      clearTimeout(timer);
    }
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
      this.#program = { place, command: findFoveal({ cliPath, pythonBin }) };
    }
    const program = this.#program;
    const command = await program.command.catch((error) => {
      program.place = ""; // So that the next call looks again.
      throw error;
    });
    if (this.#isClosed) throw new Error("The Foveal plugin was unloaded.");
    if (!program.child?.isOpen) program.child = new Child(command);
    return program.child;
  }
}
