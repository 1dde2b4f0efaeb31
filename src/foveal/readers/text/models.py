"""The three networks, loaded on first use, and the threads that run them."""

import functools
import importlib.metadata
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

Checkpoint = Callable[[], None]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_MOST_THREADS = 8


def thread_count() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _MOST_THREADS)


def in_parallel(
    work: Callable[[Item], Outcome], items: Iterable[Item], checkpoint: Checkpoint
) -> list[Outcome]:
    """One line to each thread, which is faster than all threads on one line."""
    outcomes = []
    with ThreadPoolExecutor(thread_count()) as pool:
        try:
            for outcome in pool.map(work, items):
                checkpoint()
                outcomes.append(outcome)
        finally:
            pool.shutdown(cancel_futures=True)
    return outcomes


@functools.cache
def detector() -> Any:
    return _load(_bundled("PP-OCRv6_det_small.onnx"), thread_count())


@functools.cache
def recogniser() -> Any:
    return _load(_bundled("PP-OCRv6_rec_small.onnx"), threads=1)


@functools.cache
def cell_reader() -> Any:
    return _load(Path(__file__).with_name("cells.onnx"), threads=1)


def _bundled(name: str) -> Path:
    """A model from the rapidocr wheel, whose code takes a second to import and is not needed."""
    return (
        Path(str(importlib.metadata.distribution("rapidocr").locate_file("rapidocr/models"))) / name
    )


def _load(path: Path, threads: int) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # No two inputs have one shape, so a plan kept for each would only hold memory.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
