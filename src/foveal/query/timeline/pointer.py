"""Follows the mouse pointer, so that the text under it is not read again."""

import math
from collections.abc import Sequence

from foveal.geometry import intersection
from foveal.schema.base import Box

# In pixels, at any density. A caret is thinner.
_LEAST_SIDE, _MOST_SIDE = 7, 56
_MOST_GROWTH = 2.5


def is_pointer_sized(box: Box) -> bool:
    return max(box.width, box.height) <= _MOST_SIDE


class Pointer:
    """The pointer is a small change that goes away just as another of its size comes."""

    def __init__(self) -> None:
        self._place: Box | None = None
        self._unread: list[Box] = []

    def find(self, regions: Sequence[Box], moving: Sequence[Box]) -> Box | None:
        """Return the pointer among the `regions` that changed, of which some are `moving`."""
        small = [
            box
            for box in regions
            if is_pointer_sized(box) and min(box.width, box.height) >= _LEAST_SIDE
        ]
        place = self._place
        resting = [box for box in small if place and _overlap(box, place) and box not in moving]
        left = [old for old in self._unread if old not in small]
        steps = [
            (math.dist(old.centre, new.centre), new)
            for old in left
            for new in small
            if new in moving and _is_a_step(old, new)
        ]
        self._place = resting[0] if resting else min(steps)[1] if steps else None
        self._unread = small
        return self._place

    def forget(self, read: Sequence[Box]) -> None:
        """Note that these regions were read, so that their going is no step of the pointer."""
        self._unread = [box for box in self._unread if box not in read]


def _overlap(one: Box, other: Box) -> bool:
    return intersection(one, other).area > 0


def _is_a_step(old: Box, new: Box) -> bool:
    """Whether the change has moved. One that grows from its left edge is being typed."""
    has_moved = old.x1 != new.x1 or (old.y1 != new.y1 and old.y2 != new.y2)
    return has_moved and max(old.area, new.area) <= _MOST_GROWTH * min(old.area, new.area)
