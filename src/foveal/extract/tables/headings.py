"""Corrects a table's columns by its header, in which each column has one heading."""

from dataclasses import replace
from itertools import pairwise
from statistics import median

from foveal.extract.tables.columns import Columns, Gutter, best_gutter
from foveal.extract.tables.fragments import Fragment, FragmentLine, are_aligned, flatten
from foveal.extract.tables.header import header_length
from foveal.extract.tables.layout import TableLayout
from foveal.extract.tables.splitting import split_at, words_of
from foveal.page.scene import Scene

# In ems.
_WIDEST_SPACE, _WIDEST_IN_CELL, _OFFSET = 1, 2.2, 1.5


def fit_to_headings(scene: Scene, layout: TableLayout) -> TableLayout:
    """Split each column that has two headings, and join each that has none to its neighbour."""
    names = layout.lines[0]
    if len(names) < 2 or any(name.is_number or name.from_pdf for name in names):
        return layout
    for one, other in pairwise(names if len(names) > 2 else ()):
        layout = _split_under(scene, layout, one, other)
    return _join_unheaded(layout)


def _split_under(scene: Scene, layout: TableLayout, one: Fragment, other: Fragment) -> TableLayout:
    """Divide the column under two headings, if a space runs down between their cells."""
    places, em = layout.column_ranges, layout.em
    is_apart = other.box.x1 - one.box.x2 > _WIDEST_SPACE * em
    if one not in places or places[one] != places[other] or not is_apart:
        return layout
    body = [[p for p in line if places[p] == places[one]] for line in layout.lines[1:]]
    words = [flatten(words_of(scene, p) for p in line) for line in body if line]
    between = [
        [w for w in line if one.box.x1 < w.box.x2 and w.box.x1 < other.box.x2 + em]
        for line in words
    ]
    gutter = best_gutter(between, em, max(len(words) / 2, 2))
    if (
        not gutter
        and other.box.x1 - one.box.x2 > _WIDEST_IN_CELL * em / 2
        and len(other.text) > 1 < len(one.text)
    ):
        return _with_sparse_column(layout, one, other, flatten(body))
    if not gutter or not one.x < gutter.x < other.x:
        return layout
    if any(word.box.x1 < gutter.x < word.box.x2 for word in flatten(words)):
        return layout
    cut = {p: split_at(scene, p, gutter) for p in flatten(body)}
    if not any(are_aligned(other, parts[-1], _OFFSET) for parts in cut.values()):
        return layout
    # A heading may reach over the narrow gutter of the cells.
    cut[one] = [replace(one, box=one.box._replace(x2=min(one.box.x2, gutter.left)))]
    cut[other] = [replace(other, box=other.box._replace(x1=max(other.box.x1, gutter.right)))]
    lines = [flatten(cut.get(p, [p]) for p in line) for line in layout.lines]
    return replace(layout, lines=lines, columns=Columns([*layout.columns.gutters, gutter]))


def _with_sparse_column(
    layout: TableLayout, one: Fragment, other: Fragment, cells: list[Fragment]
) -> TableLayout:
    """Divide two headings of which one has few cells or none, as over a column of icons."""
    gutter = best_gutter([[one, other], [one, other], *([cell] for cell in cells)], layout.em, 2)
    if not gutter or any(cell.box.x1 < gutter.x < cell.box.x2 for cell in cells):
        return layout
    return replace(layout, columns=Columns([*layout.columns.gutters, gutter]))


def _join_unheaded(layout: TableLayout) -> TableLayout:
    """Drop the gutters inside cells, as between a row's buttons or a number and its unit."""
    places, gutters = layout.column_ranges, layout.columns.gutters
    length = max(header_length(layout), 1)
    header, body = flatten(layout.lines[:length]), layout.lines[length:]
    headed = {places[name][0] for name in header}
    spanned = {n for name in header for n in places[name][1:]} - headed
    if len(headed) < 2 or not body:
        return layout
    ruled = Columns([gutter for gutter in gutters if gutter.separators])
    is_one_each = [ruled.range_of(name)[0] for name in header] == list(range(len(ruled)))
    if is_one_each and len(ruled) > 3 and any(cell.is_numeric for cell in body[0]):
        return replace(layout, columns=ruled)
    widths = [_usual_width(layout, body, number) for number in range(len(gutters))]
    real = [n - 1 for n in headed if n]
    is_grid = all(gutters[n].separators for n in real)
    usual = median(widths[n] for n in real)
    widest = max(min(_WIDEST_IN_CELL * layout.em, usual / 2), _WIDEST_SPACE * layout.em)
    dropped: set[Gutter] = set()
    for column in set(range(1, len(gutters) + 1)) - headed:
        if column in spanned and _has_subheadings(layout, body[0], column):
            continue
        sides = [n for n in (column - 1, column) if n < len(gutters) and not gutters[n].separators]
        # Cells that follow one another at even gaps all belong to the heading at their left.
        side = min(sides, key=lambda n: widths[n] * (2 if n == column else 1), default=None)
        if side is not None and (is_grid or widths[side] < widest):
            dropped.add(gutters[side])
    kept = [gutter for gutter in gutters if gutter not in dropped]
    return replace(layout, columns=Columns(kept)) if dropped else layout


def _has_subheadings(layout: TableLayout, line: FragmentLine, column: int) -> bool:
    """Return whether the line under a heading over several columns names this one."""
    own = [p for p in line if column in layout.column_ranges[p]]
    return bool(own) and all(p.text != own[0].text for p in layout.by_column[column][1:])


def _usual_width(layout: TableLayout, lines: list[FragmentLine], gutter: int) -> float:
    """Return the median gap across a gutter, in the lines that have text on both sides."""
    places = layout.column_ranges
    gaps = [
        after.box.x1 - before.box.x2
        for line in lines
        for before, after in pairwise(line)
        if places[before][-1] == gutter == places[after][0] - 1
    ]
    return median(gaps or [layout.area.width])
