import { parseModel } from "./settings.js";

/**
 * New conversations start on the main model. dsh's saved default is left as it is.
 * @param {HostContext} ctx @param {import("./settings.js").Settings} settings
 */
export function steerMainModel(ctx, settings) {
  const service = ctx.agentDefaultModel;
  const { currentSelection } = service;
  ctx.effect(() => {
    service.currentSelection = () =>
      parseModel(settings.now.mainModel) ?? currentSelection.call(service);
    return () => Object.assign(service, { currentSelection });
  });
}
