"""Sums up a long series: its ends, its extremes, its peaks and its trend."""

import math
from collections.abc import Sequence

import numpy as np

from foveal.schema.base import SeriesPoint, SeriesSummary, Trend

_MIN_POINTS, _MIN_PROMINENCE = 3, 0.4
_MIN_SHIFT = 0.3
"""The share of its range by which a series must shift to be rising or falling."""


def summarise(name: str, points: Sequence[SeriesPoint], tolerance: float) -> SeriesSummary | None:
    """Return the summary of the points, which are in order, or None if they are too few."""
    if len(points) < _MIN_POINTS:
        return None
    values = [float(point.value) for point in points]
    prominence = max(_MIN_PROMINENCE * float(np.ptp(values)), 3 * tolerance) or math.inf
    return SeriesSummary(
        series=name,
        first=points[0],
        last=points[-1],
        lowest=points[int(np.argmin(values))],
        highest=points[int(np.argmax(values))],
        peaks=tuple(points[at] for at in find_peaks(values, prominence)),
        trend=_trend(values, tolerance),
    )


def find_peaks(values: Sequence[float], prominence: float) -> list[int]:
    """Return the indexes of the highs from which the values fall by `prominence` on both sides."""
    peaks, low, high = [], values[0], None
    for index, value in enumerate(values):
        if high is None:
            low = min(low, value)
            high = index if value - low >= prominence else None
        elif value > values[high]:
            high = index
        elif values[high] - value >= prominence:
            peaks.append(high)
            low, high = value, None
    return peaks


def _trend(values: Sequence[float], tolerance: float) -> Trend:
    """Compare the first third with the last, by their medians, which a spike does not move."""
    if np.ptp(values) <= 2 * tolerance:
        return "flat"
    third = max(len(values) // 3, 1)
    shift = np.median(values[-third:]) - np.median(values[:third])
    usual_range = np.ptp(np.percentile(values, [5, 95]))
    # A series that ends on the other side of where it began has swung, and has no trend.
    is_contradicted = math.copysign(1, shift) * (values[-1] - values[0]) < -tolerance
    if is_contradicted or abs(shift) <= max(_MIN_SHIFT * usual_range, tolerance):
        return "none"
    return "rising" if shift > 0 else "falling"
