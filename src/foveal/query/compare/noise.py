"""Estimates how much of a difference compression can account for."""

import cv2
import numpy as np

from foveal.imaging.arrays import Pixels, square
from foveal.query.compare.masks import dilate

_STRONG_EDGE = 64
_BLOCK = 16
_MAX_NOISE = 90
# The worst error in a picture, as a multiple of the usual one.
_PER_RINGING = 4.5
_PER_BLOCK_ERROR = 2.5


def measure_noise(old: Pixels, new: Pixels) -> int:
    """Return the noise in levels of brightness: 0 for two screenshots saved without loss."""
    kernel = square(3)
    gradients: list[Pixels] = [
        np.asarray(cv2.morphologyEx(g, cv2.MORPH_GRADIENT, kernel)) for g in (old, new)
    ]
    by_ringing = _PER_RINGING * max(map(_ringing, gradients))
    by_error = _PER_BLOCK_ERROR * _block_error(np.asarray(cv2.absdiff(old, new)), gradients[1])
    worst = max(by_ringing, by_error)
    return round(min(worst + 6, _MAX_NOISE)) if worst else 0


def _ringing(gradient: Pixels) -> float:
    """Measure the ringing that JPEG leaves beside sharp edges, where a screen is flat."""
    strong = gradient > _STRONG_EDGE
    beside = gradient[dilate(strong, 3) & ~dilate(strong, 1)]
    return float(np.median(beside)) if beside.size else 0


def _block_error(difference: Pixels, gradient: Pixels) -> float:
    """Measure the small error that WebP and palettes leave in nearly every detailed block."""
    kernel = square(_BLOCK)
    errors, detail = (cv2.dilate(one, kernel)[::_BLOCK, ::_BLOCK] for one in (difference, gradient))
    errors = errors[detail > _STRONG_EDGE / 4]
    slight = errors[(errors > 0) & (errors < _MAX_NOISE)]
    is_everywhere = slight.size > max(0.8 * errors.size, _BLOCK)
    return float(np.percentile(slight, 75)) if is_everywhere else 0
