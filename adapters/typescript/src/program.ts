import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { ConnectionError } from "./errors.js";
import type { Analysis, Failure, Request } from "./schema.js";
import type { Transport } from "./transport.js";

type Environment = Record<string, string | undefined>;

interface Reply {
  id?: number;
  result?: { structuredContent?: Analysis | Failure };
  error?: { message: string };
}

const HANDSHAKE = {
  protocolVersion: "2025-11-25",
  capabilities: {},
  clientInfo: { name: "@foveal/sdk", version: "1" },
};
const LAST_WORDS_KEPT = 1000;

/** The local program. One `foveal mcp` keeps the models loaded, and is replaced if it ends. */
export class Program implements Transport {
  readonly #command: readonly string[];
  readonly #env: Environment | undefined;
  #child?: Child;

  constructor(command: readonly string[], env?: Environment) {
    this.#command = command;
    this.#env = env;
  }

  async send(request: Request, signal: AbortSignal): Promise<Analysis | Failure> {
    if (!this.#child?.isAlive) this.#child = new Child(this.#command, this.#env);
    const child = this.#child;
    await child.ready;
    signal.throwIfAborted();
    const call = { name: "vision_analyze", arguments: request };
    const _meta = { "foveal/structured": true };
    const { result, error } = await child.ask("tools/call", { ...call, _meta }, signal);
    const message = `Foveal gave no result: ${error?.message ?? "upgrade it"}.`;
    return result?.structuredContent ?? { error: { code: "internal", message } };
  }

  close(): void {
    this.#child?.end();
  }
}

/** JSON-RPC with a child process. Only while an answer is awaited does it keep Node running. */
class Child {
  readonly ready: Promise<void>;
  isAlive = true;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #waiting = new Map<number, (outcome: Reply | Error) => void>();
  #nextId = 1;

  constructor([program, ...args]: readonly string[], env: Environment | undefined) {
    this.#process = spawn(program, [...args, "mcp"], { env, windowsHide: true });
    const { stdin, stdout, stderr } = this.#process;
    let lastWords = "";
    stderr.setEncoding("utf8").on("data", (words) => {
      lastWords = (lastWords + words).slice(-LAST_WORDS_KEPT);
    });
    stdin.on("error", () => {}); // The process's own events say why it is gone.
    createInterface({ input: stdout }).on("line", (line) => this.#receive(line));
    this.#process.on("error", (error) =>
      this.#fail(
        `${program} cannot be started (${error.message}). ` +
          "Install Foveal, or set FOVEAL_CLI to its path or FOVEAL_URL to a server.",
      ),
    );
    this.#process.on("close", (code, signal) =>
      this.#fail(`${program} ended with ${signal ?? `exit code ${code}`}. ${lastWords}`.trim()),
    );
    this.ready = this.ask("initialize", HANDSHAKE).then(() =>
      this.#write({ method: "notifications/initialized" }),
    );
  }

  ask(method: string, params: object, signal?: AbortSignal): Promise<Reply> {
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      const cancel = () => {
        this.#write({ method: "notifications/cancelled", params: { requestId: id } });
        this.#waiting.get(id)?.(new Error("cancelled"));
      };
      this.#write({ id, method, params });
      this.#waiting.set(id, (outcome) => {
        signal?.removeEventListener("abort", cancel);
        this.#waiting.delete(id);
        this.#holdNodeWhileWaiting();
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      });
      signal?.addEventListener("abort", cancel);
      this.#holdNodeWhileWaiting();
    });
  }

  /** The program stops by itself at the end of its input, as it does when Node exits. */
  end(): void {
    this.isAlive = false;
    this.#process.stdin.end();
  }

  #write(message: object): void {
    this.#process.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  #receive(line: string): void {
    try {
      const reply: Reply = JSON.parse(line);
      if (reply.id !== undefined) this.#waiting.get(reply.id)?.(reply);
    } catch {
      // A wrapper script may print before Foveal starts.
    }
  }

  #fail(message: string): void {
    this.isAlive = false;
    for (const settle of this.#waiting.values()) settle(new ConnectionError("connection", message));
  }

  #holdNodeWhileWaiting(): void {
    const pipes = this.#process.stdio.slice(0, 3) as Socket[];
    for (const handle of [this.#process, ...pipes]) {
      if (this.#waiting.size > 0) handle.ref();
      else handle.unref();
    }
  }
}
