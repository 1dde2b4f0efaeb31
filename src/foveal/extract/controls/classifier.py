"""Runs the element model, which says what each proposed box holds and in what state."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from foveal.extract.controls.model_input import KINDS, Kind, measures_of, views_of
from foveal.extract.controls.proposals import Proposal
from foveal.extract.controls.screen import Screen
from foveal.ocr.models import shipped_model

CERTAIN, DISABLED = 0.9, 0.8
"""The least probabilities of a role that is beyond doubt, and of a control that is disabled."""

_MODEL = Path(__file__).with_name("elements.onnx")
_BATCH = 32  # Larger ones fall out of the processor's cache.
_MOSTLY_NOTHING = 0.8


@dataclass(frozen=True, eq=False)
class Prediction:
    """The model's probabilities for one proposal."""

    proposal: Proposal
    kinds: dict[Kind, float]
    checked: float
    disabled: float

    def any_of(self, *kinds: Kind) -> float:
        return sum(self.kinds[kind] for kind in kinds)

    def likeliest(self, *kinds: Kind) -> Kind:
        return max(kinds, key=self.kinds.__getitem__)


def classify(screen: Screen, proposals: Sequence[Proposal]) -> list[Prediction]:
    """Return a prediction for each proposal, but for those that are plainly text or nothing."""
    if not proposals:
        return []
    views, measures = views_of(screen, proposals), measures_of(screen, proposals)
    # The cells of a grid look alike, and are classified once.
    alike: dict[bytes, list[int]] = {}
    for index, (view, measure) in enumerate(zip(views, measures, strict=True)):
        alike.setdefault(view.tobytes() + measure.tobytes(), []).append(index)
    groups, found = list(alike.values()), []
    for start in range(0, len(groups), _BATCH):
        screen.scene.checkpoint()
        batch = groups[start : start + _BATCH]
        firsts = [group[0] for group in batch]
        inputs = {"views": views[firsts], "measures": measures[firsts]}
        kinds, states = shipped_model(_MODEL).run(None, inputs)
        for group, row, state in zip(batch, kinds.tolist(), states.tolist(), strict=True):
            named = dict(zip(KINDS, row, strict=True))
            if named["nothing"] + named["text"] < _MOSTLY_NOTHING:
                found += [Prediction(proposals[index], named, *state) for index in group]
    return found
