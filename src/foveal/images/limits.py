"""The limits on input. Each is checked before any pixel is decoded."""

from foveal.errors import LimitError
from foveal.images.signatures import VIDEO_FORMATS, identify_binary
from foveal.schema.request import MAX_IMAGES

MAX_BYTES = 64 * 2**20
MAX_VIDEO_BYTES = 256 * 2**20
MAX_RECORDED_SECONDS = 30 * 60
MAX_PIXELS = 120_000_000
MAX_UNPACKED_BYTES = 512 * 2**20
SECONDS_FOR_A_DRAWING = 30
SECONDS_FOR_A_CONVERSION = 120
MAX_REDIRECTS = 5
SECONDS_FOR_A_DOWNLOAD = 30
MAX_DOWNLOADED_BYTES = MAX_VIDEO_BYTES


def most_bytes(head: bytes) -> int:
    """Return the limit on a file that starts so."""
    return MAX_VIDEO_BYTES if identify_binary(head) in VIDEO_FORMATS else MAX_BYTES


def check_bytes(size: int, name: str, head: bytes | None = None) -> None:
    """Refuse a file that is too large: for its format, or without its `head`, for any."""
    if size > MAX_BYTES and size > (MAX_VIDEO_BYTES if head is None else most_bytes(head)):
        raise LimitError(
            f"{name} is over the limit of {MAX_BYTES // 2**20} MB a file, or "
            f"{MAX_VIDEO_BYTES // 2**20} MB a video. Compress or split it."
        )


def check_seconds(seconds: float, name: str) -> None:
    if seconds > MAX_RECORDED_SECONDS:
        raise LimitError(
            f"{name} is over the limit of {MAX_RECORDED_SECONDS // 60} minutes a recording. "
            "Trim it, or choose frames as pages."
        )


def check_downloads(total: int) -> None:
    if total > MAX_DOWNLOADED_BYTES:
        raise LimitError(
            f"The downloads are over the limit of {MAX_DOWNLOADED_BYTES // 2**20} MB a request. "
            "Send the URLs in several requests."
        )


def check_unpacked_bytes(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise LimitError(
            f"{name} unpacks to over the limit of {MAX_UNPACKED_BYTES // 2**20} MB. "
            "Export the part that you need as PDF."
        )


def check_pixels(size: tuple[int, int], name: str) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise too_many_pixels(f"{name} ({size[0]}x{size[1]})")


def too_many_pixels(name: str) -> LimitError:
    """Return the error for an image over the limit on pixels."""
    return LimitError(
        f"{name} is over the limit of {MAX_PIXELS // 10**6} megapixels an image. "
        "Crop it or scale it down."
    )


def too_many_pictures(count: int) -> LimitError:
    """Return the error for a request over the limit on images and pages."""
    return LimitError(
        f"{count} images or pages are over the limit of {MAX_IMAGES} a request. "
        "Send them in several requests, or choose fewer pages."
    )
