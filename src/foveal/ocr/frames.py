"""Tells outlines, grids and drawings from letters, and finds the text that touches them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels, morph
from foveal.imaging.components import connected_components, find_contours
from foveal.ocr.box_arrays import Boxes, boxes_of, inside

SMALLEST_LETTER = 5
# In heights of the usual letter.
STRAIGHT, LONGEST_DASH, LARGEST_WORD = 2.2, 5, 3.5
_STROKES_IN_A_WORD = 2.8
"""How many a row crosses within three letter heights."""


def is_frame(shape: NDArray[np.bool_], box: Boxes, boxes: Boxes, letter: float) -> bool:
    """Return whether a component is an outline, a grid or a drawing, and so no letter or word."""
    height, width = shape.shape
    is_large = max(height, width) > LONGEST_DASH * letter and height > LARGEST_WORD * letter
    is_outline = (
        width > 1.3 * height and min(shape[:2].any(0).mean(), shape[-2:].any(0).mean()) > 0.5
    )
    if not is_large and not is_outline:
        return bool(width > 3 * height and shape.mean() < 0.2)
    held = boxes[inside(boxes, box + np.array([1, 1, -1, -1], np.int32))]
    count = (held[:, 3] - held[:, 1] > SMALLEST_LETTER).sum()
    is_sparse = shape.sum() < 8 * (height + width)
    if is_outline and is_sparse:
        inner = shape[3:-3]
        return bool((count or width > 3 * height) and inner.sum() < 0.3 * inner.size)
    # A huge letter has at most three holes.
    return bool(is_large and (count > 3 or width > 2 * height))


def split_frame(
    edges: Pixels, horizontal_edges: Pixels, letter: float
) -> tuple[Boxes, Boxes, Boxes]:
    """Return the boxes of what touches a frame: letters, single strokes, and busy areas."""
    length = max(STRAIGHT * letter, 20)
    across = morph(horizontal_edges, cv2.MORPH_OPEN, length, 1)
    down = morph(edges, cv2.MORPH_OPEN, 1, min(length, max(0.7 * len(edges), 1.5 * letter)))
    rest = (edges - down) | (horizontal_edges - across)
    # A letter that a rule runs through is whole again.
    rest |= morph(rest, cv2.MORPH_CLOSE, 5, 1) & down | morph(rest, cv2.MORPH_CLOSE, 1, 5) & across
    attached, strokes, clutter = [], [], [np.zeros((0, 4), np.int32)]
    for contour in find_contours(rest):
        x, y, width, height = cv2.boundingRect(contour)
        if height <= SMALLEST_LETTER:
            continue
        part = np.s_[y : y + height, x : x + width]
        is_curve = width > LONGEST_DASH * letter and rest[part].mean() < 0.25
        # A 1 is one curve too, but is narrower than a corner and lower than a button's side.
        is_narrow = 0.7 * letter < height < 1.5 * letter and width < 0.95 * height
        if height > LARGEST_WORD * letter or is_curve:
            busy = _busy_areas(rest[part] & edges[part], letter)
            clutter.append(busy + np.array([x, y, x, y], np.int32))
        elif not _is_one_curve(rest[part]):
            attached.append((x, y, x + width, y + height))
        elif is_narrow:
            strokes.append((x, y, x + width, y + height))
    letters, lone = (np.array(found, np.int32).reshape(-1, 4) for found in (attached, strokes))
    return letters, lone, np.concatenate(clutter)


def _busy_areas(edges: Pixels, letter: float) -> Boxes:
    """Return boxes around the places where a row crosses as many strokes as it does in a word."""
    starts = cv2.subtract(edges, np.roll(edges, 1, axis=1))
    width, height = round(3 * letter), round(0.7 * letter)
    counts = cv2.boxFilter(
        starts, cv2.CV_16U, (width, height), normalize=False, borderType=cv2.BORDER_CONSTANT
    )
    is_busy = counts > _STROKES_IN_A_WORD * height
    if not is_busy.any():
        return np.zeros((0, 4), np.int32)
    return boxes_of(connected_components(morph(is_busy, cv2.MORPH_DILATE, width, width / 2)).stats)


def _is_one_curve(shape: Pixels) -> bool:
    """Return whether each row crosses the shape once, as in a corner and unlike in a word."""
    solid = cv2.morphologyEx(shape, cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8))
    crossings = (np.diff(solid.astype(np.int8), prepend=0) > 0).sum()
    return bool(crossings <= 1.25 * len(shape) and solid.sum() <= 4 * sum(shape.shape))
