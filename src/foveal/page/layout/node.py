"""A node of a page's layout while the tree is being built, in the picture's pixels."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from foveal.schema.base import Box
from foveal.schema.design import Alignment, Flow, NodeKind, Style


@dataclass(eq=False)
class Node:
    """Its fields mean what those of `LayoutNode` do."""

    kind: NodeKind
    box: Box
    style: Style = field(default_factory=Style)
    role: str | None = None
    text: str | None = None
    doubtful: bool | None = None
    checked: bool | None = None
    children: list["Node"] = field(default_factory=list)
    flow: Flow | None = None
    columns: int | None = None
    gaps: tuple[float, ...] | None = None
    align: Alignment | None = None

    def restyle(self, **fields: object) -> None:
        self.style = self.style.model_copy(update=fields)

    def walk(self, parent: "Node | None" = None) -> Iterator[tuple["Node", "Node | None"]]:
        """Yield this node and all within it, each with its parent and before its children."""
        yield self, parent
        for child in self.children:
            yield from child.walk(self)
