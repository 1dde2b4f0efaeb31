"""Keeps a fault in one extractor or query from costing the rest of a request."""

import logging
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from foveal.errors import FovealError
from foveal.schema.base import Checkpoint
from foveal.schema.elements import Extraction

Outcome = TypeVar("Outcome")
_log = logging.getLogger(__name__)


class Isolation:
    """Runs steps that may fail. Give them `checkpoint`, so that a stop is not taken for a fault."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._is_stopping = False

    def checkpoint(self) -> None:
        """Call the request's checkpoint, which may raise any exception to stop the work."""
        try:
            self._checkpoint()
        except Exception:
            self._is_stopping = True
            raise

    def attempt(self, loss: str, step: Callable[[], Outcome]) -> Outcome | Extraction:
        """Return the step's outcome, or if it fails an uncertainty that begins with `loss`."""
        try:
            return step()
        except Exception as error:
            if self._is_stopping or isinstance(error, FovealError):
                raise
            # The exception's own message may quote the image's text.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}"
            _log.warning("%s: %s.", loss, fault)
            note = f"{loss}, through a fault in Foveal ({fault}). Try a region, and report this."
            return Extraction(uncertainties=[note], provisional=True)
