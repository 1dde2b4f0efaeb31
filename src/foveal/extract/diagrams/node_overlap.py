"""Settles which shapes are nodes where they touch: nodes proper have space between them."""

from collections.abc import Sequence

import cv2
import numpy as np

from foveal.extract.diagrams.node_regions import Mask, Shape, evenness
from foveal.geometry import enclosing, grown, touching_pairs, whole_pixels
from foveal.imaging.arrays import square
from foveal.schema.base import Box

_BORDER = 0.2
"""The thickest line between two shapes that touch, in line heights."""


def settle(shapes: Sequence[Shape], line: float) -> list[Shape]:
    """Compartments make one node. The cells of a table, and spaces between arrows, make none."""
    border = max(round(_BORDER * line), 3)
    pairs = touching_pairs([grown(shape.box, border) for shape in shapes], 8 * line)
    touching = [(shapes[a], shapes[b]) for a, b in pairs if _touch(shapes[a], shapes[b], border)]
    whole = {shape: shape for shape in shapes}
    spaces = set()
    for a, b in touching:
        if _are_compartments(a.box, b.box, border):
            parts = whole[a], whole[b]
            joined = _join(*sorted(parts, key=lambda part: part.box.y1))
            whole = {shape: joined if now in parts else now for shape, now in whole.items()}
        elif _are_in_a_row(a.box, b.box, border):
            spaces |= {a, b}
        else:
            spaces.add(min(a, b, key=_node_likeness))
    cells = {whole[shape] for shape in spaces}
    kept = [now for now in whole.values() if now not in cells]
    return list(dict.fromkeys(kept))


def _painted(shape: Shape, area: Box) -> Mask:
    left, top, right, bottom = whole_pixels(area)
    x1, y1, x2, y2 = shape.corners
    return np.pad(shape.mask, ((y1 - top, bottom - y2), (x1 - left, right - x2)))


def _touch(a: Shape, b: Shape, border: int) -> bool:
    area = enclosing([a.box, b.box])
    reach: Mask = cv2.dilate(_painted(a, area), square(2 * border + 1))
    return bool(np.count_nonzero(reach & _painted(b, area)) > 2 * border)


def _are_compartments(a: Box, b: Box, border: int) -> bool:
    return abs(a.x1 - b.x1) < border and abs(a.x2 - b.x2) < border


def _are_in_a_row(a: Box, b: Box, border: int) -> bool:
    return abs(a.y1 - b.y1) < border and abs(a.y2 - b.y2) < border


def _join(upper: Shape, lower: Shape) -> Shape:
    area = enclosing([upper.box, lower.box])
    mask = cv2.max(_painted(upper, area), _painted(lower, area))
    cv2.fillConvexPoly(mask, cv2.convexHull(cv2.findNonZero(mask)), (1,))
    texts = list(dict.fromkeys(upper.texts + lower.texts))
    return Shape(whole_pixels(area), mask, upper.fill, texts)


def _node_likeness(shape: Shape) -> float:
    x, y = np.subtract(enclosing(one.box for one in shape.texts).centre, shape.box.centre)
    return float(sum(evenness(shape.mask)) - abs(x) / shape.box.width - abs(y) / shape.box.height)
