"""Reads flowcharts and sequence, class and ER diagrams: nodes, and the arrows between them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from foveal.extract.diagrams.background_grid import without_grid
from foveal.extract.diagrams.graph import DiagramGraph, build_graph
from foveal.extract.diagrams.icon_nodes import find_icon_nodes, is_icon_group, may_be_logo
from foveal.extract.diagrams.lifelines import completed, find_lifelines
from foveal.extract.diagrams.missed_text import read_missed_in_shapes
from foveal.extract.diagrams.node_detection import find_large_nodes, find_nodes, is_tab
from foveal.extract.diagrams.node_overlap import resolve_overlaps, without_interstices
from foveal.extract.diagrams.node_regions import NodeRegion, bare_node, free_texts
from foveal.extract.diagrams.region_proposal import propose_nodes
from foveal.extract.diagrams.sequence import read_sequence
from foveal.extract.diagrams.subgraphs import Subgraph, split_subgraphs, to_diagram
from foveal.geometry import covered, enclosing, grown
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import Diagram, Extraction, TextLine

_MAX_LINES, _MAX_SEQUENCES = 1000, 4
_NEIGHBOURHOOD = 30
"""How far from the proposed region nodes are looked for, in line heights."""
_MAX_CLEAN_COST, _SURE_HEAD, _PLAIN_HEAD = 4.0, 0.8, 0.97
_STROKES = re.compile(r"[-–—_|¦:~=<>←→↑↓↔'`, ]+|[\W_]{5,}")
_UPRIGHTS = set("IilT!")
_NOTHING_FOUND = (
    "No diagram could be measured: that takes labelled shapes joined by lines. "
    "Set a region around it, or configure a vision model."
)


def extract_diagrams(scene: Scene, asked: bool) -> Extraction:
    """Find the diagrams of a page. Unless `asked`, only those that are certain."""
    # OCR reads dashes and arrows as text, which would falsify the height of a line.
    scene = _with_lines(scene, _without_strokes(scene.lines))
    found = _find_sequences(scene, asked) if asked or scene.image_type == "drawn" else []
    if taken := [one.box for read in found for one in read.elements if isinstance(one, Diagram)]:
        rest = [text for text in scene.lines if not any(covered(text.box, box) for box in taken)]
        scene = _with_lines(scene, rest)
        # What was asked for is found, so anything more must be certain.
        asked = False
    if graph := _find_graph(scene, asked, beside_sequence=bool(taken)):
        for subgraph in split_subgraphs(graph):
            is_trusted = asked or _is_certain(graph, subgraph)
            if is_trusted or _has_arrows(subgraph):
                found.append(to_diagram(scene, graph, subgraph, is_trusted))
    if not found:
        return Extraction(uncertainties=[_NOTHING_FOUND] * asked)
    return Extraction(
        elements=[diagram for one in found for diagram in one.elements],
        uncertainties=[note for one in found for note in one.uncertainties],
    )


def _without_strokes(lines: Sequence[TextLine]) -> list[TextLine]:
    lines = [text for text in lines if not _STROKES.fullmatch(text.text)]
    least = 0.7 * median([text.box.height for text in lines if len(text.text) > 1] or [0])
    return [
        text
        for text in lines
        if text.text not in _UPRIGHTS or (text.confidence == "high" and text.box.height > least)
    ]


def _with_lines(scene: Scene, lines: Sequence[TextLine]) -> Scene:
    """Return the scene with other lines, keeping what was derived from its pixels."""
    other = replace(scene, lines=lines)
    other.pixels, other.grey, other.image_type = scene.pixels, scene.grey, scene.image_type
    return other


def _find_sequences(scene: Scene, asked: bool) -> list[Extraction]:
    rows = find_lifelines(scene) if len(scene.lines) <= _MAX_LINES else []
    found = []
    for row in rows[:_MAX_SEQUENCES]:
        if not (read := read_sequence(scene, row, asked)).elements:
            continue
        # The messages of a participant whose name OCR missed would be lost, or given to others.
        heads = grown(enclosing(one.head for one in row if not one.created), 2 * scene.text_height)
        if missed := read_missed_in_shapes(scene, heads):
            fuller = _with_lines(scene, [*scene.lines, *missed])
            read = read_sequence(fuller, completed(fuller, row, missed), asked)
        found.append(read)
    return found


def _find_shapes(scene: Scene, texts: Sequence[TextLine]) -> list[NodeRegion]:
    enclosed = [one for one in find_nodes(scene, texts) if not is_icon_group(scene, one)]
    apart = resolve_overlaps(enclosed, scene.text_height)
    shapes = [shape for shape in apart if not is_tab(scene, shape)]
    plain = [shape for shape in shapes if not may_be_logo(shape)]
    icons = find_icon_nodes(scene, free_texts(texts, shapes), plain)
    shapes = [one for one in shapes if not any(icon.holds(*one.box.centre) for icon in icons)]
    shapes = without_interstices(shapes + icons, scene.text_height)
    return shapes + find_large_nodes(scene, free_texts(texts, enclosed + icons), shapes)


def _find_graph(scene: Scene, asked: bool, beside_sequence: bool = False) -> DiagramGraph | None:
    """Detect the nodes and trace the lines between them, or return None without nodes."""
    texts, area = scene.lines, Box(0, 0, *scene.picture.image.size)
    if not asked and (len(texts) < 2 or scene.image_type != "drawn"):
        return None
    proposed = [] if asked else propose_nodes(scene)
    # A sequence's own arrowheads are no reason to search the whole page.
    if proposed is None or (beside_sequence and not proposed):
        return None
    if proposed:
        area = grown(enclosing(proposed), _NEIGHBOURHOOD * scene.text_height)
        texts = [text for text in texts if covered(text.box, area)]
    if len(texts) > _MAX_LINES:
        return None
    scene = without_grid(scene)
    shapes = _find_shapes(scene, texts)
    # On a spreadsheet, every proposed shape turns out to be a cell or a tab.
    if proposed and not any(covered(box, s.box) > 0.5 for box in proposed for s in shapes):
        return None
    if missed := read_missed_in_shapes(scene, area):
        scene, texts = _with_lines(scene, [*scene.lines, *missed]), [*texts, *missed]
        shapes = _find_shapes(scene, texts)
    graph = build_graph(scene, shapes, asked) if shapes else None
    if not (graph and graph.loose_labels):
        return graph
    bare = [bare_node(scene, label.lines) for label in graph.loose_labels]
    wider = build_graph(scene, shapes + bare, asked)
    return wider if wider and _merit(wider) > _merit(graph) else graph


def _merit(graph: DiagramGraph) -> int:
    return len(graph.connectors) - 2 * len(graph.failed)


def _has_arrows(subgraph: Subgraph) -> bool:
    """Return whether several nodes are plainly pointed at, however badly the lines were traced."""
    targets = {
        end.endpoint.node
        for connector in subgraph.connectors
        for end in connector.ends
        if end.ending.marker == "arrow" and end.ending.head > _PLAIN_HEAD
    }
    return len(targets) >= 2 and len(subgraph.linked) >= 3


def _is_certain(graph: DiagramGraph, subgraph: Subgraph) -> bool:
    """Return whether a subgraph is surely a diagram.

    Rules and borders join boxes on any page, but without arrowheads and at a high cost.
    """
    clean = [
        a
        for a in subgraph.connectors
        if a.path.cost < _MAX_CLEAN_COST and a.source != a.target and a not in graph.failed
    ]
    directed = [a for a in clean if a.heads and a.ends[1].ending.head > _SURE_HEAD]
    is_alone = (
        len(subgraph.linked) + len(graph.label_boxes) == len(graph.nodes)
        and len(graph.other_labels) <= 1
    )
    if is_alone and len(clean) == len(subgraph.connectors) and not graph.untraced:
        is_short = all(one.path.cost < _MAX_CLEAN_COST / 2 for one in clean)
        return bool(directed) or (is_short and len(subgraph.linked) >= 3)
    records = {index for index, shape in enumerate(graph.shapes) if shape.members}
    relations = [a for a in clean if a in directed or records.issuperset((a.source, a.target))]
    are_all_clean = len(clean) == len(subgraph.connectors)
    return len(relations) >= max(2, (0.25 if are_all_clean else 0.4) * len(subgraph.connectors))
