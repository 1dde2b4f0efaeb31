"""Finds upright dashed rules whose dashes are as tall as letters, and would each be read as I."""

import itertools

import numpy as np

from foveal.imaging.arrays import Pixels, window
from foveal.schema.base import Box

_TALLEST_DASH = 1.5
"""In heights of the usual letter."""
# In heights of a dash. Rows of text lie farther apart than the second.
_WIDEST_DASH, _WIDEST_GAP, _FARTHEST_CROSSING = 0.45, 0.6, 1.5
_EVEN_INK = 16


class DashedRules:
    """The dashes among the areas of a page's segments."""

    def __init__(self, pixels: Pixels, areas: list[Box], letter: float) -> None:
        strokes = sorted(
            area
            for area in areas
            if area.width < _WIDEST_DASH * area.height
            and area.height < _TALLEST_DASH * letter
            and _is_even(pixels[window(area)][2:-2, :, 1])
        )
        self.dashes = {
            one
            for above, below in itertools.pairwise(strokes)
            if above.x1 == below.x1 and below.y1 - above.y2 < _WIDEST_GAP * above.height
            for one in (above, below)
        }
        self._sides = np.array([*self.dashes]).reshape(-1, 4).T

    def passes_through(self, area: Box) -> bool:
        """Return whether a dash lies just above or below the area."""
        x1, y1, x2, y2 = self._sides
        is_near = np.maximum(y1 - area.y2, area.y1 - y2) < _FARTHEST_CROSSING * (y2 - y1)
        return bool((is_near & (area.x1 <= x1) & (x2 <= area.x2)).any())


def _is_even(shaft: Pixels) -> bool:
    return bool(shaft.size and np.ptp(shaft, axis=0).max() < _EVEN_INK)
