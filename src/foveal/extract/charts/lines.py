"""Reads line charts, area charts and scatter plots, or names the one that cannot be read."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

import cv2
import numpy as np

from foveal.extract.charts.areas import are_stacked, find_bands
from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import ChartLabel
from foveal.extract.charts.categories import categories_under, row_under, with_row_read
from foveal.extract.charts.chart_data import ChartData
from foveal.extract.charts.legend import (
    LegendEntry,
    find_legend,
    is_in_list,
    legend_box,
    unused_entries,
)
from foveal.extract.charts.line_tracing import Trace
from foveal.extract.charts.palette import plot_background
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.redraw import unexplained_ink
from foveal.extract.charts.scatter import read_scatter
from foveal.extract.charts.series import band_series, legend_colours, line_series
from foveal.extract.charts.series_table import Series, tabulate
from foveal.extract.charts.strokes import MAX_SERIES, Strokes
from foveal.geometry import covered, enclosing, swapped
from foveal.imaging.arrays import morph
from foveal.imaging.background import colour_contrast
from foveal.imaging.colour import Colour, colour_distance
from foveal.schema.base import Box

_MAX_UNEXPLAINED = 0.4
"""The share of a plot's strokes that may lie off the lines that were read."""
_MAX_UNNAMED = 6
"""More lines than this hide one another, and no legend says which there should be."""
_MAX_MIXED_INK = 0.12
"""The share of a plot that strokes of ever more colours may cover, and still be lines."""
_TINT, _SAME_COLOUR = 6, 20
_NOT_REDRAWN = "its marks are too many or too mixed to be told apart"


def category_row(plot_area: PlotArea) -> list[ChartLabel]:
    """Return the first row of labels under the plot."""
    (x1, _, x2, y2), em = plot_area.box, plot_area.canvas.em
    under = Box(x1, plot_area.axis.positions[-1] - 0.45 * em, x2, y2 + 2 * em)
    return row_under(plot_area.canvas, under, plot_area.ticks)


def read_lines(plot_area: PlotArea, horizontal_axes: Sequence[Axis]) -> ChartData | None:
    """Return the line chart, area chart or scatter plot in the plot area, or None."""
    axis = plot_area.axis
    canvas = with_row_read(plot_area.canvas, plot_area.inner)
    row = category_row(plot_area := replace(plot_area, canvas=canvas))
    if not (row or canvas.asked):
        return None
    bottom = (
        max(median_high(label.box.y1 for label in row), axis.positions[-1] + 3) if row else math.inf
    )
    box = canvas.clip(plot_area.box._replace(y2=min(plot_area.box.y2, bottom)))
    baseline = _baseline(plot_area, box)
    strokes, bands = _strokes_and_bands(plot_area, box, baseline)
    if not (bands or strokes.is_crowded or _has_marks(strokes, canvas.asked)):
        return None
    canvas = canvas.without(strokes.strays)
    plot_area, taken = replace(plot_area, canvas=canvas), [*plot_area.ticks, *row]
    legend = find_legend(canvas, box, taken)
    # Smoothed letters have coloured fringes, and a title may stand within reach of the top tick.
    over = canvas.within(box._replace(y2=axis.positions[0] - 0.5 * canvas.em))
    titles = [n.box for n in over if n.confident and sum(map(str.isalpha, n.text)) > 3]
    strokes = strokes.without([*titles, *(legend_box(entry, legend) for entry in legend)])
    extent = enclosing([plot_area.extent, *(label.box for label in row)])
    chart = ChartData("line", extent, unit=axis.unit, logarithmic=axis.logarithmic)
    chart.strays = [label.box for label in strokes.strays]
    series = band_series(plot_area, strokes, bands, legend, taken)
    if series and _is_complete(strokes, series, legend, baseline, canvas.em):
        chart.stacked = len(series) > 1
        if all(one.line.is_stepped for one in series):
            chart.type = "bar"
    else:
        colours = strokes.colours(legend_colours(legend, strokes.background), 2 * canvas.em)
        masks = dict(zip(colours, strokes.masks(colours), strict=True))
        x_axis = _axis_of(row, horizontal_axes)
        if x_axis and read_scatter(chart, plot_area, x_axis, strokes, masks, legend):
            return chart
        series = line_series(plot_area, strokes, masks, legend, taken) or series
        is_mottled = len(colours) >= MAX_SERIES and strokes.ink.mean() > _MAX_MIXED_INK
        if is_mottled or sum(not one.name for one in series) > _MAX_UNNAMED:
            series = []
        rising = sorted(series, key=lambda one: -float(np.mean(one.line.ys)))
        stacked = are_stacked(strokes, {one.colour: one.line for one in rising}, baseline)
        chart.stacked, series = bool(stacked), series if stacked is False else rising
        if stacked is None and all(one.printed_in(canvas).is_empty for one in series):
            chart.abstain("nothing shows whether its areas are stacked or lie behind one another")
            return chart
    stray_ink = unexplained_ink(strokes, [one.line for one in series], canvas.em).sum()
    if not series or stray_ink > max(_MAX_UNEXPLAINED * strokes.cores.sum(), 2 * box.width):
        chart.abstain(_NOT_REDRAWN)
        chart.certain = len(row) > 2 and (strokes.is_crowded or stray_ink > box.width)
        return chart if chart.certain else None
    if missing := _unmatched(series, legend):
        chart.notes.append(f"no line was found for {', '.join(missing)}")
    if chart.stacked and bands:
        chart.notes.append("the areas were taken to be stacked, not to lie behind one another")
    tabulate(chart, plot_area, strokes, series, categories_under(canvas, row, box))
    is_long = max(one.line.box.width for one in series) > 0.25 * box.width
    bends = max(one.line.box.height for one in series) > 0.4 * canvas.em
    is_wide = max(one.line.box.width for one in series) > 0.5 * box.width
    bends |= len(row) > 3 and sum(bool(one.name) for one in series) > 1
    chart.certain = (len(row) > 1 and is_wide and bends) or (is_long and chart.is_sequence)
    return chart


