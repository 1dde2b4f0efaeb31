"""Tells a drawn arrow by its shape, and finds its tip."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.components import Contour

Point = tuple[float, float]

# In line heights.
_SHORTEST, _NARROWEST_HEAD, _THINNEST_SHAFT = 2.2, 0.55, 0.1
_HEAD_OVER_SHAFT = 2.0


def find_tip(outline: Contour, unit: float) -> tuple[Point, Point] | None:
    """Return the tip and direction of a straight shaft that has a pointed head at one end."""
    points = outline[:, 0].astype(np.float32)
    sides = cv2.minAreaRect(points)[1]
    if max(sides) < max(_SHORTEST * unit, 1.5 * min(sides)) or min(sides) < _NARROWEST_HEAD * unit:
        return None
    # The smallest rectangle may lie along one barb, so the axis is that of the shape's mass.
    moments = cv2.moments(points)
    if not moments["m00"]:
        return None
    angle = 0.5 * np.arctan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"])
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    for sign in (1, -1):
        direction = sign * np.array([np.cos(angle), np.sin(angle)])
        turned = (points - centre) @ np.array([direction, [-direction[1], direction[0]]]).T
        if _points_right(turned, unit):
            x, y = points[turned[:, 0].argmax()].tolist()
            return (x, y), (float(direction[0]), float(direction[1]))
    return None


def _points_right(points: NDArray[np.float64], unit: float) -> bool:
    """Return whether a level shape is thin on the left, widest near the right, and then pointed."""
    corner = points.min(0)
    length, breadth = (np.ptp(points, axis=0).round() + 1).astype(int).tolist()
    shape = np.zeros((breadth, length), np.uint8)
    cv2.fillPoly(shape, [(points - corner).round().astype(np.int32)], 1)
    tops, bottoms = shape.argmax(0), breadth - shape[::-1].argmax(0)
    widths, middles = bottoms - tops, (tops + bottoms) / 2
    barbs = int(widths.argmax())
    head = length - barbs
    if not 0.4 * widths[barbs] < head < min(2.2 * widths[barbs], 0.55 * length):
        return False
    shaft = widths[: max(barbs - head // 2, 1)]
    is_shaft = (
        _THINNEST_SHAFT * unit <= np.median(shaft)
        and _HEAD_OVER_SHAFT * np.percentile(shaft, 90) < widths[barbs]
    )
    taper = np.linspace(widths[barbs], 0, head)
    is_pointed = np.abs(widths[barbs:] - taper).mean() < 0.17 * widths[barbs]
    is_even = abs(middles[barbs] - middles[-1]) < 0.25 * widths[barbs]
    return bool(is_shaft and is_pointed and is_even and widths[barbs] >= _NARROWEST_HEAD * unit)
