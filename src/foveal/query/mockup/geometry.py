"""Compares places and sizes. A shift is told at its cause, and not for all that it pushes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from foveal.geometry import enclosing, swapped
from foveal.query.mockup.findings import Finding
from foveal.query.mockup.matching import Pairs
from foveal.query.mockup.parts import Part
from foveal.query.mockup.presence import unmatched
from foveal.schema.base import Box

# In CSS pixels. The edges of a box are sharper than those of letters and icons.
_BOX_ERROR, _INK_ERROR = 1.6, 2.6
_IN_LINE = 3
_LOOSE = 0.6
_START, _MIDDLE, _END = range(3)


class _Axis(NamedTuple):
    is_vertical: bool
    size: str
    start: str
    end: str
    before: str


_AXES = (
    _Axis(True, "height", "top", "bottom", "above"),
    _Axis(False, "width", "left", "right", "to the left"),
)


@dataclass(eq=False)
class _Item:
    """A matched part. Its boxes are turned so that the axis under study is x."""

    part: Part
    wanted: Box
    built: Box
    children: list["_Item"] = field(default_factory=list)
    told: float = 0
    """How much of the shift of its start is accounted for. Small errors may add up beyond it."""

    @property
    def error(self) -> float:
        return _BOX_ERROR if self.part.kind in ("box", "rule") else _INK_ERROR

    @property
    def growth(self) -> float:
        return self.built.width - self.wanted.width

    def shift(self, anchor: int = _START) -> float:
        return self.built.x1 - self.wanted.x1 + self.growth * anchor / 2

    def told_at(self, anchor: int) -> float:
        return self.told + self.growth * anchor / 2


def compare_geometry(pairs: Pairs) -> Iterator[Finding]:
    absent = unmatched(pairs)
    for axis in _AXES:
        page = _items(pairs, axis)
        page.told = page.shift()
        missing, extra = ([_turned(one.box, axis) for one in parts] for parts in absent)
        yield from _Comparison(axis, missing, extra).inside(page)


def _turned(box: Box, axis: _Axis) -> Box:
    return swapped(box) if axis.is_vertical else box


def _items(pairs: Pairs, axis: _Axis) -> _Item:
    """Return the page, with each matched part under the nearest matched one around it."""
    items = {
        part: _Item(part, _turned(part.box, axis), _turned(built.box, axis))
        for part, built in pairs.built.items()
    }
    for part in pairs.mockup.parts:
        parent = part.parent
        while parent and parent not in items:
            parent = parent.parent
        if parent and part in items:
            items[parent].children.append(items[part])
    return items[pairs.mockup.page]


@dataclass
class _Comparison:
    """The comparison along one axis."""

    axis: _Axis
    missing: Sequence[Box]
    extra: Sequence[Box]

    def inside(self, parent: _Item) -> Iterator[Finding]:
        children = sorted(parent.children, key=lambda one: (one.wanted.x1, one.wanted.y1))
        for index, item in enumerate(children):
            earlier = children[:index]
            if (told := self._accounted_for(item, earlier, parent)) is None:
                item.told = item.shift()
                yield from self._gap(item, earlier, parent)
            else:
                item.told = told
            yield from self._size(item, parent)
            yield from self.inside(item)

    def _accounted_for(self, item: _Item, earlier: Sequence[_Item], parent: _Item) -> float | None:
        """Return the shift of its start that follows from what is around it, if one does."""
        before = [one for one in earlier if one.wanted.x2 <= item.wanted.x1 + _IN_LINE]
        pushers = [_nearest(before), _nearest([one for one in before if _face(one, item)])]
        expected = [one.told_at(_END) for one in pushers if one]
        for anchor in (_START, _MIDDLE, _END):
            if _may_hold(parent, item, anchor):
                expected.append(parent.told_at(anchor) - item.growth * anchor / 2)
            expected += [
                one.told_at(anchor) - item.growth * anchor / 2
                for one in earlier
                if abs(_at(one.wanted, anchor) - _at(item.wanted, anchor)) <= _IN_LINE
            ]
        if not before and _are_contents_centred(parent):
            return item.shift()
        best = min(expected, key=lambda shift: abs(shift - item.shift()), default=None)
        error = max([item.error, *(one.error for one in pushers if one)])
        if item.part.kind == "text" and self.axis.is_vertical:
            # Type of another size may have kept its top, its middle or its baseline.
            error += abs(item.growth) / (1 + item.part.text.count("\n"))
        return best if best is not None and abs(best - item.shift()) <= error else None

    def _gap(self, item: _Item, earlier: Sequence[_Item], parent: _Item) -> Iterator[Finding]:
        before = [one for one in earlier if one.wanted.x2 <= item.wanted.x1 + _IN_LINE]
        last = _nearest([one for one in before if _face(one, item)])
        wanted_from, built_from = (
            (last.wanted.x2, last.built.x2) if last else (parent.wanted.x1, parent.built.x1)
        )
        if _lies_between(self.missing, wanted_from, item.wanted) or _lies_between(
            self.extra, built_from, item.built
        ):
            return
        wanted, built = item.wanted.x1 - wanted_from, item.built.x1 - built_from
        aspect, remark = f"gap {self.axis.before}", f"to {last.part.name}" if last else ""
        # What stands near its parent's far edge, or in its middle, is placed by that.
        room = parent.wanted.x2 - item.wanted.x2
        has_drifted = abs(wanted - built) <= item.error
        if not last or has_drifted or (wanted > 3 * room and not self.axis.is_vertical):
            aspect, remark = f"{self.axis.start} offset", f"in {parent.part.name}"
            wanted, built = item.wanted.x1 - parent.wanted.x1, item.built.x1 - parent.built.x1
            if last and has_drifted:
                remark += ", as small errors before it add up"
            elif abs(wanted - room) <= _IN_LINE:
                remark += ", where it is centred"
            elif wanted > 3 * room:
                aspect = f"{self.axis.end} offset"
                wanted, built = room, parent.built.x2 - item.built.x2
        if round(wanted) != round(built):
            others = [one for one in parent.children if one is not item and one not in earlier]
            moved = sum(abs(one.shift() - item.shift()) <= _BOX_ERROR for one in others)
            remark += f"; {moved} more shifted as far" * bool(moved)
            weight = 4 + min(abs(built - wanted), 24) * min(1 + moved / 4, 2)
            yield Finding(
                item.part, "moved", aspect, f"{built:.0f}", f"{wanted:.0f}", weight, remark
            )

    def _size(self, item: _Item, parent: _Item) -> Iterator[Finding]:
        if item.part.kind == "text" or abs(item.growth) <= item.error:
            return
        # It stretches with its parent, or is cut off by the same edge of the window.
        is_stretched = abs(item.shift(_END) - parent.shift(_END)) <= item.error and (
            abs(parent.growth) > _BOX_ERROR
            and not (self.axis.is_vertical and item.wanted.x2 < parent.wanted.x2 - _IN_LINE)
        )
        if is_stretched or self._fits_contents(item):
            return
        sizes = f"{item.built.width:.0f}", f"{item.wanted.width:.0f}"
        weight = (4 + min(abs(item.growth), 24)) * (1 if item.part.kind == "box" else 0.6)
        yield Finding(item.part, "moved", self.axis.size, *sizes, weight)

    def _fits_contents(self, item: _Item) -> bool:
        """Whether it ends as far past its contents as it should, so that they are the cause."""
        inner = [one for one in item.children if self.axis.is_vertical or one.part.kind == "text"]
        if not inner:
            return False
        last = max(inner, key=lambda one: one.wanted.x2)
        if _lies_between(self.missing, last.wanted.x2, item.wanted._replace(x1=item.wanted.x2)):
            return True
        if _lies_between(self.extra, last.built.x2, item.built._replace(x1=item.built.x2)):
            return True
        is_padded_alike = abs(item.shift(_END) - last.shift(_END)) <= _BOX_ERROR
        first = min(inner, key=lambda one: one.wanted.x1)
        return is_padded_alike and abs(item.shift() - first.shift()) <= _BOX_ERROR


def _at(box: Box, anchor: int) -> float:
    return box.x1 + box.width * anchor / 2


def _face(a: _Item, b: _Item) -> bool:
    """Whether two items overlap across the axis, so that one can push the other."""
    return min(a.wanted.y2, b.wanted.y2) > max(a.wanted.y1, b.wanted.y1)


def _nearest(before: Sequence[_Item]) -> _Item | None:
    return max(before, key=lambda one: one.wanted.x2, default=None)


def _may_hold(parent: _Item, item: _Item, anchor: int) -> bool:
    """Whether a layout might place the item by the parent's start, middle or end."""
    lead, room = item.wanted.x1 - parent.wanted.x1, parent.wanted.x2 - item.wanted.x2
    if anchor == _MIDDLE:
        return abs(lead - room) <= 2 * _IN_LINE
    return anchor == _START or room < lead


def _are_contents_centred(parent: _Item) -> bool:
    """Whether both sides centre the contents, which then start wherever their size puts them."""
    wanted = enclosing(one.wanted for one in parent.children)
    built = enclosing(one.built for one in parent.children)
    # Even padding around contents that fill their box is no centring.
    is_loose = wanted.width < _LOOSE * parent.wanted.width
    return is_loose and all(
        abs(_at(contents, _MIDDLE) - _at(around, _MIDDLE)) <= _IN_LINE
        for contents, around in ((wanted, parent.wanted), (built, parent.built))
    )


def _lies_between(boxes: Sequence[Box], start: float, item: Box) -> bool:
    """Whether one of the boxes is in the gap from `start` to the item, and so accounts for it."""
    return any(
        box.x1 >= start - _IN_LINE
        and box.x2 <= item.x1 + _IN_LINE
        and min(box.y2, item.y2) > max(box.y1, item.y1)
        for box in boxes
    )
