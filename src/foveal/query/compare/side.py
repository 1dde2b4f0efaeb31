"""One of the two pictures, brought to the density and the canvas that they share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from foveal.geometry import covered
from foveal.imaging.arrays import Pixels, channel_max, square
from foveal.page.scene import Scene
from foveal.schema.base import Box, Confidence, Corners
from foveal.schema.elements import Control as ControlElement
from foveal.schema.elements import TextLine

_STROKES = str.maketrans("O", "0", "lIi")
_WIDE_GAP = 1.6
"""In heights of its words: a gap that parts two things, not two words."""


class Snapshot(NamedTuple):
    """One of the pages to compare."""

    scene: Scene
    load_controls: Callable[[], Sequence[ControlElement]] = list
    """Called only once the pages are known to differ."""


class Line(NamedTuple):
    text: str
    box: Box
    confidence: Confidence


class Control(NamedTuple):
    seen: ControlElement
    box: Box


def letters(text: str) -> str:
    """What is left of a text without the spaces and marks on which two readings may disagree."""
    return "".join(filter(str.isalnum, text))


def is_misreading(old: Line, new: Line) -> bool:
    """Whether two lines more likely differ by a slip of OCR: a stroke added or lost."""
    a, b = (letters(line.text).translate(_STROKES) for line in (old, new))
    return a == b and {old.confidence, new.confidence} != {"high"}


def joined(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in lines if line.text)


def core(box: Box) -> Box:
    """A line's box without its margin, which reaches into its neighbours."""
    return Box(box.x1 + 1, box.y1 + box.height / 4, box.x2 - 1, box.y2 - box.height / 5)


def scaled_size(scene: Scene, scale: float) -> tuple[int, int]:
    width, height = scene.picture.image.size
    return max(round(width * scale), 1), max(round(height * scale), 1)


@dataclass(frozen=True, eq=False)
class Side:
    scene: Scene
    load_controls: Callable[[], Sequence[ControlElement]]
    scale: float
    canvas: tuple[int, int]

    @cached_property
    def frame(self) -> Box:
        """The part of the canvas that the picture fills."""
        return Box(0, 0, *scaled_size(self.scene, self.scale))

    @cached_property
    def pixels(self) -> Pixels:
        width, height = scaled_size(self.scene, self.scale)
        own = cv2.resize(self.scene.pixels, (width, height), interpolation=cv2.INTER_AREA)
        right, below = self.canvas[0] - width, self.canvas[1] - height
        return np.asarray(cv2.copyMakeBorder(own, 0, below, 0, right, cv2.BORDER_REPLICATE))

    @cached_property
    def grey(self) -> Pixels:
        return np.asarray(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY))

    @cached_property
    def relief(self) -> Pixels:
        """The contrast around each pixel."""
        kernel = square(3)
        return channel_max(cv2.morphologyEx(self.pixels, cv2.MORPH_GRADIENT, kernel))

    @cached_property
    def lines(self) -> list[Line]:
        """Without the doubtful letter or two that OCR makes of an icon."""
        texts = [t for t in self.scene.lines if t.confidence != "low" or len(letters(t.text)) > 2]
        return [line for text in texts for line in self._parts(text)]

    @cached_property
    def controls(self) -> list[Control]:
        return [Control(seen, self._placed(seen.box)) for seen in self.load_controls()]

    def lines_in(self, box: Box) -> list[Line]:
        return [line for line in self.lines if covered(line.box, box) > 0.5]

    def read(self, box: Box) -> Line:
        text, confidence = self.scene.reread(Box(*self.in_picture(box)))
        return Line(text.strip(), box, confidence)

    def in_picture(self, box: Box) -> Corners:
        whole = Box(*(edge / self.scale for edge in box))
        return self.scene.within(whole)

    def _parts(self, text: TextLine) -> Iterator[Line]:
        """OCR joins a label and its neighbour in one picture and not in the other."""
        box, words = text.box, self.scene.words(text)
        gaps = (b.box.x1 - a.box.x2 for a, b in pairwise(words))
        widest = _WIDE_GAP * median([box.height / 2, *(word.box.height for word in words)])
        cuts = [at for at, gap in enumerate(gaps, 1) if gap > widest]
        if not cuts:
            yield Line(text.text.strip(), self._placed(box), text.confidence)
            return
        for start, stop in pairwise([0, *cuts, len(words)]):
            part = box._replace(x1=words[start].box.x1 - 3, x2=words[stop - 1].box.x2 + 3)
            said = " ".join(word.text for word in words[start:stop])
            yield Line(said, self._placed(part), text.confidence)

    def _placed(self, box: Box) -> Box:
        return Box(*(round(edge * self.scale) for edge in box))
