"""XY-cuts a screenshot along its blank rows and columns, into segments to be searched apart.

A segment is the same wherever it lies, so after a scroll its lines come from the memo.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foveal.geometry import linked
from foveal.imaging.arrays import Pixels
from foveal.ocr.box_arrays import Boxes, extent, runs, touching
from foveal.ocr.foreground import Foreground
from foveal.ocr.frames import SMALLEST_LETTER
from foveal.ocr.line_shape import single_line_box
from foveal.schema.base import Box

_SMALLEST_ICON, _LARGEST_ACCENTED, _LOWEST_CAPTION = 12, 50, 8
_TALLEST_BRACKET, _LARGEST_ICON, _SHORTEST_WORD, _LOWEST_DRAWING = 1.5, 1.8, 1.7, 3
_MOSTLY_TEXT, _LONGEST_LABEL = 0.85, 20
# In line heights. No space between words is as wide as the second.
_SPACE, _WORD_GAP, _GUTTER, _LONGEST_DASHES = 0.3, 1.1, 2.5, 1.8


@dataclass(frozen=True)
class Segment:
    area: Box
    line: Box | None
    """Its box as a line, if it is one row of ink."""
    is_plain: bool
    """Whether its shape alone shows that it is a line of text."""


def segment_page(foreground: Foreground) -> list[Segment]:
    """Return segments that hold each component exactly once."""
    return [
        Segment(Box(*extent(boxes)), *single_line_box(foreground.edges, boxes, foreground.letter))
        for boxes in (
            _cut(foreground.boxes, foreground.edges, foreground.letter)
            if len(foreground.boxes)
            else ()
        )
    ]


def _cut(boxes: Boxes, edges: Pixels, letter: float) -> Iterator[Boxes]:
    waiting = [boxes]
    while waiting:
        boxes = waiting.pop()
        is_whole = len(boxes) < 2 or _is_like_an_icon(boxes, letter)
        ways = () if is_whole else _ways_to_cut(boxes, edges, letter)
        if parts := next((parts for parts in ways if parts[1:]), None):
            waiting += parts
        else:
            yield boxes


def _is_like_an_icon(boxes: Boxes, letter: float) -> bool:
    """Return whether they fill a small square. Its parts, read apart, would pass for letters."""
    x1, y1, x2, y2 = extent(boxes)
    return y2 - y1 < _LARGEST_ICON * letter and 0.8 < (x2 - x1) / (y2 - y1) < 1.25


def _ways_to_cut(boxes: Boxes, edges: Pixels, letter: float) -> Iterator[list[Boxes]]:
    line = _line_height(boxes)
    yield runs(boxes, 0, _GUTTER * line)
    yield _bands(boxes)
    yield runs(boxes, 0, _WORD_GAP * line)
    yield _apart_at_rules(boxes, edges)
    yield _apart_from_pictures(boxes, line)
    yield _apart_from_icons(boxes, line)
    yield _apart_from_leaders(boxes)
    yield _apart_from_sides(boxes, line)
    yield _apart_from_drawings(boxes, edges, letter)


def _line_height(boxes: Boxes) -> float:
    heights = np.sort(boxes[:, 3] - boxes[:, 1])
    band = boxes[:, 3].max() - boxes[:, 1].min()
    return max(float(min(band, 1.5 * heights[len(heights) * 4 // 5])), 2 * SMALLEST_LETTER)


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
        is_stroke = small < SMALLEST_LETTER and gap <= SMALLEST_LETTER + 1
        is_accent = small < 0.4 * large and gap < 0.3 * large
        smaller = bands[n if heights[n] <= heights[n + 1] else n + 1]
        if is_nearest and (is_stroke or is_accent) and not _is_own_row(smaller):
            joined[-1].append(bands[n + 1])
        else:
            joined.append([bands[n + 1]])
    return [np.concatenate(group) for group in joined]


def _is_own_row(band: Boxes) -> bool:
    """Return whether a low band is a caption under a picture, or the carets under an error."""
    x1, y1, x2, y2 = extent(band)
    if (height := y2 - y1) >= _LOWEST_CAPTION:
        words = runs(band, 0, height / 2)
        return any(word[:, 2].max() - word[0, 0] > _SHORTEST_WORD * height for word in words)
    return height > 3 and x2 - x1 > 6 * height and len(runs(band, 0, height)) == 1


def _apart_at_rules(boxes: Boxes, edges: Pixels) -> list[Boxes]:
    """Split a row wherever a vertical rule passes between its words, as between tight cells."""
    words, (left, top, right, bottom) = runs(boxes, 0, 4), extent(boxes)
    if len(words) < 2:
        return [boxes]
    is_ruled = _ruled_columns(edges[:, left:right], top, bottom)
    groups = [[words[0]]]
    for before, word in itertools.pairwise(words):
        if is_ruled[before[:, 2].max() + 1 - left : word[0, 0] - left].any():
            groups.append([])
        groups[-1].append(word)
    return [np.concatenate(group) for group in groups]


def _ruled_columns(edges: Pixels, top: int, bottom: int) -> NDArray[np.bool_]:
    """Return which columns have an edge that runs well past a row, unlike a highlight's."""
    reach = bottom - top
    beyond = edges[max(top - reach, 0) : bottom + reach].sum(0) > 2.1 * reach
    return np.asarray(beyond & edges[top:bottom].all(0))


