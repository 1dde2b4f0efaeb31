"""Small operations on arrays of pixels that several readers need."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from foveal.evidence import Box
from foveal.geometry import moved, whole_pixels

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]


def window(box: Box, origin: Box | None = None) -> tuple[slice, slice]:
    """The rows and columns that `box` touches, in a whole picture or in a crop of `origin`."""
    if origin:
        box = moved(box, -origin.x1, -origin.y1)
    x1, y1, x2, y2 = (max(side, 0) for side in whole_pixels(box))
    return slice(y1, y2), slice(x1, x2)


def rim_of(patch: NDArray[Any]) -> NDArray[Any]:
    """The outermost rows and columns, end to end."""
    return np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])


def square(side: int) -> Pixels:
    """A kernel for OpenCV's morphology."""
    return np.ones((side, side), np.uint8)


def strongest(channels: NDArray[Any]) -> Pixels:
    """The largest of three channels; numpy is ten times slower along the last axis."""
    first, second, third = cv2.split(channels)
    return np.asarray(cv2.max(cv2.max(first, second), third))


def runs(flags: ArrayLike, bridge: float = 0) -> list[tuple[int, int]]:
    """Where `flags` is true, as start and stop, across gaps of up to `bridge`."""
    places = np.flatnonzero(flags)
    if not len(places):
        return []
    breaks = np.flatnonzero(places[1:] - places[:-1] > bridge + 1)
    starts = [int(places[0]), *places[breaks + 1].tolist()]
    return list(zip(starts, [*(places[breaks] + 1).tolist(), int(places[-1]) + 1], strict=True))
