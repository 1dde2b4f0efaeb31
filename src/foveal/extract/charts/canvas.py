"""The scene at a working scale, which can be transposed to read horizontal bars."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median_high

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.charts.numbers import Number, parse_number
from foveal.geometry import clamp, covered, enclosing, holds, moved, scaled, swapped, whole_pixels
from foveal.imaging.arrays import Pixels, runs, window
from foveal.imaging.background import grey_contrast
from foveal.ocr.reread import Reread
from foveal.page.model import line_height
from foveal.page.scene import Scene
from foveal.page.words import WordBox, split_words
from foveal.schema.base import Box
from foveal.schema.elements import PagePane, TextLine

Floats = NDArray[np.float64]

_TARGET_TEXT_HEIGHT = 20
_MAX_PIXELS = 16_000_000
_MIN_CUT = 2
_REMARK = re.compile(r"\([-+]?[\d.]+ ?[x×%]\)")
_RULE = re.compile("[\u2500-\u257f]|[-_](?=[-_]{2})")


@dataclass(frozen=True, eq=False)
class ChartLabel:
    """A piece of text with its box on the canvas."""

    text: str
    box: Box
    confident: bool = False

    @cached_property
    def number(self) -> Number | None:
        """The number that the text is, or None."""
        return parse_number(self.text)

    @cached_property
    def x(self) -> float:
        return self.box.centre[0]

    @cached_property
    def y(self) -> float:
        return self.box.centre[1]


@dataclass(frozen=True, eq=False)
class Canvas:
    """A downscaled view of a scene and its labels."""

    scene: Scene
    downscale: int
    """The scene's pixels to one of the canvas, in each direction."""
    labels: list[ChartLabel]
    em: float
    """The typical height of a line of text, which is the unit of distances."""
    asked: bool
    """Whether a chart was asked for, so that a doubtful one is worth reading."""
    is_transposed: bool = False
    """Whether x and y are swapped."""
    panel: Box | None = None
    """The card of a dashboard that the canvas is confined to, in the picture's orientation."""
    panel_title: str = ""
    ticks: frozenset[Box] = frozenset()
    """The labels of the upright axes that were found, in the picture's orientation."""

    @classmethod
    def of(cls, scene: Scene, asked: bool) -> "Canvas":
        """Return the scene's canvas, downscaled if its text or the picture is large."""
        width, height = scene.picture.image.size
        by_area = math.ceil(math.sqrt(width * height / _MAX_PIXELS))
        usual = usual_height(scene)
        lines = [line for line in scene.lines if not is_false_text(line, usual)]
        # The box of a rotated label says nothing of its size.
        heights = [line.box.height for line in lines if line.box.width > 1.6 * line.box.height]
        level = median_high(heights or [math.inf])
        by_text = int(min(level, usual) / _TARGET_TEXT_HEIGHT)
        downscale = min(max(by_text, by_area), width, height)
        labels = [
            ChartLabel(line.text, scaled(line.box, 1 / downscale), line.confidence == "high")
            for line in lines
        ]
        em = min(level, 1.3 * usual) / downscale
        return cls(scene, downscale, _with_remarks_joined(labels), max(em, 8), asked)

    @cached_property
    def transposed(self) -> "Canvas":
        """The canvas with x and y swapped."""
        labels = [replace(label, box=swapped(label.box)) for label in self.labels]
        return replace(self, labels=labels, is_transposed=not self.is_transposed)

    @property
    def original(self) -> "Canvas":
        """The canvas in the picture's orientation."""
        return self.transposed if self.is_transposed else self

    @property
    def bounds(self) -> Box:
        """The box of the whole canvas."""
        width, height = (side // self.downscale for side in self.scene.picture.image.size)
        return self.orient(self.panel or Box(0, 0, width, height))

    @cached_property
    def _cards(self) -> list[PagePane]:
        cards = [pane for pane in self.scene.panes if pane.role == "card"]
        sure = [line.box for line in self.scene.lines if line.confidence == "high"]
        boxes = np.array(sure if cards else []).reshape(-1, 4)
        # An edge that runs through text is a gridline's.
        whole = (card for card in cards if _count_cut(boxes, card.box) < _MIN_CUT)
        return sorted(whole, key=lambda pane: pane.box.area)

    def card_at(self, x: float, y: float) -> int:
        """Return a number for the smallest card that holds a point, or -1."""
        x, y = (self.downscale * at for at in ((y, x) if self.is_transposed else (x, y)))
        return next((n for n, card in enumerate(self._cards) if holds(card.box, x, y)), -1)

    def around(self, box: Box) -> "Canvas":
        """Return the canvas confined to the smallest card that holds `box`, if one does."""
        inside = scaled(self.orient(box), self.downscale)
        card = next((card for card in self._cards if covered(inside, card.box) > 0.99), None)
        if not card:
            return self
        panel = self.clip(self.orient(scaled(card.box, 1 / self.downscale)))
        title = card.title or ""
        return replace(self, labels=self.within(panel), panel=self.orient(panel), panel_title=title)

    def without(self, labels: Collection[ChartLabel]) -> "Canvas":
        """Return the canvas without some of its labels."""
        return replace(self, labels=[label for label in self.labels if label not in labels])

    def orient(self, box: Box) -> Box:
        """Convert a box between this canvas and the picture's orientation, either way."""
        return swapped(box) if self.is_transposed else box

    def clip(self, box: Box) -> Box:
        """Return the whole pixels of the canvas that `box` touches; always at least one."""
        left, top, width, height = map(int, self.bounds)
        x1, y1, x2, y2 = whole_pixels(clamp(box, width, height))
        x1, y1 = max(min(x1, width - 1), left), max(min(y1, height - 1), top)
        return Box(x1, y1, max(x2, x1 + 1), max(y2, y1 + 1))

    def crop(self, box: Box) -> Pixels:
        """Return the colour pixels in `box`."""
        x1, y1, x2, y2 = whole_pixels(scaled(self.orient(self.clip(box)), self.downscale))
        part = self.scene.pixels[y1:y2, x1:x2]
        if self.downscale > 1:
            size = (x2 - x1) // self.downscale, (y2 - y1) // self.downscale
            part = np.asarray(cv2.resize(part, size, interpolation=cv2.INTER_AREA))
        return np.ascontiguousarray(cv2.transpose(part) if self.is_transposed else part)

    def grey(self, box: Box) -> Pixels:
        """Return the grey pixels in `box`."""
        return np.asarray(cv2.cvtColor(self.crop(box), cv2.COLOR_RGB2GRAY))

    def within(self, box: Box) -> list[ChartLabel]:
        """Return the labels whose centre is in `box`."""
        x1, y1, x2, y2 = box
        return [label for label in self.labels if y1 <= label.y <= y2 and x1 <= label.x <= x2]

    def is_read(self, box: Box) -> bool:
        """Return whether `box` holds a label, or is a part of one."""
        return bool(self.within(box)) or any(holds(n.box, *box.centre) for n in self.labels)

    def words(self, label: ChartLabel) -> list[ChartLabel]:
        """Split a horizontal label into its words, each with a tight box."""
        box = self.orient(self.clip(label.box))
        whole = Box(0, 0, box.width, box.height)
        grey = self.original.grey(box)
        words = _spaced_words(grey, label.text) or split_words(grey, label.text, whole)
        return [
            ChartLabel(word.text, self.orient(moved(word.box, box.x1, box.y1)), label.confident)
            for word in words
        ]

    def reread(self, box: Box) -> ChartLabel:
        """Read the horizontal line in `box`, which OCR missed or merged with its neighbour."""
        return _label_of(self.scene.reread(scaled(self.orient(box), self.downscale)), box)

    def reread_upwards(self, box: Box) -> ChartLabel:
        """Read the line in `box` that runs up the page."""
        area = window(scaled(self.orient(self.clip(box)), self.downscale))
        turned = np.rot90(self.scene.pixels[area], -1).copy()
        whole = Box(0, 0, turned.shape[1], len(turned))
        return _label_of(self.scene.rereader.read(turned, whole), box)


def _count_cut(boxes: Floats, by: Box) -> int:
    """Return how many of the boxes have the top or bottom edge of `by` through their middle."""
    x1, y1, x2, y2 = boxes.T
    off = np.abs((y1 + y2)[:, None] / 2 - (by.y1, by.y2)).min(1)
    return int(((off < 0.25 * (y2 - y1)) & (by.x1 < x1) & (x2 < by.x2)).sum())


def _label_of(read: Reread, box: Box) -> ChartLabel:
    is_text = read.confidence != "low" or len(read.text) > 2 or read.text.isdigit()
    return ChartLabel(read.text if is_text else "", box, read.confidence == "high")


def _with_remarks_joined(labels: list[ChartLabel]) -> list[ChartLabel]:
    """Join each number to a remark such as "(2.1x)" that stands between it and its bar."""
    for remark in [label for label in labels if _REMARK.fullmatch(label.text)]:
        reach = remark.box.height
        for label in labels:
            is_above = 0.5 * reach < remark.y - label.y < 1.3 * reach
            if is_above and abs(label.x - remark.x) < 0.3 * reach and label.number:
                box = enclosing([label.box, remark.box])
                joined = replace(label, text=f"{label.text} {remark.text}", box=box)
                labels = [joined if one is label else one for one in labels if one is not remark]
                break
    return labels


def _spaced_words(grey: Pixels, text: str) -> list[WordBox]:
    """Split the text at its wide gaps, if there is one between each two words."""
    contrast = grey_contrast(grey)
    spans = runs((contrast > 0.35 * contrast.max()).any(0), 0.3 * len(grey))
    if len(spans) != len(words := text.split()):
        return []
    return [
        WordBox(word, Box(a, 0, b, len(grey))) for word, (a, b) in zip(words, spans, strict=True)
    ]


def usual_height(scene: Scene) -> float:
    """Return the height of the scene's text, without the dashes of gridlines that OCR read."""
    return line_height([line for line in scene.lines if not _is_dashes(line)] or scene.lines)


def _is_dashes(text: TextLine) -> bool:
    is_rule = text.text in ("I", "|") or len(_RULE.findall(text.text)) > len(text.text) / 2
    return is_rule and text.confidence != "high"


def is_false_text(text: TextLine, usual: float) -> bool:
    """Return whether OCR took a shape for text: a slice or a bend for a huge letter, say."""
    box = text.box
    is_tick_mark = text.text in ("T", "I", "|") and box.height < 0.55 * usual
    if is_tick_mark or _is_dashes(text):
        return True
    is_zigzag = text.confidence != "high" and set(text.text.upper()) <= set("AIMNVWYΛ/\\ ")
    return (len(text.text) < 3 or is_zigzag) and min(box.width, box.height) > 3 * usual


def greedy_match(candidates: Iterable[tuple[float, int, int]]) -> dict[int, int]:
    """Match the cheapest of (cost, one, other) first, using each one and each other once."""
    pairs: dict[int, int] = {}
    taken = set()
    for _, one, other in sorted(candidates):
        if one not in pairs and other not in taken:
            pairs[one] = other
            taken.add(other)
    return pairs
