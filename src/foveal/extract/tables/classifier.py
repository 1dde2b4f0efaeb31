"""Classifies aligned text as a table, or as a list, code, a form, a menu or prose."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from foveal.extract.tables.cells import TableCell
from foveal.extract.tables.fragments import are_aligned, em_of, flatten, is_numeric
from foveal.extract.tables.layout import TableLayout

_MARKER = re.compile(
    r"[^\w\s]{1,2}|[o\u0080-\uffff]|\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,4})[.)、]|\[\d+\]"
)
_CODE = re.compile(r"^(?:#|//|--|=|:=|=>|->)(?: |$)|[;{}]$|\w\(.*\)[,:]?$| = |^[\w\"']+:$|,$")
_SHORTCUT = re.compile(r"(?:ctrl|alt|shift|cmd)\s*\+|[⌘⇧⌥]|^F\d+$", re.I)
_LABEL = re.compile(r"[:：]$|^\* ?[^\W\d]+$|[^\W\d]{2} ?\*$")
_MAJORITY = 0.6
# In ems. Lines further apart are the labels of tiles or of small charts.
_MAX_LINE_PITCH = 5
_PROSE_WIDTH = 9
_MIN_ALIGNED, _MIN_ALIGNED_IN_GRID = 0.8, 0.6


def could_be_table(layout: TableLayout, cells: Sequence[TableCell]) -> bool:
    """Apply the lenient test, which is enough when tables were asked for."""
    columns = _texts_by_column(cells)
    if len({cell.rows.start for cell in cells}) < 2 or len(columns) < 2:
        return False
    if _is_grid(layout) and any(layout.ruled):
        return True
    is_list = len(columns) == 2 and any(_mostly(_MARKER.fullmatch, texts) for texts in columns)
    return not (is_list or _is_prose(layout))


def is_surely_table(
    layout: TableLayout, cells: Sequence[TableCell], has_caption: bool, is_covered: bool
) -> bool:
    """Apply the strict test, which a table must pass to be reported unasked."""
    columns = [texts for texts in _texts_by_column(cells) if len(texts) > 1]
    height = len({cell.rows.start for cell in cells})
    if len(columns) < 2 or height < 2:
        return False
    if _is_headed_grid(layout, cells):
        return True
    if _is_other_layout(layout, columns):
        return False
    across = sum(len(ruled) >= 0.7 * len(layout.columns) for ruled in layout.ruled)
    row_ruled = across >= max(_MAJORITY * (height - 1), 2)
    dense = [texts for texts in columns if len(texts) >= _MAJORITY * height]
    headed = _has_header(cells, len(dense))
    if has_caption:
        return True
    if layout.area.height > _MAX_LINE_PITCH * layout.em * len(layout.lines):
        return False
    if across >= height - 1 > 1 and _names_its_data(cells) and _is_aligned(layout, 0.5):
        return True
    if headed and _is_short_table(layout, cells):
        return True
    is_grid = _is_grid(layout)
    if not _is_aligned(layout, _MIN_ALIGNED_IN_GRID if is_grid else _MIN_ALIGNED):
        return False
    if (len(columns) > 2 and is_grid and across and headed) or (is_covered and row_ruled):
        return True
    if headed and _has_header_bar(layout):
        return True
    if height < 3 or len(dense) < 2:
        return False
    if is_grid and row_ruled:
        return True

    informative = [texts for texts in dense if not _mostly(_MARKER.fullmatch, texts)]
    numbers = sum(map(_holds_numbers, informative))
    if len(informative) < 3:
        if len(informative) < 2 or height < 4 or not _holds_numbers(informative[1]):
            return False
        return (headed and (across > 0 or height > 4)) or (
            across > 2 and not _holds_numbers(informative[0])
        )
    is_named = sum(cell.rows.start == 0 for cell in cells) >= len(layout.columns) - 1
    if len(dense) < len(layout.columns) / 2 and not (headed and is_named and row_ruled):
        return False
    if layout.fragments[0].monospaced and not across:
        return headed and (numbers > 0 or all(texts[0].isupper() for texts in informative))
    if row_ruled:
        return headed or numbers > 0
    # Columns of links have headings too, but no numbers, and nothing twice.
    has_data = any(
        sum(map(is_numeric, texts[1:])) >= max(len(texts) / 3, 2)
        or len(set(texts)) < 0.7 * len(texts)
        for texts in informative
    )
    return (headed and (across > 0 or (has_data and height > 3))) or (numbers > 1 and height > 4)


def _is_grid(layout: TableLayout) -> bool:
    """Return whether vertical rules separate the columns on most lines."""
    gutters = layout.columns.gutters
    separated = sum(gutter.has_separator_at(y) for gutter in gutters for y in layout.line_ys)
    return separated >= _MAJORITY * len(gutters) * len(layout.lines)


def _is_headed_grid(layout: TableLayout, cells: Sequence[TableCell]) -> bool:
    """Return whether rules part the names over four or more columns, and the rows under them."""
    count = len(layout.columns)
    is_ruled = any(len(ruled) == count for ruled in layout.ruled)
    is_typed = all(fragment.monospaced for fragment in layout.fragments)
    filled = Counter(cell.rows.start for cell in cells)
    full = sum(filled[row] >= max(count / 2, 3) for row in filled)
    return (
        count > 3
        and full > max(len(filled) / 2, 1 if is_typed else 3)
        and is_ruled
        and _has_header(cells, count - 1)
        and _is_grid(layout)
    )


def _names_its_data(cells: Sequence[TableCell]) -> bool:
    """Return whether the first row is names, of which one heads figures or a repeated value."""
    names = {cell.columns.start: cell.text for cell in cells if cell.rows.start == 0}
    body = [cell for cell in cells if cell.rows.start]
    if not _has_header(cells, 0) or any(cell.text in names.values() for cell in body):
        return False
    under = ([cell.text for cell in body if cell.columns.start == column] for column in names)
    return any(
        len(texts) > 1 and (all(map(is_numeric, texts)) or 2 * len(set(texts)) <= len(texts))
        for texts in under
    )


def _is_short_table(layout: TableLayout, cells: Sequence[TableCell]) -> bool:
    """Return whether names stand over one or two full rows of words and figures, in like type.

    Tiles have names over figures too, but the figures are larger, and no words stand among them.
    """
    count, body = len(layout.columns), [cell for cell in cells if cell.rows.start]
    rows = len({cell.rows.start for cell in body})
    if count < 4 or not 0 < rows < 3 or len(body) < 0.6 * count * rows:
        return False
    figures = sum(any(map(str.isdecimal, cell.text)) for cell in body)
    has_words = not all(is_numeric(cell.text) for cell in body)
    size = em_of(layout.lines[0]) / em_of(flatten(layout.lines[1:]))
    if len(layout.ruled[1]) == count:
        is_regular = _is_aligned(layout, 0.5)
    else:
        is_regular = rows == 2 == len(layout.lines) - 1 and _is_aligned(layout, _MIN_ALIGNED)
    return is_regular and has_words and figures >= rows and 0.7 < size < 1.33


def _has_header_bar(layout: TableLayout) -> bool:
    """Return whether dividers part three or more headings, as in a desktop's list view."""
    gutters, y = layout.columns.gutters, layout.line_ys[0]
    edges = [
        [rule for rule in layout.rules.vertical_between(a.box.x2, b.box.x1) if rule.covers(y, y)]
        for a, b in pairwise(layout.lines[0])
    ]
    # Fields and buttons in a row have two edges between them.
    return len(edges) == len(gutters) > 1 and all(len(between) == 1 for between in edges)


