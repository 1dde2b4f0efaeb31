"""Estimates the background of a patch, and how far each pixel stands out from it."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels, channel_max
from foveal.imaging.colour import Colour, as_colour

_SAMPLES = 4000
_RINGING, _RINGING_SHARE = 6, 0.05


def median_level(grey: Pixels) -> int:
    """Return the median grey level. On small patches this is far quicker than `np.median`."""
    counts = np.bincount(grey.ravel(), minlength=1).cumsum()
    return int(counts.searchsorted(counts[-1] / 2))


def median_colour(pixels: Pixels) -> Colour:
    """Return the median of each channel, which withstands JPEG noise."""
    red, green, blue = (median_level(pixels[..., channel]) for channel in range(3))
    return red, green, blue


def dominant_colour(pixels: Pixels) -> Colour:
    """Return the mean of the fullest bin of the colour histogram, from a sample of the pixels.

    Unlike the median, it finds a background that covers less than half of the patch.
    """
    listed = pixels.reshape(-1, 3)
    # An odd stride does not fall in step with the rows.
    listed = listed[:: len(listed) // _SAMPLES * 2 + 1]
    listed = np.ascontiguousarray(listed)
    bins = colour_bins(listed)
    is_fullest = bins == np.bincount(bins).argmax()
    return as_colour(cv2.mean(listed[None], is_fullest[None].view(np.uint8))[:3])


def modal_colour(pixels: Pixels) -> Colour:
    """Return the exact colour that most pixels have, as a program painted it."""
    packed, counts = np.unique(pixels.reshape(-1, 3) @ (1 << 16, 1 << 8, 1), return_counts=True)
    red, green, blue = int(packed[counts.argmax()]).to_bytes(3)
    return red, green, blue


def colour_bins(pixels: Pixels) -> NDArray[np.uint16]:
    """Return each pixel's bin in a histogram of 32 levels a channel."""
    coarse = (pixels >> 3).astype(np.uint16)
    return np.asarray(coarse[..., 0] << 10 | coarse[..., 1] << 5 | coarse[..., 2])


def grey_contrast(grey: Pixels, background: int | None = None) -> Pixels:
    """Return each pixel's distance from the background level, which by default is the median."""
    level = median_level(grey) if background is None else background
    return np.abs(grey.astype(np.int16) - level).astype(np.uint8)


def has_ringing(contrasts: Iterable[Pixels]) -> bool:
    """Whether lines of text, each given as its `grey_contrast`, are speckled as by JPEG."""
    shares = [((one > 0) & (one < _RINGING)).mean() for one in contrasts]
    return bool(shares and np.median(shares) > _RINGING_SHARE)


def colour_contrast(pixels: Pixels, background: Colour) -> Pixels:
    """Return each pixel's distance from the background, in the channel that differs most."""
    return channel_max(np.asarray(cv2.absdiff(pixels, np.array([*background, 0], np.float64))))
