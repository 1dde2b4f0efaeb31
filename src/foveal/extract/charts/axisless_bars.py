"""Reads bar charts without an axis, from printed numbers that are proportional to the bars."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_high

import numpy as np

from foveal.extract.charts.bar_candidates import FilledRectangle
from foveal.extract.charts.bar_groups import BarGroup, group_bars, name_groups
from foveal.extract.charts.bar_segments import Bar, BarSegment
from foveal.extract.charts.bars import name_series
from foveal.extract.charts.canvas import Canvas, ChartLabel, greedy_match
from foveal.extract.charts.categories import categories_under, join_labels, row_under
from foveal.extract.charts.chart_data import NO_SCALE, ChartCell, ChartData
from foveal.extract.charts.data_labels import numbers_in
from foveal.extract.charts.numbers import Number
from foveal.extract.charts.side_labels import categories_beside
from foveal.extract.charts.units import in_unit, unit_size
from foveal.geometry import distance, enclosing, grown
from foveal.imaging.colour import Colour, hex_of
from foveal.schema.base import Box

_MIN_PRINTED = 3
_MAX_RECTANGLES = 400
_ERROR = 2.0
"""In pixels."""


def read_axisless_bars(canvas: Canvas, rects: Sequence[FilledRectangle]) -> Iterator[ChartData]:
    """Yield the bar charts that the rectangles form. They are in the original orientation."""
    oriented = [FilledRectangle(canvas.orient(rect.box), rect.colour) for rect in rects]
    for cluster in _clusters(oriented, canvas.em):
        canvas.scene.checkpoint()
        if chart := _read_cluster(canvas, cluster):
            yield chart


def _clusters(rects: list[FilledRectangle], em: float) -> Iterator[list[FilledRectangle]]:
    """Yield each group of nearby rectangles that have one width and different lengths."""
    wide = sorted((b for b in rects if b.box.width >= 0.55 * em), key=lambda b: -b.box.area)
    boxes = np.array([rect.box for rect in wide[:_MAX_RECTANGLES]]).reshape(-1, 4)
    apart = (boxes[:, None, :2] - boxes[:, 2:]).max(2)
    gaps, widths = np.maximum(apart, apart.T), boxes[:, 2] - boxes[:, 0]
    left = np.ones(len(boxes), bool)
    while left.any():
        members = [int(left.argmax())]
        width, left[members] = widths[members[0]], False
        alike = np.abs(widths - width) <= max(2, 0.06 * width)
        for member in members:
            near = left & alike & (gaps[member] < max(2.5 * width, 4 * em))
            members += np.flatnonzero(near).tolist()
            left &= ~near
        cluster = [wide[member] for member in members]
        lengths = [rect.box.height for rect in cluster]
        if len(cluster) >= 2 and max(lengths) > max(1.08 * min(lengths), 2 * em):
            yield cluster


def _read_cluster(canvas: Canvas, rects: list[FilledRectangle]) -> ChartData | None:
    """Return the bar chart that one cluster of rectangles forms, or None."""
    em, plot = canvas.em, enclosing(rect.box for rect in rects)
    bars = _stacked_bars(rects, canvas.is_transposed)
    if len(bars) < 2 or not _share_a_baseline(bars):
        return None
    numbers = numbers_in(canvas, grown(plot, 4 * em))
    printed, scale = _match_printed_values(canvas, rects, numbers)
    if not scale and len(bars) == len(rects):
        printed = _match_by_order(canvas, rects, numbers)
    if not (printed or canvas.asked):
        return None
    original = canvas.orient(plot)
    values = [ChartLabel("", canvas.orient(label.box)) for label in printed.values()]
    groups = group_bars(bars)
    centres = [group.x for group in groups]
    if canvas.is_transposed:
        left = min([original.x1, *(label.box.x1 for label in values)])
        beside = Box(left, original.y1 - 0.2 * em, original.x2, original.y2 + 0.2 * em)
        categories = categories_beside(canvas.original, beside, centres)
    else:
        under = Box(plot.x1, plot.y2 - 0.45 * em, plot.x2, plot.y2 + 2.5 * em)
        categories = categories_under(canvas, row_under(canvas, under, values), plot, centres)
    groups = [group for group in name_groups(canvas, groups, categories) if group.bars]
    chart = ChartData("bar", enclosing([original, *(n.box for n in (*categories.labels, *values))]))
    colours = name_series(chart, canvas, groups, original, [*categories.labels, *values])
    if chart.warnings and canvas.is_transposed:
        _name_by_headings(chart, canvas.original, groups[0], colours)
    named = sum(bool(group.name.text) for group in groups)
    chart.certain = bool(printed) and named >= 0.75 * len(groups)
    if not printed:
        chart.abstain(NO_SCALE)
        return chart if named > 1 or len(bars) > 2 else None

    names = [canvas.orient(label.box) for label in categories.labels]
    unused = [n for n in numbers if n not in printed.values() and n.box not in names]

    largest = max((label.number for label in printed.values() if label.number), key=_size)
    if not scale:
        chart.notes.append("the bars are not drawn in proportion to their printed values")

    def cell(group: BarGroup, colour: Colour | None) -> ChartCell:
        for index, rect in enumerate(rects):
            is_here = any(bar.left < rect.box.centre[0] < bar.right for bar in group.bars)
            if is_here and colour in (None, rect.colour):
                label = printed.get(index)
                if label and label.number:
                    return ChartCell.printed(in_unit(label.number, largest.unit), label.confident)
                if not scale:
                    break
                pixel = scale / unit_size(largest.unit)
                measured = ChartCell.measured(pixel * rect.box.height, pixel * _ERROR)
                beside = (n for n in unused if _lies_on(rect.box, n, 0.5 * em) and n.confident)
                return measured._replace(label=next((n.text for n in beside), ""))
        return ChartCell()

    chart.rows = [(group.name, [cell(group, colour) for colour in colours]) for group in groups]
    return chart


def _stacked_bars(rects: list[FilledRectangle], is_transposed: bool) -> list[Bar]:
    """Stack the rectangles into bars, from left to right."""
    bars: list[Bar] = []
    for box, colour in sorted(rects, key=lambda rect: rect.box.x1):
        if not bars or box.centre[0] > bars[-1].right:
            bars.append(Bar(box.x1, box.x2, []))
        bars[-1].segments.append(
            BarSegment(colour, *((box.y1, box.y2) if is_transposed else (box.y2, box.y1)))
        )
    for bar in bars:
        bar.segments.sort(key=lambda part: part.start if is_transposed else -part.start)
    return bars


def _share_a_baseline(bars: list[Bar]) -> bool:
    """Return whether most bars have an edge on one line."""
    edges = [[edge for part in bar.segments for edge in (part.start, part.end)] for bar in bars]
    return any(
        sum(any(abs(edge - base) <= 2 for edge in own) for own in edges) >= 0.8 * len(bars)
        for base in edges[0] + edges[-1]
    )


def _lies_on(rect: Box, label: ChartLabel, reach: float) -> bool:
    """Return whether the label is in line with the bar and within `reach` of it."""
    is_in_line = rect.x1 < label.x < rect.x2
    return is_in_line and distance(rect, label.x, label.y) - label.box.height / 2 < reach


def _size(number: Number) -> float:
    """Return a number's magnitude in its base unit."""
    return abs(number.value) * unit_size(number.unit)


