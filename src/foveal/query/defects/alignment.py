"""Finds the one of a row or column of like things that is out of line with the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple

import numpy as np

from foveal.geometry import covered, enclosing, scaled, swapped
from foveal.imaging.arrays import window
from foveal.page.membership import innermost
from foveal.query.defects.screen import Screen
from foveal.query.wording import quoted
from foveal.schema.base import Box
from foveal.schema.elements import Defect, TextRun

# All are CSS pixels.
_IN_LINE, _LEAST_OFFSET, _MOST_OFFSET = 1.6, 2.6, 20
_LEAST_BOX, _LEAST_ICON = 14, 12
_LIKE_SIZE = {"text": 0.13, "icon": 0.25, "box": 0.04}
_PEERS_A_SIDE = 3
_MOST_THINGS = 600


@dataclass(frozen=True, eq=False)
class _Thing:
    kind: Literal["text", "box", "icon"]
    name: str
    box: Box
    """In CSS pixels. Turned for a column, so that the code sees only rows."""
    size: float
    """A text's font size, a box's height, or an icon's longer side."""
    holder: Box
    """The smallest box or pane around it."""
    weight: int = 0


class _Outlier(NamedTuple):
    thing: _Thing
    offset: float


def find_misaligned(screen: Screen, runs: Sequence[TextRun]) -> Iterator[Defect]:
    things = _things(screen, runs)[:_MOST_THINGS]
    rows = _Lines(things, is_column=False)
    columns = _Lines([replace(one, box=swapped(one.box)) for one in things], is_column=True)
    for lines, across in ((rows, columns), (columns, rows)):
        screen.scene.checkpoint()
        outliers = [
            found
            for index in range(len(things))
            if (found := lines.outlier(index)) and not across.is_evenly_spaced(index)
        ]
        if lines.is_column:
            outliers = [one for one in outliers if not _begins_earlier(screen, one)]
        for group in _moved_together(outliers):
            yield _defect(screen, group, lines.is_column)


def _things(screen: Screen, runs: Sequence[TextRun]) -> list[_Thing]:
    unit = screen.density
    boxes = [
        shape.box
        for shape in screen.shapes
        if shape.form in ("box", "picture")
        and min(shape.box.width, shape.box.height) >= _LEAST_BOX * unit
    ]
    page = Box(0, 0, *screen.scene.picture.image.size)
    fields = [one.box for one in screen.controls if one.role in ("input", "select")]
    holders = sorted(
        [*boxes, *fields, *(pane.box for pane in screen.page.panes)], key=lambda box: -box.area
    )

    def in_css(box: Box) -> Box:
        return scaled(box, 1 / unit)

    def holder(box: Box) -> Box:
        larger = [one for one in holders if one.area > 1.1 * box.area]
        index = innermost(larger, box)
        return in_css(page if index is None else larger[index])

    def is_laid_out(box: Box) -> bool:
        return screen.is_examined(box) and all(covered(box, one) < 0.5 for one in screen.figures)

    things = []
    for box in filter(is_laid_out, boxes):
        words = next((run.text for run in runs if covered(run.ink, box) > 0.9), "")
        name = f"The box with {quoted(words)}" if words else "A box"
        things.append(_Thing("box", name, in_css(box), box.height / unit, holder(box)))
    for shape in screen.shapes:
        size = max(shape.box.width, shape.box.height) / unit
        if shape.form == "graphic" and size >= _LEAST_ICON and is_laid_out(shape.box):
            things.append(_Thing("icon", "An icon", in_css(shape.box), size, holder(shape.box)))
    for run in runs:
        # Indents in code are its author's choice, and words in a sentence fall where they may.
        is_code = run.style.family == "mono" or screen.page.lines[run.line_index].is_monospaced
        follows = any(
            one.line_index == run.line_index and 0 <= run.box.x1 - one.box.x2 < 0.6 * run.box.height
            for one in runs
        )
        if is_laid_out(run.box) and not (is_code or follows):
            box, weight = in_css(run.box), run.style.weight or 0
            things.append(
                _Thing("text", quoted(run.text), box, box.height, holder(run.ink), weight)
            )
    return things


