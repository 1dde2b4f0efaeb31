"""How much of a difference compression can account for."""

import cv2
import numpy as np

from foveal.imaging.arrays import Pixels, square
from foveal.query.compare.masks import spread

_STRONG_EDGE = 64
_BLOCK = 16
_MOST = 90
# The worst error in a picture, as a multiple of the usual one.
_PER_RIPPLE = 4.5
_PER_BLOCK_ERROR = 2.5


def measure_noise(old: Pixels, new: Pixels) -> int:
    """In levels of brightness. It is 0 for two screenshots saved without loss."""
    kernel = square(3)
    reliefs: list[Pixels] = [
        np.asarray(cv2.morphologyEx(g, cv2.MORPH_GRADIENT, kernel)) for g in (old, new)
    ]
    by_ripple = _PER_RIPPLE * max(map(_ripple, reliefs))
    by_error = _PER_BLOCK_ERROR * _block_error(np.asarray(cv2.absdiff(old, new)), reliefs[1])
    worst = max(by_ripple, by_error)
    return round(min(worst + 6, _MOST)) if worst else 0


def _ripple(relief: Pixels) -> float:
    """JPEG leaves ripples beside sharp edges, where a screen is flat."""
    strong = relief > _STRONG_EDGE
    beside = relief[spread(strong, 3) & ~spread(strong, 1)]
    return float(np.median(beside)) if beside.size else 0


def _block_error(difference: Pixels, relief: Pixels) -> float:
    """WebP and palettes leave no ripples, but a small error in nearly every block with detail."""
    kernel = square(_BLOCK)
    errors, detail = (cv2.dilate(one, kernel)[::_BLOCK, ::_BLOCK] for one in (difference, relief))
    errors = errors[detail > _STRONG_EDGE / 4]
    slight = errors[(errors > 0) & (errors < _MOST)]
    is_everywhere = slight.size > max(0.8 * errors.size, _BLOCK)
    return float(np.percentile(slight, 75)) if is_everywhere else 0
