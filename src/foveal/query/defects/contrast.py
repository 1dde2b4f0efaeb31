"""Finds text whose contrast with its background is under the ratio of WCAG 2, level AA."""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple

import numpy as np

from foveal.imaging.arrays import window
from foveal.imaging.background import colour_contrast
from foveal.imaging.colour import (
    Colour,
    as_colour,
    chroma,
    colour_distance,
    colour_of,
    contrast_ratio,
)
from foveal.query.defects.disabled import may_be_disabled
from foveal.query.defects.screen import Screen
from foveal.query.wording import quoted
from foveal.schema.elements import Defect, TextRun

_NORMAL_RATIO, _LARGE_RATIO = 4.5, 3.0
_LARGE, _LARGE_IF_BOLD, _BOLD = 24, 18.66, 600
# What a measurement may be off by. Text is reported only if it fails even so.
_COLOUR_ERROR, _SIZE_ERROR, _RATIO_ERROR = 12, 1.1, 1.04
_ERROR_OF_CHROMA, _THIN_PRINT = 0.06, 22
"""Rescaling and JPEG distort a vivid colour more than a grey, under this font size."""
_SOLID_ERROR, _SOLID_SHARE = 5, 0.04
"""So much of a text's box in one colour shows that its strokes are wide enough to be exact."""
_SMALL_PRINT = 12
"""A font size in the picture's pixels. Under it, no stroke is wide enough to show its colour."""
_SAME_COLOUR, _FEWEST_LETTERS = 14, 3
_MOST_NAMED = 3
_BLACK = 0, 0, 0


class _Reading(NamedTuple):
    run: TextRun
    ink: Colour
    ground: Colour
    needed: float
    error: float
    """In levels: how much stronger the ink may really be."""

    @property
    def ratio(self) -> float:
        return contrast_ratio(self.ink, self.ground)

    @property
    def fails(self) -> bool:
        is_darker = contrast_ratio(self.ink, _BLACK) < contrast_ratio(self.ground, _BLACK)
        step = -self.error if is_darker else self.error
        strongest = as_colour(min(max(level + step, 0), 255) for level in self.ink)
        return contrast_ratio(strongest, self.ground) * _RATIO_ERROR < self.needed

    def is_like(self, other: "_Reading") -> bool:
        pairs = (self.ink, other.ink), (self.ground, other.ground)
        is_near = all(colour_distance(*pair) <= _SAME_COLOUR for pair in pairs)
        return is_near and self.needed == other.needed


def find_low_contrast(screen: Screen, runs: Sequence[TextRun]) -> tuple[list[Defect], list[str]]:
    """Return a defect for each pair of colours, and a note on faint text that may be exempt."""
    readings = [
        _read(screen, run, colour_of(run.style.color))
        for run in runs
        if run.style.color and len(run.text) >= _FEWEST_LETTERS
    ]
    groups: list[list[_Reading]] = []
    exempt = []
    for reading in sorted((one for one in readings if one.fails), key=lambda one: one.ratio):
        if may_be_disabled(screen, reading.run, reading.ratio):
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


def _read(screen: Screen, run: TextRun, ink: Colour) -> _Reading:
    patch = screen.scene.pixels[window(run.ink)]
    alike = patch[colour_contrast(patch, ink) <= _SOLID_ERROR]
    solid = np.unique(alike, axis=0, return_counts=True)[1].max(initial=0)
    if solid > _SOLID_SHARE * run.ink.area:
        error: float = _SOLID_ERROR
    else:
        error = _COLOUR_ERROR * (2.5 if run.box.height < _SMALL_PRINT else 1)
        error += _ERROR_OF_CHROMA * chroma(ink) * (run.box.height < _THIN_PRINT)
    return _Reading(run, ink, colour_of(run.background), _needed(screen, run), error)


def _needed(screen: Screen, run: TextRun) -> float:
    size = (run.style.size or 0) / screen.density * _SIZE_ERROR
    large = _LARGE_IF_BOLD if (run.style.weight or 0) >= _BOLD else _LARGE
    return _LARGE_RATIO if size >= large else _NORMAL_RATIO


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
