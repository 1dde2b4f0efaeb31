"""Matches the lines of two pictures, and describes changes of text."""

from collections.abc import Sequence

from foveal.geometry import enclosing, grown, linked
from foveal.query.compare.change import DetectedChange, confidence_in
from foveal.query.compare.naming import (
    control_around,
    control_at,
    describe_position,
    name_control,
    quote,
    quote_both,
)
from foveal.query.compare.pair import ImagePair
from foveal.query.compare.side import PlacedControl, TextSegment, core, joined
from foveal.schema.base import Box

Rewording = tuple[list[TextSegment], list[TextSegment]]


def pair_lines(
    pair: ImagePair, old: Sequence[TextSegment], new: Sequence[TextSegment]
) -> list[Rewording]:
    """Group the lines that share a place. OCR may split a text in only one of the pictures."""
    groups = linked([grown(core(line.box), 1) for line in (*old, *new)], 8 * pair.text_height)
    return [
        (
            [old[i] for i in group if i < len(old)],
            [new[i - len(old)] for i in group if i >= len(old)],
        )
        for group in groups
    ]


def text_change(
    pair: ImagePair, old: Sequence[TextSegment], new: Sequence[TextSegment]
) -> DetectedChange:
    """Return the change from the `old` lines to the `new`, naming their field if they have one."""
    before, after = joined(old), joined(new)
    box = enclosing(line.box for line in new or old)
    control = field_at(pair, new[-1].box if new else box)
    field = control and name_control(pair.new, control)
    if control and (was_there := control_at(pair.old, control.box)):
        # OCR runs a field's label and border into its text.
        values = was_there.element.value or "", control.element.value or ""
        if values[0] != values[1] and values[0] in before and values[1] in after:
            before, after = values
    subject = f"the text in {field}" if field else "the text"
    if not field and not any(map(str.isalpha, after)):
        subject += describe_position(pair.new, box)  # A bare number does not say which it is.
    if before and after:
        was, now = quote_both(before, after)
        sentence = f"{subject} changed from {was} to {now}."
    elif after:
        sentence = f"{field} was empty and now reads {quote(after)}."
    else:
        sentence = f"{field} read {quote(before)} and is now empty."
    return DetectedChange("text", box, sentence, before, after, confidence_in([*old, *new]))


def field_at(pair: ImagePair, box: Box) -> PlacedControl | None:
    """Return the field or dropdown that shows the text in a box."""
    control = control_around(pair.new, box)
    return control if control and control.element.role in ("input", "select") else None
