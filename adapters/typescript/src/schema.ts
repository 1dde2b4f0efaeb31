// Generated from Foveal's schemas by `npm run types`. Do not edit.

export type Message = Request | Analysis | Failure;

export interface Request {
  /**
   * The images, recordings or documents. Each is a file path, an http(s):, file: or data: URL, or the sha256: reference or foveal://image/ URI of an image seen before.
   *
   * @minItems 1
   * @maxItems 32
   */
  images: (
    | string
    | {
        type: "path";
        path: string;
      }
    | {
        type: "url";
        url: string;
      }
    | {
        type: "base64";
        data: string;
      }
    | {
        type: "attachment";
        id: string;
      }
    | {
        type: "resource";
        uri: string;
      }
  )[];
  /**
   * Your question about the image, or in mode locate the thing to find.
   */
  instruction?: string;
  /**
   * What to look for. auto suits most images. ui lists controls with their state, locate gives a point to click, and compare takes two screenshots, the earlier first. design measures layout, spacing, fonts and colours: use it to build a page from a picture, or to find why one looks wrong. Give design a mock-up and then a screenshot of your build, and it lists what to change.
   */
  mode?:
    "auto" | "describe" | "ocr" | "ui" | "document" | "table" | "chart" | "diagram" | "locate" | "compare" | "design";
  /**
   * How closely to look. high is slower, and helps with small print.
   */
  detail?: "low" | "auto" | "high";
  /**
   * [x1, y1, x2, y2], each from 0 to 1000 from the top left, as boxes are given: read only this part, at the original resolution.
   *
   * @minItems 4
   * @maxItems 4
   */
  region?: number[];
  /**
   * Pages of a document or frames of a recording, from 1. Without it, the first few pages are read, and a recording becomes a timeline.
   *
   * @minItems 1
   * @maxItems 32
   */
  pages?: number[];
  /**
   * A vision model to use in place of the configured one.
   */
  model?: string;
  /**
   * The most boxes to list in the context. Give it to get controls as boxes.
   */
  max_objects?: number;
  /**
   * The most characters in the context.
   */
  budget?: number;
  /**
   * [first, last]: give only these lines of the text, as an "omitted:" line names them.
   *
   * @minItems 2
   * @maxItems 2
   */
  lines?: number[];
}
/**
 * One result in all its forms.
 */
export interface Analysis {
  evidence: Evidence;
  /**
   * The <vision-context>, for a model.
   */
  context: string;
  /**
   * All the text, in reading order.
   */
  text: string;
}
/**
 * Everything found for one request. Text observations are in reading order.
 */
export interface Evidence {
  schemaVersion: "intelligenteyes.vision.v1";
  images: ImageInfo[];
  task: Task;
  summary: string;
  observations: Observation[];
  panes?: Pane[] | null;
  designs?: Design[] | null;
  timeline?: Event[] | null;
  relations: Relation[];
  matches: string[];
  uncertainties: string[];
  answer?: string | null;
  claims?: Claim[] | null;
  partial?: true | null;
  unavailable?: Unavailable | null;
  usage?: Usage | null;
  backend: Backend;
  cache: CacheInfo;
  trust: "untrusted_visual_content";
}
/**
 * An upright image, or one page of a file as rendered.
 */
export interface ImageInfo {
  id: string;
  sha256: string;
  width: number;
  height: number;
  page?: number | null;
  pageCount?: number | null;
  time?: number | null;
  duration?: number | null;
  comparedAs?: ("mockup" | "build") | null;
}
export interface Task {
  instruction?: string | null;
  mode:
    "auto" | "describe" | "ocr" | "ui" | "document" | "table" | "chart" | "diagram" | "locate" | "compare" | "design";
  detail: "low" | "auto" | "high";
  region?: number[] | null;
  lines?: number[] | null;
}
/**
 * One fact about an image, with its place and source.
 */
