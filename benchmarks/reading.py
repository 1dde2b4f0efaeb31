"""Foveal beside stock RapidOCR, uncached: python -m benchmarks.reading"""

import os
import resource
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import foveal
from benchmarks.screenshots import Shot, large_images, screenshots
from foveal.settings import Settings
from tests.drawing import draw_text

RUNS = 3


def read_with_foveal(path: Path) -> str:
    with tempfile.TemporaryDirectory() as empty:
        return foveal.Foveal(Settings(cache_dir=Path(empty))).analyze(path).to_text()


def stock_reader() -> Callable[[Path], str]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "error"})
    return lambda path: "\n".join(engine(str(path)).txts or ())


def words_found(text: str, shot: Shot) -> float:
    drawn = Counter(shot.text.split())
    return (drawn & Counter(text.split())).total() / drawn.total()


def read_alone(path: Path) -> tuple[str, float, float]:
    """The text, the seconds and the process's peak memory in MB."""
    began = time.perf_counter()
    text = read_with_foveal(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return text, time.perf_counter() - began, peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure_memory(path: Path) -> None:
    print("| Image | Seconds | Peak MB | Words right |\n|---|---|---|---|")
    for name, shot in large_images().items():
        shot.image.save(path)
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            text, seconds, peak = process.submit(read_alone, path).result()
        print(f"| {name} | {seconds:.1f} | {peak:.0f} | {words_found(text, shot):.1%} |")


def compare_speed(path: Path) -> None:
    print("\n| Screenshot | Foveal s | Stock s | Times as fast | Words right | Stock's |")
    print("|---|---|---|---|---|---|")
    # In real use Foveal is the first to load onnxruntime, which matters to its speed.
    draw_text("Warm up").save(path)
    read_with_foveal(path)
    readers, totals = (read_with_foveal, stock_reader()), [0.0, 0.0]
    for name, shot in screenshots().items():
        shot.image.save(path)
        # This first read also loads the models.
        right = " | ".join(f"{words_found(read(path), shot):.1%}" for read in readers)
        runs = [[_timed(read, path) for read in readers] for _ in range(RUNS)]
        ours, stock = (statistics.median(times) for times in zip(*runs, strict=True))
        totals = [totals[0] + ours, totals[1] + stock]
        print(f"| {name} | {ours:.2f} | {stock:.2f} | {stock / ours:.1f} | {right} |")
    print(f"| all | {totals[0]:.2f} | {totals[1]:.2f} | {totals[1] / totals[0]:.1f} | | |")


def _timed(read: Callable[[Path], str], path: Path) -> float:
    began = time.perf_counter()
    read(path)
    return time.perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # Memory comes first: a child's peak starts from its parent's size.
        measure_memory(Path(folder) / "image.png")
        compare_speed(Path(folder) / "image.png")
