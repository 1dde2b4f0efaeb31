"""Finds the dots of a scatter plot, and measures them against two numeric axes."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Canvas, Floats
from foveal.extract.charts.chart_data import ChartCell, ChartData
from foveal.extract.charts.legend import LegendEntry, match_legend, series_names
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.strokes import Strokes
from foveal.extract.charts.tick_positions import snap_horizontal_axis
from foveal.geometry import holds
from foveal.imaging.arrays import Mask, morph, square
from foveal.imaging.colour import Colour, chroma
from foveal.imaging.components import connected_components, find_contours

_MIN_DOTS, _SPARSE, _MAX_DOTS = 4, 15, 500
_MAX_RING_SIZE, _MIN_CHROMA = 24, 30
_COMPACT = 6.5
"""A dot's largest area, over the square of the radius that fits in it. A dash's is larger."""


def read_scatter(
    chart: ChartData,
    plot_area: PlotArea,
    x_axis: Axis,
    strokes: Strokes,
    masks: dict[Colour, Mask],
    legend: Sequence[LegendEntry],
) -> bool:
    """Make the chart a scatter plot and return True, if its marks are dots."""
    canvas, box = plot_area.canvas, strokes.box
    found = _find_dots(strokes, list(masks.values())) if masks else None
    dots = {colour: own for colour, own in zip(masks, found or (), strict=False) if len(own)}
    if any(chroma(colour) > _MIN_CHROMA for colour in dots):
        dots = {c: own for c, own in dots.items() if not _are_letters(canvas, c, own)}
    if not dots and not strokes.is_crowded:
        return False
    chart.type = "scatter"
    if not dots or sum(map(len, dots.values())) > _MAX_DOTS:
        chart.abstain("it has too many dots to tell apart")
        chart.strays += [n.box for n in canvas.within(plot_area.inner) if not n.confident]
        return True
    chart.colours = list(dots)
    x_axis = snap_horizontal_axis(canvas, x_axis, box)
    chart.rows = _dot_rows(list(dots.values()), x_axis, plot_area.axis)
    entries = match_legend(chart.colours, legend)
    chart.labels += [replace(entry.name, box=entry.box) for entry in entries.values()]
    names = {index: entry.name.text for index, entry in entries.items()}
    chart.series, chart.warnings = series_names(chart.colours, names)
    if len(chart.rows) > _SPARSE:
        chart.notes.append("dots that hide one another may be missing")
    return True


def _are_letters(canvas: Canvas, colour: Colour, dots: Floats) -> bool:
    """Return whether the dots are grey and in line with labels, as unread bold letters are."""
    boxes = [
        n.box._replace(x1=n.box.x1 - canvas.em, x2=n.box.x2 + canvas.em) for n in canvas.labels
    ]
    at_labels = (any(holds(box, x, y) for box in boxes) for x, y in dots.tolist())
    return chroma(colour) < _MIN_CHROMA and all(at_labels)


def _find_dots(strokes: Strokes, masks: Sequence[Mask]) -> list[Floats] | None:
    """Return the x and y of each colour's dots, or None if the ink is lines instead."""
    ink = strokes.ink & ~strokes.text_mask
    ink &= strokes.contrast >= 0.5 * morph(strokes.contrast, cv2.MORPH_DILATE, 3, 3)
    labels, stats, centres = connected_components(ink)
    small = np.r_[False, stats[:, 2:4].max(1) < _MAX_RING_SIZE][labels]
    depth = cv2.distanceTransform(_fill_holes(ink, small).view(np.uint8), cv2.DIST_L2, 5)
    radii = np.zeros(len(stats))
    areas = np.zeros(len(stats))
    for index, (x, y, width, height, _) in enumerate(stats[: 4 * _MAX_DOTS]):
        if max(width, height) <= 1.5 * min(width, height) < 60:
            part = depth[y : y + height, x : x + width]
            radii[index], areas[index] = part.max(), (part > 0).sum()
    compact = (radii >= 1.9) & (areas <= _COMPACT * radii**2)
    if compact.sum() < _MIN_DOTS:
        return None
    radius = float(np.median(radii[compact]))
    # Overlapping dots are thick throughout; a line is thin.
    thick = morph(depth >= 0.6 * radius, cv2.MORPH_DILATE, 2.4 * radius, 2.4 * radius) > 0
    lines = morph(ink & ~thick, cv2.MORPH_DILATE, 2 * radius + 9, 2 * radius + 9) > 0
    xs, ys = centres[compact].round().astype(int).T
    if lines[ys, xs].mean() > 0.5 or _is_dotted_line(centres[compact], radius):
        return None
    crowded = np.r_[False, ~compact][labels] & (depth >= 0.8 * radius)
    crowded &= depth >= cv2.dilate(depth, square(int(radius) | 1))
    peaks = connected_components(morph(crowded, cv2.MORPH_DILATE, 3, 3)).centroids
    points = np.vstack([centres[compact], peaks])[: 2 * _MAX_DOTS]
    owners = np.array([_series_at(masks, x, y, radius) for x, y in points])
    return [points[owners == index] + 0.5 + strokes.box[:2] for index in range(len(masks))]


def _fill_holes(ink: Mask, small: Mask) -> Mask:
    """Return the ink with the holes of its `small` components filled."""
    contours = find_contours(small)
    return np.asarray(cv2.drawContours(ink.astype(np.uint8), contours, -1, (1,), cv2.FILLED) > 0)


def _is_dotted_line(points: Floats, radius: float) -> bool:
    """Return whether the dots follow each other closely and evenly."""
    sample = points[:_MAX_DOTS]
    gaps = np.sort(np.linalg.norm(sample[:, None] - sample, axis=2), axis=1)[:, 1]
    usual = np.median(gaps)
    return bool(usual < 5 * radius and (np.abs(gaps - usual) < 0.15 * usual).mean() > 0.6)


def _series_at(masks: Sequence[Mask], x: float, y: float, radius: float) -> int:
    """Return the index of the mask with most pixels around a point, or -1."""
    rows, columns = (slice(max(round(at - radius), 0), round(at + radius) + 1) for at in (y, x))
    counts = [int(mask[rows, columns].sum()) for mask in masks]
    return int(np.argmax(counts)) if any(counts) else -1


def _dot_rows(
    dots: Sequence[Floats], x_axis: Axis, y_axis: Axis
) -> list[tuple[ChartCell, list[ChartCell]]]:
    """Return a row for each dot, from left to right, with its x as the category."""

    def cell(axis: Axis, position: float) -> ChartCell:
        error = axis.value_span(position, axis.error + 0.7)
        return ChartCell.measured(axis.value(position), error, axis.logarithmic)

    listed = sorted((x, y, series) for series, own in enumerate(dots) for x, y in own.tolist())
    return [
        (
            cell(x_axis, x),
            [cell(y_axis, y) if n == series else ChartCell() for n in range(len(dots))],
        )
        for x, y, series in listed
    ]
