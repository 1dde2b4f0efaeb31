"""Refines positions along the horizontal axis, from gridlines and tick marks."""

from statistics import median_high

import numpy as np

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Canvas
from foveal.extract.charts.categories import Categories
from foveal.extract.charts.plot_area import gridlines_near, snap_axis
from foveal.geometry import swapped
from foveal.schema.base import Box


def snap_horizontal_axis(canvas: Canvas, axis: Axis, plot: Box) -> Axis:
    """Return the numeric axis under a plot, refitted to its gridlines or tick marks."""
    area = canvas.transposed.clip(swapped(plot._replace(y2=axis.box.x1 + 0.15 * canvas.em)))
    grey = canvas.transposed.grey(area)
    return snap_axis(axis, [grey, grey[:, -round(0.5 * canvas.em) :].copy()], area.y1, canvas.em)


def label_positions(
    canvas: Canvas, box: Box, ends: tuple[float, float], categories: Categories
) -> list[float]:
    """Return the x of each label's data points: at its gridline or tick mark, or else above it.

    `ends` are where the marks start and stop.
    """
    em = canvas.em
    xs = np.array([label.x for label in categories.labels])
    step = median_high(np.diff(xs))
    counts = np.r_[0, np.cumsum(np.round(np.diff(xs) / max(step, 1)))]
    even = np.polyval(np.polyfit(counts, xs, 1), counts) if counts[-1] else xs
    is_even = np.abs(even - xs).max() < (0.5 if categories.rotated else 0.15) * em
    xs = even if is_even else xs
    top = min(label.box.y1 for label in categories.labels)
    area = canvas.transposed.clip(swapped(box._replace(y2=max(top, box.y2))))
    grey = canvas.transposed.grey(area)
    tolerance = min((0.8 if categories.rotated else 0.2) * em, 0.45 * step) + 1
    for strip in (grey, grey[:, -round(0.5 * em) :].copy()):
        found = gridlines_near(strip, (xs - area.y1).tolist(), tolerance)
        if len(found) > max(0.6 * len(xs), 2):
            positions = np.array(list(found.values())) + area.y1
            line = np.polyfit(xs[list(found)], positions, 1)
            if np.median(np.abs(np.polyval(line, xs[list(found)]) - positions)) < 0.6:
                return [float(x) for x in np.polyval(line, xs)]
    if categories.rotated:
        shifts = ends[0] - xs[0], ends[1] - xs[-1]
        if abs(shifts[0] - shifts[1]) < em and abs(sum(shifts)) < 3 * em:
            xs = xs + sum(shifts) / 2
    return [float(x) for x in xs]
