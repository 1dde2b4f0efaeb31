"""Changes of text: which line became which."""

from collections.abc import Sequence

from foveal.geometry import enclosing, grown, linked
from foveal.query.compare.finding import Finding, confidence_in
from foveal.query.compare.naming import (
    control_around,
    control_at,
    name_control,
    quote,
    quote_both,
    whereabouts,
)
from foveal.query.compare.pair import Pair
from foveal.query.compare.side import Control, Line, core, joined
from foveal.schema.base import Box

Rewording = tuple[list[Line], list[Line]]


def pair_lines(pair: Pair, old: Sequence[Line], new: Sequence[Line]) -> list[Rewording]:
    """The lines that share a place. OCR may split in one picture what it joins in the other."""
    groups = linked([grown(core(line.box), 1) for line in (*old, *new)], 8 * pair.unit)
    return [
        (
            [old[i] for i in group if i < len(old)],
            [new[i - len(old)] for i in group if i >= len(old)],
        )
        for group in groups
    ]


def reworded(pair: Pair, old: Sequence[Line], new: Sequence[Line]) -> Finding:
    before, after = joined(old), joined(new)
    box = enclosing(line.box for line in new or old)
    control = field_at(pair, new[-1].box if new else box)
    field = control and name_control(pair.new, control)
    if control and (was_there := control_at(pair.old, control.box)):
        # OCR runs a field's label and border into its text.
        values = was_there.seen.value or "", control.seen.value or ""
        if values[0] != values[1] and values[0] in before and values[1] in after:
            before, after = values
    subject = f"the text in {field}" if field else "the text"
    if not field and not any(map(str.isalpha, after)):
        subject += whereabouts(pair.new, box)  # A bare number does not say which it is.
    if before and after:
        was, now = quote_both(before, after)
        sentence = f"{subject} changed from {was} to {now}."
    elif after:
        sentence = f"{field} was empty and now reads {quote(after)}."
    else:
        sentence = f"{field} read {quote(before)} and is now empty."
    return Finding("text", box, sentence, before, after, confidence_in([*old, *new]))


def field_at(pair: Pair, box: Box) -> Control | None:
    """The field or dropdown that shows the text in a box."""
    control = control_around(pair.new, box)
    return control if control and control.seen.role in ("input", "select") else None
