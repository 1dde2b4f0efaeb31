"""Finds lines drawn through words, and wavy lines under them."""

from collections.abc import Iterator, Sequence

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
_FEWEST_WAVES, _WAVE_SHARE, _WAVE_HEIGHT = 4, 0.4, 0.22
_WAVE_CONTRAST = 28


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
    if not level.any():
        return
    for start, stop in runs(level.any(0)):
        is_rule = (start == 0 and left > 0) or stop == x2 + margin - left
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
            if word.has_letters and start - 1.5 <= box.x1 + 0.1 * box.width:
                if box.x2 - 0.1 * box.width <= stop + 1.5:
                    yield word


def _crosses_letters(contrast: Pixels, ink: Mask, first: int, last: int) -> bool:
    """Return whether strokes cross the rows, and the line is as strong in the gaps between them.

    A dash has no strokes, and letters that merely touch are faint where they do.
    """
    above, below = ink[: max(first - 1, 0)].any(0), ink[last + 2 :].any(0)
    is_gap = ~(ink[max(first - 3, 0) : max(first - 1, 0)].any(0) | ink[last + 2 : last + 4].any(0))
    if (above & below).mean() < 0.25 or is_gap.mean() < 0.2:
        return False
    strength = contrast[first : last + 1].max(0)[1:-1]
    return bool(
        strength.min() > 0.8 * np.median(strength[is_gap[1:-1]] if is_gap[1:-1].any() else 255)
    )


def squiggled_words(pixels: Pixels, phrase: Phrase) -> Iterator[StyledWord]:
    """Yield the words over a wavy line."""
    x1, y1, x2, y2 = whole_pixels(phrase.box)
    height = y2 - y1
    strip = pixels[y1 + int(0.6 * height) : y2 + int(0.2 * height) + 1, x1:x2]
    if min(strip.shape[:2]) < 4:
        return
    contrast = colour_contrast(strip, phrase.fill)
    thickness = max(round(0.2 * height), 3)
    ink = morph(contrast > _WAVE_CONTRAST, cv2.MORPH_DILATE, 1, thickness)
    unbroken = morph(ink, cv2.MORPH_OPEN, 1.2 * height, 1)
    for start, stop in runs(unbroken.any(0)):
        for row in np.flatnonzero(unbroken[:, start:stop].mean(1) > 0.8):
            band = contrast[max(row - thickness // 2, 0) : row + thickness // 2 + 1, start:stop]
            if _is_wavy(band, height):
                yield from _over(phrase.words, x1 + start, x1 + stop)
                break


def _is_wavy(band: Pixels, height: int) -> bool:
    """Return whether the ink's height in the band swings at one short period."""
    mass = band.sum(0, dtype=float) + 1
    middle = np.arange(len(band)) @ band / mass
    power = np.abs(np.fft.rfft(middle - middle.mean())) ** 2
    first = max(_FEWEST_WAVES, int(len(middle) / (0.55 * height)))
    if first >= len(power):
        return False
    peak = first + int(power[first:].argmax())
    is_even = mass.std() < 0.45 * mass.mean()
    is_periodic = power[peak - 1 : peak + 2].sum() > _WAVE_SHARE * power.sum()
    return bool(is_even and is_periodic and middle.std() > _WAVE_HEIGHT)


def _over(words: Sequence[StyledWord], start: float, stop: float) -> Iterator[StyledWord]:
    for word in words:
        if min(word.box.x2, stop) - max(word.box.x1, start) > min(word.box.width, stop - start) / 2:
            yield word
