"""Names the parts of a context among which its budget chooses."""

from collections.abc import Iterable, Set
from typing import Literal, NamedTuple

Part = Literal[
    "image", "partial", "summary", "answer", "claim", "remark", "tags", "box", "relation",
    "line", "figure", "row", "note", "event", "uncertainty", "design", "finding",
]  # fmt: skip


class Item(NamedTuple):
    """Something that a context holds whole or not at all: the `number`th of its `part`."""

    part: Part
    number: int = 0


def items(part: Part, numbers: Iterable[int]) -> list[Item]:
    return [Item(part, number) for number in numbers]


def numbers_of(kept: Set[Item], part: Part) -> list[int]:
    return sorted(item.number for item in kept if item.part == part)
