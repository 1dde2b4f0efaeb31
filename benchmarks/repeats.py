"""Times the next screenshot, a second question, and the same call again."""

import os
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.programs import program_shots
from benchmarks.timing import RUNS, Report, empty_store, in_turn, read_afresh, seconds

_MOST_FOR_THE_NEXT = 1 / 3
_MOST_FOR_A_QUESTION = 1 / 5
_MOST_FOR_THE_SAME = 2


def time_the_next(report: Report, folder: Path) -> None:
    report.table("Screenshot", "First s", "Next s", "Share", "As a fresh read")
    first, second, totals = folder / "first.png", folder / "second.png", [0.0, 0.0]
    for (name, shot), later in zip(
        program_shots().items(), program_shots(later=True).values(), strict=True
    ):
        shot.image.save(first)
        later.image.save(second)
        runs = []
        for _ in range(RUNS):
            with empty_store() as reader:
                runs.append([seconds(partial(reader.analyze, path)) for path in (first, second)])
                remembered = reader.analyze(second)
        is_same = remembered.observations == read_afresh(second).observations
        one, two = (statistics.median(times) for times in zip(*runs, strict=True))
        report.row(name, one, two, two / one, "yes" if is_same else "no")
        report.expect(is_same, f"{name}: the same as a fresh read")
        report.expect(two <= _MOST_FOR_THE_NEXT * one, f"{name}: the next within a third")
        totals = [totals[0] + one, totals[1] + two]
    report.row("All", *totals, totals[1] / totals[0], "")


def time_a_second_question(report: Report, folder: Path) -> None:
    report.table("Screenshot", "First s", "A second question s", "Share")
    path, totals = folder / "asked.png", [0.0, 0.0]
    for name, shot in program_shots().items():
        shot.image.save(path)
        questions = "What is this?", f"Where is {max(shot.text.split(), key=len)}?"
        runs = []
        for _ in range(RUNS):
            with empty_store() as reader:
                runs.append(
                    [seconds(partial(reader.analyze, path, instruction=q)) for q in questions]
                )
        one, two = (statistics.median(times) for times in zip(*runs, strict=True))
        report.row(name, one, two, two / one)
        report.expect(two <= _MOST_FOR_A_QUESTION * one, f"{name}: a second question in a fifth")
        totals = [totals[0] + one, totals[1] + two]
    report.row("All", *totals, totals[1] / totals[0])


def time_the_same(report: Report, folder: Path) -> None:
    program_shots()["Admin page"].image.save(path := folder / "same.png")
    settings = {**os.environ, "FOVEAL_CACHE_DIR": str(folder), "FOVEAL_BACKEND": "local"}
    run = partial(subprocess.run, capture_output=True, check=True, env=settings)
    cached = partial(run, [sys.executable, "-m", "foveal", "analyze", str(path)])
    cached()
    ours, base = in_turn(
        [cached, partial(run, [sys.executable, "-c", "import pydantic_settings"])], 11
    )
    report.table("Command", "Seconds", "`import pydantic_settings`", "Ratio")
    report.row("A cached `foveal analyze`", ours, base, ours / base)
    report.expect(ours <= _MOST_FOR_THE_SAME * base, "a cached call within twice the import")
