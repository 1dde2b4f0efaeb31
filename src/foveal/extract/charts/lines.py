"""Reads line charts at each category label, and scatter plots."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_high

import cv2
import numpy as np

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import ChartLabel
from foveal.extract.charts.categories import Categories, categories_under, row_under
from foveal.extract.charts.chart_data import ChartCell, ChartData
from foveal.extract.charts.data_labels import Measurement, cells_for
from foveal.extract.charts.end_labels import names_at_ends
from foveal.extract.charts.legend import (
    LegendEntry,
    find_legend,
    legend_box,
    match_legend,
    series_names,
)
from foveal.extract.charts.line_tracing import Trace
from foveal.extract.charts.numbers import rounded
from foveal.extract.charts.palette import plot_background
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.scatter import MAX_DOTS, dot_rows, find_dots
from foveal.extract.charts.series import find_series
from foveal.extract.charts.strokes import Strokes
from foveal.extract.charts.tick_positions import label_positions, snap_horizontal_axis
from foveal.geometry import covered, enclosing, grown, swapped
from foveal.imaging.arrays import morph, window
from foveal.imaging.colour import Colour, chroma, colour_distance
from foveal.schema.base import Box

_SPARSE = 15


def category_row(plot_area: PlotArea) -> list[ChartLabel]:
    """Return the first row of labels under the plot."""
    (x1, _, x2, y2), em = plot_area.box, plot_area.canvas.em
    under = Box(x1, plot_area.axis.positions[-1] - 0.45 * em, x2, y2 + 2 * em)
    return row_under(plot_area.canvas, under, plot_area.axis.labels)


def read_lines(plot_area: PlotArea, horizontal_axes: Sequence[Axis]) -> ChartData | None:
    """Return the line chart or scatter plot in the plot area, or None."""
    canvas, axis, em, row = (
        plot_area.canvas,
        plot_area.axis,
        plot_area.canvas.em,
        category_row(plot_area),
    )
    if not (row or canvas.asked):
        return None
    bottom = (
        max(median_high(label.box.y1 for label in row), axis.positions[-1] + 3) if row else math.inf
    )
    box = canvas.clip(plot_area.box._replace(y2=min(plot_area.box.y2, bottom)))
    background = plot_background(canvas.crop(plot_area.inner), plot_area.page_colour)
    strokes = Strokes.of(canvas, box, background, axis.positions)
    if not _has_marks(strokes, canvas.asked):
        return None
    legend = find_legend(canvas, box, [*axis.labels, *row])
    strokes = strokes.without([legend_box(entry, legend) for entry in legend])
    listed = _legend_colours(legend, background)
    colours = strokes.colours(listed, 2 * em)
    masks = strokes.masks(colours)
    chart = ChartData(
        "line", enclosing([plot_area.extent, *(label.box for label in row)]), unit=axis.unit
    )
    chart.logarithmic = axis.logarithmic
    boxes = [swapped(label.box) for label in row]
    x_axis = next((a for a in horizontal_axes if any(covered(b, a.box) > 0.5 for b in boxes)), None)
    if x_axis and colours and (dots := find_dots(strokes, masks)):
        kept = [index for index, own in enumerate(dots) if len(own)]
        chart.type = "scatter"
        chart.rows = dot_rows(
            [dots[n] for n in kept], snap_horizontal_axis(canvas, x_axis, box), axis
        )
        if len(chart.rows) > _SPARSE:
            chart.notes.append("dots that hide one another may be missing")
        if sum(map(len, dots)) > MAX_DOTS:
            chart.notes.append(f"only the {MAX_DOTS} leftmost dots are listed")
        name_lines(chart, [colours[n] for n in kept], legend, {})
        return chart if kept else None

    traces, shared = find_series(strokes, dict(zip(colours, masks, strict=True)), listed, em)
    if not traces:
        return None
    lines = list(traces.values())
    ends = [line.end for line in lines]
    at_ends = names_at_ends(canvas, ends, list(traces), [*axis.labels, *row])
    name_lines(chart, list(traces), legend, at_ends)
    sample_lines(chart, plot_area, strokes, lines, categories_under(canvas, row, box))
    if shared:
        chart.warnings.append(
            "lines of the same colour cannot be told apart, so they have no values"
        )
        for _, cells in chart.rows:
            cells[:] = [
                ChartCell() if c in shared else v for c, v in zip(traces, cells, strict=True)
            ]
        chart.notes = []
    is_long = max(np.ptp(line.xs) for line in lines) > 0.5 * box.width
    bends = max(np.ptp(line.ys) for line in lines) > 0.4 * em
    chart.certain = bool(len(chart.rows) > 1 and is_long and bends)
    return chart


def _has_marks(strokes: Strokes, asked: bool) -> bool:
    """Return whether there is foreground other than text and the rules of a table."""
    ink = strokes.ink & ~strokes.text_mask
    if not asked:
        ink &= morph(ink, cv2.MORPH_OPEN, 0.2 * strokes.box.width, 1) == 0
        ink &= morph(ink, cv2.MORPH_OPEN, 1, 0.3 * strokes.box.height) == 0
    return bool(
        ink.any(0).mean() > 0.04 and ink.sum() > 0.15 * (strokes.ink & strokes.text_mask).sum()
    )


def _legend_colours(legend: Sequence[LegendEntry], background: Colour) -> list[Colour]:
    """Return the legend's distinct colours, other than the background."""
    found = [background]
    for entry in legend:
        # A marker may be filled with its line's colour and edged with black, or be a pale block.
        colour = max(entry.colour, entry.strongest, key=chroma)
        if all(colour_distance(colour, known) > 22 for known in found):
            found.append(colour)
    return found[1:]


