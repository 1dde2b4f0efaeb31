"""Builds a page's layout tree from what is painted on it. It needs no pixels."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from foveal.geometry import clamp, project
from foveal.page.layout import tokens
from foveal.page.layout.flow import arrange
from foveal.page.layout.nesting import nest
from foveal.page.layout.node import Node
from foveal.page.layout.parts import Parts
from foveal.schema.base import Box
from foveal.schema.design import Design, LayoutNode, Style
from foveal.schema.elements import AnyElement, Canvas, DesignElement, PagePane, TextLine, TextRun
from foveal.schema.page_reading import Frame

_SLACK = 2
"""In CSS pixels."""
_LENGTHS = "size", "line_height", "border_width", "radius", "radii", "padding"


class PageLayout:
    """The layout of a page, and the styles of its lines, controls and panes, in the whole image."""

    def __init__(
        self,
        frame: Frame,
        painted: Sequence[DesignElement],
        lines: Sequence[TextLine],
        elements: Sequence[AnyElement],
        panes: Sequence[PagePane],
    ) -> None:
        canvas = next(one for one in painted if isinstance(one, Canvas))
        self._frame, self._scale = frame, frame.area.width / frame.picture_size[0]
        self._density = round(canvas.density * self._scale, 2)
        parts = Parts(painted, elements, panes)
        self._root = Node("box", Box(0, 0, *frame.picture_size), Style(fill=canvas.fill), "page")
        nest(self._root, parts.nodes)
        arrange(self._root, _SLACK * canvas.density)
        self._styles = {key: node.style for key, node in parts.node_of.items()}
        lengths: dict[int, Counter[Style]] = defaultdict(Counter)
        for run in (one for one in painted if isinstance(one, TextRun)):
            lengths[run.line_index][run.style] += len(run.text)
        self._styles |= {id(lines[n]): own.most_common(1)[0][0] for n, own in lengths.items()}

    def style_of(self, element: AnyElement | PagePane) -> Style | None:
        """Return the style of a control or pane, or that of most of a line."""
        style = self._styles.get(id(element))
        return style and self._scaled(style)

    def design(self, image_id: str) -> Design:
        walked = list(self._root.walk())
        indexes: dict[Node | None, int] = {node: index for index, (node, _) in enumerate(walked)}
        nodes = tuple(self._public(node, indexes.get(parent)) for node, parent in walked)
        return Design(
            image_id=image_id,
            density=self._density,
            palette=tokens.palette(nodes),
            type_scale=tokens.type_scale(nodes),
            spacing=tokens.spacing(nodes, self._density),
            nodes=nodes,
        )

    def _public(self, node: Node, parent: int | None) -> LayoutNode:
        size = self._frame.picture_size
        x1, y1, x2, y2 = map(round, project(clamp(node.box, *size), size, self._frame.area))
        same = {
            name: value for name, value in vars(node).items() if name in LayoutNode.model_fields
        }
        own = {"style": self._scaled(node.style), "gaps": node.gaps and self._lengths(node.gaps)}
        return LayoutNode(**same | own, parent=parent, pixel_box=(x1, y1, x2, y2))

    def _scaled(self, style: Style) -> Style:
        update: dict[str, object] = {
            name: self._lengths(value)
            if isinstance(value, tuple)
            else round(value * self._scale, 1)
            for name in _LENGTHS
            if (value := getattr(style, name))
        }
        if shadow := style.shadow:
            offset, blur = self._lengths([shadow.offset, shadow.blur])
            update["shadow"] = shadow.model_copy(update={"offset": offset, "blur": blur})
        return style.model_copy(update=update)

    def _lengths(self, lengths: Sequence[float]) -> tuple[float, ...]:
        return tuple(float(round(one * self._scale)) for one in lengths)
