"""Tells capitals from small letters of the same shape, in text with no tall letter to go by."""

import re
from dataclasses import replace

import numpy as np

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Pixels
from foveal.imaging.background import grey_contrast
from foveal.ocr.cell_format import cut_padded
from foveal.ocr.ctc import Symbol, spell
from foveal.ocr.line import bounds
from foveal.ocr.line_model import LineOutput

_ALIKE, _PLAINLY_SMALL = "COSUVWXZ", "aemnr"
_LOW_TEXT = re.compile(rf"[{_ALIKE}{_ALIKE.lower()}{_PLAINLY_SMALL} .,_-]+")
_LEAST_RISE = 1.15
"""A capital's height over that of a small letter. Most fonts have 1.3 or more."""


def with_measured_case(pixels: Pixels, output: LineOutput, symbols: list[Symbol]) -> list[Symbol]:
    """Return the symbols, with each capital made small that is no taller than the small letters."""
    small = [one for one in symbols if one.text in _PLAINLY_SMALL]
    has_capitals = any(one.text in _ALIKE for one in symbols)
    if not (small and has_capitals and _LOW_TEXT.fullmatch(spell(symbols))):
        return symbols

    def height(symbol: Symbol) -> int:
        box = bounds(output.part(symbol.start - 1.5, symbol.stop + 1.5))
        ink = grey_contrast(cut_padded(pixels, *whole_pixels(box))[..., 1])
        rows = np.flatnonzero((ink > 0.5 * ink.max(initial=0)).any(1))
        return int(np.ptp(rows)) + 1 if len(rows) else 0

    least = _LEAST_RISE * min(map(height, small))
    # Where a frame or a neighbour is in the box, all heights are that of the box.
    if least > 0.9 * bounds(output.quad).height:
        return symbols
    return [
        replace(one, text=one.text.lower()) if one.text in _ALIKE and height(one) < least else one
        for one in symbols
    ]
