"""Finds the one of a row or column of like things that is out of line with the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from foveal.geometry import enclosing, scaled, swapped
from foveal.imaging.arrays import Pixels, window
from foveal.query.defects.screen import Screen
from foveal.query.defects.things import Thing, find_things
from foveal.schema.base import Box
from foveal.schema.elements import Defect, TextRun

# All are CSS pixels.
_IN_LINE, _LEAST_OFFSET, _MOST_OFFSET = 1.6, 2.6, 20
_LIKE_SIZE = {"text": 0.13, "icon": 0.25, "box": 0.04}
_LEAST_INDENT = 3.4
"""The ink of a first letter may start a pixel or two from its place."""
_LEADING = 0.7
"""In font sizes: the most space between the lines of a paragraph."""
_PEERS_A_SIDE = 3
_MOST_THINGS = 600


class _Outlier(NamedTuple):
    thing: Thing
    offset: float
    is_sure: bool
    """If not, its peers lie in other kinds of box, whose padding may account for the offset."""


def find_misaligned(screen: Screen, runs: Sequence[TextRun]) -> Iterator[Defect]:
    things = find_things(screen, runs)[:_MOST_THINGS]
    turned = [replace(one, box=swapped(one.box)) for one in things]
    rows, columns = _Lines(things, is_column=False), _Lines(turned, is_column=True)
    for lines, across in ((rows, columns), (columns, rows)):
        screen.scene.checkpoint()
        outliers = [
            found
            for index in range(len(things))
            if (found := lines.outlier(index)) and not across.accounts_for(index)
        ]
        outliers = [one for one in outliers if not _is_misboxed(screen, one, lines.is_column)]
        for group in _moved_together(outliers):
            if any(one.is_sure for one in group) or len({one.thing.kind for one in group}) > 1:
                yield _defect(screen, group, lines.is_column)


class _Lines:
    """The rows that like things form."""

    def __init__(self, things: Sequence[Thing], is_column: bool) -> None:
        self._things, self.is_column = things, is_column
        self._near = {thing: self._near_line(thing) for thing in things}

    def outlier(self, index: int) -> _Outlier | None:
        """Return the thing's offset, if its neighbours on both sides keep to another line."""
        thing = self._things[index]
        before, after = self._neighbours(thing)
        if len(before) + len(after) > 1 or not self.is_column or not _is_boxed_alone(thing):
            return self._outlier_among(thing, before, after, is_sure=True)
        # The selected item of a list is alone in having a box around it.
        before, after = self._neighbours(thing, in_any_holder=True)
        return self._outlier_among(thing, before, after, is_sure=False)

    def _outlier_among(
        self, thing: Thing, before: Sequence[Thing], after: Sequence[Thing], is_sure: bool
    ) -> _Outlier | None:
        peers = [*before, *after]
        if len(peers) > _PEERS_A_SIDE and not self.is_column:
            # One cell of a row may be a badge, which has a baseline of its own.
            usual = median(map(self._edge, peers))
            odd = max(peers, key=lambda one: abs(self._edge(one) - usual))
            if abs(self._edge(odd) - self._edge(thing)) > _IN_LINE:
                peers.remove(odd)
        if len(peers) < (3 if self.is_column and thing.kind != "box" else 2):
            return None
        edges = [self._edge(one) for one in peers]
        offset = self._edge(thing) - median(edges)
        least = _LEAST_INDENT if self.is_column and thing.kind == "text" else _LEAST_OFFSET
        if max(edges) - min(edges) > _IN_LINE or abs(offset) < least:
            return None
        if self._is_aligned_otherwise(thing, peers):
            return None
        if not (before and after) and not self._continues(thing, before or after):
            return None
        return _Outlier(thing, offset, is_sure)

    def accounts_for(self, index: int) -> bool:
        """Whether its place is the regular one in its own row, or it is a line of a paragraph."""
        thing = self._things[index]
        before, after = self._neighbours(thing)
        is_tight = any(_gap(thing, one) < _LEADING * thing.size for one in (*before, *after))
        if self.is_column and thing.kind == "text" and is_tight:
            return True
        row = [*before[1::-1], thing, *after[:2]]
        starts = [one.box.x2 if self.is_column else one.box.x1 for one in row]
        steps = [b - a for a, b in pairwise(starts)]
        return len(steps) > 1 and max(steps) - min(steps) <= _IN_LINE

    def _edge(self, thing: Thing) -> float:
        """Return what lines up: a text's baseline in a row, an icon's middle, or else the start."""
        box = thing.box
        if thing.kind == "icon":
            return box.centre[1]
        is_on_baseline = thing.kind == "text" and not self.is_column
        return box.y1 + 0.8 * box.height if is_on_baseline else box.y1

    def _near_line(self, thing: Thing) -> list[Thing]:
        reach = min(_MOST_OFFSET, thing.size * (0.5 if thing.kind == "box" else 0.85))
        edge = self._edge(thing)
        return [
            one
            for one in self._things
            if abs(self._edge(one) - edge) <= reach and one is not thing and _are_alike(thing, one)
        ]

    def _neighbours(
        self, thing: Thing, in_any_holder: bool = False
    ) -> tuple[list[Thing], list[Thing]]:
        """Return the like things before and after it, the nearest first."""
        x1, _, x2, _ = thing.box
        near = [one for one in self._near[thing] if in_any_holder or _are_held_alike(thing, one)]
        near.sort(key=lambda one: one.box.x1)
        before = [one for one in reversed(near) if one.box.x2 <= x1 + _IN_LINE]
        after = [one for one in near if one.box.x1 >= x2 - _IN_LINE]
        return self._unbroken(thing, before), self._unbroken(thing, after)

    def _unbroken(self, thing: Thing, others: Sequence[Thing]) -> list[Thing]:
        """Return the first few, as far as a gap that would part two lists."""
        widest = thing.size * (6 if self.is_column else 30)
        kept = [thing]
        for one in others[:_PEERS_A_SIDE]:
            if _gap(kept[-1], one) > widest:
                break
            kept.append(one)
        return kept[1:]

    def _is_aligned_otherwise(self, thing: Thing, peers: Sequence[Thing]) -> bool:
        """Whether it shares an edge or the middle with them, as centred text and numbers do."""
        if thing.kind == "text" and not self.is_column:
            return False
        ends = [one.box.y2 - thing.box.y2 for one in peers]
        middles = [one.box.centre[1] - thing.box.centre[1] for one in peers]
        starts = [one.box.y1 - thing.box.y1 for one in peers]
        if thing.kind == "icon":
            # Icons differ in shape, and a badge moves only one side.
            first, last = median(starts), median(ends)
            return first * last <= 0 or min(abs(first), abs(last)) < _LEAST_OFFSET
        return any(max(map(abs, offsets)) <= _LEAST_OFFSET for offsets in (starts, middles, ends))

    def _continues(self, thing: Thing, peers: Sequence[Thing]) -> bool:
        """Whether a thing at the end of a row belongs to it, and is not its heading."""
        gaps = [_gap(a, b) for a, b in pairwise(peers)]
        own = _gap(thing, peers[0])
        if thing.kind == "text" and not self.is_column:
            return own <= 2 * max(gaps)
        return abs(own - gaps[0]) <= 2 * _IN_LINE and abs(thing.weight - peers[0].weight) < 200


