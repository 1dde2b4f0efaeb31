"""Finds frames: the outlines and fills of cards, dialogs and windows."""

from bisect import bisect_left, bisect_right
from itertools import permutations

from foveal.geometry import are_level, iou
from foveal.imaging.rules import Rule
from foveal.ocr.line import OcrLine
from foveal.page.panes.cells import is_typed
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

# In ems.
_NARROWEST, _LOWEST, _LOWEST_OPEN = 3.0, 1.6, 3.0
_UNEVEN = 0.8
"""How far the ends of two sides may differ."""
_RADIUS = 1.6
_DRAWN = 0.85
"""The share of a top or bottom that must show."""
_PARTNERS_TRIED, _MOST = 8, 200


def find_frames(surface: Surface, lines: list[OcrLine]) -> list[Box]:
    """Return the rectangles whose sides end at their corners, unlike a cell's, largest first."""
    em = surface.em
    sides = [rule for rule in surface.rules.vertical if rule.end - rule.start >= _LOWEST * em]
    sides.sort(key=lambda rule: rule.start)
    starts = [rule.start for rule in sides]
    found: list[Box] = []
    for left in sides:
        surface.checkpoint()
        low, high = (left.start + way * _UNEVEN * em for way in (-1, 1))
        partners = sorted(
            right
            for right in sides[bisect_left(starts, low) : bisect_right(starts, high)]
            if right.at - left.at >= _NARROWEST * em and abs(right.end - left.end) <= _UNEVEN * em
        )
        for right in partners[:_PARTNERS_TRIED]:
            if box := _closed(surface, left, right):
                found.append(box)
                break
    largest = sorted(found, key=lambda box: -box.area)[:_MOST]
    # Of a frame and its shadow, the inner one counts.
    frames = [
        box
        for index, box in enumerate(largest, 1)
        if not any(iou(box, other) > 0.85 for other in largest[index : index + 30])
    ]
    # A lone box of characters with no title, such as a printed table, is kept as text.
    typed = [box for box in frames if is_typed(box, lines)]
    if any(a.x2 < b.centre[0] and are_level(a, b) for a, b in permutations(typed, 2)):
        return frames
    return [box for box in frames if box not in typed or _titles(surface, box.y1, box.x1, box.x2)]


def _closed(surface: Surface, left: Rule, right: Rule) -> Box | None:
    """Return the frame of two sides. One end may be open, as where a shadow leaves the top bare."""
    start, end = min(left.start, right.start), max(left.end, right.end)
    if not surface.texts_in(Box(left.at, start, right.at, end)):
        return None
    top, em = _closing(surface, left, right, start, -1), surface.em
    if top is None and end - start < _LOWEST_OPEN * em:
        return None
    bottom = _closing(surface, left, right, end, 1)
    edges = None, 0, surface.box.height
    if top in edges and bottom in edges:
        return None
    box = Box(left.at, start if top is None else top, right.at, end if bottom is None else bottom)
    if top is not None and bottom is not None:
        return box
    if end - start < _LOWEST_OPEN * em or _goes_on(
        surface, left, right, start - 2 * em if top is None else end + 2 * em
    ):
        return None
    margins = (box._replace(x1=x, x2=x + 2) for x in (left.at + 0.3 * em, right.at - 0.3 * em - 2))
    return box if all(map(surface.is_flat, margins)) else None


def _goes_on(surface: Surface, left: Rule, right: Rule, y: float) -> bool:
    """Return whether both sides show again at `y`, after a stretch that was too faint."""
    return all(
        any(rule.covers(y, y) for rule in surface.rules.vertical_between(side.at - 4, side.at + 4))
        for side in (left, right)
    )


def _closing(surface: Surface, left: Rule, right: Rule, end: float, way: int) -> float | None:
    """Return the y of the top (`way` -1) or bottom (1) that joins two sides, and ends with them."""
    em = surface.em
    low, high = sorted((end - way * 0.6 * em, end + way * _RADIUS * em))
    near = [
        rule
        for rule in surface.rules.horizontal_between(low, high)
        if rule.start < right.at and rule.end > left.at
    ]
    for rule in sorted(near, key=lambda rule: abs(rule.at - end)):
        level = [other for other in near if abs(other.at - rule.at) <= 2]
        start, stop = min(one.start for one in level), max(one.end for one in level)
        if start < left.at - _UNEVEN * em and not _has_neighbour(surface, left, -1):
            continue
        if stop > right.at + _UNEVEN * em and not _has_neighbour(surface, right, 1):
            continue
        spans = [(one.start, one.end) for one in level]
        corner = min(abs(rule.at - end) + 0.3 * em, 0.3 * (right.at - left.at))
        inner = left.at + corner, right.at - corner
        if _share(spans, *inner) < _DRAWN / 2:
            continue
        if _share(spans + _titles(surface, rule.at, *inner), *inner) >= _DRAWN:
            return rule.at
    edge = 0 if way < 0 else surface.box.height
    return edge if abs(end - edge) < 0.6 * em else None


def _has_neighbour(surface: Surface, side: Rule, way: int) -> bool:
    """Return whether the next card stands so close that the two seem to share their ends."""
    em = surface.em
    low, high = sorted((side.at + way * 2, side.at + way * _UNEVEN * em))
    inner = surface.rules.horizontal_between(side.start + em, side.end - em)
    return any(
        abs(other.start - side.start) + abs(other.end - side.end) < em
        for other in surface.rules.vertical_between(low, high)
    ) and not any(rule.covers(side.at - 2 * em, side.at + 2 * em) for rule in inner)


def _titles(surface: Surface, y: float, start: float, stop: float) -> list[tuple[float, float]]:
    """Return the spans of the texts that are set into a border at `y`."""
    em = surface.em
    texts = surface.texts_in(Box(start, y - 0.3 * em, stop, y + 0.3 * em))
    return [(box.x1 - em, box.x2 + em) for box in texts]


def _share(spans: list[tuple[float, float]], start: float, stop: float) -> float:
    """Return the share of an interval that the spans cover."""
    total, reached = 0.0, start
    for low, high in sorted(spans):
        total += max(min(high, stop) - max(low, reached), 0)
        reached = max(reached, high)
    return total / (stop - start)
