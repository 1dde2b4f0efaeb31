"""Assembles the routes and guards into the HTTP app."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from foveal.bridges.http import openapi
from foveal.bridges.http.analysis import analysis_routes
from foveal.bridges.http.bodies import LARGEST_BODY, BodyLimit
from foveal.bridges.http.guard import Guard, Policy
from foveal.bridges.http.looking import looking_routes
from foveal.bridges.http.responses import failure_response
from foveal.bridges.http.settings import settings_routes
from foveal.bridges.http.status import WarmUp, status_routes
from foveal.bridges.mcp.http import McpEndpoint
from foveal.bridges.serving.service import Service
from foveal.errors import CancelledError, FovealError, UsageError
from foveal.version import __version__

_PAGE = Path(__file__).with_name("page")
_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        components = document.setdefault("components", {})
        components.setdefault("schemas", {}).update(openapi.schemas())
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{}, {"token": []}]
        return document


def build_app(service: Service, policy: Policy) -> FastAPI:
    mcp, warm_up = McpEndpoint(service, LARGEST_BODY), WarmUp(service)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        warm_up.why_not_ready()
        async with mcp.manager.run():
            yield

    # The stock documentation pages load their scripts from the internet.
    app = _App(
        title="Foveal", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.include_router(analysis_routes(service))
    app.include_router(status_routes(service, warm_up))
    app.include_router(looking_routes(service, policy))
    app.include_router(settings_routes(service, policy))
    app.router.routes += [Route("/mcp", mcp), Route("/", _page)]
    # The Windows registry may call it text/plain, and browsers then refuse to run it.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/page", StaticFiles(directory=_PAGE))
    for kind in (FovealError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(BodyLimit)
    app.add_middleware(Guard, policy)
    app.add_middleware(_with_security_headers)
    return app


async def _page(_: Request) -> Response:
    return FileResponse(_PAGE / "index.html")


async def _explain(_: Request, error: Exception) -> Response:
    """Turn any failure, the framework's too, into a response of the one error shape."""
    match error:
        case FovealError():
            return await asyncio.to_thread(failure_response, error)  # It may render evidence.
        case RequestValidationError():
            fault = error.errors()[0]
            return failure_response(UsageError(f"Invalid {fault['loc'][-1]}: {fault['msg']}."))
        case HTTPException():
            advice = f"{error.detail.rstrip('.')}. /openapi.json describes the routes."
            response = failure_response(UsageError(advice))
            response.status_code = error.status_code
            response.headers.update(error.headers or {})
            return response
    return failure_response(CancelledError("The client hung up."))


def _with_security_headers(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SECURITY_HEADERS)
            await send(message)

        await app(scope, receive, send_with_headers)

    return wrapped
