"""Finds columns of line numbers, which mark an editor and the sides of a diff."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from foveal.geometry import enclosing
from foveal.imaging.grouping import grouped
from foveal.imaging.rules import Rule
from foveal.ocr.line import OcrLine
from foveal.ocr.reading_order import rows_of
from foveal.page.panes.cells import words_of
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

_NUMBER = re.compile(r"[0-9]{1,6}[-+\ufffd]?")
_HAS_NUMBER = re.compile(r"(?<!\S)[0-9]{1,6}[-+\ufffd]?(?!\S)")
_MOST_COLUMNS = 24
# In ems.
_NARROWEST_SIDE, _WIDEST_GUTTER, _WIDEST_GAP = 8.0, 3.5, 2.5


def number_columns(lines: list[OcrLine], em: float) -> list[Box]:
    """Return the boxes of the columns in which numbers count up by one, from the left."""
    numbers = [
        word
        for line in lines
        if _HAS_NUMBER.search(line.text)
        for word in words_of(line)
        if _NUMBER.fullmatch(word.text)
    ]
    numbers.sort(key=lambda word: word.box.x2)
    columns = grouped(numbers, lambda first, word: word.box.x2 - first.box.x2 < 0.7 * em)
    runs = (run for column in columns for run in _unbroken(column, em))
    return [enclosing(word.box for word in run) for run in runs if _counts_up(run)]


def diff_wall(surface: Surface, box: Box, lines: list[OcrLine]) -> Rule | None:
    """Return the wall between two texts that stand side by side, each with its line numbers."""
    em, texts = (
        surface.em,
        [line for line in lines if len(line.text) > 3 and not line.text.isdigit()],
    )
    columns = number_columns(lines, em)
    for left, right in combinations(columns[:_MOST_COLUMNS], 2):
        top, bottom = min(left.y1, right.y1), max(left.y2, right.y2)
        is_level = min(left.y2, right.y2) > max(left.y1, right.y1)
        if not is_level or right.x1 - left.x2 < _NARROWEST_SIDE * em:
            continue
        beside = [line for line in texts if top < line.box.centre[1] < bottom]
        sides = (
            [line for line in beside if line.box.x1 < right.x1 and line.box.x2 > left.x2 + em],
            [line for line in beside if line.box.x2 > right.x2 + em],
        )
        if not all(side and _is_one_column(side) for side in sides):
            continue
        wall = Rule(right.x1 - 0.2 * em, top, bottom)
        # A drawn edge of the gutter also takes in the rows above and below that have no number.
        for rule in surface.rules.vertical_between(right.x1 - _WIDEST_GUTTER * em, right.x1):
            if rule.covers(right.y1 + em, right.y2 - em):
                wall = Rule(
                    rule.at, max(min(rule.start, top), box.y1), min(max(rule.end, bottom), box.y2)
                )
        return wall
    return None


def _is_one_column(lines: list[OcrLine]) -> bool:
    """Return whether the rows are mostly in one piece, unlike those of a table."""
    return len(lines) < 1.6 * len(rows_of(lines))


def _value(number: OcrLine) -> int:
    return int(number.text.rstrip("-+\ufffd"))


def _counts_up(run: list[OcrLine]) -> bool:
    """Return whether most steps are of one. Faint numbers are often missed or misread."""
    steps = sum(_value(after) - _value(before) == 1 for before, after in pairwise(run))
    return steps >= max(2, 0.4 * (len(run) - 1))


def _unbroken(column: list[OcrLine], em: float) -> Iterator[list[OcrLine]]:
    """Split a column where its count breaks off at a gap, as between two files."""
    run: list[OcrLine] = []
    for word in sorted(column, key=lambda word: word.box.y1):
        is_far = bool(run) and word.box.y1 - run[-1].box.y2 > _WIDEST_GAP * em
        if is_far and not 0 < _value(word) - _value(run[-1]) <= 3:
            yield run
            run = []
        run.append(word)
    yield run
