"""The parts of a page that are examined for defects."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foveal.geometry import covered, grown
from foveal.imaging.arrays import window
from foveal.imaging.colour import colour_distance, colour_of
from foveal.page.model import Page
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import Chart, Code, Control, Diagram, Shape, Table, TextRun

_UNDIMMED = 0.95
_DIMMED_WHITE, _SCRIM_SHARE, _RINGING = (85, 180), 0.08, 16


@dataclass(frozen=True, eq=False)
class Screen:
    scene: Scene
    page: Page
    density: float
    """The picture's pixels to a CSS pixel."""

    @cached_property
    def shapes(self) -> list[Shape]:
        return [one for one in self.page.painted if isinstance(one, Shape)]

    @cached_property
    def runs(self) -> list[TextRun]:
        return [one for one in self.page.painted if isinstance(one, TextRun)]

    @cached_property
    def controls(self) -> list[Control]:
        return [one for one in self.page.elements if isinstance(one, Control)]

    @cached_property
    def figures(self) -> list[Box]:
        """Where data, and not a layout, decides the place of things."""
        return [one.box for one in self.page.elements if isinstance(one, Chart | Diagram | Code)]

    @cached_property
    def tables(self) -> list[Box]:
        return [one.box for one in self.page.elements if isinstance(one, Table)]

    def is_examined(self, box: Box) -> bool:
        """Whether a box is in no picture, and not dimmed behind a dialog or a sheet."""
        if any(covered(box, picture) > 0.5 for picture in self._pictures):
            return False
        if self._scrim is not None:
            around = self.scene.grey[window(grown(box, min(box.width, box.height)))]
            if around.max(initial=0) <= self._scrim + _RINGING:
                return False
        return not self._dialogs or any(covered(box, one) > 0.9 for one in self._dialogs)

    def runs_outside(self, taken: Sequence[Box]) -> list[TextRun]:
        """Return the examined runs that have a word or a number, and touch none of the boxes."""
        return [
            run
            for run in self.runs
            if sum(map(str.isalnum, run.text)) > 1
            and self.is_examined(run.box)
            and not any(covered(run.ink, box) > 0.1 for box in taken)
        ]

    def css(self, length: float) -> int:
        """Return a length of the picture in whole CSS pixels."""
        return round(length / self.density)

    @cached_property
    def _dialogs(self) -> list[Box]:
        """The dialogs, if the text outside them is fainter than theirs."""
        dialogs = [pane.box for pane in self.page.panes if pane.role == "dialog"]
        strongest = {True: 0, False: 0}
        for run in self.runs:
            if run.style.color and len(run.text) > 3:
                is_inside = any(covered(run.box, one) > 0.5 for one in dialogs)
                strength = colour_distance(colour_of(run.style.color), colour_of(run.background))
                strongest[is_inside] = max(strongest[is_inside], strength)
        return dialogs if strongest[False] < _UNDIMMED * strongest[True] else []

    @cached_property
    def _scrim(self) -> int | None:
        """The middle grey that fills much of the screen, as white does under a scrim."""
        sample = self.scene.pixels[::8, ::8]
        levels = sample[np.ptp(sample, axis=2) <= 4][:, 1]
        counts = np.convolve(np.bincount(levels, minlength=256), np.ones(5), "same")
        darkest, lightest = _DIMMED_WHITE
        level = darkest + int(counts[darkest:lightest].argmax())
        return level if counts[level] > _SCRIM_SHARE * sample[..., 0].size else None

    @cached_property
    def _pictures(self) -> list[Box]:
        return [shape.box for shape in self.shapes if shape.form == "picture"]
