"""Picks the checkboxes, radios, switches and icons from the element model's predictions."""

from collections.abc import Iterable
from typing import cast

from foveal.extract.controls.candidates import CHECKABLE_ROLES, ControlCandidate
from foveal.extract.controls.classifier import CERTAIN, DISABLED, Prediction
from foveal.geometry import covered, touching_pairs
from foveal.schema.base import Role

_CHECKABLE, _ICON, _ICON_READ_AS_TEXT = 0.7, 0.5, 0.85  # The least probabilities.
_UNREAD_TEXT = 0.3  # The odds of text shrink by this where OCR saw none.
_OVERLAP = 0.4
_SMALL_BUTTON = 1.7  # em. The glyph of a larger one is proposed by itself.


def find_shapes(predictions: Iterable[Prediction], em: float) -> list[ControlCandidate]:
    """Return the checkables and icons. Of several boxes on one thing, the best is kept."""
    scored = [found for one in predictions if (found := _as_shape(one, em))]
    scored.sort(key=lambda pair: -pair[0])
    shapes = [shape for _, shape in scored]
    beaten = set()
    for better, worse in touching_pairs([shape.box for shape in shapes], 4 * em):
        a, b = shapes[better].box, shapes[worse].box
        if better not in beaten and max(covered(a, b), covered(b, a)) > _OVERLAP:
            beaten.add(worse)
    return [shape for index, shape in enumerate(shapes) if index not in beaten]


def _as_shape(prediction: Prediction, em: float) -> tuple[float, ControlCandidate] | None:
    """Return the shape that was predicted, with a score that favours a whole over its parts."""
    proposal = prediction.proposal
    box, checkable = proposal.box, prediction.any_of(*CHECKABLE_ROLES)
    size = box.area**0.2
    if checkable > _CHECKABLE:
        role = cast(Role, prediction.likeliest(*CHECKABLE_ROLES))
        shape = ControlCandidate(box, role, checked=prediction.checked > 0.5)
        shape.certain, shape.disabled = checkable > CERTAIN, prediction.disabled > DISABLED or None
        # A fitted outline is closer than the bounds of ink, which take in any shadow.
        return checkable * size * (1.3 if proposal.rectangle else 1.2), shape
    icon = prediction.kinds["icon"] + checkable / 2
    if max(box.width, box.height) < _SMALL_BUTTON * em:
        icon += prediction.kinds["button"]
    if not proposal.is_read:
        icon /= 1 - (1 - _UNREAD_TEXT) * prediction.kinds["text"]
    if icon > (_ICON_READ_AS_TEXT if proposal.is_read else _ICON):
        return icon * size, ControlCandidate(box, "icon", certain=icon > CERTAIN)
    return None
