"""Finds the points of lines that have more of them than their axis has labels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foveal.extract.charts.canvas import Floats
from foveal.extract.charts.category_scale import CategoryScale
from foveal.extract.charts.line_tracing import Trace

_MIN_PITCH, _MIN_FITTED_PITCH = 1.9, 3.5
"""In pixels between points."""
_MAX_FITTED = 300
_MAX_MISFIT, _MAX_NOISE = 0.5, 1.3
"""By how many pixels, on average, a line drawn through the points may miss the traced one."""
_STEEP = 4
"""A slope, in pixels down for one across."""
_MAX_SHIFT, _TIP_ERROR = 2, 2.5
"""In pixels: how far sideways a flank may be off, and how far up the tip of a spike."""


class Samples(NamedTuple):
    """A line's heights and their errors, in pixels. A height is NaN where it was not seen."""

    ys: Floats
    errors: Floats


class DensePoints(NamedTuple):
    names: list[str]
    xs: Floats
    lines: list[Samples]


def dense_points(scale: CategoryScale, lines: Sequence[Trace], em: float) -> DensePoints | None:
    """Return the lines' points, or None if the labels' places are all that they have.

    They lie at the widest round step at which straight strokes redraw the lines. If there is none,
    the points are about as close as the pixels, and each is the line's extreme around its place.
    """
    steps = scale.steps(_MIN_PITCH)
    fits = []
    for step in steps:
        values, xs = _grid(scale, step, lines, em)
        if 1 < len(xs) <= _MAX_FITTED and step >= _MIN_FITTED_PITCH * abs(scale.slope):
            fitted = [_fit_polyline(line, xs, em) for line in lines]
            fits.append((step, values, xs, fitted, max(misfit for _, misfit in fitted)))
    least = min((fit[-1] for fit in fits), default=math.inf)
    for index, (step, values, xs, fitted, misfit) in enumerate(fits):
        # Where finer steps fit no better, what is left is the noise of compression.
        finer = min((fit[-1] for fit in fits[index + 1 : index + 3]), default=0)
        is_noise = misfit < _MAX_NOISE and finer > 0.85 * misfit
        is_last = step == steps[-1] == scale.least_step
        if is_last or is_noise or misfit <= min(1.25 * least + 0.1, _MAX_MISFIT):
            if step == steps[0] and len(values) <= len(scale.ticks):
                return None
            return DensePoints(_names(scale, values, step), xs, [found for found, _ in fitted])
    values, xs = _grid(scale, steps[-1], lines, em)
    if len(steps) == 1 or len(xs) < 2:
        return None
    return DensePoints(_names(scale, values, steps[-1]), xs, [_thin(line, xs) for line in lines])


def _grid(
    scale: CategoryScale, step: float, lines: Sequence[Trace], em: float
) -> tuple[Floats, Floats]:
    """Return the values and places of the multiples of `step` along the lines, and of the ends."""
    left, right = min(line.xs[0] for line in lines), max(line.xs[-1] for line in lines)
    pitch, origin = step / abs(scale.slope), scale.position(scale.ticks[0])
    slack = min(0.7 * pitch, 0.3 * em)
    first, last = (left - slack - origin) / pitch, (right + slack - origin) / pitch
    xs = origin + pitch * np.arange(math.ceil(first), math.floor(last) + 1)
    if len(xs) and scale.least_step < abs(scale.slope) * em:
        before = [left] if xs[0] - left > 0.5 * em else []
        xs = np.r_[before, xs, [right] if right - xs[-1] > 0.5 * em else []]
    return scale.slope * xs + scale.offset, xs


def _names(scale: CategoryScale, values: Floats, step: float) -> list[str]:
    """Name the points. An end between two steps is written as finely as its pixels allow."""
    counts = (values - scale.ticks[0]) / step
    finest = scale.steps(_MIN_PITCH)[-1]
    return [
        scale.name(value, step)
        if abs(count - round(count)) < 1e-3
        else scale.name(round(value / finest) * finest, finest)
        for value, count in zip(values.tolist(), counts.tolist(), strict=True)
    ]


