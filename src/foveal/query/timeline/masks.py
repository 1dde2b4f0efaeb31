"""Finds where two frames differ by more than compression noise."""

import cv2
import numpy as np

from foveal.geometry import enclosing, grown, linked, moved, scaled
from foveal.imaging.arrays import Mask, Pixels, morph, window
from foveal.imaging.components import bounding_box, connected_components
from foveal.schema.base import Box

CELL = 8
"""The side of the squares in which changes are kept, in pixels."""
_NOISE = 26
_JOINED_CELLS = 7, 3


def smoothed(pixels: Pixels) -> Pixels:
    """Return a frame in grey, padded to whole cells. The blur cancels ringing and dithering."""
    grey = cv2.blur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (3, 3))
    below, right = (-side % CELL for side in grey.shape)
    return np.asarray(cv2.copyMakeBorder(grey, 0, below, 0, right, cv2.BORDER_CONSTANT))


def difference(one: Pixels, other: Pixels) -> Pixels:
    """Return 255 where two smoothed frames differ, and 0 elsewhere."""
    return np.asarray(cv2.threshold(cv2.absdiff(one, other), _NOISE, 255, cv2.THRESH_BINARY)[1])


def to_cells(mask: Pixels) -> Mask:
    """Return the cells that hold a pixel of a `difference`."""
    # A cell's row is one 64-bit word.
    return np.asarray(mask.view(np.uint64).reshape(len(mask) // CELL, CELL, -1).any(axis=1))


def cells_of(box: Box) -> tuple[slice, slice]:
    """Return the index of the cells that a box touches."""
    return window(scaled(box, 1 / CELL))


def find_regions(cells: Mask, mask: Pixels) -> list[Box]:
    """Return a tight box around the pixels of each group of cells that lie close together."""
    groups = connected_components(morph(cells, cv2.MORPH_DILATE, *_JOINED_CELLS))
    regions = []
    for label, rough in enumerate(groups.boxes, 1):
        own = (groups.labels[window(rough)] == label) & cells[window(rough)]
        area = scaled(moved(bounding_box(own.view(np.uint8)), rough.x1, rough.y1), CELL)
        regions.append(moved(bounding_box(mask[window(area)]), area.x1, area.y1))
    return regions


def merged(boxes: list[Box], across: int = 0) -> list[Box]:
    """Return the boxes, with one around each set that touch, or lie within `across` in a row."""

    def reach(box: Box) -> Box:
        return grown(box._replace(x2=box.x2 + across), 1)

    while len(groups := linked([*map(reach, boxes)], CELL * CELL)) < len(boxes):
        boxes = [enclosing(boxes[index] for index in group) for group in groups]
    return boxes
