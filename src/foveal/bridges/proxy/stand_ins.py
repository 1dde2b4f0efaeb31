"""The text that stands in for an image: made once, then replayed byte for byte.

A provider's prompt cache needs that, and Anthropic refuses a history that has changed. So the text
depends on no question, and outlives a change of settings or version. An image's first full reading
serves every conversation. A failure stays with the message where it happened.
"""

import asyncio
import hashlib
import re
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from pydantic import BaseModel

from foveal.bridges.proxy import pastes
from foveal.bridges.proxy.formats import Attachment
from foveal.bridges.proxy.history import History
from foveal.bridges.serving.replays import Replays, Text
from foveal.bridges.serving.service import WORKERS, Service
from foveal.errors import FovealError
from foveal.images.limits import too_many_pictures
from foveal.schema.request import MAX_IMAGES

_KEY = "stand-in:v1:"
_LONGEST_SOURCE_HELD = 2 * 2**20
_DATA_URL_HEADER = re.compile(r"data:[^,]{0,200};base64,", re.IGNORECASE)
# No text of an image can start a line of a context.
_FAILURE = re.compile(r"^(partial|unread): ", re.MULTILINE)
_REFERENCE = re.compile(r"^image: .*?sha256:([0-9a-f]+)", re.MULTILINE)


def _digest(source: str) -> str:
    header = _DATA_URL_HEADER.match(source)
    data = memoryview(source.encode(errors="replace"))[header.end() if header else 0 :]
    return hashlib.sha256(data).hexdigest()


# Every turn resends the history, and hashing it anew would be most of what the proxy adds.
_recent_digest = lru_cache(maxsize=48)(_digest)


class _Variants(BaseModel):
    """What single messages got for an image that has failed at some time."""

    texts: list[str] = []
    by_place: dict[str, int] = {}
    """From `occurrence:conversation` to an index in `texts`."""


@dataclass
class _Use:
    """One attachment of a request."""

    key: str
    source: str | None
    occurrence: int
    """How often the conversation has held this image before."""
    text: str = ""
    is_shared: bool = False
    """Whether every conversation gets this same text."""


class StandIns:
    """Makes, stores and replays the texts that replace attachments."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._replays = Replays(service.store)
        self._turns = asyncio.Semaphore(WORKERS)
        self._writing = asyncio.Lock()

    async def of(self, attachments: Sequence[Attachment], history: History) -> list[str]:
        """Return the text for each attachment, reading only those that have none yet."""
        start = time.monotonic()
        uses = await asyncio.to_thread(self._look_up, attachments, history)
        new = {use.key: use.source for use in uses if not use.text}
        refusal = too_many_pictures(len(new))
        # Past the limit, the latest images are the ones that the turn is about.
        tasks = {
            key: asyncio.create_task(
                self._read(key, source, start, refusal if age >= MAX_IMAGES else None)
            )
            for age, (key, source) in enumerate(reversed(new.items()))
        }
        try:
            made = dict(zip(tasks, await asyncio.gather(*tasks.values()), strict=True))
        finally:
            for task in tasks.values():
                task.cancel()
        for use in uses:
            use.text = use.text or made[use.key]
        restored = await asyncio.to_thread(self._restore_images, uses)
        async with self._writing:
            await asyncio.to_thread(self._record, uses, history, restored or bool(made))
        return [use.text for use in uses]

    def _look_up(self, attachments: Sequence[Attachment], history: History) -> list[_Use]:
        self._replays.follow_clearing()
        uses, counts = [], Counter[str]()
        for attachment in attachments:
            key = self._key(attachment)
            use = _Use(key, attachment.source, counts[key])
            counts[key] += 1
            known = []
            if variants := self._replays.get(f"{key}:variants", _Variants):
                places = (f"{use.occurrence}:{name}" for name in history.names)
                numbers = [variants.by_place[one] for one in places if one in variants.by_place]
                known = [variants.texts[number] for number in numbers[:1]]
            if shared := self._replays.get(key, Text):  # 0.2.0 kept failures here too.
                known.append(shared.text)
            if not history.has_moved_past(attachment.message):
                known = [text for text in known if not _FAILURE.search(text)]
            use.text = known[0] if known else ""
            use.is_shared = bool(use.text and not variants)
            uses.append(use)
        return uses

    def _key(self, attachment: Attachment) -> str:
        source = attachment.source or "(none)"
        if pastes.LINK.match(source):  # In another message, the same URL may show something else.
            source += f"\n{attachment.beside}"
        digest = _recent_digest if len(source) < _LONGEST_SOURCE_HELD else _digest
        made_up = "mock:" if self._service.settings.backend == "mock" else ""
        return _KEY + made_up + digest(source)

    async def _read(
        self, key: str, source: str | None, start: float, refusal: FovealError | None
    ) -> str:
        async with self._turns:
            text = await pastes.describe(self._service, source, time.monotonic() - start, refusal)
        async with self._writing:
            return await asyncio.to_thread(self._share, key, text)

    def _share(self, key: str, text: str) -> str:
        """Keep a full reading for every conversation, unless another request was quicker."""
        if first := self._replays.get(key, Text):
            return text if _FAILURE.search(first.text) else first.text
        if not _FAILURE.search(text):
            self._replays.keep(key, Text(text=text))
        return text

    def _record(self, uses: Sequence[_Use], history: History, store_grew: bool) -> None:
        """Note what this conversation got, wherever another may get something else.

        If the store grew, every text is looked up again, which puts back any that made room.
        """
        for use in uses:
            if use.is_shared and not store_grew:
                continue
            old = self._replays.get(f"{use.key}:variants", _Variants)
            if old or self._replays.get(use.key, Text) != Text(text=use.text):
                old = old or _Variants()
                texts = list(dict.fromkeys([*old.texts, use.text]))
                places = [f"{use.occurrence}:{name}" for name in history.current_names]
                by_place = old.by_place | dict.fromkeys(places, texts.index(use.text))
                self._replays.keep(f"{use.key}:variants", _Variants(texts=texts, by_place=by_place))

    def _restore_images(self, uses: Sequence[_Use]) -> bool:
        """Put back the latest images that the store has dropped, and return whether any was."""
        store, room = self._service.store, self._service.settings.cache_max_mb * 2**20 / 2
        fitting = []
        for use in reversed(uses):
            if use.source and (named := _REFERENCE.search(use.text)):
                size = len(use.source) * 3 / 4
                if size < room:
                    fitting.append((use.source, named[1]))
                    room -= size
        restored = False
        for source, digits in reversed(fitting):
            if not store.touch_image(digits):
                with suppress(FovealError):  # A link has no data to put back.
                    original = pastes.unpack(source, store)
                    store.keep_image(original.sha256, original.data)
                    restored = True
        return restored
