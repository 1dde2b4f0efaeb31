"""Finds a screenshot's connected components that could be text: all but frames and rules."""

from dataclasses import dataclass

import cv2
import numpy as np

from foveal.imaging.arrays import Pixels
from foveal.imaging.components import connected_components
from foveal.ocr.box_arrays import Boxes, boxes_of, extent, inside, runs, touching
from foveal.ocr.frames import (
    LARGEST_WORD,
    LONGEST_DASH,
    SMALLEST_LETTER,
    STRAIGHT,
    is_frame,
    split_frame,
)
from foveal.ocr.screens import has_flat_background
from foveal.schema.base import Box

_EDGE, _EDGE_IN_NOISE = 10, 24
_LARGEST_SCREEN = 25_000_000
_MOST_COMPONENTS = 60_000
_CHANNEL_WEIGHTS = np.array([[0.45, 0.4, 0.25]] * 3, np.float32)
"""More even than luminance, which hardly sees red on red. OpenCV is fast only with three rows."""
_THIN, _LEVEL = 5, 2
_LOWEST_FRAME = 14
_FEWEST_DASHES = 8
_LOWEST_PHOTO = 6
"""In heights of the usual letter."""


@dataclass(frozen=True)
class Foreground:
    edges: Pixels
    """1 where a pixel differs from the one to its left."""
    boxes: Boxes
    clutter: Boxes
    """Where text may be joined to a drawing or lie in a photo. Large ones hold no component."""
    letter: float
    """The usual height of a component."""


def find_foreground(pixels: Pixels) -> Foreground | None:
    """Return the foreground, or None if the picture is too large or too busy to be cut up."""
    if pixels.shape[0] * pixels.shape[1] > _LARGEST_SCREEN or min(pixels.shape[:2]) < 2:
        return None
    least = _EDGE if has_flat_background(pixels) else _EDGE_IN_NOISE
    edges = _differs(pixels[:, 1:], pixels[:, :-1], least, (0, 0, 1, 0))
    horizontal_edges = _differs(pixels[1:], pixels[:-1], least, (1, 0, 0, 0))
    labels, stats, _ = connected_components(edges | horizontal_edges)
    boxes, (width, height) = boxes_of(stats), stats[:, 2:4].T
    letters = height[(height > SMALLEST_LETTER) & (width > 3)]
    if len(stats) > _MOST_COMPONENTS or not len(letters):
        return None
    letter = float(np.median(letters))
    is_rule = (height <= _THIN) & (width > LONGEST_DASH * letter)
    is_rule |= (width <= _THIN) & (height > STRAIGHT * letter)
    for n in np.flatnonzero((height > 4 * width) & (height > LARGEST_WORD * letter)).tolist():
        x1, y1, x2, y2 = boxes[n]
        shaft = edges[y1 + (x2 - x1) : y2 - (x2 - x1), x1:x2]
        is_rule[n] |= (shaft == shaft[0]).all()  # A scroll bar.

    may_be_frame = (height >= _LOWEST_FRAME) & (width > 2 * letter) | (width > 15 * letter)
    kept, strokes, clutter = [boxes[:0]], [boxes[:0]], [boxes[:0]]
    for n in np.flatnonzero(~is_rule & may_be_frame).tolist():
        x1, y1, x2, y2 = boxes[n]
        shape = labels[y1:y2, x1:x2] == n + 1
        if is_frame(shape, boxes[n], boxes, letter):
            is_rule[n] = True
            own = shape & edges[y1:y2, x1:x2], shape & horizontal_edges[y1:y2, x1:x2]
            for found, part in zip(
                (kept, strokes, clutter), split_frame(*own, letter), strict=True
            ):
                found.append(part + boxes[n, [0, 1, 0, 1]])
    boxes, zones = np.concatenate([boxes[~is_rule], *kept]), np.concatenate(clutter)
    boxes = np.concatenate([boxes, _beside_letters(np.concatenate(strokes), boxes, letter)])
    for zone in zones[zones[:, 3] - zones[:, 1] > _LOWEST_PHOTO * letter]:
        boxes = boxes[~inside(boxes, zone)]
    boxes[:, 2:] = np.maximum(boxes[:, 2:] - 1, boxes[:, :2] + 1)  # An edge lies past its ink.
    boxes = _without_dashed_rules(_without_dashed_rules(boxes, 0, letter), 1, letter)
    return Foreground(edges, _without_specks(boxes, edges.shape), zones, letter)


def _differs(one: Pixels, other: Pixels, least: int, border: tuple[int, int, int, int]) -> Pixels:
    change = cv2.extractChannel(cv2.transform(cv2.absdiff(one, other), _CHANNEL_WEIGHTS), 0)
    return np.asarray(cv2.copyMakeBorder((change > least).view(np.uint8), *border, 0))


def _beside_letters(strokes: Boxes, boxes: Boxes, letter: float) -> Boxes:
    """Return the strokes that are letters by their neighbours. A lone one is an axis's tick."""
    letters = boxes[boxes[:, 3] - boxes[:, 1] > SMALLEST_LETTER]
    beside, above_or_below = np.array([[-0.5, 0.3, 0.5, -0.3], [0.2, -1.2, -0.2, 1.2]]) * letter

    def is_letter(stroke: Boxes) -> bool:
        if touching(letters, Box(*(stroke + beside))).any():
            return True
        # A 1 or a 7 alone in a tight cell has other figures in its row and in its column.
        is_level = (np.abs(letters - stroke)[:, 1::2] <= _LEVEL).all(1).any()
        return bool(is_level and touching(letters, Box(*(stroke + above_or_below))).any())

    return np.asarray(strokes[np.array([*map(is_letter, strokes)], bool)])


def _without_dashed_rules(boxes: Boxes, axis: int, letter: float) -> Boxes:
    """Return the boxes without long runs of dashes along an axis."""
    sides, side = boxes[:, 2:] - boxes[:, :2], boxes[:, 1 - axis]
    # An upright dash as tall as a letter may be the `l` or `1` that starts each of many rows.
    is_dash = (sides[:, 1 - axis] <= 3) & ((sides[:, 1] < 0.75 * letter) | (axis == 0))
    is_kept = np.ones(len(boxes), bool)
    places, counts = np.unique(side[is_dash], return_counts=True)
    for place in places[counts >= _FEWEST_DASHES]:
        level = is_dash & (side == place)
        for run in runs(boxes[level], axis, 0.8 * letter):
            if len(run) >= _FEWEST_DASHES:
                is_kept &= ~(level & inside(boxes, np.array(extent(run))))
    return np.asarray(boxes[is_kept])


def _without_specks(boxes: Boxes, shape: tuple[int, ...]) -> Boxes:
    """Return the boxes without those dots that no letter is near: noise, and dotted lines."""
    sides = boxes[:, 2:] - boxes[:, :2]
    is_dot = sides.max(1) < SMALLEST_LETTER - 1
    near = np.zeros((shape[0] // 4 + 1, shape[1] // 4 + 1), bool)
    for x1, y1, x2, y2 in boxes[sides[:, 1] >= SMALLEST_LETTER - 1].tolist():
        reach = min(y2 - y1, 16)
        rows = slice(max(y1 - reach // 2, 0) // 4, (y2 + reach // 3) // 4 + 1)
        near[rows, max(x1 - reach, 0) // 4 : (x2 + reach) // 4 + 1] = True
    return np.asarray(boxes[~is_dot | near[boxes[:, 1] // 4, boxes[:, 0] // 4]])
