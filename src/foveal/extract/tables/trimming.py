"""Trims toolbars, titles and icons that line up with a table but are no part of it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from foveal.extract.tables.fragments import Fragment, FragmentLine, are_aligned, flatten
from foveal.extract.tables.header import names_data
from foveal.extract.tables.layout import TableLayout

_LONGEST_ICON, _MAX_BARS = 3, 3
_ROUND = tuple("OQCD")
# In ems.
_WRAPPED = 1.6
_WIDEST_PADDING, _TALLEST_BUTTON, _WIDEST_CORNER = 2, 3, 0.6


def trim(layout: TableLayout) -> list[FragmentLine]:
    """Return the lines that belong to the table itself."""
    lines = layout.lines[max(_toolbar_length(layout), _lines_above_header(layout)) :]
    if len(lines) > 2 and _is_footer(layout):
        del lines[-1]
    while len(lines) > 2 and _is_title(layout, lines[0], lines[1]):
        del lines[0]
    icons = set(flatten(_icon_columns(replace(layout, lines=lines))))
    return [kept for line in lines if (kept := [p for p in line if p not in icons])]


def _icon_columns(layout: TableLayout) -> list[list[Fragment]]:
    """Return the outer columns that are tick boxes or buttons, which OCR reads as letters."""
    found: list[list[Fragment]] = []
    for by_column in (layout.by_column, layout.by_column[::-1]):
        for in_column in by_column[: len(by_column) - len(found) - 2]:
            if not _are_icons(in_column, len(layout.lines)):
                break
            found.append(in_column)
    return found


def _are_icons(in_column: Sequence[Fragment], line_count: int) -> bool:
    """Return whether a column's texts are short, doubtful and repetitive."""
    texts = [fragment.text.replace(" ", "") for fragment in in_column]
    if (
        any(p.from_pdf or p.monospaced for p in in_column)
        or max(map(len, texts), default=0) > _LONGEST_ICON
    ):
        return False
    doubted = sum(
        fragment.confidence != "high" or fragment.text in _ROUND for fragment in in_column
    )
    numbers = {text for text in texts if text.strip("-.%").isdecimal() or "." in text}
    is_varied = len(set(filter(str.isascii, texts))) > max(0.6 * line_count, 2)
    return 2 * doubted >= len(in_column) and len(numbers) < 2 and not is_varied


def _lines_above_header(layout: TableLayout) -> int:
    """Count the tabs and buttons above a line that names every column."""
    for number in range(min(_MAX_BARS, len(layout.lines) - 2), 0, -1):
        crowding = _crowding(layout, number - 1, number)
        is_names = len(layout.lines[number]) > 2 and not any(
            p.is_numeric for p in layout.lines[number]
        )
        if is_names and (crowding > 1 or (crowding and names_data(layout, number))):
            return number
    every = [range(n, n + 1) for n in range(len(layout.columns))]
    for number, line in enumerate(layout.lines[: min(_MAX_BARS + 1, len(layout.lines) - 1)]):
        if [layout.column_ranges[fragment] for fragment in line] == every:
            is_header = len(every) > 2 and not any(fragment.is_number for fragment in line)
            return number if number and is_header and _is_bar(layout, number - 1) else 0
    return 0


def _crowding(layout: TableLayout, number: int, beside: int) -> int:
    """Count the texts that share a column, in a line that is out of step with the one beside it."""
    if not _stands_apart(layout, number, beside):
        return 0
    line, row = layout.lines[number], layout.lines[beside]
    places = [layout.column_ranges[fragment] for fragment in line]
    sharing = sum(before[-1] == after[0] for before, after in pairwise(places))
    aligned = sum(any(are_aligned(p, cell, 0.3) for cell in row) for p in line)
    return sharing if aligned < 0.7 * len(line) else 0


