"""The interface of a video or an animation, and which of its frames are looked at."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SAMPLE_SECONDS = 0.1
_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class Sample:
    """A frame in RGB, with its number from 1, and the seconds at which it starts and ends."""

    number: int
    time: float
    end: float
    pixels: "NDArray[np.uint8]"


@runtime_checkable
class Recording(Protocol):
    """A `Document` whose pages are frames in time."""

    page_count: int

    def samples(self) -> Iterator[Sample]:
        """Decode the frames in turn, and yield those that `is_sampled`, the first and the last."""


def is_sampled(time: float, end: float) -> bool:
    """Whether a frame is on show at a multiple of `SAMPLE_SECONDS`, whatever the frame rate."""
    return math.ceil(time / SAMPLE_SECONDS - _ROUNDING) < end / SAMPLE_SECONDS - _ROUNDING
