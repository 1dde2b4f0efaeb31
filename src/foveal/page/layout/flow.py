"""Arranges the children of a box as rows, columns and grids, by cutting along the gaps."""

from collections.abc import Sequence
from itertools import pairwise

from foveal.geometry import enclosing, swapped
from foveal.page.layout.grids import with_grids
from foveal.page.layout.node import Node
from foveal.schema.base import Box
from foveal.schema.design import Alignment, Flow

_WIDE_GAP = 20
"""In units of slack. Wider gaps all rank alike."""
_SAME_RANK = 0.45
_ALIGNED_ROWS = 0.7
_DEEPEST, _OVERLAYS_TRIED = 12, 3

_UNSTRETCHED = "text", "icon", "graphic"

Bands = list[list[Node]]


def arrange(node: Node, slack: float, depth: int = 0) -> None:
    """Group a node's children, and set its flow, gaps, alignment and padding.

    Edges within `slack` of each other count as level.
    """
    if not node.children:
        return
    content = enclosing(child.box for child in node.children)
    if node.kind == "group":
        node.box = enclosing([node.box, content]) if node.role else content
    if node.kind != "group" or node.role:
        left, top = content.x1 - node.box.x1, content.y1 - node.box.y1
        sides = top, node.box.x2 - content.x2, node.box.y2 - content.y2, left
        node.restyle(padding=tuple(max(side, 0) for side in sides))
    node.flow, bands = (
        _cut(node.children, slack) if depth < _DEEPEST else ("stack", _apart(node.children))
    )
    node.children = [band[0] if len(band) == 1 else _group(band) for band in bands]
    for child in node.children:
        arrange(child, slack, depth + 1 if child.kind == "group" else 0)
    if node.flow == "column":
        node.children = with_grids(node.children, slack)
        if len(node.children) == 1:
            (grid,) = node.children
            node.flow, node.columns, node.gaps = grid.flow, grid.columns, grid.gaps
            node.children = grid.children
    if node.flow in ("row", "column"):
        boxes = [_upright(child.box, node.flow) for child in node.children]
        node.gaps = tuple(max(after.y1 - before.y2, 0) for before, after in pairwise(boxes))
        solid = [box for box, one in zip(boxes, node.children, strict=True) if one.kind != "rule"]
        node.align = _alignment(solid, slack)
        if node.align == "stretch" and any(one.kind in _UNSTRETCHED for one in node.children):
            node.align = "center"


def _group(nodes: list[Node]) -> Node:
    return Node("group", enclosing(one.box for one in nodes), children=nodes)


def _upright(box: Box, flow: Flow) -> Box:
    """Return the box as if the flow ran downwards."""
    return swapped(box) if flow == "row" else box


def _cut(nodes: Sequence[Node], slack: float) -> tuple[Flow | None, Bands]:
    if len(nodes) == 1:
        return None, _apart(nodes)
    (rows, row_gaps), (columns, column_gaps) = (
        _bands(nodes, way, slack) for way in ("column", "row")
    )
    if not (row_gaps or column_gaps):
        return _around_overlay(nodes, slack)
    if row_gaps and (max(row_gaps) >= max(column_gaps, default=0) or _are_rows(rows, columns)):
        return "column", _joined(rows, row_gaps, slack)
    return "row", _joined(columns, column_gaps, slack)


def _around_overlay(nodes: Sequence[Node], slack: float) -> tuple[Flow, Bands]:
    """Part nodes that no gap does: those that lie across the others, and the rest as one band."""
    rules = [one for one in nodes if one.kind == "rule"]
    upright = [one for one in rules if one.box.height > one.box.width]
    largest = sorted(nodes, key=lambda one: -one.box.area)[:_OVERLAYS_TRIED]
    for overlay in (upright, rules, *([one] for one in largest)):
        rest = [one for one in nodes if one not in overlay]
        if overlay and rest[2:] and any(_bands(rest, way, slack)[1] for way in ("column", "row")):
            return "stack", [rest, *([one] for one in overlay)]
    return "stack", _apart(nodes)


def _apart(nodes: Sequence[Node]) -> Bands:
    return [[one] for one in sorted(nodes, key=lambda one: (one.box.y1, one.box.x1))]


def _bands(nodes: Sequence[Node], flow: Flow, slack: float) -> tuple[Bands, list[float]]:
    """Return the runs of nodes that follow each other in the flow, and the gaps between them."""
    bands: Bands = []
    gaps: list[float] = []
    end = 0.0
    for node in sorted(nodes, key=lambda one: _upright(one.box, flow).y1):
        box = _upright(node.box, flow)
        if bands and box.y1 < end - slack:
            bands[-1].append(node)
        else:
            gaps += [max(box.y1 - end, 0)] * bool(bands)
            bands.append([node])
        end = max(end, box.y2)
    return bands, gaps


def _are_rows(rows: Bands, columns: Bands) -> bool:
    """Whether the columns' items stand level with each other, as in a list or a table."""
    column_of = {node: number for number, column in enumerate(columns) for node in column}

    def is_row(band: list[Node]) -> bool:
        numbers = [column_of[node] for node in band]
        return len(set(numbers)) > 1 and max(map(numbers.count, set(numbers))) <= 3

    return sum(map(is_row, rows)) >= _ALIGNED_ROWS * len(rows)


def _joined(bands: Bands, gaps: Sequence[float], slack: float) -> Bands:
    """Join the bands that stand much closer than the rest, such as a label and its field."""
    least = _SAME_RANK * min(max(gaps), _WIDE_GAP * slack) - slack / 2
    joined = [list(bands[0])]
    for (before, band), gap in zip(pairwise(bands), gaps, strict=True):
        is_ruled = any(len(one) == 1 and one[0].kind == "rule" for one in (before, band))
        if gap >= least or is_ruled:
            joined.append([])
        joined[-1] += band
    return joined


def _alignment(boxes: Sequence[Box], slack: float) -> Alignment | None:
    def spread(values: Sequence[float]) -> float:
        return max(values) - min(values)

    if len(boxes) < 2:
        return None
    spreads: dict[Alignment, float] = {
        "start": spread([box.x1 for box in boxes]),
        "center": spread([box.centre[0] for box in boxes]),
        "end": spread([box.x2 for box in boxes]),
    }
    if max(spreads.values()) <= slack:
        return "stretch"
    best = min(spreads, key=lambda name: spreads[name])
    return best if spreads[best] <= 1.5 * slack else None
