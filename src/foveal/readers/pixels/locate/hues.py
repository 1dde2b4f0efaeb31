"""The everyday name of a thing's colour."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.evidence import Box
from foveal.geometry import whole_pixels

# In degrees. They overlap, as people's names for a shade do.
_HUES = {
    "red": (340, 380),
    "orange": (15, 48),
    "brown": (10, 48),
    "yellow": (40, 70),
    "green": (70, 180),
    "teal": (160, 200),
    "blue": (180, 260),
    "purple": (250, 315),
    "pink": (300, 360),
}
_LIGHTNESSES = {"black": (0, 0.25), "grey": (0.2, 0.95), "gray": (0.2, 0.95), "white": (0.88, 1)}
COLOURS = frozenset([*_HUES, *_LIGHTNESSES])
_LEAST_CHROMA = 0.15
_LEAST_SHARE = 0.1
_SAMPLES_A_SIDE = 24


def has_colour(pixels: NDArray[np.uint8], box: Box, name: str) -> bool:
    """A hue counts as ink or as fill. Black, grey and white must be most of the box."""
    left, top, right, bottom = whole_pixels(box)
    down, across = (max(int(side) // _SAMPLES_A_SIDE, 1) for side in (box.height, box.width))
    sample = pixels[top:bottom:down, left:right:across].astype(np.float32) / 255
    if not sample.size:
        return False
    hue, lightness, _ = cv2.split(cv2.cvtColor(sample, cv2.COLOR_RGB2HLS))
    is_grey = np.ptp(sample, axis=2) < _LEAST_CHROMA
    if name in _LIGHTNESSES:
        darkest, lightest = _LIGHTNESSES[name]
        return bool((is_grey & (lightness >= darkest) & (lightness <= lightest)).mean() > 0.5)
    start, end = _HUES[name]
    return bool((~is_grey & ((hue - start) % 360 <= end - start)).mean() > _LEAST_SHARE)
