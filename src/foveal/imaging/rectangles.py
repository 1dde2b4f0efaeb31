"""Finds rectangles: rounded ones from the contours of edges, and filled ones in a mask."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import iou
from foveal.imaging.arrays import Mask, Pixels, morph, window
from foveal.imaging.components import Contour, bounding_box, find_contours
from foveal.schema.base import Box

_MIN_SIDE = 0.68  # em
_DUPLICATE_IOU = 0.68
_CORNER_LOSS = 4 - math.pi  # The area that rounding takes from a rectangle, in squared radii.
_CORNER_GAP = math.sqrt(2) - 1  # From a rectangle's corner to its rounding, in radii.


@dataclass(eq=False)
class RoundedRectangle:
    """A closed outline: a rectangle, with corners that may be rounded as far as a circle."""

    box: Box
    radius: float
    isolated: bool
    """Nothing touches it from outside, as neighbours do a cell and arrows do a node."""


class ContourSet(NamedTuple):
    """Every contour of a mask, with their bounds in one array for quick filtering."""

    contours: Sequence[Contour]
    bounds: NDArray[np.int32]
    """A row of x, y, width and height for each contour."""

    @classmethod
    def of(cls, mask: Mask) -> "ContourSet":
        """Return the outer and inner contours of the mask."""
        contours = find_contours(mask, holes=True)
        bounds = np.array([cv2.boundingRect(one) for one in contours], np.int32)
        return cls(contours, bounds.reshape(-1, 4))


def find_filled_rectangles(mask: Mask, min_length: float) -> list[Box]:
    """Return the boxes of the mask's components that are mostly filled rectangles."""
    opened, found = morph(mask, cv2.MORPH_OPEN, 3, 3), []
    for contour in find_contours(opened):
        box = bounding_box(contour)
        if max(box.width, box.height) < min_length:
            continue
        inner = (box.width - 1) * (box.height - 1)
        is_rectangular = cv2.contourArea(cv2.convexHull(contour)) > 0.9 * inner
        if is_rectangular and opened[window(box)].mean() > 0.55:
            found.append(box)
    return found


def find_rounded_rectangles(
    grey: Pixels, edges: Mapping[int, ContourSet], em: float, lossy: bool
) -> list[RoundedRectangle]:
    """Return each rectangle, pill and circle once, as it shows at the strongest contrast.

    `edges` holds the contours of the picture's edges at each of several thresholds. `em` is the
    font size, and `lossy` allows for the rougher contours of a compressed picture.
    """
    by_cell: dict[tuple[int, int], list[RoundedRectangle]] = defaultdict(list)
    found = []
    for threshold in sorted(edges, reverse=True):
        for box, contour, area in _candidates(edges[threshold], em, lossy):
            x, y = box.centre
            near = by_cell[round(x / em), round(y / em)]
            if duplicate := next((one for one in near if _is_duplicate(one.box, box, em)), None):
                duplicate.isolated |= area < 0
                if box.width == box.height and duplicate.box.height == box.height:
                    # Two sides of a faint square may only show at a lower threshold.
                    duplicate.box = box
            elif (fit := _fit(box, contour, area)) and _has_sides(grey, fit, threshold):
                found.append(fit)
                for cell in _cells_around(x / em, y / em):
                    by_cell[cell].append(fit)
    return found


def _cells_around(x: float, y: float) -> list[tuple[int, int]]:
    """Return the four grid cells around a point."""
    return list(product((int(x), int(x) + 1), (int(y), int(y) + 1)))


def _is_duplicate(a: Box, b: Box, em: float) -> bool:
    return max(abs(a.width - b.width), abs(a.height - b.height)) < em and iou(a, b) > _DUPLICATE_IOU


