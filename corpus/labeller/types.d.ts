/** Left, top, right and bottom, in CSS pixels. */
export type Box = [number, number, number, number];

export interface Widget {
  role: string;
  root: string;
  part: string | null;
}

/** Mirrors `Selectors` in program.py. */
export interface Selectors {
  panes: Record<string, string>;
  widgets: Widget[];
  icons: Record<string, string>;
  marks: Record<string, string>;
  rows: string | null;
  syntax: string | null;
  table: string;
  table_row: string;
  table_cell: string;
}

export interface Options {
  selectors: Selectors;
  /** Name to family. */
  fonts: Record<string, string>;
  program: string;
  /** Image pixels to a CSS pixel. */
  zoom: number;
}

export interface CanvasText {
  text: string;
  font: string;
  colour: string;
  alpha: number;
  width: number;
  /** From the start of the baseline to the canvas's pixels. */
  matrix: DOMMatrix;
}

/** What shows of a box. */
export interface Sight {
  box: Box;
  clipped: boolean;
  dimmed: boolean;
}

export interface Pen {
  colour: string;
  size: number;
  weight: number;
  font: string;
  angle: number;
}

/** One character, or one string on a canvas. */
export interface Glyph {
  text: string;
  box: Box;
  element: Element;
  /** Only glyphs of one block can share a line. */
  block: object;
  pen: Pen;
  sight: Sight | null;
}
