"""Seeded choices that are the same on every machine and version of Python."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Draws only on `Random.random`, the one method whose sequence Python promises to keep."""

    def __init__(self, *seed: object) -> None:
        self._next = random.Random("/".join(map(str, seed))).random

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self._next()

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int((high - low + 1) * self._next())

    def chance(self, probability: float) -> bool:
        return self._next() < probability

    def choice(self, items: Sequence[T]) -> T:
        return items[self.integer(0, len(items) - 1)]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """Up to `count` different items, in random order."""
        return sorted(items, key=lambda _: self._next())[:count]

    def some(self, items: Sequence[T], low: int, high: int) -> list[T]:
        return self.sample(items, self.integer(low, high))

    def string(self, alphabet: str, length: int) -> str:
        return "".join(self.choice(alphabet) for _ in range(length))
