"""Matches a model's approximate box to one that was measured."""

from collections.abc import Sequence

from foveal.geometry import covered, grown, intersection, iou
from foveal.schema.base import Box
from foveal.schema.evidence import Observation
from foveal.vlm.verification.tokens import keys

_ELEMENT_KINDS = ("control", "object", "code")
_SAME_IOU, _SIMILAR_IOU = 0.6, 0.45
# A model boxes an icon with the room around it.
_MOST_GROWTH = 6
# In heights of the text: how far a box may be off, and what a button adds around its label.
_REACH, _TALLEST, _WIDEST_MARGIN = 2, 3.5, 8


def match_line(
    model_box: Box | None,
    names: Sequence[str],
    cited: Observation | None,
    measured: Sequence[Observation],
) -> Observation | None:
    """Return the OCR line that best matches the model's box, or None.

    A box much larger than the line does not match: a sign or a dialog is more than its text.
    """
    if model_box is None:
        return cited if cited and cited.pixel_box and cited.kind == "text" else None
    boxes = {s: Box(*s.pixel_box) for s in measured if s.pixel_box and s.kind == "text"}
    near = [
        seen
        for seen, box in boxes.items()
        if _is_near(model_box, box) and _is_label_sized(model_box, box)
    ]
    named = [seen for seen in near if seen == cited or any(_mentions(n, seen) for n in names)]
    same = [seen for seen, box in boxes.items() if iou(model_box, box) >= _SAME_IOU]
    return min(named or same, key=lambda seen: _distance(model_box, boxes[seen]), default=None)


def match_element(
    model_box: Box | None,
    names: Sequence[str],
    cited: Observation | None,
    line: Observation | None,
    measured: Sequence[Observation],
) -> Observation | None:
    """Return the measured control, code or object that best matches the model's box, or None.

    `line` is the OCR line that the box matches.
    """
    boxes = {s: Box(*s.pixel_box) for s in measured if s.pixel_box and s.kind in _ELEMENT_KINDS}
    if model_box is None:
        return cited if cited in boxes else None

    def is_match(seen: Observation, box: Box) -> bool:
        is_named = seen == cited or any(_mentions(name, seen) for name in names)
        if seen.source == "detector":  # A dog and the sofa under it may have much the same box.
            return is_named and iou(model_box, box) >= _SIMILAR_IOU
        if seen.role and line and line.pixel_box and covered(Box(*line.pixel_box), box) > 0.5:
            return True
        if not 1 / _MOST_GROWTH < model_box.area / box.area < _MOST_GROWTH:
            return False
        if is_named:
            return intersection(model_box, grown(box, min(box.width, box.height))).area > 0
        return iou(model_box, box) >= _SIMILAR_IOU or (
            not seen.text and covered(box, model_box) > 0.7
        )

    matches = [seen for seen, box in boxes.items() if is_match(seen, box)]
    return min(
        matches, key=lambda seen: (seen != cited, _distance(model_box, boxes[seen])), default=None
    )


def text_within(box: Box, measured: Sequence[Observation]) -> list[Observation]:
    """Return the lines of text that lie mostly inside the box."""
    texts = [seen for seen in measured if seen.kind == "text"]
    return [s for s in texts if s.pixel_box and covered(Box(*s.pixel_box), box) > 0.5]


def _mentions(name: str, seen: Observation) -> bool:
    text = " ".join(keys(seen.text))
    return bool(text) and f" {text} " in f" {' '.join(keys(name))} "


def _is_near(model_box: Box, box: Box) -> bool:
    return intersection(model_box, grown(box, _REACH * box.height)).area > 0


def _is_label_sized(model_box: Box, box: Box) -> bool:
    """Whether the model's box has about the size and shape of a label, not of an icon by one."""
    fits = model_box.height <= _TALLEST * box.height and model_box.width >= box.width / 2
    is_wide = model_box.width >= min(
        1.3 * model_box.height, box.width * model_box.height / box.height
    )
    return fits and is_wide and model_box.width <= box.width + _WIDEST_MARGIN * box.height


def _distance(a: Box, b: Box) -> float:
    return abs(complex(*a.centre) - complex(*b.centre))
