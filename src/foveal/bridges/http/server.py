"""Runs the HTTP server, and shuts it down without dropping work."""

import asyncio
import logging
import math
import os
import signal
import socket
import time
from types import FrameType

import uvicorn
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from foveal.bridges.http.responses import failure_response
from foveal.bridges.serving.queue import NotReadyError
from foveal.bridges.serving.service import Service
from foveal.errors import FovealError

_SECONDS_FOR_LAST_BYTES = 5
# Longer than the minute for which load balancers keep an idle connection.
_SECONDS_KEPT_ALIVE = 75
_log = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    """A server that, at a signal, refuses new work and finishes the work in hand.

    uvicorn's own shutdown would cut off the event streams that carry MCP results.
    """

    def __init__(self, config: uvicorn.Config, service: Service) -> None:
        super().__init__(config)
        self._service = service
        self._stop_by = math.inf

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if self._service.queue.is_closed and sig == signal.SIGINT:
            os._exit(128 + sig)
        self._service.queue.is_closed = True
        self._stop_by = min(self._stop_by, time.monotonic() + self._service.settings.timeout)
        if self.server_state.tasks:
            _log.warning("Finishing the work in hand. Press Ctrl+C to drop it.")

    async def on_tick(self, counter: int) -> bool:
        queue, now = self._service.queue, time.monotonic()
        if queue.is_closed and queue.is_empty:
            # Answers may be on their way out, but a stalled upload must not hold us for long.
            grace = _SECONDS_FOR_LAST_BYTES if self.server_state.tasks else 0
            self._stop_by = min(self._stop_by, now + grace)
        self.should_exit = now >= self._stop_by
        return await super().on_tick(counter)


def listen(host: str, port: int) -> socket.socket:
    """Open a listening socket, or raise an error that says why not."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise FovealError(
            f"Cannot listen on {host} port {port}: {error.strerror}. "
            "Choose another --port or --host."
        ) from error
    # Connections inherit this. asyncio sets it only on sockets of its own making.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _answering_when_stopped(app: ASGIApp) -> ASGIApp:
    """Give a request that the shutdown cuts off a 503, where uvicorn would log a traceback."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def noting(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            await app(scope, receive, noting)
        except asyncio.CancelledError:
            if scope["type"] != "http":
                raise
            if not has_begun:
                error = NotReadyError("Foveal was stopped before this request had its answer.")
                await failure_response(error)(scope, receive, send)

    return guarded


def run(app: ASGIApp, listener: socket.socket, service: Service) -> None:
    """Serve the app on the socket until a signal stops it."""
    config = uvicorn.Config(
        _answering_when_stopped(app),
        log_level="warning",
        access_log=False,
        server_header=False,
        date_header=False,  # A relayed answer has its own.
        ws="none",
        timeout_keep_alive=_SECONDS_KEPT_ALIVE,
        timeout_graceful_shutdown=_SECONDS_FOR_LAST_BYTES,
    )
    _Server(config, service).run([listener])
