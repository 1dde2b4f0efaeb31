"""Reads a spreadsheet by its column letters and row numbers, however few cells are filled."""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from foveal.extract.tables.cells import TableCell
from foveal.extract.tables.columns import Columns, Gutter
from foveal.extract.tables.fragments import Fragment, FragmentLine, em_of, flatten, to_lines
from foveal.extract.tables.layout import TableLayout
from foveal.imaging.rules import Rules
from foveal.schema.base import Box

_FEWEST_LABELS = 3
_MOST_SKIPPED = 3
# In ems.
_FIRST_ROW, _SAME_STRIP, _TALLEST_ROW = 5, 1.3, 12


@dataclass(frozen=True)
class Sheet:
    """The grid of a spreadsheet, without the strips that hold its letters and numbers."""

    xs: list[float]
    ys: list[float]
    letters: list[str]
    numbers: list[str]
    """Empty where a row's number was not read, and does not follow from its neighbours."""
    box: Box
    """With both strips."""

    def layout_of(self, fragments: Sequence[Fragment], rules: Rules) -> TableLayout:
        """Return the text in the grid. Column 0 is the numbers, which mark empty rows too."""
        inside = [
            p
            for p in fragments
            if self.box.x1 < p.x and p.box.x1 < self.xs[-1] and self.ys[0] < p.y < self.ys[-1]
        ]
        # A gridline is left out where text runs over into the next cell.
        gutters = [Gutter(x, x, tuple(rules.vertical_between(x - 2, x + 2))) for x in self.xs[:-1]]
        return TableLayout(to_lines(inside), Columns(gutters), rules)

    def cells_of(self, layout: TableLayout) -> list[TableCell]:
        """Return the filled cells. Text that runs over belongs to the cell where it starts."""
        held: dict[tuple[int, int], list[Fragment]] = {}
        for fragment, columns in layout.column_ranges.items():
            if columns[-1] > 0:
                place = bisect(self.ys, fragment.y) - 1, max(columns[0] - 1, 0)
                held.setdefault(place, []).append(fragment)
        return [
            TableCell(range(row, row + 1), range(column, column + 1), flatten(to_lines(own)))
            for (row, column), own in sorted(held.items())
            if 0 <= row < len(self.numbers)
        ]


def find_sheet(
    fragments: Sequence[Fragment], rules_around: Callable[[Sequence[Fragment]], Rules]
) -> tuple[Sheet, Rules] | None:
    """Return the grid under a row that counts A, B, C and beside a column that counts up."""
    lettered = [fragment for fragment in fragments if _column_index(fragment.text)]
    for line in to_lines(lettered):
        letters = _longest_count(line)
        if len(letters) < _FEWEST_LABELS or not (numbers := _row_numbers(letters, fragments)):
            continue
        rules = rules_around([*letters, *numbers, *_room_after(letters)])
        if sheet := _sheet(letters, numbers, rules):
            return sheet, rules
    return None


def _column_index(text: str) -> int:
    """Return 1 for A and 27 for AA, or else 0. OCR cannot tell a lone c from a C."""
    is_label = text.isascii() and text.isalpha() and len(text) <= 1 + text.isupper()
    return sum(26**n * (ord(c) - 64) for n, c in enumerate(text.upper()[::-1])) if is_label else 0


def _column_name(index: int) -> str:
    before, last = divmod(index - 1, 26)
    return (_column_name(before) if before else "") + chr(65 + last)


def _longest_count(line: FragmentLine) -> list[Fragment]:
    counts: list[list[Fragment]] = []
    for letter in line:
        index = _column_index(letter.text)
        # A count does not run on past the letters of another sheet.
        open_ones = [
            c for c in counts[-2:] if 0 < index - _column_index(c[-1].text) <= _MOST_SKIPPED
        ]
        counts.append([*max(open_ones, key=len, default=[]), letter])
    return max(counts, key=len)


