"""Finds the boundaries between a table's columns, from vertical rules and gaps in the text."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

import numpy as np

from foveal.extract.tables.fragments import (
    Fragment,
    FragmentLine,
    centre_y,
    em_of,
    extent_of,
    flatten,
)
from foveal.imaging.grouping import grouped
from foveal.imaging.rules import Rule, Rules

# In ems.
_NARROWEST_GUTTER = 0.2
_WIDEST_SPACE = 1.5
_SAME_RULE = 0.5
_TALLEST_BUTTON = 3
_OVERLAP = 0.9

_MIN_RULED_SHARE = 0.3


@dataclass(frozen=True)
class Gutter:
    """The gap between two columns."""

    left: float
    right: float
    separators: tuple[Rule, ...] = ()
    """The stretches of the vertical rule that runs in it."""

    @property
    def x(self) -> float:
        """Where the columns divide: at the rule, or else in the middle."""
        return self.separators[0].at if self.separators else (self.left + self.right) / 2

    def has_separator_at(self, y: float) -> bool:
        """Return whether a vertical rule runs in it at this height."""
        return any(separator.covers(y, y) for separator in self.separators)


class Columns:
    """A table's columns, given by the gutters between them."""

    def __init__(self, gutters: Sequence[Gutter]) -> None:
        self.gutters = sorted(gutters, key=lambda gutter: gutter.x)
        self._cuts = [gutter.x for gutter in self.gutters]

    def __len__(self) -> int:
        return len(self.gutters) + 1

    def range_of(self, fragment: Fragment) -> range:
        """Return the columns that a fragment lies in. Reaching into a gutter is not crossing it."""
        x1, y1, x2, y2 = fragment.box
        slack = min(0.3 * (y2 - y1), (x2 - x1) / 2)
        left, right = x1 + slack, x2 - slack
        first, last = bisect(self._cuts, left), bisect(self._cuts, right)
        if (
            first < last
            and right < (gutter := self.gutters[last - 1]).right
            and not gutter.separators
        ):
            last -= 1
        if first < last and left > (gutter := self.gutters[first]).left and not gutter.separators:
            first += 1
        return range(first, last + 1)


def find_columns(lines: Sequence[FragmentLine], rules: Rules) -> Columns:
    """Divide the lines at vertical rules, and each section between those at its gaps."""
    separators = _separators(lines, rules)
    gutters = list(separators)
    sections: list[list[FragmentLine]] = [[] for _ in range(len(separators) + 1)]
    ruled_columns = Columns(separators)
    for line in _overlapping_as_one(lines):
        by_section: dict[int, FragmentLine] = {}
        for fragment in line:
            if len(columns := ruled_columns.range_of(fragment)) == 1:
                by_section.setdefault(columns[0], []).append(fragment)
        for column, subset in by_section.items():
            # A line with one fragment may be a heading, which says nothing about columns.
            if len(line) > 1:
                sections[column].append(subset)
    em = em_of(flatten(lines))
    for section in sections:
        gutters += _gutters(section, em, least=max(0.5 * len(section), 2) if separators else 1)
    return _merge_offset_headings(Columns(gutters), lines)


def _overlapping_as_one(lines: Sequence[FragmentLine]) -> list[FragmentLine]:
    """Join lines that overlap, as a wrapped cell or a button does the rest of its row."""
    em = em_of(flatten(lines))
    groups = grouped(lines, lambda first, line: centre_y(line) - centre_y(first) < _OVERLAP * em)
    return [sorted(flatten(group), key=lambda p: p.box.x1) for group in groups]


