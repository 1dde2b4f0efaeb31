// A custom endpoint for the main model, as one of dsh's own providers.
import { createHash } from "node:crypto";
import { keyName, parseModel, secret } from "./settings.js";
import { providerSettings } from "./vision-model.js";

const FIRST = "custom-endpoint";

/** @param {string | undefined} provider */
export const isEndpoint = (provider) => Boolean(provider?.startsWith(FIRST));

/**
 * The endpoint that is the main model, or else the first one that was declared.
 * @param {HostContext} ctx @param {string} mainModel
 */
export function currentEndpoint(ctx, mainModel) {
  const main = parseModel(mainModel);
  const chosen = isEndpoint(main?.provider) ? main : undefined;
  const { profile } = providerSettings(ctx, chosen?.provider ?? FIRST);
  return {
    mainUrl: profile?.baseURL ?? "",
    mainId: chosen?.model ?? profile?.models?.[0]?.id ?? "",
  };
}

/**
 * Adds the model to dsh, and returns its name there. Earlier URLs and models stay, since their
 * conversations still name them.
 * @param {HostContext} ctx @param {string} url @param {string} id @param {string} key
 */
export async function declareEndpoint(ctx, url, id, key) {
  const apiKeyEnv = keyName({ baseUrl: url }, "MAIN");
  // dsh wants a key even for a server that takes none.
  if (key || !(await secret(ctx, apiKeyEnv)))
    await ctx.get("credentials").set(apiKeyEnv, key || "none");
  const baseURL = url.replace(/(\/chat\/completions)?\/*$/, "");
  const isFirst = (providerSettings(ctx, FIRST).profile?.baseURL ?? baseURL) === baseURL;
  const digest = createHash("sha256").update(baseURL).digest("hex").slice(0, 8);
  const name = isFirst ? FIRST : `${FIRST}-${digest}`;
  /** @type {{ id: string }[]} */
  const earlier = providerSettings(ctx, name).profile?.models ?? [];
  const provider = {
    displayName: isFirst ? "Custom endpoint" : `Custom endpoint (${new URL(url).host})`,
    api: "openai-completions",
    baseURL,
    apiKeyEnv,
    models: earlier.some((model) => model.id === id) ? earlier : [...earlier, { id }],
  };
  await ctx.get("settings").update("llm-pi-ai", { providers: { [name]: provider } });
  return `${name}/${id}`;
}
