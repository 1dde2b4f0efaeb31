"""Turns traced lines into rows: one for each label, or for each point of a dense series."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high

import numpy as np

from foveal.extract.charts.canvas import ChartLabel
from foveal.extract.charts.categories import Categories
from foveal.extract.charts.category_scale import CategoryScale, are_garbled_times, fit_scale
from foveal.extract.charts.chart_data import ChartCell, ChartData
from foveal.extract.charts.data_labels import Measurement, cells_for
from foveal.extract.charts.dense import DensePoints, dense_points
from foveal.extract.charts.line_tracing import Trace
from foveal.extract.charts.numbers import rounded
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.strokes import Strokes
from foveal.extract.charts.tick_positions import label_positions
from foveal.geometry import enclosing, grown
from foveal.imaging.arrays import window
from foveal.schema.base import Box

_MAX_ERROR, _ALWAYS_KEPT = 0.03, 6
"""A point that is less sure than this share of the plot's height, and these pixels, is left out."""
_MIN_LABELLED = 0.3
"""The share of the lines' width that the labels of their axis span."""
_BLUR = 0.4
"""Pixels by which smoothing and rounding to whole pixels may have moved a stroke."""


def sample_lines(
    chart: ChartData,
    plot_area: PlotArea,
    strokes: Strokes,
    lines: Sequence[Trace],
    categories: Categories,
) -> None:
    """Give the chart its rows. If it is stacked, `lines` go from the lowest up."""
    labels, canvas = categories.labels, plot_area.canvas
    drawn = enclosing(line.box for line in lines)
    chart.box = enclosing([chart.box, drawn, *(label.box for label in labels)])
    # Where OCR missed the axis, the row under the plot is its legend.
    if len(labels) < 2 or labels[-1].x - labels[0].x < _MIN_LABELLED * drawn.width:
        return chart.abstain("the labels along its category axis could not be read")
    xs = label_positions(canvas, strokes.box, (drawn.x1, drawn.x2), categories)
    scale = fit_scale(labels, xs)
    if not scale and are_garbled_times(labels):
        return chart.abstain("the times along its axis could not be read")
    names = [_name_of(label, x, scale) for label, x in zip(labels, xs, strict=True)]
    if scale and (dense := dense_points(scale, lines, canvas.em)):
        names, grid = _dense_names(dense, names, xs), _dense_grid(plot_area, dense)
    else:
        reach = 0.95 * median_high(b - a for a, b in pairwise(xs))
        grid = [[_measure(plot_area, strokes, line, x, reach) for line in lines] for x in xs]
        if not chart.stacked:
            _note_extremes(chart, plot_area, lines, grid, [label.text for label in labels])
    if chart.stacked:
        grid = [[row[0], *(_above(*pair) for pair in pairwise(row))] for row in grid]
    cells = iter(cells_for(plot_area, [one for row in grid for one in row], labels))
    chart.rows = [(name, [next(cells) for _ in lines]) for name in names]
    if scale:
        chart.rows = [row for row in chart.rows if any(cell.text for cell in row[1])]
        chart.is_sequence = True
    return None


def _name_of(label: ChartLabel, x: float, scale: CategoryScale | None) -> ChartCell:
    """Return the label, or if it is misread, what the scale of the others has in its place."""
    if scale and (name := scale.misread_tick(label, x)):
        return ChartCell(name, "measured")
    return ChartCell.from_label(label)


def _dense_names(
    dense: DensePoints, labelled: Sequence[ChartCell], xs: Sequence[float]
) -> list[ChartCell]:
    """Return the points' categories. One that stands at a label keeps the label's own words."""
    names = [ChartCell(name, "measured") for name in dense.names]
    for cell, x in zip(labelled, xs, strict=True):
        nearest = int(np.abs(dense.xs - x).argmin())
        digits = [[c for c in text if c.isdigit()] for text in (cell.text, names[nearest].text)]
        if abs(dense.xs[nearest] - x) < 3 and digits[0] and set(digits[0]) <= set(digits[1]):
            names[nearest] = cell
    return names


def _dense_grid(plot_area: PlotArea, dense: DensePoints) -> list[list[Measurement]]:
    columns = [
        [
            point_measurement(plot_area, x, y, error, True) if y == y else Measurement.unseen(x)
            for x, y, error in zip(dense.xs.tolist(), ys.tolist(), errors.tolist(), strict=True)
        ]
        for ys, errors in dense.lines
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def _measure(
    plot_area: PlotArea, strokes: Strokes, line: Trace, x: float, reach: float
) -> Measurement:
    """Measure a line's value at `x`."""
    em = plot_area.canvas.em
    y, error = line.height_at(min(max(x, line.xs[0] - 3), line.xs[-1] + 3), reach)
    gap = line.gap_at(x)
    # Under another line or a label it runs on unseen; over the background it has a gap.
    around = window(grown(Box(x, y, x, y), 3), strokes.box)
    is_hidden = bool((strokes.ink[around] | strokes.text_mask[around]).any())
    visible = gap < 0.5 * em or (line.xs[0] < x < line.xs[-1] and (gap < em or is_hidden))
    return point_measurement(plot_area, x, y, error, visible)


def point_measurement(
    plot_area: PlotArea, x: float, y: float, error: float, visible: bool
) -> Measurement:
    """Return the value of a line's point, whose height is known to `error` pixels."""
    axis = plot_area.axis
    is_sure = error <= max(_MAX_ERROR * plot_area.inner.height, _ALWAYS_KEPT)
    span = axis.value_span(y, math.hypot(error, axis.error) + _BLUR)
    return Measurement(Box(x, y, x, y), axis.value(y), span, visible and is_sure)


def _above(lower: Measurement, upper: Measurement) -> Measurement:
    """Return the band between two edges of a stack."""
    box = upper.box._replace(y2=max(lower.box.y1, upper.box.y1))
    value, error = max(upper.value - lower.value, 0), math.hypot(lower.error, upper.error)
    return Measurement(box, value, error, lower.visible and upper.visible)


def _note_extremes(
    chart: ChartData,
    plot_area: PlotArea,
    lines: Sequence[Trace],
    grid: Sequence[Sequence[Measurement]],
    labels: Sequence[str],
) -> None:
    """Note the highs and lows that lie between the labels."""
    missed, xs = [], np.array([row[0].box.x1 for row in grid])
    for index, (name, line) in enumerate(zip(chart.series, lines, strict=True)):
        heights = [row[index].box.y1 for row in grid if row[index].visible]
        for word, at in (("high", line.ys.argmin()), ("low", line.ys.argmax())):
            y, tolerance = float(line.ys[at]), 0.5 * plot_area.canvas.em
            if heights and not min(heights) - tolerance < y < max(heights) + tolerance:
                value = rounded(plot_area.axis.value(y), plot_area.axis.value_span(y, 4))
                near = labels[int(np.abs(xs - line.xs[at]).argmin())]
                missed.append(f"{name or 'the line'} has a {word} of about {value} near {near}")
    if missed:
        chart.notes.append(f"values are given at the labels only; elsewhere {', '.join(missed)}")
