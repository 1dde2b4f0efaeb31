"""Turns connectors into a diagram's edges, and tells its type from how they are drawn."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from foveal.extract.diagrams.edge_selection import Connector
from foveal.extract.diagrams.graph import DiagramGraph
from foveal.extract.diagrams.labels import multiplicity_at
from foveal.extract.diagrams.markers import CARDINALITIES, CROWS_FEET, DIAMONDS
from foveal.extract.diagrams.path_search import PathEnd
from foveal.schema.base import DiagramType, LineEnd, Link


class Edge(NamedTuple):
    """`row` is from, to, and any label."""

    row: tuple[str, ...]
    link: Link
    is_directed: bool


def diagram_type(connectors: Sequence[Connector], members: Sequence[Sequence[str]]) -> DiagramType:
    """Return the notation that most of the markers and boxes belong to."""
    markers = [{end.ending.marker for end in one.ends} for one in connectors]
    counted = sum(not own.isdisjoint(CARDINALITIES) for own in markers)
    has_feet = any(not own.isdisjoint(CROWS_FEET) for own in markers)
    if has_feet and counted > len(markers) / 2:
        return "er"
    has_wholes = sum(not own.isdisjoint(DIAMONDS) for own in markers) > 1
    return "class" if has_wholes or 3 * sum(map(bool, members)) >= len(members) else "flowchart"


def list_edges(
    graph: DiagramGraph,
    connectors: Sequence[Connector],
    names: Mapping[int, str],
    kind: DiagramType,
) -> list[Edge]:
    """Return the edges in the order of `names`. A two-way arrow gives two."""
    rank = {index: position for position, index in enumerate(names)}
    edges: dict[tuple[str, ...], Edge] = {}
    for connector in sorted(connectors, key=lambda one: (rank[one.source], rank[one.target])):
        ends = list(connector.ends)
        if connector.heads != 1:
            ends.sort(key=lambda end: rank[end.endpoint.node])
        is_relation = kind == "er" and any(end.ending.marker in CARDINALITIES for end in ends)
        ways = 1 if is_relation else max(connector.heads, 1)
        for source, target in (ends, ends[::-1])[:ways]:
            counts = [
                _count(graph, connector, end) if kind != "flowchart" else None
                for end in (source, target)
            ]
            label = graph.connector_labels.get(connector)
            words = [label.text] if label and label.text not in counts else []
            row = names[source.endpoint.node], names[target.endpoint.node], *words
            link = Link(
                start=_marker(source) if ways == 1 else None,
                end=_marker(target),
                dashed=connector in graph.dashed or None,
                start_label=counts[0],
                end_label=counts[1],
            )
            if row not in edges or not edges[row].is_directed:
                edges[row] = Edge(row, link, connector.heads > 0 or is_relation)
    return list(edges.values())


def _marker(end: PathEnd) -> LineEnd | None:
    marker = end.ending.marker
    return None if marker == "plain" or marker == "stray" else marker


def _count(graph: DiagramGraph, connector: Connector, end: PathEnd) -> str | None:
    point = connector.path.vertices[0 if end is connector.path.ends[0] else -1]
    text = multiplicity_at(graph.crop, graph.free_texts, point)
    if not text:
        return None
    centre = graph.crop.to_crop(text.box).centre
    ends = (other for one in graph.connectors for other in one.path.vertices[[0, -1]])
    is_nearest = all(math.dist(centre, point) <= math.dist(centre, other) for other in ends)
    return text.text if is_nearest else None
