"""Finds the rules that pass through a line: between its words, or as dashes at its ends."""

import re
from dataclasses import replace

import numpy as np

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Pixels
from foveal.ocr.cell_format import cut_padded
from foveal.ocr.confidence import SURE
from foveal.ocr.ctc import Symbol, spell
from foveal.ocr.line import bounds, slope
from foveal.ocr.line_input import BORDER
from foveal.ocr.line_model import LineOutput

_LEADER = re.compile(r"^-{6,}(?= )|(?<= )-{6,}$")
"""A dashed arrow that leads to a label. Typed dashes are read surely."""
_FAINTEST_RULE = 8
_OVERSHOOT, _UNBROKEN = 0.4, 0.88
"""How far past the line a rule must run, in its heights, and the share of that which it inks."""


def with_borders(pixels: Pixels, output: LineOutput, symbols: list[Symbol]) -> list[Symbol]:
    """Return the symbols with a border for each rule. The line model sees too little to tell."""
    if slope(output.quad) or " " not in spell(symbols):
        return symbols
    x1, y1, x2, y2 = whole_pixels(bounds(output.quad))
    reach = round(_OVERSHOOT * (y2 - y1))
    patch = cut_padded(pixels, x1, y1 - reach, x2, y2 + reach)[..., 1].astype(np.int16)
    is_edge = np.abs(np.diff(patch, axis=1)) > _FAINTEST_RULE
    rules = x1 + 1 + np.flatnonzero(is_edge.mean(0) > _UNBROKEN)
    marked = list(symbols)
    for n, symbol in enumerate(symbols[1:-1] if len(rules) else (), 1):
        if symbol.text == " ":
            between = bounds(output.part(symbols[n - 1].stop + 1, symbols[n + 1].start - 1))
            if ((between.x1 <= rules) & (rules <= between.x2)).any():
                marked[n] = replace(symbol, text=BORDER, probability=1)
    if spell(symbols[:2]) == "- " and _is_continued(pixels, x1, y1, y2):
        marked[0] = replace(symbols[0], text=BORDER, probability=1)
    for leader in _LEADER.finditer(spell(symbols)):
        if min(one.probability for one in symbols[slice(*leader.span())]) < SURE:
            for n in range(*leader.span()):
                marked[n] = replace(symbols[n], text=BORDER, probability=1)
    return marked


def _is_continued(pixels: Pixels, x: int, y1: int, y2: int) -> bool:
    """Return whether a level stroke runs on to the left of a line, as a gridline does."""
    quarter = (y2 - y1) // 4
    patch = cut_padded(pixels, x - 2 * quarter, y1 + quarter, x, y2 - quarter)[..., 1]
    is_edge = np.abs(np.diff(patch.astype(np.int16), axis=0)) > _FAINTEST_RULE
    return bool(is_edge.size and (is_edge.mean(1) > _UNBROKEN).any())
