"""A case is one thing that was judged right or wrong. A measure is the mean of its cases."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

_VERSION = 1


@dataclass(frozen=True)
class Case:
    measure: str
    credit: float
    """1 if right and 0 if wrong. Some `wild` measures give a part."""
    subject: str
    """What was judged and where. It identifies the case from one run to the next."""
    instead: str = ""
    """What the other side has there: the reading for a label, or the label for a reading."""
    page: str = ""


@dataclass(frozen=True)
class Score:
    right: float = 0
    count: int = 0

    @property
    def share(self) -> float | None:
        return self.right / self.count if self.count else None


def tally(cases: Iterable[Case], measures: Iterable[str] = ()) -> dict[str, Score]:
    """Add up the cases by measure. Each of `measures` is listed even if it has none."""
    scores = dict.fromkeys(measures, Score())
    for case in cases:
        so_far = scores.get(case.measure, Score())
        scores[case.measure] = Score(so_far.right + case.credit, so_far.count + 1)
    return scores


def newly_wrong(cases: Sequence[Case], before: Sequence[Case]) -> list[Case]:
    """The faults of `cases` that `before` did not have, or that have become worse."""
    credit: dict[tuple[str, str, str], float] = {}
    for case in before:
        credit[_key(case)] = min(case.credit, credit.get(_key(case), 1))
    return [case for case in cases if case.credit < credit.get(_key(case), 1)]


def save(path: Path, cases: Sequence[Case]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    record = {"version": _VERSION, "cases": [asdict(case) for case in cases]}
    draft.write_text(json.dumps(record), encoding="utf-8")
    draft.replace(path)


def load(path: Path) -> list[Case]:
    """The cases of a saved run, or none if there is no such run in this format."""
    if not path.exists():
        return []
    record = json.loads(path.read_text(encoding="utf-8"))
    return [Case(**case) for case in record["cases"]] if record["version"] == _VERSION else []


def _key(case: Case) -> tuple[str, str, str]:
    return case.measure, case.page, case.subject
