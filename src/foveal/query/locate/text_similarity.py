"""Scores how well a text on the screen matches a label, from 0 to 1."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

SAME = 0.88
"""From here on, the two differ only in case, punctuation, ornament or number."""

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# A capital starts a word, as OCR may run neighbouring labels together.
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}](?!(?<=[a-z])[A-Z]))*[^\W_{_UNSPACED}]")
# A shortcut, an access key, a count, or the one character that OCR makes of an icon.
_ORNAMENT = re.compile(
    r"\s*(?:(?:ctrl|alt|shift|cmd)\s?\+|[⌘⌥⇧]).*$|\s*[(（](?:\w|\d+)[)）]\W*$"
    rf"|^[^\x00-\x7f](?=\s*[a-z]{{2}})|^\S\s+(?=\S{{2}})|(?<=[a-z]{{2}})\s*[{_UNSPACED}]$|\s+v$",
    re.IGNORECASE,
)
_LOOK_ALIKES = str.maketrans("01i", "oll")
_DIGITS = re.compile(r"\d+")
_CUT_SHORT = re.compile(r"(?:\.\.|…)\s*$")
_NEGATIONS = ("un", "de", "dis", "in", "non", "re")
_SMALL_WORDS = frozenset(["the", "a", "an", "of", "to", "for", "and", "or", "my"])
_MOST_REMEMBERED = 16_384
_LETTERS_A_SLIP = 10
_SHORTEST_WITH_A_SLIP = 5


class Fit(NamedTuple):
    score: float
    span: tuple[int, int] | None = None
    """The characters of the text that hold the label, where it holds more."""


NO_FIT = Fit(0)


@lru_cache(maxsize=_MOST_REMEMBERED)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(_folded(word) for word in _WORD.findall(text))


def key_of(text: str) -> str:
    """Return the text without case, accents, spacing and punctuation."""
    return "".join(words_of(text))


def singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 and not word.endswith("ss") else word


def fit(label: str, text: str, loosely: bool = True) -> Fit:
    """Score a text that is or holds the label; `loosely`, also one with only some of its words."""
    if score := similarity(label, text):
        return Fit(score)
    if (inside := _find_inside(label, text)).score or not loosely:
        return inside
    return Fit(_overlap(label, text))


def similarity(label: str, text: str) -> float:
    """Score the two as wholes, allowing for ornaments, plurals and slips."""
    wanted, key = key_of(label), key_of(text)
    if not wanted or not key:
        return float(label.strip() == text.strip() != "")
    if wanted == key:
        same_marks = _marks(label) == _marks(text)
        return 1 - 0.01 * (label.strip() != text.strip()) - 0.04 * (not same_marks)
    if wanted in key and wanted == key_of(_ORNAMENT.sub("", text)):
        return 0.95
    if singular(wanted) == singular(key):
        return 0.9
    if len(key) == len(wanted) > 1 and wanted.translate(_LOOK_ALIKES) == key.translate(
        _LOOK_ALIKES
    ):
        return 0.9
    if _CUT_SHORT.search(text) and len(key) >= _SHORTEST_WITH_A_SLIP and wanted.startswith(key):
        return 0.6 + 0.25 * len(key) / len(wanted)
    return 0.84 if _is_slip(wanted, key) else 0


def _find_inside(label: str, text: str) -> Fit:
    wanted, words = key_of(label), words_of(text)
    if not wanted or singular(wanted) not in "".join(words):
        return NO_FIT
    places = [found.span() for found in _WORD.finditer(text)]
    for first in range(len(words)):
        run = ""
        for last in range(first, len(words)):
            run += words[last]
            if singular(run) == singular(wanted):
                share = len(run) / sum(map(len, words))
                score = 0.58 + 0.22 * share + 0.04 * (first == 0) - 0.04 * (run != wanted)
                return Fit(score, (places[first][0], places[last][1]))
            if not wanted.startswith(run):
                break
    return NO_FIT


def _overlap(label: str, text: str) -> float:
    ours, theirs = _stems(label), _stems(text)
    shared = sum(map(len, ours & theirs))
    if shared < 2 or (_numbers(ours - theirs) and _numbers(theirs - ours)):
        return 0
    of_ours, of_theirs = shared / sum(map(len, ours)), shared / sum(map(len, theirs))
    # Where each has a word that the other lacks, they mostly name two things of one kind.
    if max(of_ours, of_theirs) < 1 and min(len(ours & theirs) - 1, of_ours - 0.6) <= 0:
        return 0
    return 0.4 + 0.38 * of_ours * of_theirs if of_ours >= 0.3 else 0


def _is_slip(wanted: str, key: str) -> bool:
    """Return whether they differ by a typing or OCR error, and not in a number or a negation."""
    short, long = sorted((wanted, key), key=len)
    allowed = max(len(short) // _LETTERS_A_SLIP, 1)
    if len(short) < _SHORTEST_WITH_A_SLIP or len(long) - len(short) > allowed:
        return False
    if len(set(short) - set(long)) > allowed or _DIGITS.findall(short) != _DIGITS.findall(long):
        return False
    edits = [
        (short[a:b], long[c:d])
        for tag, a, b, c, d in SequenceMatcher(None, short, long, False).get_opcodes()
        if tag != "equal"
    ]
    negates = any(added in _NEGATIONS for _, added in edits)
    return not negates and sum(max(map(len, edit)) for edit in edits) <= allowed


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(one for one in letters if not "\u0300" <= one <= "\u036f")


def _marks(text: str) -> list[str]:
    """Return the signs that tell C from C++, and 1.5 from 15."""
    return re.findall(r"(?<=\w)[+#]|(?<=\d)\.(?=\d)|(?<!\w)-(?=\d)", text)


@lru_cache(maxsize=_MOST_REMEMBERED)
def _stems(text: str) -> frozenset[str]:
    telling = set(words_of(text)) - _SMALL_WORDS
    return frozenset(re.sub(r"(?<=\w{3})(?:ing|ed|e)$", "", singular(word)) for word in telling)


def _numbers(words: frozenset[str]) -> bool:
    return any(one.isdecimal() for word in words for one in word)
