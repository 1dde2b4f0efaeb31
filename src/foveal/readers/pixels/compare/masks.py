"""Boxes and masks on the canvas that both pictures share."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.evidence import Box
from foveal.geometry import touching_pairs, whole_pixels

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Shift = tuple[int, int]


def window(box: Box) -> tuple[slice, slice]:
    x1, y1, x2, y2 = (max(edge, 0) for edge in whole_pixels(box))
    return slice(y1, y2), slice(x1, x2)


def corner(box: Box) -> Shift:
    """Where the box's window begins."""
    rows, columns = window(box)
    return columns.start, rows.start


def shifted(box: Box, shift: Shift, times: int = 1) -> Box:
    dx, dy = shift[0] * times, shift[1] * times
    return Box(box.x1 + dx, box.y1 + dy, box.x2 + dx, box.y2 + dy)


def count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def spread(mask: Mask, across: int, down: int | None = None) -> Mask:
    kernel = np.ones((2 * (across if down is None else down) + 1, 2 * across + 1), np.uint8)
    return np.asarray(cv2.dilate(mask.view(np.uint8), kernel)).view(np.bool_)


def strongest(channels: NDArray[Any]) -> Pixels:
    """The largest of three channels; numpy is ten times slower along the last axis."""
    first, second, third = cv2.split(channels)
    return np.asarray(cv2.max(cv2.max(first, second), third))


def bounds(mask: Mask, within: Box) -> Box:
    """The tight box of a mask that was cut out at `within`. Its area is 0 if the mask is empty."""
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return shifted(Box(x, y, x + width, y + height), corner(within))


def paint(mask: Mask, boxes: Iterable[Box], value: bool = True) -> Mask:
    for box in boxes:
        mask[window(box)] = value
    return mask


def clumps(mask: Mask, across: int, down: int) -> list[Box]:
    """Tight boxes around pixels that lie near each other. A ring takes in what it encloses."""
    joined = spread(mask, across, down).view(np.uint8)
    outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [Box(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, outlines)]
    return [bounds(mask[window(box)], box) for box in reversed(boxes)]


def gap(a: Box, b: Box) -> float:
    return max(a.x1 - b.x2, b.x1 - a.x2, a.y1 - b.y2, b.y1 - a.y2, 0)


def level(a: Box, b: Box) -> bool:
    """Whether two boxes stand on one row."""
    return min(a.y2, b.y2) - max(a.y1, b.y1) > min(a.height, b.height) / 2


def linked(boxes: Sequence[Box], cell: float) -> list[list[int]]:
    """The indexes of the boxes, in groups that are joined by overlaps."""
    leaders = list(range(len(boxes)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = index = leaders[leaders[index]]
        return index

    for first, second in touching_pairs(boxes, cell):
        leaders[leader(second)] = leader(first)
    groups = defaultdict(list)
    for index in range(len(boxes)):
        groups[leader(index)].append(index)
    return list(groups.values())
