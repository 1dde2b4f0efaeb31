"""Reads the minimum, maximum, mean and last value that a legend prints beside a series' name."""

import re
from typing import NamedTuple

import numpy as np

from foveal.extract.charts.canvas import Canvas, ChartLabel, Floats
from foveal.extract.charts.units import parse_together, unit_size

_STATISTICS = {
    "min": "min", "max": "max", "avg": "mean", "mean": "mean", "average": "mean",
    "last": "last", "current": "last",
}  # fmt: skip
_INLINE = re.compile(rf"\b({'|'.join(_STATISTICS)}) ?\*?: ?(-?[\d.,]+(?: ?[^\s\d:]+(?!\S))?)", re.I)
_SLACK = 0.03
"""A share of the value. Ticks in binary units are rounded by about as much."""


class LegendValues(NamedTuple):
    """What a legend says of one series, in the base unit."""

    min: float | None = None
    max: float | None = None
    mean: float | None = None
    last: float | None = None

    @property
    def is_empty(self) -> bool:
        return all(value is None for value in self)

    def agree_with(self, values: Floats, error: float) -> bool:
        """Return whether a line's values, column by column, can be those of this series."""
        low, high = np.percentile(values, [2, 98])
        slack = error + _SLACK * max(abs(low), abs(high))
        # A part of the line may be hidden, so it need not reach the printed extremes.
        return bool(
            (self.min is None or low >= self.min - slack)
            and (self.max is None or high <= self.max + slack)
            and (self.mean is None or abs(values.mean() - self.mean) <= slack + (high - low) / 3)
            and (self.last is None or low - slack <= self.last <= high + slack + (high - low))
        )


def values_beside(canvas: Canvas, name: ChartLabel) -> LegendValues:
    """Return the statistics in the name's row: under their headings, or written as "Max: 7"."""
    row = [
        label
        for label in canvas.labels
        if abs(label.y - name.y) < 0.4 * name.box.height and label.box.x2 > name.box.x1
    ]
    row.sort(key=lambda label: label.x)
    texts: dict[str, str] = {}
    for label in row:
        pairs = _INLINE.findall(label.text)
        if label.number and (heading := _heading_over(canvas, label)):
            pairs = [(heading, label.text)]
        elif not pairs and label.box.x1 > name.box.x2 and label.text[:1].isalpha():
            break  # The next entry.
        for word, text in pairs:
            texts.setdefault(_STATISTICS[word.lower()], text)
    numbers = zip(texts, parse_together(list(texts.values())), strict=True)
    return LegendValues(**{key: n.value * unit_size(n.unit) for key, n in numbers if n})


def without_statistics(name: str) -> str:
    """Return a series' name without the statistics that follow it."""
    return _INLINE.sub("", name).strip() or name


def _heading_over(canvas: Canvas, cell: ChartLabel) -> str:
    above = [
        label
        for label in canvas.labels
        if label.y < cell.y and label.box.x1 < cell.box.x2 and cell.box.x1 < label.box.x2
        if not label.number
    ]
    nearest = max(above, key=lambda label: label.y, default=None)
    word = nearest.text.rstrip(" *").lower() if nearest else ""
    return word if word in _STATISTICS else ""
