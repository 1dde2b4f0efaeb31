"""Measures the fill and the ink of each word, and joins words into phrases."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from foveal.geometry import enclosing
from foveal.imaging.arrays import Pixels
from foveal.imaging.colour import Colour, colour_distance
from foveal.schema.base import Box, Checkpoint
from foveal.schema.elements import TextLine

_DOWN, _ACROSS = np.linspace(0.04, 0.96, 9), np.linspace(0.02, 0.98, 9)
_FLAT_SAMPLES = 28
"""Of the 81 in a word's box, at least so many fall between the strokes."""
_PHRASE_GAP, _MONOSPACED_GAP = 0.6, 0.95
"""In line heights."""
_OTHER_FILL, _DIVIDER = 12, 40
_VISIBLE_GAP = 5
"""In pixels. A narrower gap is blurred by the letters beside it."""
_SEPARATOR = re.compile("[|\u2500-\u259f]+")
_SLANTED_EDGES = "/", "\\"
"""What OCR makes of the edge between two tabs. In code they are operators."""


@dataclass(eq=False)
class StyledWord:
    """A word with its colours. `start` is its offset in the text of the line numbered `line`."""

    line: int
    start: int
    text: str
    box: Box
    fill: Colour
    ink: Colour

    @cached_property
    def has_letters(self) -> bool:
        return any(map(str.isalnum, self.text))


@dataclass(eq=False)
class Phrase:
    """Words that stand close together on one fill: a tab's label, a cell, a line of prose."""

    words: list[StyledWord]
    line: TextLine

    def __post_init__(self) -> None:
        self.ink_box = enclosing(word.box for word in self.words)
        self.box = Box(self.ink_box.x1, self.line.box.y1, self.ink_box.x2, self.line.box.y2)
        self.height = self.box.height
        # The longest word speaks for all, since OCR may take an icon for a short one.
        longest = max(self.words, key=lambda word: (word.has_letters, word.box.width))
        self.fill, self.ink = longest.fill, longest.ink
        self.contrast = colour_distance(self.ink, self.fill)

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def is_label(self) -> bool:
        """Whether it has a name in it, and not just a number or a sign."""
        return sum(map(str.isalpha, self.text)) >= 2


def measure_words(
    pixels: Pixels, lines: Sequence[TextLine], checkpoint: Checkpoint
) -> list[list[StyledWord]]:
    """Return the words of each line. A line that is not horizontal has none."""
    upright = [line.words if _is_upright(line) else () for line in lines]
    cells = [
        (word.box.x1 - 1, line.box.y1, word.box.x2 + 1, line.box.y2)
        for line, words in zip(lines, upright, strict=True)
        for word in words
    ]
    fills = iter(_fills(pixels, cells))
    measured = []
    for number, (line, words) in enumerate(zip(lines, upright, strict=True)):
        checkpoint()
        styled, start = [], 0
        for word in words:
            start, fill = line.text.find(word.text, start), next(fills)
            ink = _ink(pixels, word.box, fill)
            styled.append(StyledWord(number, start, word.text, word.box, fill, ink))
            start += len(word.text)
        measured.append(styled)
    return measured


def split_phrases(pixels: Pixels, line: TextLine, words: Sequence[StyledWord]) -> Iterator[Phrase]:
    """Cut a line at wide gaps, at drawn separators, and where its fill changes."""
    run: list[StyledWord] = []
    for word in words:
        is_edge = word.text in _SLANTED_EDGES and not line.is_monospaced
        is_separator = is_edge or bool(_SEPARATOR.fullmatch(word.text))
        if run and (is_separator or _are_apart(pixels, run[-1], word, line)):
            yield Phrase(run, line)
            run = []
        if not is_separator:
            run.append(word)
    if run:
        yield Phrase(run, line)


def _are_apart(pixels: Pixels, word: StyledWord, following: StyledWord, line: TextLine) -> bool:
    gap, height = following.box.x1 - word.box.x2, line.box.height
    widest = _MONOSPACED_GAP if line.is_monospaced else _PHRASE_GAP
    if gap > widest * height or colour_distance(word.fill, following.fill) > _OTHER_FILL:
        return True
    if line.is_monospaced and following.start - word.start - len(word.text) > 1:
        return True
    if gap < _VISIBLE_GAP:
        return False
    # Two keys or tabs of one fill have another between them.
    x, y = int(word.box.x2 + gap / 2), line.box.y1
    between = (pixels[int(y + share * height), x].tolist() for share in (0.3, 0.7))
    return all(colour_distance(colour, word.fill) > _DIVIDER for colour in between)


def _is_upright(line: TextLine) -> bool:
    return line.box.height >= 4 and (len(line.text) < 3 or line.box.width > 0.7 * line.box.height)


def _fills(pixels: Pixels, cells: Sequence[tuple[float, ...]]) -> list[Colour]:
    """Return the commonest colour in each cell: the middle of its densest run of brightness."""
    if not cells:
        return []
    x1, y1, x2, y2 = np.array(cells).T[..., None]
    rows = (y1 + (y2 - y1) * _DOWN).astype(int).clip(0, pixels.shape[0] - 1)
    columns = (x1 + (x2 - x1) * _ACROSS).astype(int).clip(0, pixels.shape[1] - 1)
    samples = pixels[rows[:, :, None], columns[:, None, :]].reshape(len(cells), -1, 3)
    brightness = cv2.cvtColor(samples, cv2.COLOR_RGB2GRAY)
    order = brightness.argsort(1, kind="stable")
    ranked = np.take_along_axis(brightness, order, 1)
    spread = ranked[:, _FLAT_SAMPLES:] - ranked[:, :-_FLAT_SAMPLES]
    each = np.arange(len(cells))
    middles = order[each, spread.argmin(1) + _FLAT_SAMPLES // 2]
    return [(red, green, blue) for red, green, blue in samples[each, middles].tolist()]


def _ink(pixels: Pixels, box: Box, fill: Colour) -> Colour:
    """Return the colour of the strokes in a box.

    The hue comes from the mean, in which the fringes of subpixel text cancel out, and which
    JPEG keeps. The strength comes from the pixel that stands out most.
    """
    patch = pixels[int(box.y1) : int(box.y2), max(int(box.x1) - 1, 0) : int(box.x2) + 1]
    if not patch.size:
        return fill
    shift = [mean - level for mean, level in zip(cv2.mean(patch), fill, strict=False)]
    channel = max(range(3), key=lambda index: abs(shift[index]))
    if not shift[channel]:
        return fill
    darkest, lightest, _, _ = cv2.minMaxLoc(cv2.extractChannel(patch, channel))
    gain = ((lightest if shift[channel] > 0 else darkest) - fill[channel]) / shift[channel]
    red, green, blue = (min(max(round(fill[i] + shift[i] * gain), 0), 255) for i in range(3))
    return red, green, blue
