"""Runs the steps from nodes to a graph, and notes the lines that led nowhere."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from foveal.extract.diagrams.binarize import UNIT, Sheet, prepare
from foveal.extract.diagrams.edge_selection import Arrow, choose_arrows
from foveal.extract.diagrams.group_frames import find_frames
from foveal.extract.diagrams.label_correction import Proofreader
from foveal.extract.diagrams.labels import Label, gather, may_be_arrowhead, name_arrows, title_of
from foveal.extract.diagrams.missed_text import texts_on_lines
from foveal.extract.diagrams.node_regions import Mask, Shape
from foveal.extract.diagrams.path_search import find_ports, find_routes
from foveal.extract.diagrams.stroke_graph import weave
from foveal.imaging.arrays import square
from foveal.page.scene import Scene
from foveal.schema.base import Box

_MOST_PORTS, _PORTS_PER_NODE = 100, 8


@dataclass(frozen=True, eq=False)
class Graph:
    """Boxes are on the sheet. Arrows and `loose` refer to nodes by index."""

    sheet: Sheet
    nodes: list[Label]
    arrows: list[Arrow]
    arrow_labels: dict[Arrow, Label]
    frames: dict[Box, str]
    """Largest first, with their titles."""
    loose: set[int]
    """The nodes from which a line leaves that could not be followed."""
    other_labels: list[Label]


def trace(scene: Scene, shapes: Sequence[Shape]) -> Graph | None:
    """None where there is too much ink to follow."""
    held = {text for shape in shapes for text in shape.texts}
    free = [text for text in scene.lines if text not in held]
    words = [text for text in free if not may_be_arrowhead(text)]
    sheet = prepare(scene, shapes, words)
    proofreader = Proofreader(scene)
    nodes = [Label(tuple(proofreader.in_node(shape)), sheet.place(shape.box)) for shape in shapes]
    labels = gather(sheet, words)
    outlines = find_frames(sheet, [node.box for node in nodes])
    for frame in outlines:
        x1, y1, x2, y2 = map(round, frame)
        cv2.rectangle(sheet.framed, (x1, y1), (x2, y2), (1,), 5)
    web = weave(sheet, [label.box for label in labels])
    if web is None:
        return None
    ports = find_ports(sheet, web)
    if len(ports) > _MOST_PORTS + _PORTS_PER_NODE * len(nodes):
        return None
    routes = find_routes(sheet, web, ports, scene.checkpoint)
    arrows, followed = choose_arrows(sheet, routes)

    frames = {}
    for frame in outlines:
        title = title_of(frame, labels, arrows)
        if title:
            labels.remove(title)
        if title or not _is_made_of(followed, frame):
            frames[frame] = title.text if title else ""
    lines = np.zeros_like(followed)
    cv2.polylines(lines, [arrow.route.bends.astype(np.int32) for arrow in arrows], False, (1,), 2)
    named = name_arrows(labels + gather(sheet, texts_on_lines(scene, sheet, lines)), arrows)
    others = [label for label in labels if label not in named.values()]
    for arrow, label in named.items():
        named[arrow] = Label(tuple(proofreader.beside_lines(label.lines, sheet, lines)), label.box)
    return Graph(sheet, nodes, arrows, named, frames, _loose_nodes(sheet, followed), others)


def _is_made_of(followed: Mask, frame: Box) -> bool:
    """Elbowed arrows can close a rectangle by chance."""
    x1, y1, x2, y2 = map(int, frame)
    sides = followed[y1, x1:x2], followed[y2, x1:x2], followed[y1:y2, x1], followed[y1:y2, x2]
    return any(side.mean() > 0.5 for side in sides)


def _loose_nodes(sheet: Sheet, followed: Mask) -> set[int]:
    rest = sheet.ink & (
        1 - (sheet.written | cv2.dilate(cv2.max(followed, sheet.framed), square(7)))
    )
    _, marks, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(rest, square(11)))
    loose = set()
    for number, (x, y, width, height, _) in enumerate(stats.tolist()):
        if number and max(width, height) > 2 * UNIT:
            window = np.s_[y : y + height, x : x + width]
            mark, owners = marks[window] == number, sheet.owners[window]
            touched = owners[mark & (owners > 0)]
            # A shadow touches its node all along.
            if len(touched) < 0.1 * mark.sum():
                loose |= {owner - 1 for owner in np.unique(touched).tolist()}
    return loose
