"""A part of the screen, in the tree from which the panes are chosen."""

from dataclasses import dataclass, field
from typing import Literal

from foveal.ocr.line import OcrLine
from foveal.schema.base import Box, PaneRole

Origin = Literal["screen", "frame", "overlay", "wall", "gutter", "bar", "band"]


@dataclass(eq=False)
class Region:
    """A box with what it holds. It is reported as a pane only if it is given a role."""

    box: Box
    origin: Origin
    """What sets it apart from its neighbours."""
    parts: "list[Region | list[OcrLine]]" = field(default_factory=list)
    """In reading order: the regions inside it, and runs of its own lines."""
    role: PaneRole | None = None
    title: str | None = None

    @property
    def children(self) -> "list[Region]":
        return [part for part in self.parts if isinstance(part, Region)]

    @property
    def lines(self) -> list[OcrLine]:
        """All that it holds, at any depth."""
        return [
            line
            for part in self.parts
            for line in (part.lines if isinstance(part, Region) else part)
        ]
