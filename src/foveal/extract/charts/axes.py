"""Finds numeric axes among the labels, and maps positions along them to values."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_high

import numpy as np

from foveal.extract.charts.canvas import Canvas, ChartLabel, Floats
from foveal.extract.charts.numbers import Number
from foveal.extract.charts.units import parse_together, unit_size, unrounded
from foveal.geometry import enclosing, grown, moved
from foveal.imaging.arrays import runs
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.imaging.components import bounding_box
from foveal.schema.base import Box

MIN_TICKS = 3
_MAX_MISSES = 3
_POWER_OF_TEN = re.compile(r"10\^?(-?\d{0,2})")
_FROM_SUPERSCRIPT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−–°", "0123456789---0", " ")
_RUN_OF_NUMBERS = re.compile(r"(?:-?\$?\d[\d.,]*[%kKM]? )+-?\$?\d[\d.,]*[%kKM]?")
_VALUE_AND_TICK = re.compile(r"[\d.]+ ([\d.]+)")
_MAY_BE_TICK = re.compile(r".{0,4}\d|[Oo°]$")
_ROUND = re.compile(r"\d\.[05]0+e")
_FACTOR = re.compile(r"(?:[1l]e|[x×]10\^?)(-?\d{1,2})")

Tick = tuple[ChartLabel, float]


@dataclass(frozen=True)
class Axis:
    """A linear or log map from y to values. A horizontal axis is on the transposed canvas."""

    labels: tuple[ChartLabel, ...]
    values: tuple[float, ...]
    logarithmic: bool
    slope: float
    offset: float
    error: float = 2.0
    """In pixels. It falls once the labels are snapped to gridlines or tick marks."""
    unit: str = ""
    """That of the largest tick, in which all values are given."""

    @classmethod
    def fitted(cls, ticks: Sequence[Tick], logarithmic: bool) -> "Axis":
        """Return the least-squares axis through the ticks."""
        labels, values = zip(*ticks, strict=True)
        return cls(labels, values, logarithmic, 1, 0).refitted([(t.y, v) for t, v in ticks])

    def refitted(self, points: Sequence[tuple[float, float]]) -> "Axis":
        """Return the axis fitted to these pairs of position and value."""
        positions, values = np.array(points).T
        slope, offset = np.polyfit(positions, np.log10(values) if self.logarithmic else values, 1)
        return replace(self, slope=float(slope), offset=float(offset))

    def value(self, position: float) -> float:
        """Return the value at a position."""
        transform = self.slope * position + self.offset
        return float(10 ** min(transform, 300)) if self.logarithmic else transform

    def values_at(self, positions: Floats) -> Floats:
        """Return the value at each position."""
        transform = self.slope * positions + self.offset
        return 10 ** np.minimum(transform, 300) if self.logarithmic else transform

    def position(self, value: float) -> float:
        """Return the position of a value."""
        return ((math.log10(value) if self.logarithmic else value) - self.offset) / self.slope

    def value_span(self, position: float, pixels: float) -> float:
        """Return the range of values that `pixels` cover at a position."""
        return abs(self.value(position + pixels / 2) - self.value(position - pixels / 2))

    @property
    def positions(self) -> list[float]:
        """The fitted position of each tick."""
        return [self.position(value) for value in self.values]

    @property
    def step(self) -> float:
        """The median distance between ticks, in pixels."""
        return median_high(b - a for a, b in pairwise(self.positions))

    @property
    def box(self) -> Box:
        """The box around the tick labels."""
        return enclosing(label.box for label in self.labels)

    @property
    def is_regular(self) -> bool:
        """Whether the ticks go in equal round steps, which a column of data does not."""
        if self.logarithmic:
            is_round = [_ROUND.match(f"{v:e}") or math.log2(v).is_integer() for v in self.values]
            return all(is_round)
        steps = np.abs(np.diff(self.values))
        # One tick may have been added to mark a baseline or a target.
        if np.isclose(steps, np.median(steps)).sum() >= max(len(steps) - 2, 4):
            return True
        counts = steps / steps.min()
        first = 2 * self.values[0] / steps.min()
        if len(self.values) == MIN_TICKS and abs(first - round(first)) > 0.02:
            return False
        even = np.abs(counts - counts.round()) < 0.02
        return bool(even.mean() > 0.7 and counts.max() < 4.5 and (counts < 1.5).mean() >= 0.5)


def find_axes(canvas: Canvas) -> list[Axis]:
    """Find every aligned run of numbers whose positions follow their values, longest first."""
    by_card: dict[int, list[ChartLabel]] = {}
    for label in _tick_candidates(canvas):
        if label.number:
            by_card.setdefault(canvas.card_at(label.x, label.y), []).append(label)
    edges: list[Callable[[ChartLabel], float]] = [lambda label: label.x]
    if not canvas.is_transposed:
        edges += [lambda label: label.box.x2, lambda label: label.box.x1]
    columns = {
        tuple(sorted(column, key=lambda tick: tick.y)): None
        for edge in edges
        for own in by_card.values()
        for column in _aligned(own, edge, 0.3 * canvas.em)
    }
    found = [axis for column in columns for axis in _axes_in(canvas, column)]
    kept, used = [], set[ChartLabel]()
    for axis in sorted(found, key=lambda axis: (-len(axis.labels), axis.logarithmic)):
        if used.isdisjoint(axis.labels):
            kept.append(_with_factor(canvas, axis))
            used.update(axis.labels)
    return kept


def two_tick_axis(canvas: Canvas) -> Axis | None:
    """Return an axis of just two round numbers, which is too few but beside a known chart."""
    em = canvas.em
    sure = sorted((n for n in canvas.labels if n.number and n.confident), key=lambda label: label.y)
    for upper, lower in pairwise(sure):
        high, low = parse_together([upper.text, lower.text])
        if not (high and low and high.unit == low.unit and high.value > low.value):
            continue
        step = high.value - low.value
        is_round = _ROUND.match(f"{step:e}") and round(low.value / step, 6).is_integer()
        if is_round and abs(upper.box.x2 - lower.box.x2) < 0.3 * em < 0.2 * (lower.y - upper.y):
            axis = Axis.fitted([(upper, high.value), (lower, low.value)], False)
            return replace(axis, unit=high.unit)
    return None


def _tick_candidates(canvas: Canvas) -> Iterator[ChartLabel]:
    """Yield the labels that may be ticks, with common OCR errors corrected."""
    for label in canvas.labels:
        if not _MAY_BE_TICK.match(label.text):
            continue
        if power := _POWER_OF_TEN.fullmatch(label.text.translate(_FROM_SUPERSCRIPT)):
            if superscript := _superscript(canvas, label):
                # By itself it is read at full size, and far more surely.
                again = canvas.original.reread(grown(superscript, 0.3 * superscript.height))
                yield replace(label, text=f"1e{again.number.plain if again.number else power[1]}")
                continue
        elif canvas.is_transposed and not label.number and _RUN_OF_NUMBERS.fullmatch(label.text):
            yield from canvas.words(label)
        elif not label.number and (pair := _VALUE_AND_TICK.fullmatch(label.text)):
            # The last value of the plot at its left ran into it.
            start = label.box.x2 - label.box.width * len(pair[1]) / len(label.text)
            yield replace(label, text=pair[1], box=label.box._replace(x1=start))
        # A tick mark is read as a dash, and a lone zero as a letter.
        text = re.sub("^[Oo°]$", "0", label.text.rstrip(" -–—=·~_"))
        yield label if text == label.text else replace(label, text=text)


def _superscript(canvas: Canvas, label: ChartLabel) -> Box | None:
    """Return the box of the raised digits that follow "10", if any. OCR reads 10² as 102."""
    box = canvas.original.clip(canvas.orient(label.box))
    pixels = canvas.original.crop(box)
    contrast = colour_contrast(pixels, dominant_colour(pixels))
    ink = contrast > 0.45 * contrast.max()
    glyphs = [moved(bounding_box(ink[:, a:b].astype(np.uint8)), a, 0) for a, b in runs(ink.any(0))]
    tall = [glyph for glyph in glyphs if glyph.height > 0.17 * len(ink)]
    if len(tall) < 2 or tall[0].y2 - tall[-1].y2 <= 0.25 * tall[0].height:
        return None
    start = max(glyph.x2 for glyph in tall if tall[0].y2 - glyph.y2 <= 0.25 * tall[0].height)
    return moved(enclosing(g for g in glyphs if start <= g.x1 <= tall[-1].x1), box.x1, box.y1)


def _aligned(
    ticks: list[ChartLabel], edge: Callable[[ChartLabel], float], tolerance: float
) -> list[list[ChartLabel]]:
    """Group the ticks into columns that share an `edge`."""
    columns: list[list[ChartLabel]] = []
    last = -math.inf
    for position, index in sorted((edge(label), index) for index, label in enumerate(ticks)):
        if position - last > tolerance:
            columns.append([])
        columns[-1].append(ticks[index])
        last = position
    return [column for column in columns if len(column) >= MIN_TICKS]


def _axes_in(canvas: Canvas, column: Sequence[ChartLabel]) -> Iterator[Axis]:
    """Yield the linear and log axes that runs of the column's ticks fit."""
    # Values rise up the page and to the right. Line numbers and rankings go the other way.
    labels = list(column if canvas.is_transposed else reversed(column))
    parsed = zip(labels, parse_together([label.text for label in labels]), strict=True)
    numbers = {label: number for label, number in parsed if number}
    rising = _tick_values(numbers, canvas.em)
    for logarithmic in (False, True):
        start = 0
        while start <= len(rising) - MIN_TICKS:
            tries = (
                _collinear_ticks(rising, start, start + n, logarithmic, canvas.em) for n in (1, 2)
            )
            run = max(tries, key=len)
            if len(run) >= MIN_TICKS and (not logarithmic or run[-1][1] >= 8 * run[0][1]):
                run = _with_lost_minus(rising[:start], run, canvas.em) if not logarithmic else run
                unit = _unit_of([numbers[label] for label, _ in run])
                ticks = [(label, value / unit_size(unit)) for label, value in run]
                axis = Axis.fitted(sorted(ticks, key=lambda tick: tick[0].y), logarithmic)
                yield replace(axis, unit=unit)
            start += max(len(run) - 2, 1)


