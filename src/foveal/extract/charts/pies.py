"""Reads pie and doughnut charts: names each slice and gives its percentage."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from foveal.extract.charts.canvas import Canvas, ChartLabel, greedy_match
from foveal.extract.charts.categories import join_labels
from foveal.extract.charts.chart_data import ChartCell, ChartData
from foveal.extract.charts.circles import Disc, PieSlice, find_slices
from foveal.extract.charts.legend import LegendEntry, find_legend, match_legend, without_bullet
from foveal.extract.charts.legend_by_colour import completed_legend
from foveal.extract.charts.numbers import Number, parse_number
from foveal.geometry import distance, enclosing, grown, holds
from foveal.imaging.colour import hex_of
from foveal.schema.base import Box

_PERCENT = re.compile(r"\(?(\d+(?:[.,]\d+)?\s?%)\)?")
_AMOUNT = re.compile(r"(?:^|[\s:(]+)([$€£]?\d[\d,. ]*[kKMB]?)\)?$")
_MATCH_REWARD = 60
"""What naming a slice takes off the cost, in squared text heights of distance."""
_MAX_SLICES = 40
_LARGE = 3.5
"""A radius, in text heights, that no icon has."""
_MAX_DEVIATION = 0.7
"""Percentage points by which a slice may differ from its label, beyond rounding."""


class _SliceLabel(NamedTuple):
    """A label, split into its name and its number."""

    label: ChartLabel
    name: str
    number: Number | None


def read_pie(canvas: Canvas, disc: Disc) -> ChartData | None:
    """Return the pie chart that the disc is, or None if it has no slices."""
    slices = find_slices(canvas, disc)
    if not 0 < len(slices) <= _MAX_SLICES:
        return None
    legend = _legend(canvas, disc, slices)
    near = _slice_labels(canvas, disc, [entry.box for entry in legend.values()])
    listed = {index: _parse_label(entry.name) for index, entry in legend.items()}
    total = _total([*near, *listed.values()], slices)
    # Beside a full legend, mere words nearby are a title or a note.
    names = [c for c in near if c.name and (c.number or len(legend) < len(slices))]
    named = _assign(names, disc, slices, total, canvas.em)
    unnamed = _assign([c for c in near if not c.name], disc, slices, total, canvas.em)
    error = 100 * 1.5 / (math.tau * 0.7 * disc.radius) + 0.1
    chart = ChartData("pie", disc.box, ["Percent"], unit="%")
    chart.category_colours = [piece.colour for piece in slices]
    for index, piece in enumerate(slices):
        own = [found[index] for found in (listed, named, unnamed) if index in found]
        value = ChartCell.measured(100 * piece.share, error)
        for label, _, number in own:
            if number and abs(total - 100) < 3 and _agrees(number, piece, total):
                value = ChartCell.printed(number, label.confident)
        name = ChartCell(hex_of(piece.colour))
        if own and own[0].name:
            counts = own[0].number and _agrees(own[0].number, piece, total)
            is_value = counts or (own[0].number and own[0].number.unit == "%")
            text = own[0].name if is_value else without_bullet(own[0].label.text)
            name = ChartCell(text, confident=own[0].label.confident)
        chart.rows.append((name, [value]))
    used = [caption.label for found in (listed, named, unnamed) for caption in found.values()]
    chart.labels += [*used, *(replace(entry.name, box=entry.box) for entry in legend.values())]
    around = (caption.label.box for caption in named.values() if not legend)
    chart.box = enclosing([disc.box, *around])
    with_name = len({*listed, *named})
    if with_name < len(slices):
        chart.warnings.append("a slice whose name was not found goes by its colour")
    printed = sum(cell.origin == "printed" for cell in chart.values)
    is_named = with_name >= 0.75 * len(slices) and (with_name > 2 or len(legend) == 2)
    chart.certain = is_named or printed >= max(2, len(slices) / 2)
    is_panel = canvas.panel_title and len(slices) > 2 and disc.radius > _LARGE * canvas.em
    if is_panel and not (chart.certain or canvas.asked):
        chart.abstain("the names of its slices could not be read")
        chart.certain = True
    return chart


def _legend(canvas: Canvas, disc: Disc, slices: Sequence[PieSlice]) -> dict[int, LegendEntry]:
    """Return each slice's legend entry, if the entries line up, unlike bullets around the rim."""
    colours, plot = [piece.colour for piece in slices], grown(disc.box, 2)
    outside = [
        entry
        for entry in completed_legend(canvas, plot, colours, find_legend(canvas, disc.box))
        if math.dist(entry.swatch.centre, (disc.x, disc.y)) > disc.radius + 0.3 * canvas.em
    ]
    entries = match_legend(colours, outside)
    centres = [entry.swatch.centre for entry in entries.values()]
    in_line = [
        sum(min(abs(x - other[0]), abs(y - other[1])) < 0.15 * canvas.em for other in centres) > 1
        for x, y in centres
    ]
    return entries if sum(in_line) >= max(0.6 * len(slices), 2) else {}


