"""Finds the bubbles of a chat: filled shapes that hug their text, on the left and the right."""

from collections.abc import Iterator
from itertools import pairwise, product

from foveal.geometry import covered, enclosing
from foveal.imaging.grouping import grouped
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

# In ems.
_LOWEST, _TALLEST, _PADDING = 1.2, 20.0, 1.6
_SENTENCE = 5.0
"""A longer text is no button's label."""
_FILLED = 3  # Levels of grey.
_MOST_RULES, _MOST_TEXTS = 400, 600


def find_bubbles(surface: Surface) -> list[Box]:
    """Return the bubbles from the top down, if they take turns and hold most of the text there."""
    em = surface.em
    if len(surface.texts) > _MOST_TEXTS:
        return []
    shapes = list(_snug_shapes(surface))
    lefts = grouped(sorted(shapes), lambda first, box: box.x1 - first.x1 < em)
    rights = grouped(sorted(shapes, key=lambda box: box.x2), lambda a, b: b.x2 - a.x2 < em)
    largest = (sorted(groups, key=len, reverse=True)[:3] for groups in (lefts, rights))
    for left, right in product(*largest):
        chat = sorted([*left, *right], key=lambda box: box.y1)
        takes_turns = all(a.y2 <= b.y1 for a, b in pairwise(chat))
        are_apart = all(a.x1 + em < b.x1 and a.x2 + em < b.x2 for a, b in product(left, right))
        if not (takes_turns and are_apart and any(box.width > _SENTENCE * em for box in chat)):
            continue
        area = enclosing(chat)
        there = [box for box in surface.texts if covered(box, area) > 0.5]
        said = [box for box in there if any(covered(box, one) > 0.5 for one in chat)]
        # Two alone could be buttons, unless there is little else.
        there = there if len(chat) > 2 else surface.texts
        if sum(box.area for box in said) > 0.7 * sum(box.area for box in there):
            return chat
    return []


def _snug_shapes(surface: Surface) -> Iterator[Box]:
    """Yield the shapes whose top and bottom are about as long as the text between them.

    Round ends leave no upright sides, so these are no frames.
    """
    em, padding = surface.em, _PADDING * surface.em
    bottoms = set()
    for top in surface.rules.horizontal[:_MOST_RULES]:
        below = surface.rules.horizontal_between(top.at + _LOWEST * em, top.at + _TALLEST * em)
        bottom = next(
            (r for r in below if max(abs(r.start - top.start), abs(r.end - top.end)) < em), None
        )
        if not bottom or top in bottoms:
            continue
        box = Box(min(top.start, bottom.start), top.at, max(top.end, bottom.end), bottom.at)
        held = surface.texts_in(box)
        if not held or max(abs(a - b) for a, b in zip(enclosing(held), box, strict=True)) > padding:
            continue
        around = (
            box._replace(y1=box.y1 - em / 3, y2=box.y1 - 1),
            box._replace(y1=box.y2 + 2, y2=box.y2 + em / 3),
        )
        if all(abs(surface.level(box) - surface.level(one)) > _FILLED for one in around):
            bottoms.add(bottom)
            text = enclosing(held)
            yield box._replace(x1=min(box.x1, text.x1 - em / 2), x2=max(box.x2, text.x2 + em / 2))
