import { guard } from "./guard.js";

const PREFIX = "foveal-";

/** @param {string} provider */
export const routeOf = (provider) => `${PREFIX}${provider}`;
/** @param {string} route */
export const upstreamOf = (route) =>
  route.startsWith(PREFIX) ? route.slice(PREFIX.length) : route;
/**
 * dsh admits images where a model's inputs are unknown.
 * @param {ModelInfo} model
 */
export const isTextOnly = (model) => model.inputModalities?.includes("image") === false;

/**
 * Another plugin's mirror of our routes is left out, or each would mirror the other for ever.
 * @param {HostContext} ctx @returns {{ id: string, name: string }[]}
 */
export function upstreams(ctx) {
  return ctx.llm.listProviders().filter((/** @type {Untyped} */ { id }) => !id.includes(PREFIX));
}

/**
 * dsh refuses an image for a text-only model before any hook runs. So each provider gets a second
 * route, which admits images and sends the provider text.
 * @param {HostContext} ctx @param {ReturnType<typeof import("./stand-ins.js").standIns>} standIn
 */
export function registerBridge(ctx, standIn) {
  const { llm } = ctx;
  /** @param {string} provider @param {ModelInfo} model */
  const seeing = (provider, model) => ({ ...model, provider, inputModalities: ["text", "image"] });

  const adapter = {
    /** @param {string} id */
    providerInfo(id) {
      const name = upstreams(ctx).find((one) => one.id === upstreamOf(id))?.name;
      return { id, name: `${name} + Foveal` };
    },
    providerRetryPolicy: (/** @type {string} */ route) =>
      llm.providerRetryPolicy(upstreamOf(route)),
    imageRequestPricing() {},
    /** @param {string} _route @param {string} _model @param {Attachment} image */
    imageRequestTarget: (_route, _model, { width, height, bytes }) => ({
      width,
      height,
      maxBytes: bytes,
    }),
    /** @param {string} route */
    async listModels(route) {
      /** @type {ModelInfo[]} */
      const models = await llm.listModels(upstreamOf(route));
      return models
        .filter(isTextOnly)
        .map((model) => seeing(route, { ...model, name: marked(model) }));
    },
    /** @param {string} route @param {string} id @param {AbortSignal} [signal] */
    async resolveModel(route, id, signal) {
      const model = await llm.resolveModelInfo(upstreamOf(route), id, signal);
      return seeing(route, { ...model, name: marked(model) });
    },
    /** @param {string} route @param {string} id @param {AbortSignal} [signal] */
    async prepareCall(route, id, signal) {
      return { model: await adapter.resolveModel(route, id, signal), stream: adapter.stream };
    },
    /** @param {ModelChoice & { messages: Message[], signal?: AbortSignal }} request */
    async *stream(request) {
      const provider = upstreamOf(request.provider);
      const isBlind = isTextOnly(
        await llm.resolveModelInfo(provider, request.model, request.signal),
      );
      const messages = [];
      for (const message of request.messages) {
        const describe = (/** @type {Attachment} */ image) => standIn(image, message, request);
        const content = isBlind ? await withoutImages(message.content, describe) : message.content;
        messages.push({ ...asUpstreams(message), content });
      }
      yield* llm.stream({ ...request, provider, messages });
    },
  };

  /** @type {Map<string, () => void>} */
  const mirrored = new Map();
  const mirror = () => {
    const wanted = upstreams(ctx).map(({ id }) => routeOf(id));
    for (const [route, release] of mirrored) {
      if (!wanted.includes(route) && mirrored.delete(route)) release();
    }
    for (const route of wanted) {
      if (mirrored.has(route)) continue;
      mirrored.set(route, () => {}); // Registering calls this function again.
      guard(ctx, `the route "${route}"`, () =>
        mirrored.set(route, llm.registerAdapter([route], adapter)),
      );
    }
  };
  ctx.on("llm/adapters-updated", mirror);
  mirror();
}

/**
 * The picker shows a model's name alone.
 * @param {ModelInfo} model
 */
function marked({ name }) {
  return `${name} + Foveal`;
}

/**
 * A provider gets its reasoning back only from messages that it is said to have written.
 * @param {Message} message
 */
function asUpstreams(message) {
  const provider = message.source?.provider;
  return provider
    ? { ...message, source: { ...message.source, provider: upstreamOf(provider) } }
    : message;
}

/**
 * @param {Block[]} blocks @param {(image: Attachment) => Promise<string>} describe
 * @returns {Promise<Block[]>}
 */
async function withoutImages(blocks, describe) {
  const replaced = [];
  for (const block of blocks) {
    if (block.type === "image" && block.attachment) {
      replaced.push({ type: "text", text: await describe(block.attachment) });
    } else if (Array.isArray(block.content)) {
      replaced.push({ ...block, content: await withoutImages(block.content, describe) });
    } else {
      replaced.push(block);
    }
  }
  return replaced;
}
