"""One side of a comparison: a picture with its text and controls, on the shared canvas."""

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
from foveal.schema.elements import Control, TextLine

_STROKES = str.maketrans("O", "0", "lIi")
_WIDE_GAP = 1.6
"""In heights of its words: a gap that parts two things, not two words."""


class Snapshot(NamedTuple):
    """One of the pages to compare."""

    scene: Scene
    load_controls: Callable[[], Sequence[Control]] = list
    """Called only once the pages are known to differ."""


class TextSegment(NamedTuple):
    """A line of text, or a part of one between wide gaps, boxed on the canvas."""

    text: str
    box: Box
    confidence: Confidence


class PlacedControl(NamedTuple):
    """A control with its box on the canvas."""

    element: Control
    box: Box


def alphanumerics(text: str) -> str:
    """Return a text without the spaces and marks on which two runs of OCR may disagree."""
    return "".join(filter(str.isalnum, text))


def is_misreading(old: TextSegment, new: TextSegment) -> bool:
    """Return whether two lines likely differ only by an OCR error: a stroke added or lost."""
    a, b = (alphanumerics(line.text).translate(_STROKES) for line in (old, new))
    return a == b and {old.confidence, new.confidence} != {"high"}


def joined(lines: Iterable[TextSegment]) -> str:
    """Return the text of the lines, with spaces between."""
    return " ".join(line.text for line in lines if line.text)


def core(box: Box) -> Box:
    """Return a line's box without its margin, which reaches into its neighbours."""
    return Box(box.x1 + 1, box.y1 + box.height / 4, box.x2 - 1, box.y2 - box.height / 5)


def scaled_size(scene: Scene, scale: float) -> tuple[int, int]:
    """Return the picture's width and height at a scale."""
    width, height = scene.picture.image.size
    return max(round(width * scale), 1), max(round(height * scale), 1)


@dataclass(frozen=True, eq=False)
class RegisteredImage:
    """A picture scaled and padded to the canvas that it shares with the other."""

    scene: Scene
    load_controls: Callable[[], Sequence[Control]]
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
    def gradient(self) -> Pixels:
        """The morphological gradient, in the channel where it is largest."""
        kernel = square(3)
        return channel_max(cv2.morphologyEx(self.pixels, cv2.MORPH_GRADIENT, kernel))

    @cached_property
    def lines(self) -> list[TextSegment]:
        """The text, without the doubtful letter or two that OCR makes of an icon."""
        texts = [
            t for t in self.scene.lines if t.confidence != "low" or len(alphanumerics(t.text)) > 2
        ]
        return [line for text in texts for line in self._segments(text)]

    @cached_property
    def controls(self) -> list[PlacedControl]:
        return [
            PlacedControl(element, self._to_canvas(element.box)) for element in self.load_controls()
        ]

    def lines_in(self, box: Box) -> list[TextSegment]:
        """Return the lines that lie mostly in a box."""
        return [line for line in self.lines if covered(line.box, box) > 0.5]

    def read(self, box: Box) -> TextSegment:
        """Re-read the one line in a box of the canvas."""
        text, confidence = self.scene.reread(Box(*self.in_picture(box)))
        return TextSegment(text.strip(), box, confidence)

    def in_picture(self, box: Box) -> Corners:
        """Map a box of the canvas back to the whole pixels of the picture."""
        whole = Box(*(edge / self.scale for edge in box))
        return self.scene.within(whole)

    def _segments(self, text: TextLine) -> Iterator[TextSegment]:
        """Split a line at wide gaps, as OCR may join two labels in only one of the pictures."""
        box, words = text.box, self.scene.words(text)
        gaps = (b.box.x1 - a.box.x2 for a, b in pairwise(words))
        widest = _WIDE_GAP * median([box.height / 2, *(word.box.height for word in words)])
        cuts = [at for at, gap in enumerate(gaps, 1) if gap > widest]
        if not cuts:
            yield TextSegment(text.text.strip(), self._to_canvas(box), text.confidence)
            return
        for start, stop in pairwise([0, *cuts, len(words)]):
            part = box._replace(x1=words[start].box.x1 - 3, x2=words[stop - 1].box.x2 + 3)
            wording = " ".join(word.text for word in words[start:stop])
            yield TextSegment(wording, self._to_canvas(part), text.confidence)

    def _to_canvas(self, box: Box) -> Box:
        return Box(*(round(edge * self.scale) for edge in box))
