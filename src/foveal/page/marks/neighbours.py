"""Links each phrase to its nearest neighbour on each side, for the state model."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indexes = NDArray[np.int64]

LEFT, RIGHT, UP, DOWN = range(4)
NONE = -1
# In line heights.
_LEVEL, _REACH_ACROSS, _REACH_DOWN, _INDENT = 0.4, 30.0, 8.0, 1.5
_MISALIGNED = 1.5
"""What a step out of line costs, against a step further along the list."""
_GLYPH = 6.0
"""What it costs to be one character, which is as often a misread icon as a word."""
_CHUNK = 128


def link_neighbours(boxes: Floats, is_glyph: NDArray[np.bool_]) -> Indexes:
    """Return the index of each box's neighbour on each side, or `NONE`.

    The boxes are sorted by the height of their middles. Above and below, one that lines up is
    preferred to a nearer one, so that the links follow lists and columns.
    """
    links = np.full((len(boxes), 4), NONE)
    middles, heights = (boxes[:, 1] + boxes[:, 3]) / 2, boxes[:, 3] - boxes[:, 1]
    for start in range(0, len(boxes), _CHUNK):
        own = slice(start, start + _CHUNK)
        reach = _REACH_DOWN * heights[own].max()
        first, last = middles.searchsorted([middles[own][0] - reach, middles[own][-1] + reach])
        costs = _costs(boxes[own], boxes[first:last]) + _GLYPH * is_glyph[first:last]
        links[own] = np.where(costs.min(2) < np.inf, first + costs.argmin(2), NONE).T
    return links


def _costs(own: Floats, others: Floats) -> Floats:
    """Return, for each side, how poor a neighbour each of the others is to each box."""
    x1, y1, x2, y2 = own.T[..., None]
    a1, b1, a2, b2 = others.T
    unit = 1 / (y2 - y1)
    down = (b1 + b2 - y1 - y2) * (unit / 2)
    lefts, rights = (a1 - x1) * unit, (a2 - x2) * unit
    before, after = (x1 - a2) * unit, (a1 - x2) * unit
    is_level, gap = np.abs(down) < _LEVEL, np.maximum(before, after)
    is_beside = is_level & (gap < _REACH_ACROSS)
    offset = np.minimum(
        np.minimum(np.abs(lefts), np.abs(rights) + 0.2), np.abs(lefts + rights) / 2 + 0.1
    )
    along = np.abs(down) + _MISALIGNED * np.minimum(offset, 3)
    is_stacked = ~is_level & (gap < _INDENT) & (np.abs(down) < _REACH_DOWN)
    sides = [
        (is_beside & (lefts < 0), gap),
        (is_beside & (lefts > 0), gap),
        (is_stacked & (down < 0), along),
        (is_stacked & (down > 0), along),
    ]
    return np.stack([np.where(is_on_side, cost, np.float32(np.inf)) for is_on_side, cost in sides])