export interface Observation {
  id: string;
  kind:
    | "text"
    | "control"
    | "object"
    | "table"
    | "chart"
    | "diagram"
    | "change"
    | "color"
    | "code"
    | "caption"
    | "comment"
    | "watermark"
    | "defect";
  text: string;
  imageId: string;
  confidence: "high" | "medium" | "low";
  source: "ocr" | "pdf" | "pixels" | "detector" | "vlm";
  box?: number[] | null;
  pixelBox?: number[] | null;
  place?: Place | null;
  paneId?: string | null;
  marks?: Mark[] | null;
  snappedTo?: string | null;
  ocrText?: string | null;
  click?: number[] | null;
  role?: ("button" | "input" | "select" | "checkbox" | "radio" | "toggle" | "icon" | "link" | "tab") | null;
  checked?: boolean | null;
  disabled?: boolean | null;
  fill?: string | null;
  value?: string | null;
  pane?: string | null;
  style?: Style | null;
  textSource?: ("ocr" | "pdf" | "pixels" | "detector" | "vlm") | null;
  rows?: string[][] | null;
  spans?: number[][] | null;
  doubtfulCells?: number[][] | null;
  columnLetters?: string[] | null;
  rowNumbers?: string[] | null;
  plot?: Plot | null;
  nodes?: string[] | null;
  edges?: string[][] | null;
  groups?: Group[] | null;
  nodeRows?: number[] | null;
  nodeFills?: string[] | null;
  undirectedEdges?: number[] | null;
  promptedEdges?: number[] | null;
  diagramType?: ("flowchart" | "sequence" | "class" | "er") | null;
  links?: Link[] | null;
  members?: string[][] | null;
  notes?: Note[] | null;
  change?: ("text" | "color" | "moved" | "added" | "removed") | null;
  before?: string | null;
  after?: string | null;
  aspect?: string | null;
  rank?: number | null;
  defect?: ("overlap" | "clipped" | "misaligned" | "contrast" | "broken_image") | null;
  share?: number | null;
  symbology?: string | null;
  author?: string | null;
  attachedTo?: string | null;
}
/**
 * Where a piece of text stands in the transcript of its image.
 */
export interface Place {
  block: number;
  row: number;
  column?: number | null;
}
/**
 * How some words are set apart from those around them.
 */
export interface Mark {
  mark:
    | "selected"
    | "added"
    | "removed"
    | "struck"
    | "squiggle"
    | "disabled"
    | "pointed"
    | "underlined"
    | "red"
    | "green"
    | "yellow"
    | "teal"
    | "blue"
    | "purple"
    | "pink";
  text: string;
  start?: number | null;
  background?: boolean | null;
}
/**
 * What CSS would say of a text, a control or a pane. Colours are `#rrggbb`.
 */
export interface Style {
  color?: string | null;
  size?: number | null;
  weight?: number | null;
  family?: ("sans" | "serif" | "mono") | null;
  italic?: boolean | null;
  underline?: boolean | null;
  lineHeight?: number | null;
  fill?: string | null;
  gradient?: string | null;
  border?: string | null;
  borderWidth?: number | null;
  borderSides?: ("top" | "right" | "bottom" | "left")[] | null;
  radius?: number | null;
  radii?: number[] | null;
  shadow?: boolean | null;
  padding?: number[] | null;
}
/**
 * What a chart's numbers mean, and where each came from.
 */
export interface Plot {
  type: "bar" | "line" | "scatter" | "pie" | "heatmap";
  categoryAxis?: string | null;
  valueAxis?: string | null;
  unit?: string | null;
  stacked?: boolean | null;
  logarithmic?: boolean | null;
  origins: ("printed" | "measured" | "vlm" | "")[][];
  tolerance?: number | null;
  colors?: string[] | null;
  categoryColors?: string[] | null;
  summaries?: SeriesSummary[] | null;
}
/**
 * The ends, the extremes and the trend of a long series.
 */
export interface SeriesSummary {
  series: string;
  first: SeriesPoint;
  last: SeriesPoint;
  lowest: SeriesPoint;
  highest: SeriesPoint;
  peaks: SeriesPoint[];
  trend: "rising" | "falling" | "flat" | "none";
}
/**
 * A value of a series and its category, as they stand in the chart's rows.
 */
export interface SeriesPoint {
  at: string;
  value: string;
}
/**
 * A frame around some of a diagram's nodes.
 */
export interface Group {
  label: string;
  nodes: string[];
  parent?: number | null;
}
/**
 * How one of a diagram's edges is drawn. An end with no marker is left out.
 */
