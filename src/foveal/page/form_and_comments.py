"""Ties a PDF's comments and tick boxes to the words that they belong to."""

from collections.abc import Sequence

from foveal.geometry import are_level, covered, enclosing, gap, holds, intersection
from foveal.images.picture import PdfComment, Picture, TickBox
from foveal.schema.base import Box
from foveal.schema.elements import AnyElement, Comment, Control, TextLine

# In line heights.
_FARTHEST_NOTE, _FARTHEST_LABEL = 3, 2.5
_SIDEWAYS_WEIGHT = 0.1
"""A note in the margin is far from its line, but level with it."""
_LEFT_WEIGHT = 1.5
"""A label more often follows its box."""


def attach_to_text(picture: Picture, lines: Sequence[TextLine]) -> list[AnyElement]:
    """Return the picture's tick boxes and comments as elements. The lines must have their words."""
    return [
        *(_control(tick, lines) for tick in picture.ticks),
        *(_comment(comment, lines) for comment in picture.comments),
    ]


def _control(tick: TickBox, lines: Sequence[TextLine]) -> Control:
    def distance(line: TextLine) -> float:
        return gap(tick.box, line.box) * (_LEFT_WEIGHT if line.box.x2 < tick.box.x2 else 1)

    level = [x for x in lines if are_level(tick.box, x.box) and covered(x.box, tick.box) < 0.5]
    label = min(level, key=distance, default=None)
    is_near = label and gap(tick.box, label.box) < _FARTHEST_LABEL * label.box.height
    return Control(
        text=label.text if label and is_near else "",
        confidence="high" if tick.is_field else "medium",
        source="pdf" if tick.is_field else "pixels",
        box=tick.box,
        role=tick.role,
        checked=tick.checked,
    )


def _comment(comment: PdfComment, lines: Sequence[TextLine]) -> Comment:
    marked = [
        word
        for line in lines
        for word in line.words or [line]
        if any(holds(area, *word.box.centre) for area in comment.covers)
    ]
    box = enclosing(comment.covers or [comment.box])
    if not marked and (line := _nearest(box, lines)):
        marked = [line]
    words = comment.words or " ".join(word.text for word in marked)
    # A note that is typed on the page is its own nearest line.
    is_its_own = not comment.covers and words in comment.text
    return Comment(
        text=comment.text,
        confidence="high",
        box=box,
        author=comment.author or None,
        attached_to=words if words and not is_its_own else None,
    )


def _nearest(note: Box, lines: Sequence[TextLine]) -> TextLine | None:
    def distance(line: TextLine) -> float:
        sideways = max(-intersection(note, line.box).width, 0)
        return abs(line.box.centre[1] - note.centre[1]) + _SIDEWAYS_WEIGHT * sideways

    near = [x for x in lines if distance(x) < _FARTHEST_NOTE * x.box.height + note.height / 2]
    return min(near, key=distance, default=None)
