"""Sums up a long series: its ends, its extremes and its trend."""

from collections.abc import Sequence

import numpy as np

from foveal.schema.base import SeriesPoint, SeriesSummary, Trend

_MIN_POINTS = 3
_MIN_SHIFT = 0.3
"""The share of its range by which a series must shift to be rising or falling."""


def summarise(name: str, points: Sequence[SeriesPoint], tolerance: float) -> SeriesSummary | None:
    """Return the summary of the points, which are in order, or None if they are too few."""
    if len(points) < _MIN_POINTS:
        return None
    values = [float(point.value) for point in points]
    return SeriesSummary(
        series=name,
        first=points[0],
        last=points[-1],
        lowest=points[int(np.argmin(values))],
        highest=points[int(np.argmax(values))],
        trend=_trend(values, tolerance),
    )


def _trend(values: Sequence[float], tolerance: float) -> Trend:
    """Compare the first third with the last, by their medians, which a spike does not move."""
    if np.ptp(values) <= 2 * tolerance:
        return "flat"
    third = max(len(values) // 3, 1)
    shift = np.median(values[-third:]) - np.median(values[:third])
    usual_range = np.ptp(np.percentile(values, [5, 95]))
    if abs(shift) <= max(_MIN_SHIFT * usual_range, tolerance):
        return "none"
    return "rising" if shift > 0 else "falling"
