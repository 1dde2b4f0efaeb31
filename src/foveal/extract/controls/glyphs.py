"""Gathers ink into glyphs: the words and icons, without the lines around them."""

from collections.abc import Iterable

import cv2
import numpy as np

from foveal.extract.controls.parts import Frame, Glyph, Layer
from foveal.extract.controls.screen import Screen
from foveal.schema.base import Box

# In em.
LARGEST = 3.4
_LARGEST_DRAWING = 2.3  # A larger ring or square is a button, and the icon is inside it.
_BRIDGE = 0.24
_THICKEST_RULE = 0.45


def find_glyphs(screen: Screen, frames: Iterable[Frame]) -> Layer[Glyph]:
    em = screen.em
    contours, bounds = screen.outlines(screen.ink_step)
    sheet = np.zeros_like(screen.grey)
    for frame in frames:
        x1, y1, x2, y2 = map(int, frame.box)
        is_wide = x2 - x1 > max(2.2 * em, 1.15 * (y2 - y1)) and y2 - y1 > 1.05 * em
        if is_wide or y2 - y1 > _LARGEST_DRAWING * em:
            cv2.rectangle(sheet, (x1, y1), (x2, y2), 1, 2 * max(int(em / 12), 1))
    x, y, width, height = bounds.T
    is_border = (sheet[y, x] | sheet[y + height - 1, x + width - 1]) > 0
    is_rule = (width > LARGEST * em) & (height < _THICKEST_RULE * em)
    is_speck = width * height < (7 if screen.lossy else 0)
    is_ink = ~(is_border | is_rule | is_speck) & (height <= LARGEST * em)
    for index in np.flatnonzero(is_ink & (height > 1.5 * em) & (width > 1.5 * height)).tolist():
        # A full contour is a box, and a long one with next to no area is a bent line.
        filled = cv2.contourArea(contours[index]) / (width[index] * height[index])
        is_ink[index] = filled < 0.8 and (filled > 0.2 or width[index] < LARGEST * em)

    screen.scene.checkpoint()
    reach = max(round(_BRIDGE * em) - 1, 1)
    sheet[:] = 0
    for left, top, wide, high in bounds[is_ink].tolist():
        sheet[top : top + high + reach, left : left + wide + reach] = 1
    joined = cv2.findContours(sheet, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return Layer(
        Glyph(Box(left, top, left + max(wide - reach - 1, 1), top + max(high - reach - 1, 1)))
        for left, top, wide, high in map(cv2.boundingRect, joined)
    )
