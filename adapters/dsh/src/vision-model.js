import { messageOf } from "./guard.js";
import { SCHEMA } from "./schema.js";
import { isFirstVersion, keyName, nameOf, parseModel, secret } from "./settings.js";

/** The backend under which `model` names one of dsh's own, as `provider/model`. */
export const BORROWED = "dsh";

/** dsh's providers that Foveal knows under another name. @type {Record<string, string>} */
const BACKENDS = { "deepseek-official": "deepseek", google: "gemini", xiaomi: "mimo" };

/**
 * The settings that go to Foveal with a call, and why the vision model cannot be called, if so.
 * @param {HostContext} ctx @param {PluginSettings} now
 */
export async function chosenSettings(ctx, now) {
  const { backend, baseUrl, model } = now;
  const common = { ocr: now.ocr, paste_timeout: now.pasteTimeoutMs / 1000, names: names(ctx, now) };
  try {
    if (backend === BORROWED) return { settings: { ...common, ...(await borrow(ctx, model)) } };
    if (backend === "local") return { settings: { ...common, backend } };
    const key = backend || baseUrl ? await secret(ctx, keyName(now)) : undefined;
    return { settings: { ...common, backend, model, base_url: baseUrl, api_key: key } };
  } catch (error) {
    return { settings: common, unavailable: messageOf(error) };
  }
}

/**
 * What Foveal's advice should call each of its variables here.
 * @param {HostContext} ctx @param {PluginSettings} now
 */
function names(ctx, now) {
  const named = {
    FOVEAL_BACKEND: nameOf(ctx, "backend"),
    FOVEAL_MODEL: nameOf(ctx, "model"),
    FOVEAL_BASE_URL: nameOf(ctx, "baseUrl"),
    FOVEAL_OCR: nameOf(ctx, "ocr"),
    FOVEAL_TIMEOUT: nameOf(ctx, "toolCallTimeoutMs"),
    FOVEAL_PASTE_TIMEOUT: nameOf(ctx, "pasteTimeoutMs"),
  };
  if (now.backend === BORROWED) {
    const provider = `dsh's provider "${parseModel(now.model)?.provider}"`;
    const lent = {
      FOVEAL_API_KEY: `the key of ${provider}`,
      FOVEAL_BASE_URL: `the URL of ${provider}`,
    };
    return { ...named, ...lent };
  }
  if (ctx.get("webServer")) return { ...named, FOVEAL_API_KEY: '"Key" in Settings > Foveal' };
  return now.backend || now.baseUrl ? { ...named, FOVEAL_API_KEY: keyName(now) } : named;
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
        `Choose another vision model as ${nameOf(ctx, "model")}.`,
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
