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
export type { Evidence, ImageInfo, Mark, Observation, Pane, Relation } from "./schema.js";
export type { AnalyzeOptions, AnalyzeRequest, Image, Service, ServiceOptions } from "./service.js";
export { createService, createServiceFromEnv } from "./service.js";
export type { Result } from "./transport.js";