def _separators(lines: Sequence[FragmentLine], rules: Rules) -> list[Gutter]:
    """Return a gutter for each vertical rule that passes several lines, with text on both sides."""
    fragments, centres = flatten(lines), [centre_y(line) for line in lines]
    area, em = extent_of(fragments), em_of(fragments)

    def passed(rule: Rule) -> range:
        return range(bisect(centres, rule.start), bisect(centres, rule.end))

    inside = filter(passed, rules.vertical_between(area.x1 + em / 2, area.x2 - em / 2))
    groups = grouped(inside, lambda first, rule: rule.at - first.at < _SAME_RULE * em)
    separators: list[Gutter] = []
    for group in groups:
        group.sort(key=lambda rule: rule.start - rule.end)
        x, count = group[0].at, len({line for rule in group for line in passed(rule)})
        # The sides of buttons that are stacked in a cell are short, and many.
        is_button = len(group) > 2 and group[0].end - group[0].start < _TALLEST_BUTTON * em
        least = 3 if len(group) > 3 else 2
        is_long = len(passed(group[0])) >= least and count >= _MIN_RULED_SHARE * len(lines)
        is_long &= not is_button
        left = separators[-1].x if separators else -inf
        # Those of the icons in a tree are long, but have nothing at their left.
        beside = (p for rule in group for n in passed(rule) for p in lines[n])
        if is_long and any(left < fragment.x < x for fragment in beside):
            separators.append(Gutter(x, x, tuple(group)))
    return separators


def _gutters(lines: Sequence[FragmentLine], em: float, least: float) -> list[Gutter]:
    """Cut where the fewest fragments are in the way, then on either side, as an XY-cut does."""
    found, waiting = [], [lines]
    while waiting:
        subset = waiting.pop()
        if gutter := best_gutter(subset, em, least):
            found.append(gutter)
            before = [
                [fragment for fragment in line if fragment.box.x2 <= gutter.x] for line in subset
            ]
            after = [
                [fragment for fragment in line if fragment.box.x1 >= gutter.x] for line in subset
            ]
            waiting += [list(filter(None, before)), list(filter(None, after))]
    return found


def best_gutter(lines: Sequence[FragmentLine], em: float, least: float) -> Gutter | None:
    """Return the gap that the fewest fragments cross, of those that `least` lines have."""
    gaps = [(a.box.x2, b.box.x1) for line in lines for a, b in pairwise(line)]
    gaps = [(left, right) for left, right in gaps if left < right]
    if len(gaps) < least:
        return None
    spans = np.array([(fragment.box.x1, fragment.box.x2) for fragment in flatten(lines)])
    edges = np.unique(spans)
    centres = (edges[1:] + edges[:-1]) / 2

    def count(intervals: np.ndarray) -> np.ndarray:
        starts, ends = np.sort(intervals, axis=0).T
        return np.asarray(np.searchsorted(starts, centres) - np.searchsorted(ends, centres))

    blocked, gapped, widths = count(spans), count(np.array(gaps)), np.diff(edges)
    fit = (gapped >= least) & (gapped > blocked) & (widths > _NARROWEST_GUTTER * em)
    # In justified text, too, a line here and there has a wide space.
    usual_gap = np.median([right - left for left, right in gaps])
    fit &= (gapped > 1) | (usual_gap > _WIDEST_SPACE * em)
    if not fit.any():
        return None
    best = np.lexsort((-widths, -gapped, blocked, ~fit))[0]
    return Gutter(float(edges[best]), float(edges[best + 1]))


def _merge_offset_headings(columns: Columns, lines: Sequence[FragmentLine]) -> Columns:
    """Merge two columns that are only a left-aligned heading over right-aligned numbers."""
    filled: list[set[int]] = [set() for _ in range(len(columns))]
    for number, line in enumerate(lines):
        for fragment in line:
            place = columns.range_of(fragment)
            for column in place if len(place) == 1 or (number == 0 and len(line) > 2) else ():
                filled[column].add(number)
    kept, before = [], filled[0]
    for gutter, after in zip(columns.gutters, filled[1:], strict=True):
        is_heading = {0} in (before, after) and not before & after
        if gutter.separators or (before and after and not is_heading):
            kept.append(gutter)
            before = after
        else:
            before = before | after
    return Columns(kept)
