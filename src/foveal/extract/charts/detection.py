"""Runs each kind of chart reader in turn, the cheapest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foveal.extract.charts.axes import MIN_TICKS, Axis, find_axes, two_tick_axis
from foveal.extract.charts.axisless_bars import read_axisless_bars
from foveal.extract.charts.axisless_lines import read_axisless_lines
from foveal.extract.charts.bar_candidates import find_bar_candidates, propose_bar_regions
from foveal.extract.charts.bars import read_bars
from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.extract.charts.chart_data import ChartData
from foveal.extract.charts.circles import find_discs, make_thumbnail
from foveal.extract.charts.heat_maps import read_heat_map
from foveal.extract.charts.legend import UNNAMED
from foveal.extract.charts.lines import read_lines
from foveal.extract.charts.missed_ticks import (
    with_missed_ticks,
    with_missed_zeros,
    with_outer_ticks,
    with_ticks_beside,
)
from foveal.extract.charts.pies import read_pie
from foveal.extract.charts.plot_area import TWO_TICK_ERROR, PlotArea, find_plot_area
from foveal.extract.charts.second_axis import find_second_axis
from foveal.extract.charts.side_swatches import entries_beside_names
from foveal.extract.charts.titles import add_titles
from foveal.extract.charts.unscaled import find_unscaled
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
    for chart in find_unscaled(canvas):
        if _is_free(chart.box, kept):
            read = _read_after_all(canvas, chart) or chart
            kept += [read] * _is_free(read.box, kept)
    add_titles(canvas.without(_share_legends(canvas, kept)), kept)
    kept.sort(key=lambda chart: (chart.box.y1 // (6 * canvas.em), chart.box.x1))
    return [part for chart in kept for part in _by_axis(chart)]


def _read_after_all(canvas: Canvas, unread: ChartData) -> ChartData | None:
    """Read what is surely a chart against ticks that OCR missed, or against only two."""
    canvas, (x1, y1, x2, y2), em = with_ticks_beside(canvas, unread.box), unread.box, canvas.em
    # What was found may be only the lowest of several curves.
    for reach in (4 * em, 0.5 * (x2 - x1)):
        beside = replace(canvas, labels=canvas.within(Box(x1 - 6 * em, y1 - reach, x1 + em, y2)))
        regular = (axis for axis in find_axes(beside) if axis.is_regular)
        if axis := next(regular, None) or two_tick_axis(beside):
            break
    if not axis:
        return None
    plot_area = find_plot_area(canvas, with_outer_ticks(canvas, axis), 1, [])
    # Such ticks count only if lines are drawn at them.
    if not plot_area or plot_area.axis.error > TWO_TICK_ERROR:
        return None
    chart = read_bars(plot_area) if unread.type == "bar" else read_lines(plot_area, [])
    return chart if chart and chart.certain and not _is_free(unread.box, [chart]) else None


def _share_legends(canvas: Canvas, charts: Sequence[ChartData]) -> list[ChartLabel]:
    """Name the series of a figure's plots from their common legend, and return its free labels."""
    used = []
    named = [chart for chart in charts if len(chart.colours) > 1 and UNNAMED not in chart.warnings]
    for chart in (chart for chart in charts if chart.colours and UNNAMED in chart.warnings):
        figure = canvas.around(chart.box)
        plots = [other for other in charts if canvas.around(other.box).panel == figure.panel]
        legends = [dict(zip(o.colours, o.series, strict=True)) for o in named if o in plots]
        if not any(map(chart.take_names, legends)) and len(plots) > 1:
            whole = enclosing(plot.box for plot in plots)
            outside = figure.without({n for plot in plots for n in figure.within(plot.box)})
            found = entries_beside_names(outside, whole, chart.colours, -1)
            if chart.take_names({entry.colour: entry.name.text for entry in found}):
                used += [label for entry in found for label in canvas.within(entry.box)]
    return used


def _by_axis(chart: ChartData) -> list[ChartData]:
    """Return a chart for each value axis, since each has its own unit and tolerance."""
    if not chart.twin:
        return [chart]
    shared = replace(
        chart.twin, title=chart.title, box=chart.box, category_axis=chart.category_axis
    )
    return [chart, shared] if chart.series else [shared]


def _is_free(box: Box, charts: Sequence[ChartData]) -> bool:
    """Return whether the charts cover under half of the box, and it under half of each."""
    taken = sum(covered(box, chart.box) for chart in charts)
    return taken < 0.5 and all(covered(chart.box, box) < 0.5 for chart in charts)


def _candidates(canvas: Canvas, kept: Sequence[ChartData]) -> Iterator[ChartData | None]:
    """Yield each reader's result. `kept` grows meanwhile, and what lies in it is skipped."""

    def rest() -> Canvas:
        return canvas.without({label for chart in kept for label in canvas.within(chart.box)})

    asked = canvas.asked
    yield from _read_with_axes(with_missed_zeros(canvas), kept)
    thumbnail, stride = make_thumbnail(canvas)
    for disc in find_discs(canvas, thumbnail, stride):
        yield read_pie(rest().around(disc.box), disc)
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
    long = (axis for axis in vertical if len(axis.labels) > MIN_TICKS and not axis.logarithmic)
    canvas = replace(canvas, ticks=frozenset(label.box for axis in long for label in axis.labels))
    horizontal = [axis for axis in find_axes(canvas.transposed) if axis.is_regular][:_MAX_AXES]

    def plot_areas(view: Canvas, axes: list[Axis], side: int) -> Iterator[PlotArea]:
        for axis in axes:
            canvas.scene.checkpoint()
            if _is_free(view.orient(axis.box), kept):
                others = [other for other in axes if 2 * len(other.labels) >= len(axis.labels)]
                plot_area = find_plot_area(view, axis, side, others)
                whole = with_outer_ticks(view, axis) if plot_area and view is canvas else axis
                if len(whole.labels) > len(axis.labels):
                    plot_area = find_plot_area(view, whole, side, others)
                if plot_area:
                    second = None if view.is_transposed else find_second_axis(plot_area, axes)
                    yield replace(plot_area, second_axis=second)

    yield from (read_heat_map(canvas, axis) for axis in vertical if _is_free(axis.box, kept))
    # Most axes are left of their plot or under it. The other sides come last.
    for side in (1, -1):
        tried = []
        for plot_area in plot_areas(canvas, vertical, side):
            tried.append(plot_area)
            yield _bars_or_areas(plot_area, horizontal)
        yield from map(read_bars, plot_areas(canvas.transposed, horizontal, -side))
        for plot_area in tried:
            if _is_free(plot_area.axis.box, kept):
                yield read_lines(plot_area, horizontal)


def _bars_or_areas(plot_area: PlotArea, horizontal: Sequence[Axis]) -> ChartData | None:
    """Return the plot's bars. Those that cannot be read may be the level stretches of areas."""
    bars = read_bars(plot_area)
    lines = read_lines(plot_area, horizontal) if bars and bars.unread else None
    if lines and lines.type == "line" and lines.certain and lines.values and not lines.warnings:
        return lines
    return bars
