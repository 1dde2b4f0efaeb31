"""Operations on many boxes at once."""

import itertools

import numpy as np
from numpy.typing import NDArray

from foveal.schema.base import Box, Corners

Boxes = NDArray[np.int32]
"""One row of x1, y1, x2, y2 for each."""


def boxes_of(stats: NDArray[np.int32]) -> Boxes:
    """Return the boxes of connected components."""
    return np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])


def extent(boxes: Boxes) -> Corners:
    """Return the box around all the boxes."""
    (x1, y1, _, _), (_, _, x2, y2) = boxes.min(0).tolist(), boxes.max(0).tolist()
    return x1, y1, x2, y2


def inside(boxes: Boxes, outer: Boxes) -> NDArray[np.bool_]:
    """Return which boxes lie wholly within one other."""
    x1, y1, x2, y2 = boxes.T
    return np.asarray((x1 >= outer[0]) & (y1 >= outer[1]) & (x2 <= outer[2]) & (y2 <= outer[3]))


def runs(boxes: Boxes, axis: int, gap: float) -> list[Boxes]:
    """Sort boxes along an axis, and split them wherever `gap` pixels or more are blank."""
    boxes = boxes[np.argsort(boxes[:, axis], kind="stable")]
    reached = np.maximum.accumulate(boxes[:-1, axis + 2])
    cuts = (np.flatnonzero(boxes[1:, axis] - reached >= gap) + 1).tolist()
    return [boxes[start:end] for start, end in itertools.pairwise([0, *cuts, len(boxes)])]


def touching(boxes: Boxes, box: Box) -> NDArray[np.bool_]:
    """Return which boxes overlap one other."""
    x1, y1, x2, y2 = boxes.T
    return np.asarray((x1 < box.x2) & (box.x1 < x2) & (y1 < box.y2) & (box.y1 < y2))
