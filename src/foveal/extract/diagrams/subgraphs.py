"""Splits a graph into separate diagrams, and puts each into an observation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from foveal.extract.diagrams.binarize import UNIT
from foveal.extract.diagrams.edge_selection import Arrow
from foveal.extract.diagrams.graph import Graph
from foveal.extract.diagrams.labels import Label, join_lines
from foveal.geometry import clamp, covered, enclosing, grown, intersection
from foveal.schema.base import Box, Confidence, Group
from foveal.schema.elements import Diagram, Extraction

_APART = 4 * UNIT
"""Graphs with more space than this between them are separate diagrams."""
_DOUBTFUL_PRICE = 5.0
_NAMES_LISTED = 5


@dataclass(frozen=True)
class Part:
    """One diagram of a graph."""

    box: Box
    arrows: tuple[Arrow, ...]

    @property
    def linked(self) -> set[int]:
        return {node for arrow in self.arrows for node in (arrow.source, arrow.target)}


def split(graph: Graph) -> list[Part]:
    parts: list[Part] = []
    for arrow in graph.arrows:
        bends = arrow.route.bends
        course = Box(*bends.min(0).tolist(), *bends.max(0).tolist())
        ends = [graph.nodes[node].box for node in (arrow.source, arrow.target)]
        part = Part(enclosing([course, *ends]), (arrow,))
        while near := [p for p in parts if intersection(grown(part.box, _APART), p.box).area]:
            parts = [other for other in parts if other not in near]
            arrows = tuple(arrow for other in (*near, part) for arrow in other.arrows)
            part = Part(enclosing(other.box for other in (*near, part)), arrows)
        parts.append(part)
    return sorted(parts, key=lambda part: (part.box.y1, part.box.x1))


def describe(graph: Graph, part: Part, size: tuple[int, int]) -> Extraction:
    frames = [frame for frame in graph.frames if _is_group(graph, frame, part)]
    areas = [grown(part.box, UNIT), *frames]
    members = [
        index
        for index, node in enumerate(graph.nodes)
        if any(covered(node.box, area) > 0.5 for area in areas)
    ]
    names = _distinct_names(graph, members)
    edges, undirected = _edges(graph, part, names)
    box = enclosing([part.box, *frames, *(graph.nodes[index].box for index in members)])
    doubts = _doubts(graph, part, names)
    two_way = [
        f'The arrow from "{names[arrow.source]}" to "{names[arrow.target]}" may also point back.'
        for arrow in part.arrows
        if arrow.may_point_back
    ]
    lines = [line for index in members for line in graph.nodes[index].lines]
    lines += [
        line for a in part.arrows if a in graph.arrow_labels for line in graph.arrow_labels[a].lines
    ]
    is_sure = not undirected and all(line.confidence == "high" for line in lines)
    is_plain = all(arrow.route.price < _DOUBTFUL_PRICE / 2 for arrow in part.arrows)
    confidence: Confidence = (
        "low" if doubts else "high" if is_sure and is_plain and not two_way else "medium"
    )
    diagram = Diagram(
        text=_caption(graph.other_labels, box),
        confidence=confidence,
        box=clamp(graph.sheet.restore(grown(box, 3)), *size),
        nodes=tuple(names.values()),
        edges=edges,
        groups=_groups(graph, frames, names) or None,
        undirected_edges=undirected or None,
    )
    return Extraction(elements=[diagram], uncertainties=doubts + two_way[:_NAMES_LISTED])


def _distinct_names(graph: Graph, members: Sequence[int]) -> dict[int, str]:
    """From top to bottom, then left to right."""

    def place(index: int) -> tuple[int, float]:
        x, y = graph.nodes[index].box.centre
        return round(y / UNIT), x

    texts = {index: join_lines(graph.nodes[index].lines) for index in sorted(members, key=place)}
    seen: Counter[str] = Counter()
    names = {}
    for index, text in texts.items():
        name = text
        while seen[name]:
            seen[text] += 1
            name = f"{text} ({seen[text]})"
        seen[name] += 1
        names[index] = name
    return names


def _edges(
    graph: Graph, part: Part, names: dict[int, str]
) -> tuple[tuple[tuple[str, ...], ...], tuple[int, ...]]:
    rank = {index: place for place, index in enumerate(names)}
    is_directed: dict[tuple[str, ...], bool] = {}
    for arrow in sorted(part.arrows, key=lambda a: (rank[a.source], rank[a.target])):
        label = (graph.arrow_labels[arrow].text,) if arrow in graph.arrow_labels else ()
        ends = [arrow.source, arrow.target]
        if arrow.heads != 1:
            ends.sort(key=rank.__getitem__)
        for source, target in (ends, ends[::-1])[: max(arrow.heads, 1)]:
            edge = (names[source], names[target], *label)
            is_directed[edge] = is_directed.get(edge, False) or arrow.heads > 0
    undirected = [index for index, known in enumerate(is_directed.values()) if not known]
    return tuple(is_directed), tuple(undirected)


def _is_group(graph: Graph, frame: Box, part: Part) -> bool:
    """A frame around the whole diagram is its border, or the window that shows it."""
    inside = [covered(graph.nodes[index].box, frame) > 0.5 for index in part.linked]
    if all(inside):
        return bool(graph.frames[frame]) and covered(frame, grown(part.box, 2.5 * UNIT)) > 0.99
    return any(inside)


def _groups(graph: Graph, frames: list[Box], names: dict[int, str]) -> tuple[Group, ...]:
    def innermost(box: Box, among: int) -> int | None:
        around = [index for index in range(among) if covered(box, frames[index]) > 0.95]
        return around[-1] if around else None

    homes = {name: innermost(graph.nodes[index].box, len(frames)) for index, name in names.items()}
    return tuple(
        Group(
            label=graph.frames[frame],
            nodes=tuple(name for name, home in homes.items() if home == index),
            parent=innermost(frame, index),
        )
        for index, frame in enumerate(frames)
    )


def _caption(labels: Sequence[Label], box: Box) -> str:
    """The nearest text above or below that is centred on the diagram or starts at its left."""

    def gap(label: Label) -> float:
        return max(box.y1 - label.box.centre[1], label.box.centre[1] - box.y2)

    fitting = [
        label
        for label in labels
        if 0 < gap(label) < 3 * UNIT
        and label.box.width < box.width + 2 * UNIT
        and min(abs(label.box.centre[0] - box.centre[0]), 2 * abs(label.box.x1 - box.x1)) < 2 * UNIT
    ]
    return min(fitting, key=gap).text if fitting else ""


def _doubts(graph: Graph, part: Part, names: dict[int, str]) -> list[str]:
    faint = [arrow for arrow in part.arrows if arrow.route.price > _DOUBTFUL_PRICE]
    ends = graph.loose | {node for arrow in faint for node in (arrow.source, arrow.target)}
    quoted = [f'"{name}"' for index, name in names.items() if index in ends]
    if not quoted:
        return []
    listed = ", ".join(quoted[:_NAMES_LISTED]) + " and others" * (len(quoted) > _NAMES_LISTED)
    return [
        f"Some of the diagram's lines at {listed} could not be followed, so edges there may be "
        "missing or wrong. Try a larger copy of the image, or a vision model."
    ]
