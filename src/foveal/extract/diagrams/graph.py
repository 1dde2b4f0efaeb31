"""Runs the steps from nodes to a graph, and notes the lines that could not be traced."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from foveal.extract.diagrams.binarize import binarize
from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop
from foveal.extract.diagrams.edge_selection import Connector, select_connectors, with_rescaled_head
from foveal.extract.diagrams.endpoints import (
    entry_edges,
    find_endpoints,
    find_frame_endpoints,
    without_clutter,
)
from foveal.extract.diagrams.group_frames import draw_frame, find_frames
from foveal.extract.diagrams.label_boxes import splice_label_boxes
from foveal.extract.diagrams.label_correction import correct_connector_label
from foveal.extract.diagrams.labels import (
    TextBlock,
    find_frame_title,
    group_lines,
    label_connectors,
    may_be_arrowhead,
)
from foveal.extract.diagrams.missed_text import read_missed_on_connectors
from foveal.extract.diagrams.node_regions import ByteMask, NodeRegion, framed_node, free_texts
from foveal.extract.diagrams.path_search import find_paths
from foveal.extract.diagrams.stroke_graph import build_stroke_graph
from foveal.extract.diagrams.verification import check_paths, doubtful_connectors
from foveal.geometry import covered, grown
from foveal.imaging.arrays import Mask, square, window
from foveal.imaging.components import connected_components, find_contours
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_AT_FRAME, _AT_TEXT = LINE_HEIGHT / 2, 0.8 * LINE_HEIGHT
_MAX_ENDPOINTS, _ENDPOINTS_PER_NODE = 100, 8


@dataclass(frozen=True, eq=False)
class DiagramGraph:
    """All nodes and connectors of a picture. Boxes are in the crop, and nodes go by index."""

    crop: BinarizedCrop
    nodes: list[TextBlock]
    shapes: Sequence[NodeRegion]
    """The region of each node, in the picture."""
    connectors: list[Connector]
    connector_labels: dict[Connector, TextBlock]
    frames: dict[Box, str]
    """Largest first, with their titles."""
    frame_nodes: dict[int, Box]
    """The frames that a connector ends at, by its `source` or `target`."""
    label_boxes: set[int]
    """The nodes that turned out to be labels."""
    dashed: set[Connector]
    failed: set[Connector]
    """Those that do not match the pixels when they are drawn back."""
    free_texts: list[TextLine]
    untraced: set[int]
    """The nodes from which a line leaves that could not be followed."""
    other_labels: list[TextBlock]
    loose_labels: list[TextBlock]
    """Those of the others at which such a line arrives. They may be nodes without a shape."""

    def box_of(self, node: int) -> Box:
        """Return the box of a connector's `source` or `target`."""
        return self.frame_nodes.get(node) or self.nodes[node].box


