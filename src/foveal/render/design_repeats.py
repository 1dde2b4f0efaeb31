"""Tells when a part of a layout repeats another, as the rows of a list do."""

from collections.abc import Mapping, Sequence

from foveal.schema.base import Box
from foveal.schema.design import LayoutNode

_CONTENT = "text", "icon", "graphic"


def subtree(children: Mapping[int | None, Sequence[int]], index: int) -> list[int]:
    """Return the indexes of a node and of all within it, in order."""
    return [index, *(one for child in children[index] for one in subtree(children, child))]


def is_repeat(
    nodes: Sequence[LayoutNode], model: Sequence[int], other: Sequence[int], slack: float
) -> bool:
    """Whether two subtrees differ only in their place, their words, icons and colours."""
    models, others = (parts([nodes[n] for n in one]) for one in (model, other))
    if len(models) != len(others):
        return False
    origin, moved_to = Box(*nodes[model[0]].pixel_box), Box(*nodes[other[0]].pixel_box)
    across, down = moved_to.x1 - origin.x1, moved_to.y1 - origin.y1
    if abs(across) < abs(down) and nodes[model[0]].kind == "group":
        across = 0  # A row begins where its first text does, which may be flush right.
    for one, copy in zip(models, others, strict=True):
        a, b = Box(*one.pixel_box), Box(*copy.pixel_box)
        starts, middles, ends = b.x1 - a.x1, b.centre[0] - a.centre[0], b.x2 - a.x2
        is_placed = min(abs(shift - across) for shift in (starts, middles, ends)) <= slack
        is_level = abs(b.centre[1] - a.centre[1] - down) <= slack
        is_sized = one.kind in _CONTENT or abs(a.height - b.height) <= slack
        if one.kind == "rule":
            is_sized &= abs(a.width - b.width) <= slack and one.style.fill == copy.style.fill
        if not (is_placed and is_level and is_sized and _look(one) == _look(copy)):
            return False
        if abs((one.style.radius or 0) - (copy.style.radius or 0)) > slack:
            return False
    return True


def parts(nodes: Sequence[LayoutNode]) -> list[LayoutNode]:
    """Return the nodes that show."""
    return [node for node in nodes if node.kind != "group"]


def _look(node: LayoutNode) -> tuple[object, ...]:
    style, kind = node.style, "icon" if node.kind == "graphic" else node.kind
    return kind, style.size, style.weight, style.family, style.italic, bool(style.border)
