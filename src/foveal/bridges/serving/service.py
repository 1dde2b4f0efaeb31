"""Runs requests through a work queue, for the bridges that stay running."""

import asyncio
import hashlib
import io
import time
from collections.abc import Sequence

from foveal import errors
from foveal.api import Foveal
from foveal.bridges.serving.metrics import Metrics
from foveal.bridges.serving.queue import WorkQueue
from foveal.bridges.serving.replies import reportable
from foveal.deadline import Deadline
from foveal.images.resolve import fingerprint
from foveal.images.stored import stored_picture
from foveal.pipeline import OnMeasured
from foveal.result import Result
from foveal.schema.base import Checkpoint, Progress
from foveal.schema.request import Request
from foveal.settings import Settings, load_settings
from foveal.store import Store

WORKERS = 4
QUEUE_PLACES = 16


class Service:
    """An asynchronous, queued interface to `Foveal`.

    Its coroutines fail only with `FovealError`, and cancelling one stops its work.
    """

    def __init__(
        self, flags: dict[str, object], workers: int = WORKERS, places: int = QUEUE_PLACES
    ) -> None:
        """Load the settings, under the `flags` that were given on the command line."""
        self._flags = flags
        self.queue = WorkQueue(workers, places)
        self.metrics = Metrics(self.queue)
        self.reload()

    @property
    def settings(self) -> Settings:
        return self._core.settings

    @property
    def store(self) -> Store:
        return self._core.store

    def reload(self) -> None:
        """Load the settings again. Work in hand keeps the settings that it came under."""
        self._core = Foveal(load_settings(**self._flags))

    async def analyze(
        self,
        request: Request,
        deadline: Deadline | None = None,
        progress: Progress = lambda _: None,
        on_measured: OnMeasured | None = None,
    ) -> Result:
        """Answer a request, sharing the work with any identical one in the queue.

        Without a `deadline`, the `timeout` setting counts from when a worker is free.
        """
        core, start, outcome = self._core, time.monotonic(), errors.CancelledError.code

        def work(checkpoint: Checkpoint) -> Result:
            with reportable():
                result = core.run(
                    request,
                    checkpoint,
                    deadline=deadline,
                    progress=progress,
                    on_measured=on_measured,
                )
            self.metrics.analyses.labels("hit" if result.cache.hit else "miss").inc()
            return result

        try:
            with reportable():
                identity = await asyncio.to_thread(_identity, request, core.settings)
                key = core, deadline, on_measured, identity
                self.metrics.shared.inc(key in self.queue)
                result = await self.queue.run(key, work)
        except errors.FovealError as error:
            outcome = error.code
            raise
        else:
            outcome = "ok"
            self.metrics.seconds.observe(time.monotonic() - start)
            return result
        finally:
            self.metrics.requests.labels(outcome).inc()

    async def picture(self, digits: str, page: int = 1, files: Sequence[bytes] = ()) -> bytes:
        """Return an image or page as a PNG: the upright pixels that boxes refer to.

        It comes from the one of `files` that has this hash, or else from the store.
        """
        core = self._core

        def find(prefix: str) -> bytes:
            given = (data for data in files if hashlib.sha256(data).hexdigest() == prefix)
            return next(given, None) or core.store.find_image(prefix)

        def draw(checkpoint: Checkpoint) -> bytes:
            png = io.BytesIO()
            image = stored_picture(digits, page, find, core.store, checkpoint)
            image.save(png, "PNG", compress_level=1)
            return png.getvalue()

        with reportable():
            return await self.queue.run((digits, page, bool(files)), draw)


def _identity(request: Request, settings: Settings) -> tuple[str, ...]:
    images = (fingerprint(reference, settings.roots) for reference in request.images)
    return repr((request.model_dump(exclude={"images"}), request.given_max_objects)), *images