def _fit_polyline(line: Trace, xs: Floats, em: float) -> tuple[Samples, float]:
    """Fit straight strokes that meet at `xs`. Also return their mean distance from the line."""
    count = len(xs)
    at = np.clip(np.searchsorted(xs, line.xs) - 1, 0, count - 2)
    share = (line.xs - xs[at]) / np.diff(xs)[at]
    prior, weights = np.interp(xs, line.xs, line.ys), np.ones(len(at))
    # The weak prior settles the points that no pixel of the line is near.
    stiffness = 1e-3

    def gathered(before: Floats, after: Floats) -> Floats:
        return np.add(
            np.bincount(at, before, count), np.bincount(at + 1, after, count), dtype=float
        )

    for _ in range(3):
        near, far = weights * (1 - share), weights * share
        ys = _solve_tridiagonal(
            gathered(near * (1 - share), far * share) + stiffness,
            np.bincount(at, near * share, count - 1).astype(float),
            gathered(near * line.ys, far * line.ys) + stiffness * prior,
        )
        slopes = np.diff(ys) / np.diff(xs)
        offsets = np.abs(ys[at] + share * np.diff(ys)[at] - line.ys)
        misses = offsets / np.hypot(1, slopes[at])
        weights = 1 / np.maximum(misses, 0.5) ** 2
    support = gathered(1 - share, share)
    local = gathered((1 - share) * offsets, share * offsets) / np.maximum(support, 1)
    steepness = np.abs(np.r_[slopes[0], slopes] + np.r_[slopes, slopes[-1]]) / 2
    errors = 0.5 + np.abs(local) + (0.7 + min(misses.mean(), 1)) * steepness
    # Steep flanks meet far from where they should if they are a little off, so a tip is measured.
    highs, lows = _extremes_around(line, xs)
    before, after = np.r_[0, slopes], np.r_[slopes, 0]
    is_tip = (before * after < 0) & (np.abs(before - after) > 2 * _STEEP)
    tips = np.where(after > 0, highs, lows)
    is_tip &= np.abs(tips - ys) < _MAX_SHIFT * np.abs(before - after)
    ys, errors = np.where(is_tip, tips, ys), np.where(is_tip, _TIP_ERROR, errors)
    ys[_gaps(line, xs) > min(0.5 * em, max(0.5 * np.diff(xs).max(), 2))] = np.nan
    # A lone spike hardly moves the mean, and must not be smoothed away.
    spike = max(np.nanmin([*ys, math.inf]) - highs.min(), lows.max() - np.nanmax([*ys, 0]))
    return Samples(ys, errors), float(misses.mean()) + _MAX_NOISE * (spike > 0.4 * em)


def _solve_tridiagonal(diagonal: Floats, beside: Floats, right: Floats) -> Floats:
    """Solve a symmetric tridiagonal system by the Thomas algorithm."""
    pivots, links, found = diagonal.tolist(), beside.tolist(), right.tolist()
    for row, link in enumerate(links):
        pivots[row + 1] -= link * link / pivots[row]
        found[row + 1] -= link * found[row] / pivots[row]
    found[-1] /= pivots[-1]
    for row in reversed(range(len(links))):
        found[row] = (found[row] - links[row] * found[row + 1]) / pivots[row]
    return np.array(found)


def _extremes_around(line: Trace, xs: Floats) -> tuple[Floats, Floats]:
    """Return the highest and the lowest that the line gets in the columns nearest to each x."""
    nearest = np.searchsorted((xs[1:] + xs[:-1]) / 2, line.xs)
    tops, bottoms = line.outline
    highs = np.interp(xs, line.xs, line.ys)
    lows = highs.copy()
    np.minimum.at(highs, nearest, tops)
    np.maximum.at(lows, nearest, bottoms)
    return highs, lows


def _thin(line: Trace, xs: Floats) -> Samples:
    """Return the line's height at each x, or that of a peak or dip that is nearest to this x."""
    ys = np.interp(xs, line.xs, line.ys)
    highs, lows = _extremes_around(line, xs)
    around = np.pad(highs, 1, "edge"), np.pad(lows, 1, "edge")
    is_peak = (highs <= around[0][:-2]) & (highs <= around[0][2:])
    is_dip = (lows >= around[1][:-2]) & (lows >= around[1][2:])
    ys = np.where(is_peak, highs, np.where(is_dip, lows, ys))
    ys[_gaps(line, xs) > max(np.diff(xs).min(), 3)] = np.nan
    beside = [np.interp(xs + shift, line.xs, line.ys) for shift in (-_MAX_SHIFT, _MAX_SHIFT)]
    on_flank = np.abs(np.subtract(beside, ys)).max(0) + 1
    return Samples(ys, np.maximum(np.where(is_peak | is_dip, 0, on_flank), _TIP_ERROR))


def _gaps(line: Trace, xs: Floats) -> Floats:
    """Return the distance from each x to the nearest column where the line was found."""
    after = np.clip(np.searchsorted(line.xs, xs), 1, len(line.xs) - 1)
    return np.asarray(np.minimum(np.abs(line.xs[after] - xs), np.abs(line.xs[after - 1] - xs)))
