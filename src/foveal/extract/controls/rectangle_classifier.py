"""Classifies rectangles as buttons, inputs and dropdowns, by what they hold."""

from collections.abc import Sequence

from foveal.extract.controls.candidates import ControlCandidate, ScreenPhrase
from foveal.extract.controls.colours import interior_colour, is_grey
from foveal.extract.controls.contents import ScreenContents
from foveal.geometry import covered, enclosing, grown
from foveal.imaging.background import median_level
from foveal.imaging.colour import chroma
from foveal.imaging.rectangles import RoundedRectangle
from foveal.schema.base import Box

# Heights, in em.
_MIN_HEIGHT = 1.15
_MAX_BADGE_HEIGHT = 1.48
_MAX_LINE_HEIGHT = 4.6
_MAX_AREA_HEIGHT = 30
_MAX_LABEL_LENGTH = 48  # Characters.


def classify_rectangles(contents: ScreenContents) -> list[ControlCandidate]:
    """Return the rectangles that are buttons, inputs or dropdowns.

    Smaller ones go first, since one that holds a control is a toolbar or a card.
    """
    screen = contents.screen
    found: dict[RoundedRectangle, ControlCandidate] = {}
    for rectangle in sorted(contents.rectangles, key=lambda rectangle: rectangle.box.area):
        box = rectangle.box
        if _MIN_HEIGHT < box.height / screen.em < _MAX_AREA_HEIGHT and box.width > 0.9 * box.height:
            screen.scene.checkpoint()
            inner = [found[other] for other in contents.rectangles.within(box) if other in found]
            if _may_hold(box, inner) and (control := _classify(contents, rectangle, inner)):
                found[rectangle] = control
    return list(found.values())


def _may_hold(box: Box, inner: Sequence[ControlCandidate]) -> bool:
    """Return whether a control may hold these: only a search field has a button, at its right."""
    return len(inner) < 2 and all(
        held.role == "button"
        and held.box.x1 > box.x1 + 0.6 * box.width
        and held.box.height > 0.68 * box.height
        for held in inner
    )


def _classify(
    contents: ScreenContents, rectangle: RoundedRectangle, inner: Sequence[ControlCandidate]
) -> ControlCandidate | None:
    """Return the control that a rectangle is, or None."""
    box, em = rectangle.box, contents.screen.em
    room = box._replace(x2=inner[0].box.x1) if inner else box
    shapes = [
        shape for shape in contents.shapes.within(room) if shape.box.height < 0.9 * box.height
    ]
    phrases = contents.phrases.within(room)
    if any(shape.role != "icon" and not _is_button_icon(shape, box) for shape in shapes):
        return None
    if any(shape.role == "toggle" for shape in contents.shapes.within(box)):
        return None
    if box.height > _MAX_LINE_HEIGHT * em:
        return _as_text_area(contents, rectangle, phrases, shapes)
    if any(covered(phrase.box, grown(box, 2)) < 0.8 for phrase in phrases):
        return None
    if phrases and not _is_one_label(phrases, em):
        return None
    label = _joined(phrases, em) if phrases else contents.read_missed_label(rectangle)
    if _is_cell(contents, rectangle) and not (label and contents.is_faint(label)):
        return None

    if _has_arrow(contents, rectangle, label):
        return ControlCandidate(box, "select", value=label.text if label else "", label=label)
    if label and not inner:
        held = enclosing([label.box, *(shape.box for shape in shapes)])
        is_mostly_text = label.box.width > 0.55 * held.width - em
        if (is_mostly_text and _is_centred(held, box, em)) or _is_centred(label.box, box, em):
            return _as_button(contents, rectangle, label)
    return _as_input(contents, rectangle, label)


def _is_button_icon(shape: ControlCandidate, box: Box) -> bool:
    """Return whether a ring or square is a short button's icon, and no radio or checkbox."""
    return box.width < 5 * box.height and shape.box.height < 0.45 * box.height


def _joined(phrases: Sequence[ScreenPhrase], em: float) -> ScreenPhrase:
    """Join the phrases in reading order."""
    whole = enclosing(phrase.box for phrase in phrases)
    ordered = sorted(phrases, key=lambda p: (round((p.box.y1 - whole.y1) / em), p.box.x1))
    text = " ".join(phrase.text for phrase in ordered)
    return ScreenPhrase(
        whole, text, all(p.confident for p in phrases), all(p.monospaced for p in phrases)
    )


def _is_one_label(phrases: Sequence[ScreenPhrase], em: float) -> bool:
    """Return whether the phrases lie close together, unlike the cells of a table's row."""
    whole = enclosing(phrase.box for phrase in phrases)
    return len(phrases) <= 3 and whole.width < sum(p.box.width for p in phrases) + 1.5 * em


