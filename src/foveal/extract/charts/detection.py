"""Looks for each kind of chart in turn, the cheapest signs first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foveal.extract.charts.areas import read_areas
from foveal.extract.charts.axes import Axis, find_axes
from foveal.extract.charts.axisless_bars import read_unscaled
from foveal.extract.charts.axisless_lines import read_unscaled_lines
from foveal.extract.charts.bars import read_bars
from foveal.extract.charts.canvas import Canvas
from foveal.extract.charts.categories import row_under
from foveal.extract.charts.chart import Cell, Chart
from foveal.extract.charts.circles import find_discs, glance
from foveal.extract.charts.filled_rectangles import around_painted_numbers, find_blocks
from foveal.extract.charts.lines import read_lines
from foveal.extract.charts.missed_ticks import with_overlooked_ticks
from foveal.extract.charts.pies import read_pie
from foveal.extract.charts.plot_area import Frame, frame_beside
from foveal.extract.charts.titles import add_titles
from foveal.geometry import covered, enclosing
from foveal.schema.base import Box

_MOST_AXES = 40
_SMALL_FIGURE, _FEW_LABELS = 1_500_000, 30
"""Up to these pixels and labels, a picture may be just a chart, and gets a second look."""


def find_charts(canvas: Canvas) -> list[Chart]:
    """The convincing charts in reading order; failing those, if asked, the best guess."""
    kept: list[Chart] = []
    guesses: list[Chart] = []
    for chart in _candidates(canvas, kept):
        if chart and _is_free(chart.box, kept):
            (kept if chart.convincing else guesses).append(chart)
    if canvas.asked and guesses and not kept:
        kept = [max(guesses, key=lambda chart: (len(chart.values), chart.box.area))]
    add_titles(canvas, kept)
    return sorted(kept, key=lambda chart: (chart.box.y1 // (6 * canvas.unit), chart.box.x1))


def _is_free(box: Box, charts: Sequence[Chart]) -> bool:
    return all(max(covered(box, c.box), covered(c.box, box)) < 0.5 for c in charts)


def _candidates(canvas: Canvas, kept: Sequence[Chart]) -> Iterator[Chart | None]:
    """`kept` grows meanwhile, and what lies in one of its charts is not tried again."""

    def rest() -> Canvas:
        return replace(canvas, labels=[n for n in canvas.labels if _is_free(n.box, kept)])

    asked = canvas.asked
    yield from _with_axes(canvas, kept)
    small, stride = glance(canvas)
    for disc in find_discs(canvas, small, stride):
        yield read_pie(rest(), disc)
    is_small = canvas.bounds.area <= _SMALL_FIGURE and len(canvas.labels) <= _FEW_LABELS
    looks_again = not kept and (asked or (is_small and canvas.scene.image_type == "drawn"))
    if looks_again and (fuller := with_overlooked_ticks(canvas)):
        yield from _with_axes(fuller, kept)
    areas = [canvas.bounds] if asked and not kept else around_painted_numbers(rest(), small, stride)
    for area in areas:
        blocks = [block for block in find_blocks(canvas, area) if _is_free(block.box, kept)]
        yield from read_unscaled(canvas.turned, blocks)
        yield from read_unscaled(canvas, blocks)
    if asked and not kept:
        yield read_unscaled_lines(canvas)


def _with_axes(canvas: Canvas, kept: Sequence[Chart]) -> Iterator[Chart | None]:
    upright = [axis for axis in find_axes(canvas) if axis.is_regular][:_MOST_AXES]
    level = [axis for axis in find_axes(canvas.turned) if axis.is_regular][:_MOST_AXES]

    def frames(view: Canvas, axes: list[Axis], side: int) -> Iterator[Frame]:
        for axis in axes:
            canvas.scene.checkpoint()
            if _is_free(view.upright_box(axis.box), kept):
                rivals = [other for other in axes if 2 * len(other.labels) >= len(axis.labels)]
                if frame := frame_beside(view, axis, side, rivals):
                    yield frame

    # Most axes are left of their plot or under it. The other sides come last.
    for side in (1, -1):
        tried = []
        for frame in frames(canvas, upright, side):
            tried.append(frame)
            if chart := read_bars(frame):
                yield _minding_second_axis(chart, frame, upright)
        yield from map(read_bars, frames(canvas.turned, level, -side))
        for frame in tried:
            if not _is_free(frame.axis.box, kept):
                continue
            if chart := read_areas(frame) or read_lines(frame, level):
                yield _minding_second_axis(chart, frame, upright)


def _minding_second_axis(chart: Chart, frame: Frame, axes: Sequence[Axis]) -> Chart:
    """With a scale on each side, the pixels do not say which one a series belongs to."""
    canvas, box, own = frame.canvas, frame.box, frame.axis
    for axis in axes:
        beside = abs(axis.box.x1 - box.x2) < canvas.unit and box.y1 < axis.box.centre[1] < box.y2
        if not beside or axis.labels == own.labels:
            continue
        misses = [abs(own.value(y) - axis.value(y)) / own.spread(y, 1) for y in axis.places]
        under = Box(axis.box.x2, axis.box.y2 - canvas.unit, canvas.bounds.x2, box.y2 + canvas.unit)
        has_own_plot = len(row_under(canvas, under, axis.labels)) > 1
        if max(misses) < 4 or has_own_plot:
            continue
        if chart.type == "bar":
            chart.doubts.append("there are two value axes; the bars were read against the left one")
        else:
            chart.doubts.append("there are two value axes, so only printed values are given")
            chart.rows = [
                (name, [cell if cell.origin == "printed" else Cell() for cell in cells])
                for name, cells in chart.rows
            ]
            chart.remarks = []
        chart.box = enclosing([chart.box, axis.box])
    return chart
