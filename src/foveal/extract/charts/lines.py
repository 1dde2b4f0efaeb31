"""Charts drawn with thin ink: lines, read at each label of the category axis, and dots."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Label, middle, morph
from foveal.extract.charts.categories import Categories, categories_under, row_under
from foveal.extract.charts.chart import Cell, Chart
from foveal.extract.charts.data_labels import Mark, cells_for
from foveal.extract.charts.end_labels import names_at_ends
from foveal.extract.charts.legend import Entry, covered_by, find_legend, name_colours, series_names
from foveal.extract.charts.numbers import rounded
from foveal.extract.charts.palette import ground_of
from foveal.extract.charts.plot_area import Frame
from foveal.extract.charts.scatter import MOST_DOTS, dot_rows, find_dots
from foveal.extract.charts.series import find_series
from foveal.extract.charts.strokes import Strokes
from foveal.extract.charts.tick_positions import label_places, snapped_level
from foveal.extract.charts.tracing import Trace
from foveal.geometry import covered, enclosing, grown, swapped
from foveal.imaging.arrays import window
from foveal.imaging.colour import Colour, chroma, colour_distance
from foveal.schema.base import Box

_SPARSE = 15


def category_row(frame: Frame) -> list[Label]:
    (x1, _, x2, y2), unit = frame.box, frame.canvas.unit
    under = Box(x1, frame.axis.places[-1] - 0.45 * unit, x2, y2 + 2 * unit)
    return row_under(frame.canvas, under, frame.axis.labels)


def read_lines(frame: Frame, level_axes: Sequence[Axis]) -> Chart | None:
    canvas, axis, unit, row = frame.canvas, frame.axis, frame.canvas.unit, category_row(frame)
    if not (row or canvas.asked):
        return None
    bottom = max(middle(label.box.y1 for label in row), axis.places[-1] + 3) if row else math.inf
    box = canvas.fit(frame.box._replace(y2=min(frame.box.y2, bottom)))
    ground = ground_of(canvas.crop(frame.ruled), frame.page)
    strokes = Strokes.of(canvas, box, ground, axis.places)
    if not _has_marks(strokes, canvas.asked):
        return None
    legend = find_legend(canvas, box, [*axis.labels, *row])
    strokes = strokes.without([covered_by(entry, legend) for entry in legend])
    listed = _distinct(legend, ground)
    colours = strokes.colours(listed, 2 * unit)
    masks = strokes.masks(colours)
    chart = Chart("line", enclosing([frame.extent, *(label.box for label in row)]), unit=axis.unit)
    chart.logarithmic = axis.logarithmic
    boxes = [swapped(label.box) for label in row]
    across = next((a for a in level_axes if any(covered(b, a.box) > 0.5 for b in boxes)), None)
    if across and colours and (dots := find_dots(strokes, masks)):
        kept = [index for index, own in enumerate(dots) if len(own)]
        chart.type = "scatter"
        chart.rows = dot_rows([dots[n] for n in kept], snapped_level(canvas, across, box), axis)
        if len(chart.rows) > _SPARSE:
            chart.remarks.append("dots that hide one another may be missing")
        if sum(map(len, dots)) > MOST_DOTS:
            chart.remarks.append(f"only the {MOST_DOTS} leftmost dots are listed")
        name_lines(chart, [colours[n] for n in kept], legend, {})
        return chart if kept else None

    traces, shared = find_series(strokes, dict(zip(colours, masks, strict=True)), listed, unit)
    if not traces:
        return None
    lines = list(traces.values())
    ends = [line.end for line in lines]
    at_ends = names_at_ends(canvas, ends, list(traces), [*axis.labels, *row])
    name_lines(chart, list(traces), legend, at_ends)
    fill_lines(chart, frame, strokes, lines, categories_under(canvas, row, box))
    if shared:
        chart.doubts.append("lines of the same colour cannot be told apart, so they have no values")
        for _, cells in chart.rows:
            cells[:] = [Cell() if c in shared else v for c, v in zip(traces, cells, strict=True)]
        chart.remarks = []
    is_long = max(np.ptp(line.xs) for line in lines) > 0.5 * box.width
    bends = max(np.ptp(line.ys) for line in lines) > 0.4 * unit
    chart.convincing = bool(len(chart.rows) > 1 and is_long and bends)
    return chart


def _has_marks(strokes: Strokes, asked: bool) -> bool:
    """Whether there is ink beside text and the rules of a table."""
    ink = strokes.ink & ~strokes.written
    if not asked:
        ink &= morph(ink, cv2.MORPH_OPEN, 0.2 * strokes.box.width, 1) == 0
        ink &= morph(ink, cv2.MORPH_OPEN, 1, 0.3 * strokes.box.height) == 0
    return bool(
        ink.any(0).mean() > 0.04 and ink.sum() > 0.15 * (strokes.ink & strokes.written).sum()
    )


def _distinct(legend: Sequence[Entry], ground: Colour) -> list[Colour]:
    found = [ground]
    for entry in legend:
        # A marker may be filled with its line's colour and edged with black, or be a pale block.
        colour = max(entry.colour, entry.boldest, key=chroma)
        if all(colour_distance(colour, known) > 22 for known in found):
            found.append(colour)
    return found[1:]


def name_lines(
    chart: Chart, colours: Sequence[Colour], legend: Sequence[Entry], at_ends: dict[int, Label]
) -> None:
    entries = name_colours(colours, legend)
    names = {index: replace(entry.name, box=entry.box) for index, entry in entries.items()}
    names = max(names, at_ends, key=len)
    chart.labels += names.values()
    texts = {index: label.text for index, label in names.items()}
    chart.series, chart.doubts = series_names(colours, texts)


def fill_lines(
    chart: Chart, frame: Frame, strokes: Strokes, lines: list[Trace], categories: Categories
) -> None:
    """Give the chart a row for each category."""
    labels = categories.labels
    drawn = enclosing(line.box for line in lines)
    chart.box = enclosing([chart.box, drawn, *(label.box for label in labels)])
    if len(labels) < 2:
        chart.doubts.append("the category axis could not be read, so no values are given")
        return
    xs = label_places(frame.canvas, strokes.box, (drawn.x1, drawn.x2), categories)
    reach = 0.95 * middle(b - a for a, b in pairwise(xs))
    marks = [_mark(frame, strokes, line, x, reach) for x in xs for line in lines]
    cells = iter(cells_for(frame, marks, labels))
    chart.rows = [(Cell.naming(label), [next(cells) for _ in lines]) for label in labels]
    missed = []
    for index, (name, line) in enumerate(zip(chart.series, lines, strict=True)):
        seen = [mark.box.y1 for mark in marks[index :: len(lines)] if mark.visible]
        for word, at in (("high", line.ys.argmin()), ("low", line.ys.argmax())):
            y, slack = float(line.ys[at]), 0.5 * frame.canvas.unit
            if seen and not min(seen) - slack < y < max(seen) + slack:
                value = rounded(frame.axis.value(y), frame.axis.spread(y, 4))
                near = labels[int(np.abs(np.array(xs) - line.xs[at]).argmin())].text
                missed.append(f"{name or 'the line'} has a {word} of about {value} near {near}")
    if missed:
        chart.remarks.append(f"values are given at the labels only; elsewhere {', '.join(missed)}")


def _mark(frame: Frame, strokes: Strokes, line: Trace, x: float, reach: float) -> Mark:
    axis, unit = frame.axis, frame.canvas.unit
    y, error = line.height_at(min(max(x, line.xs[0] - 3), line.xs[-1] + 3), reach)
    gap = line.gap_at(x)
    spot = Box(x, y, x, y)
    # Under another line or a label it runs on unseen; over bare ground it has a gap.
    around = window(grown(spot, 3), strokes.box)
    is_hidden = bool((strokes.ink[around] | strokes.written[around]).any())
    visible = gap < 0.5 * unit or (line.xs[0] < x < line.xs[-1] and (gap < unit or is_hidden))
    return Mark(spot, axis.value(y), axis.spread(y, math.hypot(error, axis.error)), visible)
