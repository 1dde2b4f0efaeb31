"""Finds frames: the outlines and fills of cards, dialogs and windows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from foveal.geometry import iou
from foveal.imaging.rules import Rule
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

# In ems.
_NARROWEST, _LOWEST = 3.0, 1.6
_UNEVEN = 0.8
"""How far the ends of two sides may differ."""
_RADIUS = 1.6
_DRAWN = 0.85
"""The share of a top or bottom that must show."""
_PARTNERS_TRIED = 24


def find_frames(surface: Surface) -> list[Box]:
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
            top = _closing(surface, left, right, min(left.start, right.start), -1)
            bottom = top is not None and _closing(surface, left, right, max(left.end, right.end), 1)
            if top is not None and bottom and bottom - top < surface.box.height:
                found.append(Box(left.at, top, right.at, bottom))
                break
    frames: list[Box] = []
    for box in sorted(found, key=lambda box: -box.area):
        if not any(iou(box, other) > 0.85 for other in frames[-_PARTNERS_TRIED:]):
            frames.append(box)
    return frames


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
        if start < left.at - _UNEVEN * em or stop > right.at + _UNEVEN * em:
            continue
        spans = [(one.start, one.end) for one in level] + list(_titles(surface, rule.at))
        corner = min(abs(rule.at - end) + 0.3 * em, 0.3 * (right.at - left.at))
        if _share(spans, left.at + corner, right.at - corner) >= _DRAWN:
            return rule.at
    edge = 0 if way < 0 else surface.box.height
    return edge if abs(end - edge) < 0.6 * em else None


def _titles(surface: Surface, y: float) -> Iterator[tuple[float, float]]:
    """Yield the spans of the texts that are set into a border at `y`."""
    for box in surface.texts:
        if box.y1 + 0.25 * box.height < y < box.y2 - 0.25 * box.height:
            yield box.x1 - surface.em, box.x2 + surface.em


def _share(spans: list[tuple[float, float]], start: float, stop: float) -> float:
    """Return the share of an interval that the spans cover."""
    total, reached = 0.0, start
    for low, high in sorted(spans):
        total += max(min(high, stop) - max(low, reached), 0)
        reached = max(reached, high)
    return total / (stop - start)
