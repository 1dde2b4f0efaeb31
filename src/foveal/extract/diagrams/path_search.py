"""Searches the stroke graph for the cheapest paths between the endpoints at the nodes."""

import heapq
import math
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import median

import cv2
import numpy as np

from foveal.extract.diagrams.arrowheads import HEAD_THRESHOLD, arrowhead_score, widens_at_end
from foveal.extract.diagrams.binarize import LINE_HEIGHT, BinarizedCrop, Points, sample
from foveal.extract.diagrams.stroke_graph import StrokeGraph
from foveal.schema.base import Checkpoint

MAX_PATH_COST = 9.0
_MAX_GAP = 0.55 * LINE_HEIGHT
"""Between the end of a line and its node."""
_ENDPOINT_SPACING = 8
_DETOUR = 1.2
"""A path to a point is dropped if it costs this much more than the best one."""
_MAX_ENDS, _MAX_EDGES = 14, 8000
_MAX_EXTRA_COST = 3.5
"""How much more than the best path from an endpoint another one may cost."""
_MAX_LINE_DEGREE = 15
"""A point on a line has about ten edges. One among letters, icons or grid lines has far more."""
_ANGLE_STEP = math.radians(12)
"""A head is tried in steps of this angle, two to each side of its line."""


@dataclass(frozen=True, eq=False)
class Endpoint:
    """A point where a line may meet a node."""

    point: int
    node: int
    gap: float


