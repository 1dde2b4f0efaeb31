"""Tells a wall between two panes from a table's rule or the edge of an editor's gutter."""

import numpy as np

from foveal.geometry import enclosing
from foveal.imaging.rules import Rule
from foveal.ocr.line import OcrLine
from foveal.page.panes.cells import split_at, without_borders
from foveal.page.panes.region import Contents
from foveal.page.panes.rows import count_words, is_numbering, rows_in_line
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

# In ems.
_SHORTEST, _REACH, _WIDE = 3.0, 1.2, 11.0
_WALLS_TRIED = 16
_MOST_PANES_ABREAST = 5
_ANOTHER_FILL = 3  # Levels of grey.
_IN_LINE, _TALL = 0.75, 0.6


def find_wall(surface: Surface, contents: Contents) -> Rule | None:
    """Return the tallest vertical rule whose sides are read one after the other."""
    em, box, frames = surface.em, contents.box, [frame.box for frame in contents.frames]
    rules = [
        Rule(rule.at, max(rule.start, box.y1), min(rule.end, box.y2))
        for rule in surface.rules.vertical_between(box.x1 + em, box.x2 - em)
    ]
    rules = [rule for rule in rules if rule.end - rule.start >= _SHORTEST * em]
    rules = [rule for rule in rules if not any(_touches(rule, frame, em) for frame in frames)]
    for rule in sorted(rules, key=lambda rule: rule.start - rule.end)[:_WALLS_TRIED]:
        surface.checkpoint()
        anchors = _count_anchors(surface, rule, box)
        is_tall = rule.end - rule.start > _TALL * box.height
        if anchors + is_tall < 2 or _is_gridline(rule, rules, em):
            continue
        if _parts(surface, rule, contents, anchors == 2):
            return rule
    return None


def _touches(rule: Rule, frame: Box, em: float) -> bool:
    """Return whether a rule is a side of the frame, or runs through it."""
    shared = min(rule.end, frame.y2) - max(rule.start, frame.y1)
    if frame.x1 + em / 2 < rule.at < frame.x2 - em / 2:
        return shared > em
    is_near = frame.x1 - em / 2 < rule.at < frame.x2 + em / 2
    return is_near and shared > 0.8 * (rule.end - rule.start)


def _is_gridline(rule: Rule, rules: list[Rule], em: float) -> bool:
    """Return whether a rule is one of many that are alike, as in a chart or a sheet."""
    alike = [r.at for r in rules if abs(r.start - rule.start) + abs(r.end - rule.end) < 1.5 * em]
    return int((np.diff(alike) > 1.5 * em).sum()) >= _MOST_PANES_ABREAST


def _count_anchors(surface: Surface, rule: Rule, box: Box) -> int:
    """Count the ends that meet the edge of the box or a long rule, unlike the top of a bar."""
    reach = _REACH * surface.em
    return sum(
        abs(end - edge) < reach
        or any(
            other.start - reach < rule.at < other.end + reach
            and other.end - other.start > max(box.width / 3, 5 * reach)
            for other in surface.rules.horizontal_between(end - reach, end + reach)
        )
        for end, edge in ((rule.start, box.y1), (rule.end, box.y2))
    )


def _parts(surface: Surface, rule: Rule, contents: Contents, is_anchored: bool) -> bool:
    """Return whether there is something of its own to read on each side of a rule."""
    em, x = surface.em, rule.at
    beside = [
        part
        for line in contents.lines
        if rule.start < line.box.centre[1] < rule.end
        for half in split_at(line, x)
        for part in without_borders(half)
    ]
    if sum(line.box.x1 + em < x < line.box.x2 - em for line in beside) > 0.08 * len(beside):
        return False
    left = [line for line in beside if line.box.centre[0] < x]
    right = [line for line in beside if line.box.centre[0] >= x]
    cards = [one.box for one in contents.frames if rule.start < one.box.centre[1] < rule.end]
    is_full = rule.end - rule.start > contents.box.height - 2 * _REACH * em
    fewest = 1 if is_full else 2 if is_anchored else 3
    for side, is_left in ((left, True), (right, False)):
        has_cards = any((card.centre[0] < x) == is_left for card in cards)
        # A strip of icons along a window's edge may have been misread as a few signs.
        is_strip = is_full and rows_in_line(left, right)[0] < len(side) / 2
        if not (count_words(side) >= fewest or has_cards or (is_strip and len(side) < 8)):
            return False
    return not (left and right) or _are_apart(surface, rule, left, right, contents.box)


def _are_apart(
    surface: Surface, rule: Rule, left: list[OcrLine], right: list[OcrLine], box: Box
) -> bool:
    """Return whether the rows on one side of a rule do not go on at the other."""
    em, length = surface.em, rule.end - rule.start
    shared, fewer, more = rows_in_line(left, right)
    in_line = shared >= _IN_LINE * fewer
    if is_numbering(left) and in_line:
        return False
    crossings = sum(
        other.covers(rule.at - 2 * em, rule.at + 2 * em)
        for other in surface.rules.horizontal_between(rule.start + em / 2, rule.end - em / 2)
    )
    if crossings >= max(2, 0.25 * fewer) or (crossings and in_line):
        return False
    if not in_line:
        # The messages of a sequence diagram take turns on the sides of a lifeline.
        return length > 0.85 * box.height or rows_in_line(left, right, 1.0)[0] > 0
    if length < _TALL * box.height:
        return False
    strips = (
        Box(x, rule.start, x + em / 3, rule.end) for x in (rule.at - 0.6 * em, rule.at + 0.3 * em)
    )
    before, after = map(surface.level, strips)
    if abs(before - after) > _ANOTHER_FILL and shared < 0.9 * more:
        return True
    is_wide = min(enclosing(line.box for line in side).width for side in (left, right)) > _WIDE * em
    return more >= 3 and (is_wide or shared < 0.6 * more)
