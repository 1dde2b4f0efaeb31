"""Bars without an axis. Numbers printed on them count if they are in step with the lengths."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from foveal.extract.charts.bar_segments import Lane, Part
from foveal.extract.charts.bars import Group, group_lanes, name_groups, name_series
from foveal.extract.charts.canvas import Canvas, Label, middle, pair_off
from foveal.extract.charts.categories import categories_under, joined, row_under
from foveal.extract.charts.chart import NO_SCALE, Cell, Chart
from foveal.extract.charts.data_labels import numbers_in
from foveal.extract.charts.filled_rectangles import Block
from foveal.extract.charts.side_labels import categories_beside
from foveal.geometry import distance, enclosing, grown, intersection
from foveal.imaging.colour import Colour, hex_of
from foveal.schema.base import Box

_FEWEST_PRINTED = 3
_MOST_BLOCKS = 400
_ERROR = 2.0
"""In pixels."""


def read_unscaled(canvas: Canvas, blocks: Sequence[Block]) -> Iterator[Chart]:
    """The charts that `blocks`, which were found on the upright canvas, may be."""
    turned = [Block(canvas.upright_box(block.box), block.colour) for block in blocks]
    for bars in _families(turned, canvas.unit):
        canvas.scene.checkpoint()
        if chart := _read(canvas, bars):
            yield chart


def _families(blocks: list[Block], unit: float) -> Iterator[list[Block]]:
    """Blocks of one width that stand near one another."""
    left = sorted((b for b in blocks if b.box.width >= 0.55 * unit), key=lambda b: -b.box.area)
    left = left[:_MOST_BLOCKS]
    while left:
        family = [left.pop(0)]
        width = family[0].box.width
        for member in family:
            reach = grown(member.box, max(2.5 * width, 4 * unit))
            near = [
                block
                for block in left
                if abs(block.box.width - width) <= max(2, 0.06 * width)
                and intersection(block.box, reach).area
            ]
            family += near
            left = [block for block in left if block not in near]
        lengths = [block.box.height for block in family]
        if len(family) >= 2 and max(lengths) > max(1.08 * min(lengths), 2 * unit):
            yield family


def _read(canvas: Canvas, bars: list[Block]) -> Chart | None:
    unit, plot = canvas.unit, enclosing(bar.box for bar in bars)
    lanes = _lanes(bars, canvas.sideways)
    if len(lanes) < 2 or not _share_a_base(lanes):
        return None
    numbers = numbers_in(canvas, grown(plot, 4 * unit))
    printed, scale = _printed(canvas, bars, numbers)
    if not (scale or canvas.asked):
        return None
    upright = canvas.upright_box(plot)
    values = [Label("", canvas.upright_box(label.box)) for label in printed.values()]
    groups = group_lanes(lanes)
    centres = [group.x for group in groups]
    if canvas.sideways:
        left = min([upright.x1, *(label.box.x1 for label in values)])
        beside = Box(left, upright.y1 - 0.2 * unit, upright.x2, upright.y2 + 0.2 * unit)
        categories = categories_beside(canvas.upright, beside, centres)
    else:
        under = Box(plot.x1, plot.y2 - 0.45 * unit, plot.x2, plot.y2 + 2.5 * unit)
        categories = categories_under(canvas, row_under(canvas, under, values), plot, centres)
    groups = [group for group in name_groups(canvas, groups, categories) if group.lanes]
    chart = Chart("bar", enclosing([upright, *(n.box for n in (*categories.labels, *values))]))
    colours = name_series(chart, canvas, groups, upright, [*categories.labels, *values])
    if chart.doubts and canvas.sideways:
        _name_by_headings(chart, canvas.upright, groups[0], colours)
    named = sum(bool(group.name.text) for group in groups)
    chart.convincing = bool(scale) and named >= 0.75 * len(groups)
    if not scale:
        chart.doubts, chart.remarks = [NO_SCALE], []
        return chart if named > 1 or len(lanes) > 2 else None

    names = [canvas.upright_box(label.box) for label in categories.labels]
    unused = [n for n in numbers if n not in printed.values() and n.box not in names]

    def cell(group: Group, colour: Colour | None) -> Cell:
        for index, bar in enumerate(bars):
            is_here = any(lane.left < bar.box.centre[0] < lane.right for lane in group.lanes)
            if is_here and colour in (None, bar.colour):
                label = printed.get(index)
                if label and label.number:
                    return Cell.printed(label.number, label.sure)
                measured = Cell.measured(scale * bar.box.height, scale * _ERROR)
                beside = (n for n in unused if _lies_on(bar.box, n, 0.5 * unit) and n.sure)
                return measured._replace(label=next((n.text for n in beside), ""))
        return Cell()

    chart.rows = [(group.name, [cell(group, colour) for colour in colours]) for group in groups]
    return chart


def _lanes(bars: list[Block], sideways: bool) -> list[Lane]:
    lanes: list[Lane] = []
    for box, colour in sorted(bars, key=lambda bar: bar.box.x1):
        if not lanes or box.centre[0] > lanes[-1].right:
            lanes.append(Lane(box.x1, box.x2, []))
        lanes[-1].parts.append(Part(colour, *((box.y1, box.y2) if sideways else (box.y2, box.y1))))
    for lane in lanes:
        lane.parts.sort(key=lambda part: part.start if sideways else -part.start)
    return lanes


def _share_a_base(lanes: list[Lane]) -> bool:
    edges = [[edge for part in lane.parts for edge in (part.start, part.end)] for lane in lanes]
    return any(
        sum(any(abs(edge - base) <= 2 for edge in own) for own in edges) >= 0.8 * len(lanes)
        for base in edges[0] + edges[-1]
    )


def _lies_on(bar: Box, label: Label, reach: float) -> bool:
    is_in_line = bar.x1 < label.x < bar.x2
    return is_in_line and distance(bar, label.x, label.y) - label.box.height / 2 < reach


def _printed(
    canvas: Canvas, bars: list[Block], labels: list[Label]
) -> tuple[dict[int, Label], float]:
    """Each bar's number, and the worth of a pixel; 0 if too few numbers agree on one."""
    near = [
        (distance(bar.box, label.x, label.y), index, order, label.number)
        for index, bar in enumerate(bars)
        for order, label in enumerate(labels)
        if label.number and _lies_on(bar.box, label, 1.2 * canvas.unit)
    ]

    def agreeing(scale: float) -> dict[int, int]:
        return pair_off(
            (cost, index, order)
            for cost, index, order, number in near
            if abs(abs(number.value) - scale * bars[index].box.height)
            <= min(number.step / 2, 0.05 * abs(number.value)) + _ERROR * scale
        )

    longest = sorted(near, key=lambda offer: -bars[offer[1]].box.height)[:12]
    scales = [abs(number.value) / bars[index].box.height for _, index, _, number in longest]
    scale = max(scales, key=lambda scale: len(agreeing(scale)), default=0)
    pairs = agreeing(scale)
    distinct = len({labels[order].text for order in pairs.values()})
    if distinct < min(_FEWEST_PRINTED, len(bars)) or len(pairs) < 0.6 * len(bars):
        return {}, 0
    return {index: labels[order] for index, order in pairs.items()}, scale


