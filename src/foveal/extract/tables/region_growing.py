"""Grows a run of lines that keep to the same columns, up and down from one of them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from foveal.extract.tables.fragments import (
    Line,
    Piece,
    are_aligned,
    em_of,
    extent_of,
    flat,
    middle_of,
)
from foveal.imaging.rules import Rules

CAPTION = re.compile(
    r"(?:table|tab\.|exhibit|tabelle|tableau|tabla|tabela|表)\s*[A-Z]{0,3}[-.]?[\dIVX]", re.I
)

_MOST_LOOSE_LINES, _MOST_CROSSING_LINES, _MOST_HEADING_LINES = 14, 2, 8
# Distances between the middles of lines, in ems.
_FARTHEST, _FARTHEST_HEADING, _WRAPPED = 4.6, 3, 1.75


class Run:
    """`first` and `last` are among `lines`, of which an empty one cannot be passed."""

    def __init__(self, lines: Sequence[Line], seed: int, rules: Rules) -> None:
        self._lines, self._rules, self._em = lines, rules, em_of(lines[seed])
        self._columns = [[piece] for piece in lines[seed]]
        self._spans = [(piece.box.x1, piece.box.x2) for piece in lines[seed]]
        self._steps: list[float] = []
        self._walls = self._find_walls(middle_of(lines[seed]))
        self._is_grid = len(self._walls) >= max(0.6 * (len(self._spans) - 1), 2)
        self.first = self.last = seed
        self.last = self._grow(seed, 1)
        self.first = self._grow(seed, -1)
        self.last = self._with_loose_lines(self.last, 1)
        self.first = self._with_loose_lines(self._with_headings(self.first), -1)

    @property
    def lines(self) -> list[Line]:
        return list(self._lines[self.first : self.last + 1])

    def _grow(self, end: int, way: int) -> int:
        number, crossing, widest = end, 0, 0.0
        while self._follows(number, way) and abs(number - end) <= _MOST_LOOSE_LINES:
            step, number = self._step(number, way), number + way
            line, widest = self._lines[number], max(widest, step)
            walled = self._is_walled(end, number)
            usual = max(self._steps[-8:], default=_FARTHEST * self._em / 1.3)
            if not walled and step > max(_FARTHEST * self._em, 1.3 * usual):
                break
            leaves_grid = self._is_grid and not walled
            interrupted = leaves_grid or crossing > 0 or widest > max(1.6 * usual, 2.5 * self._em)
            if (walled and len(line) > 1) or self._fits(line, interrupted):
                self._take(line)
                self._steps.append(step)
                end, crossing, widest = number, 0, 0
            elif self._crossed(line):
                crossing += 1
                if crossing > _MOST_CROSSING_LINES or (crossing > 1 and self._is_prose(line)):
                    break
        return end

    def _fits(self, line: Line, interrupted: bool) -> bool:
        unders = {piece: self._under(piece) for piece in line}
        hits = {
            p: under[-1]
            for p, under in unders.items()
            if len(under) == 1 or (under and p.is_figure)
        }
        aligned = {
            column
            for piece, column in hits.items()
            if any(are_aligned(piece, other) for other in self._columns[column][-6:])
        }
        if interrupted:
            return len(aligned) >= max(0.75 * len(line), 0.6 * len(self._spans), 2)
        if 2 * self._crossed(line) > len(self._spans) - 1:
            return False
        return len(set(hits.values())) >= 2 and (bool(aligned) or len(line) == len(self._spans))

    def _take(self, line: Line) -> None:
        for piece in line:
            under = self._under(piece)
            if len(under) == 1:
                left, right = self._spans[under[0]]
                self._spans[under[0]] = min(left, piece.box.x1), max(right, piece.box.x2)
                self._columns[under[0]].append(piece)
            elif not under:
                self._spans.append((piece.box.x1, piece.box.x2))
                self._columns.append([piece])

    def _with_headings(self, first: int) -> int:
        """Headings over several columns fit none. A rule above them, or under each, tells them."""
        number, grid_top, left = first, first, min(self._spans)[1]
        while self._follows(number, -1) and first - number < _MOST_HEADING_LINES:
            line = self._lines[number - 1]
            beside_stub = line[0].box.x1 > left
            is_near = self._step(number, -1) <= _FARTHEST_HEADING * self._em
            is_enclosed = self._is_ruled(number - 1, -1) and not self._crossed(line)
            if not (is_enclosed or (is_near and (beside_stub or len(line) > 1))):
                break
            number -= 1
            # Over a grid, a filled header may lack the walls. Anything more is a toolbar.
            is_header = number == grid_top - 1 and len(line) <= len(self._spans) <= 2 * len(line)
            if (
                self._is_grid
                and len(line) > 1
                and not (is_header or self._is_walled(first, number))
            ):
                break
            closed = self._is_ruled(number, 1)
            is_title = (
                len(line) == 1 and closed and not (beside_stub and self._is_over_one(line[0]))
            )
            if is_title and not self._is_walled(first, number):
                break
            spanning = beside_stub and len(line) > 1 and self._crossed(line) >= len(line)
            if self._is_ruled(number, -1) or self._is_walled(first, number) or spanning:
                first = number
        return first

    def _with_loose_lines(self, end: int, way: int) -> int:
        """The rest of a wrapped cell, and rows with a single cell that rules still enclose."""
        number = end
        while self._follows(number, way) and abs(number - end) < _MOST_LOOSE_LINES:
            line, step = self._lines[number + way], self._step(number, way)
            walled = self._is_walled(end, number + way)
            if not walled and (self._crossed(line) or not all(map(self._under, line))):
                break
            ruled_off = self._is_ruled(number, way)
            if not walled and (ruled_off or step > _FARTHEST * self._em):
                break
            number += way
            beside_stub = line[0].box.x1 > min(self._spans)[1]
            wraps = beside_stub or (way > 0 and line[0].text[0].islower())
            tight = number == end + way and step < _WRAPPED * self._em
            if walled or (tight and wraps) or self._is_ruled(number, way):
                end = number
        return end

    def _follows(self, number: int, way: int) -> bool:
        line = self._lines[number + way] if 0 <= number + way < len(self._lines) else []
        return bool(line) and not (len(line) < 3 and CAPTION.match(line[0].text))

    def _step(self, number: int, way: int) -> float:
        return abs(middle_of(self._lines[number + way]) - middle_of(self._lines[number]))

    def _under(self, piece: Piece) -> list[int]:
        x1, _, x2, _ = piece.box
        return [n for n, (left, right) in enumerate(self._spans) if left < x2 and x1 < right]

    def _is_over_one(self, piece: Piece) -> bool:
        under = self._under(piece)
        return len(under) == 1 and any(are_aligned(piece, p) for p in self._columns[under[0]])

    def _crossed(self, line: Line) -> int:
        return sum(max(len(self._under(piece)) - 1, 0) for piece in line)

    def _is_prose(self, line: Line) -> bool:
        return any(len(self._under(piece)) > 1 and len(piece.text) > 30 for piece in line)

    def _find_walls(self, y: float) -> list[float]:
        """Level rules meet a table's walls from both sides, and a pane's border from one."""
        reach, em = 2 * _FARTHEST * self._em, self._em
        near = self._rules.level_between(y - reach, y + reach)
        return [
            wall.at
            for (_, left), (right, _) in pairwise(self._spans)
            for wall in self._rules.upright_between(left, right)
            if wall.covers(y, y)
            and wall.end - wall.start > 2.5 * em
            and any(
                rule.covers(wall.at - em, wall.at + em)
                and wall.start - em < rule.at < wall.end + em
                for rule in near
            )
        ]

    def _is_walled(self, inside: int, number: int) -> bool:
        """Whether one of the walls runs on from a line of the run to this one."""
        top, bottom = sorted(middle_of(self._lines[n]) for n in (inside, number))
        return any(
            rule.covers(top, bottom)
            for x in self._walls
            for rule in self._rules.upright_between(x - self._em / 3, x + self._em / 3)
        )

    def _is_ruled(self, number: int, way: int) -> bool:
        """Whether a rule as wide as the run lies next to a line, before any other line."""
        y = middle_of(self._lines[number])
        reach = 2 * self._em
        if 0 <= number + way < len(self._lines) and self._lines[number + way]:
            reach = min(reach, self._step(number, way))
        area = extent_of(flat([column[:1] for column in self._columns]))
        return any(
            rule.covers(area.x1 + self._em, area.x2 - self._em)
            for rule in self._rules.level_between(*sorted((y, y + way * reach)))
        )
