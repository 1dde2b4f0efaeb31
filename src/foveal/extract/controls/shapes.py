"""Picks the checkables and icons from the element model's predictions."""

from collections.abc import Sequence

from foveal.extract.controls.candidates import CHECKABLE_ROLES, ControlCandidate
from foveal.extract.controls.checkables import LIKELY, POSSIBLE, find_checkables
from foveal.extract.controls.classifier import CERTAIN, DISABLED, Prediction
from foveal.extract.controls.icons import namings_of
from foveal.extract.controls.screen import Screen
from foveal.geometry import covered, touching_pairs
from foveal.schema.base import Role

# The least probabilities.
_ICON, _ICON_READ_AS_TEXT = 0.5, 0.85
_NAMED_ICON, _NAMED_ICON_READ_AS_TEXT = 0.25, 0.5
_SURE_NAME, _BEYOND_DOUBT = 0.85, 0.98

_UNREAD_TEXT = 0.3  # The odds of text shrink by this where OCR saw none.
_OVERLAP = 0.4
_SMALL_BUTTON = 1.7  # em. The glyph of a larger one is proposed by itself.


def find_shapes(screen: Screen, predictions: Sequence[Prediction]) -> list[ControlCandidate]:
    """Return the checkables and icons. Of several boxes on one thing, the best is kept."""
    odds = {one: _icon_probability(one, screen.em) for one in predictions}
    names = _second_opinions(screen, [one for one in predictions if _is_in_doubt(one, odds[one])])
    roles = find_checkables(predictions, names)
    scored = []
    for one, icon in odds.items():
        size = one.proposal.box.area**0.2  # Favours a whole over its parts.
        if one in roles:
            # A fitted outline is closer than the bounds of ink, which take in any shadow.
            weight = 1.3 if one.proposal.rectangle else 1.2
            probability = max(one.any_of(*CHECKABLE_ROLES), LIKELY)
            scored.append((probability * size * weight, _as_checkable(one, roles[one])))
        elif icon > _least_for_an_icon(one, is_named=one in names):
            shape = ControlCandidate(one.proposal.box, "icon", certain=icon > CERTAIN)
            scored.append((icon * size, shape))
    scored.sort(key=lambda pair: -pair[0])
    return _without_overlaps([shape for _, shape in scored], screen.em)


def _icon_probability(prediction: Prediction, em: float) -> float:
    """Return the probability of an icon, given that it is no checkable."""
    box, checkable = prediction.proposal.box, prediction.any_of(*CHECKABLE_ROLES)
    icon = prediction.kinds["icon"] + checkable * (1 if checkable > LIKELY else 0.5)
    if max(box.width, box.height) < _SMALL_BUTTON * em:
        icon += prediction.kinds["button"]
    if not prediction.proposal.is_read:
        icon /= 1 - (1 - _UNREAD_TEXT) * prediction.kinds["text"]
    return icon


def _least_for_an_icon(prediction: Prediction, is_named: bool) -> float:
    if prediction.proposal.is_read:
        return _NAMED_ICON_READ_AS_TEXT if is_named else _ICON_READ_AS_TEXT
    return _NAMED_ICON if is_named else _ICON


def _is_in_doubt(prediction: Prediction, icon: float) -> bool:
    """Return whether an icon's name could change what this is taken for."""
    box, checkable = prediction.proposal.box, prediction.any_of(*CHECKABLE_ROLES)
    if checkable > POSSIBLE:
        return checkable < _BEYOND_DOUBT
    may_be_switch = prediction.proposal.rectangle and box.width > 1.5 * box.height
    is_weak = icon <= _least_for_an_icon(prediction, is_named=False)
    return icon > _least_for_an_icon(prediction, is_named=True) and bool(is_weak or may_be_switch)


def _second_opinions(screen: Screen, doubtful: Sequence[Prediction]) -> dict[Prediction, str]:
    """Return the names that the icon model is sure of."""
    namings = namings_of(screen, [one.proposal.box for one in doubtful])
    return {
        one: naming.name
        for one, naming in zip(doubtful, namings, strict=True)
        if naming.name and naming.guesses[0][1] >= _SURE_NAME
    }


def _as_checkable(prediction: Prediction, role: Role) -> ControlCandidate:
    return ControlCandidate(
        prediction.proposal.box,
        role,
        checked=prediction.checked > 0.5,
        disabled=prediction.disabled > DISABLED or None,
        certain=prediction.any_of(*CHECKABLE_ROLES) > CERTAIN,
    )


def _without_overlaps(shapes: list[ControlCandidate], em: float) -> list[ControlCandidate]:
    """Return the shapes, given best first, that no better one overlaps."""
    beaten = set()
    for better, worse in touching_pairs([shape.box for shape in shapes], 4 * em):
        a, b = shapes[better].box, shapes[worse].box
        if better not in beaten and max(covered(a, b), covered(b, a)) > _OVERLAP:
            beaten.add(worse)
    return [shape for index, shape in enumerate(shapes) if index not in beaten]
