"""Gives marks and fields the words that stand beside or above them."""

from collections.abc import Sequence

from foveal.evidence import Box
from foveal.readers.pixels.controls.paint import ink_contrast
from foveal.readers.pixels.controls.parts import Control, Layer, Phrase, outside
from foveal.readers.pixels.controls.screen import Screen

# Distances, in em.
_BESIDE = 2.4
_ABOVE = 1.5
_FIELD_LABEL_REACH = 14
_FAINT = 0.72  # A placeholder's contrast, as a share of its label's.


def label_controls(screen: Screen, controls: Sequence[Control], phrases: Layer[Phrase]) -> None:
    boxed = [control for control in controls if control.role != "icon"]
    free, others = Layer(outside(phrases, (control.box for control in boxed))), Layer(boxed)
    usual = sorted(ink_contrast(screen, phrase.box) for phrase in list(free)[:40])
    strong = usual[len(usual) * 3 // 4] if usual else 255
    for control in boxed:
        screen.scene.checkpoint()
        if control.role in ("checkbox", "radio", "toggle"):
            control.label = _mark_label(control, free, others, screen.em)
            control.text = control.label.text if control.label else ""
        elif control.role in ("input", "select"):
            shown = control.label
            control.label = _field_label(control.box, free, others, screen.em) or shown
            if (
                control.role == "input"
                and shown
                and ink_contrast(screen, shown.box) < _FAINT * strong
            ):
                control.value = ""
            control.text = control.label.text.rstrip(":： ") if control.label else ""


def _mark_label(
    mark: Control, free: Layer[Phrase], others: Layer[Control], em: float
) -> Phrase | None:
    box = mark.box
    y = box.centre[1]
    level = free.across(y - 0.6 * em, y + 0.6 * em)
    right = next((phrase for phrase in level if phrase.box.x1 > box.centre[0]), None)
    if right and right.box.x1 - box.x2 < (1.3 if mark.role == "toggle" else _BESIDE) * em:
        return right
    # A settings row: a title, often with a hint under it, and the mark at the far end.
    row = [p for p in free.across(y - 1.4 * em, y + 1.4 * em) if p.box.x2 < box.centre[0]]
    if nearest := max(row, key=lambda phrase: phrase.box.x2, default=None):
        if not others.within(Box(nearest.box.x2, box.y1, box.x1, box.y2)):
            stack = [p for p in row if abs(p.box.x1 - nearest.box.x1) < 0.5 * em]
            beside = [p for p in stack if abs(p.box.centre[1] - y) < 0.3 * em]
            return min(beside or stack, key=lambda phrase: phrase.box.y1)
    return right if right and right.box.x1 - box.x2 < 3 * _BESIDE * em else None


def _field_label(box: Box, free: Layer[Phrase], others: Layer[Control], em: float) -> Phrase | None:
    left = [p for p in free.across(box.y1, min(box.y2, box.y1 + 3 * em)) if p.box.x2 <= box.x1]
    beside = max(left, key=lambda phrase: phrase.box.x2, default=None)
    if beside and (
        box.x1 - beside.box.x2 > _FIELD_LABEL_REACH * em
        or others.within(Box(beside.box.x1 - 2 * em, box.y1, box.x1, box.y2))
    ):
        beside = None
    if beside and beside.text.endswith((":", "：")):
        return beside
    above = [
        phrase
        for phrase in free.across(box.y1 - (_ABOVE + 0.5) * em, box.y1 + 0.2 * em)
        if abs(phrase.box.x1 - box.x1) < 1.3 * em
    ]
    return max(above, key=lambda phrase: phrase.box.y2, default=beside)
