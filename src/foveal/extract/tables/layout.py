"""The geometry of a candidate table, from which its rows and cells are worked out."""

from bisect import bisect
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from foveal.extract.tables.columns import Columns, find_columns
from foveal.extract.tables.fragments import (
    Fragment,
    FragmentLine,
    are_aligned,
    centre_y,
    em_of,
    extent_of,
    flatten,
)
from foveal.imaging.rules import Rule, Rules
from foveal.schema.base import Box


@dataclass(frozen=True)
class TableLayout:
    """Lines of fragments with their columns and rules."""

    lines: list[FragmentLine]
    columns: Columns
    rules: Rules

    @cached_property
    def fragments(self) -> list[Fragment]:
        return flatten(self.lines)

    @cached_property
    def area(self) -> Box:
        return extent_of(self.fragments)

    @cached_property
    def em(self) -> float:
        return em_of(self.fragments)

    @cached_property
    def line_ys(self) -> list[float]:
        return [centre_y(line) for line in self.lines]

    @cached_property
    def column_ranges(self) -> dict[Fragment, range]:
        """The columns that each fragment lies in."""
        return {fragment: self.columns.range_of(fragment) for fragment in self.fragments}

    @cached_property
    def by_column(self) -> list[list[Fragment]]:
        """For each column, the fragments that lie in it alone, from the top."""
        by_column: list[list[Fragment]] = [[] for _ in range(len(self.columns))]
        for fragment, place in self.column_ranges.items():
            if len(place) == 1:
                by_column[place[0]].append(fragment)
        return by_column

    @cached_property
    def edges(self) -> list[float]:
        """The x of each column boundary, the outer two included."""
        return [self.area.x1, *(gutter.x for gutter in self.columns.gutters), self.area.x2]

    @cached_property
    def extents(self) -> list[Box]:
        """The box around each column's text."""
        return [
            extent_of(in_column) if in_column else self.area._replace(x1=left, x2=right)
            for in_column, (left, right) in zip(self.by_column, pairwise(self.edges), strict=True)
        ]

    @cached_property
    def centres(self) -> list[float]:
        """The median x of each column's text."""
        return [
            median(fragment.x for fragment in in_column) if in_column else extent.centre[0]
            for in_column, extent in zip(self.by_column, self.extents, strict=True)
        ]

    def columns_under(self, rule: Rule) -> range:
        """Return the columns whose centres a horizontal rule spans."""
        return range(bisect(self.centres, rule.start), bisect(self.centres, rule.end))

    def is_control_edge(self, rule: Rule) -> bool:
        """Return whether a rule is the edge of a badge, button or field, and not the table's."""
        under = self.columns_under(rule)
        if len(under) != 1:
            return not under
        sides = self.columns.gutters[max(under[0] - 1, 0) : under[0] + 1]
        reach = rule.start - self.em / 2, rule.end + self.em / 2
        return not all(side.separators and reach[0] < side.x < reach[1] for side in sides)

    def is_centred_heading(self, number: int) -> bool:
        """Return whether a line is a heading that is centred over the whole table."""
        fragment, *others = self.lines[number]
        if others or abs(fragment.x - self.area.centre[0]) > self.em:
            return False
        in_column = self.by_column[self.column_ranges[fragment][0]]
        aligned = sum(are_aligned(fragment, other, 0.2) for other in in_column)
        return len(self.column_ranges[fragment]) > 1 or aligned <= max(len(in_column) / 3, 1)

    @cached_property
    def ruled(self) -> list[set[int]]:
        """For each line, the columns in which a rule lies between it and the line before."""
        between = [self.rules.horizontal_between(*pair) for pair in pairwise(self.line_ys)]
        return [set()] + [
            {
                n
                for rule in rules
                if not self.is_control_edge(rule)
                for n in self.columns_under(rule)
            }
            for rules in between
        ]

    @property
    def separator_share(self) -> float:
        """The share of the gutters that hold a vertical rule."""
        gutters = self.columns.gutters
        return sum(bool(gutter.separators) for gutter in gutters) / max(len(gutters), 1)


def layout_of(lines: list[FragmentLine], rules: Rules) -> TableLayout:
    """Return the lines with the columns that their gaps and the rules give."""
    return TableLayout(lines, find_columns(lines, rules), rules)
