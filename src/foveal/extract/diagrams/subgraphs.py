"""Splits a graph into separate diagrams, and turns each into a `Diagram`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from foveal.extract.diagrams.crop import LINE_HEIGHT
from foveal.extract.diagrams.edge_selection import Connector
from foveal.extract.diagrams.edges import diagram_type, list_edges
from foveal.extract.diagrams.graph import DiagramGraph
from foveal.extract.diagrams.label_correction import correct_node_text
from foveal.extract.diagrams.labels import TextBlock, distinct, join_lines, rows_of
from foveal.extract.diagrams.verification import is_plain_arrow, unread_diagram
from foveal.geometry import clamp, covered, enclosing, grown, intersection
from foveal.imaging.colour import hex_of
from foveal.page.scene import Scene
from foveal.schema.base import Box, Confidence, Group
from foveal.schema.elements import Diagram, Extraction, TextLine

_APART = 4 * LINE_HEIGHT
"""Graphs with more space than this between them are separate diagrams."""
_DOUBTFUL_COST = 5.0
_NAMES_LISTED = 5
_MOST_LOST, _LEAST_PLAIN = 0.75, 3
"""With more lines lost than this for each that was read, only plain arrows are reported."""


@dataclass(frozen=True)
class Subgraph:
    """One diagram of a graph."""

    box: Box
    connectors: tuple[Connector, ...]

    @property
    def linked(self) -> set[int]:
        """The nodes that its connectors join."""
        return {
            node for connector in self.connectors for node in (connector.source, connector.target)
        }


def split_subgraphs(graph: DiagramGraph) -> list[Subgraph]:
    """Group the connectors that lie near each other into diagrams, from the top."""
    subgraphs: list[Subgraph] = []
    for connector in graph.connectors:
        vertices = connector.path.vertices
        extent = Box(*vertices.min(0).tolist(), *vertices.max(0).tolist())
        ends = [graph.box_of(node) for node in (connector.source, connector.target)]
        subgraph = Subgraph(enclosing([extent, *ends]), (connector,))
        while near := [
            p for p in subgraphs if intersection(grown(subgraph.box, _APART), p.box).area
        ]:
            subgraphs = [other for other in subgraphs if other not in near]
            connectors = tuple(
                connector for other in (*near, subgraph) for connector in other.connectors
            )
            subgraph = Subgraph(enclosing(other.box for other in (*near, subgraph)), connectors)
        subgraphs.append(subgraph)
    return sorted(subgraphs, key=lambda subgraph: (subgraph.box.y1, subgraph.box.x1))


def to_diagram(
    scene: Scene, graph: DiagramGraph, subgraph: Subgraph, is_trusted: bool
) -> Extraction:
    """Return a subgraph as a `Diagram`, with its node texts corrected, and its uncertainties.

    It has no edges if it is not trusted, or if too many of its lines are lost.
    """
    frames = [frame for frame in graph.frames if _is_group(graph, frame, subgraph)]
    areas = [grown(subgraph.box, LINE_HEIGHT), *frames]
    members = [
        index
        for index, node in enumerate(graph.nodes)
        if any(covered(node.box, area) > 0.5 for area in areas)
        and index not in graph.label_boxes
        and (index in subgraph.linked or not graph.shapes[index].is_icon or frames)
        and (index in subgraph.linked or not graph.shapes[index].is_bare)
    ]
    node_lines = {index: correct_node_text(scene, graph.shapes[index]) for index in members}
    row_numbers = _row_numbers(graph, members)
    names = _distinct_names(graph, node_lines, row_numbers)
    in_order = list(names)
    box = enclosing([subgraph.box, *frames, *(graph.nodes[index].box for index in members)])
    in_picture = clamp(graph.crop.to_picture(grown(box, 3)), *scene.picture.image.size)
    rows = tuple(tuple(rows_of(graph.shapes[index].members or ())) for index in names)
    kept = [one for one in subgraph.connectors if one not in graph.failed]
    kind, nodes = diagram_type(kept, rows), tuple(names.values())
    lost = len(subgraph.connectors) - len(kept) + len(graph.untraced & names.keys()) / 2
    if is_tangled := lost > _MOST_LOST * len(kept):
        kept = list(filter(is_plain_arrow, kept))
    if not is_trusted or (is_tangled and len(kept) < max(_LEAST_PLAIN, lost / 2)):
        return unread_diagram(in_picture, nodes, kind)
    doubts, groups = _uncertainties(graph, subgraph, kept, names), _groups(graph, frames, names)
    names |= _frame_names(graph, names)
    edges = list_edges(graph, kept, names, kind)
    undirected = tuple(index for index, edge in enumerate(edges) if not edge.is_directed)
    is_marked = kind != "flowchart" or any(edge.link.dashed for edge in edges)
    two_way = [
        f'The arrow from "{names[one.source]}" to "{names[one.target]}" may also point back.'
        for one in kept
        if one.may_point_back
    ]
    lines = [line for own in node_lines.values() for line in own]
    lines += [
        line
        for a in subgraph.connectors
        if a in graph.connector_labels
        for line in graph.connector_labels[a].lines
    ]
    is_sure = not undirected and all(line.confidence == "high" for line in lines)
    is_plain = all(connector.path.cost < _DOUBTFUL_COST / 2 for connector in subgraph.connectors)
    confidence: Confidence = (
        "low" if doubts else "high" if is_sure and is_plain and not two_way else "medium"
    )
    diagram = Diagram(
        text=_caption(graph.other_labels, box),
        confidence=confidence,
        box=in_picture,
        diagram_type=kind,
        nodes=nodes,
        edges=tuple(edge.row for edge in edges),
        links=tuple(edge.link for edge in edges) if is_marked else None,
        members=rows if any(rows) else None,
        node_rows=tuple(row_numbers[index] for index in in_order),
        node_fills=tuple(hex_of(graph.shapes[index].fill) for index in in_order),
        groups=groups or None,
        undirected_edges=undirected or None,
    )
    return Extraction(elements=[diagram], uncertainties=doubts + two_way[:_NAMES_LISTED])


def _row_numbers(graph: DiagramGraph, members: Sequence[int]) -> dict[int, int]:
    """Return each node's row. A row goes on while nodes' middles are above its first one's foot."""
    numbers, row, foot = {}, -1, -math.inf
    for index in sorted(members, key=lambda index: graph.nodes[index].box.centre[1]):
        box = graph.nodes[index].box
        if box.centre[1] > foot:
            row, foot = row + 1, box.y2
        numbers[index] = row
    return numbers


