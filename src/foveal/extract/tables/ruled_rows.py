"""Corrects where a screen's table starts and ends, by the rules of one length between its rows.

The text between two such rules is judged as a whole, however tall or uneven it is.
"""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from foveal.extract.tables.fragments import (
    Fragment,
    FragmentLine,
    are_aligned,
    centre_y,
    em_of,
    extent_of,
    flatten,
    to_lines,
)
from foveal.imaging.rules import Rule, Rules

_ROWS_COMPARED, _MAX_BARS, _FULL_LINES_IN_ROW = 6, 3, 3
# In ems.
_SAME_END, _WRAPPED, _PADDING, _ROW_AROUND = 1.5, 1.75, 3.5, 5
_CELL_OFFSET, _HEADING_OFFSET, _NEXT_ITEM = 0.5, 1.5, 5

Band = list[Fragment]
"""The text between two rules."""


def fit_to_row_rules(
    region: list[FragmentLine], around: Sequence[Fragment], rules: Rules
) -> list[FragmentLine]:
    """Return a region with the rows that it missed and without toolbars, if rules part its rows."""
    own = set(flatten(region))
    if all(p.from_pdf or p.monospaced for p in own) or not (rule := _row_rule(region, rules)):
        return region
    em = em_of(own)
    inner = rule.start + _SAME_END * em, rule.end - _SAME_END * em
    edges = [other.at for other in rules.horizontal if other.covers(*inner)]
    bands: list[Band] = [[] for _ in range(len(edges) + 1)]
    for fragment in around:
        if fragment in own or rule.start < fragment.x < rule.end:
            bands[bisect(edges, fragment.y)].append(fragment)
    held = [number for number, band in enumerate(bands) if own.intersection(band)]
    first, last = held[0], held[-1]
    if first == last or not (top := _nearest(bands[first], edges[first], em)):
        return region
    bottom = _nearest(bands[last], edges[last - 1], em)
    bottom += [p for p in bands[last] if p in own and p not in bottom]
    higher = [p for p in bands[first] if p in own and p not in top]
    rows = [higher + top, *filter(None, bands[first + 1 : last]), bottom]
    if len(bottom) == len(bands[last]):
        rows = _extended(rows, zip(bands[last + 1 :], edges[last:], strict=True), em)
    if len(rows[0]) == len(bands[first]):
        above = zip(bands[:first][::-1], edges[:first][::-1], strict=True)
        rows = _extended(rows[::-1], above, em)[::-1]
    # No rule need part a toolbar from the header.
    if higher and higher[0] in rows[0]:
        rows[:1] = [higher, top]
    return to_lines(flatten(rows[_count_bars(rows, em) :]))


def _row_rule(region: list[FragmentLine], rules: Rules) -> Rule | None:
    """Return a rule across the region whose ends the others share, if there is one to each row."""
    area, em = extent_of(flatten(region)), em_of(flatten(region))
    near = rules.horizontal_between(area.y1, area.y2 + _ROW_AROUND * em)
    across = [rule for rule in near if rule.covers(area.x1 + em, area.x2 - em)]

    def count_like(rule: Rule) -> int:
        offsets = (max(abs(rule.start - o.start), abs(rule.end - o.end)) for o in across)
        return sum(offset < _SAME_END * em for offset in offsets)

    best = max(across, key=count_like, default=None)
    least = max(sum(len(line) > 1 for line in region) / _FULL_LINES_IN_ROW - 1, 2)
    return best if best and count_like(best) >= least else None


def _extended(rows: list[Band], bands: Iterable[tuple[Band, float]], em: float) -> list[Band]:
    """Add bands, each given with its nearer rule, for as long as they fill most columns."""
    for band, edge in bands:
        known, part = rows[-_ROWS_COMPARED:], _nearest(band, edge, em)
        is_header = _are_names(part) and not _are_names(rows[-1]) and part[0].y < rows[-1][0].y
        aligned, astray = _placing(part, known, _HEADING_OFFSET if is_header else _CELL_OFFSET)
        if aligned < max(0.7 * median(len(_cells(row)) for row in known), 2 * astray, 2):
            break
        rows = [*rows, part]
        if len(part) < len(band):
            break
    return rows


def _count_bars(rows: list[Band], em: float) -> int:
    """Count the toolbars above the header."""
    for number in range(min(_MAX_BARS, len(rows) - 2), 0, -1):
        bar, names, *body = map(_cells, rows[number - 1 : number + _ROWS_COMPARED])
        is_header = (
            _are_names(names)
            and {name.text for name in names}.isdisjoint(cell.text for cell in flatten(body))
            and _placing(names, body, _HEADING_OFFSET)[0] > len(names) / 2
        )
        is_out_of_line = _placing(bar, [names], _CELL_OFFSET)[0] < 0.7 * len(names)
        if is_header and is_out_of_line and _is_crowded(bar, _cells(flatten([names, *body])), em):
            return number
    return 0


def _is_crowded(items: list[Fragment], columns: list[Fragment], em: float) -> bool:
    """Return whether two items stand over one column, or close together while one has none."""
    counts = [sum(_overlap(item, column) for item in items) for column in columns]
    is_close = any(b.box.x1 - a.box.x2 < _NEXT_ITEM * em for a, b in pairwise(items))
    return max(counts) > 1 or (is_close and counts.count(0) > len(counts) / 3)


def _are_names(band: Band) -> bool:
    return len(band) > 1 and not any(fragment.is_numeric for fragment in band)


def _nearest(band: Band, edge: float, em: float) -> Band:
    """Return the lines of a band from one of its rules up to the first wide space."""
    lines = sorted(to_lines(band), key=lambda line: abs(centre_y(line) - edge))
    if not lines or abs(centre_y(lines[0]) - edge) > _PADDING * em:
        return []
    steps = [abs(centre_y(a) - centre_y(b)) for a, b in pairwise(lines)]
    return flatten(lines[: next((n for n, s in enumerate(steps, 1) if s > _WRAPPED * em), None)])


def _cells(band: Band) -> list[Fragment]:
    """Return one fragment for each stack of fragments, as wide as the stack."""
    cells: list[Fragment] = []
    for fragment in sorted(band, key=lambda p: p.box.x1):
        if cells and fragment.box.x1 < (box := cells[-1].box).x2:
            cells[-1] = replace(cells[-1], box=box._replace(x2=max(box.x2, fragment.box.x2)))
        else:
            cells.append(fragment)
    return cells


def _placing(band: Band, rows: list[Band], offset: float) -> tuple[int, int]:
    """Count a band's cells that line up with some rows, and those out of line over them."""
    known, cells = flatten(map(_cells, rows)), _cells(band)
    others = [cell for cell in cells if not any(are_aligned(cell, p, offset) for p in known)]
    astray = sum(any(_overlap(cell, p) for p in known) for cell in others)
    return len(cells) - len(others), astray


def _overlap(a: Fragment, b: Fragment) -> bool:
    return a.box.x1 < b.box.x2 and b.box.x1 < a.box.x2
