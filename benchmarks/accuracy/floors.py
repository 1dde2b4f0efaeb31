"""The least that each measure may score, kept in floors.json for each kind of run."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

from benchmarks.accuracy.cases import Score

FILE = Path(__file__).with_name("floors.json")

Floors = dict[str, float]


def load(run: str) -> Floors:
    return _all().get(run, {})


def save(run: str, floors: Floors) -> None:
    FILE.write_text(json.dumps(_all() | {run: floors}, indent=2) + "\n", encoding="utf-8")


def failure(score: Score, floor: float | None) -> str | None:
    """Why this score fails the gate, or None if it passes."""
    if score.share is None:
        return "no cases"
    if floor is None:
        return "no floor"
    return "under its floor" if score.share < floor else None


def floor_under(score: Score) -> float:
    """The score less a margin, since another CPU or Chromium build turns a few close cases."""
    margin = 1 if score.count < 50 else max(2, score.count / 200)
    if score.right != round(score.right):
        # Cases with part credit, such as a table's F1, slip a little and do not turn.
        margin = min(margin, score.count / 50)
    return max(0, math.floor(1000 * (score.right - margin) / score.count)) / 1000


def raised(floors: Floors, scores: Mapping[str, Score], targets: Floors | None = None) -> Floors:
    """Lift the floors to what was reached. None falls, nor stays under a target that was met."""
    lifted = dict(floors)
    for measure, score in scores.items():
        if score.share is not None:
            target = (targets or {}).get(measure, 0)
            met = target if score.share >= target else 0
            lifted[measure] = max(floors.get(measure, 0), floor_under(score), met)
    return lifted


def _all() -> dict[str, Floors]:
    runs: dict[str, Floors] = json.loads(FILE.read_text(encoding="utf-8"))
    return runs
