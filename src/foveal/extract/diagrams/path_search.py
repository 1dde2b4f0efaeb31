"""Searches the stroke graph for the cheapest paths between the endpoints at the nodes."""

import heapq
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foveal.extract.diagrams.crop import BinarizedCrop, Points
from foveal.extract.diagrams.end_patch import CHORD
from foveal.extract.diagrams.endpoints import Endpoint, entry_edges
from foveal.extract.diagrams.markers import Ending, read_endings
from foveal.extract.diagrams.stroke_graph import StrokeGraph
from foveal.schema.base import Checkpoint

MAX_PATH_COST = 9.0
_DETOUR = 1.2
"""A path to a point is dropped if it costs this much more than the best one."""
_MAX_ENDS, _MAX_EDGES = 14, 8000
_MAX_EXTRA_COST = 3.5
"""How much more than the best path from an endpoint another one may cost."""
_STRAIGHT, _WIDEST_BARB = 2.5, 11
_ANGLE_STEP = math.radians(8)


@dataclass(frozen=True)
class PathEnd:
    """One end of a path."""

    endpoint: Endpoint
    heading: float
    """Towards the node."""
    ending: Ending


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


def find_paths(
    crop: BinarizedCrop, strokes: StrokeGraph, endpoints: list[Endpoint], checkpoint: Checkpoint
) -> list[StrokePath]:
    """Return the cheapest path between each two endpoints that have one."""
    entries = {endpoint: entry_edges(crop, strokes, endpoint) for endpoint in endpoints}
    routes: dict[frozenset[Endpoint], tuple[Endpoint, Endpoint, Points, float]] = {}
    for endpoint in endpoints:
        checkpoint()
        for other, cost, points in _search(strokes, endpoint, entries):
            route = endpoint, other, strokes.points[points], cost
            routes.setdefault(frozenset((endpoint, other)), route)

    # Many paths come into an endpoint the same way, and the model is asked once for each way.
    chords: dict[tuple[Endpoint, int], tuple[Points, Points]] = {}
    ways = []
    for first, last, vertices, _ in routes.values():
        samples = _resample(vertices)
        for endpoint, inwards in ((first, samples[::-1]), (last, samples)):
            tip, behind = end_chord(inwards)
            x, y = tip - behind
            ways.append((endpoint, round(math.atan2(y, x) / _ANGLE_STEP)))
            chords.setdefault(ways[-1], (tip, behind))
    endings = dict(zip(chords, read_endings(crop.grey, list(chords.values())), strict=True))
    ends = [PathEnd(way[0], way[1] * _ANGLE_STEP, endings[way]) for way in ways]
    return [
        StrokePath((start, stop), vertices, cost)
        for start, stop, (*_, vertices, cost) in zip(
            ends[::2], ends[1::2], routes.values(), strict=True
        )
    ]


def end_chord(samples: Points) -> tuple[Points, Points]:
    """Return the end of a path and a point behind it. An end on a barb is moved onto the shaft."""
    back = CHORD // 2
    tip, behind = samples[-1], samples[-min(back + 1, len(samples))]
    if len(samples) > 3 * back:
        far = samples[-3 * back]
        along = (behind - far) / max(math.dist(behind, far), 1)
        aside = np.abs((samples[-3 * back :] - behind) @ (along[1], -along[0]))
        if aside[: 2 * back].max() < _STRAIGHT < aside[-1] < _WIDEST_BARB:
            tip = behind + along * ((tip - behind) @ along + aside[-1] / 2)
    return tip, behind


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
