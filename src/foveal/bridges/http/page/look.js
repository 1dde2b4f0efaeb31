/** The main view: take an image, ask about it, and show the result. */

/** @import { Analysis, ImageInfo, Observation } from "../../../../../adapters/typescript/src/schema.js" */
import { call, messageOf, Refusal } from "./api.js";
import { byId, offer, typed } from "./dom.js";
import { clearPanels, fillPanels, lightFact, watchTabs } from "./panels.js";
import { drawStage, lightBox, NORM, watchStage } from "./stage.js";
import { fillTimeline } from "./timeline.js";

const ZOOM_MARGIN = 6;
const SECOND = 1000;

const form = typed("ask", HTMLFormElement);
const picker = typed("file", HTMLInputElement);
const secondPicker = typed("second-file", HTMLInputElement);
const regionField = typed("region", HTMLInputElement);
const sheets = typed("sheet", HTMLSelectElement);
const picture = typed("picture", HTMLImageElement);

/** @type {File[]} */
let files = [];
/** @type {Analysis | undefined} */
let analysis;
/** @type {ImageInfo | undefined} */
let shown;
let latest = new AbortController();

export async function startLooking() {
  watchIntake();
  watchTabs();
  watchStage(
    (id) => choose(analysis?.evidence.observations.find((seen) => seen.id === id)),
    lookCloser,
  );
  for (const asking of [form, byId("closer")]) {
    asking.addEventListener("submit", (event) => {
      event.preventDefault();
      analyze();
    });
  }
  byId("whole").addEventListener("click", () => {
    lookCloser([]);
    regionField.focus({ preventScroll: true });
  });
  sheets.addEventListener("change", () => showImage(sheets.value));

  const { components } = await (await call("openapi.json")).json();
  for (const select of form.querySelectorAll("select")) {
    const field = components.schemas.Request.properties[select.name];
    offer(select, field.enum, field.default);
  }
}

function watchIntake() {
  for (const id of ["pick", "pick-another"]) {
    byId(id).addEventListener("click", () => picker.click());
  }
  picker.addEventListener("change", () => {
    take(picker.files);
    picker.value = "";
  });
  byId("pick-second").addEventListener("click", () => secondPicker.click());
  secondPicker.addEventListener("change", () => {
    const [second] = secondPicker.files ?? [];
    if (second) {
      form.mode.value = "compare";
      take([files[0], second]);
    }
    secondPicker.value = "";
  });
  document.addEventListener("paste", (event) => {
    // Office programs copy a picture of the text along with the text.
    const isTyping =
      event.target instanceof HTMLInputElement && event.clipboardData?.getData("text");
    if (!isTyping && take(event.clipboardData?.files)) event.preventDefault();
  });
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (take(event.dataTransfer?.files)) event.preventDefault();
  });
}

/** @param {FileList | File[] | null | undefined} given */
function take(given) {
  if (!given?.length) return false;
  files = [...given];
  if (files.length < 2 && form.mode.value === "compare") form.mode.value = "auto";
  analysis = shown = undefined;
  regionField.value = form.pages.value = "";
  clearPanels();
  for (const id of ["welcome", "frame", "sheet", "whole", "pages-field"]) byId(id).hidden = true;
  byId("workspace").hidden = false;
  byId("file-name").textContent = files.map((file) => file.name).join(", ");
  location.hash = "look";
  analyze();
  return true;
}

/** @param {number[]} region empty for the whole image */
function lookCloser(region) {
  const inside = region.map((edge) => Math.min(Math.max(edge, 0), NORM));
  regionField.value = inside.map((edge) => Number(edge.toFixed(1))).join(", ");
  analyze();
}

async function analyze() {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  const body = new FormData(form);
  for (const file of files) body.append("images", file);
  body.set("region", regionField.value.trim());
  if (regionField.value && shown?.page && !body.get("pages")) body.set("pages", `${shown.page}`);

  const start = performance.now();
  report("Reading…", "", true);
  const clock = setInterval(() => {
    byId("status").textContent =
      `Reading, ${Math.round((performance.now() - start) / SECOND)} s so far…`;
  }, SECOND);
  try {
    const response = await call("v1/vision/analyze?format=all", { method: "POST", body, signal });
    present(await response.json());
    const seconds = ((performance.now() - start) / SECOND).toFixed(1);
    report(analysis?.evidence.cache.hit ? "From the store." : `Read in ${seconds} s.`);
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Refusal && error.partial) present(error.partial);
    report("", messageOf(error));
  } finally {
    clearInterval(clock);
  }
}

/** @param {string} status */
function report(status, problem = "", isBusy = false) {
  byId("status").textContent = status;
  byId("problem").textContent = problem;
  byId("problem").hidden = !problem;
  byId("workspace").ariaBusy = String(isBusy);
}

/** @param {Analysis} result */
function present(result) {
  analysis = result;
  const { images, task, observations, matches } = result.evidence;
  const isAPair = images.length === 2 && observations.some((seen) => seen.change);
  fillPanels(result, choose, ({ box }) => {
    lookCloser(box?.map((edge, index) => edge + (index < 2 ? -ZOOM_MARGIN : ZOOM_MARGIN)) ?? []);
    regionField.focus({ preventScroll: true });
  });
  fillTimeline(result.evidence, (page) => {
    const keyFrame = images.find((image) => image.page === page);
    if (keyFrame) return showImage(keyFrame.id);
    form.pages.value = `${page}`;
    analyze();
  });
  sheets.replaceChildren(
    ...images.map(({ id, page, pageCount, time }, index) => {
      if (typeof time === "number") return new Option(`${time.toFixed(1)} s, frame ${page}`, id);
      if (isAPair) return new Option(index ? "After" : "Before", id);
      return new Option(page ? `Page ${page} of ${pageCount}` : `Image ${index + 1}`, id);
    }),
  );
  sheets.hidden = images.length < 2 && !images[0].page;
  byId("pages-field").hidden = !images.some((image) => (image.pageCount ?? 1) > 1);
  byId("whole").hidden = !task.region;
  const best = observations.find((seen) => seen.id === matches[0]);
  const changed = observations.findLast((seen) => seen.change);
  showImage(best?.imageId ?? images.find(isShown)?.id ?? changed?.imageId ?? images[0].id);
}

/** @param {ImageInfo} image */
const isShown = (image) => image.sha256 === shown?.sha256 && image.page === shown.page;

/** @param {Observation | undefined} seen */
function choose(seen) {
  if (!seen) return;
  if (seen.imageId !== shown?.id) showImage(seen.imageId);
  lightFact(seen);
  lightBox(seen.id);
}

/** @param {string} id */
function showImage(id) {
  const image = analysis?.evidence.images.find((one) => one.id === id);
  if (!analysis || !image) return;
  const isNew = !isShown(image);
  shown = image;
  sheets.value = id;
  drawStage(image, analysis.evidence);
  if (isNew) loadPicture(image);
}

/**
 * The server's pixels are the ones that were read, and a browser cannot draw a PDF or a HEIC.
 * @param {ImageInfo} image
 */
async function loadPicture(image) {
  byId("frame").hidden = true;
  const pixels = await call(`v1/images/${image.sha256}?page=${image.page ?? 1}`).then(
    (response) => response.blob(),
    () => files[Math.min(sheets.selectedIndex, files.length - 1)], // The store may be off.
  );
  if (!isShown(image)) return;
  URL.revokeObjectURL(picture.src);
  picture.src = URL.createObjectURL(pixels);
  byId("frame").hidden = false;
}
