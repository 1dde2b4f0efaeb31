"""Maps positions along a category axis to numbers, times or dates, where its labels are such."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from difflib import SequenceMatcher

import numpy as np

from foveal.extract.charts.canvas import ChartLabel, Floats
from foveal.extract.charts.numbers import rounded

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_TIME_STEPS = (
    *(unit * count for unit in (1, _MINUTE) for count in (1, 2, 5, 10, 15, 20, 30)),
    *(_HOUR * count for count in (1, 2, 3, 4, 6, 12)),
    *(_DAY * count for count in (1, 7)),
)
_CLOCKS = "%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p", "%I %p"
_DIAL, _ON_THE_HOUR = "%I:%M", re.compile(r"(?::00)? [AP]M$")
_DATES = "%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%m/%d", "%d/%m", "%m-%d", "%b %d", "%d %b"
_FORMATS = *_CLOCKS, *_DATES, "%m/%d %H:%M", "%m-%d %H:%M", "%Y-%m-%d %H:%M"
_MAY_BE_TIME = re.compile(r"\d[:/-]\d|\d [A-Z][A-Za-z]{1,2}$|^[A-Z][a-z]{2} \d\d?$")
_HALF_DAY = re.compile(r" ?([ap])\.?m\.?$", re.I)
_EPOCH = datetime(1900, 1, 1)
_YEARS = range(1500, 2200)
_MIN_LABELS, _MIN_AGREEING = 3, 0.7
_MAX_OFFSET = 3
"""How many pixels a label may stand from its place on the scale."""


@dataclass(frozen=True)
class CategoryScale:
    """A linear map from x to a number, or to seconds."""

    slope: float
    offset: float
    ticks: tuple[float, ...]
    """The values of the labels that agree with it."""
    time_format: str = ""
    unit: str = ""
    half_days: tuple[str, str] = "AM", "PM"

    def value(self, x: float) -> float:
        return self.slope * x + self.offset

    def position(self, value: float) -> float:
        return (value - self.offset) / self.slope

    @property
    def label_step(self) -> float:
        return float(np.abs(np.diff(self.ticks)).min())

    @property
    def least_step(self) -> float:
        """The finest step that can be named: a day among dates, and a year among years."""
        if self.time_format:
            return _DAY if self.time_format in _DATES else 1
        return float(all(tick.is_integer() and int(tick) in _YEARS for tick in self.ticks))

    def steps(self, min_pixels: float) -> list[float]:
        """Return the labels' step, then the round ones that divide it, down to `min_pixels`."""
        whole = self.label_step
        power = 10.0 ** math.floor(math.log10(whole))
        decimal = [count * power / 10**n for n in range(4) for count in (1, 2, 5)]
        finer = [
            step
            for step in (_TIME_STEPS if self.time_format else decimal)
            if max(min_pixels * abs(self.slope), self.least_step) <= step < 0.9 * whole
            if abs(whole / step - round(whole / step)) < 1e-6
        ]
        return [whole, *sorted(finer, reverse=True)]

    def misread_tick(self, label: ChartLabel, x: float) -> str:
        """Return the tick that belongs at `x`, if the label there is a garbled one. Else ""."""
        step, reach = self.label_step, _MAX_OFFSET * abs(self.slope)
        due = self.ticks[0] + round((self.value(x) - self.ticks[0]) / step) * step
        if abs(due - self.value(x)) > reach or np.isclose(self.ticks, due, 0, step / 2).any():
            return ""
        name = self.name(due, step)
        # A sure label that is quite unlike it says something else, such as the date at midnight.
        is_alike = SequenceMatcher(None, name, label.text).ratio() > 0.7
        return name if not label.confident or (is_alike and self.time_format) else ""

    def name_near(self, x: float, pitch: float) -> str:
        """Name the place of a bar by the roundest value there. Bars stand `pitch` apart."""
        value, pixel = self.value(x), abs(self.slope)
        for step in self.steps(1):
            nearest = self.ticks[0] + round((value - self.ticks[0]) / step) * step
            if step < 1.2 * pitch * pixel and abs(nearest - value) <= _MAX_OFFSET / 2 * pixel:
                return self.name(nearest, step)
        return self.name(value, self.least_step or 2 * pixel)

    def name(self, value: float, step: float) -> str:
        """Write a value as the labels are written, finely enough to tell those `step` apart."""
        if not self.time_format:
            return f"{rounded(value, step)} {self.unit}".strip()
        layout = self.time_format.replace("%I %p", "%I:%M %p")
        if step % _MINUTE and "%S" not in layout:
            layout = layout.replace("%M", "%M:%S")
        grain = 1 if "%S" in layout else _MINUTE if "%M" in layout else _DAY
        seconds = round(value / grain) * grain
        text = (_EPOCH + timedelta(seconds=seconds)).strftime(layout)
        text = text.removeprefix("0") if "%I" in layout else text
        return text[:-2] + self.half_days[text.endswith("PM")] if "%p" in layout else text


