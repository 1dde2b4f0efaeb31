"""Finds the tables of a terminal whose columns are only spaces apart, from their headings."""

import re
from collections.abc import Iterator
from itertools import pairwise

from foveal.extract.tables.columns import Columns, Gutter
from foveal.extract.tables.dashed import cut_at
from foveal.extract.tables.fragments import FragmentLine, centre_y, extent_of, flatten
from foveal.extract.tables.layout import TableLayout
from foveal.imaging.rules import Rule, Rules

_NAME = re.compile(r"[%#(\[]?[^\W\d][\w%/#+.()\[\]-]*[▲▼△▽↑↓]?|[%#]")
_PROMPT = re.compile(r"(?:\(\S+\) )?\S*[$#>❯](?: |$)|➜")
_FEWEST_COLUMNS = 3
# In ems.
_NEXT_LINE = 1.9

Word = tuple[int, int]
"""Its first character column, and the one after its last."""


def find_listings(lines: list[FragmentLine], drawn: Rules) -> Iterator[TableLayout]:
    """Yield each such table, with its text cut into whole cells."""
    end = 0
    for start, line in enumerate(lines[:-1]):
        if start >= end and _is_line_of_names(line, drawn):
            listing = _Listing(line)
            listing.grow(lines[start + 1 :], drawn)
            if layout := listing.layout():
                end = start + len(layout.lines)
                yield layout


def _is_line_of_names(line: FragmentLine, drawn: Rules) -> bool:
    if not all(fragment.monospaced for fragment in line):
        return False
    names, y = [name for fragment in line for name in fragment.text.split()], line[0].y
    return (
        len(names) >= _FEWEST_COLUMNS
        and all(map(_NAME.fullmatch, names))
        and not any(rule.covers(y, y) for rule in drawn.vertical)
    )


class _Listing:
    """A line of names, and the lines under it that leave the spaces between them open."""

    def __init__(self, header: FragmentLine) -> None:
        self._lines, self._left = [header], header[0].box.x1
        self._pitch = sum(p.box.width for p in header) / sum(len(p.text) for p in header)
        self._names = self._words(header)
        self._rows: list[list[Word]] = []
        # For each space between two names, the character columns that are blank all the way down.
        self._blanks = {(a[1], b[0]): set(range(a[1], b[0])) for a, b in pairwise(self._names)}

    def grow(self, below: list[FragmentLine], drawn: Rules) -> None:
        """Add lines for as long as they are rows."""
        reach = _NEXT_LINE * self._lines[0][0].box.height
        for line in below:
            last, y = centre_y(self._lines[-1]), centre_y(line)
            ys = sorted([last, y, *(rule.at for rule in drawn.horizontal if last < rule.at < y)])
            is_next = all(b - a < reach for a, b in pairwise(ys))
            if not is_next or _PROMPT.match(line[0].text) or not self._add(line):
                return

    def _add(self, line: FragmentLine) -> bool:
        words = self._words(line)
        inked = {column for word in words for column in range(*word)}
        blanks = {gap: left for gap, blank in self._blanks.items() if (left := blank - inked)}
        closed = self._blanks.keys() - blanks.keys()
        # A single space may be inside a heading. A wider one is closed by a cell that overflows.
        overrun = {gap: self._blanks[gap] for gap in closed if gap[1] - gap[0] > 1}
        flush = sum(any(_is_flush(name, word) for word in words) for name in self._names)
        least = max(len(blanks) / 2, 2) if not overrun else 0.7 * (len(self._blanks) + 1)
        if words[0][1] <= 0 or flush < least or 2 * len(closed) > len(blanks):
            return False
        if overrun and (not self._rows or _is_line_of_names(line, Rules([], []))):
            return False
        self._lines.append(line)
        self._rows.append(words)
        self._blanks = dict(sorted((blanks | overrun).items()))
        return True

    def layout(self) -> TableLayout | None:
        """Return the table, unless the lines agree only as prose or code may by chance."""
        if not self._rows:
            return None
        columns = Columns([self._gutter(blank) for blank in self._gutter_blanks()])
        cuts = [gutter.x for gutter in columns.gutters]
        lines = [flatten(cut_at(p, cuts) for p in line) for line in self._lines]
        area, y = extent_of(flatten(lines)), (centre_y(lines[0]) + centre_y(lines[1])) / 2
        layout = TableLayout(lines, columns, Rules([Rule(y, area.x1, area.x2)], []))
        return layout if self._is_table(layout) else None

    def _gutter_blanks(self) -> Iterator[set[int]]:
        """Yield the blanks between columns, leaving out those inside a heading."""
        stops = [*(min(blank) for blank in self._blanks.values()), float("inf")][1:]
        for ((start, stop), blank), end in zip(self._blanks.items(), stops, strict=True):
            name = stop, max(word[1] for word in self._names if word[0] < end)
            cells = [[word for word in row if max(blank) < word[0] < end] for row in self._rows]
            flush = [_is_flush(name, (cell[0][0], cell[-1][1])) for cell in cells if cell]
            if stop - start > 1 or 2 * sum(flush) > len(flush):
                yield blank

    def _gutter(self, blank: set[int]) -> Gutter:
        """Return the widest run of blank columns. Narrower ones are spaces inside the cells."""
        starts = sorted(column for column in blank if column - 1 not in blank)
        stops = sorted(column + 1 for column in blank if column + 1 not in blank)
        run = max(zip(starts, stops, strict=True), key=lambda run: (run[1] - run[0], run))
        return Gutter(self._left + run[0] * self._pitch, self._left + run[1] * self._pitch)

    def _is_table(self, layout: TableLayout) -> bool:
        """Return whether padded names stand over numbers, or names in capitals over other text."""
        count, body = len(layout.columns), flatten(layout.lines[1:])
        padded = sum(len(line) > 1 for line in self._lines)
        if count < _FEWEST_COLUMNS or count * len(self._rows) < 4 or padded < len(self._lines) / 2:
            return False
        # In a log, the first line's level comes again.
        if layout.lines[0][0].text in (line[0].text for line in layout.lines[1:]):
            return False
        names = " ".join(name.text for name in layout.lines[0])
        if names.isupper() and not all(cell.text.isupper() for cell in body):
            return len(self._rows) > 2 or any(cell.is_numeric for cell in body)
        numeric = sum(
            sum(cell.is_number for cell in in_column) > 0.7 * len(self._rows)
            for in_column in layout.by_column
        )
        return numeric > 0 and len(self._rows) + numeric + names[0].isupper() > 3

    def _words(self, line: FragmentLine) -> list[Word]:
        return [
            (start + word.start(), start + word.end())
            for fragment in line
            for start in [round((fragment.box.x1 - self._left) / self._pitch)]
            for word in re.finditer(r"\S+", fragment.text)
        ]


def _is_flush(name: Word, word: Word) -> bool:
    return name[0] == word[0] or name[1] == word[1]
