"""Finds underlined words in monospaced text, where that is one of few means of emphasis."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Pixels, morph, runs
from foveal.imaging.background import colour_contrast
from foveal.page.marks.squiggles import stretches_over
from foveal.page.marks.words import Phrase

# In line heights.
_TOP, _BOTTOM, _SHORTEST, _THICKEST, _OVERSHOOT = 0.7, 1.1, 1.6, 0.15, 0.7
_STRONG = 70


def underlined_stretches(pixels: Pixels, phrase: Phrase) -> Iterator[tuple[int, int]]:
    """Yield the offsets in its line of each stretch of a phrase that has a rule of its own."""
    x1, y1, x2, y2 = whole_pixels(phrase.box)
    height = y2 - y1
    left = max(x1 - int(_OVERSHOOT * height), 0)
    strip = pixels[y1 + int(_TOP * height) : y1 + int(_BOTTOM * height), left : x2 + x1 - left]
    if not (strip.size and phrase.line.is_monospaced and phrase.is_label) or "__" in phrase.text:
        return
    ruled = _ruled(strip, phrase)
    rules = []
    for start, stop in runs(ruled.any(0)) if ruled.any() else ():
        # A border runs on past the words or goes around them. Another fill goes on downwards.
        is_own = start > 0 and stop < ruled.shape[1]
        rows = ruled[:, (start + stop) // 2]
        if is_own and not (rows[0] or rows[-1]) and rows.sum() <= max(_THICKEST * height, 2):
            above = pixels[max(y1 - 1, 0) : y1 + height // 4, left + start : left + stop]
            rules += [] if _ruled(above, phrase).any() else [(left + start, left + stop)]
    yield from stretches_over(phrase, rules)


def _ruled(strip: Pixels, phrase: Phrase) -> NDArray[np.bool_]:
    is_inked = colour_contrast(strip, phrase.fill) > max(_STRONG, phrase.contrast / 2)
    if is_inked.sum(1).max(initial=0) < _SHORTEST * phrase.height:
        return np.zeros_like(is_inked)
    return morph(is_inked, cv2.MORPH_OPEN, _SHORTEST * phrase.height, 1) > 0
