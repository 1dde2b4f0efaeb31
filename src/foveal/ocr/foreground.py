"""The marks on a screenshot that could be text: its ink, less the frames and rules."""

import itertools
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.ocr.line import Pixels
from foveal.schema.base import Corners

Boxes = NDArray[np.int32]
"""One row of x1, y1, x2, y2 for each."""

_EDGE = 10
_LARGEST_SCREEN = 25_000_000
_MOST_MARKS = 40_000
_SHORTEST_FRAME = 20
_STRAIGHT = 32
_THIN = 5
_MOST_DOTS = 0.3
_LEAST_OUTLINE = 30


@dataclass(frozen=True)
class Marks:
    strokes: Pixels
    """1 where a pixel differs from the one to its left."""
    boxes: Boxes


def find_marks(pixels: Pixels) -> Marks | None:
    """None for scans, photos and dotted drawings, in which too much would pass for text."""
    if pixels.shape[0] * pixels.shape[1] > _LARGEST_SCREEN or not _is_clean(pixels):
        return None
    strokes = _differs(pixels[:, 1:], pixels[:, :-1], (0, 0, 1, 0))
    levels = _differs(pixels[1:], pixels[:-1], (1, 0, 0, 0))
    found: Any = cv2.connectedComponentsWithStats(strokes | levels)
    _, labels, stats, centres = found
    if len(stats) > _MOST_MARKS or not _has_twins(stats, centres):
        return None
    boxes, (width, height) = _corners(stats), stats[1:, 2:4].T
    short, long = np.minimum(width, height), np.maximum(width, height)
    if (short <= 2).mean() > _MOST_DOTS:
        return None
    is_line = (short <= _THIN) & (long > 6 * _STRAIGHT)
    for n in np.flatnonzero(_frames(boxes) & ~is_line).tolist():
        x1, y1, x2, y2 = boxes[n]
        is_line[n] = _is_bare((labels[y1:y2, x1:x2] == n + 1).view(np.uint8))
    for n in np.flatnonzero((height > 4 * width) & (height > _STRAIGHT)).tolist():
        x1, y1, x2, y2 = boxes[n]
        shaft = strokes[y1 + (x2 - x1) : y2 - (x2 - x1), x1:x2]
        is_line[n] |= x2 - x1 > _THIN and (shaft == shaft[0]).all()  # A scroll bar.
    boxes = boxes[~is_line]
    boxes[:, 2:] = np.maximum(boxes[:, 2:] - 1, boxes[:, :2] + 1)  # An edge lies past its ink.
    return Marks(strokes, boxes)


def extent(boxes: Boxes) -> Corners:
    (x1, y1, _, _), (_, _, x2, y2) = boxes.min(0).tolist(), boxes.max(0).tolist()
    return x1, y1, x2, y2


def runs(boxes: Boxes, axis: int, gap: float) -> list[Boxes]:
    """In order along the axis, parted wherever `gap` pixels or more are blank."""
    boxes = boxes[np.argsort(boxes[:, axis], kind="stable")]
    reached = np.maximum.accumulate(boxes[:-1, axis + 2])
    cuts = (np.flatnonzero(boxes[1:, axis] - reached >= gap) + 1).tolist()
    return [boxes[start:end] for start, end in itertools.pairwise([0, *cuts, len(boxes)])]


def _is_clean(pixels: Pixels) -> bool:
    """A program leaves the ground beside its ink untouched. Paper and JPEG do not."""
    rows = pixels[::7, :, 1].astype(np.int16)
    steps = np.abs(np.diff(rows, axis=1))
    strong = (steps > 3 * _EDGE).view(np.uint8)
    if not strong.any():
        return False
    close, near = (cv2.dilate(strong, np.ones((1, n), np.uint8)) > 0 for n in (5, 13))
    beside = steps[near & ~close]
    return bool(beside.size and (beside == 0).mean() > 0.7)


def _has_twins(stats: NDArray[np.int32], centres: NDArray[np.float64]) -> bool:
    """A program draws a letter twice exactly alike. On a bleached scan no two are."""
    letters = stats[:, 4] >= _LEAST_OUTLINE
    shapes = np.hstack([stats[letters, 2:], centres[letters] - stats[letters, :2]])
    counts = np.unique(np.round(shapes @ (1e9, 1e6, 1e3, 37, 1), 3), return_counts=True)[1]
    return bool(counts[counts > 1].sum() > 0.06 * letters.sum())


def _differs(one: Pixels, other: Pixels, border: tuple[int, int, int, int]) -> Pixels:
    change = cv2.cvtColor(cv2.absdiff(one, other), cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.copyMakeBorder((change > _EDGE).view(np.uint8), *border, 0))


def _corners(stats: NDArray[np.int32]) -> Boxes:
    return np.hstack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4]])


def _frames(boxes: Boxes) -> NDArray[np.bool_]:
    """Those around other marks. A letter has at most three holes, and an icon few parts."""
    x1, y1, x2, y2 = boxes.T
    frames = np.zeros(len(boxes), bool)
    for n in np.flatnonzero((y2 - y1 >= _SHORTEST_FRAME) & (x2 - x1 >= 3 * _STRAIGHT)):
        inside = ((x1 > x1[n]) & (y1 > y1[n]) & (x2 < x2[n]) & (y2 < y2[n])).sum()
        frames[n] = inside > 3 or x2[n] - x1[n] > 6 * (y2[n] - y1[n])
    return frames


def _is_bare(shape: Pixels) -> bool:
    """Whether it is only straight lines and their corners, with no text or picture attached."""
    straight = np.zeros_like(shape)
    for run in ((1, _STRAIGHT + 1), (_STRAIGHT + 1, 1)):
        straight |= np.asarray(cv2.morphologyEx(shape, cv2.MORPH_OPEN, np.ones(run, np.uint8)))
    rest = shape - straight
    for outline in cv2.findContours(rest, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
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
    """A row crosses a corner once, and a word several times."""
    solid = cv2.morphologyEx(shape, cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8))
    crossings = (np.diff(solid.astype(np.int8), prepend=0) > 0).sum()
    return bool(crossings <= 1.25 * len(shape) and solid.sum() <= 5 * sum(shape.shape))
