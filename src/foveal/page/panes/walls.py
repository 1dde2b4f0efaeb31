"""Tells a wall between two panes from a table's rule or the edge of an editor's gutter."""

import re
from collections.abc import Iterator

import numpy as np

from foveal.geometry import enclosing
from foveal.imaging.rules import Rule
from foveal.ocr.line import OcrLine
from foveal.ocr.reading_order import rows_of
from foveal.page.panes.cells import split_at, without_borders
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

# In ems.
_SHORTEST, _REACH, _WIDE = 3.0, 1.2, 11.0
_WALLS_TRIED = 16
_IN_LINE = 0.75
_LINE_NUMBER = re.compile(r"\W*(\d+\W*){1,2}|.{1,2}|\W+")


def walls_in(surface: Surface, box: Box, lines: list[OcrLine], frames: list[Box]) -> Iterator[Rule]:
    """Yield the vertical rules in `box` whose sides are read one after the other, tallest first."""
    em = surface.em
    rules = [
        Rule(rule.at, max(rule.start, box.y1), min(rule.end, box.y2))
        for rule in surface.rules.vertical_between(box.x1 + em, box.x2 - em)
    ]
    rules = [rule for rule in rules if rule.end - rule.start >= _SHORTEST * em]
    rules = [rule for rule in rules if not any(_touches(rule, frame, em) for frame in frames)]
    for rule in sorted(rules, key=lambda rule: rule.start - rule.end)[:_WALLS_TRIED]:
        surface.checkpoint()
        if _is_anchored(surface, rule, box) and _parts(surface, rule, box, lines, frames):
            yield rule


def rows_in_line(left: list[OcrLine], right: list[OcrLine]) -> tuple[int, int, int]:
    """Return how many rows the two sides share, and how many the shorter and the longer have."""
    sides = [
        np.array([(row[end].box.centre[1], row[end].box.height) for row in rows_of(side)])
        for side, end in ((left, -1), (right, 0))
    ]
    fewer, more = sorted(sides, key=len)
    if not len(fewer):
        return 0, 0, len(more)
    apart = np.abs(fewer[:, :1] - more[:, 0]).min(1)
    return int((apart < 0.22 * fewer[:, 1]).sum()), len(fewer), len(more)


def is_gutter(lines: list[OcrLine]) -> bool:
    """Return whether the rows end in line numbers or signs, which belong to what follows."""
    rows = rows_of(lines)
    return sum(bool(_LINE_NUMBER.fullmatch(row[-1].text)) for row in rows) > 0.6 * len(rows)


def _touches(rule: Rule, frame: Box, em: float) -> bool:
    """Return whether a rule is a side of the frame, or runs through it."""
    shared = min(rule.end, frame.y2) - max(rule.start, frame.y1)
    if frame.x1 + em / 2 < rule.at < frame.x2 - em / 2:
        return shared > em
    return frame.x1 - em / 2 < rule.at < frame.x2 + em / 2 and shared > 0.8 * (
        rule.end - rule.start
    )


def _is_anchored(surface: Surface, rule: Rule, box: Box) -> bool:
    """Return whether each end meets the edge of the box or a horizontal rule."""
    reach = _REACH * surface.em
    if rule.end - rule.start > 0.6 * box.height:
        return True
    return all(
        abs(end - edge) < reach
        or any(
            other.start - reach < rule.at < other.end + reach
            and other.end - other.start > 5 * reach
            for other in surface.rules.horizontal_between(end - reach, end + reach)
        )
        for end, edge in ((rule.start, box.y1), (rule.end, box.y2))
    )


def _parts(surface: Surface, rule: Rule, box: Box, lines: list[OcrLine], frames: list[Box]) -> bool:
    em, x = surface.em, rule.at
    beside = [
        part
        for line in lines
        if rule.start < line.box.centre[1] < rule.end
        for half in split_at(line, x)
        for part in without_borders(half)
    ]
    if sum(line.box.x1 + em < x < line.box.x2 - em for line in beside) > 0.1 * len(beside):
        return False
    left = [line for line in beside if line.box.centre[0] < x]
    right = [line for line in beside if line.box.centre[0] >= x]
    framed = [frame.centre[0] < x for frame in frames if rule.start < frame.centre[1] < rule.end]
    if not (left or True in framed) or not (right or False in framed):
        return False
    shared, fewer, more = rows_in_line(left, right)
    if not fewer:
        return True
    in_line = shared >= _IN_LINE * fewer
    if is_gutter(left) and (in_line or all(len(row) == 1 for row in rows_of(left))):
        return False
    crossings = sum(
        other.covers(x - 2 * em, x + 2 * em)
        for other in surface.rules.horizontal_between(rule.start + em / 2, rule.end - em / 2)
    )
    if crossings >= max(2, 0.25 * fewer) or (crossings and in_line):
        return False
    if not in_line:
        return more >= 2
    is_full = rule.end - rule.start > 0.7 * box.height
    is_wide = min(enclosing(line.box for line in side).width for side in (left, right)) > _WIDE * em
    return is_full and more >= 3 and (is_wide or shared < 0.6 * more)
