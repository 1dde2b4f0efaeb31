"""A bounded queue of blocking work, for callers on one event loop."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from foveal.errors import CancelledError, FovealError
from foveal.schema.base import Checkpoint

Outcome = TypeVar("Outcome")
_LONGEST_RETRY_AFTER = 30
_WEIGHT_OF_THE_LATEST = 0.2


class BusyError(FovealError):
    """There is no room for the request now."""

    code = "busy"

    def __init__(self, cause: str, retry_after: int = 1) -> None:
        super().__init__(f"{cause} Try again in {retry_after} s.")
        self.retry_after = retry_after


class NotReadyError(BusyError):
    """The server is starting or stopping."""

    code = "not_ready"


@dataclass
class _QueuedJob:
    outcome: Future[Any] = field(init=False)
    callers: int = 0
    given_up: threading.Event = field(default_factory=threading.Event)

    def checkpoint(self) -> None:
        if self.given_up.is_set():
            raise CancelledError("The request was cancelled.")


class WorkQueue:
    """A bounded pool of worker threads.

    Callers with the same key share one job, which stops when the last of them leaves.
    """

    def __init__(self, workers: int, places: int) -> None:
        self._workers, self._places = workers, places
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="foveal")
        self._jobs: dict[Hashable, _QueuedJob] = {}
        self._busy_threads: set[int] = set()
        self._usual_seconds = 1.0
        self.is_closed = False

    @property
    def running(self) -> int:
        return len(self._busy_threads)

    @property
    def waiting(self) -> int:
        outcomes = (job.outcome for job in self._jobs.values())
        return sum(not outcome.running() and not outcome.done() for outcome in outcomes)

    @property
    def is_empty(self) -> bool:
        return not self._jobs

    def __contains__(self, key: Hashable) -> bool:
        return key in self._jobs

    async def run(self, key: Hashable, work: Callable[[Checkpoint], Outcome]) -> Outcome:
        """Run the work, or join the job with the same key. A full queue raises `BusyError`."""
        job = self._jobs.get(key) or self._admit(key, work)
        job.callers += 1
        finished: asyncio.Future[Outcome] = asyncio.wrap_future(job.outcome)
        try:
            await asyncio.wait([finished])
            return finished.result()
        finally:
            # Whatever becomes of the job after this caller has left is not an unhandled error.
            finished.add_done_callback(lambda done: done.cancelled() or done.exception())
            job.callers -= 1
            if not job.callers:
                del self._jobs[key]
                job.given_up.set()
                job.outcome.cancel()

    def refuse_if_closed(self) -> None:
        if self.is_closed:
            raise NotReadyError("The server is shutting down.")

    def _admit(self, key: Hashable, work: Callable[[Checkpoint], object]) -> _QueuedJob:
        self.refuse_if_closed()
        if len(self._jobs) >= self._workers + self._places:
            # By then every worker should have freed a place.
            wait = min(math.ceil(self._usual_seconds), _LONGEST_RETRY_AFTER)
            raise BusyError(f"The server is busy with {len(self._jobs)} requests.", max(wait, 1))
        job = self._jobs[key] = _QueuedJob()
        job.outcome = self._threads.submit(self._timed, work, job.checkpoint)
        return job

    def _timed(self, work: Callable[[Checkpoint], object], checkpoint: Checkpoint) -> object:
        start = time.monotonic()
        self._busy_threads.add(threading.get_ident())
        try:
            return work(checkpoint)
        finally:
            self._busy_threads.discard(threading.get_ident())
            seconds = time.monotonic() - start
            self._usual_seconds += _WEIGHT_OF_THE_LATEST * (seconds - self._usual_seconds)
