import { isTextOnly, routeOf, upstreamOf } from "./bridge.js";
import { parseModel } from "./settings.js";

const EVENTS = ["llm/adapters-updated", "settings/updated", "settings/document-updated"];

/**
 * New conversations start on the main model, and through the bridge if it cannot see. dsh's saved
 * default is left as it is, so that removing the plugin leaves no dead route there.
 * @param {HostContext} ctx @param {import("./settings.js").Settings} settings
 */
export function steerMainModel(ctx, settings) {
  const service = ctx.agentDefaultModel;
  const original = service.currentSelection;
  /** @returns {ModelChoice} */
  const wanted = () => parseModel(settings.now.mainModel) ?? original.call(service);
  const keyOf = (/** @type {ModelChoice} */ { provider, model }) => `${provider}/${model}`;

  // dsh asks for the default without waiting, so what a model can take is looked up beforehand.
  const textOnly = new Set();
  const lookUp = async () => {
    const choice = wanted();
    const model = await ctx.llm.resolveModelInfo(choice.provider, choice.model).catch(() => {});
    if (model && isTextOnly(model)) textOnly.add(keyOf(choice));
    else textOnly.delete(keyOf(choice));
  };
  for (const event of EVENTS) ctx.on(event, lookUp);
  lookUp();

  const { saveSelection } = service;
  ctx.effect(() => {
    service.currentSelection = () => {
      const choice = wanted();
      if (textOnly.has(keyOf(choice))) return { ...choice, provider: routeOf(choice.provider) };
      lookUp();
      return choice;
    };
    service.saveSelection = (/** @type {ModelChoice} */ choice) =>
      saveSelection.call(service, { ...choice, provider: upstreamOf(choice.provider) });
    return () => Object.assign(service, { currentSelection: original, saveSelection });
  });
}
