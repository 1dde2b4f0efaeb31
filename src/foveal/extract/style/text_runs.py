"""Cuts a page's lines into runs of one style, and measures each."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from foveal.extract.style.consensus import settle
from foveal.extract.style.fonts import Estimates, estimate
from foveal.extract.style.model_input import FAMILIES, LUMA, Floats, Specimen, cut_specimen
from foveal.extract.style.text_colour import corrected_colour
from foveal.geometry import enclosing
from foveal.imaging.arrays import Mask, Pixels, window
from foveal.imaging.background import colour_contrast
from foveal.imaging.colour import as_colour, hex_of
from foveal.page.marks.words import StyledWord, measure_words, split_phrases
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.design import Style
from foveal.schema.elements import TextRun

ASCENT = 0.8
"""The share of a run's box that lies above its baseline."""
_OTHER_COLOUR, _OTHER_WEIGHT, _OTHER_SIZE = 45, 170, 0.3
_OTHER_FILL = 6
_FEWEST_LETTERS = 3
"""A shorter word is told from its neighbours only by its colour."""


class _Piece(NamedTuple):
    words: Sequence[StyledWord]
    text: str
    specimen: Specimen

    @property
    def letters(self) -> int:
        return sum(map(str.isalnum, self.text))


def find_runs(scene: Scene, lossy: bool) -> list[TextRun]:
    """Return the runs of the horizontal lines, in reading order."""
    measured = measure_words(scene.pixels, scene.lines, scene.checkpoint)
    phrases = _pieces(
        scene,
        [
            phrase.words
            for line, words in zip(scene.lines, measured, strict=True)
            for phrase in split_phrases(scene.pixels, line, words)
        ],
    )
    if not phrases:
        return []
    pieces = list(_split_by_style(scene, phrases))
    found = estimate([one.specimen for one in pieces], scene.checkpoint)
    for index, one in enumerate(pieces):
        code = one.text * (FAMILIES[found.family[index].argmax()] == "mono")
        if code or lossy:
            gain = found.gain[index]
            found.colour[index] = corrected_colour(scene.pixels, one.specimen, code, gain, lossy)
    letters = np.array([max(one.letters, 0.5) for one in pieces], np.float32)
    places = np.array([scene.lines[one.words[0].line].pane_index or 0 for one in pieces])
    styles = settle(found, letters, places, lossy)
    return [
        _run(scene, *each) for each in zip(pieces, styles, found.baseline.tolist(), strict=True)
    ]


def _pieces(scene: Scene, groups: Sequence[Sequence[StyledWord]]) -> list[_Piece]:
    pieces = []
    for words in groups:
        scene.checkpoint()
        first, last = words[0], words[-1]
        text = scene.lines[first.line].text[first.start : last.start + len(last.text)]
        fill = max(words, key=lambda word: word.box.width).fill
        if found := cut_specimen(scene.pixels, enclosing(word.box for word in words), text, fill):
            pieces.append(_Piece(words, text, found))
    return pieces


def _split_by_style(scene: Scene, phrases: Sequence[_Piece]) -> Iterator[_Piece]:
    """Cut phrases where a link, a bold word or a code chip begins. A line of code stays whole."""
    whole = estimate([one.specimen for one in phrases], scene.checkpoint)
    for index, phrase in enumerate(phrases):
        is_code = FAMILIES[whole.family[index].argmax()] == "mono"
        words = _pieces(scene, [[word] for word in phrase.words]) if phrase.words[1:] else []
        if not words[1:] or (is_code and not _has_other_fill(words[0], words[-1])):
            yield phrase
            continue
        line = float(whole.baseline[index]), math.exp(whole.log_size[index])
        underlined = [any(_underline_rows(scene.pixels, one.specimen, *line)[0]) for one in words]
        found = estimate([one.specimen for one in words], scene.checkpoint)
        if not any(numbers := _style_numbers(words, found, underlined)):
            yield phrase
            continue
        groups = groupby(zip(numbers, words, strict=True), lambda pair: pair[0])
        yield from _pieces(scene, [[one.words[0] for _, one in group] for _, group in groups])


def _style_numbers(
    words: Sequence[_Piece], found: Estimates, underlined: Sequence[bool]
) -> list[int]:
    """Number the words, going up by one at each clear change of style."""
    numbers, number, last = [], 0, None
    for index, word in enumerate(words):
        if word.letters and last is None:
            last = index
        elif word.letters and last is not None:
            is_short = min(word.letters, words[last].letters) < _FEWEST_LETTERS
            is_other = _differ(found, last, index, is_short) or _has_other_fill(words[last], word)
            is_other |= underlined[last] != underlined[index] and not is_short
            number += is_other
            last = index if is_other or word.letters >= _FEWEST_LETTERS else last
        numbers.append(number)
    return numbers


def _has_other_fill(one: _Piece, other: _Piece) -> bool:
    return bool(abs((one.specimen.fill - other.specimen.fill) @ LUMA) > _OTHER_FILL)


def _differ(found: Estimates, one: int, other: int, is_short: bool) -> bool:
    tests: list[tuple[Floats, Floats, float]] = [
        (found.colour, found.colour_spread, _OTHER_COLOUR * (1 + is_short / 2)),
        (found.weight, found.weight_spread / 2, _OTHER_WEIGHT),
        (found.log_size, found.size_spread, _OTHER_SIZE),
    ]
    return any(
        np.abs(values[one] - values[other]).max() > least + spread[one] + spread[other]
        for values, spread, least in tests[: 1 if is_short else None]
    )


def _run(scene: Scene, piece: _Piece, style: Style, baseline: float) -> TextRun:
    ink, size, line = piece.specimen.ink, style.size or 0, piece.words[0].line
    top = round(baseline) - ASCENT * size
    is_along, is_as_long = _underline_rows(scene.pixels, piece.specimen, baseline, size)
    is_underlined = bool((is_along & is_as_long).any()) and piece.letters > 1
    return TextRun(
        text=piece.text,
        confidence=scene.lines[line].confidence,
        box=Box(ink.x1, top, ink.x2, top + size),
        ink=ink,
        background=hex_of(as_colour(piece.specimen.fill)),
        line_index=line,
        style=style.model_copy(update={"underline": is_underlined or None}),
    )


def _underline_rows(
    pixels: Pixels, specimen: Specimen, baseline: float, size: float
) -> tuple[Mask, Mask]:
    """For the rows just under a text, return which are inked along it, and which end with it."""
    ink = specimen.ink
    band = Box(ink.x1 - size, baseline + 0.5 + 0.03 * size, ink.x2 + size, baseline + 0.42 * size)
    rows, columns = window(band)
    if ink.width < size or not (patch := pixels[rows, columns]).size:
        return np.zeros(0, bool), np.zeros(0, bool)
    inked = colour_contrast(patch, as_colour(specimen.fill)) > 0.4 * np.abs(specimen.peak).max()
    under = inked[:, int(ink.x1) - columns.start : int(ink.x2) - columns.start]
    return under.mean(1) > 0.75, inked.sum(1) - under.sum(1) < 0.5 * size
