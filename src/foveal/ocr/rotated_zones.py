"""Finds the zones of a screenshot that must not be cut up, as their text may be rotated."""

import numpy as np

from foveal.ocr.foreground import Boxes

# In line heights.
_FIGURE_LENGTH, _FIGURE_HEIGHT, _AROUND_A_FIGURE = 5, 3.5, 7
_WIDEST_VERTICAL_LINE = 3
_SMALLEST_LETTER = 5


def around_figures(components: Boxes, line: float) -> Boxes:
    """Return the box of each drawing or photo, with room for its labels."""
    sides = components[:, 2:] - components[:, :2]
    figures = components[
        (sides.max(1) > _FIGURE_LENGTH * line) & (sides[:, 1] > _FIGURE_HEIGHT * line)
    ]
    return np.asarray(figures + np.array([-1, -1, 1, 1], np.int32) * round(_AROUND_A_FIGURE * line))


def around_vertical_lines(segments: Boxes, line: float) -> Boxes:
    """Return boxes around vertical lines: narrow segments that are tall, or nearly touch."""
    width = segments[:, 2] - segments[:, 0]
    narrow = segments[(width >= _SMALLEST_LETTER) & (width <= _WIDEST_VERTICAL_LINE * line)]
    x1, y1, x2, y2 = narrow.T
    gaps = y1 - y2[:, None]
    is_stacked = (x1 < x2[:, None]) & (x1[:, None] < x2) & (gaps >= 0)
    is_close = gaps <= np.clip(0.25 * np.minimum(x2 - x1, (x2 - x1)[:, None]), 2, 0.3 * line)
    is_tall = y2 - y1 > np.maximum(2 * (x2 - x1), 1.7 * line)
    vertical = narrow[(is_stacked & is_close).any(1) | is_tall]
    return np.asarray(
        vertical + np.array([0, -2, 0, 2], np.int32) * (vertical[:, 2:3] - vertical[:, :1])
    )