def _tick_values(numbers: dict[ChartLabel, Number], em: float) -> list[Tick]:
    """Return each tick with its value in the base unit, as it was before being rounded."""
    values = {label: n.value * unit_size(n.unit) for label, n in numbers.items()}
    stretches: list[list[ChartLabel]] = []
    for label in numbers:
        if not stretches or values[label] <= values[stretches[-1][-1]]:
            stretches.append([])
        stretches[-1].append(label)
    for run in (run for run in stretches if len(run) > MIN_TICKS):
        steps = np.diff([values[label] for label in run])
        is_even = np.ptp(np.diff([label.y for label in run])) < 0.25 * em
        if is_even and np.ptp(steps) > 1e-6 * steps[0]:
            exact = unrounded([numbers[label] for label in run])
            values.update(zip(run, exact or (), strict=False))
    return list(values.items())


def _unit_of(ticks: Sequence[Number]) -> str:
    """Return the unit of the largest tick if units change along the axis, else the commonest."""
    largest = max(ticks, key=lambda tick: abs(tick.value) * unit_size(tick.unit))
    if len({unit_size(tick.unit) for tick in ticks}) > 1 and largest.unit:
        return largest.unit
    return Counter(tick.unit for tick in ticks).most_common(1)[0][0]


def _collinear_ticks(
    ticks: list[Tick], first: int, second: int, logarithmic: bool, em: float
) -> list[Tick]:
    """Return the ticks that lie on the line through two of them."""
    transform: Callable[[float], float] = math.log10 if logarithmic else float
    run, misses = [ticks[first], ticks[second]], 0
    (origin, low), (label, high) = run
    if high <= low or (logarithmic and low <= 0) or abs(label.y - origin.y) < 0.5 * em:
        return []
    for index in range(second + 1, len(ticks)):
        (last, high), (label, value) = run[-1], ticks[index]
        fits = False
        if value > high and abs(label.y - last.y) >= 0.5 * em:
            extent = (transform(value) - transform(low)) / (transform(high) - transform(low))
            residual = abs(origin.y + extent * (last.y - origin.y) - label.y)
            fits = extent < 4.5 and residual <= 0.1 * em * (1 + extent)
        if fits:
            run.append(ticks[index])
        misses = 0 if fits else misses + 1
        if misses > _MAX_MISSES:
            break
    return run


