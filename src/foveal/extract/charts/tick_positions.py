"""Exact places along the axis under a plot."""

import numpy as np

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Canvas, middle
from foveal.extract.charts.categories import Categories
from foveal.extract.charts.plot_area import rules_near, snapped
from foveal.geometry import swapped
from foveal.schema.base import Box


def snapped_level(canvas: Canvas, axis: Axis, plot: Box) -> Axis:
    """The numbered axis under a plot, refitted to its gridlines or tick marks."""
    area = canvas.turned.fit(swapped(plot._replace(y2=axis.box.x1 + 0.15 * canvas.unit)))
    grey = canvas.turned.grey(area)
    return snapped(axis, [grey, grey[:, -round(0.5 * canvas.unit) :].copy()], area.y1, canvas.unit)


def label_places(
    canvas: Canvas, box: Box, ends: tuple[float, float], categories: Categories
) -> list[float]:
    """Where each label's points are: at its gridline or tick mark, or else above it.

    `ends` are where the marks start and stop.
    """
    unit = canvas.unit
    xs = np.array([label.x for label in categories.labels])
    step = middle(np.diff(xs))
    counts = np.r_[0, np.cumsum(np.round(np.diff(xs) / max(step, 1)))]
    even = np.polyval(np.polyfit(counts, xs, 1), counts) if counts[-1] else xs
    is_even = np.abs(even - xs).max() < (0.5 if categories.slanted else 0.15) * unit
    xs = even if is_even else xs
    top = min(label.box.y1 for label in categories.labels)
    area = canvas.turned.fit(swapped(box._replace(y2=max(top, box.y2))))
    grey = canvas.turned.grey(area)
    slack = min((0.8 if categories.slanted else 0.2) * unit, 0.45 * step) + 1
    for strip in (grey, grey[:, -round(0.5 * unit) :].copy()):
        found = rules_near(strip, (xs - area.y1).tolist(), slack)
        if len(found) > max(0.6 * len(xs), 2):
            places = np.array(list(found.values())) + area.y1
            line = np.polyfit(xs[list(found)], places, 1)
            if np.median(np.abs(np.polyval(line, xs[list(found)]) - places)) < 0.6:
                return [float(x) for x in np.polyval(line, xs)]
    if categories.slanted:
        shifts = ends[0] - xs[0], ends[1] - xs[-1]
        if abs(shifts[0] - shifts[1]) < unit and abs(sum(shifts)) < 3 * unit:
            xs = xs + sum(shifts) / 2
    return [float(x) for x in xs]