def fit_scale(labels: Sequence[ChartLabel], xs: Sequence[float]) -> CategoryScale | None:
    """Return the scale that most of the labels at `xs` lie on, or None."""
    best = None
    for time_format, unit, values in _readings(labels):
        known = [(x, value) for x, value in zip(xs, values, strict=True) if value is not None]
        if len(known) < _MIN_LABELS:
            continue
        positions, numbers = np.array(known).T
        agrees = _on_one_line(positions, numbers)
        fewest = max(_MIN_LABELS, _MIN_AGREEING * len(labels), len(best.ticks) + 1 if best else 0)
        if len(set(numbers[agrees])) == agrees.sum() >= fewest:
            slope, offset = np.polyfit(positions[agrees], numbers[agrees], 1).tolist()
            best = CategoryScale(slope, offset, tuple(numbers[agrees].tolist()), time_format, unit)
    if best and (half := _HALF_DAY.search(labels[0].text)):
        first, rest = half[1], half[0].strip()[1:]
        morning, evening = "AP" if first.isupper() else "ap"
        return replace(best, half_days=(morning + rest, evening + rest))
    return best


def are_garbled_times(labels: Sequence[ChartLabel]) -> bool:
    """Return whether labels that fit no scale are times of day, many of them misread."""
    clocks = [label for label in labels if re.search(r"\d:\d\d", label.text)]
    shapes = {re.sub(r"\d+", "0", label.text) for label in labels}
    return len(clocks) >= 0.3 * len(labels) and len(shapes) > max(0.5 * len(labels), 2)


def _readings(labels: Sequence[ChartLabel]) -> Iterator[tuple[str, str, list[float | None]]]:
    """Yield each way to read the labels: a time format or a unit, and their values."""
    numbers = [label.number for label in labels]
    units = {number.unit for number in numbers if number and number.value}
    if len(units) == 1:
        yield "", units.pop(), [number.value if number else None for number in numbers]
    texts = [_HALF_DAY.sub(lambda half: f" {half[1].upper()}M", label.text) for label in labels]
    if sum(bool(_MAY_BE_TIME.search(text)) for text in texts) >= _MIN_LABELS:
        for time_format in _FORMATS:
            yield time_format, "", _seconds(texts, time_format)
        # Some axes say AM or PM only on the hour.
        yield _DIAL, "", _seconds([_ON_THE_HOUR.sub(":00", text) for text in texts], _DIAL)


def _seconds(texts: Sequence[str], time_format: str) -> list[float | None]:
    """Return each text as seconds, counting on past midnight or the new year."""
    year = "" if "%Y" in time_format else f"{_EPOCH.year} "
    period = _DAY if time_format in _CLOCKS else _DAY // 2 if time_format == _DIAL else 365 * _DAY
    found: list[float | None] = [None] * len(texts)
    last = -math.inf
    for index, text in enumerate(texts):
        with suppress(ValueError):
            moment = datetime.strptime(year + text, "%Y " * bool(year) + time_format)
            seconds = (moment - _EPOCH).total_seconds()
            if year and seconds < last - period / 4:
                seconds += period * math.ceil((last - seconds) / period)
            found[index] = last = seconds
    return found


def _on_one_line(xs: Floats, values: Floats) -> Floats:
    """Return which points lie on the line of the median slope."""
    apart = max(len(xs) // 3, 1)
    slope = np.median((values[apart:] - values[:-apart]) / np.maximum(xs[apart:] - xs[:-apart], 1))
    offsets = values - slope * xs
    return np.asarray(np.abs(offsets - np.median(offsets)) < _MAX_OFFSET * abs(slope))
