"""Matches words to icons, by the words that icon sets give for each of the icon model's names."""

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
    "caret down": "▼▾",
    "settings": "⚙",
    "check": "✓✔√",
    "help": "?",
    "star": "☆★",
    "heart": "♡♥",
}
_NAME_OF_SIGN = {sign: name for name, signs in _SIGNS.items() for sign in signs}
_SYNONYM, _WORD_BY_WORD, _PART_OF_A_PHRASE = 0.9, 0.9, 0.4
_USUAL, _STAND_IN = 0.8, 0.75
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
    return called


def icon_fit(element: BoxedElement, called: Mapping[str, float]) -> float:
    """Return how likely it is that an element is one of the icons `called`, from 0 to 1."""
    if isinstance(element, Control) and element.guesses:
        likely = sum(probability * called.get(name, 0) for name, probability in element.guesses)
        return max(likely, called.get(element.text, 0))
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
        each = [_as_a_phrase([word]) for word in words]
        for name in {name: None for one in each for name in one}:
            weights = [one.get(name, 0) for one in each]
            called[name] = max(called.get(name, 0), trust * (max(weights) + fmean(weights)) / 2)
    return called


def _as_a_phrase(words: Sequence[str]) -> dict[str, float]:
    """Look the words up together. Sets write "arrow left" where people say "left arrow"."""
    orders = permutations(words) if len(words) <= _MOST_REORDERED else [tuple(words)]
    called: dict[str, float] = {}
    for order in orders:
        key = "".join(order)
        listed = next((one for one in (key, singular(key), f"{key}s") if one in _words()), key)
        for name, weight in _words().get(listed, {}).items():
            called[name] = max(called.get(name, 0), weight)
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
