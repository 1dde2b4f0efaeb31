"""Selects, among the candidate paths, those that account for the ink."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import cv2
import numpy as np

from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop, Points, sample
from foveal.extract.diagrams.endpoints import Endpoint
from foveal.extract.diagrams.markers import CARDINALITIES, DIAMONDS, HEAD_THRESHOLD, read_endings
from foveal.extract.diagrams.node_regions import ByteMask
from foveal.extract.diagrams.path_search import MAX_PATH_COST, PathEnd, StrokePath, end_chord
from foveal.imaging.arrays import square

_FAINT_HEAD = 0.3
_LOOP_HEAD, _SURE_HEAD = 0.7, 0.93
"""Few arrows go both ways, so a second head must be sure."""
_ZOOMS, _RESCALED_HEAD = (1.6, 0.55), 0.8
_STRAY_COST = 4.0
_SHARED_ENDPOINT_COST = 1.5
"""The cost of a second line at one endpoint."""
_PATH_WIDTH = 9
_MAX_ALTERNATIVES = 5


@dataclass(frozen=True)
class Connector:
    """A selected path with its direction. `source` and `target` are indexes of nodes."""

    path: StrokePath
    source: int
    target: int
    heads: int
    """0 where the direction is unclear, 2 where it goes both ways."""

    ends: tuple[PathEnd, PathEnd]
    """At the source and at the target."""

    @property
    def vertices(self) -> Points:
        """From the source to the target."""
        return self.path.vertices[:: 1 if self.ends[0] is self.path.ends[0] else -1]

    @property
    def may_point_back(self) -> bool:
        """Whether its tail is nearly taken for an arrowhead."""
        return self.heads == 1 and self.ends[0].ending.head > _FAINT_HEAD


def select_connectors(
    crop: BinarizedCrop, paths: list[StrokePath]
) -> tuple[list[Connector], ByteMask]:
    """Return the connectors, and a mask of where they run."""
    costs = {path: _selection_cost(path) for path in _without_forks(paths) if _is_plausible(path)}
    ranked = sorted((r for r in costs if costs[r] < MAX_PATH_COST), key=costs.__getitem__)
    paired = _match_endpoints(ranked, costs)
    traced = np.zeros_like(crop.ink)
    drawn = cv2.subtract(cv2.dilate(crop.ink, square(3)), cv2.max(crop.frame_mask, crop.text_mask))
    used: set[Endpoint] = set()
    connectors: list[Connector] = []
    # Lines that fork or merge share an endpoint, so they come after those with two of their own.
    for path in sorted(ranked, key=lambda path: path not in paired):
        if twin := next((one for one in connectors if _is_variant(path, one.path)), None):
            connectors[connectors.index(twin)] = orient(_with_heads_of(path, twin.path))
            continue
        if any(_starts_on_head(orient(path), other) for other in connectors):
            continue
        new = sample(traced, path.samples) == 0
        new_ink = 2 * int((new & (sample(drawn, path.samples) > 0)).sum())
        unused = sum(end.endpoint not in used for end in path.ends)
        is_clean = unused == 2 and new.mean() > 0.7 and path.cost < 1.5
        if is_clean or new_ink > LINE_HEIGHT * ((1.5, 0.5, 0.2)[unused] + 0.3 * path.cost):
            cv2.polylines(traced, [path.vertices.astype(np.int32)], False, (1,), _PATH_WIDTH)
            for end, point in zip(
                path.ends, (path.samples[:4][-1], path.samples[-4:][0]), strict=True
            ):
                if end.ending.marker != "plain":
                    cv2.circle(
                        traced, point.astype(int).tolist(), LINE_HEIGHT // 3, (1,), cv2.FILLED
                    )
            used |= _endpoints(path)
            connectors.append(orient(path))
    for connector in sorted(connectors, key=lambda connector: -connector.path.cost):
        is_loop = connector.source == connector.target
        if (is_loop or connector.path.cost > 0.8) and _is_redundant(connector, connectors):
            connectors.remove(connector)
    return connectors, traced


def with_rescaled_head(crop: BinarizedCrop, connector: Connector) -> Connector:
    """Look again at a line without a plain head, for one that is tiny or huge beside the text."""
    path = connector.path
    markers = {end.ending.marker for end in path.ends}
    is_marked = markers.issubset(CARDINALITIES) or not markers.isdisjoint(DIAMONDS)
    if is_marked or any(end.ending.head > HEAD_THRESHOLD for end in path.ends):
        return connector
    chords = [end_chord(path.samples[::-1]), end_chord(path.samples)]
    for zoom in _ZOOMS:
        endings = read_endings(crop.grey, chords, zoom)
        tail, tip = sorted(endings, key=lambda ending: ending.head)
        if tip.marker == "arrow" and tip.head > _RESCALED_HEAD and tail.head < _FAINT_HEAD:
            first, last = (
                replace(end, ending=tip) if ending is tip else end
                for end, ending in zip(path.ends, endings, strict=True)
            )
            return orient(replace(path, ends=(first, last)))
    return connector


def _starts_on_head(connector: Connector, other: Connector) -> bool:
    """Return whether a line sets out from a barb of another's arrowhead."""
    tail, tip = connector.ends[0], other.ends[1]
    if not (connector.heads == 1 and other.heads == 1 and connector.source == other.target):
        return False
    apart = math.dist(connector.vertices[0], other.vertices[-1])
    is_plain = tail.ending.head < _FAINT_HEAD and tip.ending.head > _SURE_HEAD
    return is_plain and apart < LINE_HEIGHT / 2 and connector.path.cost > other.path.cost + 0.5


