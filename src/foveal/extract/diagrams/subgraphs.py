"""Splits a graph into separate diagrams, and turns each into a `Diagram`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from foveal.extract.diagrams.binarize import LINE_HEIGHT
from foveal.extract.diagrams.edge_selection import Connector
from foveal.extract.diagrams.graph import DiagramGraph
from foveal.extract.diagrams.label_correction import correct_node_text
from foveal.extract.diagrams.labels import TextBlock, join_lines
from foveal.geometry import clamp, covered, enclosing, grown, intersection
from foveal.page.scene import Scene
from foveal.schema.base import Box, Confidence, Group
from foveal.schema.elements import Diagram, Extraction, TextLine

_APART = 4 * LINE_HEIGHT
"""Graphs with more space than this between them are separate diagrams."""
_DOUBTFUL_COST = 5.0
_NAMES_LISTED = 5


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
        ends = [graph.nodes[node].box for node in (connector.source, connector.target)]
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


def to_diagram(scene: Scene, graph: DiagramGraph, subgraph: Subgraph) -> Extraction:
    """Return a subgraph as a `Diagram`, with its node texts corrected, and its uncertainties."""
    frames = [frame for frame in graph.frames if _is_group(graph, frame, subgraph)]
    areas = [grown(subgraph.box, LINE_HEIGHT), *frames]
    members = [
        index
        for index, node in enumerate(graph.nodes)
        if any(covered(node.box, area) > 0.5 for area in areas)
    ]
    node_lines = {index: correct_node_text(scene, graph.shapes[index]) for index in members}
    names = _distinct_names(graph, node_lines)
    edges, undirected = _edges(graph, subgraph, names)
    box = enclosing([subgraph.box, *frames, *(graph.nodes[index].box for index in members)])
    doubts = _uncertainties(graph, subgraph, names)
    two_way = [
        f'The arrow from "{names[one.source]}" to "{names[one.target]}" may also point back.'
        for one in subgraph.connectors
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
        box=clamp(graph.crop.to_picture(grown(box, 3)), *scene.picture.image.size),
        nodes=tuple(names.values()),
        edges=edges,
        groups=_groups(graph, frames, names) or None,
        undirected_edges=undirected or None,
    )
    return Extraction(elements=[diagram], uncertainties=doubts + two_way[:_NAMES_LISTED])


def _distinct_names(
    graph: DiagramGraph, node_lines: Mapping[int, Sequence[TextLine]]
) -> dict[int, str]:
    """Return a unique name for each node, from top to bottom, then left to right."""

    def position(index: int) -> tuple[int, float]:
        x, y = graph.nodes[index].box.centre
        return round(y / LINE_HEIGHT), x

    texts = {index: join_lines(node_lines[index]) for index in sorted(node_lines, key=position)}
    counts: Counter[str] = Counter()
    names = {}
    for index, text in texts.items():
        name = text
        while counts[name]:
            counts[text] += 1
            name = f"{text} ({counts[text]})"
        counts[name] += 1
        names[index] = name
    return names


def _edges(
    graph: DiagramGraph, subgraph: Subgraph, names: dict[int, str]
) -> tuple[tuple[tuple[str, ...], ...], tuple[int, ...]]:
    """Return the edges by node name, and the indexes of those with no known direction."""
    rank = {index: position for position, index in enumerate(names)}
    is_directed: dict[tuple[str, ...], bool] = {}
    for connector in sorted(subgraph.connectors, key=lambda a: (rank[a.source], rank[a.target])):
        label = (
            (graph.connector_labels[connector].text,) if connector in graph.connector_labels else ()
        )
        ends = [connector.source, connector.target]
        if connector.heads != 1:
            ends.sort(key=rank.__getitem__)
        for source, target in (ends, ends[::-1])[: max(connector.heads, 1)]:
            edge = (names[source], names[target], *label)
            is_directed[edge] = is_directed.get(edge, False) or connector.heads > 0
    undirected = [index for index, known in enumerate(is_directed.values()) if not known]
    return tuple(is_directed), tuple(undirected)


def _is_group(graph: DiagramGraph, frame: Box, subgraph: Subgraph) -> bool:
    """Return whether a frame groups nodes. One around them all is mostly a border or a window."""
    inside = [covered(graph.nodes[index].box, frame) > 0.5 for index in subgraph.linked]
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


def _uncertainties(graph: DiagramGraph, subgraph: Subgraph, names: dict[int, str]) -> list[str]:
    """Return a note naming the nodes whose lines were untraced or costly, if there are any."""
    faint = [connector for connector in subgraph.connectors if connector.path.cost > _DOUBTFUL_COST]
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
