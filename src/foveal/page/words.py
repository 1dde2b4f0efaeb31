"""Finds the box of each word in a line of text."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import runs
from foveal.imaging.background import grey_contrast
from foveal.schema.base import Box

_NARROW, _WIDE = set("iljtfrI.,:;'!|()[] "), set("mwMW%@")


_CLEAR_SPACE = 1.4
"""How much wider than any gap between letters a space is, where it leaves no doubt."""


class WordBox(NamedTuple):
    text: str
    box: Box


def split_words(grey: NDArray[np.uint8], text: str, box: Box) -> list[WordBox]:
    """Return a line's words with tight boxes, cut at the widest gap near each expected space."""
    left, top, right, bottom = whole_pixels(box)
    patch = grey[top:bottom, left:right]
    words = text.split()
    if not patch.size or not words:
        return []
    contrast = grey_contrast(patch)
    ink = contrast > 0.35 * contrast.max()
    ink[ink.mean(1) > 0.9] = False  # An underline or a rule would close every gap.
    inked = runs(ink.any(0))
    if not inked:
        return [WordBox(text, box)]

    gaps = [(before[1], after[0]) for before, after in pairwise(inked)]
    start, end = inked[0][0], inked[-1][1]
    spaces = _plain_spaces(gaps, words, start, end)
    found = []
    for number, word in enumerate(words):
        stop = after = end
        if spaces[number:]:
            stop, after = spaces[number]
        elif rest := " ".join(words[number + 1 :]):
            share = (_length(word) + _length(" ") / 2) / _length(f"{word} {rest}")
            stop, after = _best_gap(gaps, start, start + share * (end - start), bottom - top)
        rows = np.flatnonzero(ink[:, start:stop].any(1))
        y1, y2 = (int(rows[0]), int(rows[-1]) + 1) if len(rows) else (0, bottom - top)
        found.append(
            WordBox(word, Box(left + start, top + y1, left + max(stop, start + 1), top + y2))
        )
        start = after
    return found


def _plain_spaces(
    gaps: list[tuple[int, int]], words: list[str], start: int, end: int
) -> list[tuple[int, int]]:
    """Return the gaps between the words, if just so many stand out and the words fit them."""
    count, widest = len(words) - 1, sorted(gaps, key=lambda gap: gap[0] - gap[1])
    widths = [stop - begin for begin, stop in widest]
    if not 0 < count < len(gaps) or widths[count - 1] < _CLEAR_SPACE * widths[count]:
        return []
    spaces = sorted(widest[:count])
    edges = [start, *(edge for space in spaces for edge in space), end]
    inked = [stop - begin for begin, stop in zip(edges[::2], edges[1::2], strict=True)]
    letter = sum(inked) / _length("".join(words))
    errors = (
        abs(one / letter - _length(word)) - 0.25 * len(word)
        for one, word in zip(inked, words, strict=True)
    )
    return spaces if max(errors) < 1 else []


def _best_gap(
    gaps: list[tuple[int, int]], start: int, expected: float, height: int
) -> tuple[int, int]:
    def merit(gap: tuple[int, int]) -> float:
        distance = max(gap[0] - expected, expected - gap[1], 0)
        return min(gap[1] - gap[0], height) - 0.15 * distance

    ahead = [gap for gap in gaps if gap[0] > start]
    return max(ahead, key=merit, default=(round(expected), round(expected)))


def _length(text: str) -> float:
    """Estimate the width of a text, in widths of an average letter."""
    return sum(
        1.8 if ord(one) > 0x2E7F else 0.55 if one in _NARROW else 1.5 if one in _WIDE else 1
        for one in text
    )
