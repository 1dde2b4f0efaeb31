"""Groups bars by category, and gives each group its label."""

from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_high

from foveal.extract.charts.bar_segments import Bar
from foveal.extract.charts.canvas import Canvas, ChartLabel, greedy_match
from foveal.extract.charts.categories import Categories
from foveal.extract.charts.category_scale import fit_scale
from foveal.extract.charts.chart_data import ChartCell


@dataclass
class BarGroup:
    """The bars of one category."""

    x: float
    """Its middle, with room for any bars that it lacks."""
    bars: list[Bar]
    name: ChartCell = field(default_factory=ChartCell)

    def offset(self, x: float) -> float:
        """Return how far a label at `x` is off its middle, with or without that room."""
        return min(abs(self.x - x), abs(_middle(self.bars) - x))


def _middle(bars: list[Bar]) -> float:
    return (bars[0].left + bars[-1].right) / 2


def group_bars(bars: list[Bar]) -> list[BarGroup]:
    """Group the bars by category.

    Within a group, colours differ and repeat in order, and gaps are narrower.
    """
    colours = [bar.segments[0].colour for bar in bars]
    gaps = [after.left - bar.right for bar, after in pairwise(bars)]
    close = min(gaps, default=0) + max(2.5, 0.1 * bars[0].width)
    changes = [a != b for (a, b), gap in zip(pairwise(colours), gaps, strict=True) if gap <= close]
    repeats = len(set(colours)) <= 0.7 * len(bars) and sum(changes) >= 0.8 * len(changes)
    if not (gaps and repeats and max(gaps) > close):
        return [BarGroup(bar.x, [bar]) for bar in bars]
    cuts = [0, *(n + 1 for n, gap in enumerate(gaps) if gap > close), len(bars)]
    fullest = max((colours[a:b] for a, b in pairwise(cuts)), key=lambda run: len(set(run)))
    order = list(dict.fromkeys([*fullest, *colours]))
    stride = bars[0].width + max(min(gaps), 0)
    groups: list[BarGroup] = []
    is_packed = False
    for index, (bar, colour) in enumerate(zip(bars, colours, strict=True)):
        # Where the middle of its group would be, whichever of its neighbours are missing.
        x = bar.x - (order.index(colour) - (len(order) - 1) / 2) * stride
        is_packed |= index not in cuts and abs(x - groups[-1].x) > 0.7 * stride
        if not groups or abs(x - groups[-1].x) > 0.5 * len(order) * stride:
            groups.append(BarGroup(x, []))
        groups[-1].bars.append(bar)
    if is_packed and all(len(set(colours[a:b])) == b - a for a, b in pairwise(cuts)):
        return [BarGroup(_middle(bars[a:b]), bars[a:b]) for a, b in pairwise(cuts)]
    return groups


def name_groups(canvas: Canvas, groups: list[BarGroup], categories: Categories) -> list[BarGroup]:
    """Give each group its category label. A label between the bars gets an empty group."""
    labels = categories.labels
    positions = [label.y if canvas.is_transposed else label.x for label in labels]
    widest = max(bar.width for group in groups for bar in group.bars)
    pitch = min((abs(b.x - a.x) for a, b in pairwise(groups)), default=2 * widest)
    if categories.rotated and labels:
        shifts = [min((group.x - x for group in groups), key=abs) for x in positions]
        if len(labels) == len(groups):
            shifts = [group.x - x for group, x in zip(groups, positions, strict=True)]
        positions = [x + median_high(shifts) for x in positions]
    tolerance = min(0.45 * pitch, max(canvas.em, 0.15 * pitch))
    pairs = greedy_match(
        (group.offset(x), index, order)
        for index, group in enumerate(groups)
        for order, x in enumerate(positions)
        if group.offset(x) < tolerance
    )
    scale = fit_scale(labels, positions)
    if scale and len(pairs) < 0.8 * len(labels):
        pairs = {}  # The labels are a scale, as under a histogram.
    for index, group in enumerate(groups):
        if index in pairs:
            group.name = ChartCell.from_label(labels[pairs[index]])
        elif scale:
            group.name = ChartCell(scale.name_near(group.x, pitch), "measured")
    if len(pairs) >= 0.7 * len(groups):
        groups = groups + [
            BarGroup(x, [], ChartCell.from_label(label))
            for order, (label, x) in enumerate(zip(labels, positions, strict=True))
            if order not in pairs.values() and all(abs(x - g.x) > 0.7 * pitch for g in groups)
        ]
    return sorted(groups, key=lambda group: group.x)


def name_lone_group(
    canvas: Canvas, bars: list[Bar], categories: Categories
) -> list[BarGroup] | None:
    """Name bars of different colours that share one label, or have none. None if they are not such.

    Each takes the words at its end if all have some. Otherwise they are one category.
    """
    if len(categories.labels) > 1 or not 1 < len({b.segments[0].colour for b in bars}) == len(bars):
        return None
    names = [_words_at_end(canvas, bar) for bar in bars]
    if all(names):
        named = zip(bars, filter(None, names), strict=True)
        return [BarGroup(bar.x, [bar], ChartCell.from_label(name)) for bar, name in named]
    shared = [BarGroup(_middle(bars), bars, ChartCell.from_label(n)) for n in categories.labels]
    is_close = all(after.left - bar.right < 0.5 * bar.width for bar, after in pairwise(bars))
    return shared if shared and is_close else None


def _words_at_end(canvas: Canvas, bar: Bar) -> ChartLabel | None:
    end, reach = bar.segments[-1].end, canvas.em
    words = (n for n in canvas.labels if bar.left < n.x < bar.right and not n.number)
    return next((n for n in words if n.box.y1 - reach < end < n.box.y2 + reach), None)
