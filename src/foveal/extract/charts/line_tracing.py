"""Traces a line through the pixels of its colour, and finds its height at a given x."""

from dataclasses import dataclass

import numpy as np

from foveal.extract.charts.canvas import Floats
from foveal.imaging.arrays import Mask
from foveal.schema.base import Box

_LOOK_BACK = 48
_JUMP_COST = 0.12
"""The cost of jumping one pixel up or down, in columns of line."""
_MAX_RUNS = 8
"""For each column, on average. A line has one."""
_MAX_RESIDUAL = 0.9
"""How many pixels a stretch may deviate from straight."""


@dataclass(frozen=True, eq=False)
class Trace:
    """The points of one line, from left to right."""

    xs: Floats
    ys: Floats
    halves: Floats
    """Half the height of the stroke in each column."""

    @property
    def outline(self) -> tuple[Floats, Floats]:
        """The highest and lowest that the line's middle gets in each column."""
        reach = np.maximum(self.halves - max(np.percentile(self.halves, 20), 1), 0)
        return self.ys - reach, self.ys + reach

    @property
    def is_stepped(self) -> bool:
        """Whether it only runs level or jumps, as the outline of a histogram does."""
        rises = np.abs(np.diff(self.ys))
        jumps = rises > 2
        is_alone = ~(np.r_[False, jumps[:-1]] & np.r_[jumps[1:], False])
        return bool(jumps.sum() > 3 and rises[jumps & is_alone].sum() > 0.7 * rises.sum())

    @property
    def box(self) -> Box:
        return Box(*map(float, (self.xs[0], self.ys.min(), self.xs[-1], self.ys.max())))

    @property
    def end(self) -> tuple[float, float]:
        """The line's last point."""
        return float(self.xs[-1]), float(np.median(self.ys[-3:]))

    def without_ends_in(self, is_text: Mask) -> "Trace":
        """Return the line without the pieces at its ends that lie in text, such as its name."""
        pieces = np.split(np.arange(len(self.xs)), np.flatnonzero(np.diff(self.xs) > 2) + 1)
        own = [piece for piece in pieces if not is_text[piece].all()] or pieces
        kept = slice(own[0][0], own[-1][-1] + 1)
        return Trace(self.xs[kept], self.ys[kept], self.halves[kept])

    def height_at(self, x: float, reach: float) -> tuple[float, float]:
        """Return the height at `x` and its error, both in pixels.

        A line bends at its points, so straight stretches are fitted to meet there. That sees
        through dashes, markers and other lines. They are halved until the line is that straight.
        """
        while reach >= 3:
            near = np.abs(self.xs - x) <= reach
            if near.sum() < 4:
                break
            height, residual, slope = _fit_hinge(self.xs[near] - x, self.ys[near])
            if residual <= _MAX_RESIDUAL * (1 if reach > 8 else 1.6):
                return height, 0.5 + residual + 0.7 * slope
            reach /= 2
        nearest = self.ys[np.argsort(np.abs(self.xs - x))[:4]]
        return float(np.interp(x, self.xs, self.ys)), 1 + float(np.ptp(nearest))

    def gap_at(self, x: float) -> float:
        """Return the distance from `x` to the nearest column where the line was found."""
        return float(np.abs(self.xs - x).min())

    def touches(self, other: "Trace") -> Mask:
        """Return which points touch `other`."""
        beside = [np.interp(self.xs + step, other.xs, other.ys) for step in (-2.5, 0, 2.5)]
        low, high = np.min(beside, axis=0) - 2.5, np.max(beside, axis=0) + 2.5
        within = (self.xs > other.xs[0] - 6) & (self.xs < other.xs[-1] + 6)
        return np.asarray(within & (self.ys >= low) & (self.ys <= high))


def trace(mask: Mask, left: float, top: float) -> Trace | None:
    """Find the longest path from left to right that seldom jumps, by dynamic programming.

    The mask starts at `left`, `top`.
    """
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    # Counted down each column in turn, with a spare row between columns, a run is consecutive.
    places = np.sort(columns * (len(mask) + 1) + rows)
    starts = np.flatnonzero(np.diff(places, prepend=-2) > 1)
    if not 4 <= len(starts) <= _MAX_RUNS * mask.shape[1]:
        return None
    xs, tops = np.divmod(places[starts], len(mask) + 1)
    halves = np.diff(starts, append=len(places)) / 2
    ys, firsts = tops + halves, np.searchsorted(xs, xs).tolist()
    uppers, lowers = tops.tolist(), (ys + halves).tolist()
    scores, before, leader, best = [1.0] * len(xs), [-1] * len(xs), 0, 0
    for index, first in enumerate(firsts):
        if not first:
            continue
        if index == first:
            leader = best
        # Nearly always, a run touches the end of the best path so far, and no search is needed.
        touches = uppers[index] <= lowers[leader] and uppers[leader] <= lowers[index]
        if touches and first - leader < _LOOK_BACK:
            scores[index], before[index] = scores[leader] + 1, leader
        else:
            past = slice(max(first - _LOOK_BACK, 0), first)
            jumps = np.abs(ys[past] - ys[index]) - halves[past] + 0.5 * xs[past]
            jumps = np.maximum(jumps - (halves[index] + 0.5 * xs[index]), 0)
            candidates = np.array(scores[past]) - _JUMP_COST * jumps
            if candidates[at := int(candidates.argmax())] > 0:
                scores[index], before[index] = float(candidates[at]) + 1, past.start + at
        if scores[index] > scores[best]:
            best = index
    path = [best]
    while before[path[-1]] >= 0:
        path.append(before[path[-1]])
    return Trace(xs[path[::-1]] + left + 0.5, ys[path[::-1]] + top, halves[path[::-1]])


def _fit_hinge(xs: Floats, ys: Floats) -> tuple[float, float, float]:
    """Fit two straight stretches that meet at x = 0; return height, residual and steeper slope."""
    sides = [np.minimum(xs, 0), np.maximum(xs, 0)]
    # A side with too few points to show a slope of its own continues the other.
    bends = min((xs < -2).sum(), (xs > 2).sum()) >= 3
    terms = np.column_stack([np.ones_like(xs), *(sides if bends else [xs])])
    weights = np.ones_like(xs)
    for _ in range(4):
        weighted = terms.T * weights
        fit = np.linalg.solve(weighted @ terms + 1e-9 * np.eye(terms.shape[1]), weighted @ ys)
        slopes = np.abs(np.where(xs < 0, fit[1], fit[-1]))
        residuals = np.abs(terms @ fit - ys) / np.hypot(1, slopes)
        weights = 1 / np.maximum(residuals, 0.4) ** 2
    residual = float(np.sort(residuals)[int(0.8 * len(xs))])
    return float(fit[0]), residual, float(slopes.max())
