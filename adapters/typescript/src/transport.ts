import type { Analysis, Evidence, Failure, Request } from "./schema.js";

/** The evidence, with its two renderings. */
export interface Result extends Evidence, Omit<Analysis, "evidence"> {}

/** A way to reach Foveal. Aborting `signal` stops the work there too. */
export interface Transport {
  send(request: Request, signal: AbortSignal): Promise<Analysis | Failure>;
  close(): void;
}

export function resultOf({ evidence, ...renderings }: Analysis): Result {
  return { ...evidence, ...renderings };
}
