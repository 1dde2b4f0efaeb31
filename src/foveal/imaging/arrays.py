"""Slicing, morphology and run finding on arrays of pixels."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from foveal.geometry import moved, whole_pixels
from foveal.schema.base import Box

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]


def window(box: Box, origin: Box | None = None) -> tuple[slice, slice]:
    """Return the rows and columns that `box` touches, in a picture or in a crop of `origin`."""
    if origin:
        box = moved(box, -origin.x1, -origin.y1)
    x1, y1, x2, y2 = (max(side, 0) for side in whole_pixels(box))
    return slice(y1, y2), slice(x1, x2)


def border_pixels(patch: NDArray[Any]) -> NDArray[Any]:
    """Return the outermost rows and columns, end to end."""
    return np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])


def square(side: int) -> Pixels:
    """Return a square structuring element."""
    return np.ones((side, side), np.uint8)


def morph(image: Pixels | Mask, operation: int, width: float, height: float) -> Pixels:
    """Apply a morphological operation with a rectangle, made odd-sided so that nothing shifts."""
    kernel = np.ones((int(height) | 1, int(width) | 1), np.uint8)
    return np.asarray(cv2.morphologyEx(image.view(np.uint8), operation, kernel))


def channel_max(channels: NDArray[Any]) -> Pixels:
    """Return the largest of three channels. numpy is ten times slower along the last axis."""
    first, second, third = cv2.split(channels)
    return np.asarray(cv2.max(cv2.max(first, second), third))


def runs(flags: ArrayLike, bridge: float = 0) -> list[tuple[int, int]]:
    """Return the start and stop of each run of true flags, across gaps of up to `bridge`."""
    places = np.flatnonzero(flags)
    if not len(places):
        return []
    breaks = np.flatnonzero(places[1:] - places[:-1] > bridge + 1)
    starts = [int(places[0]), *places[breaks + 1].tolist()]
    return list(zip(starts, [*(places[breaks] + 1).tolist(), int(places[-1]) + 1], strict=True))
