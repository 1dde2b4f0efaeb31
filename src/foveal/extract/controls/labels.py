"""Assigns to checkables and fields the text that stands beside or above them."""

from collections.abc import Sequence

from foveal.extract.controls.candidates import CHECKABLE_ROLES, ControlCandidate, ScreenPhrase
from foveal.extract.controls.colours import ink_contrast, is_greyed
from foveal.extract.controls.contents import ScreenContents
from foveal.extract.controls.screen import Screen
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.geometry import enclosing
from foveal.page.marks.passages import is_code
from foveal.schema.base import Box

# Distances, in em.
_BESIDE = 2.4
_ABOVE = 2
_LABEL_COLUMN = 14
_COLUMN = 12
_LARGE_RADIO = 1.45

_HIDDEN = 25
"""Text with less contrast than this lies under a translucent window."""
_WINDOW_BUTTON = 4.5


def label_controls(
    contents: ScreenContents, controls: Sequence[ControlCandidate], free: SpatialIndex[ScreenPhrase]
) -> None:
    """Set each control's label, and mark greyed ones. `free` are the phrases in no control."""
    screen, em = contents.screen, contents.screen.em
    others = SpatialIndex(control for control in controls if control.role != "icon")
    radios = [control.box for control in others if control.role == "radio"]
    for control in others:
        screen.scene.checkpoint()
        if control.role in CHECKABLE_ROLES:
            control.label = _checkable_label(control, free, others, em)
            if control.label and ink_contrast(screen, control.label.box) < _HIDDEN:
                row = free.in_band(control.box.y1 - 3 * em, control.box.y2 + 3 * em)
                legible = SpatialIndex(p for p in row if ink_contrast(screen, p.box) >= _HIDDEN)
                control.label = _checkable_label(control, legible, others, em)
            if control.label and _is_in_another_pane(screen, control.box, control.label):
                control.label = None
            control.text = control.label.text if control.label else ""
            is_known = control.label or (
                control.role != "radio" and (control.checked or control.certain)
            )
            is_placed = is_known or _is_in_a_row(control.box, free, em)
            is_drawing = not is_placed or _is_among_pictograms(contents, control)
            is_drawing |= _is_a_logo(control, others, em) or _is_in_no_group(control, radios)
            if is_drawing or _maximises_a_window(contents, control):
                control.role, control.checked, control.certain = "icon", None, False
            elif control.label and is_greyed(screen, control.label.box):
                control.disabled = True
        elif control.role in ("input", "select"):
            shown, caption = control.label, _field_label(control.box, free, others, em)
            if caption and shown and _is_a_heading(caption, shown, em):
                caption = None
            control.label = caption or shown
            control.text = control.label.text.rstrip(":： ") if control.label else ""
            if control.role == "input" and shown and contents.is_faint(shown):
                control.value = ""


def _is_a_heading(caption: ScreenPhrase, shown: ScreenPhrase, em: float) -> bool:
    """Return whether a caption is far from a field, and in much larger type than its words."""
    is_far = shown.box.x1 - caption.box.x2 > 2 * _BESIDE * em
    return is_far and caption.box.height > max(1.5 * shown.box.height, 1.3 * em)


def is_plain_text(field: ControlCandidate) -> bool:
    """Return whether a field turned out to be a row of a listing, or a cell under its number."""
    if field.role != "input" or not field.label or field.text == field.value:
        return False
    return field.text.isdigit() or (field.label.monospaced and is_code(field.label.text))


def _is_in_another_pane(screen: Screen, box: Box, label: ScreenPhrase) -> bool:
    """Return whether a label is too far off to be beside the box, and beyond its pane."""
    is_far = max(box.x1 - label.box.x2, label.box.x1 - box.x2) > _BESIDE * screen.em
    return is_far and screen.scene.pane_of(screen.to_scene(box)) != label.pane


def _maximises_a_window(contents: ScreenContents, square: ControlCandidate) -> bool:
    """Return whether an empty square stands just before a cross, with no words between."""
    box = square.box
    after = box._replace(x1=box.x2, x2=box.x2 + _WINDOW_BUTTON * contents.screen.em)
    has_cross = any(shape.text == "close" for shape in contents.shapes.within(after))
    is_empty_square = square.role == "checkbox" and not square.checked
    return is_empty_square and has_cross and not contents.phrases.within(after)


def _is_among_pictograms(contents: ScreenContents, shape: ControlCandidate) -> bool:
    """Return whether a doubtful checkable is the only one in a column of icons of its size."""
    box, reach = shape.box, _COLUMN * contents.screen.em
    alike = [
        other
        for other in contents.shapes.within(box._replace(y1=box.y1 - reach, y2=box.y2 + reach))
        if other is not shape and 0.7 < other.box.height / box.height < 1.5
    ]
    return not shape.certain and len(alike) >= 2 and all(one.role == "icon" for one in alike)


def _is_a_logo(shape: ControlCandidate, others: SpatialIndex[ControlCandidate], em: float) -> bool:
    """Return whether a radio is large, and has no other of its size to be chosen from."""
    if shape.role != "radio" or shape.box.height < _LARGE_RADIO * em:
        return False
    radios = (one for one in others if one.role == "radio" and one is not shape)
    return all(abs(one.box.height - shape.box.height) > 0.2 * em for one in radios)


