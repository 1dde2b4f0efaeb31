"""Decides which of the shapes that touch are nodes. Separate nodes have space between them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from foveal.extract.diagrams.node_regions import (
    ByteMask,
    NodeRegion,
    convex_hull,
    symmetry_and_solidity,
)
from foveal.geometry import covered, enclosing, grown, intersection, touching_pairs, whole_pixels
from foveal.imaging.arrays import square, window
from foveal.schema.base import Box

_WELL_FORMED = 1.85
_BORDER = 0.2
"""The thickest line between two shapes that touch, in line heights."""


def resolve_overlaps(shapes: Sequence[NodeRegion], line: float) -> list[NodeRegion]:
    """Merge compartments into one node, and drop table cells and the spaces between arrows."""
    border = max(round(_BORDER * line), 3)
    pairs = touching_pairs([grown(shape.box, border) for shape in shapes], 8 * line)
    touching = [(shapes[a], shapes[b]) for a, b in pairs if _touch(shapes[a], shapes[b], border)]
    merged = {shape: shape for shape in shapes}
    rejected, tags = set(), {}
    for a, b in touching:
        if _are_compartments(a.box, b.box, border):
            parts = merged[a], merged[b]
            joined = _join(*sorted(parts, key=lambda part: part.box.y1))
            merged = {
                shape: joined if current in parts else current for shape, current in merged.items()
            }
        elif _are_in_a_row(a.box, b.box, border):
            rejected |= {a, b}
        elif badge := _badge(a, b):
            rejected.add(badge)
            tags[badge] = b if badge is a else a
        else:
            rejected.add(min(a, b, key=_node_score))
    cells = {merged[shape] for shape in rejected}
    for tag, owner in tags.items():
        _attach(tag, merged[owner])
    kept = [current for current in merged.values() if current not in cells]
    return list(dict.fromkeys(kept))


def without_interstices(shapes: Sequence[NodeRegion], line: float) -> list[NodeRegion]:
    """Drop the spaces that arrows enclose between two icons, and such spaces taken for icons."""

    def is_between(shape: NodeRegion, others: list[NodeRegion]) -> bool:
        (x, y), (x1, y1, x2, y2) = shape.box.centre, grown(shape.box, line / 2)
        return any(
            all(any(one.holds(*point) for one in others) for point in points)
            for points in (((x1, y), (x2, y)), ((x, y1), (x, y2)))
        )

    icons = [one for one in shapes if one.is_icon]
    boxes = [one for one in shapes if not (one.is_icon or is_between(one, icons))]
    return boxes + [one for one in icons if not is_between(one, boxes)]


def _badge(a: NodeRegion, b: NodeRegion) -> NodeRegion | None:
    """Return the one of two shapes that is a small tag on the other's outline."""
    small, large = sorted((a, b), key=lambda shape: shape.box.area)
    share = small.box.area / large.box.area
    if share < 0.45 and covered(small.box, large.box) < 0.4:
        # On a corner, a tag takes a bite out of a shape that would be well formed without it.
        whole = cv2.fillConvexPoly(large.mask.copy(), convex_hull(large.mask), (1,))
        return small if _node_score(replace(large, mask=whole)) > _WELL_FORMED else None
    return small if share < 0.3 and _node_score(large) > _WELL_FORMED else None


def _attach(tag: NodeRegion, shape: NodeRegion) -> None:
    """Make a tag part of a shape, so that its outline is not traced as a line."""
    area = enclosing([tag.box, shape.box])
    shape.mask = cv2.max(_padded_mask(tag, area), _padded_mask(shape, area))
    shape.corners = whole_pixels(area)


def _padded_mask(shape: NodeRegion, area: Box) -> ByteMask:
    """Return a shape's mask, padded out to `area`."""
    left, top, right, bottom = whole_pixels(area)
    x1, y1, x2, y2 = shape.corners
    return np.pad(shape.mask, ((y1 - top, bottom - y2), (x1 - left, right - x2)))


def _touch(a: NodeRegion, b: NodeRegion, border: int) -> bool:
    """Return whether two shapes come within `border` of each other along some length."""
    area = enclosing([a.box, b.box])
    near = window(intersection(grown(a.box, border), grown(b.box, border)), area)
    reach: ByteMask = cv2.dilate(_padded_mask(a, area)[near], square(2 * border + 1))
    return bool(np.count_nonzero(reach & _padded_mask(b, area)[near]) > 2 * border)


def _are_compartments(a: Box, b: Box, border: int) -> bool:
    return abs(a.x1 - b.x1) < border and abs(a.x2 - b.x2) < border


def _are_in_a_row(a: Box, b: Box, border: int) -> bool:
    return abs(a.y1 - b.y1) < border and abs(a.y2 - b.y2) < border


def _join(upper: NodeRegion, lower: NodeRegion) -> NodeRegion:
    """Return two compartments as one shape."""
    area = enclosing([upper.box, lower.box])
    mask = cv2.max(_padded_mask(upper, area), _padded_mask(lower, area))
    cv2.fillConvexPoly(mask, convex_hull(mask), (1,))
    texts = list(dict.fromkeys(upper.texts + lower.texts))
    return NodeRegion(whole_pixels(area), mask, upper.fill, texts)


def _node_score(shape: NodeRegion) -> float:
    """Score a shape by its symmetry, its solidity and how well its text is centred."""
    if shape.members:
        return math.inf
    x, y = np.subtract(enclosing(one.box for one in shape.texts).centre, shape.box.centre)
    return float(
        sum(symmetry_and_solidity(shape.mask))
        - abs(x) / shape.box.width
        - abs(y) / shape.box.height
    )
