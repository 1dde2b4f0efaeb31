"""Joins what is painted on a page with what it is: a control, a pane or a figure."""

import re
from collections.abc import Sequence

from foveal.geometry import covered, grown, iou
from foveal.page.layout.node import Node
from foveal.schema.base import Box
from foveal.schema.design import Style
from foveal.schema.elements import (
    AnyElement,
    Chart,
    Code,
    Control,
    DesignElement,
    Diagram,
    PagePane,
    Shape,
    Table,
    TextRun,
)

_SAME_CONTROL, _SAME_PANE, _INSIDE = 0.55, 0.8, 0.8
_TICKS = "checkbox", "radio", "toggle"
_TICK_LABEL = re.compile(r"\W*\d[\d\W]*\w{0,3}")
_LONGEST_MISREAD = 2
"""OCR may take an icon or a tick for so many characters."""


class Parts:
    """The nodes of a page, not yet nested, and the one that stands for each control and pane."""

    def __init__(
        self,
        painted: Sequence[DesignElement],
        elements: Sequence[AnyElement],
        panes: Sequence[PagePane],
    ) -> None:
        self.nodes = [_node(one) for one in painted if isinstance(one, Shape | TextRun)]
        self.node_of: dict[int, Node] = {}
        """By the `id` of a control or pane."""
        figures = [one for one in elements if isinstance(one, Chart | Diagram | Code)]
        for figure in figures:
            self._add_picture(figure)
        for control in (one for one in elements if isinstance(one, Control)):
            is_drawn = any(covered(control.box, figure.box) >= _INSIDE for figure in figures)
            if not is_drawn and (node := self._control(control)):
                self.node_of[id(control)] = node
        for node in [one for one in self.nodes if one.kind == "box" and one.text]:
            self._as_icon(node)
        for pane in panes:
            if node := self._region(pane.box, pane.role):
                self.node_of[id(pane)] = node
        for one in elements:
            if isinstance(one, Table):
                self._region(one.box, one.type)

    def _add_picture(self, figure: Chart | Diagram | Code) -> None:
        """Put one picture in place of a figure's strokes and ticks. Its frame and words stay."""
        self.nodes = [
            node
            for node in self.nodes
            if covered(node.box, figure.box) < _INSIDE
            or (node.kind == "box" and iou(node.box, figure.box) > 0.7)
            or (node.kind == "text" and not _TICK_LABEL.fullmatch(node.text or ""))
        ]
        role = f"{figure.plot.type} chart" if isinstance(figure, Chart) else figure.type
        self.nodes.append(Node("picture", figure.box, role=role))

    def _control(self, control: Control) -> Node | None:
        if control.role == "icon":
            return self._icon(control)
        node = self._best(control.box, _SAME_CONTROL)
        if not node and control.role in ("link", "tab"):
            texts = (one for one in self._within(control.box) if one.kind == "text")
            node = max(texts, key=lambda one: one.box.width, default=None)
        elif not node:
            node = Node("box", control.box, Style(fill=control.fill))
            self.nodes.append(node)
        if not node:
            return None
        node.role, node.checked = control.role, control.checked
        if control.role in _TICKS:
            self._tidy_tick(node)
        return node

    def _tidy_tick(self, tick: Node) -> None:
        """Keep a tick's knob, dot or check. Its rim is no border of either."""
        inside = [one for one in self._within(tick.box) if one is not tick]
        shapes = (one for one in inside if one.kind != "text")
        mark = max(shapes, key=lambda one: one.box.area, default=None)
        self._remove([one for one in inside if one is not mark])
        if tick.style.border_sides:
            tick.restyle(border=None, border_width=None, border_sides=None)
        if mark and mark.kind == "box":
            mark.box = grown(mark.box, -(mark.style.border_width or 0))
            radius = min(mark.style.radius or 0, mark.box.height / 2)
            mark.style = Style(fill=mark.style.fill, radius=radius)

    def _icon(self, control: Control) -> Node | None:
        """Return the icon, in place of the scraps and misread letters in its box."""
        inside = self._within(control.box)
        graphics = [one for one in inside if one.kind in ("graphic", "icon")]
        largest = max(inside, key=lambda one: one.box.area, default=None)
        if not largest or not (control.text or graphics):
            return None
        is_button = largest.kind == "box" and largest.box.area > 3 * sum(
            one.box.area for one in graphics
        )
        if len(graphics) == 1 and (is_button or len(inside) == 1):
            graphics[0].kind, graphics[0].text = "icon", graphics[0].text or control.text or None

            return largest
        colour = largest.style.border or largest.style.fill or largest.style.color
        self._remove(inside)
        box = largest.box if largest.kind == "box" else control.box
        self.nodes.append(Node("icon", box, Style(color=colour), text=control.text or None))
        return self.nodes[-1]

    def _as_icon(self, box: Node) -> None:
        """Turn a small box that the icon model knows into that icon, unless it is more."""
        inside = [one for one in self._within(box.box) if one is not box]
        if box.role or any(one.kind == "text" for one in inside):
            box.text = None
            return
        self._remove(inside)
        box.kind, box.style = "icon", Style(color=box.style.border or box.style.fill)

    def _region(self, box: Box, role: str) -> Node | None:
        """Return the painted box that a pane or table is, or else a group if it cuts nothing."""
        if node := self._best(box, _SAME_PANE):
            node.role = node.role or (role if node.kind != "picture" else None)
            return node
        shares = [(covered(one.box, box), one) for one in self.nodes if one.kind != "rule"]
        is_cutting = any(
            0.2 < share < _INSIDE and covered(box, one.box) < _INSIDE for share, one in shares
        )
        if is_cutting or sum(share >= _INSIDE for share, _ in shares) < 2:
            return None
        self.nodes.append(Node("group", box, role=role))
        return self.nodes[-1]

    def _best(self, box: Box, least: float) -> Node | None:
        shapes = (one for one in self.nodes if one.kind in ("box", "picture", "group"))
        best = max(shapes, key=lambda one: iou(one.box, box), default=None)
        return best if best and iou(best.box, box) >= least else None

    def _within(self, box: Box) -> list[Node]:
        return [one for one in self.nodes if covered(one.box, grown(box, 2)) >= 0.7]

    def _remove(self, nodes: Sequence[Node]) -> None:
        gone = {
            one for one in nodes if one.kind != "text" or len(one.text or "") <= _LONGEST_MISREAD
        }
        self.nodes = [one for one in self.nodes if one not in gone]


def _node(element: Shape | TextRun) -> Node:
    if isinstance(element, TextRun):
        doubtful = element.confidence == "low" or None
        return Node("text", element.box, element.style, text=element.text, doubtful=doubtful)
    kind = "icon" if element.text and element.form == "graphic" else element.form
    return Node(kind, element.box, element.style, text=element.text or None)
