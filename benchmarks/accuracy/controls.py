"""Measures of controls: found with the right role, their state, and their fill."""

from collections.abc import Iterator, Sequence

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.matching import (
    box_of,
    centre,
    found_and_real,
    holds,
    in_full_view,
    pair,
    place,
)
from corpus.labels import Control, Labels
from foveal import Observation

# Scored apart, or a page's many links would hide the loss of its few checkboxes.
_FAMILIES = {
    "buttons": ("button",),
    "fields": ("input", "select"),
    "ticks": ("checkbox", "radio", "toggle"),
    "links": ("link", "tab"),
}
_JPEG_SLACK = 6
"""Levels of one channel. JPEG does not hold a colour exactly."""

MEASURES = (
    *(f"{family}_{side}" for family in _FAMILIES for side in ("found", "real")),
    "tick_state",
    "fill",
)


def judge(labels: Labels, observations: Sequence[Observation]) -> Iterator[Case]:
    slack = 0 if labels.image.endswith(".png") else _JPEG_SLACK
    for family, roles in _FAMILIES.items():
        wanted = [control for control in labels.controls if control.role in roles]
        found = [seen for seen in observations if seen.role in roles]
        pairs = pair(wanted, found, _is_same)
        subjects = [f"{c.role} {c.label!r} {place(c.box)}" for c in wanted]
        reported = [f"{seen.role} {seen.text!r} {place(box_of(seen))}" for seen in found]
        spared = {index for index, control in enumerate(wanted) if not _is_owed(control)}
        yield from found_and_real(family, subjects, reported, pairs, spared)

        for index, other in pairs.items():
            if index in spared:
                continue
            control, seen, subject = wanted[index], found[other], subjects[index]
            if family == "ticks":
                is_right = seen.checked == control.checked
                yield Case("tick_state", is_right, subject, f"read as checked={seen.checked}")
            elif family != "links" and (fill := control.style.fill):
                is_right = seen.fill is not None and colour_distance(seen.fill, fill) <= slack
                yield Case("fill", is_right, f"{fill} of {subject}", f"read {seen.fill}")


def colour_distance(a: str, b: str) -> int:
    """The largest difference in one channel of two `#rrggbb` colours."""
    return max(abs(x - y) for x, y in zip(bytes.fromhex(a[1:]), bytes.fromhex(b[1:]), strict=True))


def _is_owed(control: Control) -> bool:
    # A button with no words and no frame has the role `icon` in the evidence, and is scored there.
    is_icon = not (control.label or control.style.fill or control.style.border)
    return in_full_view(control) and not (control.role == "button" and is_icon)


def _is_same(control: Control, seen: Observation) -> bool:
    # Not IoU: the DOM's box of a link is often a whole row, of which only the words have ink.
    return seen.role == control.role and holds(control.box, centre(box_of(seen)), 2)
