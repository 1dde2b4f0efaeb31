const STORED = /^(?:attachment:)?sha256:([0-9a-f]{8,64})$/i;

/**
 * Foveal's reference for an image that the model named. Only this conversation's attachments open.
 * @param {HostContext} ctx @param {unknown} named @param {Untyped} exec the tool call
 */
export async function resolveImage(ctx, named, { agent, signal }) {
  const digits = typeof named === "string" && STORED.exec(named.trim())?.[1].toLowerCase();
  if (!digits || !agent) return named;
  // The log still holds the images that compaction has taken out of the messages.
  const log = agent.session.snapshotEvents?.() ?? agent.session.events;
  const fitting = new Map();
  for (const attachment of attachmentsIn(log)) {
    const { attachmentId } = attachment;
    if (attachmentId.startsWith(`sha256:${digits}`)) fitting.set(attachmentId, attachment);
  }
  if (fitting.size > 1) throw new Error(`${named} fits ${fitting.size} images. Give more digits.`);
  // With none, it may name a file that Foveal has read before.
  return fitting.size ? dataUrl(ctx, [...fitting.values()][0], signal) : named;
}

/** @param {HostContext} ctx @param {Attachment} attachment @param {AbortSignal} [signal] */
export async function dataUrl(ctx, attachment, signal) {
  const { data } = await ctx.get("attachments").readImage(attachment, signal);
  return `data:${attachment.mediaType};base64,${Buffer.from(data).toString("base64")}`;
}

/** @param {Untyped} value @returns {Generator<Attachment>} */
function* attachmentsIn(value) {
  if (value?.type === "image" && typeof value.attachment?.attachmentId === "string") {
    yield value.attachment;
  } else if (value && typeof value === "object") {
    for (const inner of Object.values(value)) yield* attachmentsIn(inner);
  }
}
