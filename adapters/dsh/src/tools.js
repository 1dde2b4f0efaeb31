import { resolveImage } from "./attachments.js";
import { guard } from "./guard.js";
import { SCHEMA } from "./schema.js";

const OUTPUT = {
  schema: { type: "string" },
  render: (/** @type {unknown} */ _, /** @type {string} */ text) => [{ type: "text", text }],
};

/**
 * @param {HostContext} ctx @param {import("./reader.js").Reader} reader
 */
export function registerTools(ctx, reader) {
  /** @param {string} tool @param {string} name */
  const register = (tool, name) =>
    guard(ctx, `the tool "${name}"`, () =>
      ctx.tools.register({
        name,
        description: SCHEMA.tools[tool].description.replaceAll("vision_analyze", reader.toolName),
        parameters: parametersOf(tool),
        output: OUTPUT,
        isConcurrencySafe: () => true,
        execute: async (/** @type {Untyped} */ args, /** @type {Untyped} */ exec) => {
          const call = { signal: exec.signal, cwd: workingFolder(ctx, exec.agent?.session) };
          return reader.read(tool, await withImages(ctx, args, exec), call);
        },
      }),
    );

  // After the other plugins: one that finds its name taken may throw, and so stop dsh 0.1.
  const registerAll = () => {
    for (const tool of ["vision_analyze", "vision_translate"]) {
      if (register(tool, tool)) continue;
      if (tool === reader.toolName) reader.toolName = `foveal_${tool}`;
      register(tool, `foveal_${tool}`);
    }
  };
  Promise.resolve(ctx.get("loader")?.await()).then(registerAll, registerAll);
}

/** @param {string} tool */
function parametersOf(tool) {
  const { parameters } = SCHEMA.tools[tool];
  if (tool !== "vision_translate") return parameters;
  const { image_path: _, ...properties } = parameters.properties;
  return { ...parameters, properties, required: ["image"] };
}

/**
 * dsh does not validate arguments. Foveal does.
 * @param {HostContext} ctx @param {Untyped} args @param {Untyped} exec
 */
async function withImages(ctx, args, exec) {
  const resolve = (/** @type {unknown} */ named) => resolveImage(ctx, named, exec);
  return {
    ...args,
    image: await resolve(args?.image),
    images: args?.images && (await Promise.all([args.images].flat().map(resolve))),
  };
}

/**
 * On 0.2 an agent can move to another folder.
 * @param {HostContext} ctx
 * @param {Untyped} session
 */
function workingFolder(ctx, session) {
  const moved = session && ctx.get("sessionProjections")?.stateOf?.(session, "workingDirectory");
  return moved ?? session?.header.cwd;
}
