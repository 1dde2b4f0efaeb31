"""Picks the checkboxes, radios and switches from the element model's predictions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple, cast

from foveal.extract.controls.candidates import CHECKABLE_ROLES, ControlCandidate
from foveal.extract.controls.classifier import CERTAIN, Prediction
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.geometry import covered, grown
from foveal.schema.base import Role

LIKELY, POSSIBLE = 0.7, 0.3
"""The least probabilities of a checkable by itself, and of one that is like a certain one."""

_LIKE_CHECKABLES = {"square", "stop", "checkbox", "check", "check circle", "minus", "toggle"}
_LIKE_CHECKABLES |= {"circle", "dot", "record", "target"}
_PROBABLE, _SURE_ICON = 0.5, 0.95
_MIN_SWITCH_ASPECT = 1.5
_SHORTEST_COLUMN = 3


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
    for one, probability in _evened_by_column(odds).items():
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


def promote_empty_squares(
    shapes: Sequence[ControlCandidate], predictions: Sequence[Prediction]
) -> None:
    """Make a checkbox of each icon named "square" whose inner outline is probably one.

    Android draws its empty checkbox with that very icon.
    """
    outlines = SpatialIndex(
        one.proposal for one in predictions if one.kinds["checkbox"] > _PROBABLE
    )
    for shape in shapes:
        inside = (one.box for one in outlines.within(shape.box) if one.rectangle)
        if shape.text == "square" and (box := next(inside, None)):
            shape.box, shape.role, shape.checked = box, "checkbox", False
            shape.certain, shape.guesses = False, ()


def confirm_by_state(checkables: Sequence[ControlCandidate]) -> None:
    """Mark as certain those in a column with one in the other state, as no list of icons has."""
    columns = defaultdict(list)
    for one in checkables:
        columns[one.role, round(one.box.centre[0])].append(one)
    for (role, x), column in columns.items():
        near = [other for shift in (-1, 0, 1) for other in columns.get((role, x + shift), ())]
        for one in column:
            one.certain |= any(
                other.checked != one.checked and 0.75 < other.box.height / one.box.height < 1.33
                for other in near
            )


def _evened_by_column(odds: Mapping[Prediction, float]) -> dict[Prediction, float]:
    """Raise each probability to the median of those that look alike in its column."""
    columns = defaultdict(list)
    for one in odds:
        columns[_look(one), one.proposal.box.x1].append(one)
    evened = dict(odds)
    for column in columns.values():
        if len(column) >= _SHORTEST_COLUMN:
            usual = median(odds[one] for one in column)
            evened |= {one: usual for one in column if POSSIBLE < odds[one] < usual}
    return evened


def _look(prediction: Prediction) -> _Look:
    box = prediction.proposal.box
    return _Look(cast(Role, prediction.likeliest(*CHECKABLE_ROLES)), box.width, box.height)


def _has_its_shape(look: _Look) -> bool:
    """Return False for what is taller than wide, as the icon of a page is."""
    return look.height - look.width <= max(0.12 * look.height, 1)
