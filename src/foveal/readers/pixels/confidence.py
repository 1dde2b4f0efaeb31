"""The confidence of something that is made of several readings."""

from collections.abc import Iterable

from foveal.evidence import Confidence

_WEAKEST_FIRST: tuple[Confidence, ...] = ("low", "medium", "high")


def weakest(confidences: Iterable[Confidence]) -> Confidence:
    """Medium, if there are none."""
    return min(confidences, key=_WEAKEST_FIRST.index, default="medium")
