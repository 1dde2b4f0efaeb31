"""Finds the glyphs with a line through them, on the page drawn without its text.

That shows drawn lines and StrikeOut annotations alike, and no letter can be taken for one.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from PIL import Image

from foveal.geometry import enclosing
from foveal.schema.base import Box

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# In ems from the top of a line, whose baseline is at 0.8.
_ABOVE, _MIDDLE, _BELOW = 0.12, (0.27, 0.64), 0.77
_THICKEST = 0.33
_OVERHANG = 2
"""In ems. A faint line that runs on so far past the text is a chart's or a page's grid."""
_STEEPEST, _EVEN = 0.55, 0.9
# In levels of a channel.
_VISIBLE, _FAINT = 36, 110
_MOST_PIXELS = 16_000_000
"""A file may give its letters any size."""


def struck_ranges(
    cells: Sequence[Box], line: Box, crop: Callable[[Box], Image.Image]
) -> list[tuple[int, int]]:
    """Return the first index and the stop of each run of cells that a line goes through.

    The cells are upright and one em high, as `line` is in the main font.
    """
    whole, margin = enclosing(cells), round(_OVERHANG * line.height)
    left = int(whole.x1) - margin
    area = line._replace(x1=left, x2=whole.x2 + margin)
    if not margin or area.area > _MOST_PIXELS:
        return []
    import numpy as np

    strip = np.asarray(crop(area))
    top, bottom = int(_ABOVE * len(strip)), int(_BELOW * len(strip)) + 1
    if (strip[top:bottom] == strip[top]).all():
        return []
    # Each column has its own paper, since a highlight may lie under the struck words.
    paper = np.sort(strip[top:bottom], 0)[(bottom - top) // 2]
    contrast = np.zeros(strip.shape[:2], np.int16)
    contrast[top:bottom] = np.abs(strip[top:bottom].astype(np.int16) - paper).max(2)
    ink = contrast > _VISIBLE
    levels = np.full(ink.shape[1], np.nan)
    levels[margin:-margin] = line.y1 + _stroke_rows(ink[:, margin:-margin])
    if np.isnan(levels).all():
        return []
    runs_on = max(ink[:, :margin].any(0).mean(), ink[:, -margin:].any(0).mean()) > 0.7
    if runs_on and np.median(contrast.max(0)[~np.isnan(levels)]) < _FAINT:
        return []

    def share(index: int) -> float:
        # A fraction's bar is level with the middle of the line, but not of its own glyphs.
        cell = cells[index]
        own = levels[int(cell.x1) - left : int(cell.x2) - left + 1]
        return float(((own > cell.y1 + _ABOVE * cell.height) & (own < cell.y2)).mean())

    groups = groupby(range(len(cells)), lambda index: share(index) > 0.5)
    runs = (list(run) for is_struck, run in groups if is_struck)
    # A scrap of some drawing may cover half of one glyph.
    return [(run[0], run[-1] + 1) for run in runs if run[1:] or share(run[0]) > 0.75]


def _stroke_rows(ink: "NDArray[np.bool_]") -> "NDArray[np.float64]":
    """Return each column's row of a thin, even stroke along the middle, or else NaN.

    A stroke made by hand may wander. Shadows, outlined letters and drawings are not even.
    """
    import numpy as np

    em, rows = len(ink), np.full(ink.shape[1], np.nan)
    tops, bottoms = ink.argmax(0), em - ink[::-1].argmax(0)
    ends = np.flatnonzero(np.diff(ink.any(0), prepend=False, append=False))
    for start, stop in ends.reshape(-1, 2).tolist():
        top, bottom = tops[start:stop], bottoms[start:stop]
        middle = (top + bottom) / 2
        steps = np.abs(np.diff([top, bottom], prepend=[top[:1], bottom[:1]])).max(0)
        is_even = ((bottom - top <= _THICKEST * em + 1) & (steps <= 1)).mean() >= _EVEN
        is_through = ((_MIDDLE[0] * em < middle) & (middle < _MIDDLE[1] * em + 1)).mean() > 0.4
        if is_even and is_through and np.ptp(middle) < _STEEPEST * (stop - start):
            rows[start:stop] = middle
    return rows
