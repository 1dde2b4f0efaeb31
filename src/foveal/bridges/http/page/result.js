/** The result in view: which of its images is shown, and what is chosen in it. */

/** @import { Evidence, ImageInfo, ResultView } from "./types.js" */
import { byId, typed } from "./dom.js";
import { lightRow, revealImage } from "./evidence.js";
import { isFinding } from "./facts.js";
import { imageNames, nameOfFrame } from "./image-names.js";
import { clearPanels, fillPanels, lightContext, watchTabs } from "./panels.js";
import { isShown, showPicture } from "./picture.js";
import { clearBoxes, drawBoxes, lightBox, revealBox, setStage, watchStage } from "./stage.js";
import { eventsOf, fillTimeStrip } from "./timeline.js";

const ZOOM_MARGIN = 6;

const sheets = typed("sheet", HTMLSelectElement);
/** Stands in the list of images for a frame of a recording that is no key frame. */
const otherFrame = new Option();

/** @type {Evidence | undefined} */
let evidence;
/** @type {File[]} */
let files = [];
/** @type {(region: number[]) => void} */
let lookCloser;

/** @param {(region: number[]) => void} onRegion */
export function watchResult(onRegion) {
  lookCloser = onRegion;
  watchTabs();
  watchStage(choose, onRegion);
  sheets.addEventListener("change", () => {
    showImage(imageOf(sheets.value));
    revealImage(sheets.value);
  });
}

/**
 * @param {ResultView} view
 * @param {File[]} sent
 */
export function present(view, sent) {
  [evidence, files] = [view.evidence, sent];
  const { images, task, observations, matches } = evidence;
  const names = imageNames(evidence, files);
  fillPanels(view, names, { choose, zoom });
  fillTimeStrip(evidence, choose);
  sheets.replaceChildren(...images.map(({ id }) => new Option(names.get(id), id)));
  sheets.hidden = images.length < 2 && !images[0].page;
  byId("pages-field").hidden = !images.some((image) => (image.pageCount ?? 1) > 1);
  byId("whole").hidden = !task.region;

  const best = observations.find((seen) => seen.id === matches[0]);
  const finding = observations.findLast(isFinding);
  showImage(imageOf((best ?? finding)?.imageId) ?? images.find(isShown) ?? images[0]);
  if (best) revealBox(best.id)?.scrollIntoView({ block: "nearest" });
}

/** Takes away all but the picture, so that nothing passes for the answer to another question. */
export function withdraw() {
  evidence = undefined;
  sheets.hidden = byId("time-strip").hidden = true;
  clearPanels();
  clearBoxes();
}

/** @param {string} id of an observation, a pane or an event */
function choose(id) {
  const seen = evidence?.observations.find((one) => one.id === id);
  const event = evidence && eventsOf(evidence).find((one) => one.id === id);
  const image = event ? frameOf(event) : imageOf(boxed(id)?.imageId);
  if (image && !isShown(image)) showImage(image);
  if (seen) lightContext(seen);
  lightRow(id);
  lightBox(id);
}

/** @param {string} id */
function zoom(id) {
  choose(id);
  const box = boxed(id)?.box ?? [];
  lookCloser(box.map((edge, index) => edge + (index < 2 ? -ZOOM_MARGIN : ZOOM_MARGIN)));
  byId("region").focus({ preventScroll: true });
}

/** @param {string} id */
const boxed = (id) =>
  [...(evidence?.observations ?? []), ...(evidence?.panes ?? [])].find((one) => one.id === id);

/** @param {string | undefined} id */
const imageOf = (id) => evidence?.images.find((image) => image.id === id);

/** @param {{ imageId: string, page: number, time: number }} event */
function frameOf({ imageId, page, time }) {
  const first = imageOf(imageId);
  const keyFrame = evidence?.images.find((f) => f.sha256 === first?.sha256 && f.page === page);
  return keyFrame ?? (first && { ...first, id: "", page, time });
}

/** @param {ImageInfo | undefined} image */
function showImage(image) {
  if (!evidence || !image) return;
  otherFrame.remove();
  if (!image.id) sheets.add(Object.assign(otherFrame, { value: "", text: nameOfFrame(image) }));
  sheets.value = image.id;
  setStage(image, evidence.task.region);
  drawBoxes(image, evidence);
  showPicture(image, files);
}