def _apart_from_sides(boxes: Boxes, line: float) -> list[Boxes]:
    """Split off what is left of a field's or a pill's sides: narrow, and taller than the text."""
    words = runs(boxes, 0, 0.2 * line)
    areas = [Box(*extent(word)) for word in words]
    text = max((area.height for area in areas if area.width >= 0.5 * area.height), default=np.inf)
    is_side = [area.height > _TALLEST_BRACKET * text for area in areas]
    groups = itertools.groupby(zip(words, is_side, strict=True), key=lambda pair: pair[1])
    return [np.concatenate([word for word, _ in group]) for _, group in groups]


def _apart_from_drawings(boxes: Boxes, edges: Pixels, letter: float) -> list[Boxes]:
    """Take the plain lines out from between shapes that no straight cut passes."""
    heights = boxes[:, 3] - boxes[:, 1]
    small = np.flatnonzero(heights < _LARGEST_ICON * letter)
    # Where text outnumbers the shapes, the detector keeps its rows whole.
    is_text = len(small) > max(_MOSTLY_TEXT * len(boxes), _LONGEST_LABEL)
    if is_text or heights.max() < _LOWEST_DRAWING * letter:
        return [boxes]
    reaches = boxes[small] + np.array([-0.8, 0, 0.8, 0]) * heights[small, None]
    lines, is_left = [], np.ones(len(boxes), bool)
    for group in linked([Box(*one) for one in reaches.tolist()], 4 * letter):
        line = boxes[small[group]]
        # A pie's only label may lie in a corner of its box.
        is_apart = len(line) in (len(small), touching(boxes, Box(*extent(line))).sum())
        if is_apart and single_line_box(edges, line, letter)[1]:
            lines.append(line)
            is_left[small[group]] = False
    return [*lines, boxes[is_left]]


def _apart_from_leaders(boxes: Boxes) -> list[Boxes]:
    """Split off the thin strokes at either end that are longer than a dash, or lead to a label."""
    is_thin = boxes[:, 3] - boxes[:, 1] <= 3
    if is_thin.all() or not is_thin.any():
        return [boxes]
    x1, y1, x2, y2 = extent(boxes[~is_thin])
    for is_outside in (boxes[:, 2] <= x1, boxes[:, 0] >= x2):
        if (boxes[is_outside, 2] - boxes[is_outside, 0]).sum() > _LONGEST_DASHES * (y2 - y1):
            return [boxes[is_outside], boxes[~is_outside]]
    return [boxes]


def _apart_from_icons(boxes: Boxes, line: float) -> list[Boxes]:
    """Split off a square at either end that is taller than all the rest, such as a checkbox."""
    words = runs(boxes, 0, 0.2 * line)
    for icon, rest in ((words[0], words[1:]), (words[-1], words[:-1])) if words[1:] else ():
        (x1, y1, x2, y2), others = extent(icon), np.concatenate(rest)
        _, top, _, bottom = extent(others)
        is_square = 0.75 < (x2 - x1) / (y2 - y1) < 1.35 and bottom - top > 0.4 * (y2 - y1)
        if is_square and y1 < top and y2 - y1 > max(1.15 * (bottom - top), _SMALLEST_ICON):
            return [icon, others]
    return [boxes]


def _apart_from_pictures(boxes: Boxes, line: float) -> list[Boxes]:
    """Split off each avatar, icon or bracket that is too tall for one row of the text beside it."""
    heights = boxes[:, 3] - boxes[:, 1]
    letters = heights[heights >= SMALLEST_LETTER]
    if len(letters) < 3 or heights.max() < (tall := 2.1 * np.percentile(letters, 60)):
        return [boxes]
    beside = boxes[(heights >= SMALLEST_LETTER) & (heights < tall)]
    if len(runs(beside, 1, 0)) < 2 and heights.max() < 1.5 * tall:
        return [boxes]  # One row with a highlight or a badge in it.
    words = runs(boxes, 0, _SPACE * min(line, tall / 2))
    groups = itertools.groupby(words, lambda word: (word[:, 3] - word[:, 1]).max() >= tall)
    return [np.concatenate(list(group)) for _, group in groups]
