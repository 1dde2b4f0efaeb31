"""A change on the shared canvas, before it is placed in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from foveal.query.compare.pair import Pair
from foveal.query.compare.side import Line
from foveal.schema.base import Box, Change, Confidence, weakest
from foveal.schema.elements import Difference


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

    def observed(self, pair: Pair) -> Difference:
        side = pair.old if self.change == "removed" else pair.new
        return Difference(
            change=self.change,
            text=self.sentence[0].upper() + self.sentence[1:],
            before=self.before,
            after=self.after,
            confidence=self.confidence,
            box=Box(*side.in_picture(self.box)),
        )


def confidence_in(lines: Sequence[Line]) -> Confidence:
    """A sentence is as safe to copy as the least safe line that it quotes."""
    return weakest(line.confidence for line in lines)
