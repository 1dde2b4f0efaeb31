"""Keeps the texts that a conversation must get again byte for byte."""

import threading
from collections import OrderedDict

from pydantic import BaseModel

from foveal.store import Store, Stored

_KEPT_IN_MEMORY = 2048


class Text(BaseModel):
    """A stored text."""

    text: str


class Replays:
    """Records in the store, with a copy in memory for when the store is off, full or broken.

    Threads may share it.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._recent: OrderedDict[str, BaseModel] = OrderedDict()
        self._cleared: str | None = None
        self._lock = threading.Lock()

    def follow_clearing(self) -> None:
        """Forget the copies if the store was cleared. Call it before a request's look-ups."""
        cleared = self._store.last_cleared()
        with self._lock:
            if cleared is not None and cleared != self._cleared:
                if self._cleared is not None:
                    self._recent.clear()
                self._cleared = cleared

    def get(self, key: str, shape: type[Stored]) -> Stored | None:
        """Return a record. One that the store has lost is put back, so it outlives a restart."""
        if stored := self._store.load_reading(key, shape):
            self._remember(key, stored)
            return stored
        if isinstance(copy := self._recent.get(key), shape):
            self.keep(key, copy)
            return copy
        return None

    def keep(self, key: str, record: BaseModel) -> None:
        self._store.keep_reading(key, record)
        self._remember(key, record)

    def _remember(self, key: str, record: BaseModel) -> None:
        with self._lock:
            self._recent[key] = record
            self._recent.move_to_end(key)
            if len(self._recent) > _KEPT_IN_MEMORY:
                self._recent.popitem(last=False)
