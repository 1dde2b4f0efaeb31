"""Finds the points at which a line may end: at a node, or at the frame of a group."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np
from numpy.typing import ArrayLike

from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop, Points, sample
from foveal.extract.diagrams.stroke_graph import Indexes, StrokeGraph
from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Mask
from foveal.imaging.components import bounding_box, find_contours
from foveal.schema.base import Box

_MAX_GAP = 0.55 * LINE_HEIGHT
"""Between the end of a line and its node."""
_MAX_FREE_GAP = 3.5 * LINE_HEIGHT
"""The same, for a line that plainly stops and points at the node."""
_BAND = 8
_OUTSIDE, _INSIDE = 4 + np.arange(2 * _BAND), -np.arange(5, 24)
"""The distances from a frame at which a line that ends there has ink, and has none."""
_ENDPOINT_SPACING = 8
_OPPOSITE = -0.95
_MAX_LINE_DEGREE = 15
"""A point on a line has about ten edges. One among letters, icons or grid lines has far more."""


@dataclass(frozen=True, eq=False)
class Endpoint:
    """A point where a line may meet a node."""

    point: int
    node: int
    gap: float
    outwards: tuple[int, int] | None = None
    """The direction away from the frame, if `node` is a group. Groups count on after the nodes."""


def find_endpoints(crop: BinarizedCrop, strokes: StrokeGraph) -> list[Endpoint]:
    """Return the points near each node from which no stroke leads closer to it."""
    distances = cv2.distanceTransform((crop.node_ids == 0).astype(np.uint8), cv2.DIST_L2, 3)
    x, y = strokes.points.astype(np.intp).T
    gaps = distances[y, x]
    is_near = (gaps <= _MAX_FREE_GAP) & ((crop.frame_mask[y, x] == 0) | (gaps < 5))
    approach = gaps[strokes.starts] - gaps[strokes.ends]
    closer = approach > np.maximum(0.1 * strokes.lengths, 1)
    # On a short line, the far end is closer too, but to another node.
    steps = np.stack([np.cos(strokes.headings), np.sin(strokes.headings)], 1)
    closer &= sample(distances, strokes.points[strokes.starts] + 4 * steps) < gaps[strokes.starts]
    is_near[strokes.starts[closer & (strokes.lengths < _MAX_GAP) & strokes.is_inked]] = False
    # A hop sideways lands on the next line, and does not carry this one on.
    goes_on = closer & (strokes.is_inked | (approach > 0.6 * strokes.lengths))
    endpoints: list[Endpoint] = []
    for point in sorted(np.flatnonzero(is_near).tolist(), key=gaps.__getitem__):
        edges = strokes.edges_from(point)
        if gaps[point] > _MAX_GAP and not _is_free_end(strokes, edges, goes_on[edges]):
            continue
        node = _nearest_node(crop, int(x[point]), int(y[point]), int(1.1 * gaps[point]) + 2)
        beside = [strokes.points[endpoint.point] for endpoint in endpoints if endpoint.node == node]
        if all(math.dist(other, strokes.points[point]) > _ENDPOINT_SPACING for other in beside):
            endpoints.append(Endpoint(point, node, float(gaps[point])))
    return endpoints


def _is_free_end(strokes: StrokeGraph, edges: Indexes, closer: Mask) -> bool:
    """Return whether a line stops at the point that `edges` leave from."""
    cheap = strokes.costs[edges] < 1
    headings = strokes.headings[edges[cheap & strokes.is_inked[edges]]]
    passes = (np.cos(headings[:, None] - headings) < _OPPOSITE).any()
    return not (passes or (closer & cheap).any())


def find_frame_endpoints(
    crop: BinarizedCrop, strokes: StrokeGraph, frames: Sequence[Box], first: int
) -> list[Endpoint]:
    """Return the points where a line comes up to a frame from outside, and does not cross it."""
    endpoints = []
    for node, (x1, y1, x2, y2) in enumerate(frames, first):
        across, down = (np.arange(a + 12, b - 12) for a, b in ((x1, x2), (y1, y2)))
        sides: dict[tuple[int, int], tuple[ArrayLike, ArrayLike]] = {
            (0, -1): (across, y1),
            (0, 1): (across, y2),
            (-1, 0): (x1, down),
            (1, 0): (x2, down),
        }
        for outwards, places in sides.items():
            side = np.stack(np.broadcast_arrays(*places), 1)
            for place in _arrivals(crop, side, outwards):
                apart = np.linalg.norm(strokes.points - place, axis=1)
                endpoints.append(Endpoint(int(apart.argmin()), node, 0, outwards))
    return endpoints


def _arrivals(crop: BinarizedCrop, side: Points, outwards: tuple[int, int]) -> Iterator[Points]:
    """Yield the places just outside a frame's side where a line stops, upright or slanting."""
    outer, inner = (side + steps[:, None, None] * outwards for steps in (_OUTSIDE, _INSIDE))
    ink = sample(crop.ink, outer).astype(np.uint8)
    if not ink.any():
        return
    is_text = sample(crop.text_mask, inner[:_BAND]).max(0)
    goes_on = sample(crop.ink, inner).max(0) | sample(crop.node_ids, inner[:6]).max(0)
    touching = [box for box in map(bounding_box, find_contours(ink[:_BAND])) if box.y1 < _BAND / 2]
    short = [box for box in map(bounding_box, find_contours(ink)) if box.y1 >= _BAND / 2]
    for box in touching + short:
        start, top, stop, bottom = whole_pixels(box)
        thickest = int(ink[top:bottom, start:stop].sum(1).max())
        # The more a line slants, the further aside it would go on.
        reach = max(12, round(1.5 * (box.width - thickest)) + 4)
        near = slice(max(start - reach, 0), stop + reach)
        is_line = box.height > 0.6 * _BAND and box.width < 1.5 * LINE_HEIGHT
        # A title may hide the rest of a line, but not of one that already has its head.
        is_hidden = is_text[near].any() and thickest < LINE_HEIGHT / 3
        if is_line and not (goes_on[near].any() or is_hidden):
            yield outer[top, start + round(np.flatnonzero(ink[top, start:stop]).mean())]


