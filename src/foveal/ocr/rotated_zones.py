"""Finds the text of a screenshot that runs up or down, which segmentation cuts into letters."""

import numpy as np

from foveal.geometry import enclosing, grown, linked
from foveal.imaging.arrays import Pixels
from foveal.ocr.box_arrays import Boxes, extent, touching
from foveal.ocr.ctc import mean_probability
from foveal.ocr.frames import SMALLEST_LETTER
from foveal.ocr.line import corners, turned
from foveal.ocr.line_model import read_line
from foveal.schema.base import Box

_WIDEST_VERTICAL_LINE = 3
"""In line heights."""
_FEWEST_LETTERS, _LEGIBLE = 3, 0.85


def find_vertical_lines(
    pixels: Pixels, segments: Boxes, line: float
) -> tuple[list[Box], list[Box]]:
    """Return the boxes of the vertical lines that can be read, and the zones that may hold more."""
    width = segments[:, 2] - segments[:, 0]
    narrow = segments[width <= _WIDEST_VERTICAL_LINE * line]
    seeds = [Box(*one) for one in _around_stacks(narrow, line).tolist()]
    lines, zones = [], []
    for group in linked(seeds, 4 * line):
        zone = enclosing(seeds[n] for n in group)
        ink = Box(*extent(narrow[touching(narrow, zone)]))
        box = grown(ink, round(0.22 * ink.width))
        if ink.height > 1.5 * ink.width and any(_reads(pixels, box, turns) for turns in (1, 3)):
            lines.append(box)
        else:
            zones.append(zone)
    return lines, zones


def _around_stacks(narrow: Boxes, line: float) -> Boxes:
    """Return boxes above and below the segments that are tall, or that nearly touch in a stack."""
    is_sizeable = (narrow[:, 2:] - narrow[:, :2]).min(1) >= SMALLEST_LETTER
    x1, y1, x2, y2 = narrow[is_sizeable].T
    gaps = y1 - y2[:, None]
    is_stacked = (x1 < x2[:, None]) & (x1[:, None] < x2) & (gaps >= 0)
    is_close = gaps <= np.clip(0.25 * np.minimum(x2 - x1, (x2 - x1)[:, None]), 2, 0.3 * line)
    is_tall = y2 - y1 > np.maximum(2 * (x2 - x1), 1.7 * line)
    vertical = narrow[is_sizeable][(is_stacked & is_close).any(1) | is_tall]
    widths = vertical[:, 2:3] - vertical[:, :1]
    return np.asarray(vertical + np.array([0, -2, 0, 2], np.int32) * widths)


def _reads(pixels: Pixels, box: Box, turns: int) -> bool:
    symbols = read_line(pixels, turned(corners(box), turns)).symbols
    letters = sum(symbol.text.isalnum() for symbol in symbols)
    return (
        letters >= max(_FEWEST_LETTERS, 0.6 * len(symbols)) and mean_probability(symbols) > _LEGIBLE
    )
