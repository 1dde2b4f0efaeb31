/** Fetches and shows the pixels of one image, page or frame. */

/** @import { ImageInfo } from "./types.js" */
import { call, messageOf } from "./api.js";
import { byId, say, typed } from "./dom.js";
import { setStage } from "./stage.js";

const picture = typed("picture", HTMLImageElement);

/** @type {ImageInfo | undefined} */
let shown;
let loading = new AbortController();

export const shownPage = () => shown?.page;

/** @param {ImageInfo} image */
export const isShown = (image) => image.sha256 === shown?.sha256 && image.page === shown.page;

/**
 * Shows a file before it has been read, if the browser can draw it.
 * @param {File} file
 */
export async function preview(file) {
  byId("frame").hidden = true;
  draw(file);
  const isDrawn = await picture.decode().then(
    () => true,
    () => false,
  );
  if (isDrawn && !shown) setStage({ width: picture.naturalWidth, height: picture.naturalHeight });
}

/**
 * The server's pixels are the ones that were read, and a browser cannot draw a PDF or a HEIC.
 * @param {ImageInfo} image
 * @param {File[]} files sent again if the store does not hold the image
 */
export async function showPicture(image, files) {
  if (isShown(image)) return;
  // A preview is of this very image, and can stay until its place is taken.
  picture.hidden = shown !== undefined || !picture.naturalWidth;
  shown = image;
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  const [sha256, page] = [image.sha256, image.page ?? 1];
  const body = new FormData();
  for (const file of files) body.append("images", file);
  try {
    const response = await call(`v1/images/${sha256}?page=${page}`, { signal }).catch(() =>
      call(`page-api/picture?sha256=${sha256}&page=${page}`, { method: "POST", body, signal }),
    );
    draw(await response.blob());
  } catch (error) {
    if (signal.aborted) return;
    shown = { ...image, sha256: "" }; // So that it is fetched again.
    say(`The picture cannot be shown. ${messageOf(error)}`);
  }
}

/** @param {Blob} pixels */
function draw(pixels) {
  URL.revokeObjectURL(picture.src);
  picture.src = URL.createObjectURL(pixels);
  picture.hidden = false;
}
