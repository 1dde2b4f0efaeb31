"""Reads flowcharts and architecture drawings: nodes, groups, and the arrows between them."""

from dataclasses import replace

from foveal.extract.diagrams.arrowheads import HEAD
from foveal.extract.diagrams.graph import Graph, trace
from foveal.extract.diagrams.missed_text import texts_in_shapes
from foveal.extract.diagrams.node_detection import find_shapes
from foveal.extract.diagrams.node_overlap import settle
from foveal.extract.diagrams.region_proposal import glance
from foveal.extract.diagrams.subgraphs import Part, describe, split
from foveal.geometry import covered, grown
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import Extraction

_MOST_LINES = 1000
_NEIGHBOURHOOD = 30
"""How far from the shapes seen at a glance others are looked for, in line heights."""
_CLEAN_PRICE = 3.0
_NOTHING_FOUND = (
    "No diagram could be measured: that takes labelled shapes joined by lines. "
    "Set a region around it, or configure a vision model."
)


def extract_diagrams(scene: Scene, asked: bool) -> Extraction:
    graph = _find_graph(scene, asked)
    found = [
        describe(graph, part, scene.picture.image.size)
        for part in (split(graph) if graph else [])
        if graph and (asked or _is_certain(graph, part))
    ]
    if not found:
        return Extraction(uncertainties=[_NOTHING_FOUND] * asked)
    return Extraction(
        elements=[diagram for one in found for diagram in one.elements],
        uncertainties=[note for one in found for note in one.uncertainties],
    )


def _find_graph(scene: Scene, asked: bool) -> Graph | None:
    texts, area = scene.lines, Box(0, 0, *scene.picture.image.size)
    if not asked:
        seen = glance(scene) if len(texts) > 1 and scene.image_type == "drawn" else None
        if seen is None:
            return None
        area = grown(seen, _NEIGHBOURHOOD * scene.text_height)
        texts = [text for text in texts if covered(text.box, area)]
    if len(texts) > _MOST_LINES:
        return None
    if overlooked := texts_in_shapes(scene, area):
        scene, texts = replace(scene, lines=[*scene.lines, *overlooked]), [*texts, *overlooked]
    shapes = settle(find_shapes(scene, texts), scene.text_height)
    return trace(scene, shapes) if shapes else None


def _is_certain(graph: Graph, part: Part) -> bool:
    """Rules and borders join boxes on any page, but without arrowheads and not cleanly."""
    clean = [a for a in part.arrows if a.route.price < _CLEAN_PRICE and a.source != a.target]
    pointed = [a for a in clean if a.heads == 1 and max(end.head for end in a.route.ends) > HEAD]
    is_alone = len(part.linked) == len(graph.nodes) and len(graph.other_labels) <= 1
    if is_alone and len(clean) == len(part.arrows) and not graph.loose:
        return bool(pointed) or len(part.linked) >= 3
    return len(pointed) >= max(2, 0.4 * len(part.arrows))
