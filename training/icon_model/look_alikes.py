"""Finds icons that are drawn alike, whatever their sets call them."""

from collections.abc import Sequence

import cv2
import numpy as np

from foveal.page.icon_names.glyph_input import glyph_input
from foveal.schema.base import Box
from training.icon_model.sets import SIDE, Icon

_SAME_SHAPE = 0.93
_A_BLOCK = 500


def look_alikes(icons: Sequence[Icon], named: Sequence[Icon]) -> list[Icon | None]:
    """Return for each icon the one of `named` with the same shape, if there is one."""
    known, shapes, found = _shapes(named), _shapes(icons), []
    for start in range(0, len(icons), _A_BLOCK):
        for row in shapes[start : start + _A_BLOCK] @ known.T:
            found.append(named[row.argmax()] if row.max() >= _SAME_SHAPE else None)
    return found


def _shapes(icons: Sequence[Icon]) -> np.ndarray:
    """Return a unit vector for each icon, whose product with another is their correlation."""
    covers = (icon.pixels if icon.pixels.ndim == 2 else icon.pixels[..., 3] for icon in icons)
    glyphs = (glyph_input(cv2.merge([one] * 3), Box(0, 0, SIDE, SIDE)) for one in covers)
    shapes = np.float32([cv2.pyrDown(glyph).ravel() for glyph in glyphs])
    shapes -= shapes.mean(1, keepdims=True)
    return shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6)
