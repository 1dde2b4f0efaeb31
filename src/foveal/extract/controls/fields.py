"""Tells buttons, fields and dropdowns by what their frames hold."""

from collections.abc import Sequence

from foveal.extract.controls.colours import ground_of, is_grey
from foveal.extract.controls.contents import Contents
from foveal.extract.controls.parts import Control, Frame, Phrase
from foveal.extract.controls.screen import middle
from foveal.geometry import covered, enclosing, grown
from foveal.imaging.colour import chroma
from foveal.schema.base import Box

# Heights, in em.
_LOWEST = 1.15
_TALLEST_BADGE = 1.48
_TALLEST_LINE = 4.6
_TALLEST_AREA = 30
_LONGEST_LABEL = 48  # Characters.


def find_fields(contents: Contents) -> list[Control]:
    """Smaller frames go first: one that holds a control is a toolbar or a card."""
    screen = contents.screen
    found: dict[Frame, Control] = {}
    for frame in sorted(contents.frames, key=lambda frame: frame.box.area):
        box = frame.box
        if _LOWEST < box.height / screen.em < _TALLEST_AREA and box.width > 0.9 * box.height:
            screen.scene.checkpoint()
            inner = [found[other] for other in contents.frames.within(box) if other in found]
            if _may_hold(box, inner) and (control := _judge(contents, frame, inner)):
                found[frame] = control
    return list(found.values())


def _may_hold(box: Box, inner: Sequence[Control]) -> bool:
    """A search field may have its button inside it, at the right."""
    return len(inner) < 2 and all(
        held.role == "button"
        and held.box.x1 > box.x1 + 0.6 * box.width
        and held.box.height > 0.68 * box.height
        for held in inner
    )


def _judge(contents: Contents, frame: Frame, inner: Sequence[Control]) -> Control | None:
    box, em = frame.box, contents.screen.em
    room = box._replace(x2=inner[0].box.x1) if inner else box
    shapes = [
        shape for shape in contents.shapes.within(room) if shape.box.height < 0.9 * box.height
    ]
    phrases = contents.phrases.within(room)
    if any(shape.role != "icon" and not _is_emblem(shape, box) for shape in shapes):
        return None
    if any(shape.role == "toggle" for shape in contents.shapes.within(box)):
        return None
    if box.height > _TALLEST_LINE * em:
        return _text_area(contents, frame, phrases, shapes)
    if any(covered(phrase.box, grown(box, 2)) < 0.8 for phrase in phrases):
        return None
    if phrases and not _is_one_label(phrases, em):
        return None
    label = _joined(phrases, em) if phrases else contents.read_overlooked(frame)
    if _is_cell(contents, frame) and not (label and contents.is_faint(label)):
        return None

    if _has_arrow(contents, frame, label):
        return Control(box, "select", value=label.text if label else "", label=label)
    if label and not inner:
        held = enclosing([label.box, *(shape.box for shape in shapes)])
        is_snug = label.box.width > 0.55 * held.width - em
        if (is_snug and _is_centred(held, box, em)) or _is_centred(label.box, box, em):
            return _button(contents, frame, label)
    return _input(contents, frame, label)


def _is_emblem(shape: Control, box: Box) -> bool:
    """A ring or a square before a short button's words is its icon, and no radio."""
    return box.width < 5 * box.height and shape.box.height < 0.45 * box.height


def _joined(phrases: Sequence[Phrase], em: float) -> Phrase:
    whole = enclosing(phrase.box for phrase in phrases)
    ordered = sorted(phrases, key=lambda p: (round((p.box.y1 - whole.y1) / em), p.box.x1))
    text = " ".join(phrase.text for phrase in ordered)
    return Phrase(whole, text, all(p.sure for p in phrases), all(p.monospaced for p in phrases))


def _is_one_label(phrases: Sequence[Phrase], em: float) -> bool:
    """The cells of a table's row lie far apart; a label's words and lines do not."""
    whole = enclosing(phrase.box for phrase in phrases)
    return len(phrases) <= 3 and whole.width < sum(p.box.width for p in phrases) + 1.5 * em


