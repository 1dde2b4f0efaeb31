"""Divides a page's text by pane, since no table runs from one pane into another.

A header, a selected row or a frozen column can look like a pane, so those are joined up again.
"""

from bisect import bisect
from dataclasses import dataclass
from functools import cached_property

from foveal.extract.tables.fragments import (
    Fragment,
    FragmentLine,
    are_aligned,
    centre_y,
    em_of,
    extent_of,
    to_fragments,
    to_lines,
)
from foveal.geometry import clamp, grown, intersection, touching_pairs
from foveal.imaging.rules import Rules, find_rules
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import PagePane, TextLine

FAINTEST_DRAWN = 4
"""The least contrast of a rule on a screen, in grey levels."""
_APART = ("dialog", "tabs", "message")
# In ems.
_NEXT_ROW, _TALLEST_HEADER, _OFFSET = 4.6, 3.5, 2


@dataclass
class PaneText:
    """The fragments of one pane, and the rules among them that are drawn with characters."""

    fragments: list[Fragment]
    drawn: Rules
    pane: PagePane | None

    @cached_property
    def lines(self) -> list[FragmentLine]:
        return to_lines(self.fragments)

    @cached_property
    def line_ys(self) -> list[float]:
        return [centre_y(line) for line in self.lines]

    @cached_property
    def area(self) -> Box:
        return extent_of(self.fragments)

    @cached_property
    def em(self) -> float:
        return em_of(self.fragments)


def text_by_pane(scene: Scene, margin: float) -> list[PaneText]:
    """Return the text of each pane, with the panes that one table runs through as one."""
    held: dict[int | None, list[TextLine]] = {}
    for line in scene.lines:
        held.setdefault(line.pane_index, []).append(line)
    texts = [
        PaneText(*to_fragments(lines, margin), None if index is None else scene.panes[index])
        for index, lines in held.items()
    ]
    texts = [text for text in texts if text.fragments]
    groups = [[text] for text in texts]
    for one, other in _neighbours(scene, texts):
        pair = texts[one], texts[other]
        if groups[one] is not groups[other] and any(_runs_on(scene, *pair[::n]) for n in (1, -1)):
            joined = groups[one] + groups[other]
            groups = [joined if g is groups[one] or g is groups[other] else g for g in groups]
    return [_joined(group) for text, group in zip(texts, groups, strict=True) if group[0] is text]


def _neighbours(scene: Scene, texts: list[PaneText]) -> list[tuple[int, int]]:
    boxes = [
        grown(text.pane.box if text.pane else text.area, _NEXT_ROW * text.em) for text in texts
    ]
    return touching_pairs(boxes, max(scene.picture.image.size) / 8)


def _joined(group: list[PaneText]) -> PaneText:
    largest = max(group, key=lambda text: len(text.fragments))
    horizontal = [rule for text in group for rule in text.drawn.horizontal]
    vertical = [rule for text in group for rule in text.drawn.vertical]
    fragments = [fragment for text in group for fragment in text.fragments]
    return PaneText(fragments, Rules(horizontal, vertical), largest.pane)


def _runs_on(scene: Scene, one: PaneText, other: PaneText) -> bool:
    if any(text.pane and text.pane.role in _APART for text in (one, other)):
        return False
    return _is_above(one, other) or _is_column_of(scene, one, other)


def _is_above(upper: PaneText, lower: PaneText) -> bool:
    """Return whether the last lines of `upper` and the next of `lower` are rows of one table."""
    number, reach = bisect(lower.line_ys, upper.line_ys[-1] + lower.em / 2), _NEXT_ROW * lower.em
    if number == len(lower.lines) or lower.line_ys[number] - upper.line_ys[-1] > reach:
        return False
    # Headings stand over their columns, but need not be aligned as the cells are.
    cells = max(lower.lines[number : number + 3], key=len)
    if len(upper.lines[-1]) == len(cells) > 2 and all(map(_is_over, upper.lines[-1], cells)):
        return True
    if _is_header_over(upper.lines[-1], lower.lines[number]):
        return True
    if upper.area.height < _TALLEST_HEADER * upper.em:
        names = max(upper.lines, key=len)
        over = sum(any(_is_over(name, cell) for cell in cells) for name in names)
        return over >= max(2, 0.6 * max(len(names), len(cells)))
    above, below = upper.lines[-1], lower.lines[number]
    aligned = sum(any(are_aligned(fragment, other) for other in below) for fragment in above)
    return aligned >= max(3, 0.8 * min(len(above), len(below)))


def _is_header_over(names: FragmentLine, cells: FragmentLine) -> bool:
    """Return whether many names stand over a row of figures, as the foot of a toolbar can."""
    figures = sum(cell.is_numeric for cell in cells)
    if len(names) < 4 or figures < 2 or any(name.is_numeric for name in names):
        return False
    over = sum(any(_is_over(name, cell) for cell in cells) for name in names)
    return min(over, len(cells)) >= 0.8 * max(len(names), len(cells))


def _is_over(name: Fragment, cell: Fragment) -> bool:
    reach = _OFFSET * name.box.height
    return name.box.x1 - reach < cell.box.x2 and cell.box.x1 < name.box.x2 + reach


def _is_column_of(scene: Scene, side: PaneText, rest: PaneText) -> bool:
    """Return whether no wall parts a side pane from the rest, or the rules of rows cross it."""
    if not side.pane or side.pane.role not in ("sidebar", "panel") or len(rest.lines) < 2:
        return False
    box, em, area = side.pane.box, rest.em, rest.area
    x = box.x2 if side.area.centre[0] < area.centre[0] else box.x1
    is_adjacent = not rest.pane or rest.pane.box.x1 - em < x < rest.pane.box.x2 + em
    shared = intersection(side.area, area._replace(x1=box.x1, x2=box.x2)).height
    if not is_adjacent or shared < 0.7 * max(area.height, side.area.height):
        return False
    strip = clamp(area._replace(x1=x - 1.5 * em, x2=x + 1.5 * em), *scene.picture.image.size)
    texts = [fragment.box for fragment in (*side.fragments, *rest.fragments)]
    rules = find_rules(scene.grey, strip, texts, em, FAINTEST_DRAWN).joined(Rules([], []), em)
    walled = sum(rule.end - rule.start for rule in rules.vertical)
    crossing = sum(rule.covers(x - em, x + em) for rule in rules.horizontal)
    return walled < area.height / 2 or crossing >= min(len(rest.lines) - 1, 3)
