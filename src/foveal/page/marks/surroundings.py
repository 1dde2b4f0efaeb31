"""Samples the pixels on each side of phrases: where their fills end, and what is drawn there."""

from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels, channel_max
from foveal.page.marks.neighbours import DOWN, LEFT, NONE, RIGHT, UP, Floats, Indexes

_SAMPLES = 5
"""Along a ray, in each of its bins."""


def _ray(*edges: float) -> Floats:
    steps = [np.linspace(a, b, _SAMPLES, endpoint=False) for a, b in pairwise(edges)]
    return np.concatenate(steps, dtype=np.float32)


# In line heights: from the middle of the text up and down, and from its ends outwards.
_VERTICAL = _ray(0.32, 0.5, 0.68, 0.88, 1.1, 1.32, 1.55, 1.8, 2.1, 2.5, 3.2, 4.5)
_HORIZONTAL = _ray(0.05, 0.2, 0.4, 0.65, 1.0, 1.4, 1.9, 2.6, 3.6, 5.5, 9, 15, 26)
# Parallel rays: at shares of the text's width, and at line heights from its middle.
_COLUMNS = np.array([0.12, 0.4, 0.5, 0.6, 0.88], np.float32)
_ROWS = np.array([-0.42, -0.2, 0, 0.2, 0.42], np.float32)
_LOUDNESS = (np.log1p(np.arange(256) / 3) / 4).astype(np.float32)


def loudness(distance: NDArray[Any]) -> Floats:
    """Return differences of colour on a scale of about 0 to 1, on which faint ones still show."""
    return np.asarray(_LOUDNESS[distance])


def sample_surroundings(
    pixels: Pixels, boxes: Floats, fills: Pixels, links: Indexes, own: slice
) -> Floats:
    """Return a row of features for each of the boxes in `own`."""
    x1, y1, x2, y2 = boxes.T[..., None]
    heights = y2 - y1
    columns, rows = x1 + (x2 - x1) * _COLUMNS, (y1 + y2) / 2 + heights * _ROWS
    height, fill = heights[own], fills[own]
    ys = np.hstack([rows[own, 2:3] - height * _VERTICAL, rows[own, 2:3] + height * _VERTICAL])
    xs = np.hstack([x1[own] - height * _HORIZONTAL, x2[own] + height * _HORIZONTAL])

    def down(at: Floats) -> Pixels:
        return _pick(pixels, at.T[:, :, None], ys[None])

    def across(at: Floats) -> Pixels:
        return _pick(pixels, xs[None], at.T[:, :, None])

    beside, stacked = links[own][:, [LEFT, RIGHT]], links[own][:, [UP, DOWN]]
    vertical = _pooled(down(columns[own]), fill, down(columns[beside, 2]), beside)
    horizontal = _pooled(across(rows[own]), fill, across(rows[stacked, 2]), stacked)
    return np.hstack([vertical, horizontal])


def _pick(pixels: Pixels, xs: Floats, ys: Floats) -> Pixels:
    """Return the pixels at some places. Outside the picture, its edge goes on."""
    height, width, _ = pixels.shape
    places = ys.astype(np.intp).clip(0, height - 1) * width + xs.astype(np.intp).clip(0, width - 1)
    return np.asarray(pixels.reshape(-1, 3).take(places, axis=0))


def _pooled(rays: Pixels, fills: Pixels, theirs: Pixels, links: Indexes) -> Floats:
    """Sum up five parallel rays bin by bin, against the fill and against two neighbours' rays."""
    fill = np.repeat(fills[:, None], rays.shape[2], 1)
    distances = np.stack([_distance(ray, fill) for ray in rays])
    # The median of the three middle rays passes over the strokes of letters and icons.
    low, high = np.minimum(rays[1], rays[2]), np.maximum(rays[1], rays[2])
    middle = np.maximum(low, np.minimum(high, rays[3]))
    usual = _distance(middle, fill)
    red, green, blue = cv2.split(middle)
    chroma = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    is_linked = links.T[:, :, None] != NONE
    apart = np.where(is_linked, np.stack([_distance(middle, ray) for ray in theirs]), np.uint8(255))
    unique = apart.min(0) * is_linked.any(0)

    def bins(values: Pixels) -> Pixels:
        return np.stack([values[:, offset::_SAMPLES] for offset in range(_SAMPLES)])

    peaks = [bins(one).max(0) for one in (usual, distances.min(0), distances.max(0), unique)]
    levels = loudness(np.hstack([*peaks, bins(usual).min(0)]))
    return np.hstack([levels, np.sqrt(bins(chroma).max(0) / np.float32(255))])


def _distance(one: Pixels, other: Pixels) -> Pixels:
    return channel_max(np.asarray(cv2.absdiff(one, other)))