def _strokes_and_bands(
    plot_area: PlotArea, box: Box, baseline: float
) -> tuple[Strokes, dict[Colour, Trace]]:
    """Return the plot's strokes and the bands of any areas, seen against its background."""
    canvas, page, ticks = plot_area.canvas, plot_area.page_colour, plot_area.axis.positions
    background = plot_background(canvas.crop(plot_area.inner), page)
    strokes = Strokes.of(canvas, box, background, ticks)
    bands = find_bands(strokes, baseline, canvas.em)
    if not bands and colour_distance(background, page) > _TINT:
        # Areas that fill the plot were taken for its tint, unless their top is as level.
        on_page = find_bands(replace(strokes, background=page), baseline, canvas.em)
        if on_page and np.ptp(np.percentile([*on_page.values()][-1].ys, [5, 95])) > 3:
            return Strokes.of(canvas, box, page, ticks), on_page
    return strokes, bands


def _baseline(plot_area: PlotArea, box: Box) -> float:
    """Return where areas stand: at zero, or at the lowest tick if the axis does not reach it."""
    axis = plot_area.axis
    zero = math.inf if axis.logarithmic else axis.position(0)
    return zero if box.y1 < zero <= box.y2 + 2 else min(axis.positions[-1], box.y2)


def _axis_of(row: Sequence[ChartLabel], axes: Sequence[Axis]) -> Axis | None:
    """Return the numeric axis that the row of labels is, if any."""
    boxes = [swapped(label.box) for label in row]
    # A few of a row of categories may happen to rise in even steps.
    whole = (axis for axis in axes if len(axis.labels) >= 0.6 * len(row))
    return next((axis for axis in whole if any(covered(b, axis.box) > 0.5 for b in boxes)), None)


def _is_complete(
    strokes: Strokes,
    bands: Sequence[Series],
    legend: Sequence[LegendEntry],
    baseline: float,
    em: float,
) -> bool:
    """Return whether the bands are all that the plot holds, with no line across them."""
    rest = unexplained_ink(strokes, [band.line for band in bands], em)
    for band in bands:  # A narrow peak is as thin as a stroke.
        rest &= colour_contrast(strokes.pixels, band.colour) > _SAME_COLOUR
    rest &= morph(rest & strokes.grey, cv2.MORPH_OPEN, 3 * em, 1) == 0  # The frame.
    rest = rest[: round(baseline - strokes.box.y1 - 0.25 * em)]
    is_envelope = not bands[0].name and sum(is_in_list(e, legend) for e in legend) > len(bands)
    return not (is_envelope or _unmatched(bands, legend)) and bool(rest.any(0).mean() < 0.25)


def _unmatched(series: Sequence[Series], legend: Sequence[LegendEntry]) -> list[str]:
    """Return the names in the series' legend that none of them has."""
    used = [entry for entry in legend if any(o.name and o.name.box == entry.box for o in series)]
    named = {one.name.text for one in series if one.name}
    return [e.name.text for e in unused_entries(legend, used) if e.name.text not in named]


def _has_marks(strokes: Strokes, asked: bool) -> bool:
    """Return whether there is foreground other than text and the rules of a table."""
    ink = strokes.ink & ~strokes.text_mask
    if not asked:
        # A table's rules are grey, where a level series has a colour.
        rules = morph(ink, cv2.MORPH_OPEN, 0.2 * strokes.box.width, 1) > 0
        ink &= ~(rules & strokes.grey)
        ink &= morph(ink, cv2.MORPH_OPEN, 1, 0.3 * strokes.box.height) == 0
    return bool(
        ink.any(0).mean() > 0.04 and ink.sum() > 0.15 * (strokes.ink & strokes.text_mask).sum()
    )
