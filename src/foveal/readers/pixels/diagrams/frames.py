"""Finds the rectangles, solid, dashed or only filled, that are drawn around groups of nodes."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from foveal.evidence import Box
from foveal.geometry import covered, grown, likeness
from foveal.readers.pixels.diagrams.shapes import Mask
from foveal.readers.pixels.diagrams.sheet import UNIT, Sheet

_LEAST_STEP = 9
_DASH_GAP = 17
_CORNER = UNIT
"""How far a rounded corner, or a missing dash, may cut a side short."""
_MOST_SIDES = 150


def find_frames(sheet: Sheet, nodes: Sequence[Box]) -> list[Box]:
    """Largest first."""
    level, upright = (
        _rules(sheet.grey, sheet.owners > 0, 0),
        _rules(sheet.grey, sheet.owners > 0, 1),
    )
    _, _, stats, _ = cv2.connectedComponentsWithStats(level)
    sides = [Box(x, y, x + w, y + h) for x, y, w, h, _ in stats[1:].tolist() if h < UNIT / 2]
    sides = sorted(sides, key=lambda side: -side.width)[:_MOST_SIDES]
    frames: list[Box] = []
    for top, bottom in combinations(sorted(sides, key=lambda side: side.y1), 2):
        x1, x2 = max(top.x1, bottom.x1), min(top.x2, bottom.x2)
        if bottom.y1 - top.y2 < 2 * UNIT or x2 - x1 < 0.75 * max(top.width, bottom.width):
            continue
        left, right = (_side_near(sheet, upright, x, top, bottom) for x in (x1, x2))
        if left is None or right is None:
            continue
        frame = Box(left, top.centre[1], right, bottom.centre[1])
        shares = [covered(node, frame) for node in nodes]
        is_clean = max(shares) > 0.99 and not any(0.05 < share < 0.95 for share in shares)
        hugs = any(covered(frame, grown(node, UNIT / 3)) > 0.95 for node in nodes)
        if is_clean and not hugs and all(likeness(frame, other) < 0.9 for other in frames):
            frames.append(frame)
    return sorted(frames, key=lambda frame: -frame.area)


def _rules(grey: Mask, on_node: np.ndarray, axis: int) -> Mask:
    """Long, straight changes of colour: level ones for axis 0, upright ones for axis 1."""

    def bar(length: int) -> Mask:
        return np.ones((length, 1) if axis else (1, length), np.uint8)

    steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, bar(3).T)
    marks = ((steps > _LEAST_STEP) & ~on_node).astype(np.uint8)
    joined = cv2.morphologyEx(marks, cv2.MORPH_CLOSE, bar(_DASH_GAP))
    long = cv2.morphologyEx(joined, cv2.MORPH_OPEN, bar(2 * UNIT + 1))
    return np.asarray(cv2.dilate(long, bar(3).T))


def _side_near(sheet: Sheet, upright: Mask, x: float, top: Box, bottom: Box) -> float | None:
    window = sheet.window(
        Box(x - _CORNER, top.y2 + _CORNER / 2, x + _CORNER, bottom.y1 - _CORNER / 2)
    )
    columns = np.flatnonzero(upright[window].mean(0) > 0.9)
    if not len(columns):
        return None
    places = columns + window[1].start
    nearest = places[np.abs(places - x).argmin()]
    return float(places[np.abs(places - nearest) < 7].mean())
