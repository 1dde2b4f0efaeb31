"""Fits a line's quad to its letters, where it was drawn around a badge or a piece of a rule."""

import re

import numpy as np

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Pixels, runs
from foveal.ocr.cell_format import cut_padded
from foveal.ocr.ctc import Symbol, mean_probability, spell
from foveal.ocr.line import Quad, bounds, corners, slope
from foveal.ocr.line_input import BORDER, CJK, ICON, UNKNOWN_SCRIPT
from foveal.ocr.line_model import LineOutput, read_line

# In ems.
_X_HEIGHT, _ASCENT, _DESCENT, _IDEOGRAPH = 0.54, 0.74, 0.21, (0.82, 0.1)
_ABOVE, _BELOW, _LOOSEST = 1.0, 0.35, 1.75
_SMALLEST_EM = 7
_FAINTEST_STROKE = 0.3
_TOLERATED_LOSS = 0.02
_SHORT_LETTERS = re.compile(r"[acegmnopqrsuvwxyz.,_\- ]+")
_DESCENDER = re.compile(r"[gjpqy_()\[\]{}|@,]")


def read_fitted(pixels: Pixels, quad: Quad) -> LineOutput:
    """Run the line model on a quad, and again on its letters if they fill too little of it."""
    output = read_line(pixels, quad)
    if (fitted := _around_letters(pixels, output)) is None:
        return output
    again = read_line(pixels, fitted)
    is_as_good = (
        mean_probability(again.symbols) > mean_probability(output.symbols) - _TOLERATED_LOSS
    )
    return again if is_as_good and len(_text(again)) >= len(_text(output)) else output


def _text(output: LineOutput) -> list[Symbol]:
    return [one for one in output.symbols if one.text not in (ICON, BORDER, " ")]


def _around_letters(pixels: Pixels, output: LineOutput) -> Quad | None:
    """Return a quad of the usual height for what was read, or None if the output's is near that."""
    symbols = _text(output)
    text = spell(symbols)
    has_letters = CJK in text or any(map(str.isalnum, text))
    if slope(output.quad) or UNKNOWN_SCRIPT in text or not has_letters:
        return None
    inner = bounds(output.part(symbols[0].start - 2, symbols[-1].stop + 2))
    patch = cut_padded(pixels, *whole_pixels(inner)).sum(2, dtype=np.int16)
    # Only upright strokes count, so a frame's top and bottom do not.
    steps = np.abs(np.diff(patch, axis=1)).max(1, initial=0)
    inked = runs(steps > _FAINTEST_STROKE * steps.max(), bridge=1)
    top, bottom = max(inked, key=lambda run: run[1] - run[0], default=(0, 0))
    ascent = _X_HEIGHT if _SHORT_LETTERS.fullmatch(text) else _ASCENT
    descent = _DESCENT if _DESCENDER.search(text) else 0
    if CJK in text:
        ascent, descent = _IDEOGRAPH
    em = (bottom - top) / (ascent + descent)
    if em < _SMALLEST_EM or inner.height < _LOOSEST * em:
        return None
    baseline = inner.y1 + top + ascent * em
    y1, y2 = round(baseline - _ABOVE * em), round(baseline + _BELOW * em)
    return corners(bounds(output.quad)._replace(y1=y1, y2=y2))
