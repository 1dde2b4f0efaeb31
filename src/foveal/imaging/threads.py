"""Keeps OpenCV on the caller's thread while Foveal, which has threads of its own, measures."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import cv2

_lock = threading.Lock()
_earlier_counts: list[int] = []


@contextmanager
def single_threaded_opencv() -> Iterator[None]:
    """Turn OpenCV's thread pool off, until the last of any overlapping uses ends.

    Its workers spin between small jobs, and take a core from ours.
    """
    with _lock:
        _earlier_counts.append(cv2.getNumThreads())
        if len(_earlier_counts) == 1:
            cv2.setNumThreads(0)
    try:
        yield
    finally:
        with _lock:
            count = _earlier_counts.pop()
            if not _earlier_counts:
                cv2.setNumThreads(count)
