"""Reads single lines again for an extractor, within one budget."""

from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image

from foveal.geometry import clamp, grown
from foveal.images.picture import Picture
from foveal.imaging.arrays import Pixels, window
from foveal.ocr import Engine, read_text
from foveal.ocr.confidence import rate, rate_symbols
from foveal.ocr.ctc import mean_probability, spell
from foveal.ocr.cyrillic import count_cyrillic, restore_cyrillic
from foveal.ocr.icons import rated_symbols
from foveal.ocr.line import Quad, corners
from foveal.ocr.line_input import BORDER, CJK, ICON, UNKNOWN_SCRIPT
from foveal.ocr.line_model import read_line
from foveal.ocr.recognition import recognise
from foveal.schema.base import Box, Checkpoint, Confidence, weakest

# In lines read. An extractor that nobody asked for runs on every image, and must stay cheap.
_BUDGET_WHEN_ASKED, _BUDGET_OTHERWISE = 400, 48
_TESSERACT_COST = 8
_CERTAIN = 0.995
_INK_MARGIN = 0.25
"""In heights of the ink."""


class Reread(NamedTuple):
    text: str = ""
    confidence: Confidence = "low"


@dataclass
class Rereader:
    """Reads lines that OCR missed, ran together or misread. Past its budget it reads nothing."""

    engine: Engine = "auto"
    checkpoint: Checkpoint = lambda: None
    budget: int = _BUDGET_OTHERWISE
    ran_out: bool = False
    """Whether a line was left unread for lack of budget."""

    def renewed(self, asked: bool) -> "Rereader":
        """Return a reader like this one with a full budget."""
        budget = _BUDGET_WHEN_ASKED if asked else _BUDGET_OTHERWISE
        return Rereader(self.engine, self.checkpoint, budget)

    def read(self, pixels: Pixels, box: Box) -> Reread:
        """Read the one horizontal line in `box`, which includes the line's margin."""
        if self.engine == "none" or not clamp(box, pixels.shape[1], pixels.shape[0]).area:
            return Reread()
        if self.budget <= 0:
            self.ran_out = True
            return Reread()
        self.checkpoint()
        if self.engine == "tesseract":
            self.budget -= _TESSERACT_COST
            lines = read_text(Picture(Image.fromarray(pixels[window(box)])), self.engine).lines
            return Reread(
                " ".join(one.text for one in lines), weakest(one.confidence for one in lines)
            )
        self.budget -= 1
        return _read_line(pixels, corners(box))

    def read_ink(self, pixels: Pixels, ink: Box) -> Reread:
        """Read one horizontal line, given the tight box of its ink."""
        return self.read(pixels, grown(ink, _INK_MARGIN * ink.height))


def _read_line(pixels: Pixels, quad: Quad) -> Reread:
    """Return the line model's reading if it is certain or Cyrillic, and otherwise PP-OCR's."""
    symbols = rated_symbols(read_line(pixels, quad))
    text = " ".join(spell([one for one in symbols if one.text not in (ICON, BORDER)]).split())
    if symbols and CJK not in text and UNKNOWN_SCRIPT not in text:
        is_certain = min(symbol.probability for symbol in symbols) >= _CERTAIN
        is_cyrillic = count_cyrillic(text) > 2 and mean_probability(symbols) > 0.9
        if is_certain or is_cyrillic:
            return Reread(restore_cyrillic(text), rate_symbols(symbols) if text else "low")
    reading = recognise(pixels, quad)
    return Reread(reading.text, rate(reading))
