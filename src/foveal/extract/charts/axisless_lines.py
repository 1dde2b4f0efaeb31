"""Reads line charts without an axis, from printed numbers that are linear in the heights."""

from collections.abc import Sequence
from itertools import combinations

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.extract.charts.categories import categories_under, row_under
from foveal.extract.charts.chart_data import NO_SCALE, ChartData
from foveal.extract.charts.data_labels import numbers_in
from foveal.extract.charts.legend import find_legend, match_legend
from foveal.extract.charts.line_tracing import Trace
from foveal.extract.charts.palette import plot_background
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.series import find_series, named_series
from foveal.extract.charts.series_table import tabulate
from foveal.extract.charts.strokes import Strokes
from foveal.geometry import distance, enclosing, grown
from foveal.schema.base import Box

_MIN_PRINTED = 4
_MAX_TRIED = 30
_ERROR = 2.5
"""In pixels."""


def read_axisless_lines(canvas: Canvas) -> ChartData | None:
    """Return the line chart that fills the picture, or None.

    It takes the whole picture for one chart, so call it only when a chart was asked for.
    """
    em, box = canvas.em, canvas.bounds
    strokes = Strokes.of(canvas, box, plot_background(canvas.crop(box)), [0])
    colours = strokes.colours([], 4 * em)
    masks = dict(zip(colours, strokes.masks(colours), strict=True))
    found, shared = find_series(strokes, masks, [], em)
    traces = {c: line for c, line in found.items() if line.box.width > 0.3 * box.width}
    lines = list(traces.values())
    if not lines or max(line.box.height for line in lines) < em:
        return None
    plot = enclosing(line.box for line in lines)
    under = Box(plot.x1 - em, plot.y2, plot.x2 + em, plot.y2 + 10 * em)
    axis, values = _fit_axis(canvas, lines, numbers_in(canvas, grown(plot, 3 * em)))
    row = row_under(canvas, under, values)
    if len(row) < 2:
        return None
    chart = ChartData("line", enclosing([plot, *(label.box for label in row)]), certain=False)
    if not axis or shared & set(traces):
        chart.abstain(NO_SCALE)
        return chart
    entries = match_legend(list(traces), find_legend(canvas, plot, [*row, *values]))
    series = named_series(canvas, traces, entries, row)
    categories = categories_under(canvas, row, plot)
    tabulate(chart, PlotArea(canvas, axis, plot, plot), strokes, series, categories)
    chart.certain = len(chart.rows) > 1
    return chart


def _fit_axis(
    canvas: Canvas, lines: Sequence[Trace], labels: Sequence[ChartLabel]
) -> tuple[Axis | None, list[ChartLabel]]:
    """Return the axis that most of the numbers beside the lines agree on, and those numbers."""
    points = []
    for label in labels:
        near = [line for line in lines if line.gap_at(label.x) < canvas.em]
        heights = [line.height_at(label.x, canvas.em)[0] for line in near]
        y = min(heights, key=lambda y: abs(y - label.y), default=None)
        if label.number and y is not None and distance(label.box, label.x, y) < canvas.em:
            points.append((y, label.number.value, label))
    best: list[tuple[float, float, ChartLabel]] = []
    for (top, high, _), (bottom, low, _) in combinations(
        sorted(points, key=lambda p: p[0])[:_MAX_TRIED], 2
    ):
        if high > low and bottom - top > canvas.em:
            pixels = (bottom - top) / (high - low)
            inliers = [p for p in points if abs(top + (high - p[1]) * pixels - p[0]) < _ERROR]
            best = max(best, inliers, key=len)
    if len(best) < max(_MIN_PRINTED, 0.6 * len(points)):
        return None, []
    ticks = [(ChartLabel("", Box(0, y, 0, y)), value) for y, value, _ in best]
    return Axis.fitted(ticks, False), [label for _, _, label in best]