def _gap(a: Thing, b: Thing) -> float:
    return max(a.box.x1 - b.box.x2, b.box.x1 - a.box.x2)


def _are_alike(a: Thing, b: Thing) -> bool:
    tolerance = max(_LIKE_SIZE[a.kind] * a.size, _IN_LINE)
    is_as_thick = a.kind != "box" or abs(a.box.height - b.box.height) <= tolerance
    return is_as_thick and a.kind == b.kind and abs(a.size - b.size) <= tolerance


def _are_held_alike(a: Thing, b: Thing) -> bool:
    return abs(a.holder.height - b.holder.height) <= 3 * _IN_LINE


def _is_boxed_alone(thing: Thing) -> bool:
    return thing.holder.height < 4 * thing.size


def _is_misboxed(screen: Screen, outlier: _Outlier, is_column: bool) -> bool:
    """Whether its box has missed a part of it, or has taken in the border before a text."""
    thing, offset, _ = outlier
    if thing.kind == "box" or (thing.kind == "text" and not is_column):
        return False
    unit, box = screen.density, thing.box
    grey = screen.scene.grey.T if is_column else screen.scene.grey

    def patch(part: Box) -> Pixels:
        return grey[window(scaled(part, unit))]

    ink = np.ptp(patch(box))
    if thing.kind == "text" and offset < 0:
        reach = box.width / 6
        start = patch(Box(box.x1 - reach, box.y1 - 2, box.x2 + reach, box.y1 + 3))
        return bool(np.ptp(start, axis=0).min() > ink / 8)
    # The place that it left is empty. An icon that moved with a text would end further from it.
    reach = min(abs(offset), 4)
    y1, y2 = (box.y1 - reach, box.y1 - 1) if offset > 0 else (box.y2 + 1, box.y2 + reach)
    left = patch(box._replace(y1=y1, y2=y2))
    return bool(left.size and np.ptp(left) > ink / 3)


def _moved_together(outliers: Sequence[_Outlier]) -> list[list[_Outlier]]:
    """Group the outliers that are parts of one thing, such as a card and its texts."""
    groups: list[list[_Outlier]] = []
    for one in sorted(outliers, key=lambda one: -one.thing.box.area):
        box = one.thing.box
        for group in groups:
            first = group[0].thing.box
            is_abreast = max(first.x1 - box.x2, box.x1 - first.x2) < one.thing.size
            if is_abreast and abs(one.offset - group[0].offset) <= 2 * _IN_LINE:
                group.append(one)
                break
        else:
            groups.append([one])
    return groups


def _defect(screen: Screen, group: Sequence[_Outlier], is_column: bool) -> Defect:
    thing, offset, _ = group[0]
    way = (("above", "below"), ("left of", "right of"))[is_column][offset > 0]
    line = "column" if is_column else "row"
    box = scaled(enclosing(one.thing.box for one in group), screen.density)
    return Defect(
        defect="misaligned",
        text=f"{thing.name} is {abs(offset):.0f} px {way} the others in its {line}.",
        box=swapped(box) if is_column else box,
        confidence="medium",
    )
