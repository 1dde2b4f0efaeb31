"""The interface of an opened file: its pages, and views of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from PIL import Image

from foveal.geometry import clamp, whole_pixels
from foveal.images.picture import Picture
from foveal.schema.base import NORM, Box, Corners

Region = Sequence[float] | None


@dataclass(frozen=True)
class View:
    """A picture, and where it lies in the whole upright image."""

    picture: Picture
    width: int
    height: int
    area: Box
    notes: tuple[str, ...] = ()


class Document(Protocol):
    """An opened file. Pages count from 1, and nothing is decoded until one is viewed."""

    page_count: int
    unit: Literal["page", "frame"] | None
    """What its parts are called; None for a plain image."""

    def check_limits(self, page: int) -> None:
        """Raise `LimitError` if the page is too large to decode."""

    def view(self, page: int, region: Region = None) -> View:
        """Decode a page, or a region of it."""

    def close(self) -> None: ...


def view_of(image: Image.Image, region: Region, notes: Sequence[str] = ()) -> View:
    """Return the view of an upright RGB image, or of a region of it."""
    area = pixels_of(region, *image.size)
    picture = Picture(image.crop(area) if region else image)
    return View(picture, image.width, image.height, Box(*area), tuple(notes))


def pixels_of(region: Region, width: int, height: int) -> Corners:
    """Return the pixels that a norm-1000 region touches: always at least one."""
    x1, y1, x2, y2 = region or (0, 0, NORM, NORM)
    exact = Box(x1 * width / NORM, y1 * height / NORM, x2 * width / NORM, y2 * height / NORM)
    left, top, right, bottom = whole_pixels(clamp(exact, width, height))
    left, top = min(left, width - 1), min(top, height - 1)
    return left, top, max(right, left + 1), max(bottom, top + 1)
