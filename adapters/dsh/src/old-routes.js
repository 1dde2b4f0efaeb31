// Version 0.2.0 ran conversations on a second route for each provider, "NAME + Foveal".
// Those routes stay registered but unlisted, and a conversation leaves its own at the next turn.
import { guard } from "./guard.js";

const PREFIX = "foveal-";

/** @param {string} route */
export const upstreamOf = (route) =>
  route.startsWith(PREFIX) ? route.slice(PREFIX.length) : route;

/**
 * Another plugin's mirror of our routes is left out, or each would mirror the other for ever.
 * @param {HostContext} ctx @returns {{ id: string, name: string }[]}
 */
export function upstreams(ctx) {
  return ctx.llm.listProviders().filter((/** @type {Untyped} */ { id }) => !id.includes(PREFIX));
}

/** @param {ModelRequest} request */
export function namesOldRoute({ provider, messages }) {
  const routes = [provider, ...messages.map(({ source }) => source?.provider)];
  return routes.some((route) => route?.startsWith(PREFIX));
}

/**
 * A provider gets its reasoning back only from messages that it is said to have written.
 * @param {ModelRequest} request
 */
export function onOwnRoutes(request) {
  const messages = request.messages.map((message) => {
    const provider = message.source?.provider;
    return provider
      ? { ...message, source: { ...message.source, provider: upstreamOf(provider) } }
      : message;
  });
  return { ...request, provider: upstreamOf(request.provider), messages };
}

/** @param {HostContext} ctx */
export function keepOldRoutes(ctx) {
  const { llm } = ctx;
  const adapter = {
    providerInfo: (/** @type {string} */ id) => ({ id, name: `${upstreamOf(id)} + Foveal` }),
    providerRetryPolicy: (/** @type {string} */ route) =>
      llm.providerRetryPolicy(upstreamOf(route)),
    imageRequestPricing() {},
    /** @param {string} _route @param {string} _model @param {Attachment} image */
    imageRequestTarget: (_route, _model, { width, height, bytes }) => ({
      width,
      height,
      maxBytes: bytes,
    }),
    listModels: async () => [],
    /** @param {string} provider @param {string} id @param {AbortSignal} [signal] */
    async resolveModel(provider, id, signal) {
      return { ...(await llm.resolveModelInfo(upstreamOf(provider), id, signal)), provider };
    },
    /** @param {string} route @param {string} id @param {AbortSignal} [signal] */
    async prepareCall(route, id, signal) {
      return { model: await adapter.resolveModel(route, id, signal), stream: adapter.stream };
    },
    stream: (/** @type {ModelRequest} */ request) => llm.stream(onOwnRoutes(request)),
  };

  // dsh records the route of a request, and takes it for the conversation's next one.
  ctx.on(
    "agent/request",
    async (_step, next) => {
      /** @type {ModelChoice} */
      const choice = await next();
      return choice.provider ? { ...choice, provider: upstreamOf(choice.provider) } : choice;
    },
    { prepend: true, global: true },
  );

  /** @type {Map<string, () => void>} */
  const mirrored = new Map();
  const mirror = () => {
    const wanted = upstreams(ctx).map(({ id }) => PREFIX + id);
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
