import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setImmediate as tick, setTimeout as wait } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { servePage } from "../src/page.js";
import { start } from "../src/plugin.js";
import { DEFAULTS, keyName } from "../src/settings.js";

const folder = mkdtempSync(join(tmpdir(), "foveal-"));
const STUB = join(folder, "foveal");
const script = fileURLToPath(new URL("stub.js", import.meta.url));
writeFileSync(STUB, `#!/bin/sh\nexec "${process.execPath}" "${script}"\n`, { mode: 0o755 });
process.env.DSH_HOME = join(folder, "dsh");
after(() => rmSync(folder, { recursive: true }));

/** @param {string} digits */
const image = (digits) => ({
  type: "image",
  attachment: {
    attachmentId: `sha256:${digits}`,
    mediaType: "image/png",
    bytes: 3,
    width: 8,
    height: 6,
  },
});
const [ONE, TWO] = [image("abcdef0111"), image("abcdef0122")];

/** The plugin in as much of dsh as it touches. @param {import("node:test").TestContext} t */
async function host(t, changes = {}) {
  /** @type {Record<string, Untyped>[]} */
  const [tools, routes, keys, hooks, config] = [{}, {}, {}, {}, { cliPath: STUB, ...changes }];
  /** @type {Untyped[]} */
  const sent = [];
  const MODELS = { blind: ["text"], seeing: ["text", "image"] };
  /** @param {string} provider @param {"blind" | "seeing"} id */
  const info = async (provider, id) => ({ provider, id, name: id, inputModalities: MODELS[id] });
  /** @type {Untyped} */
  const ctx = {
    get: (/** @type {string} */ name) => ctx[name],
    inject: (/** @type {string[]} */ names, /** @type {Untyped} */ use) =>
      names.every(ctx.get) && use(ctx),
    effect: (/** @type {Untyped} */ begin) => t.after(begin()),
    on: (/** @type {string} */ event, /** @type {object} */ hook) =>
      Object.assign(hooks, { [event]: hook }),
    tools: {
      register: (/** @type {Untyped} */ tool) => Object.assign(tools, { [tool.name]: tool }),
    },
    attachments: { readImage: async () => ({ data: Buffer.from("png") }) },
    credentials: { resolve: async (/** @type {string} */ name) => ({ value: keys[name] }) },
    agentDefaultModel: { currentSelection: () => ({ provider: "up", model: "blind" }) },
    llm: {
      listProviders: () => ["up", "other-foveal-up"].map((id) => ({ id, name: id })),
      listModels: () => Promise.all([info("up", "blind"), info("up", "seeing")]),
      resolveModelInfo: info,
      registerAdapter: (/** @type {string[]} */ [id], /** @type {object} */ adapter) =>
        Object.assign(routes, { [id]: adapter }),
      stream: (/** @type {object} */ request) =>
        hooks["llm/stream"](request, () => [sent.push(request)]),
    },
  };
  start(ctx, config, {});
  await tick();
  const events = [{ data: { content: [ONE, { type: "tool-result", content: [TWO] }] } }];
  const agent = { session: { header: { cwd: "/project" }, events } };
  /** @param {object} args @param {AbortSignal} [signal] */
  const call = async (args, signal) =>
    JSON.parse(await tools.vision_translate.execute(args, { agent, signal }));
  /** @param {object} request */
  const turn = async (request) => {
    for await (const _ of ctx.llm.stream({ provider: "up", model: "blind", ...request }));
    return sent.at(-1);
  };
  return { ctx, config, keys, routes, call, turn };
}

/** @param {number} pid */
async function ends(pid) {
  for (;;) {
    try {
      process.kill(pid, 0);
    } catch {
      return;
    }
    await wait(10);
  }
}

test("one process serves every call and every setting, until it dies", async (t) => {
  const { call, config } = await host(t);
  const first = await call({ image: "a.png" });
  assert.equal(first._meta["foveal/host"].cwd, "/project");
  config.ocr = "tesseract";
  const second = await call({ image: "a.png" });
  assert.deepEqual(
    [second.pid, second._meta["foveal/host"].settings.ocr],
    [first.pid, "tesseract"],
  );
  await assert.rejects(call({ question: "fail" }), /fail/);
  await assert.rejects(call({ question: "crash" }), /ended with status 3/);
  assert.notEqual((await call({})).pid, first.pid);
});

test("a timeout ends the process", async (t) => {
  const { call, config } = await host(t);
  const { pid } = await call({});
  config.toolCallTimeoutMs = 50;
  await assert.rejects(call({ question: "hang" }), /timed out after 50 ms/);
  await ends(pid);
});

test("a cancel ends the process once the other calls are answered", async (t) => {
  const { call } = await host(t);
  await call({});
  const cancel = new AbortController();
  const [hanging, other] = [call({ question: "hang" }, cancel.signal), call({ question: "slow" })];
  await tick();
  cancel.abort(new Error("stopped"));
  await assert.rejects(hanging, /stopped/);
  await ends((await other).pid);
});

test("a program that is missing names the setting, and a correction applies", async (t) => {
  const { call, config } = await host(t, { cliPath: join(folder, "absent") });
  await assert.rejects(call({}), /cliPath/);
  config.cliPath = join(folder, "cli.py");
  await assert.rejects(call({}), /holds no copy of Foveal/);
  config.cliPath = STUB;
  assert.ok((await call({})).pid);
});

