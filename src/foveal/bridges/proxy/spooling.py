"""Keeps the proxy's memory bounded: bodies wait on disk, and take turns to be parsed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import IO

from foveal.bridges.proxy.conversations import check_size
from foveal.errors import LimitError

_KEPT_IN_MEMORY = 16 * 2**20
_PARSED_AT_ONCE = 128 * 2**20
# However large one body is, it leaves room for small ones.
_LARGEST_SHARE = 96 * 2**20
_CHUNK = 2**20


@asynccontextmanager
async def spooled(chunks: AsyncIterator[bytes]) -> AsyncIterator[IO[bytes]]:
    """Collect an upload, in a nameless temporary file if it is large."""
    with SpooledTemporaryFile(_KEPT_IN_MEMORY) as body:
        async for chunk in chunks:
            check_size(body.tell() + len(chunk))
            try:
                body.write(chunk)
            except OSError as error:
                raise LimitError(
                    f"The conversation does not fit in the temporary folder: {error.strerror}. "
                    "Make room there, or set TMPDIR."
                ) from error
        yield body


async def streamed(body: IO[bytes]) -> AsyncIterator[bytes]:
    body.seek(0)
    while chunk := body.read(_CHUNK):
        yield chunk


class MemoryBudget:
    """Admits bodies while their sizes together stay within a limit."""

    def __init__(self) -> None:
        self._free = _PARSED_AT_ONCE
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def holding(self, size: int) -> AsyncIterator[None]:
        share = min(size, _LARGEST_SHARE)
        while share > self._free:
            self._freed.clear()
            await self._freed.wait()
        self._free -= share
        try:
            yield
        finally:
            self._free += share
            self._freed.set()
