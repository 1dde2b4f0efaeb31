"""Groups foreground into blobs: the words and icons, without the lines around them."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.controls.candidates import InkBlob
from foveal.extract.controls.screen import Screen
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.imaging.arrays import Pixels
from foveal.imaging.components import find_contours
from foveal.imaging.rectangles import RoundedRectangle
from foveal.schema.base import Box

Bounds = NDArray[np.int32]
"""A row of x, y, width and height for each contour."""

# In em.
MAX_ICON_SIZE = 3.4
LETTER_GAP = 0.24
_MAX_DRAWING_SIZE = 2.3  # A larger ring or square is a button, and the icon is inside it.
_MAX_RULE_THICKNESS = 0.45


def find_blobs(screen: Screen, rectangles: Iterable[RoundedRectangle]) -> SpatialIndex[InkBlob]:
    """Return the blobs: contours that are no border or rule, merged across small gaps."""
    borders = border_mask(screen, rectangles, _MAX_DRAWING_SIZE)
    strokes = find_strokes(screen, screen.ink_threshold, borders)
    return SpatialIndex(map(InkBlob, merged(screen, strokes, LETTER_GAP)))


def border_mask(screen: Screen, rectangles: Iterable[RoundedRectangle], size: float) -> Pixels:
    """Draw the outlines of the rectangles that are wide, or taller than `size` em."""
    em, mask = screen.em, np.zeros_like(screen.grey)
    for rectangle in rectangles:
        x1, y1, x2, y2 = map(int, rectangle.box)
        is_wide = x2 - x1 > max(2.2 * em, 1.15 * (y2 - y1)) and y2 - y1 > 1.05 * em
        if is_wide or y2 - y1 > size * em:
            cv2.rectangle(mask, (x1, y1), (x2, y2), 1, 2 * max(int(em / 12), 1))
    return mask


def find_strokes(screen: Screen, threshold: int, borders: Pixels) -> Bounds:
    """Return the bounds of the contours that may be part of a letter or an icon."""
    em = screen.em
    contours, bounds = screen.contours(threshold)
    x, y, width, height = bounds.T
    is_border = (borders[y, x] | borders[y + height - 1, x + width - 1]) > 0
    is_rule = (width > MAX_ICON_SIZE * em) & (height < _MAX_RULE_THICKNESS * em)
    is_noise = width * height < (7 if screen.lossy else 0)
    is_ink = ~(is_border | is_rule | is_noise) & (height <= MAX_ICON_SIZE * em)
    for index in np.flatnonzero(is_ink & (height > 1.5 * em) & (width > 1.5 * height)).tolist():
        # A full contour is a box, and a long one with next to no area is a bent line.
        filled = cv2.contourArea(contours[index]) / (width[index] * height[index])
        is_ink[index] = filled < 0.8 and (filled > 0.2 or width[index] < MAX_ICON_SIZE * em)
    return np.asarray(bounds[is_ink])


def merged(screen: Screen, strokes: Bounds, gap: float) -> list[Box]:
    """Return the boxes of the groups of strokes that are within `gap` em of each other."""
    screen.scene.checkpoint()
    reach = max(round(gap * screen.em) - 1, 1)
    mask = np.zeros_like(screen.grey)
    for left, top, wide, high in strokes.tolist():
        mask[top : top + high + reach, left : left + wide + reach] = 1
    return [
        Box(left, top, left + max(wide - reach - 1, 1), top + max(high - reach - 1, 1))
        for left, top, wide, high in map(cv2.boundingRect, find_contours(mask))
    ]
