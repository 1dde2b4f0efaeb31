"""Time and memory as the work grows. Each reading has a process of its own."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.screenshots import Shot, large_images, long_page
from benchmarks.timing import Report, empty_store, read_afresh, seconds

_MOST_FOR_TEN_TIMES = 12
_MOST_GROWTH = 1.15
_FEW, _MANY = 3, 30
_LINES = 5


def measure_scaling(report: Report, folder: Path) -> None:
    report.table("Ten times the", "Seconds", "Ratio", "Peak MB")
    for what, save in (("Pixels", _as_one_image), ("Pages", _as_pdf), ("Files", _as_files)):
        (few, little), (many, much) = (_alone(folder, *save(folder, n)) for n in (_FEW, _MANY))
        report.row(what, f"{few:.1f} to {many:.1f}", many / few, f"{little:.0f} to {much:.0f}")
        report.expect(many <= _MOST_FOR_TEN_TIMES * few, f"{what}: at most twelve times the time")
        report.expect(what == "Pixels" or much <= _MOST_GROWTH * little, f"{what}: level memory")
    report.table("Image", "Seconds", "Peak MB")
    for name, shot in large_images().items():
        shot.image.save(path := folder / "large.png")
        took, peak = _alone(folder, [path], None)
        report.row(name, took, f"{peak:.0f}")


def _as_one_image(folder: Path, count: int) -> tuple[list[Path], None]:
    long_page(_LINES * count, seed=0).image.save(path := folder / "long.png")
    return [path], None


def _as_pdf(folder: Path, count: int) -> tuple[list[Path], list[int]]:
    first, *rest = (shot.image for shot in _pages(count))
    first.save(path := folder / "scan.pdf", save_all=True, append_images=rest, resolution=200)
    return [path], list(range(1, count + 1))


def _as_files(folder: Path, count: int) -> tuple[list[Path], None]:
    paths = [folder / f"{number}.png" for number in range(count)]
    for path, shot in zip(paths, _pages(count), strict=True):
        shot.image.save(path)
    return paths, None


def _pages(count: int) -> list[Shot]:
    return [long_page(_LINES, seed) for seed in range(count)]


def _alone(folder: Path, paths: list[Path], pages: list[int] | None) -> tuple[float, float]:
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(_read, folder / "warm.png", paths, pages).result()


def _read(warm_up: Path, paths: list[Path], pages: list[int] | None) -> tuple[float, float]:
    """Seconds with the models loaded, and the process's peak memory in MB."""
    read_afresh(warm_up)
    with empty_store() as reader:
        took = seconds(lambda: reader.analyze(paths, pages=pages))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return took, peak / (1e6 if sys.platform == "darwin" else 1e3)
