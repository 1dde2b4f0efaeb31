"""Scores real screenshots with the `wild` suite of ../shared/eval, where that folder exists."""

import importlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.floors import Floors
from benchmarks.accuracy.reader import fresh_reader

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "eval"


def is_present() -> bool:
    return (FOLDER / "score.py").exists()


def judge_all() -> Iterator[Case]:
    """Run the scorer's own suite. Its command line prints only means, and floors need counts."""
    sys.path.insert(0, str(FOLDER))
    try:
        suite = importlib.import_module("score").SUITES["wild"]
    finally:
        sys.path.remove(str(FOLDER))
    data = FOLDER / "data" / "wild"
    with fresh_reader() as reader:

        def read(files: list[Path], **fields: Any) -> dict[str, Any]:
            result = reader.analyze(files, **fields)
            return {**result.to_dict(), "text": result.to_text(), "context": result.to_context()}

        for line in (data / "cases.jsonl").read_text(encoding="utf-8").splitlines():
            labels = json.loads(line)
            page, numbers = str(data / labels["image"]), dict[str, int]()
            for measure, credit in suite(labels, data, read):
                numbers[measure] = numbers.get(measure, 0) + 1
                yield Case(measure, float(credit), f"case {numbers[measure]}", page=page)


def targets() -> Floors:
    """What the suite's own floors ask for, whether or not it has been reached."""
    groups = json.loads((FOLDER / "floors.json").read_text(encoding="utf-8")).values()
    return {name: floor for group in groups for name, floor in group.get("wild", {}).items()}
