import type { Failure } from "./schema.js";
import { type Result, resultOf } from "./transport.js";

/** Any failure. `code` is stable, and the message names the cause and the remedy. */
export class FovealError extends Error {
  readonly code: string;
  /** What was measured before the vision model failed or time ran out. */
  partial?: Result;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
    this.code = code;
  }
}

/** The request or the settings are malformed. */
export class UsageError extends FovealError {}
export class ImageNotFoundError extends FovealError {}
export class InvalidImageError extends FovealError {}
/** The path is outside the roots, the URL is private, or the token is wrong. */
export class AccessDeniedError extends FovealError {}
export class LimitError extends FovealError {}
export class TimeoutError extends FovealError {}
/** The request's signal was aborted, or the service was closed. */
export class CancelledError extends FovealError {}
/** The server cannot be reached, or the program cannot be started or has ended. */
export class ConnectionError extends FovealError {}

/** There is no room for the request now. */
export class BusyError extends FovealError {
  /** Seconds to wait before trying again. */
  retryAfter = 1;
}

/** The configured vision model failed. */
export class UnavailableError extends FovealError {
  reason: NonNullable<Failure["error"]["reason"]> = "upstream";
}

const CLASS_OF_CODE: Record<string, typeof FovealError> = {
  usage: UsageError,
  invalid_settings: UsageError,
  image_not_found: ImageNotFoundError,
  invalid_image: InvalidImageError,
  access_denied: AccessDeniedError,
  unauthorized: AccessDeniedError,
  foreign_host: AccessDeniedError,
  limit_exceeded: LimitError,
  timeout: TimeoutError,
  cancelled: CancelledError,
  busy: BusyError,
  not_ready: BusyError,
  unavailable: UnavailableError,
};

export function errorOf({ error: fault, partial }: Failure): FovealError {
  const error = new (CLASS_OF_CODE[fault.code] ?? FovealError)(fault.code, fault.message);
  if (error instanceof BusyError) error.retryAfter = fault.retryAfter ?? error.retryAfter;
  if (error instanceof UnavailableError) error.reason = fault.reason ?? error.reason;
  if (partial) error.partial = resultOf(partial);
  return error;
}