def _name_by_headings(
    chart: Chart, canvas: Canvas, first: Group, colours: Sequence[Colour | None]
) -> None:
    """In place of a legend, each series may have a heading over its part of the first bar."""
    lane, unit = first.lanes[0], canvas.unit
    spans = {part.colour: (part.start, part.end) for part in lane.parts}
    left, right = lane.parts[0].start, lane.parts[-1].end
    above = canvas.within(Box(left - 2 * unit, lane.left - 1.6 * unit, right + 2 * unit, lane.left))
    cuts = [(a.end + b.start) / 2 for a, b in pairwise(lane.parts)]
    heads: dict[Colour, list[Label]] = {}
    lowest = middle(label.y for label in above) if above else 0
    for label in above:
        is_several = sum(label.box.x1 + unit < cut < label.box.x2 - unit for cut in cuts)
        for part in canvas.words(label) if is_several else [label]:
            if not part.number and label.y > lowest - unit:
                owner = lane.parts[sum(cut < part.x for cut in cuts)].colour
                heads.setdefault(owner, []).append(part)
    if len(heads) == len(spans) == len(colours):
        chart.series = [joined(heads[c]).text if c in heads else hex_of(c) for c in colours if c]
        chart.labels += [part for parts in heads.values() for part in parts]
        chart.doubts = []
