// Runs before a page's own scripts: seeds Math.random, and records the text drawn on canvases.
(() => {
  let state = 1;
  Math.random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };

  /** @type {WeakMap<HTMLCanvasElement, import("./types.js").CanvasText[]>} */
  const drawn = new WeakMap();
  Object.assign(window, { canvasText: drawn });
  const context = CanvasRenderingContext2D.prototype;

  const fillText = context.fillText;
  context.fillText = function (text, x, y, ...rest) {
    const { textBaseline, textAlign, direction } = this;
    const placed = this.measureText(text);
    this.textBaseline = "alphabetic";
    const rise = this.measureText(text).fontBoundingBoxAscent - placed.fontBoundingBoxAscent;
    this.textBaseline = textBaseline;
    const endsHere = ["right", direction === "rtl" ? "start" : "end"].includes(textAlign);
    const shift = textAlign === "center" ? 0.5 : Number(endsHere);
    const width = Math.min(placed.width, rest[0] ?? Infinity);
    const texts = drawn.get(this.canvas) ?? [];
    texts.push({
      text: String(text),
      font: this.font,
      colour: typeof this.fillStyle === "string" ? this.fillStyle : "#000000",
      alpha: this.globalAlpha,
      width,
      matrix: this.getTransform().translate(x - shift * width, y + rise),
    });
    drawn.set(this.canvas, texts);
    fillText.call(this, text, x, y, ...rest);
  };

  for (const method of /** @type {const} */ (["clearRect", "fillRect"])) {
    const paint = context[method];
    context[method] = function (x, y, width, height) {
      const opaque = this.globalAlpha === 1 && String(this.fillStyle).startsWith("#");
      const texts = drawn.get(this.canvas);
      if (texts && (method === "clearRect" || opaque)) {
        const inverse = this.getTransform().inverse();
        const kept = texts.filter((text) => {
          const at = inverse.multiply(text.matrix).transformPoint({ x: text.width / 2, y: -3 });
          return (at.x - x) * (at.x - x - width) > 0 || (at.y - y) * (at.y - y - height) > 0;
        });
        drawn.set(this.canvas, kept);
      }
      paint.call(this, x, y, width, height);
    };
  }

  // Setting a canvas's size clears it.
  for (const side of ["width", "height"]) {
    const property = Object.getOwnPropertyDescriptor(HTMLCanvasElement.prototype, side);
    Object.defineProperty(HTMLCanvasElement.prototype, side, {
      ...property,
      set(value) {
        drawn.delete(this);
        property?.set?.call(this, value);
      },
    });
  }
})();
