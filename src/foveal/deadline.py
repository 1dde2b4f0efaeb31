"""The time that a request may take."""

import math
import time
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Deadline:
    """Two that allow the same time are equal, whenever each began."""

    seconds: float
    model_seconds: float = math.inf
    """How long a vision model is waited for, once the pages are measured."""
    start: float = field(default_factory=time.monotonic, compare=False)

    @property
    def end(self) -> float:
        """On the clock of `time.monotonic`."""
        return self.start + self.seconds

    @property
    def has_passed(self) -> bool:
        return time.monotonic() > self.end
