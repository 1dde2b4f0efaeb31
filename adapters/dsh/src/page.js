// The back end of the settings page. Keys go in, and never come out.
import { currentEndpoint, declareEndpoint, isEndpoint } from "./endpoint.js";
import { messageOf } from "./guard.js";
import { upstreams } from "./old-routes.js";
import { SCHEMA } from "./schema.js";
import { DEFAULTS, keyName, parseModel, secret } from "./settings.js";
import { BORROWED, borrow } from "./vision-model.js";

const CUSTOM = "custom";
// Each group describes one thing, so it is saved whole or not at all.
const SERVICE = ["backend", "baseUrl", "model"];
const MAIN = ["mainModel", "mainUrl", "mainId"];
const TIMEOUTS = /** @type {const} */ (["toolCallTimeoutMs", "pasteTimeoutMs"]);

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
      if (sent.action === "notice") return { notice: reader.notice };
      if (sent.action === "save") await save(ctx, settings, sent.form, sent.shown);
      if (sent.action === "forget") await ctx.get("credentials").unset(keyName(sent.shown));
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
  return {
    form: formOf(ctx, now),
    hasKey: Boolean(await secret(ctx, keyName(now))),
    choices: {
      ...SCHEMA.choices,
      main: names(models.filter(({ provider }) => !isEndpoint(provider))),
      seeing: names(models.filter((model) => model.inputModalities?.includes("image"))),
    },
  };
}

/** @param {HostContext} ctx @param {PluginSettings} now @returns {Untyped} */
function formOf(ctx, now) {
  return {
    ...now,
    ...currentEndpoint(ctx, now.mainModel),
    mainModel: isEndpoint(parseModel(now.mainModel)?.provider) ? CUSTOM : now.mainModel,
    pasteTimeoutMs: now.pasteTimeoutMs || "",
  };
}

/**
 * Writes what the user changed since the form was shown, and nothing unless all of it can be used.
 * @param {HostContext} ctx @param {import("./settings.js").Settings} settings
 * @param {Untyped} form @param {Untyped} [shown]
 */
async function save(ctx, settings, form, shown = formOf(ctx, settings.now)) {
  const text = (/** @type {string} */ name, from = form) => String(from[name] ?? "").trim();
  const isChanged = (/** @type {string} */ name) => text(name) !== text(name, shown);
  const picked = (/** @type {string[]} */ names) =>
    Object.fromEntries(names.map((name) => [name, text(name)]));
  /** @type {Untyped} */
  const changes = picked(Object.keys(DEFAULTS).filter(isChanged));

  if (SERVICE.some(isChanged) || text("key")) {
    await checkService(ctx, picked([...SERVICE, "key"]));
    const isStale = SERVICE.some((name) => text(name, settings.now) !== text(name, shown));
    insist(
      !isStale || isChanged("backend"),
      "The vision model was changed in another window. Open these settings again.",
    );
    Object.assign(changes, picked(SERVICE));
  }
  insist(["", ...SCHEMA.choices.ocr].includes(text("ocr")), "Choose an OCR engine from the list.");
  for (const name of TIMEOUTS.filter(isChanged)) {
    insist(!text(name) || Number(text(name)) >= 1, "Give the timeout as a number of milliseconds.");
    changes[name] = Number(text(name) || DEFAULTS[name]);
  }
  if (text("mainModel") === CUSTOM && (MAIN.some(isChanged) || text("mainKey"))) {
    insist(isWebUrl(text("mainUrl")), "Start the endpoint's URL with http:// or https://.");
    insist(text("mainId"), "Name the endpoint's model.");
    const model = await declareEndpoint(ctx, text("mainUrl"), text("mainId"), text("mainKey"));
    if (MAIN.some(isChanged)) changes.mainModel = model;
  }
  if (text("key")) await ctx.get("credentials").set(keyName(picked(SERVICE)), text("key"));
  await settings.save(changes);
}

/** @param {HostContext} ctx @param {Record<string, string>} service */
async function checkService(ctx, { backend, baseUrl, model, key }) {
  insist(
    ["", BORROWED, ...SCHEMA.choices.backend].includes(backend),
    "Choose a backend from the list.",
  );
  insist(!baseUrl || isWebUrl(baseUrl), "Start the URL with http:// or https://.");
  insist(baseUrl || backend !== "openai-compatible", "Give the URL of the service.");
  insist(!key || backend || baseUrl, "Choose the backend that the key belongs to.");
  if (backend === BORROWED) await borrow(ctx, model);
}

/** @param {unknown} condition @param {string} remedy */
function insist(condition, remedy) {
  if (!condition) throw new Error(remedy);
}

/** @param {string} url */
function isWebUrl(url) {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}