def _stands_apart(layout: TableLayout, number: int, beside: int) -> bool:
    """Return whether a line of a screen neither wraps from the one beside it nor is in the grid."""
    ys, gutters = layout.line_ys, layout.columns.gutters
    return (
        not layout.lines[number][0].from_pdf
        and abs(ys[beside] - ys[number]) >= _WRAPPED * layout.em
        and 2 * sum(gutter.has_separator_at(ys[number]) for gutter in gutters) <= len(gutters)
    )


def _is_footer(layout: TableLayout) -> bool:
    """Return whether the last line is a status bar or a pager, with little in any column."""
    line, above = layout.lines[-1], flatten(layout.lines[-6:-1])
    aligned = sum(any(are_aligned(p, cell, 0.3) for cell in above) for p in line)
    if 2 * aligned < len(line) and 1 < len(line) < len(layout.lines[-2]):
        return _stands_apart(layout, -1, -2)
    return 2 * aligned <= len(line) and _crowding(layout, -1, -2) > 0


def _is_bar(layout: TableLayout, number: int) -> bool:
    """Return whether a line ignores the header under it, which headings over groups never do."""
    line, header = layout.lines[number : number + 2]
    y, header_y = layout.line_ys[number : number + 2]
    gutters = layout.columns.gutters
    parted = sum(gutter.has_separator_at(y) for gutter in gutters)
    if header_y - y < _WRAPPED * layout.em or 3 * parted > len(gutters):
        return False
    if len(line) < 2 or line[0].from_pdf or layout.column_ranges[line[0]][0] > 0:
        return False
    is_over_grid = all(gutter.has_separator_at(header_y) for gutter in gutters)
    return is_over_grid or not are_aligned(line[0], header[0], 0.3)


def _toolbar_length(layout: TableLayout) -> int:
    """Count the lines down to the last row of buttons or fields above the table's rules."""
    first_ruled = next((n for n, ruled in enumerate(layout.ruled[:-1]) if len(ruled) > 1), 0)
    return max((n + 1 for n in range(first_ruled) if _is_toolbar(layout, n)), default=0)


def _is_toolbar(layout: TableLayout, number: int) -> bool:
    """Return whether a line has boxed text and, unlike a row, ignores the columns and rules."""
    line, below = layout.lines[number], flatten(layout.lines[number + 1 :])
    if any(gutter.has_separator_at(layout.line_ys[number]) for gutter in layout.columns.gutters):
        return False
    fills_columns = [layout.column_ranges[p][0] for p in line] == list(range(len(layout.columns)))
    in_line = sum(any(are_aligned(fragment, other) for other in below) for fragment in line)
    # Buttons may line up by chance, but then the header still stands between them and the rules.
    is_over_header = not layout.ruled[number + 1]
    is_misaligned = not fills_columns and (is_over_header or in_line < len(layout.columns) - 1)
    return is_misaligned and any(_is_boxed(layout, fragment) for fragment in line)


def _is_boxed(layout: TableLayout, fragment: Fragment) -> bool:
    """Return whether the top left corner of a small box lies just outside a fragment."""
    em, rules, corner = layout.em, layout.rules, _WIDEST_CORNER * layout.em
    return any(
        abs(top.start - side.at) < corner
        and fragment.x < top.end < side.at + 0.6 * layout.area.width
        for side in rules.vertical_between(fragment.box.x1 - _WIDEST_PADDING * em, fragment.box.x1)
        if side.covers(fragment.y, fragment.y) and side.end - side.start < _TALLEST_BUTTON * em
        for top in rules.horizontal_between(side.start - corner, side.start + corner)
    )


def _is_title(layout: TableLayout, line: FragmentLine, following: FragmentLine) -> bool:
    """Return whether a line is a lone text at the left, set apart from the line that follows."""
    first = line[0]
    is_with_icon = len(line) == 2 and len(line[1].text) == 1 and len(following) > 2
    return (
        (len(line) == 1 or is_with_icon)
        and first.box.x1 < following[0].box.x2
        and following[0].y - first.y > _WRAPPED * layout.em
        and not any(gutter.has_separator_at(first.y) for gutter in layout.columns.gutters)
    )