def _is_aligned(layout: TableLayout, least: float) -> bool:
    """Return whether text is of one size, lines up down each column, and mostly has neighbours."""
    aligned = {
        fragment
        for in_column in layout.by_column
        for pair in (*pairwise(in_column), *zip(in_column, in_column[2:], strict=False))
        if are_aligned(*pair)
        for fragment in pair
    }
    body = [
        fragment for fragment in layout.fragments if fragment.y > layout.line_ys[0] + layout.em / 2
    ]
    regular = sum(p in aligned and 0.6 < p.box.height / layout.em < 1.5 for p in body)
    return regular >= least * len(body) and len(layout.fragments) >= 1.5 * _count_apart(layout)


def _count_apart(layout: TableLayout) -> int:
    """Count the lines, taking those that overlap as one."""
    return 1 + sum(b - a > 0.8 * layout.em for a, b in pairwise(layout.line_ys))


def _is_prose(layout: TableLayout) -> bool:
    """Return whether most lines are long and reach the right edge of their column."""
    long = [
        fragment for fragment in layout.fragments if fragment.box.width > _PROSE_WIDTH * layout.em
    ]
    full = sum(
        fragment.box.x2 > layout.extents[layout.column_ranges[fragment][-1]].x2 - 2 * layout.em
        for fragment in long
    )
    return full > _MAJORITY * len(layout.fragments)


