"""Matches words to icons, by the words that icon sets give for each of the icon model's names."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import permutations
from statistics import fmean

from foveal.query.locate.glossary import other_names
from foveal.query.locate.text_similarity import key_of, singular, words_of
from foveal.schema.elements import BoxedElement, Control

# The characters that OCR takes an icon for, and that a query may hold in place of a word.
_SIGNS = {
    "close": "xX×✕✖╳",
    "plus": "+＋",
    "minus": "−",
    "menu": "≡☰",
    "more": "⋯",
    "more vertical": "⋮",
    "arrow left": "←",
    "arrow right": "→",
    "arrow up": "↑",
    "arrow down": "↓",
    "chevron left": "<‹",
    "chevron right": ">›",
    "double chevron left": "«",
    "double chevron right": "»",
    "caret down": "▼▾",
    "settings": "⚙",
    "check": "✓✔√",
    "help": "?",
    "star": "☆★",
    "heart": "♡♥",
}
_NAME_OF_SIGN = {sign: name for name, signs in _SIGNS.items() for sign in signs}
# These are more often just letters, so they are only guesses.
_GUESS_OF_LETTER = {"Q": "search", "B": "bold", "I": "italic", "U": "underline"}
_LETTER_ODDS = 0.3
# Icons that stand for each other: one shape under two names, or the two faces of one button.
_INTERCHANGEABLE = (
    ("record", "dot"),
    ("stop", "square"),
    ("compass", "safari"),
    ("copy", "restore"),
    ("edit", "compose"),
    ("user", "avatar"),
    ("close", "close circle"),
    ("check", "check circle"),
    ("book", "bookmark"),
    ("filter", "sliders"),
    ("first page", "double chevron left"),
    ("last page", "double chevron right"),
    ("zoom in", "plus"),
    ("zoom out", "minus"),
    ("previous", "chevron left", "caret left"),
    ("next", "chevron right"),
    ("next", "play"),
    ("sun", "moon", "contrast"),
    ("eye", "eye off"),
    ("bell", "bell off"),
    ("microphone", "microphone off"),
    ("video", "video off"),
    ("volume", "mute"),
    ("lock", "unlock"),
)
_SYNONYM, _WORD_BY_WORD, _PART_OF_A_PHRASE = 0.9, 0.9, 0.4
_USUAL, _STAND_IN, _INTERCHANGED = 0.8, 0.75, 0.7
_RARE = 0.5
"""A word of less weight is one set's whim, and counts for less still."""
# Beside one of these, another word only says what is acted on, and counts for less.
_ACTIONS = re.compile(
    "add|back|clear|close|collapse|copy|delete|download|edit|expand|forward|hide|more|next|overflow"
    "|previous|refresh|reload|remove|save|send|share|show|upload"
)
_ACTED_ON = 0.4
# Sets use these words for an icon's frame or badge.
_FRAMES = ("circle", "square", "dot")
_MOST_WORDS, _MOST_REORDERED = 4, 3


def icons_called(label: str) -> dict[str, float]:
    """Return the names of the icons that `label` may mean, each with how usual a word it is."""
    if name := _NAME_OF_SIGN.get(label):
        label = name
    called = _called(words_of(label))
    # The sets' own words are surer than the glossary's, which are not about icons.
    is_usual = label.isascii() and max(called.values(), default=0) >= _USUAL
    for synonym in [] if is_usual else other_names(label):
        for name, weight in _as_a_phrase(words_of(synonym)).items():
            called[name] = max(called.get(name, 0), _SYNONYM * weight)
    for meant in [name for name, weight in called.items() if weight >= _USUAL]:
        for name, weight in _stand_ins(meant).items():
            called[name] = max(called.get(name, 0), _STAND_IN * called[meant] * weight)
    direct = called.copy()
    for names in _INTERCHANGEABLE:
        if (best := max(direct.get(name, 0) for name in names)) >= _RARE:
            called |= {name: max(called.get(name, 0), _INTERCHANGED * best) for name in names}
    return {name: weight * min(weight / _RARE, 1) ** 2 for name, weight in called.items()}


def icon_fit(element: BoxedElement, called: Mapping[str, float]) -> float:
    """Return how likely it is that an element is one of the icons `called`, from 0 to 1."""
    if isinstance(element, Control) and element.guesses:
        likely = sum(probability * called.get(name, 0) for name, probability in element.guesses)
        return max(likely, called.get(element.text, 0))
    if guess := _GUESS_OF_LETTER.get(element.text):
        return _LETTER_ODDS * called.get(guess, 0)
    name = element.text if is_named_icon(element) else _NAME_OF_SIGN.get(element.text, "")
    return called.get(name, 0)


def is_named_icon(element: BoxedElement) -> bool:
    """Return whether an element's text is the name of its shape, and not words on the screen."""
    if not isinstance(element, Control):
        return False
    return element.text in dict(element.guesses) or (
        element.role == "icon" and element.text in _words().get(key_of(element.text), {})
    )


def _called(words: Sequence[str]) -> dict[str, float]:
    called = _as_a_phrase(words)
    if 1 < len(words) <= _MOST_WORDS and all(word.isascii() for word in words):
        # "Notification bell" is in no set, but its words point the same way. In "next page",
        # one word tells all, so the best word counts as much as their mean.
        trust = _PART_OF_A_PHRASE if max(called.values(), default=0) >= _USUAL else _WORD_BY_WORD
        each = {word: _as_a_phrase([word]) for word in words if word != "toggle"}
        action = next(filter(_ACTIONS.fullmatch, reversed(words)), None)
        shares = {word: 1 if action in (word, None) else _ACTED_ON for word in each}
        for name in {name: None for one in each.values() for name in one}:
            weights = [one.get(name, 0) for one in each.values()]
            best = max(one.get(name, 0) * shares[word] for word, one in each.items())
            called[name] = max(called.get(name, 0), trust * (best + fmean(weights)) / 2)
    return called


def _as_a_phrase(words: Sequence[str]) -> dict[str, float]:
    """Look the words up together. Sets write "arrow left" where people say "left arrow"."""
    orders = permutations(words) if len(words) <= _MOST_REORDERED else [tuple(words)]
    called: dict[str, float] = {}
    for order in orders:
        key = "".join(order)
        forms = [one for one in (key, singular(key), f"{key}s") if one in _words()]
        for form in forms:
            # "Windows" is not the plural of "window" unless the same icon has both.
            for name in _words()[forms[0]]:
                called[name] = max(called.get(name, 0), _words()[form].get(name, 0))
    return called


@cache
def _stand_ins(meant: str) -> dict[str, float]:
    """Return the icons whose names are among the words for another, as "plus" is for "zoom in"."""
    return {
        name: icons[meant]
        for icons in _words().values()
        if meant in icons
        for name, weight in icons.items()
        if weight == 1 and name not in (meant, *_FRAMES)
    }


@cache
def _words() -> dict[str, dict[str, float]]:
    words: dict[str, dict[str, float]] = defaultdict(dict)
    for line in files(__package__).joinpath("icon_words.txt").read_text("utf-8").splitlines()[1:]:
        name, _, listed = line.partition(": ")
        for group in listed.split("; "):
            weight, *keys = group.split()
            for key in keys:
                words[key][name] = float(weight)
    return dict(words)
