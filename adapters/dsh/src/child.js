import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { LAST_WORDS } from "./program.js";

const HELLO = {
  protocolVersion: "2025-11-25",
  capabilities: {},
  clientInfo: { name: "@foveal/dsh", version: "1" },
};

/** One `foveal mcp`, spoken to in JSON-RPC. */
export class Child {
  /** Whether it takes new calls. */
  isOpen = true;
  /** The version of Foveal, once it has started. @type {Promise<string>} */
  version;
  #process;
  #calls = 0;
  #sent = 0;
  /** @type {Map<number, (reply: Untyped) => void>} */
  #listeners = new Map();

  /** @param {string[]} command @param {string} setting where the user names the program */
  constructor([program, ...words], setting) {
    const child = spawn(program, [...words, "mcp"], { windowsHide: true });
    this.#process = child;
    let complaints = "";
    child.stderr.setEncoding("utf8").on("data", (more) => {
      complaints = `${complaints}${more}`.slice(-LAST_WORDS);
    });
    const ended = new Promise((_, reject) => {
      child.once("error", ({ message }) =>
        reject(new Error(`Foveal cannot be started (${message}). Check ${setting}.`)),
      );
      child.once("close", (code, signal) =>
        reject(new Error(`Foveal ended with ${signal ?? `status ${code}`}. ${complaints}`.trim())),
      );
    });
    ended.catch((error) => {
      this.isOpen = false;
      for (const listener of this.#listeners.values()) listener({ error });
    });
    child.stdin.on("error", () => {}); // `ended` has the cause.
    createInterface(child.stdout).on("line", (line) => {
      const reply = parsed(line);
      this.#listeners.get(reply?.id)?.(reply);
    });
    this.version = this.#ask(++this.#sent, "initialize", HELLO).then(({ serverInfo }) => {
      this.#send({ method: "notifications/initialized" });
      return serverInfo.version;
    });
    this.version.catch(() => this.retire());
  }

  /**
   * A call that is given up ends the process, though not before the other calls have their answers.
   * @param {object} params @param {AbortSignal} signal
   * @returns {Promise<{ content: { text: string }[], isError?: boolean }>}
   */
  async call(params, signal) {
    const id = ++this.#sent;
    this.#calls++;
    try {
      await unlessAborted(this.version, signal);
      return await unlessAborted(this.#ask(id, "tools/call", params), signal);
    } finally {
      this.#calls--;
      if (signal.aborted)
        this.#send({ method: "notifications/cancelled", params: { requestId: id } });
      if (signal.aborted || !this.isOpen) this.retire();
    }
  }

  retire() {
    this.isOpen = false;
    if (this.#calls === 0) this.kill();
  }

  kill() {
    this.#process.stdin.destroy(); // This also reaches a Foveal behind a wrapper script.
    this.#process.kill();
  }

  /**
   * @param {number} id
   * @param {string} method
   * @param {object} params
   * @returns {Promise<Untyped>}
   */
  async #ask(id, method, params) {
    const answered = new Promise((resolve) => this.#listeners.set(id, resolve));
    this.#send({ id, method, params });
    const { result, error } = await answered.finally(() => this.#listeners.delete(id));
    if (error) throw new Error(error.message);
    return result;
  }

  /** @param {object} message */
  #send(message) {
    this.#process.stdin.write(`${JSON.stringify({ ...message, jsonrpc: "2.0" })}\n`);
  }
}

/** @template T @param {Promise<T>} work @param {AbortSignal} signal @returns {Promise<T>} */
export function unlessAborted(work, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/**
 * A wrapper script may print lines of its own.
 * @param {string} line
 */
function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
