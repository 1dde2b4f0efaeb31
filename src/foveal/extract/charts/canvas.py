"""The scene as the chart readers see it: at a handy size, and on its side for sideways bars."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.charts.numbers import Number, parse_number
from foveal.geometry import clamp, holds, moved, scaled, swapped, whole_pixels
from foveal.imaging.arrays import Mask, Pixels, runs
from foveal.page.scene import Scene
from foveal.page.words import WordBox, split_words
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

Floats = NDArray[np.float64]

_CLEAR_TEXT = 20
_MOST_PIXELS = 16_000_000


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    box: Box
    sure: bool = False

    @cached_property
    def number(self) -> Number | None:
        return parse_number(self.text)

    @property
    def x(self) -> float:
        return self.box.centre[0]

    @property
    def y(self) -> float:
        return self.box.centre[1]


@dataclass(frozen=True, eq=False)
class Canvas:
    scene: Scene
    shrink: int
    """How many of the scene's pixels make one of ours, each way."""
    labels: list[Label]
    unit: float
    """The usual height of a line of text. Distances are judged in it."""
    asked: bool
    """Whether a chart is expected, so that a doubtful one is worth reading."""
    sideways: bool = False
    """Whether x and y are swapped."""

    @classmethod
    def of(cls, scene: Scene, asked: bool) -> "Canvas":
        width, height = scene.picture.image.size
        by_area = math.ceil(math.sqrt(width * height / _MOST_PIXELS))
        shrink = min(max(int(scene.text_height / _CLEAR_TEXT), by_area), width, height)
        labels = [
            Label(text.text, scaled(text.box, 1 / shrink), text.confidence == "high")
            for text in scene.lines
            if not _is_stray(text, scene.text_height)
        ]
        # The box of a slanted label says nothing of its size.
        heights = [label.box.height for label in labels if label.box.width > 1.6 * label.box.height]
        unit = min(middle(heights or [math.inf]), 1.3 * scene.text_height / shrink)
        return cls(scene, shrink, labels, max(unit, 8), asked)

    @cached_property
    def turned(self) -> "Canvas":
        labels = [replace(label, box=swapped(label.box)) for label in self.labels]
        return replace(self, labels=labels, sideways=not self.sideways)

    @property
    def upright(self) -> "Canvas":
        return self.turned if self.sideways else self

    @property
    def bounds(self) -> Box:
        width, height = (side // self.shrink for side in self.scene.picture.image.size)
        return self.upright_box(Box(0, 0, width, height))

    def upright_box(self, box: Box) -> Box:
        return swapped(box) if self.sideways else box

    def fit(self, box: Box) -> Box:
        """The whole pixels of the canvas that `box` touches; always at least one."""
        _, _, width, height = self.bounds
        x1, y1, x2, y2 = whole_pixels(clamp(box, width, height))
        x1, y1 = min(x1, int(width) - 1), min(y1, int(height) - 1)
        return Box(x1, y1, max(x2, x1 + 1), max(y2, y1 + 1))

    def crop(self, box: Box) -> Pixels:
        x1, y1, x2, y2 = whole_pixels(scaled(self.upright_box(self.fit(box)), self.shrink))
        part = self.scene.pixels[y1:y2, x1:x2]
        if self.shrink > 1:
            size = (x2 - x1) // self.shrink, (y2 - y1) // self.shrink
            part = np.asarray(cv2.resize(part, size, interpolation=cv2.INTER_AREA))
        return np.ascontiguousarray(cv2.transpose(part) if self.sideways else part)

    def grey(self, box: Box) -> Pixels:
        return np.asarray(cv2.cvtColor(self.crop(box), cv2.COLOR_RGB2GRAY))

    def within(self, box: Box) -> list[Label]:
        return [label for label in self.labels if holds(box, label.x, label.y)]

    def words(self, label: Label) -> list[Label]:
        """A level line's words, each boxed closely."""
        box = self.upright_box(self.fit(label.box))
        whole = Box(0, 0, box.width, box.height)
        grey = self.upright.grey(box)
        words = _spaced_words(grey, label.text) or split_words(grey, label.text, whole)
        return [
            Label(word.text, self.upright_box(moved(word.box, box.x1, box.y1)), label.sure)
            for word in words
        ]

    def read(self, box: Box) -> Label:
        """Read a level line that OCR missed or ran into its neighbour."""
        text, confidence = self.scene.reread(scaled(self.upright_box(box), self.shrink))
        return Label(text if confidence != "low" or len(text) > 2 or text.isdigit() else "", box)


def _spaced_words(grey: Pixels, text: str) -> list[WordBox]:
    """Separate labels that OCR took for one line stand far apart, whatever their lengths."""
    strength = np.abs(grey - np.median(grey))
    spans = runs((strength > 0.35 * strength.max()).any(0), 0.3 * len(grey))
    if len(spans) != len(words := text.split()):
        return []
    return [
        WordBox(word, Box(a, 0, b, len(grey))) for word, (a, b) in zip(words, spans, strict=True)
    ]


def _is_stray(text: TextLine, usual_height: float) -> bool:
    """OCR takes a slice or a bend in a line for a huge character, and a zigzag for several."""
    box = text.box
    is_zigzag = text.confidence != "high" and set(text.text.upper()) <= set("AIMNVWYΛ/\\ ")
    return (len(text.text) < 3 or is_zigzag) and min(box.width, box.height) > 3 * usual_height


def morph(image: Pixels | Mask, operation: int, width: float, height: float) -> Pixels:
    """An OpenCV morphology with a rectangle, whose sides are made odd so that nothing shifts."""
    kernel = np.ones((int(height) | 1, int(width) | 1), np.uint8)
    return np.asarray(cv2.morphologyEx(image.view(np.uint8), operation, kernel))


def middle(values: Iterable[float]) -> float:
    """The median; of an even number, the upper of the two in the middle."""
    ordered = sorted(values)
    return ordered[len(ordered) // 2]


def pair_off(offers: Iterable[tuple[float, int, int]]) -> dict[int, int]:
    """Take the cheapest of (cost, one, other) first, using each one and each other once."""
    pairs: dict[int, int] = {}
    taken = set()
    for _, one, other in sorted(offers):
        if one not in pairs and other not in taken:
            pairs[one] = other
            taken.add(other)
    return pairs
