"""Boxes and masks on the canvas that both pictures share."""

from collections.abc import Iterable

import cv2
import numpy as np

from foveal.geometry import moved, sized
from foveal.imaging.arrays import Mask, window
from foveal.schema.base import Box

Shift = tuple[int, int]


def corner(box: Box) -> Shift:
    """Where the box's window begins."""
    rows, columns = window(box)
    return columns.start, rows.start


def shifted(box: Box, shift: Shift, times: int = 1) -> Box:
    return moved(box, shift[0] * times, shift[1] * times)


def count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def spread(mask: Mask, across: int, down: int | None = None) -> Mask:
    kernel = np.ones((2 * (across if down is None else down) + 1, 2 * across + 1), np.uint8)
    return np.asarray(cv2.dilate(mask.view(np.uint8), kernel)).view(np.bool_)


def bounds(mask: Mask, within: Box) -> Box:
    """The tight box of a mask that was cut out at `within`. Its area is 0 if the mask is empty."""
    return moved(sized(*cv2.boundingRect(mask.astype(np.uint8))), *corner(within))


def paint(mask: Mask, boxes: Iterable[Box], value: bool = True) -> Mask:
    for box in boxes:
        mask[window(box)] = value
    return mask


def clumps(mask: Mask, across: int, down: int) -> list[Box]:
    """Tight boxes around pixels that lie near each other. A ring takes in what it encloses."""
    joined = spread(mask, across, down).view(np.uint8)
    outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [sized(*cv2.boundingRect(outline)) for outline in outlines]
    return [bounds(mask[window(box)], box) for box in reversed(boxes)]
