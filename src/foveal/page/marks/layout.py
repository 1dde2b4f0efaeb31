"""The phrases of a page with its pixels: what lies near a phrase, and how far its fill reaches."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from foveal.geometry import grown, whole_pixels
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.imaging.colour import Colour
from foveal.page.marks.words import Phrase
from foveal.schema.base import Box, Checkpoint

# In line heights: how far a fill is followed.
_REACH_ACROSS, _REACH_DOWN = 120, 8
_FILLED = 0.22 * 255
"""A row or column that has less of the fill than this is outside it, or a border."""


class Layout:
    """Answers questions about the surroundings of phrases."""

    def __init__(self, pixels: Pixels, phrases: Sequence[Phrase], checkpoint: Checkpoint) -> None:
        self.pixels, self.checkpoint = pixels, checkpoint
        self.phrases = sorted(phrases, key=lambda phrase: phrase.box.centre[1])
        self._middles = [phrase.box.centre[1] for phrase in self.phrases]
        self._lefts = np.array([phrase.box.x1 for phrase in self.phrases])
        self._rights = np.array([phrase.box.x2 for phrase in self.phrases])

    @cached_property
    def background(self) -> Colour:
        return dominant_colour(np.ascontiguousarray(self.pixels[::16, ::16]))

    def near(self, box: Box) -> list[Phrase]:
        """Return the phrases that are level with the box and reach into it, from the top down."""
        first, last = bisect_left(self._middles, box.y1), bisect_left(self._middles, box.y2)
        reaches = (self._rights[first:last] > box.x1) & (self._lefts[first:last] < box.x2)
        return [self.phrases[first + index] for index in reaches.nonzero()[0].tolist()]

    def patch(self, phrase: Phrase, tolerance: float, bridge: float = 0) -> Box:
        """Return how far a phrase's fill reaches. Sideways it crosses `bridge` line heights."""
        x1, y1, x2, y2 = whole_pixels(phrase.ink_box)
        across, down = int(_REACH_ACROSS * phrase.height), int(_REACH_DOWN * phrase.height)
        left, top = max(x1 - across, 0), max(y1 - down, 0)
        low = tuple(level - tolerance for level in phrase.fill)
        high = tuple(level + tolerance for level in phrase.fill)

        def filled(strip: Pixels, axis: int) -> bytes:
            mask = cv2.inRange(strip, low, high)  # type: ignore[call-overload]
            return bytes((cv2.reduce(mask, axis, cv2.REDUCE_AVG) > _FILLED).tobytes())

        rows = filled(self.pixels[top : y2 + down, x1:x2], 1)
        y1, y2 = (top + end for end in _stretch(rows, y1 - top, y2 - top, 0, slack=1))
        band = slice(max(y1, int(phrase.box.y1) - 1), min(y2, int(phrase.box.y2) + 1))
        columns = filled(self.pixels[band, left : x2 + across], 0)
        gap = int(bridge * phrase.height)
        x1, x2 = (left + end for end in _stretch(columns, x1 - left, x2 - left, gap, slack=1))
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

    def weight(self, phrase: Phrase) -> float:
        """Return the mean width of a phrase's strokes in pixels: their area over their outline."""
        ink = colour_contrast(self.pixels[window(grown(phrase.ink_box, 1))], phrase.fill)
        outline = cv2.norm(ink[1:], ink[:-1], cv2.NORM_L1)
        outline += cv2.norm(ink[:, 1:], ink[:, :-1], cv2.NORM_L1)
        return 2 * cv2.norm(ink, cv2.NORM_L1) / outline if outline else 0.0


def _stretch(flags: bytes, start: int, stop: int, gap: int, slack: int) -> tuple[int, int]:
    """Widen a range up to the first run of more than `gap` zeros, `slack` or more away."""
    wall = bytes(gap + 1)
    before, after = flags.rfind(wall, 0, max(start - slack, 0)), flags.find(wall, stop + slack)
    return before + len(wall) if before >= 0 else 0, after if after >= 0 else len(flags)
