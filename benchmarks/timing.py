"""What the parts of the benchmark share: a clock, an empty store, and tables with a target."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import foveal
from foveal.schema.request import Mode

RUNS = 3


@dataclass
class Report:
    missed: list[str] = field(default_factory=list)

    def table(self, *headings: str) -> None:
        print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")

    def row(self, name: str, *cells: str | float) -> None:
        written = [cell if isinstance(cell, str) else f"{cell:.2f}" for cell in cells]
        print(f"| {' | '.join([name, *written])} |", flush=True)

    def expect(self, is_met: bool, target: str) -> None:
        if not is_met:
            self.missed.append(target)


@contextmanager
def empty_store() -> Iterator[foveal.Foveal]:
    with tempfile.TemporaryDirectory() as folder:
        yield foveal.Foveal(foveal.Settings(cache_dir=Path(folder), timeout=600))


def read_afresh(path: Path, mode: Mode = "auto") -> foveal.Result:
    with empty_store() as reader:
        return reader.analyze(path, mode=mode)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_turn(works: Sequence[Callable[[], object]], runs: int = RUNS) -> list[float]:
    """The median seconds of each. Taking turns spreads the machine's moods over all of them."""
    rounds = [[seconds(work) for work in works] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]
