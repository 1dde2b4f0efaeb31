// The back end of the settings page. Keys go in, and never come out.
import { upstreams } from "./bridge.js";
import { messageOf } from "./guard.js";
import { SCHEMA } from "./schema.js";
import { DEFAULTS, keyName, parseModel, secret } from "./settings.js";
import { BORROWED, borrow, providerSettings } from "./vision-model.js";

/** The provider that a custom main model becomes in dsh. */
const ENDPOINT = "custom-endpoint";
const CUSTOM = "custom";

/**
 * @param {HostContext} ctx
 * @param {import("./settings.js").Settings} settings
 * @param {import("./reader.js").Reader} reader
 */
export function servePage(ctx, settings, reader) {
  /** @param {Untyped} sent */
  async function answer(sent) {
    try {
      if (sent.action === "status") return { version: await reader.version() };
      if (sent.action === "save") await save(ctx, settings, sent.form);
      return await describe(ctx, settings.now);
    } catch (error) {
      return { error: messageOf(error) };
    }
  }

  // Both of these check who is asking. A route of dsh's webServer would not.
  if (ctx.connection.fetch?.register) {
    ctx.connection.fetch.register({
      path: "/api/foveal/settings",
      methods: ["POST"],
      requestBody: "buffered",
      fetch: async (/** @type {Request} */ request) =>
        Response.json(await answer(await request.json())),
    });
  } else {
    /** @param {string} _endpoint @param {unknown} sent */
    const handle = async (_endpoint, sent) => ({ ok: true, value: await answer(sent) });
    ctx.connection.rpc.handle("/foveal", handle, { authority: "loopback" });
  }
  // A first setup is better done before the first image. The page shows a failure.
  reader.version().catch(() => {});
}

/** @param {HostContext} ctx @param {PluginSettings} now */
async function describe(ctx, now) {
  const lists = await Promise.all(
    upstreams(ctx).map(({ id }) => ctx.llm.listModels(id).catch(() => [])),
  );
  /** @type {ModelInfo[]} */
  const models = lists.flat();
  const names = (/** @type {ModelInfo[]} */ some) =>
    some.map(({ provider, id }) => `${provider}/${id}`);
  const { profile } = providerSettings(ctx, ENDPOINT);
  const mainUrl = profile?.baseURL ?? "";
  const isCustom = parseModel(now.mainModel)?.provider === ENDPOINT;
  return {
    form: {
      ...now,
      mainModel: isCustom ? CUSTOM : now.mainModel,
      mainUrl,
      mainId: profile?.models?.[0]?.id ?? "",
    },
    hasKey: Boolean(await secret(ctx, keyName(now))),
    choices: {
      ...SCHEMA.choices,
      main: names(models.filter(({ provider }) => provider !== ENDPOINT)),
      seeing: names(models.filter((model) => model.inputModalities?.includes("image"))),
    },
  };
}

/**
 * Nothing is written unless all of the form can be used.
 * @param {HostContext} ctx @param {import("./settings.js").Settings} settings @param {Untyped} form
 */
async function save(ctx, settings, form) {
  const text = (/** @type {string} */ name) => String(form[name] ?? "").trim();
  /** @type {PluginSettings} */
  const next = {
    ...DEFAULTS,
    ...Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, text(name)])),
    toolCallTimeoutMs: Number(text("toolCallTimeoutMs") || DEFAULTS.toolCallTimeoutMs),
  };
  const isCustom = next.mainModel === CUSTOM;
  insist(
    ["", BORROWED, ...SCHEMA.choices.backend].includes(next.backend),
    "Choose a backend from the list.",
  );
  insist(["", ...SCHEMA.choices.ocr].includes(next.ocr), "Choose an OCR engine from the list.");
  insist(next.toolCallTimeoutMs >= 1, "Give the timeout as a number of milliseconds.");
  insist(!next.baseUrl || isWebUrl(next.baseUrl), "Start the URL with http:// or https://.");
  insist(next.baseUrl || next.backend !== "openai-compatible", "Give the URL of the service.");
  insist(
    !text("key") || next.backend || next.baseUrl,
    "Choose the backend that the key belongs to.",
  );
  insist(
    !isCustom || isWebUrl(text("mainUrl")),
    "Start the endpoint's URL with http:// or https://.",
  );
  insist(!isCustom || text("mainId"), "Name the endpoint's model.");
  if (next.backend === BORROWED) await borrow(ctx, next.model);

  const credentials = ctx.get("credentials");
  if (text("key")) await credentials.set(keyName(next), text("key"));
  else if (form.forgetKey) await credentials.unset(keyName(next));
  if (isCustom) {
    await declareEndpoint(ctx, text("mainUrl"), text("mainId"), text("mainKey"));
    next.mainModel = `${ENDPOINT}/${text("mainId")}`;
  }
  await settings.save(next);
}

/** @param {HostContext} ctx @param {string} url @param {string} id @param {string} key */
async function declareEndpoint(ctx, url, id, key) {
  const apiKeyEnv = keyName({ baseUrl: url }, "MAIN");
  // dsh wants a key even for a server that takes none.
  if (key || !(await secret(ctx, apiKeyEnv)))
    await ctx.get("credentials").set(apiKeyEnv, key || "none");
  const baseURL = url.replace(/(\/chat\/completions)?\/*$/, "");
  const provider = {
    displayName: "Custom endpoint",
    api: "openai-completions",
    baseURL,
    apiKeyEnv,
    models: [{ id }],
  };
  await ctx.get("settings").update("llm-pi-ai", { providers: { [ENDPOINT]: provider } });
}

/** @param {unknown} condition @param {string} remedy */
function insist(condition, remedy) {
  if (!condition) throw new Error(remedy);
}

/** @param {string} url */
function isWebUrl(url) {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}
