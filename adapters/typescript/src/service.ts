import { CancelledError, errorOf, TimeoutError } from "./errors.js";
import { Program } from "./program.js";
import type { Request } from "./schema.js";
import { Server } from "./server.js";
import { type Result, resultOf, type Transport } from "./transport.js";

/** A path, URL or `sha256:` reference, an object that names one, or a file's bytes. */
export type Image = Request["images"][number] | Uint8Array | URL;

export interface AnalyzeRequest extends Omit<Request, "images"> {
  images: readonly Image[];
}

export interface AnalyzeOptions {
  /** Aborting it stops the work, in Foveal too. */
  signal?: AbortSignal;
}

export interface Service {
  /** Rejects with a `FovealError`. */
  analyze(request: AnalyzeRequest, options?: AnalyzeOptions): Promise<Result>;
  /** Cancels what is under way and ends the local program. Node can exit without this. */
  close(): void;
}

export interface ServiceOptions {
  /** A running `foveal serve`. Without it, the local program is used. */
  url?: string;
  token?: string;
  /** The local program and its first arguments. The default is `["foveal"]`. */
  command?: readonly string[];
  /** The local program's environment. The default is this process's. */
  env?: Record<string, string | undefined>;
}

export function createService({ url, token, command, env }: ServiceOptions = {}): Service {
  const transport: Transport = url
    ? new Server(url, token)
    : new Program(command ?? ["foveal"], env);
  const underWay = new Set<AbortController>();
  return {
    async analyze(request, { signal } = {}) {
      if (signal?.aborted) throw abortError(signal.reason);
      const call = new AbortController();
      const abort = () => call.abort(signal?.reason);
      const aborted = new Promise<never>((_, reject) => {
        call.signal.addEventListener("abort", () => reject(abortError(call.signal.reason)));
      });
      signal?.addEventListener("abort", abort);
      underWay.add(call);
      try {
        const sent = { ...request, images: [request.images ?? []].flat().map(asJson) };
        const reply = await Promise.race([aborted, transport.send(sent, call.signal)]);
        if ("error" in reply) throw errorOf(reply);
        return resultOf(reply);
      } finally {
        signal?.removeEventListener("abort", abort);
        underWay.delete(call);
      }
    },
    close() {
      for (const call of underWay) call.abort();
      transport.close();
    },
  };
}

/** The server at `FOVEAL_URL` with `FOVEAL_TOKEN`, or else the program at `FOVEAL_CLI` or on PATH. */
export function createServiceFromEnv(
  env: Record<string, string | undefined> = process.env,
): Service {
  const command = env.FOVEAL_CLI ? [env.FOVEAL_CLI] : undefined;
  return createService({ url: env.FOVEAL_URL, token: env.FOVEAL_TOKEN, command, env });
}

function asJson(image: Image): Request["images"][number] {
  if (image instanceof URL) return image.href;
  if (!(image instanceof Uint8Array)) return image;
  return { type: "base64", data: Buffer.from(image).toString("base64") };
}

function abortError(cause: unknown): Error {
  return cause instanceof Error && cause.name === "TimeoutError"
    ? new TimeoutError("timeout", "The request's signal timed out. Allow it more time.", { cause })
    : new CancelledError("cancelled", "The request was cancelled.", { cause });
}
