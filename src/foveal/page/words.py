"""Finds the box of each word in a line of text."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import runs
from foveal.imaging.background import grey_contrast
from foveal.schema.base import Box

_NARROW, _WIDE = set("iljtfrI.,:;'!|()[] "), set("mwMW%@")
_MISFIT, _WIDEST_MARGIN = 1.8, 2
_GAP_WORTH = 4
"""What a letter's width of gap after a word is worth, against the misfit of its width."""
_CLEAR_SPACE = 1.4
"""How much wider than any gap between letters a space is, where it leaves no doubt."""
Span = tuple[int, int]


class WordBox(NamedTuple):
    text: str
    box: Box


def split_words(grey: NDArray[np.uint8], text: str, box: Box) -> list[WordBox]:
    """Return a line's words with tight boxes."""
    left, top, right, bottom = whole_pixels(box)
    patch = grey[top:bottom, left:right]
    words = text.split()
    if not patch.size or not words:
        return []
    contrast = grey_contrast(patch)
    ink = contrast > 0.35 * contrast.max()
    ink[ink.mean(1) > 0.9] = False  # An underline or a rule would close every gap.
    if not (inked := runs(ink.any(0))):
        return [WordBox(text, box)]
    spans = _cut_in_turn(inked, words, len(patch))
    if not _fit(spans, words, patch.shape):
        # A line may run over several fills, as a prompt does, and some words may be faint.
        # Between words, a column is still of one colour.
        margin = len(patch) // 5
        variation = np.ptp(patch[margin : len(patch) - margin], axis=0)
        if len(inked := runs(variation > 0.15 * variation.max(), 1)) >= len(words):
            cuts = (_cut_together(inked, text.strip(), len(patch), one) for one in (_length, len))
            spans = min(cuts)[1]
    found = []
    for word, (start, stop) in zip(words, spans, strict=True):
        rows = np.flatnonzero(ink[:, start:stop].any(1))
        y1, y2 = (int(rows[0]), int(rows[-1]) + 1) if len(rows) else (0, bottom - top)
        found.append(
            WordBox(word, Box(left + start, top + y1, left + max(stop, start + 1), top + y2))
        )
    return found


def _cut_in_turn(inked: list[Span], words: list[str], height: int) -> list[Span]:
    """Return each word's ends, cut from the left at the widest gap near each expected space."""
    gaps = [(before[1], after[0]) for before, after in pairwise(inked)]
    start, end = inked[0][0], inked[-1][1]
    spaces, spans = _plain_spaces(gaps, words, start, end), []
    for number, word in enumerate(words):
        stop = after = end
        if spaces[number:]:
            stop, after = spaces[number]
        elif rest := " ".join(words[number + 1 :]):
            share = (_length(word) + _length(" ") / 2) / _length(f"{word} {rest}")
            stop, after = _best_gap(gaps, start, start + share * (end - start), height)
        spans.append((start, stop))
        start = after
    return spans


def _plain_spaces(gaps: list[Span], words: list[str], start: int, end: int) -> list[Span]:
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


def _fit(spans: list[Span], words: list[str], shape: tuple[int, ...]) -> bool:
    """Return whether the spans reach the line's end, and each is about as wide as its word."""
    if len(words) < 2:
        return True
    widths = [stop - start for start, stop in spans]
    letter = sum(widths) / _length("".join(words))
    ratios = (w / _length(word) for w, word in zip(widths, words, strict=True) if len(word) > 2)
    is_whole = shape[1] - spans[-1][1] < _WIDEST_MARGIN * shape[0]
    return is_whole and all(letter / _MISFIT <= ratio <= letter * _MISFIT for ratio in ratios)


def _cut_together(
    inked: list[Span], text: str, height: int, length: Callable[[str], float]
) -> tuple[float, list[Span]]:
    """Return the cost and the spans, of whole runs of ink, that best match all words at once."""
    starts, stops = np.array(inked).T
    letter = (stops[-1] - starts[0]) / length(text)
    widths = (stops[None] - starts[:, None]) / letter
    rewards = _GAP_WORTH * np.append(np.minimum(starts[1:] - stops[:-1], height / 2), 0) / letter
    # The least cost of the words so far, for each run that the next word may begin at.
    costs, firsts = np.append(0.0, np.full(len(inked), np.inf)), []
    for word in re.finditer(r"\S+", text):
        shifts = np.abs((starts - starts[0]) / letter - length(text[: word.start()]))
        misfits = np.where(widths > 0, (widths - length(word[0])) ** 2, np.inf)
        totals = (costs[:-1] + shifts)[:, None] + misfits - rewards
        firsts.append(totals.argmin(0))
        costs = np.append(np.inf, totals.min(0))
    spans, last = [], len(inked) - 1
    for first in reversed(firsts):
        spans.append((int(starts[first[last]]), int(stops[last])))
        last = first[last] - 1
    return float(costs[-1]), spans[::-1]


def _best_gap(gaps: list[Span], start: int, expected: float, height: int) -> Span:
    def merit(gap: Span) -> float:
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