def _is_cell(contents: Contents, frame: Frame) -> bool:
    """It shares its top or bottom with another frame, as in a table or a card's header."""
    if frame.free:
        return False
    box, reach = frame.box, 30 * contents.screen.em
    x = box.centre[0]
    return any(
        abs(other.box.width - box.width) < 6
        and min(abs(other.box.y1 - box.y2), abs(other.box.y2 - box.y1)) < 5
        for other in contents.frames.within(Box(x - 3, box.y1 - reach, x + 3, box.y2 + reach))
    )


def _has_arrow(contents: Contents, frame: Frame, label: Phrase | None) -> bool:
    """A dropdown's arrow is at its right end, or in a compartment of its own after it."""
    box, em = frame.box, contents.screen.em
    start = max(box.x2 - 2.4 * em, label.box.x2 if label else box.x1 + 2 * em)
    end = Box(start, box.y1, box.x2 + (0 if frame.free else 1.6 * em), box.y2)
    return any(shape.text == "chevron down" for shape in contents.shapes.within(end))


def _is_centred(held: Box, box: Box, em: float) -> bool:
    left, right = held.x1 - box.x1, box.x2 - held.x2
    is_level = abs(held.centre[1] - box.centre[1]) < 0.2 * box.height
    return is_level and abs(left - right) < max(0.75 * em, 0.12 * (left + right))


def _button(contents: Contents, frame: Frame, label: Phrase) -> Control | None:
    screen, box = contents.screen, frame.box
    if len(label.text) > _LONGEST_LABEL or label.box.height > 0.85 * box.height:
        return None
    if box.height < _TALLEST_BADGE * screen.em:
        # Only a system's own button is as low as a badge, and that is square and colourless.
        ground = ground_of(screen, box)
        is_plain = chroma(ground) <= (12 if min(ground) > 200 else 3)
        if frame.radius > 0.25 * box.height or not is_plain or label.monospaced:
            return None
    return Control(box, "button", label.text, label=label, plain=frame.free)


def _input(contents: Contents, frame: Frame, label: Phrase | None) -> Control | None:
    screen, box, em = contents.screen, frame.box, contents.screen.em
    if box.width < max(3 * em, 1.6 * box.height) or not is_grey(ground_of(screen, box)):
        return None
    if label is None:
        if not (frame.free or contents.is_captioned(box)):
            return None
        marks = contents.glyphs.within(box)
        if any(glyph.box.height > 0.8 * box.height for glyph in marks):
            return None
        # What OCR leaves unread, such as the dots of a password, is still not an empty field.
        is_empty = all(
            glyph.box.x1 > box.centre[0] or glyph.box.width < 1.6 * em for glyph in marks
        )
        return Control(
            box, "input", value="" if is_empty and len(marks) < 4 else None, plain=frame.free
        )
    is_one_line = label.box.height < max(1.7 * em, 0.6 * box.height)
    is_level = abs(label.box.centre[1] - box.centre[1]) < 0.25 * box.height
    if is_one_line and is_level and label.box.x1 - box.x1 < 4.5 * em:
        return Control(box, "input", value=label.text, label=label, plain=frame.free)
    return None


def _text_area(
    contents: Contents, frame: Frame, phrases: Sequence[Phrase], shapes: Sequence[Control]
) -> Control | None:
    """A captioned frame whose text, if any, starts in its very corner and leaves room below."""
    screen, box, em = contents.screen, frame.box, contents.screen.em
    grip = Box(box.x2 - 1.2 * em, box.y2 - 1.2 * em, box.x2, box.y2)
    if not frame.free or box.width < 1.3 * box.height or not contents.is_captioned(box):
        return None
    if any(covered(shape.box, grip) < 0.5 for shape in shapes) or not is_grey(
        ground_of(screen, box)
    ):
        return None
    lines = [phrase for phrase in phrases if covered(phrase.box, grip) < 0.5]
    label = _joined(lines, em) if lines else None
    if label and (max(label.box.x1 - box.x1, label.box.y1 - box.y1) > 1.05 * em):
        return None
    rest = screen.patch(
        Box(box.x1 + em, label.box.y2 + 4 if label else box.y1 + em, grip.x1, box.y2 - 4)
    )
    if (
        len(rest) < 1.5 * em
        or abs(int(rest.min()) - middle(rest)) + abs(int(rest.max()) - middle(rest)) > 40
    ):
        return None
    return Control(box, "input", value=label.text if label else "", label=label, plain=False)
