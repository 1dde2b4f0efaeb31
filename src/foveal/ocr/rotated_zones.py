"""The parts of a screenshot that must not be cut up, since their text may lie at any angle."""

import numpy as np

from foveal.ocr.foreground import Boxes

# In line heights.
_FIGURE_LENGTH, _FIGURE_HEIGHT, _AROUND_A_FIGURE = 5, 3.5, 7
_WIDEST_LYING_LINE = 3
_SMALLEST_LETTER = 5


def around_figures(marks: Boxes, line: float) -> Boxes:
    """Each drawing or photo, with room for its labels."""
    sides = marks[:, 2:] - marks[:, :2]
    figures = marks[(sides.max(1) > _FIGURE_LENGTH * line) & (sides[:, 1] > _FIGURE_HEIGHT * line)]
    return np.asarray(figures + np.array([-1, -1, 1, 1], np.int32) * round(_AROUND_A_FIGURE * line))


def around_lying_lines(pieces: Boxes, line: float) -> Boxes:
    """A line that runs up or down is cut into narrow pieces that all but touch, or tall ones."""
    width = pieces[:, 2] - pieces[:, 0]
    narrow = pieces[(width >= _SMALLEST_LETTER) & (width <= _WIDEST_LYING_LINE * line)]
    x1, y1, x2, y2 = narrow.T
    gaps = y1 - y2[:, None]
    is_stacked = (x1 < x2[:, None]) & (x1[:, None] < x2) & (gaps >= 0)
    is_close = gaps <= np.clip(0.25 * np.minimum(x2 - x1, (x2 - x1)[:, None]), 2, 0.3 * line)
    is_tall = y2 - y1 > np.maximum(2 * (x2 - x1), 1.7 * line)
    lying = narrow[(is_stacked & is_close).any(1) | is_tall]
    return np.asarray(lying + np.array([0, -2, 0, 2], np.int32) * (lying[:, 2:3] - lying[:, :1]))
