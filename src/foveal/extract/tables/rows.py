"""Groups a table's lines into rows. The rest of a wrapped cell looks much like a new row."""

import re
from itertools import pairwise
from statistics import median

from foveal.extract.tables.fragments import Fragment, are_aligned
from foveal.extract.tables.layout import TableLayout

# Distances between the middles of lines, in ems.
_OVERLAPPING, _LOOSEST_WRAP = 0.8, 1.75
_TIGHTER = 0.84
_LETTER_WIDTH = 0.5
_UNFINISHED = re.compile(r"(?:[,&/(–-]|\b(?:and|or|of|the|for|to|in|with|by|from|on|an?))$")


def find_rows(layout: TableLayout, start: int) -> list[range]:
    """Return the lines of each row, from line `start` on."""
    count = len(layout.lines)
    tops = [start, *(n for n in range(start + 1, count) if layout.ruled[n]), count]
    bands = [range(*pair) for pair in pairwise(tops)]
    finder = _RowFinder(layout, start)
    several = [finder.holds_several_rows(band) for band in bands]
    in_single = sum(len(band) for band, many in zip(bands, several, strict=True) if not many)
    is_closed = len(bands) > 1 or (start > 0 and layout.separator_share == 1)
    each_is_ruled = is_closed and in_single > 0.6 * (count - start)
    return [
        row
        for band, many in zip(bands, several, strict=True)
        for row in ([band] if each_is_ruled and not many else finder.split(band))
    ]


