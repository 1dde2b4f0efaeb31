"""The phrases of a page with its pixels: what lies near a phrase, and how far its fill reaches."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from foveal.geometry import grown, whole_pixels
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.background import dominant_colour
from foveal.imaging.colour import Colour
from foveal.page.marks.words import Phrase, measure_words, split_phrases
from foveal.page.model import line_height
from foveal.schema.base import Box, Checkpoint
from foveal.schema.elements import TextLine

# In line heights: how far a fill is followed.
_REACH_ACROSS, _REACH_DOWN = 30, 8
_FILLED = 0.22 * 255
"""A row or column that has less of the fill than this is outside it, or a border."""


class Layout:
    """Answers questions about the surroundings of phrases."""

    def __init__(self, pixels: Pixels, lines: Sequence[TextLine], checkpoint: Checkpoint) -> None:
        self.pixels, self.checkpoint = pixels, checkpoint
        self.words = measure_words(pixels, lines, checkpoint)
        """Those of each line."""
        phrases = [
            phrase
            for line, words in zip(lines, self.words, strict=True)
            for phrase in split_phrases(pixels, line, words)
        ]
        self.phrases = sorted(phrases, key=lambda phrase: phrase.box.centre[1])
        self.unit = line_height(lines)
        self._middles = [phrase.box.centre[1] for phrase in self.phrases]
        self._lefts = np.array([phrase.box.x1 for phrase in self.phrases])
        self._rights = np.array([phrase.box.x2 for phrase in self.phrases])

    @cached_property
    def wordy(self) -> list[Phrase]:
        """The phrases that have letters or digits, from the top down."""
        return [p for p in self.phrases if any(word.has_letters for word in p.words)]

    @cached_property
    def background(self) -> Colour:
        return dominant_colour(np.ascontiguousarray(self.pixels[::16, ::16]))

    def near(self, box: Box) -> list[Phrase]:
        """Return the phrases that are level with the box and reach into it, from the top down."""
        first, last = bisect_left(self._middles, box.y1), bisect_left(self._middles, box.y2)
        reaches = (self._rights[first:last] > box.x1) & (self._lefts[first:last] < box.x2)
        return [self.phrases[first + index] for index in reaches.nonzero()[0].tolist()]

    def patch(self, phrase: Phrase, tolerance: float) -> Box:
        """Return how far a phrase's fill reaches, within `tolerance` levels a channel."""
        x1, y1, x2, y2 = whole_pixels(phrase.ink_box)
        across, down = int(_REACH_ACROSS * phrase.height), int(_REACH_DOWN * phrase.height)
        left, top = max(x1 - across, 0), max(y1 - down, 0)
        low = tuple(level - tolerance for level in phrase.fill)
        high = tuple(level + tolerance for level in phrase.fill)

        def filled(strip: Pixels, axis: int) -> bytes:
            mask = cv2.inRange(strip, low, high)
            return bytes((cv2.reduce(mask, axis, cv2.REDUCE_AVG) > _FILLED).tobytes())

        rows = filled(self.pixels[top : y2 + down, x1:x2], 1)
        y1, y2 = (top + end for end in _stretch(rows, y1 - top, y2 - top))
        band = slice(max(y1, int(phrase.box.y1) - 1), min(y2, int(phrase.box.y2) + 1))
        columns = filled(self.pixels[band, left : x2 + across], 0)
        x1, x2 = (left + end for end in _stretch(columns, x1 - left, x2 - left))
        return Box(x1, y1, x2, y2)

    def colour_in(self, box: Box) -> Colour | None:
        """Return the commonest colour in a box, unless it lies outside the picture."""
        area = self.pixels[window(box)]
        return dominant_colour(area[:, :: area.shape[1] // 64 + 1]) if area.size else None

    def around(self, patch: Box, margin: float) -> list[Colour | None]:
        """Return the colours to the left of a patch, above it, to its right and below it."""
        inner, outer = grown(patch, margin / 2), grown(patch, margin)
        return [
            self.colour_in(Box(outer.x1, patch.y1, inner.x1, patch.y2)),
            self.colour_in(Box(patch.x1, outer.y1, patch.x2, inner.y1)),
            self.colour_in(Box(inner.x2, patch.y1, outer.x2, patch.y2)),
            self.colour_in(Box(patch.x1, inner.y2, patch.x2, outer.y2)),
        ]


def _stretch(flags: bytes, start: int, stop: int) -> tuple[int, int]:
    """Widen a range up to the nearest zeros, but for those right beside it, where letters blur."""
    before, after = flags.rfind(0, 0, max(start - 1, 0)), flags.find(0, stop + 1)
    return before + 1, after if after >= 0 else len(flags)
