"""Finds words that are red, green or yellow for a reason: by their ink, or by a badge's fill."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from foveal.imaging.arrays import window
from foveal.imaging.colour import chroma, colour_distance
from foveal.page.marks.hues import FILL_CHROMA, INK_CHROMA, SIGNALS, Hue, Signal, hue_of, tint_of
from foveal.page.marks.layout import Layout
from foveal.page.marks.passages import Passage
from foveal.page.marks.words import Phrase, StyledWord

_STRONG_FILL = 70
_PARTS = 4
_PALE_YELLOW = 28
"""Paper and tooltips are cream without meaning anything."""
# In line heights.
_TALLEST_BADGE, _TALLEST_NOTICE, _WIDEST_CELL, _BANNER = 1.55, 7.0, 9.0, 25.0
_USUAL_INK, _USUAL_FILL, _FEW_WORDS = 0.6, 0.3, 30
"""A lone colour on this share of a page's words sets nothing apart."""


class _Found(NamedTuple):
    word: StyledWord
    hue: Signal
    is_fill: bool
    may_be_accent: bool


def find_signals(
    layout: Layout,
    passages: Sequence[Passage],
    selected: Collection[Phrase],
    changed: Collection[Phrase],
) -> Iterator[tuple[StyledWord, Signal, bool]]:
    """Yield the words in a signal colour, but for syntax colours and the program's own accent.

    The accent is the colour of what is `selected`, and of banners. `changed` are a diff's lines.
    With each word come its hue, and whether that is its fill's.
    """
    chosen = [phrase for phrase in selected if not phrase.line.is_monospaced]
    accents = {hue_of(colour, INK_CHROMA) for p in chosen for colour in (p.ink, p.fill)}
    found: list[_Found] = []
    # A diff that tints its rows colours its text by syntax.
    has_bands = any(hue_of(phrase.fill, FILL_CHROMA // 2) for phrase in changed)
    for passage in passages:
        is_diff = has_bands and (passage.is_code or passage.is_monospaced)
        for phrase in passage.phrases:
            hue = _as_signal(hue_of(phrase.fill, FILL_CHROMA))
            if changed and hue and not phrase.is_label:
                continue
            role = _role_of_fill(layout, phrase, hue) if hue else "page"
            if role == "banner":
                accents.add(hue)
            elif hue and role == "signal":
                if _is_legible(phrase.text):
                    found += [_Found(word, hue, True, False) for word in phrase.words]
            elif role == "page":
                is_syntax = (is_diff or passage.is_highlighted(phrase)) and not _is_message(phrase)
                found += () if is_syntax else _by_ink(layout, phrase, passage)
    usual = _usual(found, sum(len(phrase.words) for phrase in layout.phrases))
    for word, hue, is_fill, may_be_accent in found:
        # No page is strongly coloured all over, but a list of passed checks may be.
        is_usual = (hue, is_fill) in usual and not (is_fill and chroma(word.fill) > _STRONG_FILL)
        if not is_usual and not (may_be_accent and hue in accents):
            yield word, hue, is_fill


def _by_ink(layout: Layout, phrase: Phrase, passage: Passage) -> Iterator[_Found]:
    # A figure in the accent's colour is more likely a gain or a loss than a link.
    may_be_accent = not (passage.is_monospaced or any(map(str.isdigit, phrase.text)))
    # White on a strong colour measures as a tint of the opposite one.
    least = max(INK_CHROMA, int(0.9 * chroma(phrase.fill)))
    inked = [(word, _as_signal(hue_of(word.ink, least))) for word in phrase.words]
    counts = Counter(hue for _, hue in inked)
    for word, hue in inked:
        is_own = hue != hue_of(word.fill, INK_CHROMA) and word.has_letters
        is_word = _is_legible(word.text) or counts[hue] > 1
        if hue and is_own and is_word and _is_coloured_throughout(layout, word):
            yield _Found(word, hue, False, may_be_accent)


def _is_coloured_throughout(layout: Layout, word: StyledWord) -> bool:
    """Return whether the colour is the letters' own, and not that of a bar or an icon by them."""
    area = layout.pixels[window(word.box)].astype(np.int16)
    more, less = int(np.argmax(word.ink)), int(np.argmin(word.ink))
    tint = area[..., more] - area[..., less] - (word.fill[more] - word.fill[less])
    parts = [part.sum() for part in np.array_split(tint.sum(0), _PARTS)]
    return bool(np.median(parts) > 0.4 * np.mean(parts))


def _usual(found: Sequence[_Found], total: int) -> set[tuple[Signal, bool]]:
    """Return the ink or the fill that is the page's own, if there is one."""
    usual = set()
    for is_fill, share in ((False, _USUAL_INK), (True, _USUAL_FILL)):
        counts = Counter(one.hue for one in found if one.is_fill == is_fill).most_common(2)
        is_lone = len(counts) == 1 or (len(counts) == 2 and counts[0][1] > 10 * counts[1][1])
        if is_lone and total > _FEW_WORDS and counts[0][1] > share * total:
            usual.add((counts[0][0], is_fill))
    return usual


def _as_signal(hue: Hue | None) -> Signal | None:
    return next((signal for signal in SIGNALS if signal == hue), None)


def _is_legible(text: str) -> bool:
    """Return whether it is a word or a number. A lone letter is more often a misread icon."""
    return sum(map(str.isalnum, text)) > 1 or text.isdigit()


def _is_message(phrase: Phrase) -> bool:
    """Return whether a phrase among code is a warning that the editor wrote into it."""
    hues = {hue_of(word.ink, INK_CHROMA) for word in phrase.words}
    is_sentence = len(phrase.words) > 3 and phrase.text.lstrip("'")[:1].isalpha()
    return is_sentence and hues in ({"red"}, {"yellow"})


def _role_of_fill(
    layout: Layout, phrase: Phrase, hue: Signal
) -> Literal["signal", "button", "banner", "page"]:
    """Return what a coloured fill is, by its strength and its size."""
    strength = chroma(phrase.fill)
    least = _PALE_YELLOW if hue == "yellow" else FILL_CHROMA
    if strength < least or not tint_of(phrase.fill, layout.background, least):
        return "page"
    # JPEG tints single pixels by the letters, so a fill must also be the colour of the whole box.
    if hue_of(layout.colour_in(phrase.box) or phrase.fill, least) != hue:
        return "page"
    layout.checkpoint()
    patch = layout.patch(phrase, min(max(strength / 3, 5), 20))
    height, width = patch.height / phrase.height, patch.width / phrase.height
    if strength < _STRONG_FILL or phrase.line.is_monospaced:
        sides = layout.around(patch, phrase.height / 3)
        is_apart = any(one and colour_distance(one, phrase.fill) > FILL_CHROMA / 2 for one in sides)
        is_small = height < _TALLEST_NOTICE or width < _WIDEST_CELL
        return "signal" if is_apart and is_small else "page"
    if height < _TALLEST_BADGE:
        return "signal"
    return "banner" if width > _BANNER else "button"