def _distinct_names(
    graph: DiagramGraph, node_lines: Mapping[int, Sequence[TextLine]], rows: Mapping[int, int]
) -> dict[int, str]:
    """Return a unique name for each node, from top to bottom, then left to right."""
    order = sorted(node_lines, key=lambda index: (rows[index], graph.nodes[index].box.centre[0]))
    return dict(zip(order, distinct([join_lines(node_lines[n]) for n in order]), strict=True))


def _frame_names(graph: DiagramGraph, names: Mapping[int, str]) -> dict[int, str]:
    """Name each frame that a line ends at by its title, or else by the nodes in it."""
    return {
        index: graph.frames.get(frame)
        or " ".join(name for n, name in names.items() if covered(graph.nodes[n].box, frame) > 0.5)
        for index, frame in graph.frame_nodes.items()
    }


def _is_group(graph: DiagramGraph, frame: Box, subgraph: Subgraph) -> bool:
    """Return whether a frame groups nodes. One around them all is mostly a border or a window."""
    inside = [covered(graph.box_of(index), frame) > 0.5 for index in subgraph.linked]
    if all(inside):
        return (
            bool(graph.frames[frame])
            and covered(frame, grown(subgraph.box, 2.5 * LINE_HEIGHT)) > 0.99
        )
    return any(inside)


def _groups(graph: DiagramGraph, frames: list[Box], names: dict[int, str]) -> tuple[Group, ...]:
    """Return each frame with the nodes directly in it, and its parent."""

    def innermost(box: Box, among: int) -> int | None:
        around = [index for index in range(among) if covered(box, frames[index]) > 0.95]
        return around[-1] if around else None

    frame_of = {
        name: innermost(graph.nodes[index].box, len(frames)) for index, name in names.items()
    }
    return tuple(
        Group(
            label=graph.frames[frame],
            nodes=tuple(name for name, frame_index in frame_of.items() if frame_index == index),
            parent=innermost(frame, index),
        )
        for index, frame in enumerate(frames)
    )


def _caption(labels: Sequence[TextBlock], box: Box) -> str:
    """Return the nearest text above or below that is centred on the diagram or left-aligned."""

    def gap(label: TextBlock) -> float:
        return max(box.y1 - label.box.centre[1], label.box.centre[1] - box.y2)

    fitting = [
        label
        for label in labels
        if 0 < gap(label) < 3 * LINE_HEIGHT
        and label.box.width < box.width + 2 * LINE_HEIGHT
        and min(abs(label.box.centre[0] - box.centre[0]), 2 * abs(label.box.x1 - box.x1))
        < 2 * LINE_HEIGHT
    ]
    return min(fitting, key=gap).text if fitting else ""


def _uncertainties(
    graph: DiagramGraph, subgraph: Subgraph, kept: Sequence[Connector], names: dict[int, str]
) -> list[str]:
    """Return a note naming the nodes whose lines were untraced or costly, if there are any."""
    faint = [connector for connector in subgraph.connectors if connector not in kept]
    ends = graph.untraced | {
        node for connector in faint for node in (connector.source, connector.target)
    }
    quoted = [f'"{name}"' for index, name in names.items() if index in ends]
    if not quoted:
        return []
    listed = ", ".join(quoted[:_NAMES_LISTED]) + " and others" * (len(quoted) > _NAMES_LISTED)
    return [
        f"Some of the diagram's lines at {listed} could not be followed, so edges there may be "
        "missing or wrong. Try a larger copy of the image, or a vision model."
    ]
