"""Finds what the sender drew on a screenshot to point at something: boxes, rings and arrows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from foveal.geometry import covered, distance, gap, grown
from foveal.imaging.arrays import Pixels
from foveal.imaging.components import Contour, find_contours
from foveal.page.marks.arrows import Point, find_tip
from foveal.page.marks.outlines import is_outline
from foveal.page.model import line_height
from foveal.schema.base import Box, Checkpoint
from foveal.schema.elements import TextLine

# Ranges of OpenCV's hue, saturation and value. Blue is the colour of focus rings, and left out.
_PENS = np.array([[(0, 140, 110), (85, 255, 255)], [(135, 140, 110), (180, 255, 255)]], np.uint8)
_WORKING_HEIGHT, _SPARSEST = 11, 3
"""In pixels. Larger print is sampled more sparsely."""
# In line heights.
_SHORTEST, _NARROWEST, _ARROW_REACH = 1.2, 0.45, 2.0
_MOST_SHAPES, _MOST_CANDIDATES = 8, 300
"""With more, the shapes are the picture's own."""
_TWIN, _THIN = 1.5, 0.35


class Annotation(NamedTuple):
    """An area that the sender points at."""

    box: Box
    tip: Point | None = None
    """Just ahead of an arrow, which means only the nearest thing in `box`."""

    def holds(self, box: Box) -> bool:
        """Return whether something is inside the outline, or right at the arrow's tip."""
        if self.tip:
            return distance(box, *self.tip) < self.box.width / 4
        return covered(box, self.box) > 0.6

    def crosses(self, box: Box) -> bool:
        """Return whether the outline's own stroke may run through a box."""
        return not self.tip and covered(box, self.box) < 1 and gap(box, self.box) < box.height / 3


def find_annotations(
    pixels: Pixels, lines: Sequence[TextLine], checkpoint: Checkpoint
) -> list[Annotation]:
    """Return the outlines and arrows in a loud colour that lie over the page, if they are few."""
    unit, texts = line_height(lines), [line.box for line in lines]
    shapes = list(_loud_shapes(pixels, unit))
    found = []
    for contour, box in shapes if len(shapes) <= _MOST_CANDIDATES else ():
        checkpoint()
        if cv2.contourArea(contour, oriented=True) > 0:
            if is_outline(pixels, contour, unit, texts):
                found.append(Annotation(box))
        elif arrow := find_tip(contour, unit):
            found.append(_ahead(*arrow, unit))
    if len(found) > _MOST_SHAPES:
        return []
    return [one for one in found if one.tip or not _has_twins(one.box, shapes, found)]


def _has_twins(
    hole: Box, shapes: Sequence[tuple[Contour, Box]], found: Sequence[Annotation]
) -> bool:
    """Return whether other thin, open shapes of its size are no annotations, as a diagram has."""
    twins = [
        box
        for contour, box in shapes
        if 1 <= box.width / hole.width < _TWIN and 1 <= box.height / hole.height < _TWIN
        if cv2.contourArea(contour) < _THIN * box.area
        if not any(covered(one.box, box) for one in found)
    ]
    return len(twins) >= 2


def _loud_shapes(pixels: Pixels, unit: float) -> Iterator[tuple[Contour, Box]]:
    """Yield the outer and inner contours, larger than letters, of what has a pen's colour."""
    step = max(min(int(unit / _WORKING_HEIGHT), _SPARSEST, *pixels.shape[:2]), 1)
    small = cv2.resize(pixels, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_NEAREST)
    hsv = cv2.cvtColor(small, cv2.COLOR_RGB2HSV)
    loud = cv2.bitwise_or(*(cv2.inRange(hsv, low, high) for low, high in _PENS))
    for contour in find_contours(np.asarray(loud, np.uint8), holes=True):
        x, y, width, height = (side * step for side in cv2.boundingRect(contour))
        if max(width, height) > _SHORTEST * unit and min(width, height) > _NARROWEST * unit:
            yield contour * step, Box(x, y, x + width, y + height)


def _ahead(tip: Point, direction: Point, unit: float) -> Annotation:
    """Return the area that an arrow points into."""

    def along(length: float) -> Point:
        return tip[0] + direction[0] * length * unit, tip[1] + direction[1] * length * unit

    middle = along(0.8 * _ARROW_REACH)
    return Annotation(grown(Box(*middle, *middle), _ARROW_REACH * unit), along(0.5))