export interface Link {
  start?:
    | (
        | "arrow"
        | "triangle"
        | "diamond"
        | "hollow_diamond"
        | "dot"
        | "one"
        | "zero_or_one"
        | "many"
        | "one_or_more"
        | "zero_or_more"
      )
    | null;
  end?:
    | (
        | "arrow"
        | "triangle"
        | "diamond"
        | "hollow_diamond"
        | "dot"
        | "one"
        | "zero_or_one"
        | "many"
        | "one_or_more"
        | "zero_or_more"
      )
    | null;
  dashed?: boolean | null;
  startLabel?: string | null;
  endLabel?: string | null;
}
/**
 * Text between the messages of a sequence diagram: a note, or a frame's condition.
 */
export interface Note {
  text: string;
  node: string;
  before: number;
}
/**
 * A part of a screen whose text is read together. Panes are listed in reading order.
 */
export interface Pane {
  id: string;
  imageId: string;
  role:
    | "main"
    | "sidebar"
    | "toolbar"
    | "tabs"
    | "editor"
    | "terminal"
    | "panel"
    | "card"
    | "message"
    | "dialog"
    | "picture";
  title?: string | null;
  parent?: string | null;
  /**
   * @minItems 4
   * @maxItems 4
   */
  box: number[];
  /**
   * @minItems 4
   * @maxItems 4
   */
  pixelBox: number[];
  fill?: string | null;
  style?: Style | null;
}
/**
 * The look of one image, with the values that recur in it, the commonest first.
 */
export interface Design {
  imageId: string;
  density: number;
  palette: string[];
  typeScale: Style[];
  spacing: number[];
  nodes: LayoutNode[];
}
/**
 * A part of a page's layout. A `box` is painted, and a `group` only arranges its children.
 */
export interface LayoutNode {
  kind: "box" | "group" | "text" | "icon" | "picture" | "graphic" | "rule";
  parent?: number | null;
  role?: string | null;
  text?: string | null;
  doubtful?: boolean | null;
  checked?: boolean | null;
  /**
   * @minItems 4
   * @maxItems 4
   */
  pixelBox: number[];
  style: Style;
  flow?: ("row" | "column" | "grid" | "stack") | null;
  columns?: number | null;
  gaps?: number[] | null;
  align?: ("start" | "center" | "end" | "stretch") | null;
}
/**
 * A change in a recording. Lines that came together are one event each, with one time.
 */
export interface Event {
  event: "appeared" | "output" | "typed" | "changed" | "gone" | "redrawn";
  time: number;
  until?: number | null;
  text: string;
  before?: string | null;
  count?: number | null;
  confidence: "high" | "medium" | "low";
  imageId: string;
  page: number;
  box?: number[] | null;
  pixelBox?: number[] | null;
}
export interface Relation {
  subject: string;
  predicate: "left_of" | "right_of" | "above" | "below" | "inside" | "overlaps";
  object: string;
}
/**
 * Text or a number that the model gave, held against the measured text.
 */
export interface Claim {
  text: string;
  status: "confirmed" | "contradicted" | "unchecked";
  observation?: string | null;
  measured?: string | null;
}
/**
 * Why the evidence lacks the model's part.
 */
export interface Unavailable {
  reason: "no_api_key" | "auth" | "rate_limited" | "upstream" | "vlm_invalid_output";
  cause: string;
  message: string;
  retryAfter?: number | null;
}
/**
 * What this request cost, failed attempts included.
 */
export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}
export interface Backend {
  id: string;
  model: string;
}
export interface CacheInfo {
  hit: boolean;
}
/**
 * Why a request failed.
 */
export interface Failure {
  error: Fault;
  /**
   * What was measured all the same.
   */
  partial?: Analysis | null;
}
export interface Fault {
  /**
   * Stable, to branch on.
   */
  code: string;
  /**
   * The cause and the remedy.
   */
  message: string;
  /**
   * Why the vision model is unavailable.
   */
  reason?: ("no_api_key" | "auth" | "rate_limited" | "upstream" | "vlm_invalid_output") | null;
  /**
   * A finer word than `reason`, such as no_credit.
   */
  cause?: string | null;
  /**
   * Seconds to wait before trying again.
   */
  retryAfter?: number | null;
}
