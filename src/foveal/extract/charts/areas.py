"""Reads area charts in solid colours, as a stack of bars at each category label."""

import numpy as np

from foveal.extract.charts.categories import categories_under
from foveal.extract.charts.chart_data import ChartCell, ChartData
from foveal.extract.charts.colour_map import BASELINE_MARGIN, ColourMap, colour_runs
from foveal.extract.charts.data_labels import Measurement, cells_for
from foveal.extract.charts.end_labels import names_at_ends
from foveal.extract.charts.legend import find_legend
from foveal.extract.charts.lines import category_row, name_lines
from foveal.extract.charts.palette import BACKGROUND
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.tick_positions import label_positions
from foveal.geometry import enclosing
from foveal.imaging.arrays import runs
from foveal.imaging.colour import colour_distance
from foveal.schema.base import Box

_MIN_FILL_CONTRAST = 85
"""The least contrast with the background. A paler fill only shades the space under a line."""


def read_areas(plot_area: PlotArea) -> ChartData | None:
    """Return the area chart in the plot area, or None if there is none."""
    canvas, axis, box = plot_area.canvas, plot_area.axis, plot_area.box
    palette, colours, text_mask, base = ColourMap.of(plot_area)
    if base <= 2 * BASELINE_MARGIN:
        return None
    colours, text_mask = colours[base - 1 :: -1], text_mask[base - 1 :: -1]
    solid = [
        n
        for n, colour in enumerate(palette)
        if colour_distance(colour, palette[BACKGROUND]) > _MIN_FILL_CONTRAST
    ]
    spans = runs(np.isin(colours[BASELINE_MARGIN + 1], solid), BASELINE_MARGIN + 1)
    left, right = max(spans, key=lambda span: span[1] - span[0], default=(0, 0))
    if right - left < 0.6 * box.width:
        return None
    row = category_row(plot_area)
    categories = categories_under(canvas, row, box)
    if len(categories.labels) < 2:
        return None
    floor, stacks = box.y1 + base, []
    for x in label_positions(canvas, box, (box.x1 + left, box.x1 + right), categories):
        column = min(max(int(x - box.x1), left + 1), right - 2)
        is_drawn = abs(box.x1 + column - x) < 0.5 * canvas.em
        found = (
            colour_runs(colours[:, column, None], text_mask[:, column, None]) if is_drawn else []
        )
        stacks.append((x, {index: (floor - near, floor - far) for index, near, far in found}))
    order = list(dict.fromkeys(index for _, stack in stacks for index in stack))
    order = [n for n in order if sum(n in stack for _, stack in stacks) > 0.3 * len(stacks)]
    tops = [end for _, stack in stacks for _, end in stack.values()]
    if not order or max(tops) - min(tops) < 0.4 * canvas.em:
        return None

    def measure(x: float, span: tuple[float, float] | None) -> Measurement:
        start, end = span or (floor, floor)
        value = axis.value(end) - (0 if start == floor else axis.value(start))
        return Measurement(
            Box(x, end, x, start), value, axis.value_span(end, axis.error + 3), bool(span)
        )

    measurements = [measure(x, stack.get(index)) for x, stack in stacks for index in order]
    cells = iter(cells_for(plot_area, measurements, categories.labels))
    extent = enclosing(
        [plot_area.extent, *(n.box for n in categories.labels), *(m.box for m in measurements)]
    )
    chart = ChartData("line", extent, unit=axis.unit, logarithmic=axis.logarithmic)
    chart.rows = [
        (ChartCell.from_label(name), [next(cells) for _ in order]) for name in categories.labels
    ]
    fills, taken = [palette[index] for index in order], [*axis.labels, *row]
    at_ends = names_at_ends(
        canvas, [m.box.centre for m in measurements[-len(order) :]], fills, taken
    )
    name_lines(chart, fills, find_legend(canvas, extent, taken), at_ends)
    chart.stacked = len(order) > 1
    if chart.stacked:
        chart.notes.append("the areas were taken to be stacked, not to lie behind one another")
    return chart
