"""Runs a coroutine beside blocking work, so that it can be stopped in mid-request."""

import asyncio
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, Generic, TypeVar

from foveal.schema.base import Checkpoint

Outcome = TypeVar("Outcome")
_SECONDS_BETWEEN_CHECKS = 0.05


class BackgroundTask(Generic[Outcome]):
    """A coroutine that runs on a thread and an event loop of its own."""

    def __init__(self, work: Coroutine[Any, Any, Outcome]) -> None:
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(work)
        self._done = threading.Event()
        threading.Thread(target=self._run, name="foveal-model", daemon=True).start()

    def result(self, checkpoint: Checkpoint = lambda: None) -> Outcome:
        """Wait for the work. If `checkpoint` raises, the work is stopped."""
        try:
            while not self._done.wait(_SECONDS_BETWEEN_CHECKS):
                checkpoint()
        finally:
            self.stop()
        return self._task.result()

    def stop(self) -> None:
        with suppress(RuntimeError):  # The loop has closed, so the work is over.
            self._loop.call_soon_threadsafe(self._task.cancel)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop):
            with suppress(Exception, asyncio.CancelledError):  # `result` raises it.
                self._loop.run_until_complete(self._task)
            self._done.set()
