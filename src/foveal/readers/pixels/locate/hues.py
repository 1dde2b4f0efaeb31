"""The everyday name of a thing's colour."""

import colorsys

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
    sample = pixels[top:bottom:down, left:right:across].reshape(-1, 3) / 255
    count = sum(_is_called(name, *colour) for colour in sample.tolist())
    return bool(count > len(sample) * (_LEAST_SHARE if name in _HUES else 0.5))


def _is_called(name: str, red: float, green: float, blue: float) -> bool:
    hue, lightness, _ = colorsys.rgb_to_hls(red, green, blue)
    if max(red, green, blue) - min(red, green, blue) < _LEAST_CHROMA:
        darkest, lightest = _LIGHTNESSES.get(name, (1, 0))
        return darkest <= lightness <= lightest
    start, end = _HUES.get(name, (0, -1))
    return start <= hue * 360 <= end or start <= hue * 360 + 360 <= end
