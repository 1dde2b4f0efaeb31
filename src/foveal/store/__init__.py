"""Images and readings, kept by content hash."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Protocol, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError

from foveal.errors import ImageNotFoundError, StoreError, UsageError
from foveal.settings import Settings
from foveal.store.sqlite import SqliteEntries

_IMAGE, _READING = "v1:image:", "v1:reading:"
_SECONDS_BETWEEN_WARNINGS = 300
_log = logging.getLogger(__name__)
Stored = TypeVar("Stored", bound=BaseModel)


class Entries(Protocol):
    """Bytes by key, within a size limit. A damaged value is absent; failures are `StoreError`."""

    location: str
    limit_bytes: int

    def get(self, key: str) -> bytes | None: ...
    def put(self, key: str, value: bytes) -> None: ...
    def touch(self, key: str) -> bool: ...
    def keys(self, prefix: str) -> list[str]: ...
    def size_bytes(self) -> int: ...
    def clear(self) -> None: ...
    def last_cleared(self) -> str: ...


@dataclass(frozen=True)
class StoreStats:
    location: str
    images: int
    readings: int
    size_bytes: int
    limit_bytes: int


class Store:
    """The cache of images and readings.

    A failure while keeping or loading is logged, and the request goes on.
    """

    def __init__(self, entries: Entries) -> None:
        self._entries = entries
        self._quiet_until = 0.0

    def keep_image(self, sha256: str, data: bytes) -> None:
        with self._logging_failures():
            if self._entries.get(_IMAGE + sha256) != data:
                self._entries.put(_IMAGE + sha256, data)

    def touch_image(self, hash_prefix: str) -> bool:
        """Note a use of an image without loading it, and return whether it is there."""
        with self._logging_failures():
            return any(map(self._entries.touch, self._entries.keys(_IMAGE + hash_prefix)))
        return False

    def find_image(self, hash_prefix: str) -> bytes:
        """Return the one image whose hash has this prefix, or raise an error that says why not."""
        try:
            keys = self._entries.keys(_IMAGE + hash_prefix)
            if len(keys) > 1:
                raise UsageError(f"sha256:{hash_prefix} fits {len(keys)} images. Give more digits.")
            if keys and (data := self._entries.get(keys[0])):
                return data
        except StoreError as error:
            raise ImageNotFoundError(
                f"sha256:{hash_prefix} cannot be looked up, so give the file again. {error}"
            ) from error
        raise ImageNotFoundError(
            f"The store at {self._entries.location} has no image sha256:{hash_prefix}. "
            "It was never kept there, or has made room for newer ones. Give the file again."
        )

    def keep_reading(self, key: str, reading: BaseModel) -> None:
        # Half a surrogate pair, as in a name that JavaScript cut short, has no UTF-8 form.
        with self._logging_failures(), suppress(PydanticSerializationError):
            self._entries.put(_READING + key, reading.model_dump_json().encode())

    def load_reading(self, key: str, shape: type[Stored]) -> Stored | None:
        """Return a stored reading, or None if it is absent or does not fit `shape`."""
        with self._logging_failures():
            try:
                return shape.model_validate_json(self._entries.get(_READING + key) or b"")
            except ValidationError:
                return None
        return None

    def stats(self) -> StoreStats:
        entries = self._entries
        images, readings = len(entries.keys(_IMAGE)), len(entries.keys(_READING))
        return StoreStats(
            entries.location, images, readings, entries.size_bytes(), entries.limit_bytes
        )

    def clear(self) -> None:
        self._entries.clear()

    def last_cleared(self) -> str | None:
        """Return a mark that changes whenever any process clears the store; None if unknown."""
        with self._logging_failures():
            return self._entries.last_cleared()
        return None

    @contextmanager
    def _logging_failures(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            if time.monotonic() >= self._quiet_until:
                _log.warning("%s Going on without it.", error)
                self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_WARNINGS


def open_store(settings: Settings) -> Store:
    """Return the store that the settings name. Nothing is created or opened until it is used."""
    limit_bytes = settings.cache_max_mb * 2**20
    if settings.cache_url:
        from foveal.store.redis import RedisEntries

        return Store(RedisEntries(settings.cache_url.get_secret_value(), limit_bytes))
    return Store(SqliteEntries(settings.cache_dir, limit_bytes))
