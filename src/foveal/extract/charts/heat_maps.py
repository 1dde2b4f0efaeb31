"""Reads heat maps, by looking up each cell's colour on the colour bar."""

from collections.abc import Sequence
from statistics import median_high

import cv2
import numpy as np

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Canvas, ChartLabel, Floats
from foveal.extract.charts.categories import categories_under, row_under
from foveal.extract.charts.chart_data import ChartCell, ChartData
from foveal.extract.charts.side_labels import categories_beside
from foveal.geometry import enclosing, grown, moved
from foveal.imaging.arrays import morph
from foveal.imaging.background import colour_contrast, dominant_colour, median_colour
from foveal.imaging.components import connected_components
from foveal.schema.base import Box

_MIN_RANGE, _MAX_JUMP = 60, 24
"""How far a colour bar's colour moves in all, and at most from one pixel to the next."""
_MAX_MISS = 10
"""How far a cell's colour may be from the nearest on the bar."""
_MAX_CELLS = 2000


def read_heat_map(canvas: Canvas, axis: Axis) -> ChartData | None:
    """Return the heat map whose upright colour bar has this axis on its right, or None."""
    canvas, em = canvas.around(axis.box), canvas.em
    if not (bar := _colour_bar(canvas, axis)) or not (grid := _grid(canvas, axis, bar)):
        return None
    chart = ChartData("heatmap", enclosing([grid, axis.box]), unit=axis.unit)
    chart.logarithmic = axis.logarithmic
    under = Box(grid.x1, grid.y2 - 0.3 * em, grid.x2, grid.y2 + 2 * em)
    columns = categories_under(canvas, row_under(canvas, under, axis.labels), grid).labels
    beside = canvas.within(Box(grid.x1 - 6 * em, grid.y1, grid.x1, grid.y2))
    level = sorted(label.y for label in beside if label.box.height < 1.8 * em)
    rows = (
        categories_beside(canvas, grid, level).labels if len(set(level)) == len(level) > 1 else []
    )
    if min(len(rows), len(columns)) < 2 or len(rows) * len(columns) > _MAX_CELLS:
        chart.abstain("the labels of its rows and columns could not be read")
        return chart
    chart.box = enclosing([chart.box, *(label.box for label in (*rows, *columns))])
    ramp = np.median(canvas.crop(bar), axis=1)
    width = median_high(np.diff([label.x for label in columns]))
    height = median_high(np.diff([label.y for label in rows]))
    chart.series = [label.text for label in columns]
    for row in rows:
        canvas.scene.checkpoint()
        places = [Box(label.x, row.y, label.x, row.y) for label in columns]
        cells = [_cell(canvas, axis, bar, ramp, place, min(width, height)) for place in places]
        chart.rows.append((ChartCell.from_label(row), cells))
    if len(chart.values) < 0.7 * len(rows) * len(columns):
        chart.abstain("the colours at its labels are not those of single cells on its colour bar")
    elif max(grid.width / width - len(columns), grid.height / height - len(rows)) > 0.6:
        chart.notes.append("only the cells in labelled rows and columns are given")
    return chart


def _colour_bar(canvas: Canvas, axis: Axis) -> Box | None:
    """Return a strip down the middle of the gradient that stands just left of the axis."""
    em, ticks = canvas.em, axis.positions
    x = axis.box.x1 - 0.7 * em
    strip = canvas.clip(Box(x - 1, ticks[0] - axis.step, x + 2, ticks[-1] + axis.step))
    colours = np.median(canvas.crop(strip), axis=1)
    jumps = np.abs(np.diff(colours, axis=0)).max(1, initial=0)
    first, last = (round(y - strip.y1) for y in (ticks[0] + 3, ticks[-1] - 3))
    inner = jumps[max(first, 0) : max(last, 0)]
    if len(inner) < 2 * em or inner.max() > _MAX_JUMP or (inner > 0).mean() < 0.3:
        return None
    if np.ptp(colours[max(first, 0) : last], axis=0).max() < _MIN_RANGE:
        return None
    # Past the outer ticks it runs on to its frame, or to the page.
    ends = np.flatnonzero(jumps > max(2 * inner.max(), 6))
    top, bottom = ends[ends < first].max(initial=-1) + 1, ends[ends >= last].min(initial=len(jumps))
    return strip._replace(y1=strip.y1 + int(top), y2=strip.y1 + int(bottom) + 1)


def _grid(canvas: Canvas, axis: Axis, bar: Box) -> Box | None:
    """Return the nearest large painted block that is left of the colour bar."""
    em = canvas.em
    area = canvas.clip(Box(0, bar.y1 - bar.height, bar.x1, bar.y2 + bar.height))
    painted = colour_contrast(canvas.crop(area), dominant_colour(canvas.crop(axis.box))) > 4
    solid = morph(morph(painted, cv2.MORPH_OPEN, 0.4 * em, 0.4 * em), cv2.MORPH_CLOSE, 5, 5)
    blocks = [moved(box, area.x1, area.y1) for box in connected_components(solid).boxes]
    large = [box for box in blocks if min(box.width, box.height) > 3 * em]
    near = [box for box in large if box.y1 < bar.centre[1] < box.y2 and box.x2 > bar.x1 - 8 * em]
    return max(near, key=lambda box: box.x2, default=None)


def _cell(canvas: Canvas, axis: Axis, bar: Box, ramp: Floats, place: Box, size: float) -> ChartCell:
    """Return the value of the cell at a point: printed if that agrees with its colour."""
    printed = canvas.within(grown(place, 0.3 * size))
    pixels = canvas.crop(grown(place, 0.4 * size if printed else 3))
    colour = median_colour(pixels)
    misses = np.abs(ramp - colour).max(1)
    alike = np.flatnonzero(misses <= misses.min() + 1.5)
    is_flat = (colour_contrast(pixels, colour) <= _MAX_MISS).mean() > (0.5 if printed else 0.9)
    if misses.min() > _MAX_MISS or not is_flat or np.ptp(alike) > 0.1 * len(ramp):
        return ChartCell()
    y = bar.y1 + (alike[0] + alike[-1] + 1) / 2
    value, error = axis.value(y), axis.value_span(y, np.ptp(alike) / 2 + axis.error + 1)
    return _printed(printed, value, error) or ChartCell.measured(value, error, axis.logarithmic)


def _printed(labels: Sequence[ChartLabel], value: float, error: float) -> ChartCell | None:
    for label in labels:
        if label.number and abs(label.number.value - value) <= 2 * error + label.number.step / 2:
            return ChartCell.printed(label.number, label.confident)
    return None
