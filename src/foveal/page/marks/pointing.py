"""Finds the words that the sender points at, with an outline, an arrow or a marker."""

from collections.abc import Iterator, Sequence

from foveal.geometry import are_level, distance, grown
from foveal.imaging.colour import chroma
from foveal.page.marks.annotations import Annotation
from foveal.page.marks.layout import Layout
from foveal.page.marks.words import Phrase, StyledWord

_MARKER_CHROMA, _MARKER_LEVEL, _MARKER_TOLERANCE = 75, 225, 30
_MOST_MARKED = 8
# In line heights: how far a marker's stroke overshoots the text. A cell or a note has more room.
_OVERSHOOT_ACROSS, _OVERSHOOT_DOWN = 1.0, 0.4


def pointed_words(layout: Layout, annotations: Sequence[Annotation]) -> Iterator[StyledWord]:
    """Yield the words that the annotations mean, and those that a yellow marker went over."""
    for annotation in annotations:
        near = layout.near(grown(annotation.box, 1))
        if tip := annotation.tip:
            labels = [phrase for phrase in near if phrase.is_label or phrase.text.isdigit()]
            if labels:
                yield from min(labels, key=lambda phrase: distance(phrase.box, *tip)).words
        else:
            yield from _enclosed(annotation, near)
    yellow = [phrase for phrase in layout.wordy if _is_marker_yellow(phrase)]
    if len(yellow) <= _MOST_MARKED:
        yield from (word for phrase in yellow if _hugs(layout, phrase) for word in phrase.words)


def _enclosed(outline: Annotation, near: Sequence[Phrase]) -> list[StyledWord]:
    """Return the words in an outline. One that is around a single row may graze the next ones."""
    held = {word: phrase.box for phrase in near for word in phrase.words if outline.holds(word.box)}
    clear = [w for w, box in held.items() if outline.box.y1 < box.y1 and box.y2 < outline.box.y2]
    is_one_row = clear and all(are_level(held[clear[0]], held[word]) for word in clear)
    return [word for word in held if not is_one_row or are_level(held[clear[0]], held[word])]


def _is_marker_yellow(phrase: Phrase) -> bool:
    red, green, _ = phrase.fill
    return min(red, green) > _MARKER_LEVEL and chroma(phrase.fill) > _MARKER_CHROMA


def _hugs(layout: Layout, phrase: Phrase) -> bool:
    patch, box = layout.patch(phrase, _MARKER_TOLERANCE), phrase.box
    across = max(box.x1 - patch.x1, patch.x2 - box.x2)
    down = min(box.y1 - patch.y1, patch.y2 - box.y2)
    return across < _OVERSHOOT_ACROSS * phrase.height and down < _OVERSHOOT_DOWN * phrase.height
