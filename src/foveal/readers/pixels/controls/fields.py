"""Tells buttons, fields and dropdowns by what their frames hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from foveal.evidence import Box
from foveal.geometry import covered, enclosing, grown
from foveal.readers.pixels.controls.paint import ground_of, is_grey, ink_contrast
from foveal.readers.pixels.controls.parts import Control, Frame, Glyph, Layer, Phrase
from foveal.readers.pixels.controls.screen import Screen

# Heights, in em.
_LOWEST = 1.22
_TALLEST_BADGE = 1.5
_TALLEST_LINE = 4.6
_TALLEST_AREA = 16


@dataclass(frozen=True)
class Contents:
    """All that was found on the screen, for a frame to look into."""

    frames: Layer[Frame]
    glyphs: Layer[Glyph]
    phrases: Layer[Phrase]
    shapes: Layer[Control]


def find_fields(screen: Screen, contents: Contents) -> list[Control]:
    """Smaller frames go first: one that holds a control is a toolbar or a card."""
    found: list[Control] = []
    by_frame: dict[Frame, Control] = {}
    for frame in sorted(contents.frames, key=lambda frame: frame.box.area):
        box = frame.box
        if _LOWEST < box.height / screen.em < _TALLEST_AREA and box.width > 1.15 * box.height:
            screen.scene.checkpoint()
            inner = [by_frame[other] for other in contents.frames.within(box) if other in by_frame]
            if _may_hold(box, inner) and not _is_cell(frame, contents.frames, screen.em):
                if control := _judge(screen, frame, contents, inner):
                    by_frame[frame] = control
                    found.append(control)
    return found


def _may_hold(box: Box, inner: Sequence[Control]) -> bool:
    """A search field may have its button inside it, at the right."""
    return not inner or (
        len(inner) == 1
        and inner[0].role == "button"
        and inner[0].box.x1 > box.x1 + 0.6 * box.width
        and inner[0].box.height > 0.6 * box.height
    )


def _is_cell(frame: Frame, frames: Layer[Frame], em: float) -> bool:
    """It shares its top or bottom with another frame, as in a table or a card's header."""
    if frame.free:
        return False
    box = frame.box
    near = frames.within(
        Box(box.centre[0] - 3, box.y1 - 30 * em, box.centre[0] + 3, box.y2 + 30 * em)
    )
    return any(
        abs(other.box.width - box.width) < 6
        and min(abs(other.box.y1 - box.y2), abs(other.box.y2 - box.y1)) < 5
        for other in near
    )


def _judge(
    screen: Screen, frame: Frame, contents: Contents, inner: Sequence[Control]
) -> Control | None:
    box, em = frame.box, screen.em
    room = box._replace(x2=inner[0].box.x1) if inner else box
    shapes = [shape for shape in contents.shapes.within(room) if covered(shape.box, box) > 0.8]
    phrases = sorted(contents.phrases.within(room), key=lambda phrase: phrase.box.x1)
    if any(shape.role != "icon" for shape in shapes) or any(
        covered(phrase.box, grown(box, 2)) < 0.8 for phrase in phrases
    ):
        return None
    if box.height > _TALLEST_LINE * em:
        return None if shapes else _text_area(screen, frame, contents, phrases)
    if phrases and not _is_one_label(phrases, em):
        return None
    phrases.sort(key=lambda phrase: (round((phrase.box.y1 - box.y1) / em), phrase.box.x1))
    text = " ".join(phrase.text for phrase in phrases)
    label = None
    if phrases:
        label = Phrase(enclosing(p.box for p in phrases), text, all(p.sure for p in phrases))

    last = max(shapes, key=lambda shape: shape.box.x2, default=None)
    if (
        last
        and last.text == "chevron down"
        and box.x2 - last.box.x2 < 1.6 * em
        and box.width > 3 * em
    ):
        if not label or last.box.x1 > label.box.x2:
            return Control(box, "select", value=text, label=label)
    if label and not inner:
        held = enclosing([label.box, *(shape.box for shape in shapes)])
        if (
            _is_centred(held, box, em)
            and label.box.width > 0.55 * held.width - em
            or _is_centred(label.box, box, em)
        ):
            return _button(screen, frame, label)
    return _input(screen, frame, contents, label)


def _is_one_label(phrases: Sequence[Phrase], em: float) -> bool:
    """The cells of a table's row lie far apart; a label's words and lines do not."""
    whole = enclosing(phrase.box for phrase in phrases)
    return len(phrases) <= 3 and whole.width < sum(p.box.width for p in phrases) + 1.5 * em


def _is_centred(held: Box, box: Box, em: float) -> bool:
    left, right = held.x1 - box.x1, box.x2 - held.x2
    return (
        abs(left - right) < max(0.75 * em, 0.12 * (left + right))
        and abs(held.centre[1] - box.centre[1]) < 0.2 * box.height
    )


def _button(screen: Screen, frame: Frame, label: Phrase) -> Control | None:
    box = frame.box
    if len(label.text) > 48 or label.box.height > 0.85 * box.height:
        return None
    if box.height < _TALLEST_BADGE * screen.em and (
        frame.radius > 0.3 * box.height
        or not is_grey(ground_of(screen, box))
        or ground_of(screen, box)[1] < 170
    ):
        return None
    return Control(box, "button", label.text, label=label, plain=frame.free)


def _input(
    screen: Screen, frame: Frame, contents: Contents, label: Phrase | None
) -> Control | None:
    box, em = frame.box, screen.em
    if box.width < max(3 * em, 1.6 * box.height) or not is_grey(ground_of(screen, box)):
        return None
    if label and (
        label.box.x1 - box.x1 > 4.5 * em or label.box.height > max(1.7 * em, 0.6 * box.height)
    ):
        return None
    if label and abs(label.box.centre[1] - box.centre[1]) > 0.25 * box.height:
        return None
    if not label and len(contents.glyphs.within(box)) > 4:
        return None
    return Control(box, "input", value=label.text if label else "", label=label, plain=frame.free)


def _text_area(
    screen: Screen, frame: Frame, contents: Contents, phrases: Sequence[Phrase]
) -> Control | None:
    return None
