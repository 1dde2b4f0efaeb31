"""Finds the tables of a terminal that underline each heading with dashes of its own."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from foveal.extract.tables.columns import Columns, Gutter
from foveal.extract.tables.fragments import Fragment, FragmentLine, centre_y, extent_of, flatten
from foveal.extract.tables.layout import TableLayout
from foveal.imaging.rules import Rule, Rules
from foveal.schema.base import Box

_WORD = re.compile(r"\S+")
# In ems.
_NEXT_LINE, _FLUSH = 1.9, 0.4


def find_dashed(lines: list[FragmentLine], drawn: Rules) -> Iterator[TableLayout]:
    """Yield each such table, with its text cut into whole cells."""
    underlines: dict[int, list[Rule]] = {}
    ys = [centre_y(line) for line in lines]
    for rule in drawn.horizontal:
        underlines.setdefault(bisect(ys, rule.at), []).append(rule)
    for start, dashes in underlines.items():
        if len(dashes) < 2 or not 0 < start < len(lines) or not lines[start - 1][0].monospaced:
            continue
        header, y, em = lines[start - 1], dashes[0].at, lines[start - 1][0].box.height
        dashes.sort(key=lambda rule: rule.start)
        gaps = [(before.end, after.start) for before, after in pairwise(dashes)]
        is_one_row = all(abs(rule.at - y) < em / 2 for rule in dashes)
        # The borders of tabs or boxes do not start or end with the words over them.
        is_flush = all(_is_flush(rule, header, em) for rule in dashes)
        if not (is_one_row and is_flush) or y - ys[start - 1] > _NEXT_LINE * em:
            continue
        body, last = list[FragmentLine](), y
        for line, line_y in zip(lines[start:], ys[start:], strict=True):
            narrowed = [_widest_blank(gap, line) for gap in gaps]
            if line_y - last > _NEXT_LINE * em or any(b - a < em / 4 for a, b in narrowed):
                break
            body, gaps, last = [*body, line], narrowed, line_y
        while body and len(body[-1]) == 1 and body[-1][0].box.x2 < gaps[0][1]:
            body.pop()
        if body:
            cuts = [(left + right) / 2 for left, right in gaps]
            cut = [flatten(cut_at(p, cuts) for p in line) for line in (header, *body)]
            area = extent_of(flatten(cut))
            columns = Columns([Gutter(*gap) for gap in gaps])
            yield TableLayout(cut, columns, Rules([Rule(y, area.x1, area.x2)], []))


def _words(line: FragmentLine) -> list[Box]:
    return [p.substring(*word.span()).box for p in line for word in _WORD.finditer(p.text)]


def _is_flush(dashes: Rule, header: FragmentLine, em: float) -> bool:
    offsets = (min(abs(b.x1 - dashes.start), abs(b.x2 - dashes.end)) for b in _words(header))
    return min(offsets) < _FLUSH * em


def _widest_blank(gap: tuple[float, float], line: FragmentLine) -> tuple[float, float]:
    """Return the widest part of a gap that no word of the line covers."""
    edges = [gap[0], *(x for box in _words(line) for x in (box.x1, box.x2)), gap[1]]
    blanks = [
        (max(a, gap[0]), min(b, gap[1])) for a, b in zip(edges[::2], edges[1::2], strict=True)
    ]
    return max(blanks, key=lambda blank: blank[1] - blank[0])


def cut_at(fragment: Fragment, cuts: list[float]) -> list[Fragment]:
    """Split terminal text between the words that lie on either side of each cut."""
    spans: dict[int, tuple[int, int]] = {}
    for word in _WORD.finditer(fragment.text):
        column = bisect(cuts, fragment.substring(*word.span()).x)
        spans[column] = spans.get(column, word.span())[0], word.end()
    return [fragment.substring(*span) for span in spans.values()]