def _numbers_near(
    canvas: Canvas, rects: list[FilledRectangle], labels: list[ChartLabel]
) -> list[tuple[float, int, int, Number]]:
    """Return each number that lies on a bar, with its distance and the indexes of both."""
    return [
        (distance(rect.box, label.x, label.y), index, order, label.number)
        for index, rect in enumerate(rects)
        for order, label in enumerate(labels)
        if label.number and _lies_on(rect.box, label, 1.2 * canvas.em)
    ]


def _match_by_order(
    canvas: Canvas, rects: list[FilledRectangle], labels: list[ChartLabel]
) -> dict[int, ChartLabel]:
    """Return the number at each bar's end if longer bars have larger ones, as on a cut-off axis."""
    near = []
    for _, index, order, _ in _numbers_near(canvas, rects, labels):
        bar, label = rects[index].box, labels[order]
        past = label.y - bar.centre[1] if canvas.is_transposed else bar.centre[1] - label.y
        # A badge's text is in its middle.
        if past > 0.2 * bar.height:
            near.append((abs(past - bar.height / 2), index, order))
    pairs = {index: labels[order] for index, order in greedy_match(near).items()}
    sizes = sorted((_size(n.number), rects[at].box.height) for at, n in pairs.items() if n.number)
    is_rising = all(short <= long + _ERROR for (_, short), (_, long) in pairwise(sizes))
    is_enough = len(dict(sizes)) > _MIN_PRINTED and len(pairs) >= 0.8 * len(rects)
    return pairs if is_rising and is_enough else {}


