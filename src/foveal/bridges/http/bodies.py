"""Bounds the memory that request bodies take, each and together."""

from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from foveal.bridges.http.responses import failure_response
from foveal.bridges.serving.queue import BusyError
from foveal.errors import FovealError, LimitError
from foveal.images.limits import MAX_BYTES, MAX_VIDEO_BYTES

# Room for the largest file in base64.
LARGEST_BODY = MAX_BYTES * 3 // 2
# A form is spooled to disk as it arrives, and has room for the largest video.
_LARGEST_FORM = MAX_VIDEO_BYTES + 2**20
_TAKE_FILES = ("/analyze", "/picture")
_ALL_BODIES = 2 * LARGEST_BODY


@dataclass
class BodyLimit:
    """Middleware that refuses bodies over the limits.

    A body counts from its arrival until its request is answered.
    """

    app: ASGIApp
    _held: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        size, headers = 0, Headers(scope=scope)
        is_form = headers.get("Content-Type", "").lower().startswith("multipart/form-data")
        most = _LARGEST_FORM if is_form and scope["path"].endswith(_TAKE_FILES) else LARGEST_BODY

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            more = len(message.get("body", b""))
            self._check(size, more, most)
            size += more
            self._held += more
            return message

        try:
            self._check(0, int(headers.get("Content-Length", 0)), most)
            await self.app(scope, counted, send)
        except FovealError as error:
            await failure_response(error)(scope, receive, send)
        finally:
            self._held -= size

    def _check(self, size: int, more: int, most: int) -> None:
        if size + more > most:
            raise LimitError(
                f"The request is over the limit of {LARGEST_BODY // 2**20} MB a body and "
                f"{MAX_BYTES // 2**20} MB a file. Send fewer or smaller images. A video of up to "
                f"{MAX_VIDEO_BYTES // 2**20} MB can be uploaded in a form."
            )
        if self._held + more > max(_ALL_BODIES, most):
            raise BusyError("The server is busy with other large uploads.")
