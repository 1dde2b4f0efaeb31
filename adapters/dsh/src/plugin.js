import { registerBridge } from "./bridge.js";
import { guard } from "./guard.js";
import { steerMainModel } from "./main-model.js";
import { keepOldRoutes } from "./old-routes.js";
import { servePage } from "./page.js";
import { Reader } from "./reader.js";
import { Settings } from "./settings.js";
import { standIns } from "./stand-ins.js";
import { registerTools } from "./tools.js";

/**
 * Each part starts by itself, so that a clash with another plugin costs only that part.
 * @param {HostContext} ctx
 * @param {Record<string, Untyped>} config
 * @param {unknown} plainSchema
 */
export function start(ctx, config, plainSchema) {
  const settings = new Settings(ctx, config, plainSchema);
  const reader = new Reader(ctx, settings);
  ctx.effect(() => () => reader.close());

  registerTools(ctx, reader);
  guard(ctx, "its reading of pasted images", () => registerBridge(ctx, standIns(ctx, reader)));
  keepOldRoutes(ctx);
  ctx.inject(["agentDefaultModel"], (scope) => {
    guard(ctx, "the default model", () => steerMainModel(scope, settings));
  });
  ctx.inject(["connection", "webServer"], (scope) => {
    guard(ctx, "the route of its settings page", () => servePage(scope, settings, reader));
  });
}
