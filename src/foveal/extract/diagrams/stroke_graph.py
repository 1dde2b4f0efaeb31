"""Turns ink into a graph of short, straight edges, whose cost is the background that they cross.

Solid lines, dashes, crossings and the gaps that labels leave are then all one thing: a cheap path
that turns little.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop, Points, disk, sample
from foveal.geometry import grown
from foveal.imaging.arrays import square
from foveal.imaging.components import find_contours
from foveal.schema.base import Box

Indexes = NDArray[np.intp]
Numbers = NDArray[np.float64]

_SPACING = 5
_LONGEST_EDGE = 32
_LONGEST_DASH = LINE_HEIGHT
_MAX_POINTS = 20_000
_MAX_AT_LABEL = 60
_BATCH = 128
_SHARPEST_TURN = np.radians(112)
_MAX_EDGE_COST = 2.2
_MAX_TRANSITION_COST = 3.0


@dataclass(eq=False)
class StrokeGraph:
    """Points on the strokes, and the directed edges between them as parallel arrays."""

    points: Points
    starts: Indexes
    """The point that each edge leaves from, in rising order."""
    ends: Indexes
    headings: Numbers
    lengths: Numbers
    costs: Numbers
    is_inked: NDArray[np.bool_]

    @cached_property
    def _first(self) -> Indexes:
        return np.searchsorted(self.starts, np.arange(len(self.points) + 1))

    def edges_from(self, point: int) -> Indexes:
        """Return the indexes of the edges that leave a point."""
        return np.arange(self._first[point], self._first[point + 1])

    @cached_property
    def transitions(self) -> tuple[list[int], list[int], list[float]]:
        """The edges that can follow each edge, as sparse rows: offsets, edges, costs with turns."""
        counts = np.diff(self._first)[self.ends]
        offsets = counts.cumsum() - counts
        last = np.repeat(np.arange(len(counts)), counts)
        following = np.arange(len(last)) + (self._first[self.ends] - offsets)[last]
        turns = np.abs((self.headings[following] - self.headings[last] + np.pi) % math.tau - np.pi)
        turn_costs = np.where(
            turns < _SHARPEST_TURN, np.minimum(2.5 * turns**2, 1.3 * turns), np.inf
        )
        # A corner that the ink itself takes says little against a path.
        inked = np.where(self.is_inked[following] & self.is_inked[last], turn_costs, np.inf)
        forced = np.nan_to_num(np.minimum.reduceat(inked, offsets), posinf=0)
        costs = (
            np.maximum(turn_costs - 0.8 * forced[last], 0.2 * turn_costs) + self.costs[following]
        )
        kept = costs < _MAX_TRANSITION_COST
        first = np.searchsorted(last[kept], np.arange(len(counts) + 1))
        return first.tolist(), following[kept].tolist(), costs[kept].tolist()


def build_stroke_graph(crop: BinarizedCrop, labels: list[Box]) -> StrokeGraph | None:
    """Return the stroke graph of a crop, or None if there is too much ink for a line drawing."""
    points = _ridge_points(crop)
    if len(points) > _MAX_POINTS:
        return None
    dashes = np.zeros_like(crop.ink)
    for outline in find_contours(crop.ink, holes=True):
        is_short = math.hypot(*cv2.boundingRect(outline)[2:]) < _LONGEST_DASH
        if is_short and cv2.contourArea(outline, oriented=True) <= 0:  # A hole turns the other way.
            cv2.drawContours(dashes, [outline], -1, (1,), cv2.FILLED)
    is_dash = sample(dashes, points) > 0
    pairs = np.concatenate([_close_pairs(points), *_pairs_across_labels(points, labels)])
    pairs = np.stack(np.divmod(np.unique(pairs @ (_MAX_POINTS, 1)), _MAX_POINTS), 1)
    costs, is_inked = _edge_costs(crop, points[pairs], is_dash[pairs])
    kept = costs < _MAX_EDGE_COST
    edges = np.concatenate([pairs[kept], pairs[kept, ::-1]])
    order = np.argsort(edges[:, 0], kind="stable")
    starts, ends = edges[order].T
    x, y = (points[ends] - points[starts]).T
    costs, is_inked = np.tile(costs[kept], 2)[order], np.tile(is_inked[kept], 2)[order]
    return StrokeGraph(points, starts, ends, np.arctan2(y, x), np.hypot(x, y), costs, is_inked)


def _ridge_points(crop: BinarizedCrop) -> Points:
    """Return points along the middle of the ink, `_SPACING` apart, in rising y."""
    depth = cv2.GaussianBlur(crop.ink * np.uint8(255), (0, 0), 1.6)
    # What remains of an outline hugs its node.
    apart = cv2.dilate((crop.node_ids > 0).astype(np.uint8), disk(1)) == 0
    apart[[0, -1]] = apart[:, [0, -1]] = False
    ys, xs = np.divmod(np.flatnonzero(crop.ink.view(bool) & apart), apart.shape[1])
    here = depth[ys, xs]
    across = (here >= depth[ys, xs - 1]) & (here >= depth[ys, xs + 1])
    down = (here >= depth[ys - 1, xs]) & (here >= depth[ys + 1, xs])
    ridge = np.flatnonzero((across | down) & (here > 25))
    ridge = ridge[np.argsort(255 - here[ridge], kind="stable")]
    taken, around = np.pad(np.zeros_like(crop.ink), _SPACING), disk(_SPACING)
    points = []
    for x, y in zip(xs[ridge].tolist(), ys[ridge].tolist(), strict=True):
        if not taken[y + _SPACING, x + _SPACING]:
            taken[y : y + 2 * _SPACING + 1, x : x + 2 * _SPACING + 1] |= around
            points.append((y, x))
            if len(points) > _MAX_POINTS:
                break
    return np.array(sorted(points), float).reshape(-1, 2)[:, ::-1]


def _close_pairs(points: Points) -> Indexes:
    """Return the pairs of points that are near enough for an edge."""
    pairs = [np.empty((0, 2), np.intp)]
    for start in range(0, len(points), _BATCH):
        some = points[start : start + _BATCH]
        stop = np.searchsorted(points[:, 1], some[-1, 1] + _LONGEST_EDGE, "right")
        apart = np.linalg.norm(some[:, None] - points[None, start:stop], axis=2)
        pairs.append(np.argwhere(np.triu(apart <= _LONGEST_EDGE, 1)) + start)
    return np.concatenate(pairs)


def _pairs_across_labels(points: Points, labels: list[Box]) -> list[Indexes]:
    """Return the pairs of points around each label, however wide it is."""

    def within(box: Box) -> NDArray[np.bool_]:
        return np.asarray(((points >= box[:2]) & (points <= box[2:])).all(1))

    rims = [np.flatnonzero(within(grown(box, LINE_HEIGHT * 0.6)))[:_MAX_AT_LABEL] for box in labels]
    return [rim[np.transpose(np.triu_indices(len(rim), 1))] for rim in rims]


def _edge_costs(
    crop: BinarizedCrop, edges: Points, on_dash: NDArray[np.bool_]
) -> tuple[Numbers, NDArray[np.bool_]]:
    """Return each edge's cost, and whether it lies on ink all the way."""
    steps = np.linspace(0, 1, 24)[None, :, None]
    along = edges[:, :1] + steps * (edges[:, 1:] - edges[:, :1])
    lengths = np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1)
    blank = sample(cv2.dilate(crop.ink, square(3)), along) == 0
    hidden = blank & (sample(crop.text_mask, along) > 0)
    gap = (blank & ~hidden).mean(1) * lengths
    dashes = on_dash.sum(1)
    rate = np.array([0.12, 0.02, 0.002])[dashes]
    costs = gap * rate + (np.maximum(gap - LINE_HEIGHT / 2, 0) / 10) ** 2
    costs += hidden.any(1) * 0.25 + hidden.mean(1) * lengths * 0.003 + (dashes == 1) * 0.15
    costs += (sample(crop.frame_mask, along).mean(1) > 0.8) * lengths * 0.02
    costs[sample(crop.node_ids, along).any(1)] = np.inf
    return costs + 0.002, ~blank.any(1)
