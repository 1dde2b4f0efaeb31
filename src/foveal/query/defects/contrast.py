"""Finds text whose contrast with its background is under the ratio of WCAG 2, level AA."""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple

from foveal.geometry import are_level, covered, gap
from foveal.imaging.colour import Colour, as_colour, colour_distance, colour_of, contrast_ratio
from foveal.query.defects.screen import Screen
from foveal.query.wording import quoted
from foveal.schema.base import Box
from foveal.schema.elements import Defect, Table, TextRun

_NORMAL_RATIO, _LARGE_RATIO = 4.5, 3.0
_LARGE, _LARGE_IF_BOLD, _BOLD = 24, 18.66, 600
# What a measurement may be off by. Text is reported only if it fails even so.
_COLOUR_ERROR, _SIZE_ERROR, _RATIO_ERROR = 12, 1.1, 1.04
_SMALL_PRINT = 12
"""A font size in the picture's pixels. Under it, no stroke is wide enough to show its colour."""
_SAME_COLOUR, _FEWEST_LETTERS = 14, 3
_LABELLED_BESIDE = ("checkbox", "radio", "toggle")
_BESIDE = 2
"""In font sizes."""
_FADED = 2
"""Times its label's contrast: an icon with more has not faded with it."""
_LONGEST_ITEM = 2
"""In words: of a menu's item, which may be disabled with nothing drawn around it."""
_MOST_NAMED = 3


class _Reading(NamedTuple):
    run: TextRun
    ink: Colour
    ground: Colour
    needed: float

    @property
    def ratio(self) -> float:
        return contrast_ratio(self.ink, self.ground)

    @property
    def fails(self) -> bool:
        error = _COLOUR_ERROR * (2.5 if self.run.box.height < _SMALL_PRINT else 1)
        step = error / max(colour_distance(self.ink, self.ground), 1)
        levels = (a + (a - b) * step for a, b in zip(self.ink, self.ground, strict=True))
        strongest = as_colour(min(max(level, 0), 255) for level in levels)
        return contrast_ratio(strongest, self.ground) * _RATIO_ERROR < self.needed

    def is_like(self, other: "_Reading") -> bool:
        pairs = (self.ink, other.ink), (self.ground, other.ground)
        is_near = all(colour_distance(*pair) <= _SAME_COLOUR for pair in pairs)
        return is_near and self.needed == other.needed


def find_low_contrast(screen: Screen, runs: Sequence[TextRun]) -> tuple[list[Defect], list[str]]:
    """Return a defect for each pair of colours, and a note on faint text that may be exempt."""
    readings = [
        _Reading(run, colour_of(run.style.color), colour_of(run.background), _needed(screen, run))
        for run in runs
        if run.style.color and len(run.text) >= _FEWEST_LETTERS
    ]
    groups: list[list[_Reading]] = []
    exempt = []
    for reading in sorted((one for one in readings if one.fails), key=lambda one: one.ratio):
        if _may_be_disabled(screen, reading):
            exempt.append(reading)
        elif like := next((group for group in groups if group[0].is_like(reading)), None):
            like.append(reading)
        else:
            groups.append([reading])
    # A lone label in the very colours of a disabled control is likely that of another.
    alike = [one for one in groups if not one[1:] and any(map(one[0].is_like, exempt))]
    groups = [one for one in groups if one not in alike]
    exempt += [one for (one,) in alike]
    # One reading that fails among many like ones that pass is an error of measurement.
    passing = [one for one in readings if not one.fails]
    groups = [one for one in groups if sum(map(one[-1].is_like, passing)) < len(one)]
    return [_defect(group) for group in groups], _note(exempt)


def _needed(screen: Screen, run: TextRun) -> float:
    size = (run.style.size or 0) / screen.density * _SIZE_ERROR
    large = _LARGE_IF_BOLD if (run.style.weight or 0) >= _BOLD else _LARGE
    return _LARGE_RATIO if size >= large else _NORMAL_RATIO


def _may_be_disabled(screen: Screen, reading: _Reading) -> bool:
    """Whether it may be the text of a disabled control, which WCAG exempts."""
    run = reading.run
    is_very_faint = reading.ratio < _LARGE_RATIO
    # A control fades as a whole, with the icon or the tick before its label.
    for shape in screen.shapes:
        colour = shape.style.color or shape.style.border or shape.style.fill
        is_small = max(shape.box.width, shape.box.height) < _BESIDE * run.box.height
        if colour and is_small and shape.box.x2 <= run.box.x1 and _is_beside(shape.box, run):
            if (
                ratio := contrast_ratio(colour_of(colour), reading.ground)
            ) > _FADED * reading.ratio:
                return False
            if ratio < _LARGE_RATIO and is_very_faint:
                return True
    for control in screen.controls:
        is_label = control.role in _LABELLED_BESIDE and _is_beside(control.box, run)
        if is_label or (control.role != "link" and covered(run.ink, control.box) > 0.7):
            return bool(control.disabled) or is_very_faint
    marks = screen.page.lines[run.line_index].marks or ()
    tables = (one.box for one in screen.page.elements if isinstance(one, Table))
    is_cell = any(covered(run.ink, table) > 0.7 for table in tables)
    is_outlined = any(
        shape.style.border
        and shape.box.height < 3 * run.box.height
        and covered(run.ink, shape.box) > 0.9
        and contrast_ratio(colour_of(shape.style.border), reading.ground) < _FADED * reading.ratio
        for shape in screen.shapes
    )
    if is_outlined and is_very_faint and not is_cell:
        return True
    is_label = len(run.text.split()) <= _LONGEST_ITEM or any(
        gap(control.box, run.box) < run.box.height for control in screen.controls
    )
    return any(mark.mark == "disabled" for mark in marks) and is_label and not is_cell


def _is_beside(box: Box, run: TextRun) -> bool:
    return are_level(box, run.box) and gap(box, run.box) < _BESIDE * run.box.height


def _defect(group: Sequence[_Reading]) -> Defect:
    longest = max(group, key=lambda one: one.run.ink.area)
    run, others = longest.run, len(group) - 1
    sentence = (
        f"{quoted(run.text)} is {run.style.color} on {run.background}, a contrast of "
        f"{_ratio(longest)}. WCAG asks for {longest.needed:g}:1."
    )
    if others:
        sentence += f" The same colours are in {others} more text{'s' * (others > 1)}."
    return Defect(defect="contrast", text=sentence, box=run.box, confidence="medium")


def _note(exempt: Sequence[_Reading]) -> list[str]:
    named = [f"{quoted(one.run.text)} {_ratio(one)}" for one in exempt[:_MOST_NAMED]]
    if rest := len(exempt[_MOST_NAMED:]):
        named.append(f"and {rest} more")
    note = "Faint text in controls is a defect unless they are disabled: {}."
    return [note.format(", ".join(named))] if named else []


def _ratio(reading: _Reading) -> str:
    return f"{floor(10 * reading.ratio) / 10:.1f}:1"
