"""The routes that load balancers and monitors call."""

import asyncio
import logging

from fastapi import APIRouter, Response
from PIL import Image, ImageDraw
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from foveal.api import Foveal
from foveal.bridges.serving.queue import NotReadyError
from foveal.bridges.serving.replies import reportable
from foveal.bridges.serving.service import Service
from foveal.errors import FovealError
from foveal.settings import Settings
from foveal.version import __version__

_log = logging.getLogger(__name__)


class WarmUp:
    """Loads the OCR models by reading a line, so that no request has to wait for them."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._tasks: dict[str, asyncio.Task[str | None]] = {}

    def why_not_ready(self) -> str | None:
        """Return why images cannot be read yet, or None.

        The first call for an engine starts to load it.
        """
        settings = self._service.settings
        if settings.backend == "mock":
            return None
        if settings.ocr not in self._tasks:
            self._tasks[settings.ocr] = asyncio.create_task(asyncio.to_thread(_try, settings))
        task = self._tasks[settings.ocr]
        return task.result() if task.done() else "The models are loading."


def status_routes(service: Service, warm_up: WarmUp) -> APIRouter:
    router = APIRouter()

    @router.get("/health")
    async def health() -> dict[str, str]:
        """200 while the process answers at all."""
        return {"status": "ok", "version": __version__}

    @router.get("/ready")
    async def ready() -> dict[str, str]:
        """200 once the models are loaded; 503 before that, and while shutting down."""
        service.queue.refuse_if_closed()
        if reason := warm_up.why_not_ready():
            raise NotReadyError(reason)
        return {"status": "ready"}

    @router.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """In Prometheus's text format."""
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return router


def _try(settings: Settings) -> str | None:
    sample = Image.new("RGB", (160, 48), "white")
    ImageDraw.Draw(sample).text((12, 12), "Ready 42", "black", font_size=20)
    try:
        with reportable():
            Foveal(
                Settings(ocr=settings.ocr, cache_dir=settings.cache_dir, cache_max_mb=0)
            ).analyze(sample)
    except FovealError as error:
        _log.error("%s", error)
        return str(error)
    return None
