"""Sets aside the tick labels of charts, which line up as cells do and stand beside legends."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from foveal.extract.tables.fragments import Fragment, em_of, extent_of
from foveal.geometry import grown, holds
from foveal.imaging.grouping import grouped
from foveal.schema.base import Box

_TICK = re.compile(r"[$€£¥]?([-−]?\d[\d,]*(?:\.\d+)?) ?([^\d\s]{0,5})")
_FEWEST_TICKS = 3
_UNEVEN = 0.12
# In ems.
_FLUSH, _LOWEST_LABELS = 0.6, 2.8


def without_plots(fragments: Sequence[Fragment]) -> list[Fragment]:
    """Return the fragments that lie neither in a plot nor on its axes."""
    ticks = [fragment for fragment in fragments if _TICK.fullmatch(fragment.text)]
    if len(ticks) < _FEWEST_TICKS:
        return list(fragments)
    em, plots = em_of(ticks), list[Box]()
    for axis in _scales(ticks, em, side=2):
        if plot := _plot_beside(axis, fragments, em):
            plots.append(plot)
    if not plots:
        return list(fragments)
    # A second axis stands at the right, and is as high as the first.
    for box in map(extent_of, _scales(ticks, em, side=0)):
        if any(_is_second_axis(box, plot, em) for plot in plots):
            plots.append(grown(box, em / 4))
    return [p for p in fragments if not any(holds(plot, p.x, p.y) for plot in plots)]


def _scales(ticks: list[Fragment], em: float, side: int) -> Iterator[list[Fragment]]:
    """Yield each run of evenly spaced numbers that fall from the top, flush on one side."""
    ordered = sorted(ticks, key=lambda tick: tick.box[side])
    for column in grouped(ordered, lambda first, p: p.box[side] - first.box[side] < _FLUSH * em):
        run: list[Fragment] = []
        for tick in sorted(column, key=lambda tick: tick.y):
            if run and not (_falls(run[-1], tick) and _is_even([p.y for p in (*run[-2:], tick)])):
                yield from [run] if len(run) >= _FEWEST_TICKS else []
                run = []
            run.append(tick)
        yield from [run] if len(run) >= _FEWEST_TICKS else []


def _falls(upper: Fragment, lower: Fragment) -> bool:
    """Return whether the lower number is smaller, or in another unit, as 500 B is under 1 kB."""
    (high, high_unit), (low, low_unit) = (
        _TICK.findall(tick.text.replace("−", "-").replace(",", ""))[0] for tick in (upper, lower)
    )
    return high_unit != low_unit or float(low) < float(high)


def _is_even(positions: list[float]) -> bool:
    steps = [after - before for before, after in pairwise(positions)]
    return max(steps) - min(steps) <= _UNEVEN * max(steps) + 1


def _plot_beside(axis: list[Fragment], fragments: Sequence[Fragment], em: float) -> Box | None:
    """Return the plot that an axis and a row of labels enclose, unless cells fill that space."""
    box, foot = extent_of(axis), axis[-1].y
    under = sorted(
        (p for p in fragments if p.x > box.x2 and em / 2 < p.y - foot < _LOWEST_LABELS * em),
        key=lambda fragment: fragment.x,
    )
    labels = [p for p in under if abs(p.y - under[0].y) < em / 2]
    if len(labels) < _FEWEST_TICKS:
        return None
    step = median(b.x - a.x for a, b in pairwise(labels[:5]))
    count = next(
        (n for n, (a, b) in enumerate(pairwise(labels), 1) if abs(b.x - a.x - step) > 0.2 * step),
        len(labels),
    )
    plot = grown(extent_of([*axis, *labels[:count]]), em / 4)
    inside = [p for p in fragments if box.x2 < p.x < plot.x2 and plot.y1 < p.y < foot + em / 2]
    in_rows = sum(any(abs(p.y - tick.y) < em / 3 for p in inside) for tick in axis)
    return plot if count >= _FEWEST_TICKS and 2 * in_rows < len(axis) else None


def _is_second_axis(box: Box, plot: Box, em: float) -> bool:
    is_as_high = abs(box.y1 - plot.y1) < em and 0 < plot.y2 - box.y2 < (_LOWEST_LABELS + 1) * em
    return is_as_high and -em < box.x1 - plot.x2 < plot.width / 3
