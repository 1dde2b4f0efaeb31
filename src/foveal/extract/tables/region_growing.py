"""Grows a region of lines that keep to the same columns, up and down from a seed line."""

import re
from collections.abc import Sequence
from itertools import pairwise

from foveal.extract.tables.fragments import (
    Fragment,
    FragmentLine,
    are_aligned,
    centre_y,
    em_of,
    extent_of,
    flatten,
)
from foveal.imaging.rules import Rules

CAPTION = re.compile(
    r"(?:table|tab\.|exhibit|tabelle|tableau|tabla|tabela|表)\s*[A-Z]{0,3}[-.]?[\dIVX]", re.I
)

_MAX_LOOSE_LINES, _MAX_CROSSING_LINES, _MAX_HEADING_LINES = 14, 2, 8
# Distances between the middles of lines, in ems.
_FARTHEST, _FARTHEST_HEADING, _WRAPPED = 4.6, 3, 1.75


class RegionGrower:
    """Grows on construction. `first` and `last` index `lines`; an empty line stops the growth."""

    def __init__(self, lines: Sequence[FragmentLine], seed: int, rules: Rules) -> None:
        self._lines, self._rules, self._em = lines, rules, em_of(lines[seed])
        self._columns = [[fragment] for fragment in lines[seed]]
        self._spans = [(fragment.box.x1, fragment.box.x2) for fragment in lines[seed]]
        self._steps: list[float] = []
        self._separators = self._find_separators(centre_y(lines[seed]))
        self._is_grid = len(self._separators) >= max(0.6 * (len(self._spans) - 1), 2)
        self.first = self.last = seed
        self.last = self._grow(seed, 1)
        self.first = self._grow(seed, -1)
        self.last = self._with_loose_lines(self.last, 1)
        self.first = self._with_loose_lines(self._with_headings(self.first), -1)

    @property
    def lines(self) -> list[FragmentLine]:
        return list(self._lines[self.first : self.last + 1])

    def _grow(self, end: int, direction: int) -> int:
        """Add the lines that fit, downwards (1) or upwards (-1), and return the last of them."""
        number, crossing, strangers, widest = end, 0, 0, 0.0
        while self._has_next(number, direction) and abs(number - end) <= _MAX_LOOSE_LINES:
            step, number = self._pitch(number, direction), number + direction
            line, widest = self._lines[number], max(widest, step)
            separated = self._shares_separator(end, number)
            usual = max(self._steps[-8:], default=_FARTHEST * self._em / 1.3)
            if not separated and step > max(_FARTHEST * self._em, 1.3 * usual):
                break
            leaves_grid = self._is_grid and not separated
            interrupted = leaves_grid or crossing > 0 or widest > max(1.6 * usual, 2.5 * self._em)
            if (separated and len(line) > 1) or self._fits(line, interrupted):
                self._add(line)
                self._steps.append(step)
                end, crossing, strangers, widest = number, 0, 0, 0
            elif leaves_grid and len(line) > 1 and (strangers := strangers + 1) > 2:
                break
            elif self._crossed(line):
                crossing += 1
                if crossing > _MAX_CROSSING_LINES or (crossing > 1 and self._is_prose(line)):
                    break
        return end

    def _fits(self, line: FragmentLine, interrupted: bool) -> bool:
        """Return whether a line keeps to the columns. After an interruption it is stricter."""
        columns_at = {fragment: self._columns_at(fragment) for fragment in line}
        hits = {
            p: under[-1]
            for p, under in columns_at.items()
            if len(under) == 1 or (under and p.is_number) or (len(under) == 2 and len(line) > 2)
        }
        aligned = {
            column
            for fragment, column in hits.items()
            if any(are_aligned(fragment, other) for other in self._columns[column][-6:])
        }
        if interrupted:
            return len(aligned) >= max(0.75 * len(line), 0.6 * len(self._spans), 2)
        if 2 * self._crossed(line) > len(self._spans) - 1:
            return False
        return len(set(hits.values())) >= 2 and (bool(aligned) or len(line) == len(self._spans))

    def _add(self, line: FragmentLine) -> None:
        for fragment in line:
            under = self._columns_at(fragment)
            if len(under) == 1:
                left, right = self._spans[under[0]]
                self._spans[under[0]] = min(left, fragment.box.x1), max(right, fragment.box.x2)
                self._columns[under[0]].append(fragment)
            elif not under:
                self._spans.append((fragment.box.x1, fragment.box.x2))
                self._columns.append([fragment])

    def _with_headings(self, first: int) -> int:
        """Return `first` moved up over headings that span columns, which rules mark out."""
        number, grid_top, left = first, first, min(self._spans)[1]
        while self._has_next(number, -1) and first - number < _MAX_HEADING_LINES:
            line = self._lines[number - 1]
            beside_stub = line[0].box.x1 > left
            is_near = self._pitch(number, -1) <= _FARTHEST_HEADING * self._em
            is_enclosed = self._is_ruled(number - 1, -1) and not self._crossed(line)
            if not (is_enclosed or (is_near and (beside_stub or len(line) > 1))):
                break
            number -= 1
            # Over a grid, a filled header may lack vertical rules. Anything more is a toolbar.
            is_header = number == grid_top - 1 and len(line) <= len(self._spans) <= 2 * len(line)
            if (
                self._is_grid
                and len(line) > 1
                and not (is_header or self._shares_separator(first, number))
            ):
                break
            closed = self._is_ruled(number, 1)
            is_title = (
                len(line) == 1 and closed and not (beside_stub and self._is_over_one(line[0]))
            )
            if is_title and not self._shares_separator(first, number):
                break
            spanning = beside_stub and len(line) > 1 and self._crossed(line) >= len(line)
            if self._is_ruled(number, -1) or self._shares_separator(first, number) or spanning:
                first = number
        return first

    def _with_loose_lines(self, end: int, direction: int) -> int:
        """Return `end` moved past wrapped text, and one-cell rows that rules still enclose."""
        number = end
        while self._has_next(number, direction) and abs(number - end) < _MAX_LOOSE_LINES:
            line, step = self._lines[number + direction], self._pitch(number, direction)
            separated = self._shares_separator(end, number + direction)
            if not separated and (self._crossed(line) or not all(map(self._columns_at, line))):
                break
            ruled_off = self._is_ruled(number, direction)
            if not separated and (ruled_off or step > _FARTHEST * self._em):
                break
            number += direction
            beside_stub = line[0].box.x1 > min(self._spans)[1]
            wraps = beside_stub or (direction > 0 and line[0].text[0].islower())
            tight = number == end + direction and step < _WRAPPED * self._em
            if separated or (tight and wraps) or self._is_ruled(number, direction):
                end = number
        return end

    def _has_next(self, number: int, direction: int) -> bool:
        """Return whether there is a next line that is neither empty nor a caption."""
        line = self._lines[number + direction] if 0 <= number + direction < len(self._lines) else []
        return bool(line) and not (len(line) < 3 and CAPTION.match(line[0].text))

    def _pitch(self, number: int, direction: int) -> float:
        """Return the distance from a line to the next."""
        return abs(centre_y(self._lines[number + direction]) - centre_y(self._lines[number]))

    def _columns_at(self, fragment: Fragment) -> list[int]:
        x1, _, x2, _ = fragment.box
        return [n for n, (left, right) in enumerate(self._spans) if left < x2 and x1 < right]

    def _is_over_one(self, fragment: Fragment) -> bool:
        """Return whether a fragment lies in one column and is aligned with it."""
        under = self._columns_at(fragment)
        return len(under) == 1 and any(are_aligned(fragment, p) for p in self._columns[under[0]])

    def _crossed(self, line: FragmentLine) -> int:
        """Count the column boundaries that a line's fragments cross."""
        return sum(max(len(self._columns_at(fragment)) - 1, 0) for fragment in line)

    def _is_prose(self, line: FragmentLine) -> bool:
        return any(
            len(self._columns_at(fragment)) > 1 and len(fragment.text) > 30 for fragment in line
        )

    def _find_separators(self, y: float) -> list[float]:
        """Return the x of each vertical rule between the seed's columns.

        Horizontal rules meet those from both sides, and a pane's border from only one.
        """
        reach, em = 2 * _FARTHEST * self._em, self._em
        near = self._rules.horizontal_between(y - reach, y + reach)
        return [
            separator.at
            for (_, left), (right, _) in pairwise(self._spans)
            for separator in self._rules.vertical_between(left, right)
            if separator.covers(y, y)
            and separator.end - separator.start > 2.5 * em
            and any(
                rule.covers(separator.at - em, separator.at + em)
                and separator.start - em < rule.at < separator.end + em
                for rule in near
            )
        ]

    def _shares_separator(self, inside: int, number: int) -> bool:
        """Return whether a vertical rule runs on from a line of the region to this one."""
        top, bottom = sorted(centre_y(self._lines[n]) for n in (inside, number))
        return any(
            rule.covers(top, bottom)
            for x in self._separators
            for rule in self._rules.vertical_between(x - self._em / 3, x + self._em / 3)
        )

    def _is_ruled(self, number: int, direction: int) -> bool:
        """Return whether a rule as wide as the region lies next to a line, before any other."""
        y = centre_y(self._lines[number])
        reach = 2 * self._em
        if 0 <= number + direction < len(self._lines) and self._lines[number + direction]:
            reach = min(reach, self._pitch(number, direction))
        area = extent_of(flatten([column[:1] for column in self._columns]))
        return any(
            rule.covers(area.x1 + self._em, area.x2 - self._em)
            for rule in self._rules.horizontal_between(*sorted((y, y + direction * reach)))
        )
