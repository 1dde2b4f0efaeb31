"""Chooses, among the routes that could be there, those that account for the ink."""

import math
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from foveal.extract.diagrams.arrowheads import HEAD
from foveal.extract.diagrams.binarize import UNIT, Sheet, sample
from foveal.extract.diagrams.node_regions import Mask
from foveal.extract.diagrams.path_search import DEAREST_ROUTE, Port, Route
from foveal.imaging.arrays import square

_FAINT_HEAD = 0.33
_SHARING = 1.5
"""The price of a second line at one port."""
_ROUTE_WIDTH = 9
_RIVALS = 5


@dataclass(frozen=True)
class Arrow:
    route: Route
    source: int
    target: int
    heads: int
    """0 where the direction is unclear, 2 where it goes both ways."""

    @property
    def may_point_back(self) -> bool:
        """Whether its tail is nearly as like a head as a head must be."""
        return self.heads == 1 and min(end.head for end in self.route.ends) > HEAD - 0.1


def choose_arrows(sheet: Sheet, routes: list[Route]) -> tuple[list[Arrow], Mask]:
    """The arrows, and where they run."""
    prices = {route: _price(route) for route in routes if _is_plausible(route)}
    ranked = sorted((r for r in prices if prices[r] < DEAREST_ROUTE), key=prices.__getitem__)
    paired = _pair_off(ranked, prices)
    followed = np.zeros_like(sheet.ink)
    drawn = cv2.subtract(cv2.dilate(sheet.ink, square(3)), cv2.max(sheet.framed, sheet.written))
    used: set[Port] = set()
    arrows = []
    # Lines that fork or merge share a port, so they come after those that have two of their own.
    for route in sorted(ranked, key=lambda route: route not in paired):
        new = sample(followed, route.course) == 0
        fresh = 2 * int((new & (sample(drawn, route.course) > 0)).sum())
        spare = sum(end.port not in used for end in route.ends)
        is_clean = spare == 2 and new.mean() > 0.7 and route.price < 1.5
        if is_clean or fresh > UNIT * ((1.5, 0.5, 0.2)[spare] + 0.3 * route.price):
            cv2.polylines(followed, [route.bends.astype(np.int32)], False, (1,), _ROUTE_WIDTH)
            for end, point in zip(
                route.ends, (route.course[:4][-1], route.course[-4:][0]), strict=True
            ):
                if end.head > HEAD:
                    cv2.circle(followed, point.astype(int).tolist(), UNIT // 3, (1,), cv2.FILLED)
            used |= _ports(route)
            arrows.append(_point(route))
    for arrow in sorted(arrows, key=lambda arrow: -arrow.route.price):
        if arrow.route.price > 0.8 and _is_borrowed(arrow, arrows):
            arrows.remove(arrow)
    return arrows, followed


def _is_borrowed(arrow: Arrow, arrows: list[Arrow]) -> bool:
    """Whether it only runs along other arrows, changing from one to the next where they cross."""
    corner = arrow.route.bends.min(0) - _ROUTE_WIDTH
    width, height = (arrow.route.bends.max(0) - corner + _ROUTE_WIDTH).astype(int)
    others = [
        (other.route.bends - corner).astype(np.int32) for other in arrows if other is not arrow
    ]
    taken = cv2.polylines(np.zeros((height, width), np.uint8), others, False, (1,), _ROUTE_WIDTH)
    own = sample(taken, arrow.route.course - corner) == 0
    return bool(2 * own.sum() < 0.8 * UNIT and own.mean() < 0.15)


def _point(route: Route) -> Arrow:
    tail, tip = sorted(route.ends, key=lambda end: end.head)
    if tail.head > HEAD:
        heads = 2
    else:
        heads = int(tip.head > HEAD or (tip.head > _FAINT_HEAD and tip.head - tail.head > 0.2))
    if heads != 1:
        tail, tip = sorted(route.ends, key=lambda end: end.port.node)
    return Arrow(route, tail.port.node, tip.port.node, heads)


def _is_plausible(route: Route) -> bool:
    """Shadows and the remains of an outline lead from a node to itself without going anywhere."""
    first, last = route.ends
    if first.port.node != last.port.node:
        return True
    turns_back = math.cos(first.heading - last.heading) > -0.3
    is_long = 2 * len(route.course) > 2 * UNIT
    return turns_back and is_long and _point(route).heads == 1 and route.price < 4


def _price(route: Route) -> float:
    """Most lines have exactly one head, and few lead back to their own node."""
    first, last = route.ends
    price = route.price + 1.0 * (first.port.node == last.port.node)
    if _point(route).heads == 1:
        return price
    return price + (4.0 if _may_be_prongs(route) else 1.2)


def _may_be_prongs(route: Route) -> bool:
    """Two like ends, level or upright and side by side, mostly belong to a fork."""
    first, last = route.ends
    is_square = abs(math.sin(2 * first.heading)) < 0.35
    return is_square and math.cos(first.heading - last.heading) > 0.95 and _point(route).heads != 1


def _ports(route: Route) -> frozenset[Port]:
    return frozenset(end.port for end in route.ends)


def _pair_off(ranked: list[Route], prices: dict[Route, float]) -> set[Route]:
    """Routes with no port in common: the cheapest first, then better by exchanging partners."""
    alone: dict[Port, float] = {}
    for route in ranked:
        for port in _ports(route):
            alone.setdefault(port, prices[route] + _SHARING)
    gains = {r: sum(alone[end.port] for end in r.ends) - prices[r] for r in ranked}
    useful = [route for route in ranked if gains[route] > 0 and not _may_be_prongs(route)]
    at: dict[Port, list[Route]] = {port: [] for port in alone}
    for route in useful:
        for port in _ports(route):
            at[port].append(route)
    holder: dict[Port, Route] = {}

    def exchange(new: tuple[Route, ...]) -> bool:
        ports = [end.port for route in new for end in route.ends]
        old = {holder[port] for port in ports if port in holder}
        gain = sum(gains[route] for route in new) - sum(gains[route] for route in old)
        if len(set(ports)) < len(ports) or gain < 1e-6:
            return False
        for route in old:
            for port in _ports(route):
                del holder[port]
        holder.update({end.port: route for route in new for end in route.ends})
        return True

    improved = True
    while improved:
        improved = any([exchange((route,)) for route in useful])  # noqa: C419
        for route in [route for route in useful if holder.get(route.ends[0].port) is route]:
            rivals = [rival for end in route.ends for rival in at[end.port][:_RIVALS]]
            improved |= any(exchange(pair) for pair in combinations(rivals, 2))
    return set(holder.values())
