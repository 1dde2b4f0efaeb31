"""The meanings that the model tells apart, and which one an icon's name stands for."""

import configparser
import functools
import re
from dataclasses import dataclass
from pathlib import Path

from foveal.page.icon_names.vocabulary import NO_ICON, OTHER

_STYLE = re.compile(
    r"^(?:baseline|outline|round|brand|logo)-|(?:-(?:1[0246]|2[048]|32|48|filled|fill|outlined|outline"
    r"|line|solid|regular|rounded|o|bold|icon|logo|stroke))+$"
)
# What a name may add without changing its meaning: a second design, a size, or a frame.
_VARIANT = re.compile(r"[1-4]|alt|one|two|small|sm|lg|big|large|thick|thin|circled?|square|round")
_RINGED_DOT = (["circle", "dot"], ["dot", "circle"])
_NEGATED = {"off", "slash", "disabled", "x", "crossed"}


@dataclass(frozen=True)
class Meaning:
    name: str
    kind: str
    """`things`, `signs` or `brands`."""
    is_common: bool
    stems: tuple[str, ...]


def _read() -> tuple[dict[str, Meaning], tuple[str, ...]]:
    file = configparser.ConfigParser(delimiters="=")
    file.read(Path(__file__).with_name("meanings.ini"), "utf-8")
    meanings = {}
    for kind in ("things", "signs", "brands"):
        for key, stems in file[kind].items():
            name = key.rstrip("!")
            meanings[name] = Meaning(
                name, kind, key != name, (name.replace(" ", "-"), *stems.split())
            )
    return meanings, tuple(file["unlike"]["left out"].split())


MEANINGS, _UNLIKE = _read()
CLASSES = (OTHER, NO_ICON, *MEANINGS)


def stem_of(name: str) -> str:
    """Return an icon's name without its style and size."""
    return _STYLE.sub("", name)


def meaning_of(icon_set: str, name: str) -> str | None:
    """Return what an icon means: `OTHER` if surely none of the meanings, and None if unclear."""
    stem = stem_of(name)
    words = stem.split("-")
    if f"{icon_set}:{stem}" in _UNLIKE:
        return None
    # A bare shape may be filled or not, or hold a number.
    if all(word == "dot" or _VARIANT.fullmatch(word) for word in words):
        return _by_stem().get(_key(words)) if words in _RINGED_DOT else None
    family = _by_stem().get(f"{words[0]}-*") if _NEGATED.isdisjoint(words[1:]) else None
    if found := _listed(icon_set, stem) or family:
        return found
    is_negated = words[-1] in ("off", "slash")
    return OTHER if is_negated or _listed_words().isdisjoint(words) else None


def is_compound(icon_set: str, name: str) -> bool:
    """Return whether an icon only belongs to its meaning's family, as "file-lock" does."""
    return not _listed(icon_set, stem_of(name))


@functools.cache
def _listed(icon_set: str, stem: str) -> str | None:
    words = stem.split("-")
    plain = [word for word in words if not _VARIANT.fullmatch(word)]
    unnumbered = [word for word in words if word in plain or word in ("circle", "square")]
    keys = (f"{icon_set}:{stem}", _key(words), _key(unnumbered), _key(plain))
    return next((_by_stem()[key] for key in keys if key in _by_stem()), None)


def _key(words: list[str]) -> str:
    return "-".join(sorted(words))


@functools.cache
def _by_stem() -> dict[str, str]:
    return {
        stem if ":" in stem or "*" in stem else _key(stem.split("-")): meaning.name
        for meaning in MEANINGS.values()
        for stem in meaning.stems
    }


@functools.cache
def _listed_words() -> frozenset[str]:
    """The words that name a meaning alone. An icon with one may look like that meaning."""
    alone = {stem for meaning in MEANINGS.values() for stem in meaning.stems if stem.isalpha()}
    return frozenset(alone | {"arrow", "arrows", "chevron", "caret", "left", "right", "up", "down"})
