"""The routes behind the page's main view. Only the page is meant to call them."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated, Any

import click
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.datastructures import FormData, UploadFile

from foveal.bridges.cli.options import parse_pages, parse_region
from foveal.bridges.http.field_names import with_field_names
from foveal.bridges.http.guard import Policy
from foveal.bridges.http.result_view import result_view
from foveal.bridges.http.settings import settings_view
from foveal.bridges.serving.replies import reportable
from foveal.bridges.serving.schema import parse_request
from foveal.bridges.serving.service import Service
from foveal.errors import FovealError, UsageError
from foveal.result import Result
from foveal.schema import request as schema

_PARSERS = {"pages": parse_pages, "region": parse_region}


def looking_routes(service: Service, policy: Policy) -> APIRouter:
    router = APIRouter(prefix="/page-api", include_in_schema=False)

    @router.post("/analyze")
    async def analyze(http: Request) -> Response:
        """Answer with a line of JSON at each step. Hanging up cancels the work."""
        async with http.form() as form:
            request = parse_request({**_fields(form), "images": await _files(form)})
        lines = _Analysis(service, policy).lines(request)
        return StreamingResponse(lines, media_type="application/x-ndjson")

    @router.post("/picture")
    async def picture(http: Request, sha256: str, page: Annotated[int, Query(ge=1)]) -> Response:
        """Draw a page of the uploaded file with this hash, for when the store does not hold it."""
        async with http.form() as form:
            files = await _files(form)
        return Response(await service.picture(sha256, page, files), media_type="image/png")

    return router


class _Analysis:
    """One request, told as it goes.

    The updates are `settings`, any `progress`, `measured` if a model is awaited, and at last
    `result`, or `problem` with what was `measured` all the same.
    """

    def __init__(self, service: Service, policy: Policy) -> None:
        self._service, self._policy = service, policy
        self._loop = asyncio.get_running_loop()
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()

    async def lines(self, request: schema.Request) -> AsyncIterator[str]:
        work = asyncio.create_task(self._run(request))
        work.add_done_callback(lambda _: self._lines.put_nowait(None))
        try:
            while line := await self._lines.get():
                yield line
        finally:
            work.cancel()

    async def _run(self, request: schema.Request) -> None:
        # Nothing is awaited in between, so these are the settings that the request runs under.
        self._tell(settings=settings_view(self._service.settings, self._policy))
        try:
            result = await self._service.analyze(
                request,
                progress=lambda share: self._tell(progress=share),
                on_measured=lambda measured: self._tell(measured=self._view(measured)),
            )
            with reportable():
                await asyncio.to_thread(lambda: self._tell(result=self._view(result)))
        except FovealError as error:
            await asyncio.to_thread(self._tell_failure, error)

    def _tell_failure(self, error: FovealError) -> None:
        view = self._view(error.partial, f"{error} ") if error.partial else None
        self._tell(problem=self._reworded(str(error)), measured=view)

    def _tell(self, **update: object) -> None:
        """Queue a line. Any thread may call this."""
        self._loop.call_soon_threadsafe(self._lines.put_nowait, json.dumps(update) + "\n")

    def _view(self, result: Result, told_apart: str = "") -> dict[str, Any]:
        notes = [self._reworded(note.removeprefix(told_apart)) for note in result.uncertainties]
        return result_view(result) | {"notes": notes}

    def _reworded(self, message: str) -> str:
        may_edit = self._policy.may_edit_settings
        return with_field_names(message, " in Settings") if may_edit else message


async def _files(form: FormData) -> list[bytes]:
    return [await one.read() for one in form.getlist("images") if isinstance(one, UploadFile)]


def _fields(form: FormData) -> dict[str, object]:
    """Return the fields that are filled in, with pages and regions read as on the command line."""
    fields: dict[str, object] = {}
    for name, text in form.items():
        if isinstance(text, str) and text.strip():
            try:
                fields[name] = _PARSERS.get(name, str)(text)
            except click.BadParameter as error:
                raise UsageError(f"{name.title()}: {error.message.rstrip('.')}.") from None
    return fields
