"""Bar charts: groups the bars, names them and gives their values."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from foveal.extract.charts.bar_segments import Lane, Part, find_lanes
from foveal.extract.charts.canvas import Canvas, Label, middle, pair_off
from foveal.extract.charts.categories import Categories, categories_under, row_under
from foveal.extract.charts.chart import Cell, Chart
from foveal.extract.charts.data_labels import Mark, cells_for
from foveal.extract.charts.legend import find_legend, name_colours, series_names, unused
from foveal.extract.charts.numbers import rounded
from foveal.extract.charts.plot_area import Frame
from foveal.extract.charts.side_labels import categories_beside
from foveal.geometry import enclosing, swapped
from foveal.imaging.colour import Colour
from foveal.schema.base import Box


@dataclass
class Group:
    """The bars of one category."""

    x: float
    lanes: list[Lane]
    name: Cell = field(default_factory=Cell)


def read_bars(frame: Frame) -> Chart | None:
    lanes, base = find_lanes(frame)
    canvas, axis, unit = frame.canvas, frame.axis, frame.canvas.unit
    ends = [part.end for lane in lanes for part in lane.parts]
    if any(end in (frame.box.y1, frame.box.y2) for end in ends):
        # A bar runs on past the last tick that was read.
        frame = replace(frame, box=canvas.fit(_longer(frame.box, ends)))
        lanes, base = find_lanes(frame)
        ends = [part.end for lane in lanes for part in lane.parts]
    if not lanes or max(abs(end - base) for end in ends) < max(unit, 0.4 * axis.step):
        return None
    if not axis.logarithmic and axis.error > 1 and abs(axis.place(0) - base) < 1:
        base = axis.place(0)
    varies = len(lanes) > 1 and max(ends) > min(ends) + 2
    if not (varies or canvas.asked):
        return None
    groups = group_lanes(lanes)
    low = axis.place(min(axis.values))
    if canvas.sideways:
        plot = swapped(frame.box)._replace(x1=min(low, base, *ends) + 0.1 * unit)
        categories = categories_beside(canvas.upright, plot, [group.x for group in groups])
    else:
        bottom = max(low, base, *ends)
        under = Box(frame.box.x1, bottom - 0.45 * unit, frame.box.x2, frame.box.y2 + 2.5 * unit)
        row = row_under(canvas, under, axis.labels)
        categories = categories_under(canvas, row, frame.box, [group.x for group in groups])
    groups = name_groups(canvas, groups, categories)
    named = sum(bool(group.name.text and group.lanes) for group in groups)
    convincing = varies and named >= min(2, len(groups))
    if not (convincing or canvas.asked):
        return None
    drawn = canvas.upright_box(frame.ruled._replace(y1=min(base, *ends), y2=max(base, *ends)))
    extent = enclosing([frame.extent, drawn, *(label.box for label in categories.labels)])
    chart = Chart(
        "bar", extent, unit=axis.unit, logarithmic=axis.logarithmic, convincing=convincing
    )
    ticks = [replace(label, box=canvas.upright_box(label.box)) for label in axis.labels]
    colours = name_series(chart, canvas, groups, extent, [*ticks, *categories.labels])
    marks = [_mark(frame, group, colour, base) for group in groups for colour in colours]
    taken = [replace(label, box=canvas.upright_box(label.box)) for label in categories.labels]
    cells = iter(cells_for(frame, marks, taken))
    chart.rows = [(group.name, [next(cells) for _ in colours]) for group in groups]
    chart.rows = [row for row in chart.rows if row[0].text or any(c.text for c in row[1])]
    return chart


def _longer(box: Box, ends: Sequence[float]) -> Box:
    return box._replace(
        y1=box.y1 - box.height * (box.y1 in ends), y2=box.y2 + box.height * (box.y2 in ends)
    )


def group_lanes(lanes: list[Lane]) -> list[Group]:
    """Side by side in a group, colours differ and repeat in order, and gaps are narrower."""
    colours = [lane.parts[0].colour for lane in lanes]
    gaps = [after.left - lane.right for lane, after in pairwise(lanes)]
    changes = sum(one != other for one, other in pairwise(colours))
    close = min(gaps, default=0) + max(2.5, 0.1 * lanes[0].width)
    repeats = len(set(colours)) <= 0.7 * len(lanes) and changes >= 0.7 * len(gaps)
    if not (gaps and repeats and max(gaps) > close):
        return [Group(lane.x, [lane]) for lane in lanes]
    cuts = [0, *(n + 1 for n, gap in enumerate(gaps) if gap > close), len(lanes)]
    fullest = max((colours[a:b] for a, b in pairwise(cuts)), key=lambda run: len(set(run)))
    order = list(dict.fromkeys([*fullest, *colours]))
    stride = lanes[0].width + max(min(gaps), 0)
    groups: list[Group] = []
    for lane, colour in zip(lanes, colours, strict=True):
        # Where the middle of its group would be, whichever of its neighbours are missing.
        x = lane.x - (order.index(colour) - (len(order) - 1) / 2) * stride
        if not groups or abs(x - groups[-1].x) > 0.5 * len(order) * stride:
            groups.append(Group(x, []))
        groups[-1].lanes.append(lane)
    return groups


def name_groups(canvas: Canvas, groups: list[Group], categories: Categories) -> list[Group]:
    """Give each group its label. A label between the bars gets a group without any."""
    labels = categories.labels
    places = [label.y if canvas.sideways else label.x for label in labels]
    widest = max(lane.width for group in groups for lane in group.lanes)
    pitch = min((abs(b.x - a.x) for a, b in pairwise(groups)), default=2 * widest)
    if categories.slanted and labels:
        shifts = [min((group.x - x for group in groups), key=abs) for x in places]
        if len(labels) == len(groups):
            shifts = [group.x - x for group, x in zip(groups, places, strict=True)]
        places = [x + middle(shifts) for x in places]
    slack = min(0.45 * pitch, max(canvas.unit, 0.15 * pitch))
    pairs = pair_off(
        (abs(group.x - x), index, order)
        for index, group in enumerate(groups)
        for order, x in enumerate(places)
        if abs(group.x - x) < slack
    )
    scale = _number_line(labels, places)
    if scale is not None and len(pairs) < 0.8 * len(labels):
        pairs = {}  # The labels are a scale, as under a histogram.
    for index, group in enumerate(groups):
        if index in pairs:
            group.name = Cell.naming(labels[pairs[index]])
        elif scale is not None:
            value, per_bar = float(np.polyval(scale, group.x)), abs(scale[0]) * pitch
            counts = abs(per_bar - round(per_bar)) < 0.1 < per_bar and bool(pairs)
            group.name = Cell(rounded(value, 1 if counts else abs(scale[0]) * 2), "measured")
    if len(pairs) >= 0.7 * len(groups):
        groups = groups + [
            Group(x, [], Cell.naming(label))
            for order, (label, x) in enumerate(zip(labels, places, strict=True))
            if order not in pairs.values() and all(abs(x - g.x) > 0.7 * pitch for g in groups)
        ]
    return sorted(groups, key=lambda group: group.x)


def _number_line(labels: Sequence[Label], places: Sequence[float]) -> list[float] | None:
    """The slope and offset that give the labels from their places, if they are such numbers."""
    values = [label.number.value for label in labels if label.number and not label.number.unit]
    if len(values) != len(labels) or len(set(values)) < 3 or len(set(places)) < 3:
        return None
    line = np.polyfit(places, values, 1)
    fits = np.abs(np.polyval(line, places) - values).max() < 3 * abs(line[0])
    return line.tolist() if fits else None


def name_series(
    chart: Chart, canvas: Canvas, groups: list[Group], plot: Box, taken: Sequence[Label]
) -> Sequence[Colour | None]:
    """Name the chart's series, and give their colours: just None if colour means nothing."""
    each = [[part.colour for lane in group.lanes for part in lane.parts] for group in groups]
    colours = list(dict.fromkeys(c for own in sorted(each, key=len, reverse=True) for c in own))
    legend = find_legend(canvas.upright, plot, taken)
    entries = name_colours(colours, legend)
    if left_out := [entry.name for entry in unused(legend, list(entries.values()))]:
        chart.remarks.append(f"no bars were found for {', '.join(n.text for n in left_out)}")
    chart.labels += left_out
    chart.labels += [replace(entry.name, box=entry.box) for entry in entries.values()]
    chart.labels += taken
    chart.sideways = canvas.sideways
    names = {index: entry.name.text for index, entry in entries.items()}
    several = sum(len(set(own)) > 1 for own in each)
    if not several or (several < 0.3 * len(groups) and len(names) < 2):
        chart.series = [names.get(0, "") if len(colours) == 1 else ""]
        for group, own in zip(groups, each, strict=True):
            if own and not group.name.text and len(colours) == len(groups):
                group.name = Cell(names.get(colours.index(own[0]), ""))
        colours = []
    else:
        chart.series, chart.doubts = series_names(colours, names)
        chart.stacked = any(len(lane.parts) > 1 for group in groups for lane in group.lanes)
    if any(not group.name.text for group in groups):
        chart.remarks.append("bars without a label of their own have an empty category")
    return colours or [None]


def _mark(frame: Frame, group: Group, colour: Colour | None, base: float) -> Mark:
    axis = frame.axis
    for lane in group.lanes:
        parts = [part for part in lane.parts if colour in (None, part.colour)]
        if not parts:
            continue
        longest = max(parts, key=lambda part: abs(part.end - part.start))
        # Where colour means nothing, a bar may be shaded; a sliver on top is a line behind it.
        ends = [part.end for part in parts if part is longest or abs(part.end - part.start) > 6]
        end = max(ends, key=lambda end: abs(end - base))
        part = longest if colour else Part(longest.colour, base, end)
        rests = abs(part.start - base) < 1
        value = axis.value(part.end) - (0 if rests else axis.value(part.start))
        box = Box(lane.left, min(part.start, part.end), lane.right, max(part.start, part.end))
        return Mark(box, value, axis.spread(part.end, axis.error + (0.3 if rests else 0.8)))
    half = max((abs(lane.x - group.x) + lane.width for lane in group.lanes), default=1)
    spot = Box(group.x - half, base, group.x + half, base)
    return Mark(spot, axis.value(base), axis.spread(base, 2), visible=False)
