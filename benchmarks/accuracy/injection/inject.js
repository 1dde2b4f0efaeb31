// Mends a corpus page's contrast, lists the defects that it still has, and may inject one of each
// kind. It runs as the `change` of `corpus.rendering.render`, so it is all one function.
/** @import { Box, Glyph } from "../../../corpus/labeller/types.js" */
/** @typedef {{ glyphs: Glyph[], box: Box, element: HTMLElement, em: number }} Run */

/** @param {{ rolls: number[], injects: boolean, rows: string | null }} options */
export default async function change({ rolls, injects, rows }) {
  const load = (/** @type {string} */ name) => import(`/labeller/${name}.js`);
  const { area, boxOf, centre, height, intersection, union, width } = await load("boxes");
  const { painted, rgba } = await load("colour");
  const { glyphsIn } = await load("glyphs");
  const { DISABLED, runsOf } = await load("lines");
  const { ancestors, children, closest, descendants, style } = await load("tree");
  const { findCovers, sight } = await load("visibility");

  const between = (/** @type {number} */ low, /** @type {number} */ high) =>
    low + (high - low) * (rolls.pop() ?? 0.5);
  /** @type {<T>(items: T[]) => T | undefined} */
  const pick = (items) => items[Math.floor(between(0, items.length))];
  /** @type {(box: Box, by: number) => Box} */
  const grown = ([x1, y1, x2, y2], by) => [x1 - by, y1 - by, x2 + by, y2 + by];
  /** @param {Element} element @param {Record<string, string>} rules */
  function restyle(element, rules) {
    for (const [name, value] of Object.entries({ transition: "none", ...rules })) {
      /** @type {HTMLElement} */ (element).style.setProperty(name, value, "important");
    }
  }
  /** @param {string} tag @param {Box} box */
  function place(tag, box) {
    const element = document.body.appendChild(document.createElement(tag));
    element.style.cssText = `position: fixed; z-index: 99999; left: ${box[0]}px; top: ${box[1]}px;
      width: ${width(box)}px; height: ${height(box)}px`;
    return element;
  }
  /** Leaves an empty element, which the labeller returns as a pane. @type {(role: string, box: Box) => void} */
  const report = (role, box) => place("div", box).setAttribute("data-pane", role);

  /** @param {number[]} colour */
  function luminance(colour) {
    const [red, green, blue] = colour.map((level) =>
      level <= 10 ? level / 3294.6 : ((level / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }
  /** @param {number[]} one @param {number[]} other */
  function ratio(one, other) {
    const levels = [luminance(one) + 0.05, luminance(other) + 0.05];
    return Math.max(...levels) / Math.min(...levels);
  }
  /** The colour behind an element's text, which in a chart may be that of a bar.
   * @param {Element} element */
  function behind(element) {
    const isDrawn = element instanceof SVGElement;
    const [x, y] = centre(boxOf(element));
    const stack = isDrawn ? document.elementsFromPoint(x, y) : [];
    const isPainted = (/** @type {Element} */ each) =>
      style(each).fill !== "none" && rgba(style(each).fill)[3] * style(each).fillOpacity > 0;
    const bar = stack.find((each) => each.matches("path, rect") && isPainted(each));
    const { fill, fillOpacity } = bar ? style(bar) : { fill: "transparent", fillOpacity: 0 };
    return rgba(painted(element, fill, Number(fillOpacity)));
  }
  const needed = (/** @type {Glyph} */ { pen }) =>
    pen.size >= (pen.weight >= 700 ? 18.66 : 24) ? 3 : 4.5;
  const isOwed = (/** @type {Glyph} */ { text, sight, element }) =>
    /[\p{L}\p{N}]/u.test(text) && sight && !sight.dimmed && !closest(element, DISABLED);
  const isFaint = (/** @type {Glyph} */ glyph) =>
    isOwed(glyph) && ratio(rgba(glyph.pen.colour), behind(glyph.element)) < needed(glyph);
  /** The first colour on the way to `goal` that is good enough.
   * @param {Glyph} glyph @param {number[]} goal @param {(ratio: number) => boolean} suffices */
  function towards({ pen, element }, goal, suffices) {
    const steps = Array.from({ length: 41 }, (_, step) =>
      [0, 1, 2].map((i) => Math.round(goal[i] + (rgba(pen.colour)[i] - goal[i]) * (1 - step / 40))),
    );
    return `rgb(${steps.find((each) => suffices(ratio(each, behind(element)))) ?? steps[40]})`;
  }

  function mendContrast() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(
      "[data-mended]::placeholder { color: var(--mended) !important; opacity: 1 !important }",
    );
    const faint = glyphsIn(document.body, rows).filter(isFaint);
    for (const [element, glyph] of new Map(faint.map((/** @type {Glyph} */ g) => [g.element, g]))) {
      const goal = Array(3).fill(luminance(behind(element)) > 0.179 ? 0 : 255);
      const colour = towards(glyph, goal, (reached) => reached >= needed(glyph));
      restyle(element, { color: colour, fill: colour, "--mended": colour });
      element.setAttribute("data-mended", "");
      element.getRootNode().adoptedStyleSheets.push(sheet);
    }
  }

  /** Whether a box of a line or two cuts the glyph. A window's or a scrolled pane's edge may.
   * @param {Glyph} glyph */
  const isCutOff = ({ box, element, pen }) =>
    ancestors(element).some((/** @type {Element} */ each) => {
      const { overflow, textOverflow } = style(each);
      const share = area(intersection(box, boxOf(each))) / area(box);
      const isLow = height(boxOf(each)) < 3 * pen.size && textOverflow !== "ellipsis";
      return /hidden|clip/.test(overflow) && isLow && share > 0.2 && share < 0.8;
    });

  /** @param {Run[]} runs */
  function reportFaults(runs) {
    for (const run of runs) {
      const overlaps = (/** @type {Run} */ other) =>
        other !== run && area(intersection(grown(run.box, -2), grown(other.box, -2)));
      if (run.glyphs.some(isFaint)) report("own contrast", run.box);
      if (run.glyphs.some(isCutOff)) report("own clipped", run.box);
      if (runs.some(overlaps)) report("own overlap", run.box);
    }
  }

  /** Puts a run's words in an element of their own. @param {Run} run */
  function wrapped({ element }) {
    const span = document.createElement("x-run");
    const node = children(element).find((/** @type {Text} */ each) => each.data?.trim());
    node.replaceWith(span);
    span.append(node);
    return span;
  }
  /** Whether a run is all the text of an HTML element. @param {Run} run */
  function isPlain({ element, glyphs }) {
    const nodes = children(element).filter((/** @type {Node} */ each) => each instanceof Text);
    const texts = nodes.map((/** @type {Text} */ node) => node.data.trim()).filter(Boolean);
    const isWhole = texts.length === 1 && texts[0].length === glyphs.length;
    const isClear = glyphs.every((each) => each.element === element && !each.sight?.clipped);
    const isWords = /\p{L}{4}/u.test(texts[0] ?? "") && isOwed(glyphs[0]);
    return element instanceof HTMLElement && isWhole && isClear && isWords;
  }

  /** Sets of three or more like siblings in a row or a column, each with words or an icon. */
  function likeThings() {
    return descendants(document.body).flatMap((/** @type {Element} */ parent) => {
      const shown = [...parent.children].filter((each) => {
        const seen = each instanceof HTMLElement && sight(each);
        const hasInk = each.textContent?.trim() || each.querySelector("svg");
        return seen && hasInk && !seen.clipped && !seen.dimmed && !closest(each, rows);
      });
      const boxes = shown.map(boxOf);
      const agree = (/** @type {(box: Box) => number} */ of) =>
        boxes.every((box) => Math.abs(of(box) - of(boxes[0])) < 1);
      const isAlike = shown.every((each) => each.tagName === shown[0].tagName) && agree(height);
      const isRow = agree((box) => box[1]);
      const isColumn = agree((box) => box[0]) && shown.length > 3;
      if (shown.length < 3 || !isAlike || !(isRow || isColumn)) return [];
      return [{ shown, isRow }];
    });
  }

  /** @param {Run[]} runs */
  async function inject(runs) {
    /** @type {Box[]} */
    const taken = [];
    const isFree = (/** @type {Box} */ box) =>
      taken.every((other) => !area(intersection(grown(box, 12), other)));
    /** @param {string} kind @param {Box} box */
    function injected(kind, box) {
      taken.push(box);
      report(`injected ${kind}`, box);
    }
    const plain = runs.filter(isPlain);
    const freeRun = () => pick(plain.filter((run) => isFree(run.box)));

    // A table has a set in each row, and would be chosen nearly always.
    const sets = new Map(
      likeThings().map((/** @type {any} */ set) => [
        set.shown[0].tagName + set.shown[0].className,
        set,
      ]),
    );
    const set = pick([...sets.values()]);
    if (set) {
      const odd = /** @type {Element} */ (pick(set.shown));
      const by = Math.round(between(4, 9)) * (set.isRow && between(0, 1) < 0.5 ? -1 : 1);
      restyle(odd, { translate: set.isRow ? `0 ${by}px` : `${by}px 0` });
      injected("misaligned", boxOf(odd));
    }

    const faded = freeRun();
    if (faded) {
      const most = between(0.4, 0.8) * needed(faded.glyphs[0]);
      const colour = towards(faded.glyphs[0], behind(faded.element), (left) => left <= most);
      restyle(wrapped(faded), { color: colour });
      injected("contrast", faded.box);
    }

    const cut = freeRun();
    if (cut) {
      const span = wrapped(cut);
      const [left, top] = boxOf(span);
      const round = cut.glyphs.slice(3).filter((each) => /[abeghkopqsuvxyz02-9]/.test(each.text));
      const letter = between(0, 1) < 0.5 && pick(round);
      /** @type {Box} */
      const kept = grown(cut.box, 4);
      if (letter) kept[2] = letter.box[0] + between(0.4, 0.65) * width(letter.box);
      else if (between(0, 1) < 0.75) kept[3] = cut.box[1] + between(0.52, 0.66) * cut.em;
      else kept[1] = cut.box[1] + between(0.36, 0.46) * cut.em;
      const [x1, y1, x2, y2] = kept.map((edge, i) => Math.round(edge) - (i % 2 ? top : left));
      restyle(span, { "clip-path": `rect(${y1}px ${x2}px ${y2}px ${x1}px)` });
      injected("clipped", intersection(kept, cut.box));
    }

    const under = freeRun();
    if (under) {
      const words = pick(plain.filter((run) => run !== under))?.glyphs.slice(0, 16) ?? [];
      const x = under.box[0] + between(0, 0.6) * width(under.box);
      const y = under.box[1] + between(-0.45, 0.45) * under.em;
      const label = place("x-run", [x, y, x, y + under.em]);
      const { pen } = under.glyphs[0];
      label.textContent = words.map((each) => each.text).join("");
      restyle(label, {
        font: `${pen.weight} ${under.em}px/1 ${style(under.element).fontFamily}`,
        color: pen.colour,
        width: "auto",
        "white-space": "pre",
      });
      injected("overlap", union(under.box, boxOf(label)));
    }

    const icons = descendants(document.body).filter((/** @type {Element} */ each) => {
      const seen = each.matches("svg[data-icon]") && sight(each, { least: 0.99 });
      return seen && !seen.dimmed && width(seen.box) >= 16 && isFree(seen.box);
    });
    const icon = pick(icons);
    if (icon) {
      const box = boxOf(icon);
      const side = Math.max(width(box), 20);
      const image = place("img", [box[0], box[1], box[0] + side, box[1] + side]);
      restyle(icon, { visibility: "hidden" });
      await new Promise((failed) => {
        image.addEventListener("error", failed);
        image.setAttribute("src", "data:image/png;base64,");
      });
      injected("broken_image", boxOf(image));
    }
  }

  findCovers();
  mendContrast();
  /** @type {Run[]} */
  const runs = runsOf(glyphsIn(document.body, rows))
    .map((/** @type {{ glyphs: Glyph[] }} */ { glyphs }) => ({
      glyphs,
      box: glyphs.map((each) => each.box).reduce(union),
      element: glyphs[0].element,
      em: glyphs[0].pen.size,
    }))
    .filter((/** @type {Run} */ run) => !run.glyphs[0].sight?.dimmed && !run.glyphs[0].pen.angle);
  reportFaults(runs);
  if (injects) await inject(runs);
  await new Promise(requestAnimationFrame);
}
