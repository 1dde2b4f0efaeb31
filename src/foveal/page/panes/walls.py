"""Tells a wall between two panes from a table's rule or the edge of an editor's gutter."""

import numpy as np

from foveal.geometry import enclosing
from foveal.imaging.grouping import grouped
from foveal.imaging.rules import Rule
from foveal.ocr.line import OcrLine
from foveal.page.panes.cells import split_at, without_borders
from foveal.page.panes.region import Contents
from foveal.page.panes.rows import are_ticks, count_words, is_numbering, rows_in_line
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

# In ems.
_SHORTEST, _REACH, _WIDE, _WIDEST_BREAK = 3.0, 1.2, 11.0, 1.5
_WALLS_TRIED = 16
_MOST_WALLS_ABREAST = 5
_SAME_PLACE = 3  # In pixels.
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
    rules = _bridged([r for r in rules if not any(_touches(r, frame, em) for frame in frames)], em)
    for rule in sorted(rules, key=lambda rule: rule.start - rule.end)[:_WALLS_TRIED]:
        surface.checkpoint()
        anchors = _count_anchors(surface, rule, box)
        is_tall = rule.end - rule.start > _TALL * box.height
        if anchors + is_tall < 2 or (alike := _count_alike(rule, rules, em)) > _MOST_WALLS_ABREAST:
            continue
        if _parts(surface, rule, contents, anchors == 2, alike):
            return rule
    return None


def _bridged(rules: list[Rule], em: float) -> list[Rule]:
    """Join the stretches of each rule that a heading, a selected row or a tooltip interrupts."""
    joined: list[Rule] = []
    for column in grouped(rules, lambda first, rule: rule.at - first.at <= _SAME_PLACE):
        last, *others = sorted(column, key=lambda rule: rule.start)
        for rule in others:
            if rule.start - last.end < _WIDEST_BREAK * em:
                last = last._replace(end=max(last.end, rule.end))
            else:
                joined.append(last)
                last = rule
        joined.append(last)
    return joined


def _touches(rule: Rule, frame: Box, em: float) -> bool:
    """Return whether a rule is a side of the frame, or runs through it."""
    shared = min(rule.end, frame.y2) - max(rule.start, frame.y1)
    if frame.x1 + em / 2 < rule.at < frame.x2 - em / 2:
        return shared > em
    is_near = frame.x1 - em / 2 < rule.at < frame.x2 + em / 2
    return is_near and shared > 0.8 * (rule.end - rule.start)


def _count_alike(rule: Rule, rules: list[Rule], em: float) -> int:
    """Count the rules that begin and end with this one, of which a chart or a sheet has many."""
    alike = [r.at for r in rules if abs(r.start - rule.start) + abs(r.end - rule.end) < 0.9 * em]
    return 1 + int((np.diff(alike) > 1.5 * em).sum())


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


def _parts(surface: Surface, rule: Rule, contents: Contents, is_anchored: bool, alike: int) -> bool:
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
    if count_words(left) < 3 and are_ticks([one for one in left if one.box.x2 > x - 1.5 * em]):
        return False
    if alike > 2 and _are_columns(left, right):
        return False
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


def _are_columns(left: list[OcrLine], right: list[OcrLine]) -> bool:
    """Return whether every row of one character grid goes on at the other side."""
    grids = {line.grid for line in left} & {line.grid for line in right}
    shared, _, more = rows_in_line(left, right)
    return any(grids) and shared >= 0.85 * more


def _are_apart(
    surface: Surface, rule: Rule, left: list[OcrLine], right: list[OcrLine], box: Box
) -> bool:
    """Return whether the rows on one side of a rule do not go on at the other."""
    em, length = surface.em, rule.end - rule.start
    shared, fewer, more = rows_in_line(left, right)
    in_line = shared >= _IN_LINE * fewer
    if is_numbering(left) and in_line:
        return False
    level = surface.rules.horizontal_between(rule.start + em / 2, rule.end - em / 2)
    crossings = sum(other.covers(rule.at - 2 * em, rule.at + 2 * em) for other in level)
    # Where most rules end at this one, the rest meet by chance.
    ending = sum(min(abs(one.start - rule.at), abs(one.end - rule.at)) < em / 2 for one in level)
    is_ruled = crossings >= min(max(2, 0.25 * fewer), more - 1) and 2 * crossings > ending
    if crossings and (is_ruled or in_line):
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
