"""Runs each kind of chart reader in turn, the cheapest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foveal.extract.charts.areas import read_areas
from foveal.extract.charts.axes import Axis, find_axes
from foveal.extract.charts.axisless_bars import read_axisless_bars
from foveal.extract.charts.axisless_lines import read_axisless_lines
from foveal.extract.charts.bar_candidates import find_bar_candidates, propose_bar_regions
from foveal.extract.charts.bars import read_bars
from foveal.extract.charts.canvas import Canvas
from foveal.extract.charts.categories import row_under
from foveal.extract.charts.chart_data import ChartCell, ChartData
from foveal.extract.charts.circles import find_discs, make_thumbnail
from foveal.extract.charts.lines import read_lines
from foveal.extract.charts.missed_ticks import with_missed_ticks
from foveal.extract.charts.pies import read_pie
from foveal.extract.charts.plot_area import PlotArea, find_plot_area
from foveal.extract.charts.titles import add_titles
from foveal.geometry import covered, enclosing
from foveal.schema.base import Box

_MAX_AXES = 40
_SMALL_FIGURE, _FEW_LABELS = 1_500_000, 30
"""Up to these pixels and labels, a picture may be just a chart, so its ticks are re-read."""


def find_charts(canvas: Canvas) -> list[ChartData]:
    """Return the certain charts in reading order, or failing those, if asked, the likeliest."""
    kept: list[ChartData] = []
    uncertain: list[ChartData] = []
    for chart in _candidates(canvas, kept):
        if chart and _is_free(chart.box, kept):
            (kept if chart.certain else uncertain).append(chart)
    if canvas.asked and uncertain and not kept:
        kept = [max(uncertain, key=lambda chart: (len(chart.values), chart.box.area))]
    add_titles(canvas, kept)
    return sorted(kept, key=lambda chart: (chart.box.y1 // (6 * canvas.em), chart.box.x1))


def _is_free(box: Box, charts: Sequence[ChartData]) -> bool:
    """Return whether the box overlaps none of the charts by half."""
    return all(max(covered(box, c.box), covered(c.box, box)) < 0.5 for c in charts)


def _candidates(canvas: Canvas, kept: Sequence[ChartData]) -> Iterator[ChartData | None]:
    """Yield each reader's result. `kept` grows meanwhile, and what lies in it is skipped."""

    def rest() -> Canvas:
        return replace(canvas, labels=[n for n in canvas.labels if _is_free(n.box, kept)])

    asked = canvas.asked
    yield from _read_with_axes(canvas, kept)
    thumbnail, stride = make_thumbnail(canvas)
    for disc in find_discs(canvas, thumbnail, stride):
        yield read_pie(rest(), disc)
    is_small = canvas.bounds.area <= _SMALL_FIGURE and len(canvas.labels) <= _FEW_LABELS
    should_reread = not kept and (asked or (is_small and canvas.scene.image_type == "drawn"))
    if should_reread and (with_ticks := with_missed_ticks(canvas)):
        yield from _read_with_axes(with_ticks, kept)
    areas = (
        [canvas.bounds] if asked and not kept else propose_bar_regions(rest(), thumbnail, stride)
    )
    for area in areas:
        rects = [rect for rect in find_bar_candidates(canvas, area) if _is_free(rect.box, kept)]
        yield from read_axisless_bars(canvas.transposed, rects)
        yield from read_axisless_bars(canvas, rects)
    if asked and not kept:
        yield read_axisless_lines(canvas)


def _read_with_axes(canvas: Canvas, kept: Sequence[ChartData]) -> Iterator[ChartData | None]:
    """Yield the charts that stand beside a numeric axis."""
    vertical = [axis for axis in find_axes(canvas) if axis.is_regular][:_MAX_AXES]
    horizontal = [axis for axis in find_axes(canvas.transposed) if axis.is_regular][:_MAX_AXES]

    def plot_areas(view: Canvas, axes: list[Axis], side: int) -> Iterator[PlotArea]:
        for axis in axes:
            canvas.scene.checkpoint()
            if _is_free(view.orient(axis.box), kept):
                others = [other for other in axes if 2 * len(other.labels) >= len(axis.labels)]
                if plot_area := find_plot_area(view, axis, side, others):
                    yield plot_area

    # Most axes are left of their plot or under it. The other sides come last.
    for side in (1, -1):
        tried = []
        for plot_area in plot_areas(canvas, vertical, side):
            tried.append(plot_area)
            if chart := read_bars(plot_area):
                yield _check_second_axis(chart, plot_area, vertical)
        yield from map(read_bars, plot_areas(canvas.transposed, horizontal, -side))
        for plot_area in tried:
            if not _is_free(plot_area.axis.box, kept):
                continue
            if chart := read_areas(plot_area) or read_lines(plot_area, horizontal):
                yield _check_second_axis(chart, plot_area, vertical)


def _check_second_axis(chart: ChartData, plot_area: PlotArea, axes: Sequence[Axis]) -> ChartData:
    """Return the chart, with a warning if it has a second value axis.

    The pixels do not say which axis a series belongs to.
    """
    canvas, box, own = plot_area.canvas, plot_area.box, plot_area.axis
    for axis in axes:
        beside = abs(axis.box.x1 - box.x2) < canvas.em and box.y1 < axis.box.centre[1] < box.y2
        if not beside or axis.labels == own.labels:
            continue
        residuals = [
            abs(own.value(y) - axis.value(y)) / own.value_span(y, 1) for y in axis.positions
        ]
        under = Box(axis.box.x2, axis.box.y2 - canvas.em, canvas.bounds.x2, box.y2 + canvas.em)
        has_own_plot = len(row_under(canvas, under, axis.labels)) > 1
        if max(residuals) < 4 or has_own_plot:
            continue
        if chart.type == "bar":
            chart.warnings.append(
                "there are two value axes; the bars were read against the left one"
            )
        else:
            chart.warnings.append("there are two value axes, so only printed values are given")
            chart.rows = [
                (name, [cell if cell.origin == "printed" else ChartCell() for cell in cells])
                for name, cells in chart.rows
            ]
            chart.notes = []
        chart.box = enclosing([chart.box, axis.box])
    return chart