def _is_in_no_group(shape: ControlCandidate, radios: Sequence[Box]) -> bool:
    """Return whether a radio with none above or below is a window's button or a slider's thumb."""
    if shape.role != "radio":
        return False
    (x, y), size = shape.box.centre, shape.box.height
    steps = [(abs(b.centre[0] - x), abs(b.centre[1] - y)) for b in radios if b != shape.box]
    if any(across < size / 2 for across, _ in steps):
        return False
    in_row = [across for across, down in steps if down < size / 2]
    return any(across < 2 * size for across in in_row) or not (shape.label or len(in_row) > 1)


def _is_in_a_row(box: Box, free: SpatialIndex[ScreenPhrase], em: float) -> bool:
    """Return whether there is text at the box's height. A square or ring without is a drawing."""
    y = box.centre[1]
    return any(len(phrase.text) > 1 for phrase in free.in_band(y - 0.6 * em, y + 0.6 * em))


def _checkable_label(
    checkable: ControlCandidate,
    free: SpatialIndex[ScreenPhrase],
    others: SpatialIndex[ControlCandidate],
    em: float,
) -> ScreenPhrase | None:
    """Return the phrase right of a checkable, or failing that left of it or above it."""
    box = checkable.box
    x, y = box.centre
    right = next((p for p in free.in_band(y - 0.9 * em, y + 0.6 * em) if p.box.x1 > x), None)
    if right and right.box.x1 - box.x2 < (1.3 if checkable.role == "toggle" else _BESIDE) * em:
        return _title(right, free, y, em)
    row = [phrase for phrase in free.in_band(y - 1.4 * em, y + 1.4 * em) if phrase.box.x2 < x]
    left = max(row, key=lambda phrase: phrase.box.x2, default=None)
    if left and not others.within(Box(left.box.x1 - 2 * em, box.y1, box.x1, box.y2)):
        return _row_title(box, left, free, others, em)
    if right and right.box.x1 - box.x2 < 3 * _BESIDE * em:
        return right
    above = free.within(Box(x - 3 * em, box.y1 - 1.3 * em, x + 3 * em, box.y1))
    # What begins further right labels the checkbox above.
    above = [phrase for phrase in above if phrase.box.x1 < box.x2]
    return above[-1] if above and checkable.role == "checkbox" else None


def _row_title(
    box: Box,
    last: ScreenPhrase,
    free: SpatialIndex[ScreenPhrase],
    others: SpatialIndex[ControlCandidate],
    em: float,
) -> ScreenPhrase:
    """Return the first line of the text that ends in `last`, before a checkable at a row's end."""
    y, level = box.centre[1], last.box.centre[1]
    for phrase in sorted(free.in_band(level - em / 3, level + em / 3), key=lambda p: -p.box.x1):
        last = phrase if -2 < last.box.x1 - phrase.box.x2 < 1.5 * em else last
    band = box._replace(y1=y - 2.2 * em, y2=y + 2.2 * em)
    block = [p for p in free.in_band(band.y1, band.y2) if abs(p.box.x1 - last.box.x1) < em / 2]
    first = min(block, key=lambda phrase: phrase.box.y1)
    # A hint of two lines puts the checkable beside the hint's first.
    is_centred = abs(enclosing(phrase.box for phrase in block).centre[1] - y) < em / 2
    return first if is_centred and len(others.within(band)) == 1 else _title(last, free, y, em)


def _title(
    phrase: ScreenPhrase, free: SpatialIndex[ScreenPhrase], y: float, em: float
) -> ScreenPhrase:
    """Return the title of a settings row, whose checkable is between the title and a hint."""
    stack = [
        p
        for p in free.in_band(y - 1.4 * em, y + 1.4 * em)
        if abs(p.box.x1 - phrase.box.x1) < em / 2
    ]
    same_row = [p for p in stack if abs(p.box.centre[1] - y) < 0.3 * em]
    return min(same_row or stack, key=lambda p: p.box.y1)


def _field_label(
    box: Box, free: SpatialIndex[ScreenPhrase], others: SpatialIndex[ControlCandidate], em: float
) -> ScreenPhrase | None:
    """Return the phrase above a field or left of it, if there is one."""
    left = [p for p in free.in_band(box.y1, min(box.y2, box.y1 + 3 * em)) if p.box.x2 <= box.x1]
    beside = max(left, key=lambda phrase: phrase.box.x2, default=None)
    if beside and (
        box.x1 - beside.box.x2 > _LABEL_COLUMN * em
        or others.within(Box(beside.box.x1 - 2 * em, box.y1, box.x1, box.y2))
    ):
        beside = None
    if beside and beside.text.endswith((":", "：")):
        return beside
    above = [
        phrase
        for phrase in free.in_band(box.y1 - _ABOVE * em, box.y1 + 0.2 * em)
        if abs(phrase.box.x1 - box.x1) < 1.3 * em
    ]
    return max(above, key=lambda phrase: phrase.box.y2, default=beside)
