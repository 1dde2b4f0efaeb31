import { SCHEMA } from "./schema.js";
import { isFirstVersion, keyName, parseModel, secret } from "./settings.js";

/** The backend under which `model` names one of dsh's own, as `provider/model`. */
export const BORROWED = "dsh";

/** dsh's providers that Foveal knows under another name. @type {Record<string, string>} */
const BACKENDS = { "deepseek-official": "deepseek", google: "gemini", xiaomi: "mimo" };

/**
 * The settings that go to Foveal with a call.
 * @param {HostContext} ctx @param {PluginSettings} settings
 */
export async function chosenSettings(ctx, { backend, baseUrl, model, ocr }) {
  if (backend === BORROWED) return { ocr, ...(await borrow(ctx, model)) };
  if (backend === "local") return { ocr, backend };
  const key = backend || baseUrl ? await secret(ctx, keyName({ backend, baseUrl })) : undefined;
  return { ocr, backend, model, base_url: baseUrl, api_key: key };
}

/**
 * The address and key of one of dsh's models, from the place where dsh keeps them.
 * @param {HostContext} ctx @param {string} name
 */
export async function borrow(ctx, name) {
  const { provider = "", model } = parseModel(name) ?? {};
  const { entry, profile } = providerSettings(ctx, provider);
  const known = BACKENDS[provider] ?? provider;
  const isDeepSeek = provider === "deepseek-official";
  const url = profile?.baseURL || (isDeepSeek && process.env.DEEPSEEK_BASE_URL);
  const keyed = profile?.apiKeyEnv ?? entry?.nativeAuth?.env.find(isApiKey);
  const key = keyed && (await secret(ctx, keyed));
  const common = { model, api_key: key, headers: profile?.headers };

  if (profile && !url && SCHEMA.choices.backend.includes(known))
    return { ...common, backend: known };
  const address = url || entry?.defaultBaseURL;
  if (!profile || !address || (keyed && !key)) {
    throw new Error(
      `dsh has no URL and key for "${name}" that Foveal can use. ` +
        "Choose another vision model under Settings, Foveal.",
    );
  }
  const speaksMessages = isDeepSeek
    ? !isFirstVersion(ctx.get("settings"))
    : profile.api === "anthropic-messages" || known === "anthropic";
  return speaksMessages
    ? { ...common, backend: "anthropic", base_url: address.replace(/(\/v1)?\/*$/, "/v1") }
    : { ...common, backend: "openai-compatible", base_url: address };
}

/** @param {HostContext} ctx @param {string} provider */
export function providerSettings(ctx, provider) {
  /** @type {Untyped[][]} */
  const [entries, sections] = [
    ctx.llm.listConfigurableProviders(),
    ctx.get("settings")?.describe(),
  ];
  const entry = entries.find((one) => one.provider === provider);
  let profile = sections?.find((one) => one.ns === entry?.settingsNs)?.value;
  for (const step of entry?.settingsPath ?? []) profile = profile?.[step];
  return { entry, profile };
}

/** @param {string} name */
function isApiKey(name) {
  return name.endsWith("_API_KEY");
}
