"""Measures of marks: those found, those that are real, and plain lines left unmarked."""

from collections.abc import Iterator, Sequence

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.matching import box_of, centre, fold, holds, in_full_view, place
from corpus.labels import Labels, Line
from foveal import Observation

MEASURES = ("marks_found", "marks_real", "plain_unmarked")

_STATES = {"selected", "disabled", "added", "removed", "struck", "squiggle", "pointed"}
_COLOURS = {"red": "red", "green": "green", "yellow": "yellow", "orange": "yellow"}
# A colour is not told where a state or a change says what it means.
_EXPLAINING = {"selected", "added", "removed"}


def judge(labels: Labels, observations: Sequence[Observation]) -> Iterator[Case]:
    """Judge each line by the marks of the pieces on it.

    The labels have the colours of ink and not of fills, so a colour is owed but never false.
    """
    marked = [seen for seen in observations if seen.kind == "text" and seen.marks]
    for line in filter(in_full_view, labels.lines):
        subject, told = f"{line.text!r} {place(line.box)}", _told(line, marked)
        instead = f"marked {', '.join(sorted(told))}" if told else "not marked"
        wanted = {mark.mark for mark in line.marks}
        # A diff's change is told on its code, and not again on the numbers in its gutter.
        owed = wanted - {"added", "removed"} if line.text.strip().isdigit() else wanted
        for name in sorted(owed & _STATES):
            yield Case("marks_found", name in told, f"{name} {subject}", instead)
        for name in sorted({_COLOURS[one] for one in wanted & _COLOURS.keys()}):
            yield Case(
                "marks_found", bool(told & {name, *_EXPLAINING}), f"{name} {subject}", instead
            )
        for name in sorted(told & _STATES):
            is_coloured = name in ("added", "removed") and bool(wanted & _COLOURS.keys())
            yield Case("marks_real", name in wanted or is_coloured, f"{name} {subject}")
        if not wanted:
            yield Case("plain_unmarked", not told & _STATES, subject, instead)


def _told(line: Line, marked: Sequence[Observation]) -> set[str]:
    """The marks of the pieces in the line's place, on words that it has or is a part of."""
    text = fold(line.text)
    return {
        mark.mark
        for seen in marked
        if holds(line.box, centre(box_of(seen)), 2) or holds(box_of(seen), centre(line.box))
        for mark in seen.marks or ()
        if mark.text == seen.text or fold(mark.text) in text or text in fold(mark.text)
    }
