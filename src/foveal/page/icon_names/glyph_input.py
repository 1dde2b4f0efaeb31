"""Turns an icon on a screen into the model's input. Training uses the same function."""

import cv2
import numpy as np

from foveal.geometry import grown
from foveal.imaging.arrays import Pixels, border_pixels, window
from foveal.imaging.background import colour_contrast, median_colour
from foveal.schema.base import Box

SIDE = 32
_INK_SIDE = 28
_INK_SHARE = 0.3
_LEAST_CONTRAST = 12
_RADII = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) / (_INK_SIDE / 2)
_INSIDE_DISC, _OUTSIDE_DISC = _RADII < 0.8, _RADII > 1.12
_FULL_INK, _HALF_INK = 180, 128


def glyph_input(rgb: Pixels, box: Box) -> Pixels:
    """Return the ink in a box, light on black, scaled to fill a square. Blank if there is none."""
    glyph = np.zeros((SIDE, SIDE), np.uint8)
    patch = rgb[window(grown(box, 1))]
    if not patch.size:
        return glyph
    contrast = colour_contrast(patch, median_colour(border_pixels(patch)))
    peak = int(contrast.max())
    if peak < _LEAST_CONTRAST:
        return glyph
    x, y, width, height = cv2.boundingRect((contrast > _INK_SHARE * peak).view(np.uint8))
    scale = _INK_SIDE / max(width, height)
    across, down = max(round(width * scale), 1), max(round(height * scale), 1)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    ink = cv2.resize(contrast[y : y + height, x : x + width], (across, down), interpolation=method)
    left, top = (SIDE - across) // 2, (SIDE - down) // 2
    glyph[top : top + down, left : left + across] = cv2.convertScaleAbs(ink, alpha=255 / peak)
    return glyph


def is_disc(glyph: Pixels) -> bool:
    """Whether the model's input is a filled circle with nothing on it."""
    return bool(glyph[_INSIDE_DISC].min() > _FULL_INK and glyph[_OUTSIDE_DISC].max() < _HALF_INK)
