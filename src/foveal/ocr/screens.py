"""Tells a picture that a program drew from a scan or a photo, before any text is known."""

import cv2
import numpy as np

from foveal.imaging.arrays import Pixels, channel_max
from foveal.imaging.components import connected_components

_STRONG_EDGE = 30
_MOSTLY_FLAT, _MOSTLY_EVEN = 0.7, 0.5
_LEAST_AREA = 30
_SAMPLED_PIXELS = 1_500_000
_RUN = 16
_SOME_RULES = 2.0
"""In widths of the picture."""


def is_screen(pixels: Pixels) -> bool:
    """Return whether a program drew the picture, even if it was then rescaled or compressed."""
    rows = pixels[:: max(len(pixels) // 300, 1), :, 1]
    if pixels.shape[1] < 2 or (rows[:, 1:] == rows[:, :-1]).mean() < _MOSTLY_EVEN:
        return False
    if _is_grey_on_white(pixels):
        return has_flat_background(pixels) and _has_repeated_glyphs(pixels)
    is_dark = np.median(rows[::4, ::4]) < 100
    return has_flat_background(pixels) or bool(is_dark) or _ruled_length(pixels) > _SOME_RULES


def has_flat_background(pixels: Pixels) -> bool:
    """Return whether the background beside the ink is flat, as it is not on paper or in a JPEG."""
    rows = pixels[::7, :, 1].astype(np.int16)
    steps = np.abs(np.diff(rows, axis=1))
    strong = (steps > _STRONG_EDGE).view(np.uint8)
    if not strong.any():
        return False
    close, near = (cv2.dilate(strong, np.ones((1, n), np.uint8)) > 0 for n in (5, 13))
    beside = steps[near & ~close]
    return bool(beside.size and (beside == 0).mean() > _MOSTLY_FLAT)


def _is_grey_on_white(pixels: Pixels) -> bool:
    sample = np.ascontiguousarray(pixels[::5, ::5])
    saturation = channel_max(sample) - (255 - channel_max(255 - sample))
    return bool(np.median(sample[..., 1]) > 250 and (saturation > 24).mean() < 0.002)


def _has_repeated_glyphs(pixels: Pixels) -> bool:
    """Return whether some glyphs repeat exactly, as none do on a bleached scan.

    A few words have too few glyphs to tell, and pass.
    """
    ink = pixels[: max(_SAMPLED_PIXELS // pixels.shape[1], 1), :, 1] < 225
    _, stats, centres = connected_components(ink)
    letters = stats[:, 4] >= _LEAST_AREA
    shapes = np.hstack([stats[letters, 2:], centres[letters] - stats[letters, :2]])
    counts = np.unique(np.round(shapes @ (1e9, 1e6, 1e3, 37, 1), 3), return_counts=True)[1]
    return bool(letters.sum() < 30 or counts[counts > 1].sum() > 0.06 * letters.sum())


def _ruled_length(pixels: Pixels) -> float:
    """Return the length of all horizontal edges between flat colours, in picture widths."""
    left, right = pixels[:, : -_RUN // 2 : _RUN, 1], pixels[:, _RUN // 2 :: _RUN, 1]
    is_even = np.abs(left.astype(np.int16) - right) <= 1
    edges = is_even[1:] & is_even[:-1] & (np.abs(np.diff(left.astype(np.int16), axis=0)) >= 10)
    return float(edges.sum() / max(edges.shape[1], 1))
