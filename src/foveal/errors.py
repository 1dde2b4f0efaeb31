"""One tree of failures. `code` is stable; the message names the cause and the remedy."""

from typing import Any, ClassVar, Literal

Reason = Literal["no_api_key", "auth", "rate_limited", "upstream", "vlm_invalid_output"]


class FovealError(Exception):
    """Base of every failure that Foveal reports."""

    code: ClassVar[str] = "internal"
    partial: Any = None
    """The `Result` of what was measured all the same, or None."""


class UsageError(FovealError):
    """The request is malformed."""

    code = "usage"


class SettingsError(UsageError):
    """A variable or the config file holds something that cannot be used."""

    code = "invalid_settings"


class ImageNotFoundError(FovealError):
    """The reference leads to nothing."""

    code = "image_not_found"


class AccessDeniedError(FovealError):
    """The file is there, but the system or the allowed roots forbid reading it."""

    code = "access_denied"


class ClipboardError(FovealError):
    """The clipboard cannot be reached, or holds no image."""

    code = "clipboard"


class LimitError(FovealError):
    """The input is over a stated limit."""

    code = "limit_exceeded"


class InvalidImageError(FovealError):
    """The bytes cannot be read as an image."""

    code = "invalid_image"


class EmptyImageError(InvalidImageError):
    """There are no bytes at all."""


class UnsupportedFormatError(InvalidImageError):
    """The bytes are in no format that Foveal reads."""


class DamagedImageError(InvalidImageError):
    """The format is known, but the file is cut off or corrupt."""


class LockedFileError(InvalidImageError):
    """The PDF or Office file needs a password."""


class OcrUnavailableError(FovealError):
    """The chosen OCR engine is not installed."""

    code = "ocr_unavailable"


class UnavailableError(FovealError):
    """The configured model failed. `partial` holds what was measured without it."""

    code = "unavailable"

    def __init__(
        self,
        message: str,
        reason: Reason = "upstream",
        cause: str = "service_error",
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.reason = reason
        """One of the few words of PROTOCOL v1."""
        self.cause = cause
        """A finer word, such as `no_credit` or `retired_model`."""
        self.retry_after = retry_after
        """The seconds that the service asked to be left alone for."""


class InstallationError(FovealError):
    """A part of Foveal cannot be loaded. It says nothing about the image."""

    def __init__(self, missing: str) -> None:
        super().__init__(
            f"Foveal cannot load {missing}. If it was updated or removed while it ran, "
            "restart the program that uses it. Otherwise reinstall it."
        )


class DeadlineError(FovealError):
    """The request ran out of time. `partial` holds what was read by then."""

    code = "timeout"


class CancelledError(FovealError):
    """The caller gave the request up."""

    code = "cancelled"


class StoreError(FovealError):
    """The store cannot be used. A request goes on without it."""

    code = "store"
