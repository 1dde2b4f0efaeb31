"""A part of the screen, in the tree from which the panes are chosen."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from foveal.ocr.line import OcrLine
from foveal.schema.base import Box, PaneRole

Origin = Literal[
    "screen", "window", "frame", "dialog", "bubble", "picture", "wall", "gutter", "bar", "band"
]


@dataclass(eq=False)
class Region:
    """A box with what it holds. It is reported as a pane only if it is given a role."""

    box: Box
    origin: Origin
    """What sets it apart from its neighbours."""
    parts: "list[Part]" = field(default_factory=list)
    """In reading order: the regions inside it, and runs of its own lines."""
    role: PaneRole | None = None
    title: str | None = None

    @property
    def children(self) -> "list[Region]":
        return [part for part in self.parts if isinstance(part, Region)]

    @property
    def lines(self) -> list[OcrLine]:
        """All that it holds, at any depth."""
        runs = (part.lines if isinstance(part, Region) else part for part in self.parts)
        return [line for run in runs for line in run]

    @property
    def own_lines(self) -> list[OcrLine]:
        """Those that no pane inside it holds."""
        runs = (
            part if isinstance(part, list) else [] if part.role else part.own_lines
            for part in self.parts
        )
        return [line for run in runs for line in run]


Part = Region | list[OcrLine]


class Contents(NamedTuple):
    """What is still to be put in order within a box."""

    box: Box
    lines: list[OcrLine]
    frames: list[Region]

    def between(self, top: float, bottom: float) -> "Contents":
        """Return the part from one height to another."""
        return Contents(
            self.box._replace(y1=top, y2=bottom),
            [line for line in self.lines if self._is_between(line.box, top, bottom)],
            [frame for frame in self.frames if self._is_between(frame.box, top, bottom)],
        )

    def _is_between(self, box: Box, top: float, bottom: float) -> bool:
        y = box.centre[1]
        return (top <= y or top <= self.box.y1) and (y < bottom or bottom >= self.box.y2)