def _is_variant(path: StrokePath, other: StrokePath) -> bool:
    """Return whether two paths follow one line, and differ only within its markers."""
    own, theirs = ({end.endpoint.node for end in one.ends} for one in (path, other))
    if own != theirs:
        return False
    apart = np.linalg.norm(path.samples[:, None] - other.samples[::2], axis=2).min(1)
    is_along = _endpoints(path) & _endpoints(other) or np.median(apart) < _PATH_WIDTH / 3
    return bool(is_along and apart.max() < 1.2 * LINE_HEIGHT)


def _with_heads_of(variant: StrokePath, path: StrokePath) -> StrokePath:
    """Return a path with the arrowheads that a variant of it shows more plainly."""

    def plainer(end: PathEnd) -> PathEnd:
        for other in variant.ends if variant.cost < path.cost + 1 else ():
            is_same = (
                other.endpoint.node == end.endpoint.node
                and math.cos(other.heading - end.heading) > 0.9
            )
            if is_same and other.ending.head > _SURE_HEAD > end.ending.head:
                return replace(end, ending=other.ending)
        return end

    return replace(path, ends=(plainer(path.ends[0]), plainer(path.ends[1])))


def _is_redundant(connector: Connector, connectors: list[Connector]) -> bool:
    """Return whether it only runs along other connectors, switching where they cross."""
    corner = connector.path.vertices.min(0) - _PATH_WIDTH
    width, height = (connector.path.vertices.max(0) - corner + _PATH_WIDTH).astype(int)
    others = [
        (other.path.vertices - corner).astype(np.int32)
        for other in connectors
        if other is not connector
    ]
    # A false loop goes from one marker to its neighbour, which are wider than their lines.
    is_loop = connector.source == connector.target
    reach = LINE_HEIGHT if is_loop else _PATH_WIDTH
    taken = cv2.polylines(np.zeros((height, width), np.uint8), others, False, (1,), reach)
    own = sample(taken, connector.path.samples - corner) == 0
    return bool(2 * own.sum() < 0.8 * LINE_HEIGHT and (is_loop or own.mean() < 0.15))


def orient(path: StrokePath) -> Connector:
    """Return the path as a connector, directed by the arrowhead scores of its ends."""
    tail, tip = sorted(path.ends, key=lambda end: end.ending.head)
    low, high = tail.ending.head, tip.ending.head
    wholes = [end for end in path.ends if end.ending.marker in DIAMONDS]
    if low > _SURE_HEAD:
        heads = 2
    elif high > HEAD_THRESHOLD or (high > _FAINT_HEAD and high - low > 0.25):
        heads = 1
    elif len(wholes) == 1:
        # An aggregation leads from the whole to its part.
        heads, (tail, tip) = 1, sorted(path.ends, key=lambda end: end not in wholes)
    else:
        heads = 0
    if heads != 1:
        tail, tip = sorted(path.ends, key=lambda end: end.endpoint.node)
    return Connector(path, tail.endpoint.node, tip.endpoint.node, heads, (tail, tip))


