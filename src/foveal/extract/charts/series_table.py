"""Checks named lines against their legend and their axes, and makes a table of those that pass."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Canvas, ChartLabel, Floats
from foveal.extract.charts.categories import Categories
from foveal.extract.charts.chart_data import ChartCell, ChartData
from foveal.extract.charts.legend import series_names
from foveal.extract.charts.legend_values import LegendValues, values_beside, without_statistics
from foveal.extract.charts.line_tracing import Trace
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.sampling import sample_lines
from foveal.extract.charts.second_axis import axes_by_look
from foveal.extract.charts.strokes import Strokes
from foveal.extract.charts.units import unit_size
from foveal.geometry import enclosing
from foveal.imaging.colour import Colour

_LEGEND_ERROR = 3
"""In pixels."""
_CONTRADICTED = "what was measured disagrees with the legend's numbers"


@dataclass(frozen=True, eq=False)
class Series:
    """A traced line, or the upper edge of an area."""

    colour: Colour
    line: Trace
    name: ChartLabel | None = None
    is_ambiguous: bool = False
    """Whether another line has its colour."""

    @property
    def text(self) -> str:
        return without_statistics(self.name.text) if self.name else ""

    def printed_in(self, canvas: Canvas) -> LegendValues:
        """Return the statistics that its legend gives."""
        return values_beside(canvas, self.name) if self.name else LegendValues()


def tabulate(
    chart: ChartData,
    plot_area: PlotArea,
    strokes: Strokes,
    series: Sequence[Series],
    categories: Categories,
) -> None:
    """Fill in the chart from its series, lowest first. Those of a second axis go to its twin."""
    canvas, first, second = plot_area.canvas, plot_area.axis, plot_area.second_axis
    printed = {one: one.printed_in(canvas) for one in series}
    # A legend with statistics is a table of its own, outside the chart's box.
    chart.labels += [one.name for one in series if one.name and printed[one].is_empty]
    if not second:
        _fill(chart, plot_area, strokes, series, categories, printed)
        return
    chart.stacked, chart.box = False, enclosing([chart.box, second.box])
    looks = axes_by_look(
        canvas, (first, second), [one.text for one in series], [one.colour for one in series]
    )
    axes = {}
    for one, look in zip(series, looks, strict=True):
        fitting = [axis for axis in (first, second) if _agrees(printed[one], one, None, axis)]
        axes[one] = look or (fitting[0] if len(fitting) == 1 else None)
    if right := [one for one in series if axes[one] is second]:
        chart.twin = ChartData(chart.type, chart.box, unit=second.unit)
        chart.twin.logarithmic = second.logarithmic
        _fill(chart.twin, replace(plot_area, axis=second), strokes, right, categories, printed)
    if left := [one for one in series if axes[one] is not second]:
        unplaced = [one for one in left if not axes[one]]
        _fill(chart, plot_area, strokes, left, categories, printed, unplaced)


def _fill(
    chart: ChartData,
    plot_area: PlotArea,
    strokes: Strokes,
    series: Sequence[Series],
    categories: Categories,
    printed: dict[Series, LegendValues],
    unplaced: Sequence[Series] = (),
) -> None:
    """Give the chart the series' values, but for those that fail a check."""

    def contradicted(stacked: bool) -> list[Series]:
        floors = [None, *series[:-1]] if stacked else [None] * len(series)
        return [
            one
            for one, floor in zip(series, floors, strict=True)
            if one not in unplaced and not _agrees(printed[one], one, floor, plot_area.axis)
        ]

    # The legend's numbers settle whether lines are stacked better than the colours between them.
    chart.stacked = min(
        (chart.stacked, not chart.stacked and not plot_area.second_axis),
        key=lambda stacked: len(contradicted(stacked)) + 1.5 * (stacked > chart.stacked),
    )
    wrong = contradicted(chart.stacked)
    if not (wrong or chart.stacked or plot_area.second_axis or contradicted(True)):
        alone, piled = (_mean_miss(series, printed, plot_area.axis, way) for way in (False, True))
        chart.stacked = piled + _LEGEND_ERROR / 2 < alone
    checked = [one for one in series if not printed[one].is_empty]
    # Where colours were mixed up once, a line that nothing vouches for may be mixed up too.
    if wrong and (chart.stacked or len(wrong) > 1 or not 1 < len(checked) == len(series)):
        chart.abstain(_CONTRADICTED)
        return
    if wrong:
        listed = ", ".join(one.text for one in wrong)
        chart.warnings.append(f"the values of {listed} were not read: {_CONTRADICTED}")
        series = [one for one in series if one not in wrong]
    chart.colours = [one.colour for one in series]
    names = {index: one.text for index, one in enumerate(series) if one.name}
    chart.series, warnings = series_names(chart.colours, names)
    sample_lines(chart, plot_area, strokes, [one.line for one in series], categories)
    if chart.unread:
        return
    chart.warnings += warnings
    ambiguous = [one for one in series if one.is_ambiguous]
    for failed, reason in (
        (unplaced, "there are two value axes, and nothing shows which is meant"),
        (ambiguous, "lines of the same colour cannot be told apart"),
    ):
        columns = [series.index(one) for one in failed if one in series]
        for _, cells in chart.rows:
            for column in columns:
                if cells[column].origin != "printed":
                    cells[column] = ChartCell()
        if columns and chart.values:
            listed = ", ".join(chart.series[column] or "the line" for column in columns)
            chart.warnings.append(f"the values of {listed} were not read: {reason}")
            chart.notes = []
        elif columns:
            chart.abstain(reason)
            return
    chart.drop_empty_series()


def _agrees(printed: LegendValues, series: Series, floor: Series | None, axis: Axis) -> bool:
    """Return whether the series, above its `floor` if any, has the values that its legend gives."""
    if printed.is_empty:
        return True
    error = axis.value_span(float(series.line.ys.min()), _LEGEND_ERROR)
    return printed.agree_with(_values(series, floor, axis), error * unit_size(axis.unit))


def _values(series: Series, floor: Series | None, axis: Axis) -> Floats:
    """Return the series' value in each column, above its `floor` if any, in the base unit."""
    line = series.line
    under = axis.values_at(np.interp(line.xs, floor.line.xs, floor.line.ys)) if floor else 0
    return (axis.values_at(line.ys) - under) * unit_size(axis.unit)


def _mean_miss(
    series: Sequence[Series], printed: dict[Series, LegendValues], axis: Axis, stacked: bool
) -> float:
    """Return by how many pixels, in all, the series miss the means that their legend gives."""
    pixel = axis.value_span(axis.positions[0], 1) * unit_size(axis.unit)
    return sum(
        abs(float(_values(one, floor if stacked else None, axis).mean()) - mean) / pixel
        for one, floor in zip(series, [None, *series[:-1]], strict=True)
        if (mean := printed[one].mean) is not None
    )
