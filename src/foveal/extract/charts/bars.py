"""Reads bar charts: groups the bars, names them and measures their values."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from foveal.extract.charts.bar_groups import BarGroup, group_bars, name_groups, name_lone_group
from foveal.extract.charts.bar_segments import BarSegment, find_bars
from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.extract.charts.categories import categories_under, row_under, with_row_read
from foveal.extract.charts.chart_data import ChartCell, ChartData
from foveal.extract.charts.colour_map import hatching_of
from foveal.extract.charts.data_labels import Measurement, cells_for
from foveal.extract.charts.legend import find_legend, match_legend, series_names, unused_entries
from foveal.extract.charts.legend_by_colour import completed_legend
from foveal.extract.charts.legend_values import without_statistics
from foveal.extract.charts.overlaid_lines import read_overlaid_lines
from foveal.extract.charts.palette import is_similar
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.redraw import bars_match
from foveal.extract.charts.side_labels import categories_beside
from foveal.geometry import enclosing, swapped
from foveal.imaging.colour import Colour
from foveal.schema.base import Box

_MANY = 8
"""More bars than this are a chart even if they are all of one length."""
_MIN_GAPS = 3
"""With this many gaps between them, bars that cannot be read are still no line or area."""
_NOT_REDRAWN = "not all of its bars could be told apart"


def read_bars(plot_area: PlotArea) -> ChartData | None:
    """Return the bar chart in the plot area, or None if there is none."""
    plot_area = replace(plot_area, hatching=hatching_of(plot_area))
    bars, base = find_bars(plot_area)
    canvas, axis, em = plot_area.canvas, plot_area.axis, plot_area.canvas.em
    ends = [segment.end for bar in bars for segment in bar.segments]
    if any(end in (plot_area.box.y1, plot_area.box.y2) for end in ends):
        # A bar runs on past the last tick that was read.
        plot_area = replace(plot_area, box=canvas.clip(_extended(plot_area.box, ends)))
        bars, base = find_bars(plot_area)
        ends = [segment.end for bar in bars for segment in bar.segments]
    if not bars or max(abs(end - base) for end in ends) < max(em, 0.4 * axis.step):
        return None
    if not axis.logarithmic and axis.error > 1 and abs(axis.position(0) - base) < 1:
        base = axis.position(0)
    varies = len(bars) > 1 and max(ends) > min(ends) + 2
    if not (varies or len(bars) > _MANY or canvas.asked):
        return None
    if not bars_match(plot_area, bars):
        apart = sum(after.left - bar.right > 0.3 * bar.width for bar, after in pairwise(bars))
        least = max(0.15 * plot_area.box.width, len(bars) * em / 3)
        are_wide = sum(bar.width for bar in bars) > least
        is_chart = varies and apart >= _MIN_GAPS and axis.error <= 1 and are_wide
        return ChartData("bar", plot_area.extent, unread=_NOT_REDRAWN) if is_chart else None
    groups = group_bars(bars)
    low, centres = axis.position(min(axis.values)), [group.x for group in groups]
    if canvas.is_transposed:
        plot = swapped(plot_area.box)._replace(x1=min(low, base, *ends) + 0.1 * em)
        categories = categories_beside(canvas.original, plot, centres)
    else:
        bottom = max(low, base, *ends)
        under = Box(
            plot_area.box.x1, bottom - 0.45 * em, plot_area.box.x2, plot_area.box.y2 + 2.5 * em
        )
        canvas = with_row_read(canvas, plot_area.box._replace(y2=bottom))
        row = row_under(canvas, under, plot_area.ticks, centres if max(ends) <= base else ())
        categories = categories_under(canvas, row, plot_area.box, centres)
    groups = name_lone_group(canvas, bars, categories) or name_groups(canvas, groups, categories)
    groups = [group for group in groups if group.bars or group.name.text]
    drawn = canvas.orient(plot_area.inner._replace(y1=min(base, *ends), y2=max(base, *ends)))
    extent = enclosing([plot_area.extent, drawn, *(label.box for label in categories.labels)])
    chart = ChartData("bar", extent, unit=axis.unit, logarithmic=axis.logarithmic)
    ticks = [replace(label, box=canvas.orient(label.box)) for label in axis.labels]
    colours = name_series(chart, canvas, groups, extent, [*ticks, *categories.labels])
    named = sum(bool(group.name.text and group.bars) for group in groups)
    chart.certain = (varies or len(bars) > _MANY) and named >= min(2, len(groups))
    if not (chart.certain or canvas.asked):
        return None
    measurements = [
        _measure(plot_area, group, colour, base) for group in groups for colour in colours
    ]
    taken = [replace(label, box=canvas.orient(label.box)) for label in categories.labels]
    cells = iter(cells_for(plot_area, measurements, taken))
    chart.rows = [(group.name, [next(cells) for _ in colours]) for group in groups]
    chart.is_sequence = any(name.origin == "measured" for name, _ in chart.rows)
    chart.twin = read_overlaid_lines(chart, plot_area, chart.unused, [g.x for g in groups])
    if chart.twin:
        chart.unused = [one for one in chart.unused if one.name.text not in chart.twin.series]
    if plot_area.second_axis:
        told = chart.notes if chart.twin else chart.warnings
        told.append("there are two value axes; the bars were read against the left one")
        chart.box = enclosing([chart.box, plot_area.second_axis.box])
    return chart


def _extended(box: Box, ends: Sequence[float]) -> Box:
    """Return the box, extended by its height on each side that a bar reaches."""
    return box._replace(
        y1=box.y1 - box.height * (box.y1 in ends), y2=box.y2 + box.height * (box.y2 in ends)
    )


def name_series(
    chart: ChartData, canvas: Canvas, groups: list[BarGroup], plot: Box, taken: Sequence[ChartLabel]
) -> Sequence[Colour | None]:
    """Name the chart's series and return their colours, or `[None]` if colour means nothing."""
    by_group = [
        [segment.colour for bar in group.bars for segment in bar.segments] for group in groups
    ]
    colours = list(dict.fromkeys(c for own in sorted(by_group, key=len, reverse=True) for c in own))
    legend = find_legend(canvas.original, plot, taken)
    if any(len(set(own)) > 1 for own in by_group):
        legend = completed_legend(canvas.original, plot, colours, legend)
    entries = match_legend(colours, legend)
    chart.unused = unused_entries(legend, list(entries.values()))
    chart.labels += [entry.name for entry in chart.unused]
    chart.labels += [replace(entry.name, box=entry.box) for entry in entries.values()]
    chart.labels += taken
    chart.horizontal = canvas.is_transposed
    names = {index: without_statistics(entry.name.text) for index, entry in entries.items()}
    several = sum(len(set(own)) > 1 for own in by_group)
    if not several or (len(names) < 2 and (several < 0.3 * len(groups) or _are_shaded(groups))):
        chart.series = [names.get(0, "") if len(colours) == 1 else ""]
        for group, own in zip(groups, by_group, strict=True):
            if own and not group.name.text and len(colours) == len(groups):
                group.name = ChartCell(names.get(colours.index(own[0]), ""))
        if len(colours) == 1:
            chart.colours = colours
        elif not _are_shaded(groups):
            chart.category_colours = [own[0] for own in by_group if own]
        colours = []
    else:
        chart.series, chart.warnings = series_names(colours, names)
        chart.colours = colours
        chart.stacked = any(len(bar.segments) > 1 for group in groups for bar in group.bars)
    if any(not group.name.text for group in groups):
        chart.notes.append("bars without a label of their own have an empty category")
    return colours or [None]


