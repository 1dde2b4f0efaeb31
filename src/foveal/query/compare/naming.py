"""Names objects and places, so that a reader who cannot see knows which is meant."""

from collections.abc import Sequence

from foveal.geometry import are_level, covered, gap, iou
from foveal.query.compare.masks import Shift
from foveal.query.compare.side import (
    PlacedControl,
    RegisteredImage,
    TextSegment,
    alphanumerics,
    joined,
)
from foveal.schema.base import Box, Role

_LONGEST_QUOTE = 80
_CONTEXT = 20
_NOUNS: dict[Role, str] = {"input": "field", "select": "dropdown", "radio": "radio button"}


def quote(text: str) -> str:
    """Return the text in quotation marks, shortened if it is long."""
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[: _LONGEST_QUOTE - 1]}…"'


def quote_both(before: str, after: str) -> tuple[str, str]:
    """Quote two texts; long ones from just before their first difference."""
    parting = (at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b)
    skip = next(parting, min(len(before), len(after))) - _CONTEXT
    if max(len(before), len(after)) > _LONGEST_QUOTE and skip > 0:
        before, after = f"…{before[skip:]}", f"…{after[skip:]}"
    return quote(before), quote(after)


def control_at(side: RegisteredImage, box: Box) -> PlacedControl | None:
    """Return the control whose box matches this one by IoU, if any."""
    fitting = max(side.controls, key=lambda control: iou(control.box, box), default=None)
    return fitting if fitting and iou(fitting.box, box) > 0.5 else None


def control_around(side: RegisteredImage, box: Box) -> PlacedControl | None:
    """Return the smallest control that holds most of the box, if any."""
    around = [control for control in side.controls if covered(box, control.box) > 0.6]
    return min(around, key=lambda control: control.box.area, default=None)


def name_control(side: RegisteredImage, control: PlacedControl) -> str:
    """Name a control by its role, and its label or position."""
    role, label = control.element.role or "button", control.element.text
    noun = _NOUNS.get(role, role)
    return (
        f"the {noun} {quote(label)}"
        if label
        else f"the {noun}{describe_position(side, control.box)}"
    )


def name(side: RegisteredImage, box: Box, text_height: float, lines: Sequence[TextSegment]) -> str:
    """Name the object in a box as a control, by its own `lines`, or by its shape and position."""
    if control := control_at(side, box):
        return name_control(side, control)
    words = joined(lines)
    if len(lines) == 1 and alphanumerics(words):
        return quote(words)
    if alphanumerics(words):
        is_a_row = all(are_level(line.box, lines[0].box) for line in lines)
        return f"the {'row' if is_a_row else 'block'} {quote(words)}"
    if (
        min(box.width, box.height) < text_height / 3
        and max(box.width, box.height) > text_height / 2
    ):
        noun = "line"
    else:
        noun = "icon" if max(box.width, box.height) < 2.5 * text_height else "shape"
    return f"the {noun}{describe_position(side, box)}"


def describe_position(side: RegisteredImage, box: Box) -> str:
    """Return a phrase such as ` right of "Name"`, preferring words on the same row."""

    def distance(line: TextSegment) -> float:
        is_a_word = any(map(str.isalpha, line.text))
        away = gap(line.box, box) + (0 if is_a_word else line.box.height)
        return away / (8 if are_level(line.box, box) else 1)

    others = [t for t in side.lines if len(alphanumerics(t.text)) > 1 and covered(t.box, box) < 0.3]
    others = [line for line in others if covered(box, line.box) < 0.5]
    if not (nearest := min(others, key=distance, default=None)):
        return ""
    if are_level(nearest.box, box):
        word = "right of" if nearest.box.x1 < box.x1 else "left of"
    elif nearest.box.x1 < box.x2 and box.x1 < nearest.box.x2:
        word = "below" if nearest.box.y1 < box.y1 else "above"
    else:
        word = "near"
    return f" {word} {quote(nearest.text)}"


def describe_shift(shift: Shift, scale: float) -> str:
    """Return a phrase such as `9 px left and 4 px down`, in the pixels of the second picture."""
    steps = zip(shift, (("left", "right"), ("up", "down")), strict=True)
    return " and ".join(f"{round(abs(d) / scale)} px {words[d > 0]}" for d, words in steps if d)
