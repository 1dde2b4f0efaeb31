"""XY-cuts a screenshot along its blank rows and columns, into segments to be searched apart.

A segment is the same wherever it lies, so after a scroll its lines come from the memo.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foveal.imaging.arrays import Pixels
from foveal.ocr.foreground import Boxes, Foreground, extent, runs
from foveal.ocr.line_shape import SPACE, single_line_box
from foveal.ocr.rotated_zones import around_figures, around_vertical_lines
from foveal.schema.base import Box, Corners

_SMALLEST_LETTER, _SMALLEST_ICON, _LARGEST_ACCENTED = 5, 12, 50
_STEP_IN_DENSITY = 8.5
_MOST_SEGMENTS = 2000
# In line heights. No space between words is as wide as the first.
_WORD_GAP, _GUTTER = 1.1, 2.5


@dataclass(frozen=True)
class Segment:
    area: Corners
    density: int
    """How many times it can be shrunk, with its letters still clear."""
    line: Box | None
    """Given where it is plainly one line of text, so that the detector need not be asked."""


def segment_page(foreground: Foreground) -> list[Segment]:
    if not len(foreground.boxes):
        return []
    usual = _density(foreground.boxes, 0.5)
    segments = []
    for boxes in _cut_around_zones(foreground.boxes):
        x1, y1, x2, y2 = area = extent(boxes)
        if y2 - y1 >= _SMALLEST_LETTER and not _is_empty_box(foreground.edges[y1:y2, x1:x2]):
            density = min(usual, _density(boxes, 0.1)) if usual > 1 else 1
            segments.append(Segment(area, density, single_line_box(foreground.edges, boxes)))
    return segments


def _density(boxes: Boxes, rank: float) -> int:
    heights = np.sort(boxes[:, 3] - boxes[:, 1])
    heights = heights[heights >= _SMALLEST_LETTER]
    letter = heights[int(len(heights) * rank)] if len(heights) else 0
    return int(np.clip(letter // _STEP_IN_DENSITY, 1, 3))


def _cut_around_zones(boxes: Boxes) -> list[Boxes]:
    line, (x1, y1, x2, y2) = _line_height(boxes), extent(boxes)

    def cut(*zones: Boxes) -> list[Boxes]:
        return list(_cut(np.concatenate([boxes, *zones]).clip((x1, y1) * 2, (x2, y2) * 2)))

    figures = around_figures(boxes, line)
    parts = cut(figures)
    if len(parts) > _MOST_SEGMENTS:
        return [boxes]
    vertical = around_vertical_lines(np.array([extent(part) for part in parts], np.int32), line)
    return cut(figures, vertical) if len(vertical) else parts


def _cut(boxes: Boxes) -> Iterator[Boxes]:
    waiting = [boxes]
    while waiting:
        boxes = waiting.pop()
        if len(boxes) > 1 and (parts := next((p for p in _ways_to_cut(boxes) if p[1:]), None)):
            waiting += parts
        else:
            yield boxes


def _ways_to_cut(boxes: Boxes) -> Iterator[list[Boxes]]:
    line = _line_height(boxes)
    yield runs(boxes, 0, _GUTTER * line)
    yield _bands(boxes)
    yield runs(boxes, 0, _WORD_GAP * line)
    yield _apart_from_icons(boxes, line)


def _line_height(boxes: Boxes) -> float:
    heights = np.sort(boxes[:, 3] - boxes[:, 1])
    band = boxes[:, 3].max() - boxes[:, 1].min()
    return max(float(min(band, 1.5 * heights[len(heights) * 4 // 5])), 2 * _SMALLEST_LETTER)


def _bands(boxes: Boxes) -> list[Boxes]:
    """Split components into rows. Dots, accents and loose strokes join the nearest row."""
    bands = runs(boxes, 1, 0)
    spans = [(int(band[0, 1]), int(band[:, 3].max())) for band in bands]
    gaps = [below[0] - above[1] for above, below in itertools.pairwise(spans)]
    heights = [bottom - top for top, bottom in spans]
    joined = [[bands[0]]]
    for n, gap in enumerate(gaps):
        small, large = sorted(min(height, _LARGEST_ACCENTED) for height in heights[n : n + 2])
        beyond = n - 1 if heights[n] <= heights[n + 1] else n + 1
        is_nearest = not 0 <= beyond < len(gaps) or gap <= gaps[beyond]
        is_stroke = small < _SMALLEST_LETTER and gap <= _SMALLEST_LETTER + 1
        if is_nearest and (is_stroke or (small < 0.4 * large and gap < 0.3 * large)):
            joined[-1].append(bands[n + 1])
        else:
            joined.append([bands[n + 1]])
    return [np.concatenate(group) for group in joined]


def _apart_from_icons(boxes: Boxes, line: float) -> list[Boxes]:
    """Split off each square that stands alone and rises above every letter."""
    sides = boxes[:, 2:] - boxes[:, :2]
    is_square = (np.abs(sides[:, 0] - sides[:, 1]) <= 1) & (sides[:, 1] >= _SMALLEST_ICON)
    if not is_square.any():
        return [boxes]
    top = boxes[~is_square, 1].min(initial=boxes[:, 3].max())

    def is_icon(word: Boxes) -> bool:
        x1, y1, x2, y2 = extent(word)
        return abs((x2 - x1) - (y2 - y1)) <= 1 and y2 - y1 >= _SMALLEST_ICON and y1 < top

    words = runs(boxes, 0, SPACE * line)
    return [np.concatenate(list(group)) for _, group in itertools.groupby(words, is_icon)]


def _is_empty_box(edges: Pixels) -> bool:
    """Return whether it is an empty checkbox or radio button, which would be read as a zero."""
    height, width = edges.shape
    if abs(width - height) > height / 10 or min(width, height) < _SMALLEST_ICON:
        return False
    quarter = height // 4
    middle = edges[quarter:-quarter]
    return bool(middle[:, :quarter].any(1).all() and not middle[:, quarter:-quarter].any())
