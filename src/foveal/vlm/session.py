"""Runs the vision model for one request, beside the reading of its pages."""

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
    Measurements,
    PromptInput,
    numbered_lines,
    numbered_structure,
)
from foveal.vlm.uploads import DownscaledImage, crop_line

if TYPE_CHECKING:
    from foveal.vlm.background import BackgroundTask

# Raise it when the prompts change, or the way that replies are read.
_VERSION = 4
Decode = Callable[[], Image.Image]


def response_key(request: Request, settings: Settings, pages: Sequence[str]) -> str:
    """Return the store's key for a response: a hash of all that decides the model's reply.

    `pages` are the keys of the pages' own readings.
    """
    models = [request.model or settings.model, settings.body]
    models += [{"model": one.model, "body": one.body} for one in settings.fallbacks]
    question = request.instruction if request.mode != "ocr" else None
    asked = [_VERSION, pages, request.mode, question, settings.backend, settings.base_url, models]
    recipe = json.dumps(asked, sort_keys=True, default=str)
    return f"sight:{hashlib.sha256(recipe.encode()).hexdigest()}"


class VlmSession:
    """One request's use of the vision model.

    Call `before_reading` and `after_reading` for each page in turn, then `result`.

    The model is asked as soon as it has what it needs, while later pages are still being read.
    """

    def __init__(
        self, request: Request, settings: Settings, pages: int, deadline: Deadline
    ) -> None:
        self._request, self._settings, self._deadline = request, settings, deadline
        self._prompt_inputs = [PromptInput() for _ in range(pages)]
        self._page = 0
        self._is_needed = False
        self._measured_at: float | None = None
        self._work: BackgroundTask[VlmResponse] | None = None
        self._spent: Counter[str] = Counter()
        # A description does not lean on the text, so it need not wait for OCR.
        self._waits_for_text = request.mode != "describe"

    @property
    def usage(self) -> Usage:
        return Usage(**self._spent)

    def before_reading(self, decode: Decode, seconds: float | None = None) -> None:
        """Hand over the next page's image, and start the model if the mode always needs it."""
        if self._request.mode != "ocr":
            self._start()
            prompt_input = self._prompt_inputs[self._page]
            image = DownscaledImage.of(decode(), seconds) if self._work else None
            prompt_input.picture.set_result(image)
            if not self._waits_for_text:
                prompt_input.measured.set_result(
                    Measurements(text_is_missing=self._settings.ocr == "none")
                )

    def after_reading(self, reading: PageReading, decode: Decode) -> None:
        """Hand over what was measured on the page. In mode ocr, start the model if needed."""
        prompt_input, lines = self._prompt_inputs[self._page], numbered_lines(reading)
        structure = numbered_structure(reading)
        self._page += 1
        if not self._waits_for_text:
            return
        unsure = [line for line in lines if line.is_unsure][:MOST_CROPS]
        crops = {line.number: crop_line(decode(), whole_pixels(line.box)) for line in unsure}
        missing = bool(reading.unread) or (self._settings.ocr == "none" and not lines)
        if self._request.mode == "ocr":
            prompt_input.picture.set_result(DownscaledImage.of(decode()) if missing else None)
            if missing or crops:
                self._start()
        prompt_input.measured.set_result(
            Measurements(lines, crops, missing, structure, reading.panes)
        )

    def result(self, checkpoint: Checkpoint) -> VlmResponse | None:
        """Wait for the response, or return None if the model was not needed.

        Raises `UnavailableError` if it failed.
        """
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
            from foveal.vlm.background import BackgroundTask

            self._work = BackgroundTask(self._ask_models())

    async def _ask_models(self) -> VlmResponse:
        # Imported on the model's thread, so that OCR does not wait for it.
        from foveal.vlm.fallback import FallbackChain

        chain = FallbackChain(
            self._request, self._settings, self._prompt_inputs, self._spent, self._end
        )
        return await chain.run()
