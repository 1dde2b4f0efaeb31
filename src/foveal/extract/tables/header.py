"""Tells a table's header from its data, and from the toolbars above it."""

import re
from collections.abc import Iterator

from foveal.extract.tables.fragments import Fragment, are_aligned
from foveal.extract.tables.layout import TableLayout, layout_of

_MAX_HEADER_LINES = 9
_ROWS_COMPARED = 6
_YEAR = re.compile(r"\D*(?:19|20)\d\d\D*")


def header_length(layout: TableLayout) -> int:
    """Count the lines above the first full-width rule, unless they hold rows of data."""
    count, with_numbers = len(layout.columns), 0
    for number, line in enumerate(layout.lines[: min(_MAX_HEADER_LINES, len(layout.lines) - 1)]):
        with_numbers += layout.column_ranges[line[0]][0] == 0 and any(p.is_number for p in line[1:])
        if with_numbers > 1 or number > 0.7 * len(layout.lines):
            break
        # The first rule may be the edge of a selected row, or of the first stripe.
        if number and _is_like_next_row(layout, number):
            return number
        ruled = layout.ruled[number + 1]
        if len(ruled) == count or (len(ruled) == count - 1 and 0 not in ruled and with_numbers):
            return number + 1
    return 0


def names_data(layout: TableLayout, number: int) -> bool:
    """Return whether a line is three or more names, one of them over a column of figures."""
    names, below = layout.lines[number], layout.lines[number + 1 : number + 1 + _ROWS_COMPARED]
    if len(names) < 3 or any(name.is_numeric for name in names):
        return False
    for name in names:
        place = set(layout.column_ranges[name])
        cells = [p for line in below for p in line if place & set(layout.column_ranges[p])]
        if sum(cell.is_numeric for cell in cells) > max(0.7 * len(cells), len(below) / 3):
            return True
    return False


def split_stacked(layout: TableLayout) -> Iterator[TableLayout]:
    """Divide tables that stand one on another, at each title that has a header under it."""
    lines, start = layout.lines, 0
    for number in range(3, len(lines) - 2):
        is_titled = len(lines[number - 1]) == 1 and not lines[number][0].from_pdf
        if (
            is_titled
            and number - start > 2
            and names_data(layout, number)
            and _is_set_apart(layout, number)
        ):
            yield layout_of(lines[start : number - 1], layout.rules)
            start = number
    yield layout_of(lines[start:], layout.rules) if start else layout


def _is_set_apart(layout: TableLayout, number: int) -> bool:
    """Return whether a line's columns are not the table's, or it repeats the first line."""
    names, first = layout.lines[number], layout.lines[0]
    repeated = sum(any(name.text == other.text for other in first) for name in names)
    aligned = sum(any(are_aligned(name, other) for other in first) for name in names)
    return 2 * repeated >= len(names) or aligned < 0.7 * len(names)


def _is_like_next_row(layout: TableLayout, number: int) -> bool:
    """Return whether a line has a label, and figures of the same form as those under it."""
    line, following = (
        {layout.column_ranges[p][0]: p for p in layout.lines[n]} for n in (number, number + 1)
    )
    figures = {n: p for n, p in line.items() if _form(p) != p.text and not _YEAR.fullmatch(p.text)}
    alike = sum(n in following and _form(p) == _form(following[n]) for n, p in figures.items())
    is_full = min(line) == min(following) and len(line) >= 0.7 * len(following)
    return is_full and alike >= max(len(figures) / 2, 1) and not line[min(line)].from_pdf


def _form(fragment: Fragment) -> str:
    return re.sub(r"\d+", "#", fragment.text)
