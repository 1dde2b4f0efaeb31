"""Finds what rules across a window set apart: its bars, and an editor above a terminal."""

from collections import Counter
from itertools import pairwise

import numpy as np

from foveal.imaging.arrays import window
from foveal.imaging.rules import Rule
from foveal.ocr.line import GridSpacing, OcrLine
from foveal.ocr.reading_order import rows_of
from foveal.page.panes.region import Contents
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

# In ems.
_THINNEST, _THICKEST = 0.9, 5.0
_TAB_GAP = 5.0
_OPEN_TAB = 5  # Levels of grey.
_MOST_BARS, _FEWEST_COLUMN_RULES = 5, 4
_RULES_TRIED = 30


def peel_bars(
    surface: Surface, contents: Contents, wall: Rule | None
) -> tuple[list[Contents], Contents, list[Contents]]:
    """Return the bars along the top, what is left, and the bars along the bottom."""
    box, across = contents.box, _rules_across(surface, contents)
    if wall:
        across = [y for y in across if not wall.start + surface.em < y < wall.end - surface.em]
    tops: list[Contents] = []
    bottoms: list[Contents] = []
    for y in across[:_RULES_TRIED]:
        strip, rest = contents.between(contents.box.y1, y), contents.between(y, box.y2)
        if strip.lines or strip.frames:
            if len(tops) == _MOST_BARS or not _is_bar(surface, strip, rest, 0):
                break
            tops.append(strip)
        elif y - contents.box.y1 > _THICKEST * surface.em:
            break
        contents = rest
    for y in reversed([y for y in across if y > contents.box.y1][-3:]):
        strip, rest = contents.between(y, contents.box.y2), contents.between(contents.box.y1, y)
        if strip.lines or strip.frames:
            if bottoms or not _is_bar(surface, strip, rest, -1):
                break
            bottoms.append(strip)
        elif contents.box.y2 - y > surface.em:
            break
        contents = rest
    return tops, contents, bottoms


def split_into_bands(surface: Surface, contents: Contents) -> list[Contents]:
    """Return the two sides of a rule that parts a character grid from other text, or nothing."""
    box = contents.box
    if not _main_grid(contents.lines, 0.1):
        return []
    for y in _rules_across(surface, contents)[:_RULES_TRIED]:
        sides = [contents.between(box.y1, y), contents.between(y, box.y2)]
        if any(side.box.height < _THICKEST * surface.em or len(side.lines) < 3 for side in sides):
            continue
        above, below = ({line.grid for line in side.lines if line.grid} for side in sides)
        if not above & below and any(_main_grid(side.lines, 0.6) for side in sides):
            return sides
    return []


def has_open_tab(surface: Surface, bar: Box, lines: list[OcrLine]) -> bool:
    """Return whether the lower edge of a bar changes under one of several labels in a row."""
    em, labels = surface.em, sorted(line.box for line in lines)
    close = {box for a, b in pairwise(labels) if b.x1 - a.x2 < _TAB_GAP * em for box in (a, b)}
    if len(close) <= len(labels) / 2 or len(rows_of(lines)) > 1:
        return False
    top = max(bar.y2 - 0.12 * em - 1, *(box.y2 for box in labels))
    edge = surface.grey[window(bar._replace(y1=top, y2=bar.y2 + 1))].astype(np.int16)
    if not edge.size:
        return False
    differs = np.abs(edge - np.median(edge[:, ::8], axis=1, keepdims=True)) > _OPEN_TAB
    under = (differs[:, window(box, bar)[1]] for box in close)
    return (
        0 < sum(bool(part.size and (part.mean(1) > 0.9).any()) for part in under) <= len(close) / 2
    )


def _main_grid(lines: list[OcrLine], share: float) -> GridSpacing | None:
    """Return the grid that holds this share of the text, on three rows or more."""
    lengths: Counter[GridSpacing | None] = Counter()
    for line in lines:
        lengths[line.grid] += len(line.text)
    grid = max((one for one in lengths if one), key=lambda one: lengths[one], default=None)
    rows = {line.box.y1 for line in lines if line.grid is grid}
    return grid if len(rows) >= 3 and lengths[grid] >= share * lengths.total() else None


def _rules_across(surface: Surface, contents: Contents) -> list[float]:
    """Return the height of each rule that runs from one side of the box to the other."""
    box, em = contents.box, surface.em
    return [
        min(rule.at, box.y2)
        for rule in surface.rules.horizontal_between(box.y1 + _THINNEST * em, box.y2 + em / 2)
        if rule.covers(box.x1 + 0.6 * em, box.x2 - 1.2 * em)
        and not any(frame.box.y1 - 2 < rule.at < frame.box.y2 + 2 for frame in contents.frames)
    ]


def _is_bar(surface: Surface, strip: Contents, rest: Contents, side: int) -> bool:
    """Return whether a strip is a bar, and no row of the list, table or terminal beside it."""
    em, rows = surface.em, rows_of(strip.lines)
    tallest = max((line.box.height for line in strip.lines), default=0)
    if strip.frames or len(rows) > 2 or strip.box.height > _THICKEST * max(em, 0.8 * tallest):
        return False
    if {line.grid for line in strip.lines if line.grid} & {line.grid for line in rest.lines}:
        return False
    # A table's rules run on from its head, whose words need not line up with the cells.
    edge = strip.box.y1 if side else strip.box.y2
    upright = surface.rules.vertical_between(strip.box.x1 + 2 * em, strip.box.x2 - 2 * em)
    if sum(rule.covers(edge - em, edge + em) for rule in upright) >= _FEWEST_COLUMN_RULES:
        return False
    reach = strip.box.y1 - 4 * em, strip.box.y2 + 4 * em
    near = rows_of(line for line in rest.lines if reach[0] < line.box.centre[1] < reach[1])
    return not (near and _is_like(rows[-1 - side], near[side], strip.box, em))


def _is_like(row: list[OcrLine], other: list[OcrLine], strip: Box, em: float) -> bool:
    """Return whether two rows have the same columns, or are neighbours in a list."""
    shared = sum(
        any(min(abs(a.box.x1 - b.box.x1), abs(a.box.x2 - b.box.x2)) < 0.4 * em for b in other)
        for a in row
    )
    if len(row) > 1 and len(other) > 1:
        return shared >= max(2, 0.6 * min(len(row), len(other)))
    step = abs(row[0].box.centre[1] - other[0].box.centre[1])
    return bool(shared) and abs(step - strip.height) < 0.2 * em