class _Lines:
    """The rows that like things form."""

    def __init__(self, things: Sequence[_Thing], is_column: bool) -> None:
        self._things, self.is_column = things, is_column
        self._near = {thing: self._near_line(thing) for thing in things}

    def outlier(self, index: int) -> _Outlier | None:
        """Return the thing's offset, if its neighbours on both sides keep to another line."""
        thing = self._things[index]
        before, after = self._neighbours(thing)
        peers = [*before, *after]
        if len(peers) > _PEERS_A_SIDE and not self.is_column:
            # One cell of a row may be a badge, which has a baseline of its own.
            usual = median(map(self._edge, peers))
            peers.remove(max(peers, key=lambda one: abs(self._edge(one) - usual)))
        if len(peers) < (3 if self.is_column and thing.kind != "box" else 2):
            return None
        edges = [self._edge(one) for one in peers]
        offset = self._edge(thing) - median(edges)
        if max(edges) - min(edges) > _IN_LINE or abs(offset) < _LEAST_OFFSET:
            return None
        if self._is_aligned_otherwise(thing, peers):
            return None
        if not (before and after) and not self._continues(thing, before or after):
            return None
        return _Outlier(thing, offset)

    def is_evenly_spaced(self, index: int) -> bool:
        """Whether it is at the regular place in its own row, which then accounts for it."""
        thing = self._things[index]
        before, after = self._neighbours(thing)
        row = [*before[1::-1], thing, *after[:2]]
        starts = [one.box.x2 if self.is_column else one.box.x1 for one in row]
        steps = [b - a for a, b in pairwise(starts)]
        return len(steps) > 1 and max(steps) - min(steps) <= _IN_LINE

    def _edge(self, thing: _Thing) -> float:
        """Return what lines up: a text's baseline in a row, an icon's middle, or else the start."""
        box = thing.box
        if thing.kind == "icon":
            return box.centre[1]
        is_on_baseline = thing.kind == "text" and not self.is_column
        return box.y1 + 0.8 * box.height if is_on_baseline else box.y1

    def _near_line(self, thing: _Thing) -> list[_Thing]:
        reach = min(_MOST_OFFSET, thing.size * (0.85 if thing.kind == "text" else 0.5))
        edge = self._edge(thing)
        return [
            one
            for one in self._things
            if abs(self._edge(one) - edge) <= reach and one is not thing and _are_alike(thing, one)
        ]

    def _neighbours(self, thing: _Thing) -> tuple[list[_Thing], list[_Thing]]:
        """Return the like things before and after it, the nearest first."""
        x1, _, x2, _ = thing.box
        near = sorted(self._near[thing], key=lambda one: one.box.x1)
        before = [one for one in reversed(near) if one.box.x2 <= x1 + _IN_LINE]
        after = [one for one in near if one.box.x1 >= x2 - _IN_LINE]
        return self._unbroken(thing, before), self._unbroken(thing, after)

    def _unbroken(self, thing: _Thing, others: Sequence[_Thing]) -> list[_Thing]:
        """Return the first few, as far as a gap that would part two lists."""
        widest = thing.size * (6 if self.is_column else 30)
        kept = [thing]
        for one in others[:_PEERS_A_SIDE]:
            if _gap(kept[-1], one) > widest:
                break
            kept.append(one)
        return kept[1:]

    def _is_aligned_otherwise(self, thing: _Thing, peers: Sequence[_Thing]) -> bool:
        """Whether it shares an edge or the middle with them, as centred text and numbers do."""
        if thing.kind == "text" and not self.is_column:
            return False
        ends = [one.box.y2 - thing.box.y2 for one in peers]
        middles = [one.box.centre[1] - thing.box.centre[1] for one in peers]
        starts = [one.box.y1 - thing.box.y1 for one in peers]
        return any(max(map(abs, offsets)) <= _LEAST_OFFSET for offsets in (starts, middles, ends))

    def _continues(self, thing: _Thing, peers: Sequence[_Thing]) -> bool:
        """Whether a thing at the end of a row belongs to it, and is not its heading."""
        gaps = [_gap(a, b) for a, b in pairwise(peers)]
        own = _gap(thing, peers[0])
        if thing.kind == "text" and not self.is_column:
            return own <= 2 * max(gaps)
        return abs(own - gaps[0]) <= 2 * _IN_LINE and abs(thing.weight - peers[0].weight) < 200


def _gap(a: _Thing, b: _Thing) -> float:
    return max(a.box.x1 - b.box.x2, b.box.x1 - a.box.x2)


def _are_alike(a: _Thing, b: _Thing) -> bool:
    tolerance = max(_LIKE_SIZE[a.kind] * a.size, _IN_LINE)
    is_held_alike = abs(a.holder.height - b.holder.height) <= 3 * _IN_LINE
    is_as_thick = a.kind != "box" or abs(a.box.height - b.box.height) <= tolerance
    return is_as_thick and a.kind == b.kind and abs(a.size - b.size) <= tolerance and is_held_alike


def _begins_earlier(screen: Screen, outlier: _Outlier) -> bool:
    """Whether a text's seeming indent has ink: a first letter that its box has missed."""
    thing, offset = outlier
    box = swapped(thing.box)
    indent = scaled(box._replace(x1=box.x1 - offset, x2=box.x1 - 1), screen.density)
    if thing.kind != "text" or offset < 0:
        return False
    grey = screen.scene.grey
    before, own = grey[window(indent)], grey[window(scaled(box, screen.density))]
    # An icon that moved with the text would end further from it.
    return bool(before.size and np.ptp(before[:, -round(3 * screen.density) :]) > np.ptp(own) / 3)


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
    thing, offset = group[0]
    way = (("above", "below"), ("left of", "right of"))[is_column][offset > 0]
    line = "column" if is_column else "row"
    box = scaled(enclosing(one.thing.box for one in group), screen.density)
    return Defect(
        defect="misaligned",
        text=f"{thing.name} is {abs(offset):.0f} px {way} the others in its {line}.",
        box=swapped(box) if is_column else box,
        confidence="medium",
    )
