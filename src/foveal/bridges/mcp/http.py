"""MCP over streamable HTTP. It keeps no sessions, so any replica can take any call."""

import secrets
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server.context import CallNext, HandlerResult
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import Message, Receive, Scope, Send

from foveal.bridges.mcp.server import Context, build_server
from foveal.bridges.serving.service import Service

_SESSION = "Mcp-Session-Id"


class McpEndpoint:
    """The ASGI app for MCP. The app around it checks Host, Origin and token, and runs `manager`.

    Before protocol 2026-07-28 a call is cancelled by a second request. To match the two, each
    client is given a session id, which is only a label.
    """

    def __init__(self, service: Service, largest_body: int) -> None:
        server = build_server(service)
        server.middleware.append(self._cancellable)
        self.manager = StreamableHTTPSessionManager(
            server, stateless=True, max_request_body_size=largest_body
        )
        self._calls: dict[tuple[str, str], anyio.CancelScope] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        sent = Headers(scope=scope)
        is_handshake = _SESSION not in sent and "Mcp-Method" not in sent

        async def send_labelled(message: Message) -> None:
            if message["type"] == "http.response.start" and is_handshake:
                MutableHeaders(scope=message)[_SESSION] = secrets.token_hex(16)
            await send(message)

        await self.manager.handle_request(scope, receive, send_labelled)

    async def _cancellable(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        request: Any = ctx.request
        label = request.headers.get(_SESSION) if request else None
        if label and ctx.method == "notifications/cancelled":
            if call := self._calls.get((label, str((ctx.params or {}).get("requestId")))):
                call.cancel()
        elif label and ctx.method == "tools/call":
            key = label, str(ctx.request_id)
            try:
                with anyio.CancelScope() as self._calls[key]:
                    return await call_next(ctx)
            finally:
                self._calls.pop(key, None)
            raise MCPError(types.INTERNAL_ERROR, "The call was cancelled.")
        return await call_next(ctx)