def build_graph(scene: Scene, shapes: Sequence[NodeRegion], asked: bool) -> DiagramGraph | None:
    """Trace the connectors between nodes. Return None if there are none, or far too much ink."""
    free = free_texts(scene.lines, shapes)
    words = [text for text in free if not may_be_arrowhead(text)]
    crop = binarize(scene, shapes, words)
    labels = group_lines(crop, words)
    boxes, outlines = [crop.to_crop(shape.box) for shape in shapes], []
    for frame in find_frames(crop, boxes, [label.box for label in labels]):
        if any(covered(box, frame) for box in boxes):
            outlines.append(frame)
            draw_frame(crop, frame)
        elif name := next((one for one in labels if covered(one.box, frame) > 0.9), None):
            # With no node in it, a frame is a node itself, whatever else is drawn in it.
            labels.remove(name)
            shapes = [*shapes, framed_node(scene, crop.to_picture(frame), name.lines)]
            part = crop.window(grown(frame, 4))
            crop.node_ids[part], crop.ink[part] = len(shapes), 0
    strokes = build_stroke_graph(crop, [label.box for label in labels])
    if strokes is None:
        return None
    endpoints = find_endpoints(crop, strokes)
    most = _MAX_ENDPOINTS + _ENDPOINTS_PER_NODE * len(shapes)
    # The dashes of a frame give many points near a node, but no line heads for it from there.
    if len(endpoints) > 1.5 * most:
        return None
    if not asked:
        endpoints = without_clutter(strokes, endpoints)
    endpoints = [one for one in endpoints if entry_edges(crop, strokes, one)]
    if len(endpoints) > most:
        return None
    at_frames = find_frame_endpoints(crop, strokes, outlines, len(shapes)) if endpoints else []
    # A line that stops at a frame does not also point at the node behind it.
    stops = strokes.points[[one.point for one in at_frames]]
    endpoints = [
        one
        for one in endpoints
        if one.gap < _AT_FRAME
        or not (np.linalg.norm(stops - strokes.points[one.point], axis=1) < _AT_FRAME).any()
    ] + at_frames
    paths = find_paths(crop, strokes, endpoints, scene.checkpoint)
    connectors, traced = select_connectors(crop, paths)
    if not connectors:
        return None
    connectors = [with_rescaled_head(crop, one) for one in connectors]

    nodes = [TextBlock(tuple(shape.texts), crop.to_crop(shape.box)) for shape in shapes]
    fits = dict(zip(connectors, check_paths(crop, [one.path for one in connectors]), strict=True))
    untraced, reached = _untraced_strokes(crop, traced)
    sound, boxed = splice_label_boxes(nodes, [one for one in connectors if fits[one].holds])
    bare = {index for index, shape in enumerate(shapes) if shape.is_bare}
    doubtful = doubtful_connectors(crop, sound, bare, untraced)
    failed = [one for one in connectors if not fits[one].holds] + doubtful
    connectors = [one for one in sound if one not in doubtful]
    fits |= zip(boxed, check_paths(crop, [one.path for one in boxed]), strict=True)
    ends = {node for one in connectors + failed for node in (one.source, one.target)}
    frame_nodes = {n: frame for n, frame in enumerate(outlines, len(shapes)) if n in ends}
    frames = {}
    for frame in outlines:
        apart = [other for other in outlines if not covered(frame, other)]
        own = [one for one in labels if not any(covered(one.box, other) for other in apart)]
        title = find_frame_title(frame, own, connectors)
        if title:
            labels.remove(title)
        if title or not _is_made_of_connectors(traced, frame):
            frames[frame] = title.text if title else ""
    lines = np.zeros_like(traced)
    polylines = [connector.path.vertices.astype(np.int32) for connector in connectors]
    cv2.polylines(lines, polylines, False, (1,), 2)
    missed = group_lines(crop, read_missed_on_connectors(scene, crop, lines))
    named = label_connectors(labels + missed, [one for one in connectors if one not in boxed])
    others = [label for label in labels if label not in named.values()]
    for connector, label in named.items():
        corrected = correct_connector_label(scene, label.lines, crop, lines)
        named[connector] = TextBlock(corrected, label.box)
    return DiagramGraph(
        crop,
        nodes,
        shapes,
        connectors + failed,
        named | {connector: nodes[index] for connector, index in boxed.items()},
        frames,
        frame_nodes,
        set(boxed.values()),
        {one for one in connectors if fits[one].dashed},
        set(failed),
        free,
        untraced,
        others,
        [label for label in others if _may_be_node(crop, label, reached)],
    )


def _may_be_node(crop: BinarizedCrop, label: TextBlock, untraced: Mask) -> bool:
    """Return whether a line stops at a text that stands apart. One on a node is only its tag."""
    if crop.node_ids[crop.window(grown(label.box, _AT_FRAME))].any():
        return False
    near = untraced[crop.window(grown(label.box, _AT_TEXT))]
    goes_on = (near[0].any() and near[-1].any()) or (near[:, 0].any() and near[:, -1].any())
    return bool(near.any() and not goes_on)


def _is_made_of_connectors(traced: ByteMask, frame: Box) -> bool:
    """Return whether a frame's side is a connector: elbows can close a rectangle by chance."""
    x1, y1, x2, y2 = map(int, frame)
    sides = traced[y1, x1:x2], traced[y2, x1:x2], traced[y1:y2, x1], traced[y1:y2, x2]
    return any(side.mean() > 0.5 for side in sides)


def _untraced_strokes(crop: BinarizedCrop, traced: ByteMask) -> tuple[set[int], Mask]:
    """Return the nodes at long strokes that no connector accounts for, and a mask of those."""
    explained = crop.text_mask | cv2.dilate(cv2.max(traced, crop.frame_mask), square(7))
    rest: ByteMask = cv2.dilate(crop.ink & (1 - explained), square(11))
    untraced, strokes = set[int](), np.zeros(traced.shape, bool)
    if all(max(cv2.boundingRect(one)[2:]) <= 2 * LINE_HEIGHT for one in find_contours(rest)):
        return untraced, strokes
    components = connected_components(rest)
    for number, box in enumerate(components.boxes, 1):
        if max(box.width, box.height) > 2 * LINE_HEIGHT:
            component = components.labels[window(box)] == number
            node_ids = crop.node_ids[window(box)]
            touched = node_ids[component & (node_ids > 0)]
            # A shadow touches its node all along.
            if 0 < len(touched) < 0.1 * component.sum():
                strokes[window(box)] |= component
                untraced |= {owner - 1 for owner in np.unique(touched).tolist()}
    if untraced:
        # A line goes on behind its label.
        joined = connected_components(rest | crop.text_mask).labels
        strokes = np.isin(joined, np.unique(joined[strokes])) & (rest > 0)
    return untraced, strokes