def _match_printed_values(
    canvas: Canvas, rects: list[FilledRectangle], labels: list[ChartLabel]
) -> tuple[dict[int, ChartLabel], float]:
    """Return each bar's number and the value of a pixel, which is 0 if too few numbers agree."""
    near = _numbers_near(canvas, rects, labels)

    sizes = np.array([_size(number) for *_, number in near])
    steps = np.array([number.step * unit_size(number.unit) for *_, number in near])
    lengths = np.array([rects[index].box.height for _, index, _, _ in near])

    def agreeing(scale: float) -> dict[int, int]:
        fits = np.abs(sizes - scale * lengths) <= np.minimum(steps / 2, sizes / 20) + _ERROR * scale
        return greedy_match(near[at][:3] for at in np.flatnonzero(fits))

    longest = sorted(near, key=lambda candidate: -rects[candidate[1]].box.height)[:12]
    scales = [_size(number) / rects[index].box.height for _, index, _, number in longest]
    scale = max(scales, key=lambda scale: len(agreeing(scale)), default=0)
    pairs = agreeing(scale)
    distinct = len({labels[order].text for order in pairs.values()})
    if distinct < min(_MIN_PRINTED, len(rects)) or len(pairs) < 0.6 * len(rects):
        return {}, 0
    return {index: labels[order] for index, order in pairs.items()}, scale


def _name_by_headings(
    chart: ChartData, canvas: Canvas, first: BarGroup, colours: Sequence[Colour | None]
) -> None:
    """Name the series by the headings over the first bar's segments, in place of a legend."""
    bar, em = first.bars[0], canvas.em
    spans = {part.colour: (part.start, part.end) for part in bar.segments}
    left, right = bar.segments[0].start, bar.segments[-1].end
    above = canvas.within(Box(left - 2 * em, bar.left - 1.6 * em, right + 2 * em, bar.left))
    cuts = [(a.end + b.start) / 2 for a, b in pairwise(bar.segments)]
    heads: dict[Colour, list[ChartLabel]] = {}
    lowest = median_high(label.y for label in above) if above else 0
    for label in above:
        is_several = sum(label.box.x1 + em < cut < label.box.x2 - em for cut in cuts)
        for part in canvas.words(label) if is_several else [label]:
            if not part.number and label.y > lowest - em:
                owner = bar.segments[sum(cut < part.x for cut in cuts)].colour
                heads.setdefault(owner, []).append(part)
    if len(heads) == len(spans) == len(colours):
        chart.series = [
            join_labels(heads[c]).text if c in heads else hex_of(c) for c in colours if c
        ]
        chart.labels += [part for parts in heads.values() for part in parts]
        chart.warnings = []
