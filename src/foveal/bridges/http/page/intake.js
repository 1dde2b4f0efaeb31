/** The ways to give the page a file: choosing, dropping and pasting. */

import { byId, typed } from "./dom.js";

const MEGABYTE = 2 ** 20;

/**
 * @param {(files: File[]) => void} onFiles
 * @param {(files: File[]) => void} onSecond for a file to compare the first with
 */
export function watchIntake(onFiles, onSecond) {
  watchPicker("file", ["pick", "pick-another"], onFiles);
  watchPicker("second-file", ["pick-second"], onSecond);
  const take = (/** @type {Event} */ event, /** @type {DataTransfer | null} */ data) => {
    if (!data?.files.length) return;
    event.preventDefault();
    onFiles([...data.files]);
  };
  document.addEventListener("paste", (event) => {
    // Office programs copy a picture of the text along with the text.
    const isTyping =
      event.target instanceof HTMLInputElement && event.clipboardData?.getData("text");
    if (!isTyping) take(event, event.clipboardData);
  });
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    take(event, event.dataTransfer);
  });
}

/**
 * Copies a file. A browser reads the original anew for each upload, and fails once it has moved.
 * @param {File} file
 * @param {number} [mostBytes]
 */
export async function copyOf(file, mostBytes = Infinity) {
  if (file.size > mostBytes) {
    throw new Error(`It is over the limit of ${mostBytes / MEGABYTE} MB. Give a smaller file.`);
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("The browser cannot open it. If it is a folder, give a file in it.");
  });
  return new File([bytes], file.name, { type: file.type });
}

/**
 * @param {string} id
 * @param {string[]} buttons
 * @param {(files: File[]) => void} onFiles
 */
function watchPicker(id, buttons, onFiles) {
  const picker = typed(id, HTMLInputElement);
  for (const name of buttons) byId(name).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) onFiles([...picker.files]);
    picker.value = "";
  });
}
