"""Turns ink into a web of short, straight hops, each priced by how much bare paper it crosses.

Solid lines, dashes, crossings and the gaps that labels leave are then all one thing: a cheap run
of hops that turns little.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.binarize import UNIT, Points, Sheet, disc, sample
from foveal.geometry import grown
from foveal.imaging.arrays import square
from foveal.schema.base import Box

Indexes = NDArray[np.intp]
Numbers = NDArray[np.float64]

_SPACING = 5
_LONGEST_HOP = 32
_LONGEST_DASH = UNIT
_MOST_POINTS = 20_000
_MOST_AT_LABEL = 60
_BATCH = 128
_SHARPEST_TURN = np.radians(112)
_DEAREST_HOP = 2.2
_DEAREST_STEP = 3.0


@dataclass(eq=False)
class Web:
    points: Points
    starts: Indexes
    """The point that each hop leaves from, in rising order."""
    ends: Indexes
    headings: Numbers
    lengths: Numbers
    prices: Numbers
    is_inked: NDArray[np.bool_]

    @cached_property
    def _first(self) -> Indexes:
        return np.searchsorted(self.starts, np.arange(len(self.points) + 1))

    def leaving(self, point: int) -> Indexes:
        return np.arange(self._first[point], self._first[point + 1])

    @cached_property
    def onward(self) -> tuple[list[int], list[int], list[float]]:
        """The hops that can follow each hop: where its share of the other two lists starts,
        the hops, and their prices with the turn included.
        """
        counts = np.diff(self._first)[self.ends]
        offsets = counts.cumsum() - counts
        last = np.repeat(np.arange(len(counts)), counts)
        following = np.arange(len(last)) + (self._first[self.ends] - offsets)[last]
        turns = np.abs((self.headings[following] - self.headings[last] + np.pi) % math.tau - np.pi)
        bends = np.where(turns < _SHARPEST_TURN, np.minimum(2.5 * turns**2, 1.3 * turns), np.inf)
        # A corner that the ink itself takes says little against a route.
        inked = np.where(self.is_inked[following] & self.is_inked[last], bends, np.inf)
        forced = np.nan_to_num(np.minimum.reduceat(inked, offsets), posinf=0)
        prices = np.maximum(bends - 0.8 * forced[last], 0.2 * bends) + self.prices[following]
        kept = prices < _DEAREST_STEP
        shares = np.searchsorted(last[kept], np.arange(len(counts) + 1))
        return shares.tolist(), following[kept].tolist(), prices[kept].tolist()


def weave(sheet: Sheet, labels: list[Box]) -> Web | None:
    """None if there is too much ink for a drawing of lines."""
    points = _spread_points(sheet)
    if len(points) > _MOST_POINTS:
        return None
    _, marks, stats, _ = cv2.connectedComponentsWithStats(sheet.ink)
    extents = np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
    is_dash = extents[sample(marks, points)] < _LONGEST_DASH
    pairs = np.unique(np.concatenate([_close_pairs(points), *_across(points, labels)]), axis=0)
    prices, is_inked = _price(sheet, points[pairs], is_dash[pairs])
    kept = prices < _DEAREST_HOP
    hops = np.concatenate([pairs[kept], pairs[kept, ::-1]])
    order = np.argsort(hops[:, 0], kind="stable")
    starts, ends = hops[order].T
    x, y = (points[ends] - points[starts]).T
    prices, is_inked = np.tile(prices[kept], 2)[order], np.tile(is_inked[kept], 2)[order]
    return Web(points, starts, ends, np.arctan2(y, x), np.hypot(x, y), prices, is_inked)


def _spread_points(sheet: Sheet) -> Points:
    """Points along the middle of the ink, `_SPACING` apart, in rising y."""
    depth = cv2.GaussianBlur(sheet.ink * np.uint8(255), (0, 0), 1.6)
    # What remains of an outline hugs its node.
    apart = cv2.dilate((sheet.owners > 0).astype(np.uint8), disc(1)) == 0
    ys, xs = np.nonzero((sheet.ink & apart)[1:-1, 1:-1])
    ys, xs = ys + 1, xs + 1
    here = depth[ys, xs]
    across = (here >= depth[ys, xs - 1]) & (here >= depth[ys, xs + 1])
    down = (here >= depth[ys - 1, xs]) & (here >= depth[ys + 1, xs])
    ridge = np.flatnonzero((across | down) & (here > 25))
    ridge = ridge[np.argsort(255 - here[ridge], kind="stable")]
    taken, around = np.pad(np.zeros_like(sheet.ink), _SPACING), disc(_SPACING)
    points = []
    for x, y in zip(xs[ridge].tolist(), ys[ridge].tolist(), strict=True):
        if not taken[y + _SPACING, x + _SPACING]:
            taken[y : y + 2 * _SPACING + 1, x : x + 2 * _SPACING + 1] |= around
            points.append((y, x))
            if len(points) > _MOST_POINTS:
                break
    return np.array(sorted(points), float).reshape(-1, 2)[:, ::-1]


def _close_pairs(points: Points) -> Indexes:
    pairs = [np.empty((0, 2), np.intp)]
    for start in range(0, len(points), _BATCH):
        some = points[start : start + _BATCH]
        stop = np.searchsorted(points[:, 1], some[-1, 1] + _LONGEST_HOP, "right")
        apart = np.linalg.norm(some[:, None] - points[None, start:stop], axis=2)
        pairs.append(np.argwhere(np.triu(apart <= _LONGEST_HOP, 1)) + start)
    return np.concatenate(pairs)


def _across(points: Points, labels: list[Box]) -> list[Indexes]:
    """The pairs of points around each label, however wide it is."""

    def within(box: Box) -> NDArray[np.bool_]:
        return np.asarray(((points >= box[:2]) & (points <= box[2:])).all(1))

    rims = [np.flatnonzero(within(grown(box, UNIT * 0.6)))[:_MOST_AT_LABEL] for box in labels]
    return [rim[np.transpose(np.triu_indices(len(rim), 1))] for rim in rims]


def _price(
    sheet: Sheet, hops: Points, on_dash: NDArray[np.bool_]
) -> tuple[Numbers, NDArray[np.bool_]]:
    steps = np.linspace(0, 1, 24)[None, :, None]
    along = hops[:, :1] + steps * (hops[:, 1:] - hops[:, :1])
    lengths = np.linalg.norm(hops[:, 1] - hops[:, 0], axis=1)
    bare = sample(cv2.dilate(sheet.ink, square(3)), along) == 0
    hidden = bare & (sample(sheet.written, along) > 0)
    gap = (bare & ~hidden).mean(1) * lengths
    dashes = on_dash.sum(1)
    rate = np.array([0.12, 0.02, 0.002])[dashes]
    prices = gap * rate + (np.maximum(gap - UNIT / 2, 0) / 10) ** 2
    prices += hidden.any(1) * 0.25 + hidden.mean(1) * lengths * 0.003 + (dashes == 1) * 0.15
    prices += (sample(sheet.framed, along).mean(1) > 0.8) * lengths * 0.02
    prices[sample(sheet.owners, along).any(1)] = np.inf
    return prices + 0.002, ~bare.any(1)
