"""Cuts out the end of a line for the marker model. Training uses the same code."""

from typing import Any, Literal, get_args

import cv2
import numpy as np
from numpy.typing import NDArray

Marker = Literal[
    "stray", "plain", "arrow", "triangle", "diamond", "hollow_diamond", "dot",
    "one", "zero_or_one", "many", "one_or_more", "zero_or_more",
]  # fmt: skip
"""What a line ends in. `stray` is no line's end: letters, part of an icon, a line that passes."""
MARKERS: tuple[Marker, ...] = get_args(Marker)

CHORD = 24
"""How far back along the line its direction is taken, where a line of text is 28 pixels high."""
WIDTH, HEIGHT = 56, 32
_END = np.array([44, 15.5])
_ZOOM = 0.75
_LEAST_CONTRAST = 16


def end_patch(
    grey: NDArray[Any], end: NDArray[np.float64], behind: NDArray[np.float64], zoom: float = 1
) -> NDArray[np.float32]:
    """Return the pixels around `end`, turned so that the line comes in from the left.

    The paper is 0 and the line about 1, whatever their colours. `behind` lies on the line.
    """
    cos, sin = (end - behind) / max(float(np.hypot(*(end - behind))), 1e-6) / (zoom * _ZOOM)
    rotation = np.array([[cos, -sin], [sin, cos]])
    transform = np.column_stack([rotation, end - rotation @ _END])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    patch = cv2.warpAffine(grey, transform, (WIDTH, HEIGHT), None, flags, cv2.BORDER_REPLICATE)
    beside = np.sort(patch[::2, 24:42:2], axis=None)
    levels = patch.astype(np.float32) - float(beside[len(beside) // 2])
    line = levels[12:20, 22:41]
    strongest = max(float(line.max()), float(line.min()), key=abs)
    levels /= np.copysign(max(abs(strongest), _LEAST_CONTRAST), strongest)
    return np.clip(levels, -1, 1.5, out=levels)