def _is_other_layout(layout: TableLayout, columns: list[list[str]]) -> bool:
    """Return whether it is a form, code, a numbered listing, a menu or stray letters."""
    texts = [text for column in columns for text in column]
    is_noise = sum(len(text) == 1 and not text.isdigit() for text in texts) > 2 and len(texts) < 10
    labels = sum(bool(_LABEL.search(text)) for text in texts)
    is_code = any(fragment.monospaced for fragment in layout.fragments) and (
        sum(bool(_CODE.search(text)) for text in texts) > 0.15 * len(texts)
    )
    is_listing = len(columns) == 2 and _counts_up(columns[0])
    is_menu = len(columns) == 2 and _mostly(_SHORTCUT.search, columns[1])
    return (
        labels > 0.15 * len(texts)
        or is_noise
        or is_code
        or is_listing
        or is_menu
        or all(map(_is_axis, columns))
        or _is_form(layout)
    )


def _is_form(layout: TableLayout) -> bool:
    """Return whether most texts have boxes of their own, as fields do, with no rule across."""
    rules = layout.rules.horizontal_between(layout.area.y1, layout.area.y2)
    control_edges = sum(
        len(layout.columns_under(rule)) == 1 and layout.is_control_edge(rule) for rule in rules
    )
    return control_edges > 0.6 * len(layout.fragments) and sum(map(bool, layout.ruled)) < 2


def _texts_by_column(cells: Sequence[TableCell]) -> list[list[str]]:
    columns: dict[int, list[str]] = {}
    for cell in cells:
        columns.setdefault(cell.columns.start, []).append(cell.text)
    return [columns[number] for number in sorted(columns)]


def _has_header(cells: Sequence[TableCell], width: int) -> bool:
    """Return whether the first row has short names, or years, over nearly every column."""
    top = [cell for cell in cells if cell.rows.start == 0]
    names = [
        cell
        for cell in top
        if len(cell.text) < 60
        and (not is_numeric(cell.text) or re.fullmatch(r"\D{0,3}(19|20)\d\d|\D\d", cell.text))
    ]
    first = [cell.text for cell in cells if cell.columns.start == 0]
    if len(first) > 2 and len(set(first)) == 1 and any(c.columns.start == 0 for c in top):
        return False
    covered = sum(len(cell.columns) for cell in names)
    return len(names) == len(top) and covered >= max(width - 1, 2)


def _holds_numbers(texts: list[str]) -> bool:
    return _mostly(is_numeric, texts[1:])


def _is_axis(texts: list[str]) -> bool:
    """Return whether the texts are mostly numbers that fall in equal steps, as ticks do."""
    numbers = [float(text) for text in texts if re.fullmatch(r"-?\d+(?:\.\d+)?", text)]
    steps = [round(before - after, 6) for before, after in pairwise(numbers)]
    is_even = len(steps) > 2 and min(steps) > 0 and steps.count(min(steps)) >= len(steps) - 1
    return is_even and len(numbers) > _MAJORITY * len(texts)


def _counts_up(texts: list[str]) -> bool:
    """Return whether the texts are mostly consecutive integers, as line numbers are."""
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 7]
    steps = [after - before for before, after in pairwise(numbers)]
    return len(numbers) == len(texts) and steps.count(1) > _MAJORITY * len(steps)


def _mostly(test: Callable[[str], object], texts: Sequence[str]) -> bool:
    return sum(bool(test(text)) for text in texts) > _MAJORITY * len(texts)
