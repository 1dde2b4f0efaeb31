"""A change on the shared canvas, before it is placed in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from foveal.evidence import Box, Change, Confidence, Observation, weakest
from foveal.readers.pixels.compare.pair import Pair
from foveal.readers.pixels.compare.side import Line


@dataclass(frozen=True)
class Finding:
    change: Change
    box: Box
    """In the first picture for a removal, and in the second otherwise."""
    sentence: str
    before: str | None = None
    after: str | None = None
    confidence: Confidence = "medium"
    is_a_state: bool = False
    """Whether `before` and `after` are the states of a control."""

    def observed(self, pair: Pair) -> Observation:
        side = pair.old if self.change == "removed" else pair.new
        return Observation(
            kind="change",
            change=self.change,
            text=self.sentence[0].upper() + self.sentence[1:],
            before=self.before,
            after=self.after,
            confidence=self.confidence,
            source="pixels",
            pixel_box=side.in_picture(self.box),
        )


def confidence_in(lines: Sequence[Line]) -> Confidence:
    """A sentence is as safe to copy as the least safe line that it quotes."""
    return weakest(line.confidence for line in lines)
