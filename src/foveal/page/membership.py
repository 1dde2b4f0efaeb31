"""Says which pane holds an element. It needs no pixels."""

from collections.abc import Sequence

from foveal.geometry import covered, iou
from foveal.schema.base import Box
from foveal.schema.elements import AnyElement, Control, PagePane

_MOSTLY, _SAME_BOX = 0.7, 0.8
_FIGURE_SHARE = 0.6
"""A pane that takes up more of a figure is the frame around it, and no part of it."""


def innermost(panes: Sequence[Box], box: Box) -> int | None:
    """Return the index of the last pane that holds most of `box`: the innermost, or the topmost."""
    holding = (n for n in reversed(range(len(panes))) if covered(box, panes[n]) >= _MOSTLY)
    return next(holding, None)


def without_panes_inside(
    panes: Sequence[PagePane], figures: Sequence[Box]
) -> tuple[list[PagePane], dict[int | None, int | None]]:
    """Drop the panes that turned out to be cells, bars or nodes of a figure.

    Returns the rest, and for each old index that of the pane which now holds its contents.
    """
    kept: list[PagePane] = []
    indexes: dict[int | None, int | None] = {None: None}
    for index, pane in enumerate(panes):
        parent = indexes[pane.parent]
        is_part = pane.role != "dialog" and any(
            covered(pane.box, figure) >= _MOSTLY and covered(figure, pane.box) < _FIGURE_SHARE
            for figure in figures
        )
        indexes[index] = parent if is_part else len(kept)
        if not is_part:
            kept.append(pane.model_copy(update={"parent": parent}))
    return kept, indexes


def in_pane_order(
    elements: Sequence[AnyElement], panes: Sequence[PagePane], size: tuple[int, int]
) -> list[AnyElement]:
    """Return the elements with the controls last, pane by pane, and each told its pane's name."""
    boxes = [pane.box for pane in panes]

    def holder(control: Control) -> int | None:
        index = innermost(boxes, control.box)
        # A text area is large enough to be a pane, and stands in the one around that.
        is_itself = index is not None and iou(boxes[index], control.box) > _SAME_BOX
        return panes[index].parent if index is not None and is_itself else index

    def rank(index: int | None, control: Control) -> float:
        if index is not None:
            return index
        # What lies in no pane follows the panes that are above it or to its left.
        before = (
            n
            for n, box in enumerate(boxes)
            if box.y1 < control.box.y1 and (box.y2 <= control.box.y2 or box.x1 < control.box.x1)
        )
        return max(before, default=-1) + 0.5

    held = [(holder(one), one) for one in elements if isinstance(one, Control)]
    return [
        *(one for one in elements if not isinstance(one, Control)),
        *(
            control.model_copy(update={"pane": _name(panes, index, Box(0, 0, *size))})
            for index, control in sorted(held, key=lambda pair: rank(*pair))
        ),
    ]


def _name(panes: Sequence[PagePane], index: int | None, whole: Box) -> str:
    """Return a pane's heading, or else its place, such as "top bar" or "top left panel"."""
    around = []
    while index is not None:
        around.append(panes[index])
        index = panes[index].parent
    if dialog := next((pane for pane in around if pane.role == "dialog"), None):
        return f"{dialog.title or ''} dialog".strip()
    for pane in around:
        x, y = pane.box.centre
        if pane.role == "sidebar":
            return f"{'left' if x < whole.centre[0] else 'right'} sidebar"
        if pane.role in ("toolbar", "tabs") and pane.parent is None:
            return f"{'top' if y < whole.centre[1] else 'bottom'} bar"
        if pane.title and pane.role != "main":
            return pane.title
    if not (cards := [pane for pane in around if pane.role == "card"]):
        return "main"
    x, y = cards[-1].box.centre
    column = ("left ", "", "right ")[int(3 * x / whole.width)]
    row = ("top ", "", "bottom ")[int(3 * y / whole.height)]
    return f"{row + column or 'middle '}panel"