def _candidates(edges: ContourSet, em: float, lossy: bool) -> list[tuple[Box, Contour, float]]:
    """Return the contours that fill their bounds, largest first. Outer ones have negative area."""
    contours, bounds = edges
    widths, heights = bounds[:, 2] / em, bounds[:, 3] / em
    # Most contours are letters and words, which are too narrow or too low to count.
    is_letter = (widths < 0.8 * heights) & (widths < 2)
    is_word = (heights < 1.15) & (widths > 2.8 * heights)
    large = np.flatnonzero((np.minimum(widths, heights) > _MIN_SIDE) & ~is_letter & ~is_word)
    longest = 2.7 if lossy else 2.15
    found = []
    for index, (x, y, width, height) in zip(large.tolist(), bounds[large].tolist(), strict=True):
        contour = contours[index]
        area = cv2.contourArea(contour, oriented=True)
        is_full = abs(area) > 0.68 * (width - 1) * (height - 1)
        if is_full and cv2.arcLength(contour, True) < longest * (width + height):
            found.append((Box(x, y, x + width - 1, y + height - 1), contour, area))
    return sorted(found, key=lambda candidate: -abs(candidate[2]))


def _fit(bounds: Box, contour: Contour, area: float) -> RoundedRectangle | None:
    """Return the rounded rectangle that the contour follows, or None."""

    def gap(x: float, y: float) -> float:
        return abs(cv2.pointPolygonTest(contour, (x, y), measureDist=True))

    x1, y1, x2, y2 = bounds
    short = min(bounds.width, bounds.height)
    tolerance = min(max(0.06 * short, 1.05), 2.5)
    xs = _sample_points(
        x1 + 0.45 * short, x2 - 0.45 * short, 7 if bounds.width > 1.4 * short else 1
    )
    tops, bottoms = ([gap(x, y) for x in xs] for y in (y1, y2))
    # Noise pushes the bounds outwards, so each side goes where most of it runs.
    top, bottom = round(median(tops)), round(median(bottoms))
    outliers = sum(abs(g - top) > tolerance for g in tops) + sum(
        abs(g - bottom) > tolerance for g in bottoms
    )
    ys = _sample_points(y1 + 0.42 * short, y2 - 0.42 * short, 3)
    left, right = (int(median(gap(x, y) for y in ys)) for x in (x1, x2))
    box = Box(x1 + left, y1 + top, x2 - right, y2 - bottom)
    if abs(bounds.width - bounds.height) <= 1 < abs(box.width - box.height):
        box = bounds
    if outliers > 2 or box.area < 0.6 * bounds.area:
        return None

    short = min(box.width, box.height)
    corners = sorted(gap(x, y) for x in (box.x1, box.x2) for y in (box.y1, box.y2))
    radius = min((corners[1] + corners[2]) / 2 / _CORNER_GAP, short / 2)
    expected = box.area - _CORNER_LOSS * radius**2
    if abs(abs(area) - expected) > 0.5 * tolerance * (box.width + box.height) + 0.01 * expected:
        return None
    if corners[3] > 0.3 * short + 1:
        return None
    # A lens or a star is nearly a circle, so a small outline must have four like corners.
    if max(box.width, box.height) < 1.3 * short and corners[3] - corners[0] > max(
        1.5, 0.09 * short
    ):
        return None
    if max(box.width, box.height) < 1.3 * short:
        # On a few pixels the area tells a circle better than the corners do.
        radius = min(max(radius, math.sqrt(max(box.area - abs(area), 0) / _CORNER_LOSS)), short / 2)
    return RoundedRectangle(box, radius, isolated=area < 0)


def _sample_points(start: float, stop: float, count: int) -> list[float]:
    """Return evenly spaced points between `start` and `stop`."""
    return [start + (stop - start) * (index + 0.5) / count for index in range(count)]


def _has_sides(grey: Pixels, rectangle: RoundedRectangle, threshold: int) -> bool:
    """Return whether brightness steps one way along each side. Letters and ringing go both ways."""
    x1, y1, x2, y2 = (int(side) for side in rectangle.box)
    trim = int(min(rectangle.radius + 1, 0.38 * min(x2 - x1, y2 - y1)))
    horizontal = [grey[max(y - 2, 0) : y + 2, x1 + trim : x2 - trim] for y in (y1, y2)]
    vertical = [grey[y1 + trim : y2 - trim, max(x - 2, 0) : x + 2].T for x in (x1, x2)]
    is_cut_off = y2 >= len(grey) - 2
    for side in (*horizontal[: 2 - is_cut_off], *vertical):
        changes = side[1:].astype(np.int16) - side[:-1]
        if not changes.size:
            return False
        mean, size = np.abs(changes.sum(1)), np.abs(changes).sum(1)
        if not ((mean > 0.35 * threshold * side.shape[1]) & (mean > 0.85 * size)).any():
            return False
    return True
