"""Looks up boxed items by position, and groups them into rows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Generic, Protocol, TypeVar

from foveal.imaging.grouping import grouped
from foveal.schema.base import Box


class Boxed(Protocol):
    """Anything with a box."""

    @property
    def box(self) -> Box: ...


Item = TypeVar("Item", bound=Boxed)


class SpatialIndex(Generic[Item]):
    """Items sorted by the y of their centres, so that a search only visits one band."""

    def __init__(self, items: Iterable[Item]) -> None:
        given = list(items)
        boxes = enumerate(item.box for item in given)
        centres = sorted(((y1 + y2) / 2, (x1 + x2) / 2, n) for n, (x1, y1, x2, y2) in boxes)
        self._items = [given[n] for _, _, n in centres]
        self._xs = [x for _, x, _ in centres]
        self._ys = [y for y, _, _ in centres]

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)

    def within(self, area: Box) -> list[Item]:
        """Return the items whose centre is in the area, from the top."""
        left, top, right, bottom = area
        band = range(bisect_left(self._ys, top), bisect_right(self._ys, bottom))
        return [self._items[index] for index in band if left <= self._xs[index] <= right]

    def in_band(self, top: float, bottom: float) -> list[Item]:
        """Return the items whose centre is between two heights, from the left."""
        band = self._items[bisect_left(self._ys, top) : bisect_right(self._ys, bottom)]
        return sorted(band, key=lambda item: item.box.x1)


def outside(items: Iterable[Item], areas: Iterable[Box]) -> list[Item]:
    """Return the items whose centre is in none of the areas."""
    index = items if isinstance(items, SpatialIndex) else SpatialIndex(items)
    taken = {id(item) for area in areas for item in index.within(area)}
    return [item for item in index if id(item) not in taken]


def rows_of(items: Iterable[Item], tolerance: float) -> list[list[Item]]:
    """Group the items into rows from the top, each sorted from the left.

    The centres of a row are within `tolerance` of its first.
    """
    rows = grouped(SpatialIndex(items), lambda a, b: b.box.centre[1] - a.box.centre[1] <= tolerance)
    return [sorted(row, key=lambda item: item.box.x1) for row in rows]
