"""Finds the rectangles, pills and circles that controls and panes are drawn as."""

import math
from collections import defaultdict
from itertools import product
from statistics import median

import cv2
import numpy as np
from cv2.typing import MatLike

from foveal.extract.controls.parts import Frame
from foveal.extract.controls.screen import Screen
from foveal.geometry import iou
from foveal.schema.base import Box

# No one step serves: a faint border needs a low one, a shadow or JPEG ringing a high one.
_CLEAN_STEPS = (12, 4)
_LOSSY_STEPS = (75, 24, 13, 7)
_SMALLEST = 0.68  # em
_SAME = 0.68
_CORNER_LOSS = 4 - math.pi  # The area that rounding takes from a rectangle, in squared radii.
_CORNER_GAP = math.sqrt(2) - 1  # From a rectangle's corner to its rounding, in radii.


def find_frames(screen: Screen) -> list[Frame]:
    """Each outline once, as it shows at the strongest contrast."""
    em = screen.em
    steps = (screen.ink_step, *(_LOSSY_STEPS if screen.lossy else _CLEAN_STEPS))
    by_place: dict[tuple[int, int], list[Frame]] = defaultdict(list)
    found = []
    for step in sorted(steps, reverse=True):
        for box, contour, area in _candidates(screen, step):
            x, y = box.centre
            near = by_place[round(x / em), round(y / em)]
            if twin := next((one for one in near if _is_twin(one.box, box, em)), None):
                twin.free |= area < 0
                if box.width == box.height and twin.box.height == box.height:
                    twin.box = box  # Two sides of a faint square may only show at a lower step.
            elif (frame := _fit(box, contour, area)) and _has_sides(screen, frame, step):
                found.append(frame)
                for place in _around(x / em, y / em):
                    by_place[place].append(frame)
    return found


def _around(x: float, y: float) -> list[tuple[int, int]]:
    return list(product((int(x), int(x) + 1), (int(y), int(y) + 1)))


def _is_twin(a: Box, b: Box, em: float) -> bool:
    return max(abs(a.width - b.width), abs(a.height - b.height)) < em and iou(a, b) > _SAME


def _candidates(screen: Screen, step: int) -> list[tuple[Box, MatLike, float]]:
    """Contours that fill their bounds, largest first. An outer one has a negative area."""
    contours, bounds = screen.outlines(step)
    widths, heights = bounds[:, 2] / screen.em, bounds[:, 3] / screen.em
    # Most contours are letters and words, which are too narrow or too low for any control.
    is_letter = (widths < 0.8 * heights) & (widths < 2)
    is_word = (heights < 1.15) & (widths > 2.8 * heights)
    large = np.flatnonzero((np.minimum(widths, heights) > _SMALLEST) & ~is_letter & ~is_word)
    longest = 2.7 if screen.lossy else 2.15
    found = []
    for index, (x, y, width, height) in zip(large.tolist(), bounds[large].tolist(), strict=True):
        contour = contours[index]
        area = cv2.contourArea(contour, oriented=True)
        is_full = abs(area) > 0.68 * (width - 1) * (height - 1)
        if is_full and cv2.arcLength(contour, True) < longest * (width + height):
            found.append((Box(x, y, x + width - 1, y + height - 1), contour, area))
    return sorted(found, key=lambda candidate: -abs(candidate[2]))


def _fit(bounds: Box, contour: MatLike, area: float) -> Frame | None:
    """The rounded rectangle that the contour follows, if it does."""

    def gap(x: float, y: float) -> float:
        return abs(cv2.pointPolygonTest(contour, (x, y), measureDist=True))

    x1, y1, x2, y2 = bounds
    short = min(bounds.width, bounds.height)
    slack = min(max(0.06 * short, 1.05), 2.5)
    xs = _spread(x1 + 0.45 * short, x2 - 0.45 * short, 7 if bounds.width > 1.4 * short else 1)
    tops, bottoms = ([gap(x, y) for x in xs] for y in (y1, y2))
    # Specks of noise push the bounds outwards, so each side goes where most of it runs.
    top, bottom = round(median(tops)), round(median(bottoms))
    strays = sum(abs(g - top) > slack for g in tops) + sum(abs(g - bottom) > slack for g in bottoms)
    ys = _spread(y1 + 0.42 * short, y2 - 0.42 * short, 3)
    left, right = (int(median(gap(x, y) for y in ys)) for x in (x1, x2))
    box = Box(x1 + left, y1 + top, x2 - right, y2 - bottom)
    if abs(bounds.width - bounds.height) <= 1 < abs(box.width - box.height):
        box = bounds
    if strays > 2 or box.area < 0.6 * bounds.area:
        return None

    short = min(box.width, box.height)
    corners = sorted(gap(x, y) for x in (box.x1, box.x2) for y in (box.y1, box.y2))
    radius = min((corners[1] + corners[2]) / 2 / _CORNER_GAP, short / 2)
    expected = box.area - _CORNER_LOSS * radius**2
    if abs(abs(area) - expected) > 0.5 * slack * (box.width + box.height) + 0.01 * expected:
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
    return Frame(box, radius, free=area < 0)


def _spread(start: float, stop: float, count: int) -> list[float]:
    return [start + (stop - start) * (index + 0.5) / count for index in range(count)]


def _has_sides(screen: Screen, frame: Frame, step: int) -> bool:
    """Along a drawn side brightness steps one way. Letters and JPEG ringing go both ways."""
    x1, y1, x2, y2 = (int(side) for side in frame.box)
    trim = int(min(frame.radius + 1, 0.38 * min(x2 - x1, y2 - y1)))
    level = [screen.grey[max(y - 2, 0) : y + 2, x1 + trim : x2 - trim] for y in (y1, y2)]
    upright = [screen.grey[y1 + trim : y2 - trim, max(x - 2, 0) : x + 2].T for x in (x1, x2)]
    is_cut_off = y2 >= len(screen.grey) - 2
    for side in (*level[: 2 - is_cut_off], *upright):
        changes = side[1:].astype(np.int16) - side[:-1]
        if not changes.size:
            return False
        mean, size = np.abs(changes.sum(1)), np.abs(changes).sum(1)
        if not ((mean > 0.35 * step * side.shape[1]) & (mean > 0.85 * size)).any():
            return False
    return True
