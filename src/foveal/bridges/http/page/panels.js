/** The result in its four forms. */

/** @import { Actions, Observation, ResultView } from "./types.js" */
import { byId, make, reveal, say, typed } from "./dom.js";
import { fillEvidence } from "./evidence.js";
import { MEANINGS, tones } from "./facts.js";
import { withImageNames } from "./image-names.js";

const copy = typed("copy", HTMLButtonElement);
const tabs = [...byId("result-card").querySelectorAll("button")].filter(
  (button) => button.role === "tab",
);
const panelOf = (/** @type {Element} */ tab) => byId(tab.getAttribute("aria-controls") ?? "");

let current = tabs[0];
/**
 * What Copy gives for each panel.
 * @type {Record<string, string>}
 */
let copies = {};

export function clearPanels() {
  for (const id of ["remarks", "observations", "keys", "context", "text", "json"]) {
    byId(id).replaceChildren();
  }
  offerCopy({});
}

/**
 * @param {ResultView} view
 * @param {Map<string, string>} names of the images
 * @param {Actions} actions
 */
export function fillPanels(view, names, actions) {
  const { evidence, context, text, notes } = view;
  byId("remarks").replaceChildren(
    ...(evidence.answer ? [make("p", "notice", evidence.answer)] : []),
    ...(evidence.claims ?? []).map(({ text, status, measured }) => {
      const instead = measured ? ` The pixels read “${measured}”.` : "";
      return make("p", `hint key ${status}`, `“${text}” is ${status}.${instead}`);
    }),
    make("p", "hint", evidence.summary),
    ...notes.map((note) => make("p", "notice doubt", withImageNames(note, names))),
  );
  fillEvidence(view, names, actions);
  const used = new Set(evidence.observations.map(tones(evidence)));
  const keys = [...MEANINGS].filter(([tone]) => used.has(tone));
  byId("keys").replaceChildren(...keys.map(([tone, said]) => make("span", `key ${tone}`, said)));
  byId("context").replaceChildren(...context.split(/(?<=\n)/).map((s) => make("span", "", s)));
  fillText(view, names);
  const json = JSON.stringify(evidence, null, 2);
  byId("json").textContent = json;
  byId("evidence").scrollTop = 0;
  offerCopy({ context, text, json });
}

/**
 * @param {ResultView} view
 * @param {Map<string, string>} names
 */
function fillText({ lines }, names) {
  const parts = lines.flatMap(({ imageId, text, isDoubtful }, index) => {
    const line = isDoubtful ? make("mark", "", text) : text;
    const isFirst = names.size > 1 && imageId !== lines[index - 1]?.imageId;
    return [...(isFirst ? [make("h2", "", names.get(imageId) ?? "")] : []), line, "\n"];
  });
  if (lines.some((line) => line.isDoubtful)) {
    parts.unshift(make("p", "hint", "Lines marked ? are doubtful. Check them against the image."));
  }
  byId("text").replaceChildren(
    ...(parts.length ? parts : [make("p", "hint", "No text was read.")]),
  );
}

/**
 * Marks the lines of the context that quote an observation.
 * @param {Observation} seen
 */
export function lightContext(seen) {
  const box = `box: [${seen.box?.join(", ")}]`;
  for (const line of byId("context").children) {
    const words = line.textContent;
    const quotes = /^ *[|?*] /.test(words) && seen.text !== "" && words.includes(seen.text);
    if (line.classList.toggle("lit", quotes || words.includes(box))) reveal(byId("context"), line);
  }
}

export function watchTabs() {
  const select = (/** @type {HTMLButtonElement} */ chosen) => {
    current = chosen;
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      panelOf(tab).hidden = tab !== chosen;
    }
    offerCopy(copies);
    chosen.focus();
  };
  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => select(tab));
    tab.addEventListener("keydown", ({ key }) => {
      const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
      if (step) select(tabs[(index + step) % tabs.length]);
    });
  });
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(copies[panelOf(current).id]);
      say("Copied.");
    } catch {
      // Over plain HTTP, only a page on this machine may use the clipboard.
      getSelection()?.selectAllChildren(panelOf(current));
      say("Selected. Copy it with the keyboard.");
    }
  });
}

/** @param {Record<string, string>} texts */
function offerCopy(texts) {
  copies = texts;
  copy.hidden = current === tabs[0];
  copy.disabled = !copies[panelOf(current).id];
}
