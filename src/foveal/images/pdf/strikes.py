"""Finds the glyphs with a line through them, on the page drawn without its text.

That shows drawn lines and StrikeOut annotations alike, and no letter can be taken for one.
"""

from collections.abc import Callable, Sequence
from itertools import groupby

from PIL import Image

from foveal.geometry import enclosing
from foveal.schema.base import Box

# In ems from the top of a line, whose baseline is at 0.8.
_ABOVE, _MIDDLE, _BELOW = 0.08, (0.27, 0.64), 0.77
_OVERHANG = 2
"""In ems. A faint line that runs on so far past the text is a chart's or a page's grid."""
# In levels of a channel.
_SAME_PAPER, _VISIBLE, _FAINT = 20, 36, 110
_MOST_PIXELS = 16_000_000
"""A file may give its letters any size."""


def struck_ranges(
    cells: Sequence[Box], line: Box, crop: Callable[[Box], Image.Image]
) -> list[tuple[int, int]]:
    """Return the first index and the stop of each run of cells that a line goes through.

    The cells are upright, and `line` is as high as one of them in the main font.
    """
    whole, margin = enclosing(cells), round(_OVERHANG * line.height)
    left = int(whole.x1) - margin
    area = line._replace(x1=left, x2=whole.x2 + margin)
    if not margin or area.area > _MOST_PIXELS:
        return []
    import numpy as np

    strip = np.asarray(crop(area))
    top, bottom = (round(share * len(strip)) for share in _MIDDLE)
    above, below = (strip[int(share * len(strip))].astype(np.int16) for share in (_ABOVE, _BELOW))
    middle = strip[top : bottom + 1]
    contrast = np.maximum(above - middle.min(0), middle.max(0) - above).max(1)
    is_crossed = (contrast > _VISIBLE) & (np.abs(above - below).max(1) < _SAME_PAPER)
    if not is_crossed.any():
        return []
    runs_on = max(is_crossed[:margin].mean(), is_crossed[-margin:].mean()) > 0.7
    if runs_on and np.median(contrast[is_crossed]) < _FAINT:
        return []

    def is_struck(index: int) -> bool:
        start, stop = (int(side) - left for side in (cells[index].x1, cells[index].x2))
        return bool(is_crossed[start : stop + 1].mean() > 0.5)

    runs = (list(run) for struck, run in groupby(range(len(cells)), is_struck) if struck)
    return [(run[0], run[-1] + 1) for run in runs]
