"""The networks, loaded on first use, and the threads that run them."""

import functools
import importlib.metadata
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from pathlib import Path
from typing import Any, TypeVar

import cv2

from foveal.errors import DeadlineError
from foveal.schema.base import Checkpoint

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_MOST_THREADS = 8
_DETECTOR, FLOAT_RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
# cuDNN's default is to try every algorithm on each new shape, and no two lines have one shape.
_GPU_PROVIDERS: dict[str, dict[str, str]] = {
    "CUDAExecutionProvider": {"cudnn_conv_algo_search": "HEURISTIC", "use_tf32": "0"},
    "ROCMExecutionProvider": {},
}


def thread_count() -> int:
    """Return how many threads to use, within the process's affinity and a container's quota."""
    return min(cv2.getNumberOfCPUs(), _MOST_THREADS)


def in_parallel(
    work: Callable[[Item], Outcome], items: Iterable[Item], checkpoint: Checkpoint
) -> list[Outcome]:
    """Map `work` over the items, one to each thread, which is faster than all threads on one."""
    return list(each_in_parallel(work, items, checkpoint))


def until_deadline(
    work: Callable[[Item], Outcome], items: Iterable[Item], checkpoint: Checkpoint
) -> list[Outcome]:
    """Map as `in_parallel` does, but if time runs out, return the outcomes done by then."""
    outcomes: list[Outcome] = []
    with suppress(DeadlineError):
        for outcome in each_in_parallel(work, items, checkpoint):
            outcomes.append(outcome)
    return outcomes


def each_in_parallel(
    work: Callable[[Item], Outcome], items: Iterable[Item], checkpoint: Checkpoint
) -> Iterator[Outcome]:
    """Yield the outcomes of `in_parallel` in order, each as soon as it is done."""
    context = copy_context()
    with ThreadPoolExecutor(thread_count()) as pool:
        try:
            for outcome in pool.map(lambda item: context.copy().run(work, item), items):
                yield outcome
                checkpoint()
        finally:
            pool.shutdown(cancel_futures=True)


def in_parallel_detection(
    work: Callable[[Item], Outcome], items: Iterable[Item], checkpoint: Checkpoint
) -> list[Outcome]:
    """Map as `in_parallel` does, on threads that inherit the detector's denormal setting."""
    small_detector()
    task = functools.partial(copy_context().run, in_parallel, work, items, checkpoint)
    return _own_thread(os.getpid()).submit(task).result()


def detect(batch: Any) -> Any:
    """Return the detector's output. Requests take turns, since one tile fills every core."""
    session = _session(bundled(_DETECTOR), thread_count())
    return _own_thread(os.getpid()).submit(session.run, None, {"x": batch}).result()[0]


def small_detector() -> Any:
    return _session(bundled(_DETECTOR), 1)


@functools.cache
def recogniser() -> Any:
    """Return the int8 copy of PP-OCR's recogniser, or the original on a GPU."""
    session = shipped_model(Path(__file__).with_name("ppocr-int8.onnx"))
    is_on_gpu = session.get_providers()[0] in _GPU_PROVIDERS
    return _session(bundled(FLOAT_RECOGNISER), 1) if is_on_gpu else session


def shipped_model(path: Path) -> Any:
    """Return the session of one of Foveal's own models, which runs on the caller's thread."""
    return _session(path, 1)


@functools.cache
def line_reader() -> Any:
    return shipped_model(Path(__file__).with_name("lines.onnx"))


@functools.cache
def cell_reader() -> Any:
    return shipped_model(Path(__file__).with_name("cells.onnx"))


@functools.cache
def _own_thread(process: int) -> ThreadPoolExecutor:
    """Return the thread on which models load and the detector runs, one for each process.

    The detector is about three times as fast with denormal numbers off. onnxruntime turns them off
    in the thread that loads the first model, which should not be the caller's.
    """
    return ThreadPoolExecutor(1, "foveal-detector")


@functools.cache
def _session(path: Path, threads: int) -> Any:
    return _own_thread(os.getpid()).submit(_load, path, threads).result()


@functools.cache
def bundled(name: str) -> Path:
    """Return the path of a model in the rapidocr wheel, whose slow import is not needed."""
    return (
        Path(str(importlib.metadata.distribution("rapidocr").locate_file("rapidocr/models"))) / name
    )


@functools.cache
def _load(path: Path, threads: int) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # No two inputs have one shape, so a plan kept for each would only hold memory.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    providers = choose_providers(onnxruntime.get_available_providers())
    return onnxruntime.InferenceSession(str(path), options, providers=providers)


def choose_providers(installed: Iterable[str]) -> list[tuple[str, dict[str, str]]]:
    """Return the execution providers, best first. onnxruntime skips one that cannot start."""
    gpus = [(name, _GPU_PROVIDERS[name]) for name in installed if name in _GPU_PROVIDERS]
    return [*gpus, ("CPUExecutionProvider", {})]