def _are_shaded(groups: Sequence[BarGroup]) -> bool:
    """Return whether the bars' segments are the steps of a gradient."""
    seams = [
        is_similar(lower.colour, upper.colour)
        for group in groups
        for bar in group.bars
        for lower, upper in pairwise(bar.segments)
    ]
    return sum(seams) > 0.8 * len(seams)


def _measure(
    plot_area: PlotArea, group: BarGroup, colour: Colour | None, base: float
) -> Measurement:
    """Measure the group's bar of one colour, or of any if `colour` is None."""
    axis = plot_area.axis
    for bar in group.bars:
        segments = [segment for segment in bar.segments if colour in (None, segment.colour)]
        if not segments:
            continue
        longest = max(segments, key=lambda segment: abs(segment.end - segment.start))
        # Where colour means nothing, a bar may be shaded; a sliver on top is a line behind it.
        ends = [
            segment.end
            for segment in segments
            if segment is longest or abs(segment.end - segment.start) > 6
        ]
        end = max(ends, key=lambda end: abs(end - base))
        segment = longest if colour else BarSegment(longest.colour, base, end)
        rests = abs(segment.start - base) < 1
        value = axis.value(segment.end) - (0 if rests else axis.value(segment.start))
        box = Box(
            bar.left, min(segment.start, segment.end), bar.right, max(segment.start, segment.end)
        )
        return Measurement(
            box, value, axis.value_span(segment.end, axis.error + (0.6 if rests else 1))
        )
    half = max((abs(bar.x - group.x) + bar.width for bar in group.bars), default=1)
    spot = Box(group.x - half, base, group.x + half, base)
    return Measurement(spot, axis.value(base), axis.value_span(base, 2), visible=False)
