"""What the steps hand to each other, and a way to look things up by place."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from foveal.imaging.grouping import grouped
from foveal.schema.base import Box, Role

MARKS = ("checkbox", "radio", "toggle")


@dataclass(eq=False)
class Frame:
    """A closed outline: a rectangle, with corners that may be rounded as far as a circle."""

    box: Box
    radius: float
    free: bool
    """Nothing touches it from outside, as neighbours do a cell and arrows do a node."""


@dataclass(eq=False)
class Glyph:
    """Ink that hangs together: a word or an icon."""

    box: Box


@dataclass(eq=False)
class Phrase:
    """A run of words without the icons and wide gaps that OCR reads across."""

    box: Box
    text: str
    sure: bool
    monospaced: bool = False


@dataclass(eq=False)
class Control:
    box: Box
    role: Role
    text: str = ""
    checked: bool | None = None
    value: str | None = None
    disabled: bool | None = None
    label: Phrase | None = None
    plain: bool = True
    """Its shape leaves little doubt about its role."""


class Boxed(Protocol):
    @property
    def box(self) -> Box: ...


Item = TypeVar("Item", bound=Boxed)


class Layer(Generic[Item]):
    """Things sorted from the top, so that a search only meets those at its own height."""

    def __init__(self, items: Iterable[Item]) -> None:
        given = list(items)
        boxes = enumerate(item.box for item in given)
        places = sorted(((y1 + y2) / 2, (x1 + x2) / 2, n) for n, (x1, y1, x2, y2) in boxes)
        self._items = [given[n] for _, _, n in places]
        self._xs = [x for _, x, _ in places]
        self._ys = [y for y, _, _ in places]

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)

    def within(self, area: Box) -> list[Item]:
        """Those whose centre is in the area, from the top."""
        left, top, right, bottom = area
        level = range(bisect_left(self._ys, top), bisect_right(self._ys, bottom))
        return [self._items[index] for index in level if left <= self._xs[index] <= right]

    def across(self, top: float, bottom: float) -> list[Item]:
        """Those whose centre is between two heights, from the left."""
        level = self._items[bisect_left(self._ys, top) : bisect_right(self._ys, bottom)]
        return sorted(level, key=lambda item: item.box.x1)


def outside(items: Iterable[Item], areas: Iterable[Box]) -> list[Item]:
    """The items whose centre is in none of the areas."""
    layer = items if isinstance(items, Layer) else Layer(items)
    taken = {id(item) for area in areas for item in layer.within(area)}
    return [item for item in layer if id(item) not in taken]


def rows_of(items: Iterable[Item], slack: float) -> list[list[Item]]:
    """From the top, each from the left. The centres of a row are within `slack` of its first."""
    rows = grouped(Layer(items), lambda a, b: b.box.centre[1] - a.box.centre[1] <= slack)
    return [sorted(row, key=lambda item: item.box.x1) for row in rows]
