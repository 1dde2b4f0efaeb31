"""Scatter plots: loose dots between two numbered axes."""

from collections.abc import Sequence

import cv2
import numpy as np

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Floats, morph
from foveal.extract.charts.chart import Cell
from foveal.extract.charts.strokes import Strokes
from foveal.imaging.arrays import Mask, square

_FEWEST_DOTS, MOST_DOTS = 4, 500
_WIDEST_RING = 24
_COMPACT = 6.5
"""A dot's largest area, over the square of the radius that fits in it. A dash's is larger."""


def find_dots(strokes: Strokes, masks: Sequence[Mask]) -> list[Floats] | None:
    """For each colour, the x and y of its dots, or None if the ink is lines instead."""
    ink = strokes.ink & ~strokes.written
    ink &= strokes.strength >= 0.5 * morph(strokes.strength, cv2.MORPH_DILATE, 3, 3)
    count, *found = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    blobs, stats = np.asarray(found[0], np.int32), np.asarray(found[1], np.int32)
    centres = np.asarray(found[2], np.float64)
    small = ink & (stats[:, 2:4].max(1) < _WIDEST_RING)[blobs]
    depth = cv2.distanceTransform(_filled(ink, small).view(np.uint8), cv2.DIST_L2, 5)
    radii = np.zeros(count)
    areas = np.zeros(count)
    for index, (x, y, width, height, _) in enumerate(stats[1 : 4 * MOST_DOTS], 1):
        if max(width, height) <= 1.5 * min(width, height) < 60:
            part = depth[y : y + height, x : x + width]
            radii[index], areas[index] = part.max(), (part > 0).sum()
    compact = (radii >= 1.9) & (areas <= _COMPACT * radii**2)
    if compact.sum() < _FEWEST_DOTS:
        return None
    radius = float(np.median(radii[compact]))
    # Overlapping dots are thick throughout; a line is thin.
    thick = morph(depth >= 0.6 * radius, cv2.MORPH_DILATE, 2.4 * radius, 2.4 * radius) > 0
    lines = morph(ink & ~thick, cv2.MORPH_DILATE, 2 * radius + 9, 2 * radius + 9) > 0
    xs, ys = centres[compact].round().astype(int).T
    if lines[ys, xs].mean() > 0.5 or _is_beaded(centres[compact], radius):
        return None
    crowded = ~compact[blobs] & ink & (depth >= 0.8 * radius)
    crowded &= depth >= cv2.dilate(depth, square(int(radius) | 1))
    peaks = cv2.connectedComponentsWithStats(morph(crowded, cv2.MORPH_DILATE, 3, 3))[3][1:]
    points = np.vstack([centres[compact], peaks])
    owners = np.array([_owner(masks, x, y, radius) for x, y in points])
    return [points[owners == index] + 0.5 + strokes.box[:2] for index in range(len(masks))]


def _filled(ink: Mask, small: Mask) -> Mask:
    """The ink, with the rings among its `small` pieces closed."""
    outlines = cv2.findContours(small.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return np.asarray(cv2.drawContours(ink.astype(np.uint8), outlines, -1, (1,), cv2.FILLED) > 0)


def _is_beaded(points: Floats, radius: float) -> bool:
    """Dots that follow each other closely and evenly are a dotted line."""
    sample = points[:MOST_DOTS]
    gaps = np.sort(np.linalg.norm(sample[:, None] - sample, axis=2), axis=1)[:, 1]
    usual = np.median(gaps)
    return bool(usual < 5 * radius and (np.abs(gaps - usual) < 0.15 * usual).mean() > 0.6)


def _owner(masks: Sequence[Mask], x: float, y: float, radius: float) -> int:
    rows, columns = (slice(max(round(at - radius), 0), round(at + radius) + 1) for at in (y, x))
    counts = [int(mask[rows, columns].sum()) for mask in masks]
    return int(np.argmax(counts)) if any(counts) else -1


def dot_rows(dots: Sequence[Floats], across: Axis, up: Axis) -> list[tuple[Cell, list[Cell]]]:
    """A row for each dot, from left to right, with its x as the category."""

    def cell(axis: Axis, place: float) -> Cell:
        error = axis.spread(place, axis.error + 0.7)
        return Cell.measured(axis.value(place), error, axis.logarithmic)

    listed = sorted((x, y, series) for series, own in enumerate(dots) for x, y in own.tolist())
    return [
        (cell(across, x), [cell(up, y) if n == series else Cell() for n in range(len(dots))])
        for x, y, series in listed[:MOST_DOTS]
    ]
