export {
  AccessDeniedError,
  BusyError,
  CancelledError,
  ConnectionError,
  FovealError,
  ImageNotFoundError,
  InvalidImageError,
  LimitError,
  TimeoutError,
  UnavailableError,
  UsageError,
} from "./errors.js";
export type {
  Design,
  Evidence,
  ImageInfo,
  LayoutNode,
  Mark,
  Observation,
  Pane,
  Relation,
  Style,
} from "./schema.js";
export type { AnalyzeOptions, AnalyzeRequest, Image, Service, ServiceOptions } from "./service.js";
export { createService, createServiceFromEnv } from "./service.js";
export type { Result } from "./transport.js";
