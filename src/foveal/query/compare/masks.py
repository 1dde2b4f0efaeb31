"""Operations on boxes and masks of the canvas that both pictures share."""

from collections.abc import Iterable

import cv2
import numpy as np

from foveal.geometry import moved
from foveal.imaging.arrays import Mask, morph, window
from foveal.imaging.components import bounding_box, find_contours
from foveal.schema.base import Box

Shift = tuple[int, int]


def corner(box: Box) -> Shift:
    """Return the x and y at which the box's window begins."""
    rows, columns = window(box)
    return columns.start, rows.start


def shifted(box: Box, shift: Shift, times: int = 1) -> Box:
    """Return the box moved by a shift, or back by it if `times` is -1."""
    return moved(box, shift[0] * times, shift[1] * times)


def count(mask: Mask) -> int:
    """Count the foreground pixels."""
    return int(np.count_nonzero(mask))


def dilate(mask: Mask, across: int, down: int | None = None) -> Mask:
    """Dilate a mask by these radii. `down` defaults to `across`."""
    height = 2 * (across if down is None else down) + 1
    return morph(mask, cv2.MORPH_DILATE, 2 * across + 1, height).view(np.bool_)


def bounds(mask: Mask, within: Box) -> Box:
    """Return the tight box of a mask cut out at `within`. Its area is 0 if the mask is empty."""
    return moved(bounding_box(mask.astype(np.uint8)), *corner(within))


def fill_boxes(mask: Mask, boxes: Iterable[Box], value: bool = True) -> Mask:
    """Set the boxes to `value` in place, and return the mask."""
    for box in boxes:
        mask[window(box)] = value
    return mask


def cluster_boxes(mask: Mask, across: int, down: int) -> list[Box]:
    """Return tight boxes around pixels that lie near each other. A ring includes its inside."""
    boxes = [bounding_box(contour) for contour in find_contours(dilate(mask, across, down))]
    return [bounds(mask[window(box)], box) for box in reversed(boxes)]
