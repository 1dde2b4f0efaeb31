"""Finds numbered axes among the labels, and turns places along them into values."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from foveal.extract.charts.canvas import Canvas, Label, middle
from foveal.extract.charts.palette import commonest, contrast
from foveal.geometry import enclosing
from foveal.imaging.arrays import runs
from foveal.schema.base import Box

FEWEST_TICKS = 3
_MOST_MISSES = 3
_POWER_OF_TEN = re.compile(r"10\^?(-?\d{1,2})")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−–°", "0123456789---0", " ")
_RUN_OF_NUMBERS = re.compile(r"(?:-?\$?\d[\d.,]*[%kKM]? )+-?\$?\d[\d.,]*[%kKM]?")
_MAY_BE_TICK = re.compile(r".{0,4}\d|[Oo]$")
_ROUND = re.compile(r"\d\.[05]0+e")
_FACTOR = re.compile(r"(?:[1l]e|[x×]10\^?)(-?\d{1,2})")

Tick = tuple[Label, float]


@dataclass(frozen=True)
class Axis:
    """Runs down its canvas: a level axis is found on the turned one."""

    labels: tuple[Label, ...]
    values: tuple[float, ...]
    logarithmic: bool
    slope: float
    offset: float
    error: float = 2.0
    """In pixels. It falls once the labels are tied to gridlines or tick marks."""

    @classmethod
    def through(cls, ticks: Sequence[Tick], logarithmic: bool) -> "Axis":
        labels, values = zip(*ticks, strict=True)
        return cls(labels, values, logarithmic, 1, 0).refitted([(t.y, v) for t, v in ticks])

    def refitted(self, points: Sequence[tuple[float, float]]) -> "Axis":
        places, values = np.array(points).T
        slope, offset = np.polyfit(places, np.log10(values) if self.logarithmic else values, 1)
        return replace(self, slope=float(slope), offset=float(offset))

    def value(self, place: float) -> float:
        level = self.slope * place + self.offset
        return float(10 ** min(level, 300)) if self.logarithmic else level

    def place(self, value: float) -> float:
        return ((math.log10(value) if self.logarithmic else value) - self.offset) / self.slope

    def spread(self, place: float, pixels: float) -> float:
        """What `pixels` are worth at a place."""
        return abs(self.value(place + pixels / 2) - self.value(place - pixels / 2))

    @property
    def places(self) -> list[float]:
        return [self.place(value) for value in self.values]

    @property
    def step(self) -> float:
        return middle(b - a for a, b in pairwise(self.places))

    @property
    def box(self) -> Box:
        return enclosing(label.box for label in self.labels)

    @property
    def unit(self) -> str:
        units = Counter(label.number.unit for label in self.labels if label.number)
        return units.most_common(1)[0][0] if units else ""

    @property
    def is_regular(self) -> bool:
        """Ticks go in equal round steps, which a column of data does not."""
        if self.logarithmic:
            is_round = [_ROUND.match(f"{v:e}") or math.log2(v).is_integer() for v in self.values]
            return all(is_round)
        steps = np.abs(np.diff(self.values))
        counts = steps / steps.min()
        first = 2 * self.values[0] / steps.min()
        if len(self.values) == FEWEST_TICKS and abs(first - round(first)) > 0.02:
            return False
        even = np.abs(counts - counts.round()) < 0.02
        return bool(even.mean() > 0.7 and counts.max() < 4.5 and (counts < 1.5).mean() >= 0.5)


def find_axes(canvas: Canvas) -> list[Axis]:
    """Every aligned run of numbers whose places follow their values, the longest first."""
    ticks = [(label, label.number.value) for label in _numbers(canvas) if label.number]
    edges: list[Callable[[Label], float]] = [lambda label: label.x]
    if not canvas.sideways:
        edges += [lambda label: label.box.x2, lambda label: label.box.x1]
    columns = {
        tuple(sorted(column, key=lambda tick: tick[0].y)): None
        for edge in edges
        for column in _aligned(ticks, edge, 0.3 * canvas.unit)
    }
    found = [axis for column in columns for axis in _axes_in(canvas, column)]
    kept, used = [], set[Label]()
    for axis in sorted(found, key=lambda axis: (-len(axis.labels), axis.logarithmic)):
        if used.isdisjoint(axis.labels):
            kept.append(_with_factor(canvas, axis))
            used.update(axis.labels)
    return kept


def _numbers(canvas: Canvas) -> Iterator[Label]:
    for label in canvas.labels:
        if not _MAY_BE_TICK.match(label.text):
            continue
        if power := _POWER_OF_TEN.fullmatch(label.text.translate(_RAISED)):
            if _ends_raised(canvas, label):
                yield replace(label, text=f"1e{power[1]}")
                continue
        elif canvas.sideways and not label.number and _RUN_OF_NUMBERS.fullmatch(label.text):
            yield from canvas.words(label)
        # A tick mark is read as a dash, and a lone zero as a letter.
        text = re.sub("^[Oo]$", "0", label.text.rstrip(" -–—"))
        yield label if text == label.text else replace(label, text=text)


def _ends_raised(canvas: Canvas, label: Label) -> bool:
    """OCR reads 10² as 102. Only the height of the last digit tells them apart."""
    pixels = canvas.upright.crop(canvas.upright_box(label.box))
    strength = contrast(pixels, commonest(pixels))
    ink = strength > 0.45 * strength.max()
    glyphs = [np.flatnonzero(ink[:, a:b].any(1)) for a, b in runs(ink.any(0))]
    tall = [rows for rows in glyphs if len(rows) > 0.17 * len(ink)]
    return len(tall) > 1 and tall[0][-1] - tall[-1][-1] > 0.25 * len(tall[0])


def _aligned(ticks: list[Tick], edge: Callable[[Label], float], slack: float) -> list[list[Tick]]:
    columns: list[list[Tick]] = []
    last = -math.inf
    for place, index in sorted((edge(label), index) for index, (label, _) in enumerate(ticks)):
        if place - last > slack:
            columns.append([])
        columns[-1].append(ticks[index])
        last = place
    return [column for column in columns if len(column) >= FEWEST_TICKS]


def _axes_in(canvas: Canvas, column: Sequence[Tick]) -> Iterator[Axis]:
    # Values rise up the page and to the right. Line numbers and rankings go the other way.
    rising = list(column if canvas.sideways else reversed(column))
    for logarithmic in (False, True):
        start = 0
        while start <= len(rising) - FEWEST_TICKS:
            tries = (_follow(rising, start, start + n, logarithmic, canvas.unit) for n in (1, 2))
            run = max(tries, key=len)
            if len(run) >= FEWEST_TICKS and (not logarithmic or run[-1][1] >= 8 * run[0][1]):
                run = _with_lost_minus(rising[:start], run, canvas.unit) if not logarithmic else run
                yield Axis.through(sorted(run, key=lambda tick: tick[0].y), logarithmic)
            start += max(len(run) - 2, 1)


def _follow(
    ticks: list[Tick], first: int, second: int, logarithmic: bool, unit: float
) -> list[Tick]:
    """The ticks that lie on the line through two of them."""
    level: Callable[[float], float] = math.log10 if logarithmic else float
    run, misses = [ticks[first], ticks[second]], 0
    (origin, low), (label, high) = run
    if high <= low or (logarithmic and low <= 0) or abs(label.y - origin.y) < 0.5 * unit:
        return []
    for index in range(second + 1, len(ticks)):
        (last, high), (label, value) = run[-1], ticks[index]
        fits = False
        if value > high and abs(label.y - last.y) >= 0.5 * unit:
            reach = (level(value) - level(low)) / (level(high) - level(low))
            miss = abs(origin.y + reach * (last.y - origin.y) - label.y)
            fits = reach < 4.5 and miss <= 0.1 * unit * (1 + reach)
        if fits:
            run.append(ticks[index])
        misses = 0 if fits else misses + 1
        if misses > _MOST_MISSES:
            break
    return run


def _with_lost_minus(before: list[Tick], run: list[Tick], unit: float) -> list[Tick]:
    """OCR drops a thin minus sign now and then."""
    (first, low), (last, high) = run[0], run[-1]
    pixels = (last.y - first.y) / (high - low)
    lost = [
        (label, -abs(value))
        for label, value in before[-10:]
        if -abs(value) < low and abs(first.y - (abs(value) + low) * pixels - label.y) < 0.2 * unit
    ]
    return [*{value: (label, value) for label, value in lost}.values(), *run]


def _with_factor(canvas: Canvas, axis: Axis) -> Axis:
    """Plotting programs write a shared factor, such as 1e6, once at the axis's end."""
    x1, y1, x2, y2 = axis.box
    reach = axis.step + 2 * canvas.unit
    ends = (y2 - 2 * canvas.unit, y2 + reach) if canvas.sideways else (y1 - reach, y1)
    for label in canvas.within(Box(x1, ends[0], x2 + 2.5 * canvas.unit, ends[1])):
        factor = _FACTOR.fullmatch(label.text.translate(_RAISED))
        if factor and not axis.logarithmic:
            values = [value * 10.0 ** int(factor[1]) for value in axis.values]
            return Axis.through(list(zip(axis.labels, values, strict=True)), False)
    return axis
