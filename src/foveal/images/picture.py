"""The decoded picture and PDF text layer that OCR and the extractors take as input."""

from dataclasses import dataclass
from typing import Literal

from PIL import Image

from foveal.schema.base import Box
from foveal.schema.elements import Watermark


@dataclass(frozen=True)
class TextSpan:
    """A visible run of a PDF's own text: one line, or one cell of a table."""

    text: str
    box: Box
    pitch: float | None = None
    """The width of a character, where the font is monospaced."""
    turn: int = 0
    """How the text is turned in the picture: 0, 90, 180 or 270 degrees, counter-clockwise."""
    struck: tuple[tuple[int, int], ...] = ()
    """The start and stop in `text` of each stretch with a line through it."""
    is_reordered: bool = False
    """Whether the order of its characters was worked out, as for right-to-left text."""


@dataclass(frozen=True)
class PdfComment:
    """A note on a page. `covers` are the areas that it marks, if it is no mere pin."""

    text: str
    author: str
    box: Box
    covers: tuple[Box, ...]
    words: str = ""
    """Those of the text layer in the areas that it covers."""


@dataclass(frozen=True)
class TickBox:
    """A form's check box or radio button: a field of the file, or else a drawing."""

    role: Literal["checkbox", "radio"]
    checked: bool
    box: Box
    is_field: bool = False


@dataclass(frozen=True)
class Picture:
    """Upright RGB pixels as a person sees them: an image, a page, or a region of either."""

    image: Image.Image
    text_layer: tuple[TextSpan, ...] = ()
    comments: tuple[PdfComment, ...] = ()
    ticks: tuple[TickBox, ...] = ()
    values: tuple[TextSpan, ...] = ()
    """What the file says is in each of a form's text fields."""
    watermark: Watermark | None = None
    """One that was taken out of the pixels."""
