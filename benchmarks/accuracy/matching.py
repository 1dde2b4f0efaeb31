"""Pairs what was read with what was labelled, by place and by content."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterator, Sequence
from typing import TypeVar

from benchmarks.accuracy.cases import Case
from corpus.labels import Element
from foveal import Observation

Box = Sequence[float]
Wanted = TypeVar("Wanted")
Found = TypeVar("Found")

# Box-drawing characters, block elements and icon fonts are drawing, not text.
_DRAWING = re.compile("[\u2500-\u259f\ue000-\uf8ff]")


def plain(text: str) -> str:
    """The text as it is compared: case and punctuation count, the width of a gap does not."""
    return " ".join(unicodedata.normalize("NFKC", _DRAWING.sub(" ", text)).split())


def fold(text: str) -> str:
    """A name without case or spaces, for measures of structure, which are not about spelling."""
    return plain(text).casefold().replace(" ", "")


def box_of(seen: Observation) -> Box:
    return seen.pixel_box or (0, 0, 0, 0)


def centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def holds(box: Box, point: Sequence[float], slack: float = 0) -> bool:
    x, y = point
    return box[0] - slack <= x <= box[2] + slack and box[1] - slack <= y <= box[3] + slack


def in_full_view(element: Element) -> bool:
    return not (element.clipped or element.dimmed)


def place(box: Box) -> str:
    x, y = centre(box)
    return f"@{x:.0f},{y:.0f}"


def pair(
    wanted: Sequence[Wanted], found: Sequence[Found], same: Callable[[Wanted, Found], bool]
) -> dict[int, int]:
    """Indexes of `wanted` to indexes of `found`. Nothing is used twice, so a duplicate is false."""
    pairs: dict[int, int] = {}
    free = dict(enumerate(found))
    for index, item in enumerate(wanted):
        match = next((other for other, seen in free.items() if same(item, seen)), None)
        if match is not None:
            pairs[index] = match
            del free[match]
    return pairs


def found_and_real(
    name: str,
    wanted: Sequence[str],
    found: Sequence[str],
    pairs: dict[int, int],
    spared: Container[int] = (),
) -> Iterator[Case]:
    """Recall and precision: a case for each labelled thing, and one for each reported thing.

    The indexes of `wanted` in `spared` may be reported, but are not owed.
    """
    for index, subject in enumerate(wanted):
        if index not in spared:
            yield Case(f"{name}_found", index in pairs, subject)
    real = set(pairs.values())
    for index, subject in enumerate(found):
        yield Case(f"{name}_real", index in real, subject)
