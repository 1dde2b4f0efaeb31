"""Finds words that are red, green or yellow for a reason: by their ink, or by a badge's fill."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from foveal.imaging.colour import chroma, colour_distance
from foveal.page.marks.hues import FILL_CHROMA, INK_CHROMA, SIGNALS, Hue, Signal, hue_of, tint_of
from foveal.page.marks.layout import Layout
from foveal.page.marks.passages import Passage
from foveal.page.marks.words import Phrase, StyledWord

_STRONG_FILL = 70
_PALE_YELLOW = 28
"""Paper, notes and tooltips are cream without meaning anything."""
# In line heights.
_TALLEST_BADGE, _TALLEST_NOTICE, _BANNER = 1.75, 7.0, 25.0
_MOST_OF_PAGE = 0.6


def find_signals(
    layout: Layout, passages: Sequence[Passage], selected: Collection[Phrase]
) -> Iterator[tuple[StyledWord, Signal]]:
    """Yield the words in a signal colour, but for syntax colours and the program's own accent."""
    accents = {
        hue_of(c, INK_CHROMA) for p in selected if not p.line.is_monospaced for c in (p.ink, p.fill)
    }
    found: list[tuple[StyledWord, Signal, bool]] = []
    for passage in passages:
        layout.checkpoint()
        for phrase in passage.phrases:
            hue = _as_signal(hue_of(phrase.fill, FILL_CHROMA))
            role = _role_of_fill(layout, phrase, hue) if hue else "none"
            if role == "banner":
                accents.add(hue)
            elif hue and role == "signal":
                found += [(word, hue, True) for word in phrase.words]
            elif role == "none" and not (passage.has_syntax_colours and _is_token(phrase)):
                is_own = passage.is_monospaced
                inks = [(word, _signal_ink(word)) for word in phrase.words]
                found += [(word, ink, is_own) for word, ink in inks if ink]
    counts = Counter(hue for _, hue, _ in found)
    total = sum(len(phrase.words) for phrase in layout.phrases)
    for word, hue, is_own in found:
        is_usual = counts[hue] > _MOST_OF_PAGE * total and len(counts) == 1 and total > 30
        if not is_usual and (is_own or hue not in accents):
            yield word, hue


def _signal_ink(word: StyledWord) -> Signal | None:
    hue = hue_of(word.ink, INK_CHROMA)
    if hue == hue_of(word.fill, INK_CHROMA):
        return None
    return _as_signal(hue) if word.has_letters else None


def _as_signal(hue: Hue | None) -> Signal | None:
    return next((signal for signal in SIGNALS if signal == hue), None)


def _is_token(phrase: Phrase) -> bool:
    """Return whether a phrase among coloured code is code, and no message written into it."""
    hues = {hue_of(word.ink, INK_CHROMA) for word in phrase.words}
    is_sentence = len(phrase.words) > 3 and phrase.text[0].isalpha()
    return not (is_sentence and hues in ({"red"}, {"yellow"}))


def _role_of_fill(layout: Layout, phrase: Phrase, hue: Signal) -> str:
    """Return what a coloured fill is: a `signal`, a `button`, a `banner`, or just background."""
    strength = chroma(phrase.fill)
    if hue == "yellow" and strength < _PALE_YELLOW:
        return "none"
    if tint_of(phrase.fill, layout.background) is None:
        return "none"
    patch = layout.patch(phrase, min(max(strength / 3, 5), 20))
    height, width = patch.height / phrase.height, patch.width / phrase.height
    if strength < _STRONG_FILL or phrase.line.is_monospaced:
        is_apart = any(
            side and colour_distance(side, phrase.fill) > FILL_CHROMA / 2
            for side in layout.around(patch, phrase.height / 3)
        )
        is_cell = width < _BANNER / 3
        return "signal" if is_apart and (height < _TALLEST_NOTICE or is_cell) else "none"
    if height < _TALLEST_BADGE:
        return "signal"
    return "banner" if width > _BANNER else "button"