def without_clutter(strokes: StrokeGraph, endpoints: list[Endpoint]) -> list[Endpoint]:
    """Where most endpoints lie in dense ink, keep only those of the nodes that are clear of it.

    Dense ink leads everywhere, so a search through it is slow and finds only chance paths.
    """

    def is_clear(some: list[Endpoint]) -> bool:
        return median(len(strokes.edges_from(one.point)) for one in some) <= _MAX_LINE_DEGREE

    if not endpoints or is_clear(endpoints):
        return endpoints
    nodes = {one.node for one in endpoints}
    clear = {node for node in nodes if is_clear([one for one in endpoints if one.node == node])}
    return [one for one in endpoints if one.node in clear] if len(clear) > 1 else []


def _nearest_node(crop: BinarizedCrop, x: int, y: int, reach: int) -> int:
    left, top = max(x - reach, 0), max(y - reach, 0)
    near = crop.node_ids[top : y + reach + 1, left : x + reach + 1]
    ys, xs = np.nonzero(near)
    nearest = np.hypot(xs + left - x, ys + top - y).argmin()
    return int(near[ys[nearest], xs[nearest]]) - 1


def entry_edges(
    crop: BinarizedCrop, strokes: StrokeGraph, endpoint: Endpoint
) -> dict[int, tuple[int, float]]:
    """Return the edges that leave an endpoint away from its node, as {far point: (edge, cost)}."""
    edges = strokes.edges_from(endpoint.point)
    inwards = -np.stack([np.cos(strokes.headings[edges]), np.sin(strokes.headings[edges])], 1)
    steps = np.arange(1, max(1.6 * LINE_HEIGHT, 1.3 * endpoint.gap))[None, :, None]
    ahead = strokes.points[endpoint.point] + inwards[:, None] * steps
    hits = sample(crop.node_ids, ahead) == endpoint.node + 1
    beyond = np.maximum(hits.argmax(1) - 6, 0) / 12
    entry_costs = np.where(hits.any(1), np.minimum(beyond**2, 0.6 + 0.4 * beyond), np.inf)
    if endpoint.outwards:
        entry_costs = np.where(inwards @ endpoint.outwards < -0.25, 0.5, np.inf)
    elif endpoint.gap > _MAX_GAP:
        # Over blank paper, a line that heads straight for a node may stop well short of it.
        before = (hits.cumsum(1) == 0) & (steps[..., 0] > _MAX_GAP)
        is_blank = ~((sample(crop.ink, ahead) | sample(crop.text_mask, ahead)) & before).any(1)
        is_direct = hits.any(1) & (hits.argmax(1) < 1.15 * endpoint.gap)
        entry_costs[is_blank & is_direct] = np.minimum(entry_costs, 0.9)[is_blank & is_direct]
        entry_costs[~is_blank & (endpoint.gap > 2.2 * LINE_HEIGHT)] = np.inf
    # A line that touches may graze a corner, unless it goes on past the node.
    directions = inwards[(strokes.costs[edges] < 0.2) & (strokes.lengths[edges] > LINE_HEIGHT / 2)]
    if (
        endpoint.gap < 7
        and not endpoint.outwards
        and not (directions @ directions.T < _OPPOSITE).any()
    ):
        entry_costs = np.minimum(entry_costs, 1.5)
    return {
        int(strokes.ends[edge]): (edge, entry_cost)
        for edge, entry_cost in zip(edges.tolist(), entry_costs.tolist(), strict=True)
        if entry_cost < np.inf
    }
