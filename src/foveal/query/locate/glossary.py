"""Other names for a label: its synonyms, and its Chinese or English counterpart."""

from functools import cache
from importlib.resources import files
from itertools import product

from foveal.query.locate.text_similarity import key_of, singular, words_of

_MOST_WORDS = 3


def other_names(label: str) -> list[str]:
    """Return a label's synonyms. A phrase that is not listed is put into Chinese word by word."""
    words = words_of(label)
    if names := _names_for("".join(words)):
        return names
    if not 1 < len(words) <= _MOST_WORDS:
        return []
    chinese = [[name for name in _names_for(word) if not name.isascii()] for word in words]
    return ["".join(parts) for parts in product(*chinese)]


def is_listed(key: str) -> bool:
    return key in _groups()


def _names_for(key: str) -> list[str]:
    names = _groups().get(key) or _groups().get(singular(key), [])
    return [name for name in names if key_of(name) != key]


@cache
def _groups() -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for line in files(__package__).joinpath("glossary.txt").read_text("utf-8").splitlines()[1:]:
        names = line.split(", ")
        for name in names:
            groups.setdefault(key_of(name), []).extend(names)
    return groups