@dataclass(frozen=True)
class PathEnd:
    """One end of a path."""

    endpoint: Endpoint
    heading: float
    """Towards the node."""
    head_score: float
    """How much it looks like an arrowhead, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class StrokePath:
    """A candidate line between two endpoints, as a polyline with its cost."""

    ends: tuple[PathEnd, PathEnd]
    vertices: Points
    cost: float

    @cached_property
    def samples(self) -> Points:
        """A point every two pixels."""
        return _resample(self.vertices)


def find_endpoints(crop: BinarizedCrop, strokes: StrokeGraph) -> list[Endpoint]:
    """Return the points near each node from which no stroke leads closer to it."""
    distances = cv2.distanceTransform((crop.node_ids == 0).astype(np.uint8), cv2.DIST_L2, 3)
    x, y = strokes.points.astype(np.intp).T
    gaps = distances[y, x]
    is_near = (gaps <= _MAX_GAP) & ((crop.frame_mask[y, x] == 0) | (gaps < 5))
    endpoints: list[Endpoint] = []
    for point in sorted(np.flatnonzero(is_near).tolist(), key=gaps.__getitem__):
        edges = strokes.edges_from(point)
        approach = gaps[point] - gaps[strokes.ends[edges]]
        closer = approach > np.maximum(0.1 * strokes.lengths[edges], 1)
        is_short = strokes.lengths[edges] < _MAX_GAP
        if (closer & is_short & strokes.is_inked[edges]).any():
            continue
        node = _nearest_node(crop, int(x[point]), int(y[point]), int(gaps[point]) + 2)
        beside = [strokes.points[endpoint.point] for endpoint in endpoints if endpoint.node == node]
        if all(math.dist(other, strokes.points[point]) > _ENDPOINT_SPACING for other in beside):
            endpoints.append(Endpoint(point, node, float(gaps[point])))
    return endpoints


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


def find_paths(
    crop: BinarizedCrop, strokes: StrokeGraph, endpoints: list[Endpoint], checkpoint: Checkpoint
) -> list[StrokePath]:
    """Return the cheapest path between each two endpoints that have one."""

    @cache
    def head_at(x: int, y: int, step: int) -> float:
        return arrowhead_score(crop, np.array([x, y], float), step * _ANGLE_STEP)

    def head_near(tip: Points, heading: float, turns: int) -> float:
        x, y, step = round(tip[0]), round(tip[1]), round(heading / _ANGLE_STEP)
        return max(head_at(x, y, step + turn) for turn in range(-turns, turns + 1))

    def end_of(endpoint: Endpoint, samples: Points) -> PathEnd:
        x, y = samples[-1] - samples[-min(LINE_HEIGHT // 3, len(samples))]
        heading = math.atan2(y, x)
        head_score = head_near(samples[-1], heading, 2)
        if len(samples) > LINE_HEIGHT * 0.7:
            # The point nearest to the node may be a barb, off to one side of the line.
            start, direction = samples[-10], samples[-10] - samples[-19]
            direction /= max(math.hypot(*direction), 1)
            tip = start + direction * (direction @ (samples[-1] - start))
            if 2.5 < math.dist(tip, samples[-1]) < 9:
                head_score = max(
                    head_score, 0.9 * head_near(tip, math.atan2(direction[1], direction[0]), 1)
                )
        if HEAD_THRESHOLD - 0.15 < head_score < HEAD_THRESHOLD + 0.25:
            head_score = (
                max(head_score, HEAD_THRESHOLD + 0.02)
                if widens_at_end(crop, samples)
                else min(head_score, HEAD_THRESHOLD - 0.02)
            )
        return PathEnd(endpoint, heading, head_score)

    entries = {endpoint: _entry_edges(crop, strokes, endpoint) for endpoint in endpoints}
    paths: dict[frozenset[Endpoint], StrokePath] = {}
    for endpoint in endpoints:
        checkpoint()
        for other, cost, points in _search(strokes, endpoint, entries):
            if (pair := frozenset((endpoint, other))) not in paths:
                vertices = strokes.points[points]
                samples = _resample(vertices)
                ends = end_of(endpoint, samples[::-1]), end_of(other, samples)
                paths[pair] = StrokePath(ends, vertices, cost)
    return list(paths.values())


def _nearest_node(crop: BinarizedCrop, x: int, y: int, reach: int) -> int:
    left, top = max(x - reach, 0), max(y - reach, 0)
    near = crop.node_ids[top : y + reach + 1, left : x + reach + 1]
    ys, xs = np.nonzero(near)
    nearest = np.hypot(xs + left - x, ys + top - y).argmin()
    return int(near[ys[nearest], xs[nearest]]) - 1


def _entry_edges(
    crop: BinarizedCrop, strokes: StrokeGraph, endpoint: Endpoint
) -> dict[int, tuple[int, float]]:
    """Return the edges that leave an endpoint away from its node, as {far point: (edge, cost)}."""
    edges = strokes.edges_from(endpoint.point)
    inwards = -np.stack([np.cos(strokes.headings[edges]), np.sin(strokes.headings[edges])], 1)
    steps = np.arange(1, LINE_HEIGHT)[None, :, None]
    ahead = strokes.points[endpoint.point] + inwards[:, None] * steps
    hits = sample(crop.node_ids, ahead) == endpoint.node + 1
    entry_costs = np.where(hits.any(1), (np.maximum(hits.argmax(1) - 6, 0) / 12) ** 2, np.inf)
    # A line that touches may graze a corner, unless it goes on past the node.
    directions = inwards[(strokes.costs[edges] < 0.2) & (strokes.lengths[edges] > LINE_HEIGHT / 2)]
    if endpoint.gap < 7 and not (directions @ directions.T < -0.95).any():
        entry_costs = np.minimum(entry_costs, 1.5)
    return {
        int(strokes.ends[edge]): (edge, entry_cost)
        for edge, entry_cost in zip(edges.tolist(), entry_costs.tolist(), strict=True)
        if entry_cost < np.inf
    }


def _search(
    strokes: StrokeGraph, start: Endpoint, entries: dict[Endpoint, dict[int, tuple[int, float]]]
) -> list[tuple[Endpoint, float, list[int]]]:
    """Return each endpoint reached from `start`, with the path's cost and points.

    This is Dijkstra's search over edges rather than points, so that a turn can have a cost.
    """
    endpoint_at = {endpoint.point: endpoint for endpoint in entries if endpoint is not start}
    queue = [
        (entry_cost + float(strokes.costs[edge]), edge, -1)
        for edge, entry_cost in entries[start].values()
    ]
    heapq.heapify(queue)
    previous: dict[int, int] = {}
    tentative = [MAX_PATH_COST] * len(strokes.ends)
    best: dict[int, float] = {}
    arrivals: dict[Endpoint, tuple[float, int]] = {}
    offsets, successors, steps = strokes.transitions
    limit = MAX_PATH_COST
    while (
        queue and queue[0][0] < limit and len(arrivals) < _MAX_ENDS and len(previous) < _MAX_EDGES
    ):
        cost, edge, last = heapq.heappop(queue)
        point = strokes.ends.item(edge)
        if edge in previous or cost > best.setdefault(point, cost) + _DETOUR:
            continue
        previous[edge] = last
        endpoint = endpoint_at.get(point)
        if endpoint and (entry := entries[endpoint].get(int(strokes.starts[edge]))):
            arrivals[endpoint] = min(arrivals.get(endpoint, (math.inf, 0)), (cost + entry[1], edge))
            if endpoint.node != start.node:
                limit = min(limit, cost + entry[1] + _MAX_EXTRA_COST)
        first, stop = offsets[edge], offsets[edge + 1]
        for following, step in zip(successors[first:stop], steps[first:stop], strict=True):
            if (total := cost + step) < tentative[following] and total < limit:
                tentative[following] = total
                heapq.heappush(queue, (total, following, edge))
    found = []
    for endpoint, (cost, edge) in arrivals.items():
        points = []
        while edge >= 0:
            points.append(int(strokes.ends[edge]))
            edge = previous[edge]
        found.append((endpoint, cost, [start.point, *points[::-1]]))
    return found


def _resample(vertices: Points) -> Points:
    """Return a point every two pixels along a polyline."""
    run = np.concatenate([[0], np.linalg.norm(np.diff(vertices, axis=0), axis=1).cumsum()])
    steps = np.linspace(0, run[-1], int(run[-1] / 2) + 2)
    return np.stack([np.interp(steps, run, axis) for axis in vertices.T], 1)
