"""Cuts a sorted sequence into rows or columns."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def grouped(ordered: Iterable[Item], joins: Callable[[Item, Item], bool]) -> list[list[Item]]:
    """Split the items into runs, in which `joins(first, item)` holds for every item.

    Comparing with the first, and not the latest, keeps a group from drifting.
    """
    groups: list[list[Item]] = []
    for item in ordered:
        if groups and joins(groups[-1][0], item):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups
