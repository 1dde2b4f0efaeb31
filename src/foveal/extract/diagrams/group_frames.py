"""Finds the rectangles, solid, dashed or only filled, that are drawn around groups of nodes."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from foveal.extract.diagrams.binarize import UNIT, Sheet
from foveal.extract.diagrams.node_regions import Mask
from foveal.geometry import covered, intersection
from foveal.schema.base import Box

_FAINT_STEP, _CLEAR_STEP = 9, 45
_GRID_SHARE = 0.15
"""Paper with more faint rules than this is squared, and only clear ones count."""
_DASH_GAP = 21
_CORNER = UNIT
"""How far a rounded corner, or a missing dash, may cut a side short."""
_MOST_SIDES = 80


def find_frames(sheet: Sheet, nodes: Sequence[Box]) -> list[Box]:
    """Largest first."""
    level, step = _rules(sheet, 0, _FAINT_STEP), _FAINT_STEP
    if level.mean() > _GRID_SHARE:
        level, step = _rules(sheet, 0, _CLEAR_STEP), _CLEAR_STEP
    sides, upright = _level_sides(level), _rules(sheet, 1, step)
    offers = []
    for top, bottom in combinations(sorted(sides, key=lambda side: side.y1), 2):
        frame = _close(sheet, upright, top, bottom)
        if frame and _surrounds(frame, nodes):
            overhang = abs(top.width - frame.width) + abs(bottom.width - frame.width)
            offers.append((overhang // UNIT, -frame.area, frame))
    frames: list[Box] = []
    for *_, frame in sorted(offers):
        if not any(_share_sides(frame, other) for other in frames):
            frames.append(frame)
    return sorted(frames, key=lambda frame: -frame.area)


def _level_sides(rules: Mask) -> list[Box]:
    """The longest runs, one for each rule however thick it is."""
    ys, xs = np.nonzero(np.diff(rules, axis=1, prepend=np.uint8(0), append=np.uint8(0)))
    runs = np.column_stack([xs[::2], xs[1::2], ys[::2]])
    runs = runs[np.argsort(runs[:, 0] - runs[:, 1], kind="stable")]
    sides: list[Box] = []
    while len(runs) and len(sides) < _MOST_SIDES:
        x1, x2, y = runs[0].tolist()
        same = (np.abs(runs[:, 2] - y) < 6) & (runs[:, 0] < x2) & (runs[:, 1] > x1)
        rows = runs[same & (runs[:, 1] - runs[:, 0] > 0.8 * (x2 - x1)), 2]
        sides.append(Box(x1, int(rows.min()), x2, int(rows.max()) + 1))
        runs = runs[~same]
    return sides


def _close(sheet: Sheet, upright: Mask, top: Box, bottom: Box) -> Box | None:
    x1, x2 = max(top.x1, bottom.x1), min(top.x2, bottom.x2)
    if bottom.y1 - top.y2 < 1.5 * UNIT or x2 - x1 < 0.4 * max(top.width, bottom.width):
        return None
    left, right = (_side_near(sheet, upright, x, top, bottom) for x in (x1, x2))
    if left is None or right is None:
        return None
    return Box(left, top.centre[1] - 0.5, right, bottom.centre[1] - 0.5)


def _surrounds(frame: Box, nodes: Sequence[Box]) -> bool:
    shares = [covered(node, frame) for node in nodes]
    is_outline = any((np.abs(np.subtract(frame, node)) < UNIT / 4).sum() > 1 for node in nodes)
    return max(shares) > 0.99 and not is_outline and not any(0.05 < s < 0.95 for s in shares)


def _share_sides(a: Box, b: Box) -> bool:
    same = np.abs(np.subtract(a, b)) < UNIT / 3
    return bool(same.sum() > 1 and intersection(a, b).area > 0.2 * min(a.area, b.area))


def _rules(sheet: Sheet, axis: int, step: int) -> Mask:
    """Long, straight changes of colour: level ones for axis 0, upright ones for axis 1."""

    def bar(length: int) -> Mask:
        return np.ones((length, 1) if axis else (1, length), np.uint8)

    steps = cv2.morphologyEx(sheet.grey, cv2.MORPH_GRADIENT, bar(3).T)
    marks = ((steps > step) & (sheet.owners == 0)).astype(np.uint8)
    dashes = cv2.morphologyEx(marks, cv2.MORPH_OPEN, bar(3))
    joined = cv2.morphologyEx(dashes, cv2.MORPH_CLOSE, bar(_DASH_GAP))
    return np.asarray(cv2.morphologyEx(joined, cv2.MORPH_OPEN, bar(2 * UNIT + 1)))


def _side_near(sheet: Sheet, upright: Mask, x: float, top: Box, bottom: Box) -> float | None:
    window = sheet.window(
        Box(x - _CORNER, top.y2 + _CORNER / 2, x + _CORNER, bottom.y1 - _CORNER / 2)
    )
    columns = np.flatnonzero(upright[window].mean(0) > 0.9)
    if not len(columns):
        return None
    places = columns + window[1].start
    nearest = places[np.abs(places - x).argmin()]
    return float(places[np.abs(places - nearest) < 5].mean())
