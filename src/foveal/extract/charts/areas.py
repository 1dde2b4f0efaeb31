"""Area charts in solid colours, read like a stack of bars at each label."""

import numpy as np

from foveal.extract.charts.categories import categories_under
from foveal.extract.charts.chart import Cell, Chart
from foveal.extract.charts.colour_map import CLEAR, Fills, stretches
from foveal.extract.charts.data_labels import Mark, cells_for
from foveal.extract.charts.end_labels import names_at_ends
from foveal.extract.charts.legend import find_legend
from foveal.extract.charts.lines import category_row, name_lines
from foveal.extract.charts.palette import GROUND
from foveal.extract.charts.plot_area import Frame
from foveal.extract.charts.tick_positions import label_places
from foveal.geometry import enclosing
from foveal.imaging.arrays import runs
from foveal.imaging.colour import colour_distance
from foveal.schema.base import Box

_SOLID = 85
"""The least contrast with the ground. A paler fill only shades the space under a line."""


def read_areas(frame: Frame) -> Chart | None:
    canvas, axis, box = frame.canvas, frame.axis, frame.box
    palette, colours, written, base = Fills.of(frame)
    if base <= 2 * CLEAR:
        return None
    colours, written = colours[base - 1 :: -1], written[base - 1 :: -1]
    solid = [
        n for n, colour in enumerate(palette) if colour_distance(colour, palette[GROUND]) > _SOLID
    ]
    spans = runs(np.isin(colours[CLEAR + 1], solid), CLEAR + 1)
    left, right = max(spans, key=lambda span: span[1] - span[0], default=(0, 0))
    if right - left < 0.6 * box.width:
        return None
    row = category_row(frame)
    categories = categories_under(canvas, row, box)
    if len(categories.labels) < 2:
        return None
    floor, stacks = box.y1 + base, []
    for x in label_places(canvas, box, (box.x1 + left, box.x1 + right), categories):
        column = min(max(int(x - box.x1), left + 1), right - 2)
        is_drawn = abs(box.x1 + column - x) < 0.5 * canvas.unit
        found = stretches(colours[:, column, None], written[:, column, None]) if is_drawn else []
        stacks.append((x, {index: (floor - near, floor - far) for index, near, far in found}))
    order = list(dict.fromkeys(index for _, stack in stacks for index in stack))
    order = [n for n in order if sum(n in stack for _, stack in stacks) > 0.3 * len(stacks)]
    tops = [end for _, stack in stacks for _, end in stack.values()]
    if not order or max(tops) - min(tops) < 0.4 * canvas.unit:
        return None

    def mark(x: float, span: tuple[float, float] | None) -> Mark:
        start, end = span or (floor, floor)
        value = axis.value(end) - (0 if start == floor else axis.value(start))
        return Mark(Box(x, end, x, start), value, axis.spread(end, axis.error + 3), bool(span))

    marks = [mark(x, stack.get(index)) for x, stack in stacks for index in order]
    cells = iter(cells_for(frame, marks, categories.labels))
    extent = enclosing([frame.extent, *(n.box for n in categories.labels), *(m.box for m in marks)])
    chart = Chart("line", extent, unit=axis.unit, logarithmic=axis.logarithmic)
    chart.rows = [(Cell.naming(name), [next(cells) for _ in order]) for name in categories.labels]
    fills, taken = [palette[index] for index in order], [*axis.labels, *row]
    at_ends = names_at_ends(canvas, [m.box.centre for m in marks[-len(order) :]], fills, taken)
    name_lines(chart, fills, find_legend(canvas, extent, taken), at_ends)
    chart.stacked = len(order) > 1
    if chart.stacked:
        chart.remarks.append("the areas were taken to be stacked, not to lie behind one another")
    return chart
