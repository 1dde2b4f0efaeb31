"""Repaints selected or highlighted text in the colours of the rest of its line."""

import cv2
import numpy as np

from foveal.imaging.arrays import Pixels, runs
from foveal.imaging.background import colour_contrast, dominant_colour

_STRONG = 70
# In heights of the line.
_NARROWEST, _WIDEST_STROKE, _FILLED = 1.5, 0.5, 0.6


def without_highlights(crop: Pixels) -> Pixels:
    """Return a line's crop with one background. A highlight's edge hides the space beside it."""
    height = len(crop)
    if crop.shape[1] < _NARROWEST * height:
        return crop
    background = dominant_colour(crop)
    is_filled = colour_contrast(crop, background) > _STRONG
    for left, right in runs(is_filled.mean(0) > _FILLED, bridge=_WIDEST_STROKE * height):
        if right - left < _NARROWEST * height:
            continue
        rows = np.flatnonzero(is_filled[:, left:right].mean(1) > 0.9)
        if len(rows) < 2 or rows[-1] - rows[0] < _FILLED * height:
            continue
        area = np.s_[rows[0] : rows[-1] + 1, left:right]
        fill = dominant_colour(crop[area])
        if max(abs(a - b) for a, b in zip(fill, background, strict=True)) > _STRONG:
            ink = cv2.absdiff(crop[area], np.array([*fill, 0], np.float64)).astype(np.int16)
            crop = crop.copy()
            crop[area] = (background + ink * (-1 if sum(background) > 382 else 1)).clip(0, 255)
    return crop
