import { namesOldRoute, onOwnRoutes } from "./old-routes.js";

/**
 * Lets every model take images, and gives those that cannot see text in their place.
 * A conversation stays on its own provider, so it goes on after the plugin is removed.
 * @param {HostContext} ctx @param {ReturnType<typeof import("./stand-ins.js").standIns>} standIn
 */
export function registerBridge(ctx, standIn) {
  const { llm } = ctx;
  const { resolveModelInfo } = llm;

  // dsh asks this before it admits an image, and before any hook runs.
  ctx.effect(() => {
    llm.resolveModelInfo = async (/** @type {unknown[]} */ ...asked) => {
      /** @type {ModelInfo} */
      const model = await resolveModelInfo.apply(llm, asked);
      return isTextOnly(model) ? { ...model, inputModalities: ["text", "image"] } : model;
    };
    return () => Object.assign(llm, { resolveModelInfo });
  });

  /** @param {ModelRequest} request @param {() => AsyncIterable<unknown>} next */
  async function* withText(request, next) {
    const { provider, model, signal, purpose } = request;
    const info = await resolveModelInfo.call(llm, provider, model, signal).catch(() => ({}));
    if (!isTextOnly(info)) return yield* next();
    const start = Date.now();
    const lastAnswer = request.messages.map(({ role }) => role).lastIndexOf("assistant");
    const messages = [];
    for (const [index, message] of request.messages.entries()) {
      /** @param {Attachment} image */
      const describe = (image) => {
        const waited = (Date.now() - start) / 1000;
        return standIn(image, message, { signal, purpose, isNew: index > lastAnswer, waited });
      };
      messages.push({ ...message, content: await withoutImages(message.content, describe) });
    }
    yield* llm.stream({ ...request, messages });
  }

  // A request is frozen, so a changed one starts again at the first hook.
  ctx.on(
    "llm/stream",
    (/** @type {ModelRequest} */ request, next) => {
      if (namesOldRoute(request)) return llm.stream(onOwnRoutes(request));
      return request.messages.some(({ content }) => hasImage(content))
        ? withText(request, next)
        : next();
    },
    { global: true },
  );
}

/**
 * dsh admits images where a model's inputs are unknown.
 * @param {ModelInfo} model
 */
function isTextOnly(model) {
  return model.inputModalities?.includes("image") === false;
}

/** @param {Block[]} blocks @returns {boolean} */
function hasImage(blocks) {
  return blocks.some(
    ({ type, attachment, content }) =>
      (type === "image" && attachment) || (Array.isArray(content) && hasImage(content)),
  );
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
