"""The decoded picture and PDF text layer that OCR and the extractors take as input."""

from dataclasses import dataclass

from PIL import Image

from foveal.schema.base import Box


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


@dataclass(frozen=True)
class Picture:
    """Upright RGB pixels as a person sees them: an image, a page, or a region of either."""

    image: Image.Image
    text_layer: tuple[TextSpan, ...] = ()