def _row_numbers(letters: list[Fragment], fragments: Sequence[Fragment]) -> list[Fragment]:
    """Return the rising whole numbers down the nearest strip at the left of the letters."""
    em, first = em_of(letters), letters[0]
    whole = [p for p in fragments if p.text.isdecimal() and len(p.text) < 8 and p.y > first.y]
    reach = max(b.x - a.x for a, b in pairwise(letters)) * min(_column_index(first.text), 2)
    whole = sorted(
        (p for p in whole if first.x - reach - 4 * em < p.x < first.x), key=lambda p: p.y
    )
    strips = []
    for top in (p for p in whole if p.y - first.y < _FIRST_ROW * em):
        strip = [top]
        for number in (p for p in whole if abs(p.x - top.x) < _SAME_STRIP * em):
            if em / 2 < number.y - strip[-1].y < _TALLEST_ROW * em:
                strip += [number] * (int(number.text) > int(strip[-1].text))
        strips += [strip] * (len(strip) >= _FEWEST_LABELS)
    # A column of ids counts up as well, but stands further right and starts lower.
    return min(strips, key=lambda strip: strip[0].x + strip[0].y, default=[])


def _room_after(letters: list[Fragment]) -> list[Fragment]:
    """Return a stand-in for the next letter, so that the last column's far rule is looked for."""
    last, widest = letters[-1], max(b.x - a.x for a, b in pairwise(letters))
    return [replace(last, box=last.box._replace(x1=last.x + widest, x2=last.x + widest + 1))]


def _sheet(letters: list[Fragment], numbers: list[Fragment], rules: Rules) -> Sheet | None:
    """Return the grid that the rules between the labels draw, if they part every two letters."""
    em, top = em_of(letters), letters[0].y
    strip_x = median(number.x for number in numbers)
    left = max(number.box.x2 for number in numbers) - em / 3
    upright = [
        rule.at
        for rule in rules.vertical_between(left, float("inf"))
        if rule.covers(top, top + em / 2) or (rule.start < top + 2 * em < rule.end - 3 * em)
    ]
    xs = _edges(upright, [letter.x for letter in letters], em)
    places = [bisect(xs, letter.x) - 1 for letter in letters]
    if len(set(places)) < len(letters) or places[0] < 0:
        return None
    if places[-1] == len(xs) - 1:
        # The window's edge cuts the last column off. Its letter stands in the middle.
        xs.append(2 * letters[-1].x - xs[-1])
    level = [
        rule.at
        for rule in rules.horizontal_between(top + em / 3, float("inf"))
        if rule.covers(strip_x, strip_x) or (rule.start < xs[0] + em and rule.end > xs[2] - em)
    ]
    ys = _row_edges(_edges(level, [number.y for number in numbers], em), numbers, top + em / 2)
    columns = _counted({n: _column_index(p.text) for n, p in zip(places, letters, strict=True)})
    rows = _counted({bisect(ys, number.y) - 1: int(number.text) for number in numbers})
    return Sheet(
        xs[: len(columns) + 1],
        ys[: len(rows) + 1],
        [_column_name(index) if index else "" for index in columns],
        [str(index or "") for index in rows],
        Box(
            min(p.box.x1 for p in numbers) - em / 2, top - 0.8 * em, xs[len(columns)], ys[len(rows)]
        ),
    )


def _edges(positions: list[float], labels: list[float], em: float) -> list[float]:
    """Return one position for each rule, a thick or double one too, without those on a label."""
    edges: list[float] = []
    for at in positions:
        if (not edges or at - edges[-1] > 0.7 * em) and all(abs(at - x) > em / 3 for x in labels):
            edges.append(at)
    return edges


def _row_edges(ruled: list[float], numbers: list[Fragment], top: float) -> list[float]:
    """Return the rules with an edge added between each two numbers that none parts."""
    ys = [number.y for number in numbers]
    added = [(a + b) / 2 for a, b in pairwise(ys) if bisect(ruled, a) == bisect(ruled, b)]
    pitch = median(b - a for a, b in pairwise(ys))
    ends = [top] * (bisect(ruled, ys[0]) == 0)
    ends += [ys[-1] + pitch / 2] * (bisect(ruled, ys[-1]) == bisect(ruled, ys[-1] + pitch))
    return sorted([*ruled, *added, *ends])


def _counted(known: dict[int, int]) -> list[int]:
    """Return the label of each place up to the last known one, or 0 where it cannot be told."""
    places = sorted(known)
    labels = [max(known[places[0]] - places[0] + n, 0) for n in range(places[0])]
    for start, stop in pairwise(places):
        is_unbroken = known[stop] - known[start] == stop - start
        labels += [
            known[start],
            *((known[start] + n) * is_unbroken for n in range(1, stop - start)),
        ]
    return [*labels, known[places[-1]]]
