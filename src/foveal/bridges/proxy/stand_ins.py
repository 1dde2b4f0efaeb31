"""The text that stands in for an image: made once, then replayed byte for byte.

A provider's prompt cache needs that, and Anthropic refuses a history that has changed. So the text
depends on no question, and outlives a change of settings or version.
"""

import asyncio
import hashlib
import re
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakValueDictionary

from pydantic import BaseModel

from foveal.api import make_request
from foveal.bridges.proxy.formats import Attachment
from foveal.bridges.serving.queue import BusyError, NotReadyError
from foveal.bridges.serving.service import WORKERS, Service
from foveal.errors import FovealError, ImageNotFoundError, UnavailableError
from foveal.evidence import MAX_IMAGES
from foveal.images.limits import too_many_pictures
from foveal.images.resolve import Original, Resolver
from foveal.render.unread import describe_unread

_KEY = "stand-in:v1:"
_KEPT_IN_MEMORY = 2048
_LONGEST_SOURCE_HELD = 2 * 2**20
_LINK = re.compile(r"https?://", re.IGNORECASE)
_DATA_URL_HEADER = re.compile(r"data:[^,]{0,200};base64,", re.IGNORECASE)
_FOREIGN_URL = re.compile(r"(?!data:)[a-z][a-z0-9+.-]{0,20}:", re.IGNORECASE)


def _digest(source: str) -> str:
    header = _DATA_URL_HEADER.match(source)
    data = memoryview(source.encode(errors="replace"))[header.end() if header else 0 :]
    return hashlib.sha256(data).hexdigest()


# Every turn resends the history, and hashing it anew would be most of what the proxy adds.
_recent_digest = lru_cache(maxsize=48)(_digest)


class _StandIn(BaseModel):
    text: str


class StandIns:
    def __init__(self, service: Service) -> None:
        self._service = service
        # Keeps a history stable where the store is off, full or broken.
        self._recent: OrderedDict[str, str] = OrderedDict()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._turns = asyncio.Semaphore(WORKERS)

    async def of(self, attachments: Sequence[Attachment]) -> list[str]:
        keys, texts = await asyncio.to_thread(self._look_up, attachments)
        new = {k: one.source for k, one in zip(keys, attachments, strict=True) if k not in texts}
        refusal = too_many_pictures(len(new))
        # Past the limit, the latest images are the ones that the turn is about.
        tasks = {
            key: asyncio.create_task(
                self._once(key, source, refusal if age >= MAX_IMAGES else None)
            )
            for age, (key, source) in enumerate(reversed(new.items()))
        }
        try:
            texts.update(zip(tasks, await asyncio.gather(*tasks.values()), strict=True))
        finally:
            for task in tasks.values():
                task.cancel()
        for key in keys:
            self._remember(key, texts[key])
        return [texts[key] for key in keys]

    def _look_up(self, attachments: Sequence[Attachment]) -> tuple[list[str], dict[str, str]]:
        keys = [self._key(one) for one in attachments]
        return keys, {key: text for key in set(keys) if (text := self._recall(key))}

    def _key(self, attachment: Attachment) -> str:
        source = attachment.source or "(none)"
        if _LINK.match(source):  # In another message, the same URL may show something else.
            source += f"\n{attachment.beside}"
        digest = _recent_digest if len(source) < _LONGEST_SOURCE_HELD else _digest
        made_up = "mock:" if self._service.settings.backend == "mock" else ""
        return _KEY + made_up + digest(source)

    def _recall(self, key: str) -> str | None:
        stored = self._service.store.load_reading(key, _StandIn)
        return stored.text if stored else self._recent.get(key)

    def _remember(self, key: str, text: str) -> None:
        self._recent[key] = text
        self._recent.move_to_end(key)
        if len(self._recent) > _KEPT_IN_MEMORY:
            self._recent.popitem(last=False)

    async def _once(self, key: str, source: str | None, refusal: FovealError | None) -> str:
        """Requests that carry the same new image, such as a turn and its title, share one text."""
        async with self._locks.setdefault(key, asyncio.Lock()), self._turns:
            if known := await asyncio.to_thread(self._recall, key):
                return known
            made = await self._describe(source, refusal)
            text = await asyncio.to_thread(self._keep, key, made)
            self._remember(key, text)
            return text

    def _keep(self, key: str, text: str) -> str:
        if first := self._recall(key):  # Another process with this store was quicker.
            return first
        self._service.store.keep_reading(key, _StandIn(text=text))
        return text

    async def _describe(self, source: str | None, refusal: FovealError | None) -> str:
        inline = None
        try:
            if source is None or not _LINK.match(source):
                inline = await asyncio.to_thread(self._unpack, source)
            if refusal:
                raise refusal
            return await self._read(inline.data if inline else source)
        except NotReadyError:
            raise
        except FovealError as error:
            if isinstance(error, UnavailableError) and error.partial:
                return await asyncio.to_thread(error.partial.to_context)
            if inline:  # So that a tool call can try again.
                await asyncio.to_thread(self._service.store.keep_image, inline.sha256, inline.data)
            return describe_unread(error, inline.sha256 if inline else None)

    def _unpack(self, source: str | None) -> Original:
        """Never a path: a request must not bring this machine's files to the upstream."""
        if source is None or _FOREIGN_URL.match(source):
            raise ImageNotFoundError(
                "The request names a file but does not hold it. "
                "Attach the image itself, or give an http(s) URL."
            )
        resolver = Resolver((), self._service.store.find_image)
        return resolver.resolve({"type": "base64", "data": source})

    async def _read(self, image: object) -> str:
        while True:
            try:
                result = await self._service.analyze(make_request(image))
            except NotReadyError:
                raise
            except BusyError as error:  # A note would stay in the history for good.
                await asyncio.sleep(error.retry_after)
            else:
                return await asyncio.to_thread(result.to_context)
