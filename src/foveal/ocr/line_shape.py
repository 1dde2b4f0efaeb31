"""Tells from its shape whether a segment is one horizontal line of letters and nothing else."""

import itertools

import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels
from foveal.ocr.foreground import Boxes, extent, runs
from foveal.schema.base import Box

# Lengths are in heights of the segment.
_LOWEST, _TALLEST = 8, 90
_SHORTEST, _SHORTEST_PROSE = 2.5, 12
_FEWEST_EDGES = 3
SPACE = 0.3


def single_line_box(edges: Pixels, boxes: Boxes) -> Box | None:
    """Return the box that the detector would give, or None if the detector must be asked."""
    x1, y1, x2, y2 = extent(boxes)
    width, height = x2 - x1, y2 - y1
    if not _LOWEST <= height <= _TALLEST or width < _SHORTEST * height:
        return None
    if ((boxes[:, 2:] - boxes[:, :2]) >= (0.9 * width, height)).all(1).any():
        return None  # A button or a badge, with its outline.
    if not (band := _x_height_rows(edges[y1:y2, x1:x2].sum(1), width)):
        return None

    has_small_letters = len(band) <= 0.8 * height
    words = runs(boxes, 0, SPACE * height)
    is_prose = has_small_letters and width > _SHORTEST_PROSE * height
    suspects = [words[0], words[-1]] if is_prose else words
    if any(_is_like_an_icon(word, height) for word in suspects) or _has_a_break(words, height):
        return None

    base, body = y1 + band.stop, len(band) * (1 if has_small_letters else 0.75)
    top, bottom = min(base - round(1.8 * body), y1 - 2), max(base + round(0.6 * body), y2 + 1)
    return Box(x1 - round(0.4 * body), top, x2 + round(0.4 * body), bottom)


def _x_height_rows(profile: NDArray[np.uint64], width: int) -> range | None:
    """Return the rows of the x-height, which most edges cross, if they form one run."""
    height, most = len(profile), int(profile.max())
    dense = np.flatnonzero(profile > 0.6 * np.sort(profile)[height * 5 // 6])
    if len(dense) < 0.45 * height or dense[-1] - dense[0] >= 1.2 * len(dense):
        return None
    is_bar_code = profile[1:-1].min() > 0.9 * most
    if is_bar_code or most * height < _FEWEST_EDGES * width:
        return None
    return range(dense[0], dense[-1] + 1)


def _is_like_an_icon(word: Boxes, line_height: int) -> bool:
    x1, y1, x2, y2 = extent(word)
    width, height = x2 - x1, y2 - y1
    is_one_shape = (word[:, 2] - word[:, 0]).max() > 0.7 * width or width < 1.2 * height
    return is_one_shape and 0.7 * height <= width <= 2.2 * height and height > 0.7 * line_height


def _has_a_break(words: list[Boxes], line_height: int) -> bool:
    """Return whether one gap is much wider than the spaces, which the recogniser would miss."""
    gaps = sorted(b[0, 0] - a[:, 2].max() for a, b in itertools.pairwise(words))
    return bool(gaps and gaps[-1] > max(0.6 * line_height, 2 * gaps[(len(gaps) - 1) // 2]))
