"""Where the columns of a run of lines part."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from foveal.extract.tables.fragments import Line, Piece, em_of, extent_of, flat, middle_of
from foveal.imaging.grouping import grouped
from foveal.imaging.rules import Rule, Rules

# In ems.
_NARROWEST_GUTTER = 0.2
_WIDEST_SPACE = 1.5
_SAME_WALL = 0.5

_LEAST_WALLED = 0.3


@dataclass(frozen=True)
class Gutter:
    left: float
    right: float
    walls: tuple[Rule, ...] = ()
    """The stretches of the upright rule that runs in it."""

    @property
    def x(self) -> float:
        return self.walls[0].at if self.walls else (self.left + self.right) / 2

    def is_walled_at(self, y: float) -> bool:
        return any(wall.covers(y, y) for wall in self.walls)


class Columns:
    def __init__(self, gutters: Sequence[Gutter]) -> None:
        self.gutters = sorted(gutters, key=lambda gutter: gutter.x)
        self._cuts = [gutter.x for gutter in self.gutters]

    def __len__(self) -> int:
        return len(self.gutters) + 1

    def of(self, piece: Piece) -> range:
        """The columns that a piece lies in. Reaching into a gutter is not crossing it."""
        slack = min(0.3 * piece.box.height, piece.box.width / 2)
        left, right = piece.box.x1 + slack, piece.box.x2 - slack
        first, last = bisect(self._cuts, left), bisect(self._cuts, right)
        if first < last and right < (gutter := self.gutters[last - 1]).right and not gutter.walls:
            last -= 1
        if first < last and left > (gutter := self.gutters[first]).left and not gutter.walls:
            first += 1
        return range(first, last + 1)


def find_columns(lines: Sequence[Line], rules: Rules) -> Columns:
    walls = _walls(lines, rules)
    gutters = list(walls)
    rooms: list[list[Line]] = [[] for _ in range(len(walls) + 1)]
    walled = Columns(walls)
    for line in lines:
        parts: dict[int, Line] = {}
        for piece in line:
            if len(columns := walled.of(piece)) == 1:
                parts.setdefault(columns[0], []).append(piece)
        for column, part in parts.items():
            # A line with one piece may be a heading, which says nothing about columns.
            if len(line) > 1:
                rooms[column].append(part)
    em = em_of(flat(lines))
    for room in rooms:
        gutters += _gutters(room, em, least=max(0.5 * len(room), 2) if walls else 1)
    return _without_strays(Columns(gutters), lines)


def _walls(lines: Sequence[Line], rules: Rules) -> list[Gutter]:
    """Upright rules that run past several lines, with text on both sides."""
    pieces, middles = flat(lines), [middle_of(line) for line in lines]
    area, em = extent_of(pieces), em_of(pieces)

    def passed(rule: Rule) -> range:
        return range(bisect(middles, rule.start), bisect(middles, rule.end))

    inside = filter(passed, rules.upright_between(area.x1 + em / 2, area.x2 - em / 2))
    groups = grouped(inside, lambda first, rule: rule.at - first.at < _SAME_WALL * em)
    walls: list[Gutter] = []
    centres = sorted(piece.x for piece in pieces)
    for group in groups:
        group.sort(key=lambda rule: rule.start - rule.end)
        x, count = group[0].at, len({line for rule in group for line in passed(rule)})
        is_long = len(passed(group[0])) >= 2 and count >= _LEAST_WALLED * len(lines)
        if is_long and bisect(centres, x) > (bisect(centres, walls[-1].x) if walls else 0):
            walls.append(Gutter(x, x, tuple(group)))
    return walls


def _gutters(lines: Sequence[Line], em: float, least: float) -> list[Gutter]:
    """Cut where the fewest pieces are in the way, then do the same on either side."""
    found, waiting = [], [lines]
    while waiting:
        part = waiting.pop()
        if gutter := _clearest(part, em, least):
            found.append(gutter)
            before = [[piece for piece in line if piece.box.x2 <= gutter.x] for line in part]
            after = [[piece for piece in line if piece.box.x1 >= gutter.x] for line in part]
            waiting += [list(filter(None, before)), list(filter(None, after))]
    return found


def _clearest(lines: Sequence[Line], em: float, least: float) -> Gutter | None:
    gaps = [(a.box.x2, b.box.x1) for line in lines for a, b in pairwise(line)]
    gaps = [(left, right) for left, right in gaps if left < right]
    if len(gaps) < least:
        return None
    spans = np.array([(piece.box.x1, piece.box.x2) for piece in flat(lines)])
    edges = np.unique(spans)
    middles = (edges[1:] + edges[:-1]) / 2

    def count(intervals: np.ndarray) -> np.ndarray:
        starts, ends = np.sort(intervals, axis=0).T
        return np.asarray(np.searchsorted(starts, middles) - np.searchsorted(ends, middles))

    blocked, parted, widths = count(spans), count(np.array(gaps)), np.diff(edges)
    fit = (parted >= least) & (parted > blocked) & (widths > _NARROWEST_GUTTER * em)
    # In justified text, too, a line here and there has a wide space.
    usual_gap = np.median([right - left for left, right in gaps])
    fit &= (parted > 1) | (usual_gap > _WIDEST_SPACE * em)
    if not fit.any():
        return None
    best = np.lexsort((-widths, -parted, blocked, ~fit))[0]
    return Gutter(float(edges[best]), float(edges[best + 1]))


def _without_strays(columns: Columns, lines: Sequence[Line]) -> Columns:
    """A heading set to the left over figures set to the right makes one column, not two."""
    filled: list[set[int]] = [set() for _ in range(len(columns))]
    for number, line in enumerate(lines):
        for piece in line:
            if len(place := columns.of(piece)) == 1:
                filled[place[0]].add(number)
    kept, before = [], filled[0]
    for gutter, after in zip(columns.gutters, filled[1:], strict=True):
        is_heading = {0} in (before, after) and not before & after
        if gutter.walls or (before and after and not is_heading):
            kept.append(gutter)
            before = after
        else:
            before = before | after
    return Columns(kept)
