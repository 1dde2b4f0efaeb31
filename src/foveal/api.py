"""The Python interface, which every bridge calls too."""

import threading
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict, Unpack

from PIL import Image
from pydantic import ValidationError

from foveal import pipeline
from foveal.deadline import Deadline
from foveal.errors import CancelledError, LimitError, UsageError
from foveal.images.limits import too_many_pictures
from foveal.result import Result
from foveal.schema.base import Checkpoint, Progress
from foveal.schema.evidence import ImageInfo
from foveal.schema.request import MAX_IMAGES, Detail, Mode, Request
from foveal.settings import Settings, load_settings
from foveal.store import open_store

Reference = str | PathLike[str] | bytes | Image.Image | Mapping[str, Any]
References = Reference | Sequence[Reference]


class RequestFields(TypedDict, total=False):
    """The fields of `Request` beside `images`. None stands for the default."""

    instruction: str | None
    mode: Mode | None
    detail: Detail | None
    region: Sequence[float] | None
    pages: Sequence[int] | None
    model: str | None
    max_objects: int | None
    budget: int | None
    lines: Sequence[int] | None


class Foveal:
    """Reads images under one set of settings. Threads may share it."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings()
        self.store = open_store(self.settings)

    def analyze(self, images: References, **fields: Unpack[RequestFields]) -> Result:
        """Read one image or several, and return the evidence."""
        return self.run(make_request(images, **fields))

    async def analyze_async(self, images: References, **fields: Unpack[RequestFields]) -> Result:
        """Run `analyze` in a thread. Cancelling the task stops the work."""
        import asyncio

        request, given_up = make_request(images, **fields), threading.Event()

        def checkpoint() -> None:
            if given_up.is_set():
                raise CancelledError("The request was cancelled.")

        try:
            return await asyncio.to_thread(self.run, request, checkpoint)
        finally:
            given_up.set()

    def run(
        self,
        request: Request,
        checkpoint: Checkpoint = lambda: None,
        *,
        deadline: Deadline | None = None,
        progress: Progress = lambda _: None,
        on_measured: pipeline.OnMeasured | None = None,
    ) -> Result:
        """Answer a request, by `deadline` or else within the `timeout` setting.

        `checkpoint` is called often, and may raise to stop the work. `progress` is told what
        share of a recording has been read. `on_measured` is given what was measured, before a
        vision model is awaited.
        """
        deadline = deadline or Deadline(self.settings.timeout)
        return pipeline.run(
            request, self.settings, self.store, checkpoint, deadline, progress, on_measured
        )

    def picture(self, image: ImageInfo, references: References = ()) -> Image.Image:
        """Return the upright pixels that the boxes of this image or page refer to.

        They come from the store, or where it could not keep them, from the request's `references`.
        """
        return pipeline.redraw(image, _listed(references), self.settings, self.store)


def analyze(images: References, **fields: Unpack[RequestFields]) -> Result:
    """Read one image or several, with settings from the environment and the config file.

    >>> foveal.analyze("shot.png", instruction="What failed?").to_context()
    """
    return Foveal().analyze(images, **fields)


async def analyze_async(images: References, **fields: Unpack[RequestFields]) -> Result:
    """Run `analyze` without blocking the event loop. Cancelling the task stops the work."""
    return await Foveal().analyze_async(images, **fields)


def make_request(images: object, **fields: object) -> Request:
    """Build a validated request from one reference or a list. A field of None takes its default."""
    references = _listed(images)
    if not references:
        raise UsageError("No image was given. Give a path, a URL or the image's bytes.")
    if len(references) > MAX_IMAGES:
        raise too_many_pictures(len(references))
    given = {name: value for name, value in fields.items() if value is not None}
    try:
        return Request.model_validate({"images": references, **given})
    except ValidationError as error:
        raise _explained(error) from None


def _listed(images: object) -> list[object]:
    is_one = isinstance(images, str | bytes | bytearray | memoryview)
    return list(images) if isinstance(images, Sequence) and not is_one else [images]


def _explained(error: ValidationError) -> UsageError | LimitError:
    sentences = []
    for fault in error.errors():
        name = fault["loc"][0]
        if fault["type"] == "too_long" and name == "pages":
            return too_many_pictures(fault["ctx"]["actual_length"] or MAX_IMAGES + 1)
        if fault["type"] == "extra_forbidden":
            sentences.append(f"There is no field {name}. Use {', '.join(Request.model_fields)}.")
        else:
            sentences.append(f"Invalid {name}: {fault['msg'].removeprefix('Value error, ')}.")
    return UsageError(" ".join(dict.fromkeys(sentences)))
