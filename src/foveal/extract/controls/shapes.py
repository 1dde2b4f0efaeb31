"""Picks the checkboxes, radios, switches and icons from the element model's predictions."""

from collections.abc import Sequence
from typing import cast

from foveal.extract.controls.candidates import CHECKABLE_ROLES, ControlCandidate
from foveal.extract.controls.classifier import CERTAIN, DISABLED, Prediction
from foveal.extract.controls.screen import Screen
from foveal.geometry import covered, touching_pairs
from foveal.page.icon_names.naming import Naming, name_icons
from foveal.schema.base import Role

# The least probabilities.
_CHECKABLE, _LIKE_ANOTHER, _BEYOND_APPEAL = 0.7, 0.3, 0.98
_ICON, _ICON_READ_AS_TEXT = 0.5, 0.85

_LIKE_CHECKABLES = {"square", "stop", "checkbox", "check", "check circle", "minus", "toggle"}
_LIKE_CHECKABLES |= {"circle", "dot", "record", "target"}
_UNREAD_TEXT = 0.3  # The odds of text shrink by this where OCR saw none.
_OVERLAP = 0.4
_SMALL_BUTTON = 1.7  # em. The glyph of a larger one is proposed by itself.


def find_shapes(screen: Screen, predictions: Sequence[Prediction]) -> list[ControlCandidate]:
    """Return the checkables and icons. Of several boxes on one thing, the best is kept."""
    em, checkables = screen.em, _checkables(screen, predictions)
    scored = [found for one in predictions if (found := _as_shape(one, one in checkables, em))]
    scored.sort(key=lambda pair: -pair[0])
    shapes = [shape for _, shape in scored]
    beaten = set()
    for better, worse in touching_pairs([shape.box for shape in shapes], 4 * em):
        a, b = shapes[better].box, shapes[worse].box
        if better not in beaten and max(covered(a, b), covered(b, a)) > _OVERLAP:
            beaten.add(worse)
    return [shape for index, shape in enumerate(shapes) if index not in beaten]


def _checkables(screen: Screen, predictions: Sequence[Prediction]) -> set[Prediction]:
    """Return the predictions of checkables, but for those that the icon model knows as an icon.

    A program draws its checkables in one size, so a doubtful one counts if it is like a sure one.
    """

    def look(one: Prediction) -> tuple[str, float, float]:
        return one.likeliest(*CHECKABLE_ROLES), one.proposal.box.width, one.proposal.box.height

    odds = {one: one.any_of(*CHECKABLE_ROLES) for one in predictions}
    sure = {look(one) for one in predictions if odds[one] > CERTAIN}
    alike = {(role, w + x, h + y) for role, w, h in sure for x in (-1, 0, 1) for y in (-1, 0, 1)}
    found = [
        one
        for one in predictions
        if odds[one] > _CHECKABLE or (odds[one] > _LIKE_ANOTHER and look(one) in alike)
    ]
    doubtful = [one for one in found if odds[one] < _BEYOND_APPEAL]
    namings = name_icons(screen.scene.pixels, [screen.to_scene(p.proposal.box) for p in doubtful])
    icons = (one for one, naming in zip(doubtful, namings, strict=True) if _is_other(naming))
    return set(found).difference(icons)


def _is_other(naming: Naming) -> bool:
    """Return whether an icon surely has a name that no checkable would be given."""
    return bool(naming.name) and naming.name not in _LIKE_CHECKABLES and naming.guesses[0][1] > 0.9


def _as_shape(
    prediction: Prediction, is_checkable: bool, em: float
) -> tuple[float, ControlCandidate] | None:
    """Return the shape that was predicted, with a score that favours a whole over its parts."""
    proposal = prediction.proposal
    box, checkable = proposal.box, prediction.any_of(*CHECKABLE_ROLES)
    size = box.area**0.2
    if is_checkable:
        role = cast(Role, prediction.likeliest(*CHECKABLE_ROLES))
        shape = ControlCandidate(box, role, checked=prediction.checked > 0.5)
        shape.certain, shape.disabled = checkable > CERTAIN, prediction.disabled > DISABLED or None
        # A fitted outline is closer than the bounds of ink, which take in any shadow.
        return max(checkable, _CHECKABLE) * size * (1.3 if proposal.rectangle else 1.2), shape
    icon = prediction.kinds["icon"] + checkable * (1 if checkable > _CHECKABLE else 0.5)
    if max(box.width, box.height) < _SMALL_BUTTON * em:
        icon += prediction.kinds["button"]
    if not proposal.is_read:
        icon /= 1 - (1 - _UNREAD_TEXT) * prediction.kinds["text"]
    if icon > (_ICON_READ_AS_TEXT if proposal.is_read else _ICON):
        return icon * size, ControlCandidate(box, "icon", certain=icon > CERTAIN)
    return None
