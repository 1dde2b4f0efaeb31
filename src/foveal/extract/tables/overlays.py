"""Finds a dialog or menu that lies over a part of a table."""

from collections.abc import Sequence
from itertools import combinations

from foveal.extract.tables.fragments import Fragment, are_aligned
from foveal.extract.tables.layout import TableLayout
from foveal.geometry import covered, grown, holds
from foveal.imaging.rules import Rule, Rules
from foveal.schema.base import Box

# In ems.
_SMALLEST, _SAME_END = 5, 1.5
_MAX_SIDES = 12


def find_overlay(layout: TableLayout, panes: Sequence[Box]) -> Box | None:
    """Return another pane that lies on the table, or a frame whose text ignores its columns."""
    area, em = layout.area, layout.em
    for pane in panes:
        is_on_it = covered(pane, area) * pane.area > (_SMALLEST * em) ** 2
        if is_on_it and not any(holds(pane, p.x, p.y) for p in layout.fragments):
            return grown(pane, em / 5)
    sides = [
        rule
        for rule in layout.rules.vertical_between(area.x1, area.x2)
        if _SMALLEST * em < rule.end - rule.start
        and area.y1 < (rule.start + rule.end) / 2 < area.y2
        and (rule.start > area.y1 + em or rule.end < area.y2 - em)
    ]

    def are_level(a: Rule, b: Rule) -> bool:
        return max(abs(a.start - b.start), abs(a.end - b.end)) < _SAME_END * em

    frames = [
        Box(a.at, min(a.start, b.start), b.at, max(a.end, b.end))
        for a, b in combinations(sides[:_MAX_SIDES], 2)
        if b.at - a.at > _SMALLEST * em
        and are_level(a, b)
        and not any(
            are_level(a, c) and min(abs(c.at - a.at), abs(c.at - b.at)) > _SMALLEST * em
            for c in sides
        )
    ]
    # A table's own vertical rules may also come in a pair, but horizontal ones run across them.
    found = [
        box
        for box in frames
        if _cuts_rules(layout, box) and _ignores_columns(layout.fragments, box)
    ]
    return grown(max(found, key=lambda box: box.area), em / 5) if found else None


def rules_under(layout: TableLayout, overlay: Box) -> Rules:
    """Return the rules without the overlay's own, and with those that it cuts made whole."""
    x1, y1, x2, y2 = overlay
    horizontal, reach = [], layout.em / 2
    for rule in layout.rules.horizontal:
        if not y1 < rule.at < y2 or rule.end < x1 - reach or rule.start > x2 + reach:
            horizontal.append(rule)
        elif rule.start < x1 - reach or rule.end > x2 + reach:
            horizontal.append(rule._replace(start=layout.area.x1, end=layout.area.x2))
    vertical = layout.rules.vertical
    return Rules(horizontal, [r for r in vertical if not (x1 < r.at < x2 and y1 < r.start < y2)])


def _cuts_rules(layout: TableLayout, box: Box) -> bool:
    """Return whether horizontal rules end at the box's sides instead of crossing it."""
    em = layout.em
    rules = layout.rules.horizontal_between(box.y1 + em, box.y2 - em)
    across = sum(rule.covers(box.x1 - em, box.x2 + em) for rule in rules)
    ending = sum(abs(rule.end - box.x1) < em or abs(rule.start - box.x2) < em for rule in rules)
    return ending > 2 * across + 1


def _ignores_columns(fragments: list[Fragment], box: Box) -> bool:
    inside = [fragment for fragment in fragments if covered(fragment.box, box) > 0.5]
    past = [p for p in fragments if box.x1 < p.x < box.x2 and not box.y1 < p.y < box.y2]
    aligned = sum(any(are_aligned(fragment, other) for other in past) for fragment in inside)
    return len(past) > 1 and aligned < 0.4 * len(inside)
