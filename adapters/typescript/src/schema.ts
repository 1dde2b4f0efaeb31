// Generated from Foveal's schemas by `npm run types`. Do not edit.

export type Message = Request | Analysis | Failure;

export interface Request {
  /**
   * The images or PDFs. Each is a file path, an http(s):, file: or data: URL, or the sha256: reference or foveal://image/ URI of an image seen before.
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
   * What to look for. auto suits most images. ui lists controls with their state, locate gives a point to click, and compare takes two screenshots, the earlier first.
   */
  mode?: "auto" | "describe" | "ocr" | "ui" | "document" | "table" | "chart" | "diagram" | "locate" | "compare";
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
   * Pages of a PDF or TIFF, from 1. Without it, the first few are read.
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
   * The most boxes to list in the context.
   */
  max_objects?: number;
  /**
   * The most characters in the context.
   */
  budget?: number;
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
}
export interface Task {
  instruction?: string | null;
  mode: "auto" | "describe" | "ocr" | "ui" | "document" | "table" | "chart" | "diagram" | "locate" | "compare";
  detail: "low" | "auto" | "high";
  region?: number[] | null;
}
/**
 * One fact about an image, with its place and source.
 */
export interface Observation {
  id: string;
  kind: "text" | "control" | "object" | "table" | "chart" | "diagram" | "change" | "color" | "code" | "caption";
  text: string;
  imageId: string;
  confidence: "high" | "medium" | "low";
  source: "ocr" | "pdf" | "pixels" | "detector" | "vlm";
  box?: number[] | null;
  pixelBox?: number[] | null;
  place?: Place | null;
  snappedTo?: string | null;
  ocrText?: string | null;
  click?: number[] | null;
  role?: ("button" | "input" | "select" | "checkbox" | "radio" | "toggle" | "icon" | "link" | "tab") | null;
  checked?: boolean | null;
  disabled?: boolean | null;
  fill?: string | null;
  value?: string | null;
  pane?: string | null;
  textSource?: ("ocr" | "pdf" | "pixels" | "detector" | "vlm") | null;
  rows?: string[][] | null;
  spans?: number[][] | null;
  doubtfulCells?: number[][] | null;
  plot?: Plot | null;
  nodes?: string[] | null;
  edges?: string[][] | null;
  groups?: Group[] | null;
  undirectedEdges?: number[] | null;
  promptedEdges?: number[] | null;
  change?: ("text" | "color" | "moved" | "added" | "removed") | null;
  before?: string | null;
  after?: string | null;
  share?: number | null;
  symbology?: string | null;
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
 * What a chart's numbers mean, and where each came from.
 */
export interface Plot {
  type: "bar" | "line" | "scatter" | "pie";
  categoryAxis?: string | null;
  valueAxis?: string | null;
  unit?: string | null;
  stacked?: boolean | null;
  logarithmic?: boolean | null;
  origins: ("printed" | "measured" | "vlm" | "")[][];
  tolerance?: number | null;
}
/**
 * A frame around some of a diagram's nodes.
 */
export interface Group {
  label: string;
  nodes: string[];
  parent?: number | null;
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
