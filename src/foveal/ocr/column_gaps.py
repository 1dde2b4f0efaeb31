"""Splits the lines that the detector joined across the gap between two columns of prose."""

import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels, runs, window
from foveal.imaging.background import grey_contrast
from foveal.ocr.line import Quad, bounds, sides
from foveal.schema.base import Box

_FEWEST_ROWS = 4
# In heights of a line.
_SHORTEST, _REACH, _NARROWEST_GAP, _WIDEST_GAP, _ALIGNED, _MARGIN = 7, 14, 0.5, 3, 0.4, 0.15


def split_at_column_gaps(pixels: Pixels, quads: list[Quad]) -> list[Quad]:
    """Return the quads, each in parts if it is blank where the lines near it end and begin."""
    long = {
        n: box for n, box in enumerate(map(bounds, quads)) if box.width > _SHORTEST * box.height
    }
    if len(long) <= 2 * _FEWEST_ROWS:
        return quads
    boxes, parts = np.array(list(long.values())), []
    for index, quad in enumerate(quads):
        for left, right in _column_gaps(long[index], boxes) if index in long else ():
            if blank := _blank_across(pixels, quad, left, right):
                parts.append(_between(quad, bounds(quad).x1, blank[0]))
                quad = _between(quad, blank[1], bounds(quad).x2)
        parts.append(quad)
    return parts


def _column_gaps(line: Box, boxes: NDArray[np.float64]) -> list[tuple[float, float]]:
    """Return the left and right of each gap between columns that the line passes over."""
    height = line.height
    x1, _, x2, _ = boxes[np.abs(boxes[:, 1] - line.y1) < _REACH * height].T
    starts = np.sort(x1[(x1 > line.x1 + _SHORTEST * height) & (x1 < line.x2 - height)])
    gaps = []
    while len(starts) >= _FEWEST_ROWS:
        aligned = starts[starts < starts[0] + 2 * _ALIGNED * height]
        right = float(np.median(aligned))
        ends = x2[(x2 > right - _WIDEST_GAP * height) & (x2 < right + _ALIGNED * height)]
        if min(len(aligned), len(ends)) >= _FEWEST_ROWS:
            gaps.append((min(float(np.percentile(ends, 75)), right), right))
        starts = starts[len(aligned) :]
    return gaps


def _blank_across(
    pixels: Pixels, quad: Quad, left: float, right: float
) -> tuple[float, float] | None:
    """Return where the line's two parts end and begin, if it has no ink from left to right."""
    box, height = bounds(quad), sides(quad)[1]
    start, stop = max(left - 3 * height, box.x1, 0), min(right + 3 * height, box.x2)
    near = bounds(_between(quad, start, stop))
    patch = pixels[window(Box(start, max(near.y1, 0), stop, near.y2))][..., 1]
    if not patch.size:
        return None
    contrast = grey_contrast(np.ascontiguousarray(patch))
    ink = contrast > contrast.max() / 3
    # The box's edges may touch the next rows, and a rule between the columns is no letter.
    is_blank = ~ink[len(ink) // 5 : len(ink) - len(ink) // 5].any(0) | ink.all(0)
    margin = _MARGIN * height
    for first, last in np.add(runs(is_blank), int(start)).tolist() if is_blank.any() else ():
        covers = first <= left + margin and right - margin <= last
        if covers and last - first > _NARROWEST_GAP * height and last < box.x2 - height:
            return first + margin, last - margin
    return None


def _between(quad: Quad, x1: float, x2: float) -> Quad:
    """Return the part of a roughly level quad from one x to another."""
    box = bounds(quad)
    shares = (np.array([[x1], [x2], [x2], [x1]]) - box.x1) / box.width
    starts, ends = quad[[0, 0, 3, 3]], quad[[1, 1, 2, 2]]
    return np.asarray(starts + shares * (ends - starts), np.float32)
