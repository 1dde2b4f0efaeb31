"""What to call a thing, so that a reader who cannot see knows which is meant."""

from collections.abc import Sequence

from foveal.geometry import are_level, covered, gap, iou
from foveal.query.compare.masks import Shift
from foveal.query.compare.side import Control, Line, Side, joined, letters
from foveal.schema.base import Box, Role

_LONGEST_QUOTE = 80
_CONTEXT = 20
_NOUNS: dict[Role, str] = {"input": "field", "select": "dropdown", "radio": "radio button"}


def quote(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[: _LONGEST_QUOTE - 1]}…"'


def quote_both(before: str, after: str) -> tuple[str, str]:
    """Long texts are quoted from just before the place where they part."""
    parting = (at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b)
    skip = next(parting, min(len(before), len(after))) - _CONTEXT
    if max(len(before), len(after)) > _LONGEST_QUOTE and skip > 0:
        before, after = f"…{before[skip:]}", f"…{after[skip:]}"
    return quote(before), quote(after)


def control_at(side: Side, box: Box) -> Control | None:
    fitting = max(side.controls, key=lambda control: iou(control.box, box), default=None)
    return fitting if fitting and iou(fitting.box, box) > 0.5 else None


def control_around(side: Side, box: Box) -> Control | None:
    around = [control for control in side.controls if covered(box, control.box) > 0.6]
    return min(around, key=lambda control: control.box.area, default=None)


def name_control(side: Side, control: Control) -> str:
    role, label = control.seen.role or "button", control.seen.text
    noun = _NOUNS.get(role, role)
    return f"the {noun} {quote(label)}" if label else f"the {noun}{whereabouts(side, control.box)}"


def name(side: Side, box: Box, unit: float, lines: Sequence[Line]) -> str:
    """`lines` are those that belong to the thing."""
    if control := control_at(side, box):
        return name_control(side, control)
    words = joined(lines)
    if len(lines) == 1 and letters(words):
        return quote(words)
    if letters(words):
        is_a_row = all(are_level(line.box, lines[0].box) for line in lines)
        return f"the {'row' if is_a_row else 'block'} {quote(words)}"
    if min(box.width, box.height) < unit / 3 and max(box.width, box.height) > unit / 2:
        noun = "line"
    else:
        noun = "icon" if max(box.width, box.height) < 2.5 * unit else "shape"
    return f"the {noun}{whereabouts(side, box)}"


def whereabouts(side: Side, box: Box) -> str:
    """The nearest words, those on the same row first, with a space in front."""

    def distance(line: Line) -> float:
        is_a_word = any(map(str.isalpha, line.text))
        away = gap(line.box, box) + (0 if is_a_word else line.box.height)
        return away / (8 if are_level(line.box, box) else 1)

    others = [t for t in side.lines if len(letters(t.text)) > 1 and covered(t.box, box) < 0.3]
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


def way(shift: Shift, scale: float) -> str:
    """Such as `9 px left and 4 px down`, in the pixels of the second picture."""
    steps = zip(shift, (("left", "right"), ("up", "down")), strict=True)
    return " and ".join(f"{round(abs(d) / scale)} px {words[d > 0]}" for d, words in steps if d)
