import { dataUrl } from "./attachments.js";
import { messageOf } from "./guard.js";
import { NotStartedError } from "./reader.js";

const KEPT_IN_MEMORY = 512;

/**
 * The text that a model gets in place of an image. For one message it never changes, even across
 * restarts, so the provider's prompt cache holds. An image pasted anew is read under new settings.
 * @param {HostContext} ctx
 * @param {import("./reader.js").Reader} reader
 * @param {() => string} toolName
 */
export function standIns(ctx, reader, toolName) {
  /** @type {Map<string, string>} */
  const readings = new Map();

  /** @param {Attachment} attachment @param {string} replay @param {AbortSignal} [signal] */
  async function read(attachment, replay, signal) {
    let text = readings.get(replay);
    try {
      text ??= await reader.read(
        "vision_analyze",
        { images: [await dataUrl(ctx, attachment, signal)] },
        { signal, replay },
      );
    } catch (error) {
      signal?.throwIfAborted();
      text = `It could not be read, so do not guess what it shows. ${messageOf(error)}`;
      if (error instanceof NotStartedError) return text;
    }
    // A failure stays too, or every later step would wait for it again.
    readings.delete(replay);
    readings.set(replay, text);
    if (readings.size > KEPT_IN_MEMORY) readings.delete([...readings.keys()][0]);
    return text;
  }

  /**
   * @param {Attachment} attachment
   * @param {Message} message
   * @param {{ signal?: AbortSignal, purpose?: string }} request
   */
  return async (attachment, message, { signal, purpose }) => {
    const { attachmentId: id, width, height, mediaType, bytes } = attachment;
    const lines = [
      `[Image attachment:${id}, ${width}x${height}, ${mediaType}, ${bytes} bytes]`,
      await read(attachment, `dsh ${message.id} ${id}`, signal),
    ];
    // Titles and summaries are written without tools.
    if (!purpose) {
      lines.push(
        `To ask more or look closer, call ${toolName()} with images: ["attachment:${id}"] ` +
          "and an instruction or a region.",
      );
    }
    return `${lines.join("\n")}\n`; // Some providers join the blocks with nothing between.
  };
}