def name_lines(
    chart: ChartData,
    colours: Sequence[Colour],
    legend: Sequence[LegendEntry],
    at_ends: dict[int, ChartLabel],
) -> None:
    """Name the chart's series from the legend or the end labels, whichever names more."""
    entries = match_legend(colours, legend)
    names = {index: replace(entry.name, box=entry.box) for index, entry in entries.items()}
    names = max(names, at_ends, key=len)
    chart.labels += names.values()
    texts = {index: label.text for index, label in names.items()}
    chart.series, chart.warnings = series_names(colours, texts)
    chart.colours = colours


def sample_lines(
    chart: ChartData,
    plot_area: PlotArea,
    strokes: Strokes,
    lines: list[Trace],
    categories: Categories,
) -> None:
    """Give the chart a row for each category, and note the extremes between the labels."""
    labels = categories.labels
    drawn = enclosing(line.box for line in lines)
    chart.box = enclosing([chart.box, drawn, *(label.box for label in labels)])
    if len(labels) < 2:
        chart.warnings.append("the category axis could not be read, so no values are given")
        return
    xs = label_positions(plot_area.canvas, strokes.box, (drawn.x1, drawn.x2), categories)
    reach = 0.95 * median_high(b - a for a, b in pairwise(xs))
    measurements = [_measure(plot_area, strokes, line, x, reach) for x in xs for line in lines]
    cells = iter(cells_for(plot_area, measurements, labels))
    chart.rows = [(ChartCell.from_label(label), [next(cells) for _ in lines]) for label in labels]
    missed = []
    for index, (name, line) in enumerate(zip(chart.series, lines, strict=True)):
        heights = [
            measurement.box.y1
            for measurement in measurements[index :: len(lines)]
            if measurement.visible
        ]
        for word, at in (("high", line.ys.argmin()), ("low", line.ys.argmax())):
            y, tolerance = float(line.ys[at]), 0.5 * plot_area.canvas.em
            if heights and not min(heights) - tolerance < y < max(heights) + tolerance:
                value = rounded(plot_area.axis.value(y), plot_area.axis.value_span(y, 4))
                near = labels[int(np.abs(np.array(xs) - line.xs[at]).argmin())].text
                missed.append(f"{name or 'the line'} has a {word} of about {value} near {near}")
    if missed:
        chart.notes.append(f"values are given at the labels only; elsewhere {', '.join(missed)}")


def _measure(
    plot_area: PlotArea, strokes: Strokes, line: Trace, x: float, reach: float
) -> Measurement:
    """Measure a line's value at `x`."""
    axis, em = plot_area.axis, plot_area.canvas.em
    y, error = line.height_at(min(max(x, line.xs[0] - 3), line.xs[-1] + 3), reach)
    gap = line.gap_at(x)
    point = Box(x, y, x, y)
    # Under another line or a label it runs on unseen; over the background it has a gap.
    around = window(grown(point, 3), strokes.box)
    is_hidden = bool((strokes.ink[around] | strokes.text_mask[around]).any())
    visible = gap < 0.5 * em or (line.xs[0] < x < line.xs[-1] and (gap < em or is_hidden))
    return Measurement(
        point, axis.value(y), axis.value_span(y, math.hypot(error, axis.error)), visible
    )
