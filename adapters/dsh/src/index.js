import z from "@deepseek-ai/schemastery";
import { start } from "./plugin.js";
import { DEFAULTS } from "./settings.js";

/** @param {(field: Untyped) => Untyped} finish */
function schema(finish) {
  const fields = Object.entries(DEFAULTS).map(([key, value]) => [
    key,
    finish(
      (typeof value === "number" ? z.number().min(Math.min(value, 1)) : z.string()).default(value),
    ),
  ]);
  return z.object(Object.fromEntries(fields));
}

export const name = "foveal";
export const inject = ["tools", "llm"];
// dsh 0.2 updates a volatile field in place. 0.1 has none, and is given a plain schema to watch.
export const Config = schema((field) => field.volatile?.() ?? field);

/** @param {HostContext} ctx @param {Record<string, Untyped>} config */
export function apply(ctx, config) {
  start(
    ctx,
    config,
    schema((field) => field),
  );
}