def _parse_label(label: ChartLabel) -> _SliceLabel:
    """Split a label into its name and its percentage or amount."""
    found = _PERCENT.search(label.text) or _AMOUNT.search(label.text)
    rest = f"{label.text[: found.start()]} {label.text[found.end() :]}" if found else label.text
    name = without_bullet(" ".join(rest.split())).strip(" ,:;-–")
    return _SliceLabel(label, name, parse_number(found[1]) if found else None)


def _slice_labels(canvas: Canvas, disc: Disc, taken: Sequence[Box]) -> list[_SliceLabel]:
    """Return the labels in and around the disc, each with the lines that continue it."""
    em = canvas.em
    blocks: list[list[ChartLabel]] = []
    for label in sorted(canvas.within(grown(disc.box, 12 * em)), key=lambda label: label.y):
        reach = distance(label.box, disc.x, disc.y) - disc.radius
        in_legend = any(holds(box, label.x, label.y) for box in taken)
        if reach > 0.6 * disc.radius + 6 * em or in_legend or not without_bullet(label.text):
            continue
        block = next((block for block in blocks if _continues(block, label)), None)
        if block:
            block.append(label)
            block.sort(key=lambda part: (round((part.y - label.y) / (0.8 * em)), part.x))
        elif len(label.text) > 1 or label.confident:
            blocks.append([label])
    near = sorted(map(join_labels, blocks), key=lambda label: distance(label.box, disc.x, disc.y))
    return [_parse_label(label) for label in near[: 2 * _MAX_SLICES]]


def _continues(block: list[ChartLabel], label: ChartLabel) -> bool:
    """Return whether the label is the next word or line of the block."""
    last, box = block[-1].box, label.box
    height = min(last.height, box.height)
    has_value = [any("%" in part.text for part in parts) for parts in (block, [label])]
    if all(has_value):
        return False
    if abs(label.y - last.centre[1]) < 0.3 * height:
        return max(box.x1 - last.x2, last.x1 - box.x2) < 0.5 * height
    offsets = (box.x1 - last.x1, box.x2 - last.x2, label.x - last.centre[0])
    closes = has_value[0] and bool(_parse_label(join_labels(block)).name) and "%" in block[-1].text
    is_next = label.y - last.centre[1] < 1.15 * height and not closes
    return is_next and min(map(abs, offsets)) < 0.7 * height


def _total(captions: Sequence[_SliceLabel], slices: Sequence[PieSlice]) -> float:
    """Return what the printed numbers add up to, if proportional to the slices, or else 100."""
    numbers = [caption.number for caption in captions if caption.number]

    def support(total: float) -> int:
        return sum(any(_agrees(number, piece, total) for number in numbers) for piece in slices)

    totals = [n.value / piece.share for n in numbers[:30] for piece in slices[:30] if n.value > 0]
    best = max([100.0, sum(n.value for n in numbers) or 100.0, *totals], key=support)
    return best if support(best) >= max(0.75 * len(slices), support(100) + 2) else 100


def _agrees(number: Number, piece: PieSlice, total: float) -> bool:
    """Return whether a printed number is the slice's share of `total`."""
    return abs(number.value - piece.share * total) <= number.step + _MAX_DEVIATION * total / 100


def _assign(
    captions: list[_SliceLabel], disc: Disc, slices: Sequence[PieSlice], total: float, em: float
) -> dict[int, _SliceLabel]:
    """Match labels to slices, by distance and by value."""
    costs = {}
    for order, (label, _, number) in enumerate(captions):
        depth = math.hypot(label.x - disc.x, label.y - disc.y) / disc.radius
        for index, piece in enumerate(slices):
            away = distance(label.box, *disc.point(piece.start + piece.share / 2)) / em
            turn = (disc.turn_of(label.x, label.y) - piece.start) % 1
            if 0.2 < depth < 1 and turn < piece.share:
                away = min(away, 1.5 * abs(turn / piece.share - 0.5) + 0.5)
            is_near = away < 2.5 + 0.3 * disc.radius / em and depth > 0.2
            if number and (is_near or number.unit == "%") and _agrees(number, piece, total):
                residual = abs(number.value - piece.share * total)
                points = 100 * (residual + 3 * max(residual - number.step / 2, 0)) / total
                costs[index, order] = away + 5 * points - 10 * _MATCH_REWARD
            elif is_near:
                # Squared, so that leader lines which do not cross cost least.
                costs[index, order] = away**2 - _MATCH_REWARD
    return {index: captions[order] for index, order in _cheapest_pairs(costs).items()}


def _cheapest_pairs(costs: dict[tuple[int, int], float]) -> dict[int, int]:
    """Match greedily, then swap partners wherever that lowers the total cost."""
    pairs = greedy_match((cost, *pair) for pair, cost in costs.items())
    for one, partner in 3 * list(costs):
        displaced = next((key for key, value in pairs.items() if value == partner), one)
        changed = {key: value for key, value in pairs.items() if key != displaced} | {one: partner}
        free = [b for a, b in costs if a == displaced != one and b not in changed.values()]
        if free:
            changed[displaced] = min(free, key=lambda other: costs[displaced, other])
        if sum(costs[pair] for pair in changed.items()) < sum(costs[p] for p in pairs.items()):
            pairs = changed
    return pairs
