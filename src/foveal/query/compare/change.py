"""The record of one change, in the coordinates of the shared canvas."""

from collections.abc import Sequence
from dataclasses import dataclass

from foveal.query.compare.pair import ImagePair
from foveal.query.compare.side import TextSegment
from foveal.schema.base import Box, Change, Confidence, weakest
from foveal.schema.elements import Difference


@dataclass(frozen=True)
class DetectedChange:
    """A change with the sentence that describes it."""

    change: Change
    box: Box
    """In the first picture for a removal, and in the second otherwise."""
    sentence: str
    before: str | None = None
    after: str | None = None
    confidence: Confidence = "medium"
    is_state: bool = False
    """Whether `before` and `after` are the states of a control."""

    def to_difference(self, pair: ImagePair) -> Difference:
        """Return it as an element, boxed in the pixels of its own picture."""
        side = pair.old if self.change == "removed" else pair.new
        return Difference(
            change=self.change,
            text=self.sentence[0].upper() + self.sentence[1:],
            before=self.before,
            after=self.after,
            confidence=self.confidence,
            box=Box(*side.in_picture(self.box)),
        )


def confidence_in(lines: Sequence[TextSegment]) -> Confidence:
    """Return the confidence of a sentence that quotes these lines: that of the weakest."""
    return weakest(line.confidence for line in lines)
