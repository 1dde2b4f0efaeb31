"""Finds lines drawn through words."""

from collections.abc import Iterator

import cv2
import numpy as np

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Mask, Pixels, morph, runs
from foveal.imaging.background import colour_contrast
from foveal.page.marks.words import Phrase, StyledWord
from foveal.page.words import split_words
from foveal.schema.base import Box

_INK = 0.3
"""Of the text's contrast."""
# In heights of the phrase's ink.
_SHORTEST, _OVERHANG, _THICKEST = 0.95, 1.2, 0.28
_MIDDLE = 0.25, 0.75
_LEAST_HEIGHT = 8
"""In pixels. Smaller letters run together into lines of their own."""
# Shares of the line's length.
_CROSSED, _BARE = 0.2, 0.2


def struck_words(pixels: Pixels, phrase: Phrase) -> Iterator[StyledWord]:
    """Yield the words with a line through them that starts and ends with the text."""
    x1, y1, x2, y2 = whole_pixels(phrase.ink_box)
    height = y2 - y1
    if height < _LEAST_HEIGHT or x2 - x1 < _SHORTEST * height:
        return
    margin = int(_OVERHANG * height) + 1
    left = max(x1 - margin, 0)
    contrast = colour_contrast(pixels[y1:y2, left : x2 + margin], phrase.fill)
    ink = contrast > _INK * phrase.contrast
    top, bottom = (round(share * height) for share in _MIDDLE)
    level = morph(ink[top:bottom], cv2.MORPH_OPEN, _SHORTEST * height, 1)
    for start, stop in runs(level.any(0)) if cv2.countNonZero(level) else ():
        is_rule = start == 0 or stop == ink.shape[1]
        rows = top + np.flatnonzero(level[:, start:stop].all(1))
        if is_rule or not len(rows) or rows[-1] - rows[0] >= max(_THICKEST * height, 2):
            continue
        if not _crosses_letters(contrast[:, start:stop], ink[:, start:stop], rows[0], rows[-1]):
            continue
        # The line closes the spaces, so the words are boxed again without it.
        bare = contrast.copy()
        bare[max(rows[0] - 1, 0) : rows[-1] + 2, start:stop] = 0
        boxes = split_words(bare, phrase.text, Box(x1 - left, 0, x2 - left, height))
        for word, (_, box) in zip(phrase.words, boxes, strict=False):
            if _is_covered(word, box, start, stop):
                yield word


def _is_covered(word: StyledWord, box: Box, start: int, stop: int) -> bool:
    """Return whether a line spans a word, though perhaps not the full stop or bracket by it."""
    letters = sum(map(str.isalnum, word.text))
    signs = len(word.text) - len(word.text.strip(".,;:!?()\"'"))
    owed = 0.85 * box.width * (1 - signs / len(word.text))
    # One Chinese character, or a Greek theta, has such a stroke of its own.
    is_long = letters > 1 or (letters == 1 and stop - start > 2 * box.width)
    return is_long and min(box.x2, stop) - max(box.x1, start) >= owed


def _crosses_letters(contrast: Pixels, ink: Mask, first: int, last: int) -> bool:
    """Return whether strokes cross the rows, and the line is as strong in the gaps between them.

    A dash has no strokes, and letters that merely touch are faint where they do.
    """
    above, below = ink[: max(first - 1, 0)], ink[last + 2 :]
    near = max(len(ink) // 10, 1)
    is_bare = ~(above[-near:, 1:-1].any(0) | below[:near, 1:-1].any(0))
    if (above.any(0) & below.any(0)).mean() < _CROSSED or is_bare.mean() < _BARE:
        return False
    strength = contrast[first : last + 1].max(0)[1:-1]
    return bool(strength.min() > 0.8 * np.median(strength[is_bare]))
