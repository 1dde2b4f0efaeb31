"""Measures of defects: the injected ones that are found, and sound pages with none reported."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.accuracy import injection
from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.injection import Flaw, Truth
from benchmarks.accuracy.matching import box_of, centre, holds, place
from benchmarks.accuracy.reader import fresh_reader
from corpus.labels import load
from foveal import Observation

MEASURES = ("defects_found", "defects_real", "sound_pages")

_WEB_PAGES = ("admin", "phone", "dashboard")
_SLACK = 4


def judge_all(originals: Sequence[Path], is_quick: bool, out: Path) -> Iterator[Case]:
    """Judge a part of the corpus's pages, each once mended and once with defects injected."""
    chosen = [path for path in originals if _is_chosen(path, is_quick)]
    for path in injection.make(chosen, out):
        print(f"Looking for defects: {path.stem}", file=sys.stderr)
        truth = injection.load_truth(path)
        image = path.with_name(truth.image)
        with fresh_reader() as reader:
            observations = reader.analyze(image, mode="design").observations
        yield from (replace(case, page=str(image)) for case in judge(truth, observations))


def judge(truth: Truth, observations: Sequence[Observation]) -> Iterator[Case]:
    reported = [seen for seen in observations if seen.kind == "defect"]
    for flaw in truth.injected:
        is_found = any(_tells(seen, flaw) for seen in reported)
        yield Case("defects_found", is_found, f"{flaw.kind} {place(flaw.box)}")
    for seen in reported:
        is_real = any(_tells(seen, flaw) for flaw in (*truth.injected, *truth.own))
        yield Case("defects_real", is_real, f"{seen.defect} {place(box_of(seen))}", seen.text)
    if truth.is_sound:
        yield Case("sound_pages", not reported, "the page", " ".join(one.text for one in reported))


def _is_chosen(path: Path, is_quick: bool) -> bool:
    labels = load(path)
    if labels.category in _WEB_PAGES:
        return labels.index < (1 if is_quick else 3)
    return labels.index == 0 and not is_quick


def _tells(seen: Observation, flaw: Flaw) -> bool:
    box = box_of(seen)
    is_there = holds(flaw.box, centre(box), _SLACK) or holds(box, centre(flaw.box), _SLACK)
    return seen.defect == flaw.kind and is_there
