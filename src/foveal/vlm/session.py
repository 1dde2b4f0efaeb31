"""One request's use of the vision model, as the pipeline sees it."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PIL import Image

from foveal.deadline import Deadline
from foveal.geometry import whole_pixels
from foveal.schema.base import Checkpoint
from foveal.schema.evidence import Usage
from foveal.schema.page_reading import PageReading
from foveal.schema.request import Request
from foveal.schema.vlm_response import VlmResponse
from foveal.settings import Settings
from foveal.vlm.failure import require_service
from foveal.vlm.prompt_inputs import (
    MOST_CROPS,
    Exhibit,
    Measured,
    numbered_lines,
    numbered_structure,
)
from foveal.vlm.uploads import Copy, crop_line

if TYPE_CHECKING:
    from foveal.vlm.background import Background

# Raise it when the prompts change, or the way that replies are read.
_VERSION = 3
Decode = Callable[[], Image.Image]


def response_key(request: Request, settings: Settings, pages: Sequence[str]) -> str:
    """All that decides the model's reply. `pages` are the keys of the pages' own readings."""
    models = [request.model or settings.model, settings.body]
    models += [{"model": one.model, "body": one.body} for one in settings.fallbacks]
    question = request.instruction if request.mode != "ocr" else None
    asked = [_VERSION, pages, request.mode, question, settings.backend, settings.base_url, models]
    recipe = json.dumps(asked, sort_keys=True, default=str)
    return f"sight:{hashlib.sha256(recipe.encode()).hexdigest()}"


class VlmSession:
    """Call `before_reading` and `after_reading` for each page in turn, then `result`.

    The model is asked as soon as it has what it needs, while later pages are still being read.
    """

    def __init__(
        self, request: Request, settings: Settings, pages: int, deadline: Deadline
    ) -> None:
        self._request, self._settings, self._deadline = request, settings, deadline
        self._exhibits = [Exhibit() for _ in range(pages)]
        self._page = 0
        self._is_needed = False
        self._measured_at: float | None = None
        self._work: Background[VlmResponse] | None = None
        self._spent: Counter[str] = Counter()
        # A description does not lean on the text, so it need not wait for OCR.
        self._waits_for_text = request.mode != "describe"

    @property
    def usage(self) -> Usage:
        return Usage(**self._spent)

    def before_reading(self, decode: Decode) -> None:
        if self._request.mode != "ocr":
            self._start()
            exhibit = self._exhibits[self._page]
            exhibit.picture.set_result(Copy.of(decode()) if self._work else None)
            if not self._waits_for_text:
                exhibit.measured.set_result(Measured(text_is_missing=self._settings.ocr == "none"))

    def after_reading(self, reading: PageReading, decode: Decode) -> None:
        exhibit, lines = self._exhibits[self._page], numbered_lines(reading)
        structure = numbered_structure(reading)
        self._page += 1
        if not self._waits_for_text:
            return
        unsure = [line for line in lines if line.is_unsure][:MOST_CROPS]
        crops = {line.number: crop_line(decode(), whole_pixels(line.box)) for line in unsure}
        missing = bool(reading.unread) or (self._settings.ocr == "none" and not lines)
        if self._request.mode == "ocr":
            exhibit.picture.set_result(Copy.of(decode()) if missing else None)
            if missing or crops:
                self._start()
        exhibit.measured.set_result(Measured(lines, crops, missing, structure))

    def result(self, checkpoint: Checkpoint) -> VlmResponse | None:
        """None if the model was not needed. Raises `UnavailableError` if it failed."""
        self._measured_at = time.monotonic()
        if self._is_needed:
            require_service(self._settings)
        return self._work.result(checkpoint) if self._work else None

    def close(self) -> None:
        if self._work:
            self._work.stop()

    def _end(self) -> float:
        """Return when the model must have answered, on the clock of `time.monotonic`."""
        waiting_since = self._measured_at or time.monotonic()
        return min(self._deadline.end, waiting_since + self._deadline.model_seconds)

    def _start(self) -> None:
        self._is_needed = True
        if not self._work and self._settings.service_url and not self._settings.lacks_key:
            from foveal.vlm.background import Background

            self._work = Background(self._consult())

    async def _consult(self) -> VlmResponse:
        # Imported on the model's thread, so that OCR does not wait for it.
        from foveal.vlm.fallback import Consultation

        asking = Consultation(self._request, self._settings, self._exhibits, self._spent, self._end)
        return await asking.run()
