"""Tells whether faint text may be that of a disabled control, which WCAG exempts."""

from collections.abc import Iterator

from foveal.geometry import are_level, covered, gap, grown
from foveal.imaging.arrays import border_pixels, window
from foveal.imaging.background import median_colour
from foveal.imaging.colour import colour_of, contrast_ratio
from foveal.query.defects.screen import Screen
from foveal.schema.base import Box
from foveal.schema.elements import TextRun

_VISIBLE, _VERY_FAINT = 1.1, 3.0
_FADED = 2
"""Times its label's contrast: a part of a control with more has not faded with it."""
_LABELLED_BESIDE = ("checkbox", "radio", "toggle")
# All are font sizes.
_BESIDE, _LARGEST_ICON, _HIGHEST_CONTROL, _ITEMS_APART, _WIDEST_SWITCH = 2, 2.4, 3, 3, 4
_LONGEST_ITEM = 2
"""In words: of a menu's item, which may be disabled with nothing drawn around it."""


def may_be_disabled(screen: Screen, run: TextRun, ratio: float) -> bool:
    """`ratio` is the text's contrast. A control fades as a whole, with its icon and its fill."""
    is_very_faint = ratio < _VERY_FAINT
    for icon in _icon_ratios(screen, run):
        if icon > _FADED * ratio:
            return False
        if _VISIBLE < icon < _VERY_FAINT and is_very_faint:
            return True
    frames = [
        shape
        for shape in screen.shapes
        if shape.box.height < _HIGHEST_CONTROL * run.box.height
        and covered(run.ink, shape.box) > 0.9
    ]
    if any(_fill_ratio(screen, one.box, run) > _FADED * ratio for one in frames):
        return False
    for control in screen.controls:
        is_label = control.role in _LABELLED_BESIDE and _is_beside(control.box, run)
        if is_label or (control.role != "link" and covered(run.ink, control.box) > 0.7):
            return bool(control.disabled) or is_very_faint
    if any(covered(run.ink, table) > 0.7 for table in screen.tables):
        return False
    for frame in frames:
        inside = (one for one in screen.runs if covered(one.ink, frame.box) > 0.9)
        colours = [frame.style.border, *(one.style.color for one in inside)]
        is_faded = all(_ratio(one, run) < _FADED * ratio for one in colours if one)
        if is_faded and is_very_faint:
            return True
    marks = screen.page.lines[run.line_index].marks or ()
    return any(mark.mark == "disabled" for mark in marks) and _is_label(screen, run)


def _ratio(colour: str, run: TextRun) -> float:
    return contrast_ratio(colour_of(colour), colour_of(run.background))


def _icon_ratios(screen: Screen, run: TextRun) -> Iterator[float]:
    """Yield the contrast of each icon or tick before the text, or centred just above it."""
    size = run.box.height
    for shape in screen.shapes:
        box, colour = shape.box, shape.style.color or shape.style.border or shape.style.fill
        if colour and max(box.width, box.height) < _LARGEST_ICON * size:
            is_centred = abs(box.centre[0] - run.box.centre[0]) < size / 3
            is_above = is_centred and 0 <= run.ink.y1 - box.y2 < size
            if is_above or (box.x2 <= run.box.x1 and _is_beside(box, run)):
                yield _ratio(colour, run)


def _fill_ratio(screen: Screen, frame: Box, run: TextRun) -> float:
    """Return the contrast of the box that holds the text with what lies around it."""
    around = border_pixels(screen.scene.pixels[window(grown(frame, 3 * screen.density))])
    return contrast_ratio(median_colour(around), colour_of(run.background))


def _is_label(screen: Screen, run: TextRun) -> bool:
    """Whether it is a control's label, or an item among others of its size, as in a menu."""
    box = run.box
    if any(gap(control.box, box) < box.height for control in screen.controls):
        return True
    for shape in screen.shapes:
        # A list's switch stands at the far end of its row.
        is_switch = box.height < shape.box.width < _WIDEST_SWITCH * box.height
        if is_switch and shape.box.x1 > box.x2 and are_level(shape.box, box):
            colour = shape.style.color or shape.style.fill
            if colour and _VISIBLE < _ratio(colour, run) < _VERY_FAINT:
                return True
    return len(run.text.split()) <= _LONGEST_ITEM and any(
        one is not run
        and abs(one.box.height - box.height) < 0.08 * box.height
        and gap(one.box, box) < _ITEMS_APART * box.height
        and (are_level(one.box, box) or abs(one.box.x1 - box.x1) < box.height / 3)
        for one in screen.runs
    )


def _is_beside(box: Box, run: TextRun) -> bool:
    return are_level(box, run.box) and gap(box, run.box) < _BESIDE * run.box.height
