"""Gives a segment that is one horizontal row of ink the box that the detector would give it."""

import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels
from foveal.ocr.box_arrays import Boxes, extent
from foveal.schema.base import Box

# Lengths are in heights of the segment.
_LOWEST, _TALLEST = 7, 90
_SHORTEST, _LEAST_ROOM = 2.5, 1.35
_FEWEST_EDGES = 3
_PLAINEST = 2.2
"""In heights of the usual letter. A taller row is a heading, or else no row at all."""


def single_line_box(edges: Pixels, boxes: Boxes, letter: float) -> tuple[Box | None, bool]:
    """Return the box, or None unless it is one row; and whether its shape is plainly text's."""
    x1, y1, x2, y2 = extent(boxes)
    width, height = x2 - x1, y2 - y1
    if height > _TALLEST:
        return None, False
    profile = edges[y1:y2, x1:x2].sum(1)
    if height >= _LOWEST and width >= 1.2 * height and (band := _x_height_rows(profile)):
        if band.stop < 0.65 * height:
            band = range(height)  # Asterisks or quotes, since no descender is so deep.
        has_small_letters = len(band) <= 0.8 * height or height < 0.72 * letter
        base, body = y1 + band.stop, len(band) * (1 if has_small_letters else 0.75)
        top, bottom = min(base - round(1.8 * body), y1 - 2), max(base + round(0.6 * body), y2 + 1)
        lack = max(round((_LEAST_ROOM * height - (bottom - top)) / 2), 0)
        top, bottom = top - lack, bottom + lack
        is_bar_code = profile[1:-1].min() > 0.9 * profile.max()
        is_busy = profile.max() * height >= _FEWEST_EDGES * width
        # A row of slanted labels has a dense band too, but no component that spans it.
        is_busy &= (
            boxes[:, 3] - boxes[:, 1]
        ).max() >= 0.55 * height and height < _PLAINEST * letter
        is_plain = width >= _SHORTEST * height and is_busy and not is_bar_code
        return Box(x1 - round(0.4 * body), top, x2 + round(0.4 * body), bottom), bool(is_plain)
    heights = boxes[:, 3] - boxes[:, 1]
    tall = boxes[heights >= 0.4 * height]
    is_stacked = heights.max() < 0.55 * height or tall[:, 1].max() >= tall[:, 3].min()
    if is_stacked and height > 1.3 * letter:
        return None, False
    margin = round(0.3 * height)
    return Box(x1 - margin, y1 - margin, x2 + margin, y2 + margin), False


def _x_height_rows(profile: NDArray[np.uint64]) -> range | None:
    """Return the rows of the x-height, which most edges cross, if they form one run."""
    height = len(profile)
    dense = np.flatnonzero(profile > 0.6 * np.sort(profile)[height * 5 // 6])
    if len(dense) < 0.45 * height or dense[-1] - dense[0] >= 1.2 * len(dense):
        return None
    return range(dense[0], dense[-1] + 1)
