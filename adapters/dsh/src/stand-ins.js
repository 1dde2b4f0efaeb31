import { createHash } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { dataUrl } from "./attachments.js";
import { messageOf } from "./guard.js";
import { ownPath } from "./home.js";
import { NotStartedError } from "./reader.js";

const KEPT_IN_MEMORY = 512;

/**
 * The text that a model gets in place of an image. For one message it never changes, even across
 * restarts, so the provider's prompt cache holds. An image pasted anew is read under new settings.
 * @param {HostContext} ctx
 * @param {import("./reader.js").Reader} reader
 */
export function standIns(ctx, reader) {
  /** Those that are not on disk. @type {Map<string, string>} */
  const unsaved = new Map();

  /** @param {Attachment} attachment @param {string} replay @param {Paste} paste */
  async function read(attachment, replay, { signal, isNew, waited }) {
    const path = ownPath("stand-ins-v1", createHash("sha256").update(replay).digest("hex"));
    const known = (await readFile(path, "utf8").catch(() => "")) || unsaved.get(path);
    if (known) return known;
    let text;
    let isFinal = true;
    try {
      const images = [await dataUrl(ctx, attachment, signal)];
      text = await reader.read("vision_analyze", { images }, { signal, replay, pasted: waited });
    } catch (error) {
      signal?.throwIfAborted();
      text = `It could not be read, so do not guess what it shows. ${messageOf(error)}`;
      // An older message may have its real text in Foveal's store, where 0.2.0 kept it.
      isFinal = isNew;
      if (!isFinal && error instanceof NotStartedError) return text;
    }
    const saved = isFinal && (await saveOnce(path, text).catch(() => ""));
    if (saved) return saved;
    unsaved.set(path, text);
    if (unsaved.size > KEPT_IN_MEMORY) unsaved.delete([...unsaved.keys()][0]);
    return text;
  }

  /** @param {Attachment} attachment @param {Message} message @param {Paste} paste */
  return async (attachment, message, paste) => {
    const { attachmentId: id, width, height, mediaType, bytes } = attachment;
    const lines = [
      `[Image attachment:${id}, ${width}x${height}, ${mediaType}, ${bytes} bytes]`,
      await read(attachment, `dsh ${message.id} ${id}`, paste),
    ];
    // Titles and summaries are written without tools.
    if (!paste.purpose) {
      lines.push(
        `To ask more or look closer, call ${reader.toolName} with images: ["attachment:${id}"] ` +
          "and an instruction or a region.",
      );
    }
    return `${lines.join("\n")}\n`; // Some providers join the blocks with nothing between.
  };
}

/**
 * Writes the file whole unless it exists, and returns what it then holds.
 * @param {string} path @param {string} text
 */
async function saveOnce(path, text) {
  // Without a pause, since a turn and its title may both have read the image.
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.${process.pid}`, text, { mode: 0o600 });
    renameSync(`${path}.${process.pid}`, path);
  }
  return readFile(path, "utf8");
}
