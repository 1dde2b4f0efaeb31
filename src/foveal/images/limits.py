"""The limits on input. Each is checked before any pixel is decoded."""

from foveal.errors import LimitError
from foveal.schema.request import MAX_IMAGES

MAX_BYTES = 64 * 2**20
MAX_PIXELS = 120_000_000
MAX_UNPACKED_BYTES = 512 * 2**20
SECONDS_FOR_A_DRAWING = 30
SECONDS_FOR_A_CONVERSION = 120
MAX_REDIRECTS = 5
SECONDS_FOR_A_DOWNLOAD = 30
MAX_DOWNLOADED_BYTES = 2 * MAX_BYTES


def check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise LimitError(
            f"{name} is over the limit of {MAX_BYTES // 2**20} MB a file. Compress or split it."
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
