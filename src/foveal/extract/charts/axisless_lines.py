"""Lines without an axis. Numbers printed along them count if they are in step with the heights."""

from collections.abc import Sequence
from itertools import combinations

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Canvas, Label
from foveal.extract.charts.categories import categories_under, row_under
from foveal.extract.charts.chart import NO_SCALE, Chart
from foveal.extract.charts.data_labels import numbers_in
from foveal.extract.charts.end_labels import names_at_ends
from foveal.extract.charts.legend import find_legend
from foveal.extract.charts.lines import fill_lines, name_lines
from foveal.extract.charts.palette import ground_of
from foveal.extract.charts.plot_area import Frame
from foveal.extract.charts.series import find_series
from foveal.extract.charts.strokes import Strokes
from foveal.extract.charts.tracing import Trace
from foveal.geometry import distance, enclosing, grown
from foveal.schema.base import Box

_FEWEST_PRINTED = 4
_MOST_TRIED = 30
_ERROR = 2.5
"""In pixels."""


def read_unscaled_lines(canvas: Canvas) -> Chart | None:
    """Takes the whole picture for one chart, so it is only for those who asked for one."""
    unit, box = canvas.unit, canvas.bounds
    strokes = Strokes.of(canvas, box, ground_of(canvas.crop(box)), [0])
    colours = strokes.colours([], 4 * unit)
    masks = dict(zip(colours, strokes.masks(colours), strict=True))
    found, shared = find_series(strokes, masks, [], unit)
    traces = {c: line for c, line in found.items() if line.box.width > 0.3 * box.width}
    lines = list(traces.values())
    if not lines or max(line.box.height for line in lines) < unit:
        return None
    plot = enclosing(line.box for line in lines)
    under = Box(plot.x1 - unit, plot.y2, plot.x2 + unit, plot.y2 + 10 * unit)
    axis, values = _scale(canvas, lines, numbers_in(canvas, grown(plot, 3 * unit)))
    row = row_under(canvas, under, values)
    if len(row) < 2:
        return None
    chart = Chart("line", enclosing([plot, *(label.box for label in row)]), convincing=False)
    if not axis or shared & set(traces):
        chart.doubts.append(NO_SCALE)
        return chart
    at_ends = names_at_ends(canvas, [line.end for line in lines], list(traces), row)
    name_lines(chart, list(traces), find_legend(canvas, plot, [*row, *values]), at_ends)
    frame = Frame(canvas, axis, plot, plot)
    fill_lines(chart, frame, strokes, lines, categories_under(canvas, row, plot))
    chart.convincing = len(chart.rows) > 1
    return chart


def _scale(
    canvas: Canvas, lines: Sequence[Trace], labels: Sequence[Label]
) -> tuple[Axis | None, list[Label]]:
    """The axis that most of the numbers beside the lines agree on, and those numbers."""
    points = []
    for label in labels:
        near = [line for line in lines if line.gap_at(label.x) < canvas.unit]
        heights = [line.height_at(label.x, canvas.unit)[0] for line in near]
        y = min(heights, key=lambda y: abs(y - label.y), default=None)
        if label.number and y is not None and distance(label.box, label.x, y) < canvas.unit:
            points.append((y, label.number.value, label))
    best: list[tuple[float, float, Label]] = []
    for (top, high, _), (bottom, low, _) in combinations(
        sorted(points, key=lambda p: p[0])[:_MOST_TRIED], 2
    ):
        if high > low and bottom - top > canvas.unit:
            pixels = (bottom - top) / (high - low)
            agreeing = [p for p in points if abs(top + (high - p[1]) * pixels - p[0]) < _ERROR]
            best = max(best, agreeing, key=len)
    if len(best) < max(_FEWEST_PRINTED, 0.6 * len(points)):
        return None, []
    ticks = [(Label("", Box(0, y, 0, y)), value) for y, value, _ in best]
    return Axis.through(ticks, False), [label for _, _, label in best]
