"""Scores the candidates for "the X icon": by shape, then by a caption, then the words alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foveal.geometry import covered, gap
from foveal.query.locate.candidates import Candidate, Index
from foveal.query.locate.query import Query
from foveal.query.locate.text_similarity import SAME
from foveal.schema.base import Box
from foveal.schema.elements import BoxedElement

# The scores of an icon that fits not at all and fully. Both are above that of the bare words.
_DOUBTFUL, _SURE = 0.7, 1.0
_ONLY_WORDS = 0.68
# What a caption adds to an icon's fit, if it is the label or only holds it.
_CAPTIONED, _MENTIONED = 0.5, 0.25
_REACH = 1.6
"""How far a caption may stand from its icon, in heights of a line."""
_MOST_CAPTIONS = 12


def icons_first(index: Index, query: Query, named: Sequence[Candidate]) -> Iterator[Candidate]:
    """Yield the candidates for a query that asks for an icon, given all that match its label."""
    by_shape = index.icons_like(query.label)
    drawn = {one.element: one for one in named if one.role == "icon" or one.element in by_shape}
    words = sorted((one for one in named if one.element not in drawn), key=lambda one: -one.score)
    icons = [control for control in index.controls if control.role == "icon"]
    captioned: dict[BoxedElement, float] = {}
    for caption in words[:_MOST_CAPTIONS]:
        if icon := _icon_by(caption.box, icons, index.line_height):
            weight = _CAPTIONED if caption.similarity >= SAME else _MENTIONED
            captioned.setdefault(icon, weight)
    for icon in drawn | captioned:
        similarity = drawn[icon].similarity if icon in drawn else 0
        # An icon that matches by no shape does so by a label of its own.
        shape = by_shape.get(icon, similarity)
        fit = 1 - (1 - shape) * (1 - captioned.get(icon, 0))
        similarity = max(similarity, SAME if captioned.get(icon) == _CAPTIONED else 0)
        yield Candidate(icon, similarity, _DOUBTFUL + (_SURE - _DOUBTFUL) * fit)
    yield from (replace(one, score=one.score * _ONLY_WORDS) for one in words)


def _icon_by(caption: Box, icons: Sequence[BoxedElement], unit: float) -> BoxedElement | None:
    """Return the icon that a text names: the nearest one before it, above it or within its box."""

    def belongs(box: Box) -> bool:
        x, y = box.centre
        is_before = caption.y1 <= y <= caption.y2 and x < caption.x1 + unit
        is_above = y < caption.y1 and abs(x - caption.centre[0]) < unit
        is_near = gap(box, caption) < _REACH * unit
        return covered(box, caption) > 0.5 or (is_near and (is_before or is_above))

    near = [icon for icon in icons if belongs(icon.box)]
    return min(near, key=lambda icon: gap(icon.box, caption), default=None)
