"""Relays one request from the agent to the upstream, and the answer back."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial
from typing import IO

import httpx2
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from foveal.bridges.http.responses import STATUS_OF_CODE, json_response
from foveal.bridges.proxy import conversations
from foveal.bridges.proxy.formats import Attachment, Finder, Json, finder_for
from foveal.bridges.proxy.history import History
from foveal.bridges.proxy.spooling import MemoryBudget, spooled, streamed
from foveal.bridges.proxy.stand_ins import StandIns
from foveal.bridges.proxy.upstream import Upstream, end_to_end
from foveal.bridges.serving.replies import reportable
from foveal.bridges.serving.service import Service
from foveal.errors import FovealError, UsageError

_ABOUT_THE_OLD_BYTES = (b"content-length", b"content-encoding", b"content-md5", b"content-digest")


def refusal_response(error: FovealError, status: int | None = None) -> Response:
    """Return an error response that the clients of all three formats show to their user."""
    fault = {"type": "foveal_error", "code": error.code, "message": str(error)}
    status = status or STATUS_OF_CODE.get(error.code, 500)
    return json_response({"type": "error", "error": fault}, status)


@dataclass
class Relay:
    """An ASGI app that forwards requests with text in place of their images.

    The app around it decides who may call.
    """

    upstream: Upstream
    service: Service
    stand_ins: StandIns
    memory: MemoryBudget
    vision_models: Sequence[str] = ()
    """Patterns for models that can see, beside those of the settings."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, uploaded = Request(scope, receive), asyncio.Event()
        if request.headers.get("Upgrade", "").lower() == "websocket":
            # Images inside a socket would get past us. At 426, Codex turns to HTTP at once.
            await refusal_response(UsageError("Foveal relays HTTP only."), 426)(
                scope, receive, send
            )
            return

        async def hang_up() -> None:
            await uploaded.wait()
            while (await receive())["type"] != "http.disconnect":
                pass

        exchange = asyncio.create_task(self._exchange(request, uploaded, send))
        watch = asyncio.create_task(hang_up())
        try:
            await asyncio.wait([exchange, watch], return_when=asyncio.FIRST_COMPLETED)
        finally:
            watch.cancel()
            exchange.cancel()
        with suppress(asyncio.CancelledError, ClientDisconnect):
            await exchange

    async def _exchange(self, request: Request, uploaded: asyncio.Event, send: Send) -> None:
        try:
            answer = await self._ask(request, uploaded)
        except FovealError as error:
            await refusal_response(error)(request.scope, request.receive, send)
            return
        # After an error the response stays unfinished, so the client sees the break as well.
        with suppress(httpx2.HTTPError):
            async with aclosing(answer):
                start = {"status": answer.status_code, "headers": end_to_end(answer.headers.raw)}
                await send({"type": "http.response.start", **start})
                async for chunk in answer.aiter_raw():
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})

    async def _ask(self, request: Request, uploaded: asyncio.Event) -> httpx2.Response:
        self.service.queue.refuse_if_closed()
        scope, headers = request.scope, end_to_end(request.headers.raw)
        path, query = scope["raw_path"], scope["query_string"]
        forward = partial(self.upstream.send, request.method, path, query)
        upload = _upload(request, uploaded)
        find = finder_for(scope["path"]) if request.method == "POST" else None
        if not find:
            has_body = {"content-length", "transfer-encoding"} & set(request.headers)
            return await forward(
                headers, upload if has_body else b"".join([c async for c in upload])
            )
        async with spooled(upload) as sent:
            size = sent.tell()
            if rewritten := await self._without_images(sent, request.headers, find):
                sent.close()
                kept = [header for header in headers if header[0] not in _ABOUT_THE_OLD_BYTES]
                return await forward(kept, rewritten)
            if "content-length" not in request.headers:
                headers.append((b"content-length", b"%d" % size))
            return await forward(headers, streamed(sent))

    async def _without_images(
        self, sent: IO[bytes], headers: Headers, find: Finder
    ) -> bytes | None:
        """Return the body with text in place of its images, or None if it has none."""
        encoding = headers.get("Content-Encoding", "").strip().lower()

        def search() -> tuple[Json, list[Attachment]]:
            body = conversations.decode(sent, encoding)
            vision_models = (*self.service.settings.passthrough, *self.vision_models)
            return body, [] if conversations.has_vision(body, vision_models) else list(find(body))

        with reportable():
            size = await asyncio.to_thread(conversations.plain_size, sent, encoding)
            async with self.memory.holding(size):
                body, attachments = await asyncio.to_thread(search)
                if not attachments:
                    return None
                texts = await self.stand_ins.of(attachments, History(body, headers))
                for one, text in zip(attachments, texts, strict=True):
                    one.replace(text)
                return conversations.encode(body)


async def _upload(request: Request, uploaded: asyncio.Event) -> AsyncIterator[bytes]:
    async for chunk in request.stream():
        yield chunk
    uploaded.set()
