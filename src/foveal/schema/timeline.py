"""What is measured of a recording, as the store keeps it."""

from collections.abc import Sequence

from foveal.schema.base import Box, Confidence, Record
from foveal.schema.evidence import EventKind


class TimedChange(Record):
    """An `Event` before it is placed in the evidence. Its box is in the picture that was read."""

    event: EventKind
    time: float
    until: float | None = None
    text: str
    before: str | None = None
    count: int | None = None
    confidence: Confidence
    box: Box
    frame: int
    frame_time: float


class Timeline(Record):
    events: Sequence[TimedChange]
    uncertainties: Sequence[str]
    last_frame: int
    last_time: float
    duration: float
    has_changed: bool
    """Whether more has happened than a pointer, a caret or noise."""
    unfinished: bool = False
    """Whether time ran out at `last_frame`."""
