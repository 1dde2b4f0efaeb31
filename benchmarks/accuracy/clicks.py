"""Measures of `locate`: ask for a control by its label, and see where the click lands."""

from collections import Counter
from collections.abc import Callable, Iterator

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.matching import fold, holds, in_full_view, place
from corpus.dice import Dice
from corpus.labels import Control, Labels
from foveal import Evidence

MEASURES = ("clicks_found", "clicks_real")

_PER_PAGE = 3
_NOUNS = {"input": "field", "select": "dropdown", "radio": "radio button", "toggle": "switch"}


def judge(labels: Labels, locate: Callable[[str], Evidence]) -> Iterator[Case]:
    for control in targets(labels):
        query = f'the "{control.label}" {_NOUNS.get(control.role, control.role)}'
        evidence = locate(query)
        best = evidence.matches[:1]
        click = next((seen.click for seen in evidence.observations if seen.id in best), None)
        subject = f"{query} {place(control.box)}"
        if click is None:
            yield Case("clicks_found", False, subject, "no match")
            continue
        for measure in MEASURES:
            yield Case(measure, holds(control.box, click), subject, f"clicked {click}")


def targets(labels: Labels) -> list[Control]:
    """A few controls whose label can be seen on the page and belongs to no other control."""
    shown = {fold(line.text) for line in labels.lines if not line.clipped} - {""}
    uses = Counter(fold(control.label) for control in labels.controls)
    clear = [
        control
        for control in labels.controls
        if in_full_view(control) and (name := fold(control.label)) in shown and uses[name] == 1
    ]
    return Dice(labels.program, labels.index, "clicks").sample(clear, _PER_PAGE)
