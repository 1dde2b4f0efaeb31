/** The main view: sends the files with the question, and follows the request to its end. */

/** @import { ResultView, Update } from "./types.js" */
import { call, jsonLines, messageOf } from "./api.js";
import { byId, offer, say, typed } from "./dom.js";
import { copyOf, watchIntake } from "./intake.js";
import { preview, shownPage } from "./picture.js";
import { present, watchResult, withdraw } from "./result.js";
import { largestFile, showSettings } from "./settings.js";
import { NORM } from "./stage.js";

const SECOND = 1000;
const ENDED_EARLY = "The server stopped before it had answered. Ask again.";

const form = typed("ask", HTMLFormElement);
const regionField = typed("region", HTMLInputElement);

/**
 * The files in view. Others take their place only once something of them has been read.
 * @type {File[]}
 */
let files = [];
/** The question and mode that the result in view answers. */
let answered = "";
/** @type {AbortController | undefined} */
let running;
/**
 * New files that are still being read.
 * @type {File[] | undefined}
 */
let arriving;

export async function startLooking() {
  watchIntake(
    (given) => take(given, given.length < 2 && form.mode.value === "compare" ? "auto" : undefined),
    ([second]) => {
      const mode = form.mode.value === "design" ? "design" : "compare";
      take([(arriving ?? files)[0], second], mode);
    },
  );
  watchResult(lookCloser);
  for (const asking of [form, byId("closer")]) {
    asking.addEventListener("submit", (event) => {
      event.preventDefault();
      analyze(arriving ?? files, asked());
    });
  }
  byId("whole").addEventListener("click", () => {
    lookCloser([]);
    regionField.focus({ preventScroll: true });
  });
  byId("cancel").addEventListener("click", () => {
    running?.abort();
    byId("send").focus();
  });

  const { components } = await (await call("openapi.json")).json();
  for (const select of form.querySelectorAll("select")) {
    const field = components.schemas.Request.properties[select.name];
    offer(select, field.enum, field.default);
  }
}

/**
 * @param {File[]} given
 * @param {string} [mode]
 */
function take(given, mode) {
  const fields = new FormData(form);
  fields.delete("pages");
  if (mode) fields.set("mode", mode);
  location.hash = "look";
  if (!files.length) {
    showWorkspace(given);
    preview(given[0]);
  }
  analyze(given, fields);
}

/** @param {number[]} region empty for the whole image */
function lookCloser(region) {
  const inside = region.map((edge) => Math.min(Math.max(edge, 0), NORM));
  regionField.value = inside.map((edge) => Number(edge.toFixed(1))).join(", ");
  analyze(files.length ? files : (arriving ?? []), asked());
}

function asked() {
  const fields = new FormData(form);
  const page = shownPage();
  fields.set("region", regionField.value.trim());
  if (fields.get("region") && page && !fields.get("pages")) fields.set("pages", `${page}`);
  return fields;
}

/**
 * @param {File[]} given
 * @param {FormData} fields
 */
async function analyze(given, fields) {
  running?.abort();
  const request = new AbortController();
  running = request;
  const isNew = given !== files;
  arriving = isNew ? given : undefined;
  const question = JSON.stringify([fields.get("mode"), fields.get("instruction")]);
  const names = namesOf(given.filter((file) => !files.includes(file)));
  const clock = startClock(`Reading ${names}`.trim());
  let [hasResult, status, problem] = [false, "", ENDED_EARLY];
  showBusy(true);
  try {
    const sent = isNew ? await Promise.all(given.map((one) => copyOf(one, largestFile()))) : given;
    const show = (/** @type {ResultView} */ view) => {
      if (sent !== files) adopt(sent, fields);
      [hasResult, answered] = [true, question];
      present(view, sent);
      byId("workspace").classList.remove("stale");
    };
    for await (const update of updates(sent, fields, request.signal)) {
      if (request.signal.aborted) break;
      const view = update.result ?? update.measured;
      if (update.settings) showSettings(update.settings);
      if (update.progress) clock.tell(`Reading the recording, ${percent(update.progress)}`);
      if (update.measured) clock.tell("Measured. Waiting for the model");
      if (view) show(view);
      if (update.result) {
        status = view?.evidence.cache.hit ? "From the store." : `Read in ${clock.seconds(1)} s.`;
      }
      if (update.result || update.problem) problem = update.problem ?? "";
    }
  } catch (error) {
    problem = messageOf(error);
  } finally {
    clock.stop();
  }
  if (running !== request) return;
  if (request.signal.aborted) {
    [status, problem] = [hasResult ? "Cancelled. This is what was measured." : "Cancelled.", ""];
  }
  if (!hasResult && isNew) showWorkspace(files);
  else if (!hasResult && question !== answered) withdraw();
  running = arriving = undefined;
  showBusy(false, problem && isNew && !hasResult ? `${names} was not read. ${problem}` : problem);
  say(status);
}

/**
 * @param {File[]} sent
 * @param {FormData} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Update>}
 */
async function* updates(sent, body, signal) {
  for (const file of sent) body.append("images", file);
  yield* jsonLines(await call("page-api/analyze", { method: "POST", body, signal }));
}

/**
 * Makes new files the ones in view, with the fields that they were read under.
 * @param {File[]} sent
 * @param {FormData} fields
 */
function adopt(sent, fields) {
  [files, arriving] = [sent, undefined];
  regionField.value = `${fields.get("region") ?? ""}`;
  form.pages.value = fields.get("pages") ?? "";
  if (fields.get("mode")) form.mode.value = fields.get("mode");
  showWorkspace(files);
}

/** @param {File[]} shown with none, the welcome comes back */
function showWorkspace(shown) {
  byId("welcome").hidden = shown.length > 0;
  byId("workspace").hidden = shown.length === 0;
  byId("file-name").textContent = namesOf(shown);
}

/** @param {boolean} isBusy */
function showBusy(isBusy, problem = "") {
  byId("cancel").hidden = !isBusy;
  byId("workspace").classList.toggle("stale", isBusy);
  byId("problem").textContent = problem;
  byId("problem").hidden = !problem;
  if (problem) byId("problem").scrollIntoView({ block: "nearest" });
}

/**
 * Says what is going on, and for how long. A screen reader is told only the former.
 * @param {string} doing
 */
function startClock(doing) {
  const start = performance.now();
  const seconds = (digits = 0) => ((performance.now() - start) / SECOND).toFixed(digits);
  const tell = (/** @type {string} */ what) => say(`${what}…`);
  const timer = setInterval(() => {
    byId("elapsed").textContent = `${seconds()} s`;
  }, SECOND);
  const stop = () => {
    clearInterval(timer);
    byId("elapsed").textContent = "";
  };
  tell(doing);
  return { seconds, tell, stop };
}

const namesOf = (/** @type {File[]} */ some) => some.map(({ name }) => name).join(", ");
const percent = (/** @type {number} */ share) => share.toLocaleString("en", { style: "percent" });
