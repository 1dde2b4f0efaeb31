"""One side of a comparison with a mock-up: the painted parts of a page, in CSS pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple, Self

import cv2
import numpy as np

from foveal.geometry import covered, enclosing, moved, project, scaled
from foveal.imaging.arrays import Pixels
from foveal.query.wording import quoted
from foveal.schema.base import Box
from foveal.schema.design import Design, LayoutNode, NodeKind, Style
from foveal.schema.page_reading import Frame

_NOUNS = {"input": "field", "select": "dropdown", "toggle": "switch", "main": "main area"}
_HEADING = 1.25
"""Times the usual font size."""
_SCALED = ("size", "line_height", "border_width", "radius")


class Source(NamedTuple):
    """A page's layout, with the pixels that it was measured in."""

    design: Design
    frame: Frame
    pixels: Pixels


@dataclass(eq=False)
class Part:
    """Something painted. Groups are left out, since two pictures of a page may group it apart."""

    kind: NodeKind
    box: Box
    style: Style
    text: str = ""
    role: str | None = None
    parent: "Part | None" = None
    children: list["Part"] = field(default_factory=list)

    @cached_property
    def letters(self) -> str:
        """The text without the spaces and marks on which two readings may disagree."""
        return "".join(filter(str.isalnum, self.text))

    @property
    def is_bare(self) -> bool:
        """Whether it is a box of which only the place is known, and neither fill nor border."""
        return self.kind == "box" and not (self.style.fill or self.style.border)

    @property
    def texts(self) -> list["Part"]:
        """The texts in it at any depth, or itself if it is one."""
        return [self] if self.kind == "text" else [t for one in self.children for t in one.texts]

    @property
    def name(self) -> str:
        """What to call it: its role or kind, and its words or else its place."""
        if not self.parent:
            return "page"
        noun = _NOUNS.get(self.role or "", self.role) or self.kind
        if self.kind == "text":
            return f"{noun} {quoted(self.text)}"
        if self.texts:
            return f"{noun} {'with ' * (len(self.texts) > 1)}{quoted(self.texts[0].text)}"
        named = f" {quoted(self.text)}" if self.text else ""
        return f"{noun}{named} at {self.box.x1:.0f},{self.box.y1:.0f}"


@dataclass(eq=False)
class Side:
    source: Source
    density: float
    """The image's pixels to a CSS pixel."""
    page: Part
    parts: list[Part]
    """All but the page, each before those in it."""

    @classmethod
    def of(cls, source: Source, density: float) -> Self:
        nearest: list[Part] = []
        parts: list[Part] = []
        pictures = [Box(*one.pixel_box) for one in source.design.nodes if one.kind == "picture"]
        for node in source.design.nodes:
            parent = None if node.parent is None else nearest[node.parent]
            if parent and not _is_compared(node, pictures):
                nearest.append(parent)
                continue
            lengths = {name: getattr(node.style, name) for name in _SCALED}
            style = node.style.model_copy(
                update={name: value / density for name, value in lengths.items() if value}
            )
            box = scaled(Box(*node.pixel_box), 1 / density)
            kind, text = "box" if node.kind == "group" else node.kind, node.text or ""
            if kind == "text" and not any(map(str.isalnum, text)):
                kind, text, style = "graphic", "", Style()  # Dots or dashes, read as punctuation.
            part = Part(kind, box, style, text, node.role, parent)
            if parent:
                parent.children.append(part)
            parts.append(part)
            nearest.append(part)
        _name_headings(parts[0].texts)
        return cls(source, density, parts[0], parts[1:])

    def join(self, texts: Sequence[Part]) -> Part:
        """Make the first of some texts stand for them all."""
        first = texts[0]
        text = first.text
        for before, after in pairwise(texts):
            text += ("\n" if after.box.y1 > before.box.centre[1] else " ") + after.text
            self.parts.remove(after)
            if after.parent:
                after.parent.children.remove(after)
        first.text, first.box = text, enclosing(one.box for one in texts)
        vars(first).pop("letters", None)
        return first

    def in_picture(self, box: Box) -> Box:
        """Convert a box in CSS pixels to the pixels that were measured."""
        frame = self.source.frame
        shown = moved(scaled(box, self.density), -frame.area.x1, -frame.area.y1)
        size = round(frame.area.width), round(frame.area.height)
        return project(shown, size, Box(0, 0, *frame.picture_size))

    @cached_property
    def pixels(self) -> Pixels:
        """The picture with one pixel to a CSS pixel, from the page's top left."""
        size = max(round(self.page.box.width), 1), max(round(self.page.box.height), 1)
        reduced = cv2.resize(self.source.pixels, size, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.GaussianBlur(reduced, (0, 0), 1))

    @cached_property
    def grey(self) -> Pixels:
        return np.asarray(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY))


def _is_compared(node: LayoutNode, pictures: Sequence[Box]) -> bool:
    """Whether a node is a part: not a mere group, nor a detail of a picture."""
    if node.kind == "group":
        return node.role == "card"
    box = Box(*node.pixel_box)
    is_detail = node.kind in ("graphic", "box", "rule") and not node.role
    return not (
        is_detail and any(covered(box, one) > 0.3 and box.area < one.area for one in pictures)
    )


def _name_headings(texts: Sequence[Part]) -> None:
    usual = median([one.style.size or 0 for one in texts] or [0])
    for text in texts:
        if not text.role and (text.style.size or 0) >= _HEADING * usual > 0:
            text.role = "heading"
