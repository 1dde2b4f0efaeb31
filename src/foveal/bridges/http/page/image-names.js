/** Names images as a person would, where the evidence says `img_5`. */

/** @import { Evidence, ImageInfo } from "./types.js" */

const LEADING_IDS = /^(img_\d+(?:, img_\d+)*): (.*)$/s;
/** The evidence hangs these on the last page that was read. */
const ABOUT_THE_FILE = /^(Not read:|The file ends|Time ran out)/;

/**
 * @param {Evidence} evidence
 * @param {File[]} files
 */
export function imageNames({ images, observations }, files) {
  const isCompared = images[0].comparedAs || observations.some((seen) => seen.change);
  const isAPair = files.length === 2 && isCompared;
  const sides = images[0].comparedAs ? ["Mock-up", "Build"] : ["Before", "After"];
  let file = -1;
  return new Map(
    images.map((image, index) => {
      const isNext = image.sha256 !== images[index - 1]?.sha256 || image.page === images[0].page;
      file = Math.min(file + Number(isNext), files.length - 1);
      const owner = isAPair ? sides[file] : files.length > 1 && files[file].name;
      const name = [owner, nameOfPart(image)].filter(Boolean).join(": ");
      return [image.id, name || files[file].name];
    }),
  );
}

/** @param {ImageInfo} image */
export const nameOfFrame = ({ time, page }) => `${time?.toFixed(1)} s, frame ${page}`;

/** @param {ImageInfo} image */
function nameOfPart(image) {
  if (typeof image.time === "number") return nameOfFrame(image);
  return image.page && `Page ${image.page} of ${image.pageCount}`;
}

/**
 * Names the images that a note begins with, unless it is about them all.
 * @param {string} note
 * @param {Map<string, string>} names
 */
export function withImageNames(note, names) {
  const [, listed, sentence] = LEADING_IDS.exec(note) ?? [];
  if (!listed) return note;
  const ids = listed.split(", ");
  if (ids.length === names.size || ABOUT_THE_FILE.test(sentence)) return sentence;
  return `${ids.map((id) => names.get(id)).join("; ")}: ${sentence}`;
}
