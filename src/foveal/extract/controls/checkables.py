"""Picks the checkboxes, radios and switches from the element model's predictions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from foveal.extract.controls.candidates import CHECKABLE_ROLES
from foveal.extract.controls.classifier import CERTAIN, Prediction
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.geometry import covered, grown
from foveal.schema.base import Role

LIKELY, POSSIBLE = 0.7, 0.3
"""The least probabilities of a checkable by itself, and of one that is like a certain one."""

_LIKE_CHECKABLES = {"square", "stop", "checkbox", "check", "check circle", "minus", "toggle"}
_LIKE_CHECKABLES |= {"circle", "dot", "record", "target"}
_SURE_ICON = 0.95
_MIN_SWITCH_ASPECT = 1.5


class _Look(NamedTuple):
    role: Role
    width: float
    height: float


def find_checkables(
    predictions: Sequence[Prediction], names: Mapping[Prediction, str]
) -> dict[Prediction, Role]:
    """Return the role of each checkable. `names` are the icon model's, where it is sure.

    A program draws its checkables in one size, so a doubtful one counts if it is like a sure one.
    """
    odds = {one: one.any_of(*CHECKABLE_ROLES) for one in predictions if _has_its_shape(_look(one))}
    sure = {_look(one) for one in odds if odds[one] > CERTAIN}
    alike = {(role, w + x, h + y) for role, w, h in sure for x in (-1, 0, 1) for y in (-1, 0, 1)}
    icons = SpatialIndex(one.proposal for one in predictions if one.kinds["icon"] > _SURE_ICON)
    found: dict[Prediction, Role] = {}
    for one, probability in odds.items():
        box, name, look = one.proposal.box, names.get(one), _look(one)
        if not one.proposal.rectangle:
            least = CERTAIN
        elif name == "toggle" and box.width > _MIN_SWITCH_ASPECT * box.height:
            found[one] = "toggle"
            continue
        else:
            least = POSSIBLE if look in alike else LIKELY
        if probability > least and (not name or name in _LIKE_CHECKABLES):
            # The ring of a magnifying glass is no radio.
            wholes = (grown(icon.box, 1) for icon in icons.within(box))
            if not any(covered(box, whole) > 0.95 for whole in wholes):
                found[one] = look.role
    return found


def _look(prediction: Prediction) -> _Look:
    box = prediction.proposal.box
    return _Look(cast(Role, prediction.likeliest(*CHECKABLE_ROLES)), box.width, box.height)


def _has_its_shape(look: _Look) -> bool:
    """Return False for what is taller than wide, as the icon of a page is."""
    return look.height - look.width <= max(0.12 * look.height, 1)
