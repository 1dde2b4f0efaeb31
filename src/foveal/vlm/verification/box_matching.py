"""Trading a model's guess at a box for one that was measured."""

from collections.abc import Sequence

from foveal.geometry import covered, grown, intersection, iou
from foveal.schema.base import Box
from foveal.schema.evidence import Observation
from foveal.vlm.verification.tokens import keys

_TWIN_KINDS = ("control", "object", "code")
_SAME_AREA, _SIMILAR_AREA = 0.6, 0.45
# A model boxes an icon with the room around it.
_MOST_GROWTH = 6
# In heights of the text: how far a guess may be off, and how much a button adds around its label.
_REACH, _TALLEST, _WIDEST_MARGIN = 2, 3.5, 8


def find_anchor(
    guess: Box | None,
    names: Sequence[str],
    cited: Observation | None,
    measured: Sequence[Observation],
) -> Observation | None:
    """The line that the guess is a guess at. A sign or a dialog is more than its text."""
    if guess is None:
        return cited if cited and cited.pixel_box and cited.kind == "text" else None
    boxes = {s: Box(*s.pixel_box) for s in measured if s.pixel_box and s.kind == "text"}
    near = [seen for seen, box in boxes.items() if _is_near(guess, box) and _hugs(guess, box)]
    named = [seen for seen in near if seen == cited or any(_names(n, seen) for n in names)]
    same = [seen for seen, box in boxes.items() if iou(guess, box) >= _SAME_AREA]
    return min(named or same, key=lambda seen: _distance(guess, boxes[seen]), default=None)


def find_twin(
    guess: Box | None,
    names: Sequence[str],
    cited: Observation | None,
    line: Observation | None,
    measured: Sequence[Observation],
) -> Observation | None:
    """The control, code or object that it is a guess at. `line` is the text that it hugs."""
    boxes = {s: Box(*s.pixel_box) for s in measured if s.pixel_box and s.kind in _TWIN_KINDS}
    if guess is None:
        return cited if cited in boxes else None

    def is_twin(seen: Observation, box: Box) -> bool:
        is_named = seen == cited or any(_names(name, seen) for name in names)
        if seen.source == "detector":  # A dog and the sofa under it may have much the same box.
            return is_named and iou(guess, box) >= _SIMILAR_AREA
        if seen.role and line and line.pixel_box and covered(Box(*line.pixel_box), box) > 0.5:
            return True
        if not 1 / _MOST_GROWTH < guess.area / box.area < _MOST_GROWTH:
            return False
        if is_named:
            return intersection(guess, grown(box, min(box.width, box.height))).area > 0
        return iou(guess, box) >= _SIMILAR_AREA or (not seen.text and covered(box, guess) > 0.7)

    twins = [seen for seen, box in boxes.items() if is_twin(seen, box)]
    return min(twins, key=lambda seen: (seen != cited, _distance(guess, boxes[seen])), default=None)


def text_within(box: Box, measured: Sequence[Observation]) -> list[Observation]:
    texts = [seen for seen in measured if seen.kind == "text"]
    return [s for s in texts if s.pixel_box and covered(Box(*s.pixel_box), box) > 0.5]


def _names(name: str, seen: Observation) -> bool:
    text = " ".join(keys(seen.text))
    return bool(text) and f" {text} " in f" {' '.join(keys(name))} "


def _is_near(guess: Box, box: Box) -> bool:
    return intersection(guess, grown(box, _REACH * box.height)).area > 0


def _hugs(guess: Box, box: Box) -> bool:
    """Whether the guess has about the size and shape of a label, and not of an icon beside one."""
    fits = guess.height <= _TALLEST * box.height and guess.width >= box.width / 2
    is_wide = guess.width >= min(1.3 * guess.height, box.width * guess.height / box.height)
    return fits and is_wide and guess.width <= box.width + _WIDEST_MARGIN * box.height


def _distance(a: Box, b: Box) -> float:
    return abs(complex(*a.centre) - complex(*b.centre))