def _without_forks(paths: list[StrokePath]) -> list[StrokePath]:
    """Drop the paths from one branch of a fork to another: both are reached from its trunk."""
    reached: dict[Endpoint, dict[Endpoint, float]] = {}
    for path in paths:
        if orient(path).heads == 1:
            for one, other in (path.ends, path.ends[::-1]):
                reached.setdefault(one.endpoint, {})[other.endpoint] = path.cost

    def is_across(path: StrokePath) -> bool:
        first, last = (reached.get(end.endpoint, {}) for end in path.ends)
        slack = 0.5 + 0.5 * path.cost
        return any(
            max(first[at], last[at]) < path.cost + slack for at in first.keys() & last.keys()
        )

    return [path for path in paths if orient(path).heads == 1 or not is_across(path)]


def _is_plausible(path: StrokePath) -> bool:
    """Reject the short loops from a node to itself that shadows and bits of outline make."""
    first, last = path.ends
    if first.endpoint.node != last.endpoint.node:
        return True
    turns_back = math.cos(first.heading - last.heading) > -0.3
    is_long = 2 * len(path.samples) > 2 * LINE_HEIGHT
    is_on_node = not first.endpoint.outwards
    tail, tip = (end.ending for end in orient(path).ends)
    is_arrow = tip.head > _LOOP_HEAD > tail.head and max(tail.stray, tip.stray) < 0.5
    return is_on_node and turns_back and is_long and is_arrow and path.cost < 2.5


def _selection_cost(path: StrokePath) -> float:
    """Return a path's cost with priors: most lines have exactly one head, and few are loops."""
    first, last = path.ends
    cost = path.cost + 1.0 * (first.endpoint.node == last.endpoint.node)
    cost += _STRAY_COST * (first.ending.stray + last.ending.stray)
    if orient(path).heads == 1 or all(end.ending.marker in CARDINALITIES for end in path.ends):
        return cost
    return cost + (4.0 if _may_be_fork(path) else 1.2)


def _may_be_fork(path: StrokePath) -> bool:
    """Return whether it has two like, parallel, axis-aligned ends, as a fork's branches do."""
    first, last = path.ends
    is_axis_aligned = abs(math.sin(2 * first.heading)) < 0.35
    return (
        is_axis_aligned
        and math.cos(first.heading - last.heading) > 0.95
        and orient(path).heads != 1
    )


def _endpoints(path: StrokePath) -> frozenset[Endpoint]:
    return frozenset(end.endpoint for end in path.ends)


def _match_endpoints(ranked: list[StrokePath], costs: dict[StrokePath, float]) -> set[StrokePath]:
    """Return paths with no endpoint in common: matched greedily, then improved by swaps."""
    alone: dict[Endpoint, float] = {}
    for path in ranked:
        for endpoint in _endpoints(path):
            alone.setdefault(endpoint, costs[path] + _SHARED_ENDPOINT_COST)
    gains = {r: sum(alone[end.endpoint] for end in r.ends) - costs[r] for r in ranked}
    useful = [path for path in ranked if gains[path] > 0 and not _may_be_fork(path)]
    at: dict[Endpoint, list[StrokePath]] = {endpoint: [] for endpoint in alone}
    for path in useful:
        for endpoint in _endpoints(path):
            at[endpoint].append(path)
    matched: dict[Endpoint, StrokePath] = {}

    def exchange(new: tuple[StrokePath, ...]) -> bool:
        endpoints = [end.endpoint for path in new for end in path.ends]
        old = {matched[endpoint] for endpoint in endpoints if endpoint in matched}
        gain = sum(gains[path] for path in new) - sum(gains[path] for path in old)
        if len(set(endpoints)) < len(endpoints) or gain < 1e-6:
            return False
        for path in old:
            for endpoint in _endpoints(path):
                del matched[endpoint]
        matched.update({end.endpoint: path for path in new for end in path.ends})
        return True

    improved = True
    while improved:
        improved = any([exchange((path,)) for path in useful])  # noqa: C419
        for path in [path for path in useful if matched.get(path.ends[0].endpoint) is path]:
            alternatives = [
                other for end in path.ends for other in at[end.endpoint][:_MAX_ALTERNATIVES]
            ]
            improved |= any(exchange(pair) for pair in combinations(alternatives, 2))
    return set(matched.values())
