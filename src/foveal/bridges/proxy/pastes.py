"""Reads one attachment of a request into the text that takes its place."""

import asyncio
import re

from foveal.api import make_request
from foveal.bridges.serving import deadlines
from foveal.bridges.serving.queue import BusyError, NotReadyError
from foveal.bridges.serving.service import Service
from foveal.bridges.wording import names_for_paste, reword_result
from foveal.errors import FovealError, ImageNotFoundError
from foveal.images.resolve import Original, Resolver
from foveal.render.unread import describe_unread
from foveal.result import Result
from foveal.store import Store

LINK = re.compile(r"https?://", re.IGNORECASE)
_FOREIGN_URL = re.compile(r"(?!data:)[a-z][a-z0-9+.-]{0,20}:", re.IGNORECASE)
# Every host that was tried waits longer than this for the first byte of an answer.
_HOST_SECONDS = 120
_LEAST_SECONDS = 10


async def describe(
    service: Service, source: str | None, waited: float, refusal: FovealError | None = None
) -> str:
    """Return the attachment's context, or a note that says why it has none."""
    inline = None
    try:
        if source is None or not LINK.match(source):
            inline = await asyncio.to_thread(unpack, source, service.store)
        if refusal:
            raise refusal
        result = await _read(service, inline.data if inline else source, waited)
    except NotReadyError:
        raise
    except FovealError as error:
        if error.partial is None:
            if inline:  # So that a tool call can try again.
                await asyncio.to_thread(service.store.keep_image, inline.sha256, inline.data)
            return describe_unread(error, inline.sha256 if inline else None)
        result = reword_result(error.partial, names_for_paste(error, {}))
    return await asyncio.to_thread(result.to_context, tool="vision_analyze")


def unpack(source: str | None, store: Store) -> Original:
    """Decode inline data. Never a path: a request must not bring our files to the upstream."""
    if source is None or _FOREIGN_URL.match(source):
        raise ImageNotFoundError(
            "The request names a file but does not hold it. "
            "Attach the image itself, or give an http(s) URL."
        )
    return Resolver((), store.find_image).resolve({"type": "base64", "data": source})


async def _read(service: Service, image: object, waited: float) -> Result:
    # Whole seconds, so that requests that bring the same image at once share one reading.
    host_seconds = max(_HOST_SECONDS - int(waited), _LEAST_SECONDS)
    deadline = deadlines.for_paste(service.settings, host_seconds, waited)
    while True:
        try:
            return await service.analyze(make_request(image), deadline)
        except NotReadyError:
            raise
        except BusyError as error:  # A note would stay in the history for good.
            await asyncio.sleep(error.retry_after)
