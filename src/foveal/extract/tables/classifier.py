"""Tells a table from other text that lines up: lists, code, forms, menus, columns of prose."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from foveal.extract.tables.cells import Cell
from foveal.extract.tables.fragments import are_aligned
from foveal.extract.tables.layout import Layout

_MARKER = re.compile(
    r"[^\w\s]{1,2}|[o\u0080-\uffff]|\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,4})[.)、]|\[\d+\]"
)
_CODE = re.compile(r"^(?:#|//|--|=|:=|=>|->)(?: |$)|[;{}]$|\w\(.*\)[,:]?$| = |^[\w\"']+:$|,$")
_SHORTCUT = re.compile(r"(?:ctrl|alt|shift|cmd)\s*\+|[⌘⇧⌥]|^F\d+$", re.I)
_DIGITS = re.compile(r"\d")
_MOST = 0.6
# In ems. Lines further apart are the labels of tiles or of small charts.
_AIRIEST = 5
_PROSE_WIDTH = 9
_TIDY, _TIDY_IN_A_GRID = 0.8, 0.6


def could_be_table(layout: Layout, cells: Sequence[Cell]) -> bool:
    """Enough for someone who asked for tables."""
    columns = _texts_by_column(cells)
    if len({cell.rows.start for cell in cells}) < 2 or len(columns) < 2:
        return False
    if _is_grid(layout) and any(layout.ruled):
        return True
    is_list = len(columns) == 2 and any(_mostly(_MARKER.fullmatch, texts) for texts in columns)
    return not (is_list or _is_prose(layout))


def is_surely_table(
    layout: Layout, cells: Sequence[Cell], has_caption: bool, is_covered: bool
) -> bool:
    columns = [texts for texts in _texts_by_column(cells) if len(texts) > 1]
    height = len({cell.rows.start for cell in cells})
    if len(columns) < 2 or height < 2 or _is_something_else(layout, columns):
        return False
    across = sum(len(ruled) >= 0.7 * len(layout.columns) for ruled in layout.ruled)
    row_ruled = across >= max(_MOST * (height - 1), 2)
    dense = [texts for texts in columns if len(texts) >= _MOST * height]
    headed = _has_header(cells, len(dense))
    if has_caption:
        return True
    if layout.area.height > _AIRIEST * layout.em * len(layout.lines):
        return False
    is_grid = _is_grid(layout)
    if not _is_tidy(layout, _TIDY_IN_A_GRID if is_grid else _TIDY):
        return False
    if len(columns) > 2 and ((is_grid and across and headed) or (is_covered and row_ruled)):
        return True
    if height < 3 or len(dense) < 2:
        return False
    if is_grid and row_ruled:
        return True

    told = [texts for texts in dense if not _mostly(_MARKER.fullmatch, texts)]
    figures = sum(map(_holds_figures, told))
    if len(told) < 3:
        if len(told) < 2 or height < 4 or not _holds_figures(told[1]):
            return False
        return (headed and (across > 0 or height > 4)) or (
            across > 2 and not _holds_figures(told[0])
        )
    if len(dense) < len(layout.columns) / 2:
        return False
    if layout.pieces[0].monospaced and not across:
        return headed and (figures > 0 or all(texts[0].isupper() for texts in told))
    if row_ruled:
        return headed or figures > 0
    # Columns of links have headings too, but no figures, and nothing twice.
    has_data = any(
        sum(map(_is_numeric, texts[1:])) >= max(len(texts) / 3, 2)
        or len(set(texts)) < 0.7 * len(texts)
        for texts in told
    )
    return (headed and (across > 0 or (has_data and height > 3))) or (figures > 1 and height > 4)


def _is_grid(layout: Layout) -> bool:
    gutters = layout.columns.gutters
    walled = sum(gutter.is_walled_at(y) for gutter in gutters for y in layout.middles)
    return walled >= _MOST * len(gutters) * len(layout.lines)


def _is_tidy(layout: Layout, least: float) -> bool:
    """Whether text is of one size, lines up down each column, and mostly has neighbours."""
    aligned = {
        piece
        for stack in layout.stacks
        for pair in (*pairwise(stack), *zip(stack, stack[2:], strict=False))
        if are_aligned(*pair)
        for piece in pair
    }
    body = [piece for piece in layout.pieces if piece.y > layout.middles[0] + layout.em / 2]
    tidy = sum(p in aligned and 0.6 < p.box.height / layout.em < 1.5 for p in body)
    return tidy >= least * len(body) and len(layout.pieces) >= 1.5 * len(layout.lines)


def _is_prose(layout: Layout) -> bool:
    """Most lines are long and reach the right edge of their column."""
    long = [piece for piece in layout.pieces if piece.box.width > _PROSE_WIDTH * layout.em]
    full = sum(
        piece.box.x2 > layout.extents[layout.places[piece][-1]].x2 - 2 * layout.em for piece in long
    )
    return full > _MOST * len(layout.pieces)


def _is_something_else(layout: Layout, columns: list[list[str]]) -> bool:
    texts = [text for column in columns for text in column]
    is_jumble = sum(len(text) == 1 and not text.isdigit() for text in texts) > 2 and len(texts) < 10
    labels = sum(text.endswith((":", "：")) for text in texts)
    is_code = any(piece.monospaced for piece in layout.pieces) and (
        sum(bool(_CODE.search(text)) for text in texts) > 0.15 * len(texts)
    )
    is_listing = len(columns) == 2 and _counts_up(columns[0])
    is_menu = len(columns) == 2 and _mostly(_SHORTCUT.search, columns[1])
    return (
        labels > 0.15 * len(texts)
        or is_jumble
        or is_code
        or is_listing
        or is_menu
        or _is_form(layout)
    )


def _is_form(layout: Layout) -> bool:
    """Fields, keys and buttons have boxes of their own, with nothing ruled across them."""
    rules = layout.rules.level_between(layout.area.y1, layout.area.y2)
    boxing = sum(len(layout.columns_under(rule)) == 1 and layout.is_boxing(rule) for rule in rules)
    return boxing > 0.6 * len(layout.pieces) and sum(map(bool, layout.ruled)) < 2


def _texts_by_column(cells: Sequence[Cell]) -> list[list[str]]:
    columns: dict[int, list[str]] = {}
    for cell in cells:
        columns.setdefault(cell.columns.start, []).append(cell.text)
    return [columns[number] for number in sorted(columns)]


def _has_header(cells: Sequence[Cell], width: int) -> bool:
    """A first row of short names, or years, over nearly every column."""
    top = [cell for cell in cells if cell.rows.start == 0]
    names = [
        cell
        for cell in top
        if len(cell.text) < 60
        and (not _is_numeric(cell.text) or re.fullmatch(r"\D{0,3}(19|20)\d\d|\D\d", cell.text))
    ]
    covered = sum(len(cell.columns) for cell in names)
    return len(names) == len(top) and covered >= max(width - 1, 2)


def _holds_figures(texts: list[str]) -> bool:
    return _mostly(_is_numeric, texts[1:])


def _is_numeric(text: str) -> bool:
    return len(_DIGITS.findall(text)) >= max(sum(map(str.isalpha, text)) / 2, 1)


def _counts_up(texts: list[str]) -> bool:
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 7]
    steps = [after - before for before, after in pairwise(numbers)]
    return len(numbers) == len(texts) and steps.count(1) > _MOST * len(steps)


def _mostly(test: Callable[[str], object], texts: Sequence[str]) -> bool:
    return sum(bool(test(text)) for text in texts) > _MOST * len(texts)
