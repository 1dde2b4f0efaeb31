// Starts a program's page, and waits until it has stopped changing.
import { descendants } from "./tree.js";

const STILL_FRAMES = 4;
const MOST_FRAMES = 600;

/**
 * @param {string | null} module
 * @param {unknown} data
 * @param {string[]} fonts
 */
export async function start(module, data, fonts) {
  // Editors and charts measure text once, so the fonts must come first.
  const faces = [...document.fonts].filter((face) => fonts.includes(face.family.replace(/"/g, "")));
  await Promise.all(faces.map((face) => face.load()));
  if (module) await (await import(`/programs/${module}`)).default(data);
  let last = "";
  for (let frame = 0, still = 0; still < STILL_FRAMES; frame++) {
    if (frame === MOST_FRAMES) throw new Error("the page never stopped changing");
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
    const now = snapshot();
    still = now === last ? still + 1 : 0;
    last = now;
  }
}

/** Ends running transitions, and returns the markup, shadow trees included. */
function snapshot() {
  const roots = descendants(document.body).flatMap((element) => element.shadowRoot ?? []);
  for (const animation of [document, ...roots].flatMap((root) => root.getAnimations())) {
    if (animation.effect?.getComputedTiming().endTime === Infinity) animation.cancel();
    else animation.finish();
  }
  return [document.body, ...roots].map((root) => root.innerHTML).join();
}
