import { ConnectionError, UsageError } from "./errors.js";
import type { Analysis, Failure, Request } from "./schema.js";
import type { Transport } from "./transport.js";

/** A running `foveal serve`. */
export class Server implements Transport {
  readonly #url: URL;
  readonly #headers: Headers;

  constructor(url: string, token?: string) {
    try {
      this.#url = new URL("v1/vision/analyze?format=all", url.replace(/\/*$/, "/"));
      this.#headers = new Headers({ "Content-Type": "application/json" });
      if (token) this.#headers.set("Authorization", `Bearer ${token}`);
    } catch {
      // The original error would quote the token.
      throw new UsageError(
        "invalid_settings",
        "The server's URL or token is malformed. Give a URL such as http://127.0.0.1:8737.",
      );
    }
  }

  async send(request: Request, signal: AbortSignal): Promise<Analysis | Failure> {
    const where = this.#url.origin;
    const options = { method: "POST", headers: this.#headers, body: JSON.stringify(request) };
    const response = await fetch(this.#url, { ...options, signal }).catch((cause) => {
      const message = `${where} does not answer. Check that \`foveal serve\` runs there.`;
      throw new ConnectionError("connection", message, { cause });
    });
    const reply = await response.json().catch(() => undefined);
    if (reply?.evidence || reply?.error?.code) return reply;
    const message = `${where} answered ${response.status}, but not as Foveal does. Check the URL.`;
    throw new ConnectionError("connection", message);
  }

  close(): void {}
}
