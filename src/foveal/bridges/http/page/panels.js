/** The result in its four forms. */

/** @import { Analysis, Observation } from "../../../../../adapters/typescript/src/schema.js" */
import { byId, make, reveal } from "./dom.js";
import { dataOf, describe, inOrder, MEANINGS, swatchesOf, tones } from "./facts.js";

const tabs = [...byId("result-card").querySelectorAll("button")].filter(
  (button) => button.role === "tab",
);
const panelOf = (/** @type {Element} */ tab) => byId(tab.getAttribute("aria-controls") ?? "");

export function clearPanels() {
  for (const id of ["remarks", "observations", "keys", "context", "text", "json"]) {
    byId(id).replaceChildren();
  }
}

/**
 * @param {Analysis} analysis
 * @param {(seen: Observation) => void} onChoose
 * @param {(seen: Observation) => void} onZoom
 */
export function fillPanels({ evidence, context, text }, onChoose, onZoom) {
  byId("remarks").replaceChildren(
    ...(evidence.answer ? [make("p", "notice", evidence.answer)] : []),
    ...(evidence.claims ?? []).map(({ text, status, measured }) => {
      const instead = measured ? ` The pixels read “${measured}”.` : "";
      return make("p", `hint key ${status}`, `“${text}” is ${status}.${instead}`);
    }),
    make("p", "hint", evidence.summary),
    ...evidence.uncertainties.map((doubt) => make("p", "notice doubt", doubt)),
  );
  const toneOf = tones(evidence);
  const rows = inOrder(evidence).map((seen) => {
    const fact = make(
      "button",
      `fact ${toneOf(seen)}`,
      make("span", `words of-${seen.kind}`, ...swatchesOf(seen), seen.text || `(${seen.kind})`),
      make("span", "hint", describe(seen, evidence.matches)),
    );
    for (const event of ["click", "focus"]) fact.addEventListener(event, () => onChoose(seen));
    const zoom = make("button", "zoom", "Zoom");
    zoom.addEventListener("click", () => onZoom(seen));
    const row = make("li", "", fact, ...(seen.box ? [zoom] : []), ...dataOf(seen));
    row.dataset.id = seen.id;
    return row;
  });
  byId("observations").replaceChildren(...rows);
  const used = new Set(evidence.observations.map(toneOf));
  const keys = [...MEANINGS].filter(([tone]) => used.has(tone));
  byId("keys").replaceChildren(...keys.map(([tone, said]) => make("span", `key ${tone}`, said)));
  byId("context").replaceChildren(...context.split(/(?<=\n)/).map((s) => make("span", "", s)));
  byId("text").textContent = text;
  byId("json").textContent = JSON.stringify(evidence, null, 2);
}

/**
 * Marks an observation in the list, and the lines of the context that quote it.
 * @param {Observation} seen
 */
export function lightFact(seen) {
  for (const row of byId("observations").querySelectorAll("li")) {
    if (row.classList.toggle("lit", row.dataset.id === seen.id)) reveal(byId("evidence"), row);
  }
  const box = `box: [${seen.box?.join(", ")}]`;
  for (const line of byId("context").children) {
    const words = line.textContent;
    const quotes = /^ *[|?*] /.test(words) && seen.text !== "" && words.includes(seen.text);
    if (line.classList.toggle("lit", quotes || words.includes(box))) reveal(byId("context"), line);
  }
}

export function watchTabs() {
  const copy = byId("copy");
  let current = tabs[0];
  const select = (/** @type {HTMLButtonElement} */ chosen) => {
    current = chosen;
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      panelOf(tab).hidden = tab !== chosen;
    }
    copy.hidden = chosen === tabs[0];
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
      await navigator.clipboard.writeText(panelOf(current).textContent);
      byId("status").textContent = "Copied.";
    } catch {
      // Over plain HTTP, only a page on this machine may use the clipboard.
      getSelection()?.selectAllChildren(panelOf(current));
      byId("status").textContent = "Selected. Copy it with the keyboard.";
    }
  });
}