class _RowFinder:
    """Divides the bands of lines between horizontal rules into rows."""

    def __init__(self, layout: TableLayout, start: int) -> None:
        self._layout = layout
        self._cells = [{layout.column_ranges[p][0]: p for p in line} for line in layout.lines]
        self._steps = [0, *((b - a) / layout.em for a, b in pairwise(layout.line_ys))]
        full = max(len(cells) for cells in self._cells[start:])
        self._is_full = [len(cells) > max(0.6 * full, 1) for cells in self._cells]
        full_lines = [n for n in range(start, len(self._cells)) if self._is_full[n]]
        # Somewhere between two full lines a row ends, most likely at the widest step.
        widest = [max(self._steps[a + 1 : b + 1]) for a, b in pairwise(full_lines)]
        self._row_step = median(widest) if widest else _LOOSEST_WRAP

    def holds_several_rows(self, band: range) -> bool:
        """Return whether a band has lines that clearly start new rows."""
        if self._has_second_lines(band):
            return False
        with_several = [n for n in band[1:] if len(self._cells[n]) > 1]
        if any(self._stacks_numbers(range(band.start, n), n) for n in with_several):
            return True
        fresh = [n for n in band[1:] if self._is_full[n] and not self._count_wrapped(n, band.start)]
        return len(fresh) >= 2 or (len(band) > 0.6 * len(self._cells) and bool(fresh))

    def _has_second_lines(self, band: range) -> bool:
        """Return whether some cells have two close lines, and several others one between those."""
        if len(band) != 3 or sum(self._steps[band.start + 1 : band.stop]) > _LOOSEST_WRAP:
            return False
        return len(self._cells[band[1]].keys() - {0, 1}) > 1

    def split(self, band: range) -> list[range]:
        """Return the rows of a band."""
        tops, keyed = [band.start], self._keyed_lines(band)
        for number in band[1:]:
            if number in keyed if keyed else not self._continues(range(tops[-1], number), number):
                tops.append(number)
        return [range(*pair) for pair in pairwise([*tops, band.stop])]

    def _keyed_lines(self, band: range) -> set[int]:
        """Return the lines that fill a column of numbers, if the others plainly wrap from those."""
        numeric = [
            column
            for column, held in enumerate(self._layout.by_column)
            if 2 * sum(fragment.is_number for fragment in held) > len(held)
        ]
        keyed = [n for n in band if any(column in self._cells[n] for column in numeric)]
        followed = [n for n in keyed if n + 1 in band and n + 1 not in keyed]
        if len(followed) < max(3, len(keyed) / 2) or keyed[0] > band.start + 1:
            return set()
        wrapped = sum(
            any(
                (above := self._cells[n].get(column))
                and " " in above.text
                and self._is_cut_off(above, fragment)
                and not fragment.text[0].isupper()
                for column, fragment in self._cells[n + 1].items()
            )
            for n in followed
        )
        is_close = all(self._steps[n] < _LOOSEST_WRAP for n in band[1:] if n not in keyed)
        return set(keyed) if is_close and wrapped >= 0.8 * len(followed) else set()

    def _continues(self, row: range, number: int) -> bool:
        """Return whether line `number` belongs to the row above it."""
        step, cells = self._steps[number], self._cells[number]
        if step < _OVERLAPPING:
            return len(cells) == 1 or not self._stacks_numbers(row, number)
        if self._layout.is_centred_heading(number) or self._layout.is_centred_heading(number - 1):
            return False
        if step > _LOOSEST_WRAP or self._stacks_numbers(row, number):
            return False
        if self._is_outdented(row, number) or self._cuts_across(row, number):
            return False
        filled = {column for line in row for column in self._cells[line]}
        is_tight = step < _TIGHTER * self._row_step
        if self._is_full[number] and any(self._is_full[line] for line in row):
            return is_tight or self._count_wrapped(number, row.start) == len(cells)
        if is_tight:
            return not (self._is_full[number] and self._is_heading(row))
        if step > 1.15 * self._row_step:
            return False
        shared = filled & cells.keys()
        if not shared:
            return False
        # The first column is left empty beside a wrapped cell, but also under a group's label.
        return self._count_wrapped(number, row.start) >= len(shared) / 2 and (
            0 in shared if self._is_full[number] else shared == cells.keys()
        )

    def _cuts_across(self, row: range, number: int) -> bool:
        """Return whether a line spans several of the row's cells, as a heading does."""
        column_ranges = self._layout.column_ranges
        return any(
            sum(self._above(column, row) is not None for column in column_ranges[fragment]) > 1
            for fragment in self._cells[number].values()
        )

    def _is_outdented(self, row: range, number: int) -> bool:
        """Return whether a line starts left of the label above, as wrapped text never does."""
        fragment, above = self._cells[number].get(0), self._above(0, row)
        if not fragment or not above or fragment.text[0].islower():
            return False
        return fragment.box.x1 < above.box.x1 - 0.3 * self._layout.em and not are_aligned(
            fragment, above, 0.25
        )

    def _is_heading(self, row: range) -> bool:
        """Return whether a row is a single fragment that does not wrap onto the next line."""
        fragments = [fragment for line in row for fragment in self._layout.lines[line]]
        return len(fragments) == 1 and not self._is_cut_off(
            fragments[0], self._layout.lines[row.stop][0]
        )

    def _stacks_numbers(self, row: range, number: int) -> bool:
        """Return whether a line has a number under a number. Numbers never wrap."""
        return any(
            fragment.is_number and (above := self._above(column, row)) and above.is_number
            for column, fragment in self._cells[number].items()
        )

    def _above(self, column: int, row: range) -> Fragment | None:
        """Return the row's last fragment in a column."""
        found = (self._cells[line].get(column) for line in reversed(row))
        return next(filter(None, found), None)

    def _count_wrapped(self, number: int, top: int) -> int:
        """Count the fragments of a line that read as the rest of the fragment above."""
        count = 0
        for column, fragment in self._cells[number].items():
            above = self._above(column, range(top, number))
            if not above or above.text.endswith(":"):
                continue
            runs_on = fragment.text[0].islower() or fragment.text[0] > "\u2e7f"
            is_remark = fragment.text[0] in "([" and above.text[0] not in "(["
            is_alone = len(self._cells[number]) == 1 and len(self._layout.columns) > 3
            cell = " ".join(
                self._cells[n][column].text for n in range(top, number) if column in self._cells[n]
            )
            is_long = (
                cell.count(" ") > 2 - 2 * is_alone and not self._is_full[number] and column > 0
            )
            worded = " " in cell or cell[0].isupper() or len(cell.encode()) > 24
            count += is_remark or (
                self._is_cut_off(above, fragment)
                and bool((runs_on and worded) or is_long or _UNFINISHED.search(above.text))
            )
        return count

    def _is_cut_off(self, above: Fragment, below: Fragment) -> bool:
        """Return whether the first word of `below` would not have fitted after `above`."""
        room = self._layout.extents[self._layout.column_ranges[above][0]].width
        word = len(below.text.split()[0]) + 1
        return above.box.width + word * _LETTER_WIDTH * self._layout.em > 0.92 * room
