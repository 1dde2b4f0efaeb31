"""The routes that read images."""

import asyncio
import json
from collections.abc import Coroutine
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.datastructures import UploadFile

from foveal.bridges.http import openapi
from foveal.bridges.http.responses import json_response
from foveal.bridges.serving import replies
from foveal.bridges.serving.queue import Outcome
from foveal.bridges.serving.schema import parse_request, request_schema
from foveal.bridges.serving.service import Service
from foveal.errors import CancelledError, UsageError
from foveal.render.quoting import inert_lines
from foveal.result import Result
from foveal.schema import request as schema

Format = Literal["json", "context", "text", "all"]
_LISTS = [name for name, field in request_schema()["properties"].items() if "items" in field]


def analysis_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/v1", responses=openapi.FAILURES)

    @router.post("/vision/analyze", openapi_extra=openapi.ANALYZE)
    async def analyze(
        http: Request,
        form: Annotated[Format, Query(alias="format", description=openapi.FORMATS)] = "json",
    ) -> Response:
        """Read images, given as references in JSON or uploaded in a form."""
        request = await _read_request(http)
        result = await while_connected(http, service.analyze(request))
        return await asyncio.to_thread(_present, result, form)

    @router.get("/images/{sha256}", response_class=Response, responses=openapi.PICTURE)
    async def picture(sha256: str, page: Annotated[int, Query(ge=1)] = 1) -> Response:
        """An image or page that was read before, as the upright pixels that boxes refer to."""
        return Response(await service.picture(sha256, page), media_type="image/png")

    return router


async def read_json(http: Request) -> Any:
    try:
        return await asyncio.to_thread(json.loads, await http.body())
    except (ValueError, RecursionError):
        raise UsageError(
            'The body is not JSON. Send, for example, {"images": ["shot.png"]}, '
            "or upload a file as multipart/form-data."
        ) from None


async def _read_request(http: Request) -> schema.Request:
    if not http.headers.get("Content-Type", "").lower().startswith("multipart/form-data"):
        return parse_request(await read_json(http))
    images: list[object] = []
    fields: dict[str, object] = {}
    async with http.form() as form:
        for name, value in form.multi_items():
            if isinstance(value, UploadFile):
                images.append(await value.read())
            elif name == "images":
                images.append(value)
            elif value and name in _LISTS:
                numbers = ",".join(map(str, form.getlist(name))).strip("[] ")
                fields[name] = numbers.replace(",", " ").split()
            elif value:
                fields[name] = value
    return parse_request({**fields, "images": images})


async def while_connected(http: Request, work: Coroutine[Any, Any, Outcome]) -> Outcome:
    """Await the work, and cancel it if the client disconnects.

    Once the body is read, all that can still arrive is word that the client has gone.
    """
    task, hang_up = asyncio.create_task(work), asyncio.ensure_future(http.receive())
    try:
        await asyncio.wait([task, hang_up], return_when=asyncio.FIRST_COMPLETED)
        with suppress(asyncio.InvalidStateError):
            return task.result()
        raise CancelledError("The client hung up.")
    finally:
        task.cancel()
        hang_up.cancel()


def _present(result: Result, form: Format) -> Response:
    if form == "context":
        return PlainTextResponse(result.to_context())
    if form == "text":
        return PlainTextResponse(inert_lines(result.to_text()))
    return json_response(replies.analysis(result) if form == "all" else result.to_dict())