def _is_cell(contents: ScreenContents, rectangle: RoundedRectangle) -> bool:
    """Return whether it shares its top or bottom with another, as in a table or a card's header."""
    if rectangle.isolated:
        return False
    box, reach = rectangle.box, 30 * contents.screen.em
    x = box.centre[0]
    return any(
        abs(other.box.width - box.width) < 6
        and min(abs(other.box.y1 - box.y2), abs(other.box.y2 - box.y1)) < 5
        for other in contents.rectangles.within(Box(x - 3, box.y1 - reach, x + 3, box.y2 + reach))
    )


def _has_arrow(
    contents: ScreenContents, rectangle: RoundedRectangle, label: ScreenPhrase | None
) -> bool:
    """Return whether a dropdown's arrow is at the right end, or in a compartment after it."""
    box, em = rectangle.box, contents.screen.em
    start = max(box.x2 - 2.4 * em, label.box.x2 if label else box.x1 + 2 * em)
    end = Box(start, box.y1, box.x2 + (0 if rectangle.isolated else 1.6 * em), box.y2)
    return any(shape.text == "chevron down" for shape in contents.shapes.within(end))


def _is_centred(held: Box, box: Box, em: float) -> bool:
    left, right = held.x1 - box.x1, box.x2 - held.x2
    is_mid_height = abs(held.centre[1] - box.centre[1]) < 0.2 * box.height
    return is_mid_height and abs(left - right) < max(0.75 * em, 0.12 * (left + right))


def _as_button(
    contents: ScreenContents, rectangle: RoundedRectangle, label: ScreenPhrase
) -> ControlCandidate | None:
    """Return a rectangle with a centred label as a button, or None if it is a badge or prose."""
    screen, box = contents.screen, rectangle.box
    if len(label.text) > _MAX_LABEL_LENGTH or label.box.height > 0.85 * box.height:
        return None
    if box.height < _MAX_BADGE_HEIGHT * screen.em:
        # Only a system's own button is as low as a badge, and that is square and colourless.
        background = interior_colour(screen, box)
        is_plain = chroma(background) <= (12 if min(background) > 200 else 3)
        if rectangle.radius > 0.25 * box.height or not is_plain or label.monospaced:
            return None
    return ControlCandidate(box, "button", label.text, label=label, certain=rectangle.isolated)


def _as_input(
    contents: ScreenContents, rectangle: RoundedRectangle, label: ScreenPhrase | None
) -> ControlCandidate | None:
    """Return the rectangle as an input of one line, or None."""
    screen, box, em = contents.screen, rectangle.box, contents.screen.em
    if box.width < max(3 * em, 1.6 * box.height) or not is_grey(interior_colour(screen, box)):
        return None
    if label is None:
        if not (rectangle.isolated or contents.is_captioned(box)):
            return None
        blobs = contents.blobs.within(box)
        if any(blob.box.height > 0.8 * box.height for blob in blobs):
            return None
        # What OCR leaves unread, such as the dots of a password, is still not an empty field.
        is_empty = all(blob.box.x1 > box.centre[0] or blob.box.width < 1.6 * em for blob in blobs)
        return ControlCandidate(
            box,
            "input",
            value="" if is_empty and len(blobs) < 4 else None,
            certain=rectangle.isolated,
        )
    is_one_line = label.box.height < max(1.7 * em, 0.6 * box.height)
    is_mid_height = abs(label.box.centre[1] - box.centre[1]) < 0.25 * box.height
    if is_one_line and is_mid_height and label.box.x1 - box.x1 < 4.5 * em:
        return ControlCandidate(
            box, "input", value=label.text, label=label, certain=rectangle.isolated
        )
    return None


def _as_text_area(
    contents: ScreenContents,
    rectangle: RoundedRectangle,
    phrases: Sequence[ScreenPhrase],
    shapes: Sequence[ControlCandidate],
) -> ControlCandidate | None:
    """Return a tall rectangle as an input, or None.

    It must have a caption, and any text must start in its very corner and leave room below.
    """
    screen, box, em = contents.screen, rectangle.box, contents.screen.em
    grip = Box(box.x2 - 1.2 * em, box.y2 - 1.2 * em, box.x2, box.y2)
    if not rectangle.isolated or box.width < 1.3 * box.height or not contents.is_captioned(box):
        return None
    if any(covered(shape.box, grip) < 0.5 for shape in shapes) or not is_grey(
        interior_colour(screen, box)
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
        or abs(int(rest.min()) - median_level(rest)) + abs(int(rest.max()) - median_level(rest))
        > 40
    ):
        return None
    return ControlCandidate(
        box, "input", value=label.text if label else "", label=label, certain=False
    )
