"""Restores the Cyrillic letters that the line model gives as their Latin twins."""

import re

from foveal.ocr.line_input import CYRILLIC, CYRILLIC_TWINS, LATIN_TWINS

_WORD = re.compile(r"[^\W\d_]+")
_TO_CYRILLIC = str.maketrans(LATIN_TWINS, CYRILLIC_TWINS)
_CYRILLIC, _TWINS = set(CYRILLIC), set(LATIN_TWINS) - set("iIï")
_UKRAINIAN_TWINS = set("iIï")


def count_cyrillic(text: str) -> int:
    """Count the letters that only Cyrillic has."""
    return sum(character in _CYRILLIC for character in text)


def restore_cyrillic(text: str) -> str:
    """Return the text with twins made Cyrillic in Cyrillic words.

    A word of twins alone, such as `на` or `OK`, takes the script of its neighbours.
    """
    words = list(_WORD.finditer(text))
    leanings = [count_cyrillic(word[0]) - _count_latin(word[0]) for word in words]
    for n, word in enumerate(words):
        if not (leaning := leanings[n]) and _UKRAINIAN_TWINS.isdisjoint(word[0][1:]):
            before = next(filter(None, reversed(leanings[:n])), 0)
            leaning = max(before, next(filter(None, leanings[n:]), 0))
        if leaning > 0:
            text = text[: word.start()] + word[0].translate(_TO_CYRILLIC) + text[word.end() :]
    return text


def _count_latin(word: str) -> int:
    return sum(one not in _CYRILLIC and one not in _TWINS | _UKRAINIAN_TWINS for one in word)
