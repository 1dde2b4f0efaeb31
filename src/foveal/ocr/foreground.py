"""Finds a screenshot's connected components that could be text: all but frames and rules."""

import itertools
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels
from foveal.imaging.components import connected_components, find_contours
from foveal.schema.base import Corners

Boxes = NDArray[np.int32]
"""One row of x1, y1, x2, y2 for each."""

_EDGE = 10
_LARGEST_SCREEN = 25_000_000
_MOST_COMPONENTS = 40_000
_SHORTEST_FRAME = 20
_STRAIGHT = 32
_THIN = 5
_MOST_DOTS = 0.3
_LEAST_AREA = 30


@dataclass(frozen=True)
class Foreground:
    edges: Pixels
    """1 where a pixel differs from the one to its left."""
    boxes: Boxes


def find_foreground(pixels: Pixels) -> Foreground | None:
    """Return the foreground, or None for scans, photos and dotted drawings, which have too much."""
    if pixels.shape[0] * pixels.shape[1] > _LARGEST_SCREEN or not _has_flat_background(pixels):
        return None
    edges = _differs(pixels[:, 1:], pixels[:, :-1], (0, 0, 1, 0))
    horizontal_edges = _differs(pixels[1:], pixels[:-1], (1, 0, 0, 0))
    labels, stats, centres = connected_components(edges | horizontal_edges)
    if len(stats) > _MOST_COMPONENTS or not _has_repeated_glyphs(stats, centres):
        return None
    boxes, (width, height) = _corners(stats), stats[:, 2:4].T
    short, long = np.minimum(width, height), np.maximum(width, height)
    if (short <= 2).mean() > _MOST_DOTS:
        return None
    is_line = (short <= _THIN) & (long > 6 * _STRAIGHT)
    for n in np.flatnonzero(_frames(boxes) & ~is_line).tolist():
        x1, y1, x2, y2 = boxes[n]
        is_line[n] = _is_only_rules((labels[y1:y2, x1:x2] == n + 1).view(np.uint8))
    for n in np.flatnonzero((height > 4 * width) & (height > _STRAIGHT)).tolist():
        x1, y1, x2, y2 = boxes[n]
        shaft = edges[y1 + (x2 - x1) : y2 - (x2 - x1), x1:x2]
        is_line[n] |= x2 - x1 > _THIN and (shaft == shaft[0]).all()  # A scroll bar.
    boxes = boxes[~is_line]
    boxes[:, 2:] = np.maximum(boxes[:, 2:] - 1, boxes[:, :2] + 1)  # An edge lies past its ink.
    return Foreground(edges, boxes)


def extent(boxes: Boxes) -> Corners:
    """Return the box around all the boxes."""
    (x1, y1, _, _), (_, _, x2, y2) = boxes.min(0).tolist(), boxes.max(0).tolist()
    return x1, y1, x2, y2


def runs(boxes: Boxes, axis: int, gap: float) -> list[Boxes]:
    """Sort boxes along an axis, and split them wherever `gap` pixels or more are blank."""
    boxes = boxes[np.argsort(boxes[:, axis], kind="stable")]
    reached = np.maximum.accumulate(boxes[:-1, axis + 2])
    cuts = (np.flatnonzero(boxes[1:, axis] - reached >= gap) + 1).tolist()
    return [boxes[start:end] for start, end in itertools.pairwise([0, *cuts, len(boxes)])]


def _has_flat_background(pixels: Pixels) -> bool:
    """Return whether the background beside the ink is flat, as it is not on paper or in a JPEG."""
    rows = pixels[::7, :, 1].astype(np.int16)
    steps = np.abs(np.diff(rows, axis=1))
    strong = (steps > 3 * _EDGE).view(np.uint8)
    if not strong.any():
        return False
    close, near = (cv2.dilate(strong, np.ones((1, n), np.uint8)) > 0 for n in (5, 13))
    beside = steps[near & ~close]
    return bool(beside.size and (beside == 0).mean() > 0.7)


def _has_repeated_glyphs(stats: NDArray[np.int32], centres: NDArray[np.float64]) -> bool:
    """Return whether some glyphs repeat exactly, as none do on a bleached scan."""
    letters = stats[:, 4] >= _LEAST_AREA
    shapes = np.hstack([stats[letters, 2:], centres[letters] - stats[letters, :2]])
    counts = np.unique(np.round(shapes @ (1e9, 1e6, 1e3, 37, 1), 3), return_counts=True)[1]
    return bool(counts[counts > 1].sum() > 0.06 * letters.sum())


def _differs(one: Pixels, other: Pixels, border: tuple[int, int, int, int]) -> Pixels:
    change = cv2.cvtColor(cv2.absdiff(one, other), cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.copyMakeBorder((change > _EDGE).view(np.uint8), *border, 0))


def _corners(stats: NDArray[np.int32]) -> Boxes:
    return np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])


def _frames(boxes: Boxes) -> NDArray[np.bool_]:
    """Return which components enclose others. A letter has at most three holes."""
    x1, y1, x2, y2 = boxes.T
    frames = np.zeros(len(boxes), bool)
    for n in np.flatnonzero((y2 - y1 >= _SHORTEST_FRAME) & (x2 - x1 >= 3 * _STRAIGHT)):
        inside = ((x1 > x1[n]) & (y1 > y1[n]) & (x2 < x2[n]) & (y2 < y2[n])).sum()
        frames[n] = inside > 3 or x2[n] - x1[n] > 6 * (y2[n] - y1[n])
    return frames


def _is_only_rules(shape: Pixels) -> bool:
    """Return whether a shape is only straight lines and corners, with no text attached."""
    straight = np.zeros_like(shape)
    for run in ((1, _STRAIGHT + 1), (_STRAIGHT + 1, 1)):
        straight |= np.asarray(cv2.morphologyEx(shape, cv2.MORPH_OPEN, np.ones(run, np.uint8)))
    rest = shape - straight
    for outline in find_contours(rest):
        x, y, width, height = cv2.boundingRect(outline)
        if min(width, height) <= 3:
            continue
        around = straight[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
        joins_two = around[:3].any() and around[-3:].any()
        is_small = width <= _STRAIGHT or height <= 2 * _STRAIGHT
        if not (joins_two and is_small and _is_one_curve(rest[y : y + height, x : x + width])):
            return False
    return True


def _is_one_curve(shape: Pixels) -> bool:
    """Return whether each row crosses the shape once, as in a corner and unlike in a word."""
    solid = cv2.morphologyEx(shape, cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8))
    crossings = (np.diff(solid.astype(np.int8), prepend=0) > 0).sum()
    return bool(crossings <= 1.25 * len(shape) and solid.sum() <= 5 * sum(shape.shape))
