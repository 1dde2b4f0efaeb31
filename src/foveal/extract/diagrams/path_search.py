"""Follows every line that leaves a node to all the places where it could end."""

import heapq
import math
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from foveal.extract.diagrams.arrowheads import HEAD, head_likeness, swells
from foveal.extract.diagrams.binarize import UNIT, Points, Sheet, sample
from foveal.extract.diagrams.stroke_graph import Web
from foveal.schema.base import Checkpoint

DEAREST_ROUTE = 9.0
_WIDEST_GAP = 0.55 * UNIT
"""Between the end of a line and its node."""
_PORT_WIDTH = 8
_DETOUR = 1.2
"""A way to a point is dropped if it costs this much more than the best one."""
_MOST_ENDS, _MOST_HOPS = 14, 8000
_RUNNER_UP = 3.5
"""How much dearer than the best route from a port another one may be."""
_SWING = math.radians(12)
"""A head is tried in steps of this angle, two to each side of its line."""


@dataclass(frozen=True, eq=False)
class Port:
    """A point where a line may meet a node."""

    point: int
    node: int
    gap: float


@dataclass(frozen=True)
class End:
    port: Port
    heading: float
    """Towards the node."""
    head: float
    """How much it looks like an arrowhead, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Route:
    ends: tuple[End, End]
    bends: Points
    price: float

    @cached_property
    def course(self) -> Points:
        """A point every two pixels."""
        return _resample(self.bends)


def find_ports(sheet: Sheet, web: Web) -> list[Port]:
    """Of the ink near each node, the points that no line leads closer from."""
    distances = cv2.distanceTransform((sheet.owners == 0).astype(np.uint8), cv2.DIST_L2, 3)
    x, y = web.points.astype(np.intp).T
    gaps = distances[y, x]
    is_near = (gaps <= _WIDEST_GAP) & ((sheet.framed[y, x] == 0) | (gaps < 5))
    ports: list[Port] = []
    for point in sorted(np.flatnonzero(is_near).tolist(), key=gaps.__getitem__):
        hops = web.leaving(point)
        approach = gaps[point] - gaps[web.ends[hops]]
        closer = approach > np.maximum(0.1 * web.lengths[hops], 1)
        is_short = web.lengths[hops] < _WIDEST_GAP
        if (closer & is_short & web.is_inked[hops]).any():
            continue
        node = _nearest_node(sheet, int(x[point]), int(y[point]), int(gaps[point]) + 2)
        beside = [web.points[port.point] for port in ports if port.node == node]
        if all(math.dist(other, web.points[point]) > _PORT_WIDTH for other in beside):
            ports.append(Port(point, node, float(gaps[point])))
    return ports


def find_routes(sheet: Sheet, web: Web, ports: list[Port], checkpoint: Checkpoint) -> list[Route]:
    """The cheapest route between each two ports that have one."""

    @cache
    def head_at(x: int, y: int, step: int) -> float:
        return head_likeness(sheet, np.array([x, y], float), step * _SWING)

    def head_near(tip: Points, heading: float, swings: int) -> float:
        x, y, step = round(tip[0]), round(tip[1]), round(heading / _SWING)
        return max(head_at(x, y, step + swing) for swing in range(-swings, swings + 1))

    def end_of(port: Port, course: Points) -> End:
        x, y = course[-1] - course[-min(UNIT // 3, len(course))]
        heading = math.atan2(y, x)
        head = head_near(course[-1], heading, 2)
        if len(course) > UNIT * 0.7:
            # The point nearest to the node may be a barb, off to one side of the line.
            start, way = course[-10], course[-10] - course[-19]
            way /= max(math.hypot(*way), 1)
            tip = start + way * (way @ (course[-1] - start))
            if 2.5 < math.dist(tip, course[-1]) < 9:
                head = max(head, 0.9 * head_near(tip, math.atan2(way[1], way[0]), 1))
        if HEAD - 0.15 < head < HEAD + 0.25:
            head = max(head, HEAD + 0.02) if swells(sheet, course) else min(head, HEAD - 0.02)
        return End(port, heading, head)

    entries = {port: _entries(sheet, web, port) for port in ports}
    routes: dict[frozenset[Port], Route] = {}
    for port in ports:
        checkpoint()
        for other, price, points in _search(web, port, entries):
            if (pair := frozenset((port, other))) not in routes:
                bends = web.points[points]
                course = _resample(bends)
                ends = end_of(port, course[::-1]), end_of(other, course)
                routes[pair] = Route(ends, bends, price)
    return list(routes.values())


def _nearest_node(sheet: Sheet, x: int, y: int, reach: int) -> int:
    left, top = max(x - reach, 0), max(y - reach, 0)
    near = sheet.owners[top : y + reach + 1, left : x + reach + 1]
    ys, xs = np.nonzero(near)
    nearest = np.hypot(xs + left - x, ys + top - y).argmin()
    return int(near[ys[nearest], xs[nearest]]) - 1


def _entries(sheet: Sheet, web: Web, port: Port) -> dict[int, tuple[int, float]]:
    """By the point they lead to: the hops that leave a port as if from its node, and their toll."""
    hops = web.leaving(port.point)
    inwards = -np.stack([np.cos(web.headings[hops]), np.sin(web.headings[hops])], 1)
    steps = np.arange(1, UNIT)[None, :, None]
    ahead = web.points[port.point] + inwards[:, None] * steps
    hits = sample(sheet.owners, ahead) == port.node + 1
    tolls = np.where(hits.any(1), (np.maximum(hits.argmax(1) - 6, 0) / 12) ** 2, np.inf)
    # A line that touches may glance off a corner, unless it goes on past the node.
    ways = inwards[(web.prices[hops] < 0.2) & (web.lengths[hops] > UNIT / 2)]
    if port.gap < 7 and not (ways @ ways.T < -0.95).any():
        tolls = np.minimum(tolls, 1.5)
    return {
        int(web.ends[hop]): (hop, toll)
        for hop, toll in zip(hops.tolist(), tolls.tolist(), strict=True)
        if toll < np.inf
    }


def _search(
    web: Web, start: Port, entries: dict[Port, dict[int, tuple[int, float]]]
) -> list[tuple[Port, float, list[int]]]:
    """Dijkstra's search over hops, so that a turn can have a price."""
    port_at = {port.point: port for port in entries if port is not start}
    queue = [(toll + float(web.prices[hop]), hop, -1) for hop, toll in entries[start].values()]
    heapq.heapify(queue)
    before: dict[int, int] = {}
    offered: dict[int, float] = {}
    best: dict[int, float] = {}
    arrivals: dict[Port, tuple[float, int]] = {}
    shares, followers, steps = web.onward
    limit = DEAREST_ROUTE
    while queue and queue[0][0] < limit and len(arrivals) < _MOST_ENDS and len(before) < _MOST_HOPS:
        price, hop, last = heapq.heappop(queue)
        point = web.ends.item(hop)
        if hop in before or price > best.setdefault(point, price) + _DETOUR:
            continue
        before[hop] = last
        port = port_at.get(point)
        if port and (entry := entries[port].get(int(web.starts[hop]))):
            arrivals[port] = min(arrivals.get(port, (math.inf, 0)), (price + entry[1], hop))
            if port.node != start.node:
                limit = min(limit, price + entry[1] + _RUNNER_UP)
        for index in range(shares[hop], shares[hop + 1]):
            following, total = followers[index], price + steps[index]
            if total < offered.get(following, limit):
                offered[following] = total
                heapq.heappush(queue, (total, following, hop))
    found = []
    for port, (price, hop) in arrivals.items():
        points = []
        while hop >= 0:
            points.append(int(web.ends[hop]))
            hop = before[hop]
        found.append((port, price, [start.point, *points[::-1]]))
    return found


def _resample(bends: Points) -> Points:
    run = np.concatenate([[0], np.linalg.norm(np.diff(bends, axis=0), axis=1).cumsum()])
    steps = np.linspace(0, run[-1], int(run[-1] / 2) + 2)
    return np.stack([np.interp(steps, run, axis) for axis in bends.T], 1)
