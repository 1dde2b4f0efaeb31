"""Reads the lines that are drawn over a chart's bars."""

from collections.abc import Sequence
from dataclasses import replace

from foveal.extract.charts.chart_data import ChartCell, ChartData
from foveal.extract.charts.data_labels import Measurement, cells_for
from foveal.extract.charts.legend import LegendEntry
from foveal.extract.charts.line_tracing import Trace, trace
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.sampling import point_measurement
from foveal.extract.charts.second_axis import axes_by_look
from foveal.geometry import grown
from foveal.imaging.arrays import window
from foveal.imaging.background import colour_contrast
from foveal.imaging.colour import Colour, chroma
from foveal.schema.base import Box

_SAME_COLOUR, _MIN_CHROMA = 40, 50
_MIN_SEEN = 0.5
"""The share of the columns between the outer bars in which a line must show."""


def read_overlaid_lines(
    bars: ChartData, plot_area: PlotArea, entries: Sequence[LegendEntry], xs: Sequence[float]
) -> ChartData | None:
    """Return the lines of legend `entries` that have no bars, read at the rows' places `xs`.

    Of two axes they take the right one, unless the chart shows that it is not theirs.
    """
    canvas, axis = plot_area.canvas, plot_area.second_axis or plot_area.axis
    if canvas.is_transposed or len(xs) < 2:
        return None
    chart = ChartData("line", bars.box, unit=axis.unit, logarithmic=axis.logarithmic)
    on_axis, colours, columns = replace(plot_area, axis=axis), [], []
    for entry in entries:
        colour, name = max(entry.colour, entry.strongest, key=chroma), entry.name.text
        line = _line_of(plot_area, colour, entry.swatch) if chroma(colour) > _MIN_CHROMA else None
        if not line or len(line.xs) < _MIN_SEEN * (xs[-1] - xs[0]):
            continue
        if axes_by_look(canvas, (plot_area.axis, axis), [name], [colour])[0] in (None, axis):
            chart.series.append(name)
            colours.append(colour)
            points = [_point(on_axis, line, x, (xs[-1] - xs[0]) / len(xs)) for x in xs]
            columns.append(cells_for(on_axis, points, ()))
    names: list[ChartCell] = [name for name, _ in bars.rows]
    chart.colours = colours
    chart.rows = [(name, cells) for name, *cells in zip(names, *columns, strict=True)]
    return chart if columns else None


def _line_of(plot_area: PlotArea, colour: Colour, swatch: Box) -> Trace | None:
    box = plot_area.box
    mask = colour_contrast(plot_area.canvas.crop(box), colour) <= _SAME_COLOUR
    for taken in (swatch, *(label.box for label in plot_area.ticks)):
        mask[window(grown(taken, 2), box)] = False
    return trace(mask, box.x1, box.y1)


def _point(plot_area: PlotArea, line: Trace, x: float, reach: float) -> Measurement:
    y, error = line.height_at(x, reach)
    return point_measurement(plot_area, x, y, error, line.gap_at(x) < 0.5 * plot_area.canvas.em)