test("a reference opens an attachment of this conversation, or goes on to Foveal", async (t) => {
  const { call } = await host(t);
  for (const named of ["sha256:abcdef011", "attachment:sha256:ABCDEF0122"]) {
    assert.equal((await call({ image: named })).arguments.image, "data:image/png;base64,cG5n");
  }
  assert.equal((await call({ image: "sha256:00000000" })).arguments.image, "sha256:00000000");
  await assert.rejects(call({ image: "sha256:abcdef01" }), /fits 2 images/);
});

test("a key stays with the service that it was given for", async (t) => {
  const { call, config, keys } = await host(t, { baseUrl: "https://one.example/v1" });
  keys[keyName(config)] = "secret";
  const keySent = async () => (await call({}))._meta["foveal/host"].settings.api_key;
  assert.equal(await keySent(), "secret");
  config.baseUrl = "https://two.example/v1";
  assert.equal(await keySent(), undefined);
});

test("the bridge gives text for images, and leaves a model that sees alone", async (t) => {
  const { ctx, config, routes, turn } = await host(t);
  assert.deepEqual(Object.keys(routes), ["foveal-up"]);
  assert.deepEqual(await routes["foveal-up"].listModels("foveal-up"), []);
  assert.equal(ctx.agentDefaultModel.currentSelection().provider, "up");
  assert.ok((await ctx.llm.resolveModelInfo("up", "blind")).inputModalities.includes("image"));
  config.mainModel = "up/seeing";
  assert.deepEqual(ctx.agentDefaultModel.currentSelection(), { provider: "up", model: "seeing" });

  const messages = [
    { id: "m1", role: "user", content: [ONE, { type: "tool-result", content: [TWO] }] },
    { id: "m2", role: "assistant", content: [], source: { provider: "foveal-up" } },
  ];
  const sent = await turn({ messages, provider: "foveal-up" });
  const [pasted, result] = sent.messages[0].content;
  assert.match(pasted.text, /sha256:abcdef0111, 8x6, image\/png.*call vision_analyze/s);
  assert.equal(result.content[0].type, "text");
  assert.deepEqual([sent.provider, sent.messages[1].source.provider], ["up", "up"]);
  assert.doesNotMatch(JSON.stringify(await turn({ messages, purpose: "title" })), /call vision/);
  assert.deepEqual((await turn({ messages, model: "seeing" })).messages[0], messages[0]);
});

test("a failure stays with its message across a restart, and a new paste tries again", async (t) => {
  const broken = await host(t, { cliPath: join(folder, "absent") });
  const messages = [{ id: "failed", role: "user", content: [ONE] }];
  const [{ content }] = (await broken.turn({ messages })).messages;
  assert.match(content[0].text, /do not guess.*cliPath in the row "foveal"/);

  const { turn } = await host(t);
  const later = await turn({ messages: [...messages, { ...messages[0], id: "again" }] });
  assert.deepEqual(later.messages[0].content, content);
  assert.match(later.messages[1].content[0].text, /"pid"/);
});

test("an answered message keeps its text while Foveal cannot start", async (t) => {
  const messages = [{ id: "read", role: "user", content: [ONE] }];
  const first = await (await host(t)).turn({ messages });
  const broken = await host(t, { cliPath: join(folder, "absent") });
  assert.deepEqual(await broken.turn({ messages }), first);
});

test("advice names the page's fields where there is a page", async (t) => {
  const { ctx, call } = await host(t, { cliPath: join(folder, "absent") });
  ctx.webServer = {};
  await assert.rejects(call({}), /Check "Foveal program" in Settings > Foveal/);
});

test("a model of dsh's is lent with its URL, its format and its key", async (t) => {
  const { ctx, call, config, keys } = await host(t, { backend: "dsh", model: "up/vendor/eye" });
  const up = { api: "anthropic-messages", baseURL: "https://up.example/", apiKeyEnv: "UP_KEY" };
  const entry = { provider: "up", settingsNs: "llm", settingsPath: ["providers", "up"] };
  ctx.llm.listConfigurableProviders = () => [entry];
  ctx.settings = { describe: () => [{ ns: "llm", value: { providers: { up } } }] };
  const whyNot = async () => (await call({}))._meta["foveal/host"].unavailable;
  assert.match(await whyNot(), /no URL and key for "up\/vendor\/eye"/);
  keys.UP_KEY = "lent";
  const { backend, base_url, model, api_key } = (await call({}))._meta["foveal/host"].settings;
  assert.deepEqual(
    [backend, base_url, model, api_key],
    ["anthropic", "https://up.example/v1", "vendor/eye", "lent"],
  );
  config.model = "absent/eye";
  assert.match(await whyNot(), /Choose another vision model/);
});

test("the page saves nothing from a form that cannot be used", async (t) => {
  const { ctx } = await host(t);
  /** @type {Untyped} */
  const parts = { save: t.mock.fn(), version: async () => "0", now: DEFAULTS };
  ctx.llm.listConfigurableProviders = () => [];
  ctx.credentials.set = parts.save;
  ctx.connection = {
    fetch: { register: (/** @type {object} */ route) => Object.assign(parts, route) },
  };
  servePage(ctx, parts, parts);
  for (const [form, remedy] of /** @type {[object, RegExp][]} */ ([
    [{ baseUrl: "localhost:8000", key: "secret" }, /http:/],
    [{ key: "secret" }, /belongs to/],
    [{ toolCallTimeoutMs: "soon" }, /milliseconds/],
    [{ mainModel: "custom", mainUrl: "https://own.example" }, /endpoint's model/],
  ])) {
    const reply = await parts.fetch(Response.json({ action: "save", form }));
    assert.match((await reply.json()).error, remedy);
  }
  assert.equal(parts.save.mock.callCount(), 0);
});
