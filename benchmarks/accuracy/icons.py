"""Measures of icons: found, and named."""

from collections.abc import Iterator, Sequence

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.matching import (
    box_of,
    centre,
    found_and_real,
    holds,
    in_full_view,
    pair,
    place,
)
from corpus.icons import NAMES
from corpus.labels import Labels
from foveal import Observation

MEASURES = ("icons_found", "icons_real", "names_found", "names_real")

# Foveal's names that the corpus's vocabulary does not list, with the meanings that they stand for.
_BROADER = {
    "more": ("more-horizontal", "more-vertical"),
    "compose": ("edit",),
}


def judge(labels: Labels, observations: Sequence[Observation]) -> Iterator[Case]:
    wanted, found = labels.icons, [seen for seen in observations if seen.role == "icon"]
    pairs = pair(wanted, found, lambda icon, seen: holds(icon.box, centre(box_of(seen)), 2))
    subjects = [f"{icon.name} {place(icon.box)}" for icon in wanted]
    reported = [f"{seen.text!r} {place(box_of(seen))}" for seen in found]
    spared = {index for index, icon in enumerate(wanted) if not in_full_view(icon)}
    yield from found_and_real("icons", subjects, reported, pairs, spared)

    for index, icon in enumerate(wanted):
        name = found[pairs[index]].text if index in pairs else ""
        is_right, instead = means(name, icon.name), f"named {name!r}" if name else "not named"
        if index not in spared:
            yield Case("names_found", is_right, subjects[index], instead)
        if name:
            yield Case("names_real", is_right, subjects[index], instead)


def means(name: str, meaning: str) -> bool:
    """Whether Foveal's name for an icon is the label's meaning, or another word for it."""
    word = name.casefold().replace(" ", "-")
    return word in NAMES.get(meaning, [meaning]) or meaning in _BROADER.get(word, ())
