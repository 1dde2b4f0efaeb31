"""A run of lines with its columns and rules: what rows and cells are worked out from."""

from bisect import bisect
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from foveal.extract.tables.columns import Columns
from foveal.extract.tables.fragments import (
    Line,
    Piece,
    are_aligned,
    em_of,
    extent_of,
    flat,
    middle_of,
)
from foveal.imaging.rules import Rule, Rules
from foveal.schema.base import Box


@dataclass(frozen=True)
class Layout:
    lines: list[Line]
    columns: Columns
    rules: Rules

    @cached_property
    def pieces(self) -> list[Piece]:
        return flat(self.lines)

    @cached_property
    def area(self) -> Box:
        return extent_of(self.pieces)

    @cached_property
    def em(self) -> float:
        return em_of(self.pieces)

    @cached_property
    def middles(self) -> list[float]:
        return [middle_of(line) for line in self.lines]

    @cached_property
    def places(self) -> dict[Piece, range]:
        return {piece: self.columns.of(piece) for piece in self.pieces}

    @cached_property
    def stacks(self) -> list[list[Piece]]:
        """For each column, the pieces that lie in it alone, from the top."""
        stacks: list[list[Piece]] = [[] for _ in range(len(self.columns))]
        for piece, place in self.places.items():
            if len(place) == 1:
                stacks[place[0]].append(piece)
        return stacks

    @cached_property
    def edges(self) -> list[float]:
        return [self.area.x1, *(gutter.x for gutter in self.columns.gutters), self.area.x2]

    @cached_property
    def extents(self) -> list[Box]:
        """Of each column's text."""
        return [
            extent_of(stack) if stack else self.area._replace(x1=left, x2=right)
            for stack, (left, right) in zip(self.stacks, pairwise(self.edges), strict=True)
        ]

    @cached_property
    def centres(self) -> list[float]:
        return [
            median(piece.x for piece in stack) if stack else extent.centre[0]
            for stack, extent in zip(self.stacks, self.extents, strict=True)
        ]

    def columns_under(self, rule: Rule) -> range:
        return range(bisect(self.centres, rule.start), bisect(self.centres, rule.end))

    def is_boxing(self, rule: Rule) -> bool:
        """Whether a rule is the edge of a badge, button or field, and so no part of the table."""
        under = self.columns_under(rule)
        if len(under) != 1:
            return not under
        sides = self.columns.gutters[max(under[0] - 1, 0) : under[0] + 1]
        reach = rule.start - self.em / 2, rule.end + self.em / 2
        return not all(side.walls and reach[0] < side.x < reach[1] for side in sides)

    def is_banner(self, number: int) -> bool:
        """Whether a line is a heading that is centred over the whole table."""
        piece, *others = self.lines[number]
        if others or abs(piece.x - self.area.centre[0]) > self.em:
            return False
        stack = self.stacks[self.places[piece][0]]
        aligned = sum(are_aligned(piece, other, 0.2) for other in stack)
        return len(self.places[piece]) > 1 or aligned <= max(len(stack) / 3, 1)

    @cached_property
    def ruled(self) -> list[set[int]]:
        """For each line, the columns in which a rule lies between it and the line before."""
        between = [self.rules.level_between(*pair) for pair in pairwise(self.middles)]
        return [set()] + [
            {n for rule in rules if not self.is_boxing(rule) for n in self.columns_under(rule)}
            for rules in between
        ]

    @property
    def walled_share(self) -> float:
        gutters = self.columns.gutters
        return sum(bool(gutter.walls) for gutter in gutters) / max(len(gutters), 1)