def _with_lost_minus(before: list[Tick], run: list[Tick], em: float) -> list[Tick]:
    """Return the run with the earlier ticks that fit it if negated. OCR drops a thin minus sign."""
    (first, low), (last, high) = run[0], run[-1]
    pixels = (last.y - first.y) / (high - low)
    lost = [
        (label, -abs(value))
        for label, value in before[-10:]
        if -abs(value) < low and abs(first.y - (abs(value) + low) * pixels - label.y) < 0.2 * em
    ]
    return [*{value: (label, value) for label, value in lost}.values(), *run]


def _with_factor(canvas: Canvas, axis: Axis) -> Axis:
    """Return the axis scaled by a factor, such as 1e6, that is printed once at its end."""
    x1, y1, x2, y2 = axis.box
    extent = axis.step + 2 * canvas.em
    ends = (y2 - 2 * canvas.em, y2 + extent) if canvas.is_transposed else (y1 - extent, y1)
    for label in canvas.within(Box(x1, ends[0], x2 + 2.5 * canvas.em, ends[1])):
        factor = _FACTOR.fullmatch(label.text.translate(_FROM_SUPERSCRIPT))
        if factor and not axis.logarithmic:
            values = [value * 10.0 ** int(factor[1]) for value in axis.values]
            scaled = Axis.fitted(list(zip(axis.labels, values, strict=True)), False)
            return replace(scaled, unit=axis.unit)
    return axis
