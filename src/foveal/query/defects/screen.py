"""The parts of a page that are examined for defects."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foveal.geometry import covered, enclosing, grown
from foveal.imaging.arrays import window
from foveal.imaging.colour import Colour, colour_distance, colour_of
from foveal.page.model import Page
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import Chart, Code, Control, Diagram, Shape, Table, TextRun

_DIMMED, _UNDIMMED, _FEWEST_DIMMED = 0.55, 0.85, 8
_NARROWEST_LETTER = 0.2
"""In font sizes. A narrower run has been boxed on something else."""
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
            and run.box.width > _NARROWEST_LETTER * run.box.height * len(run.text)
            and self.is_examined(run.box)
            and not any(covered(run.ink, box) > 0.1 for box in taken)
        ]

    def css(self, length: float) -> int:
        """Return a length of the picture in whole CSS pixels."""
        return round(length / self.density)

    @cached_property
    def _dialogs(self) -> list[Box]:
        """The dialogs, if the text outside them is fainter than theirs."""
        runs = [run for run in self.runs if run.style.color and len(run.text) > 3]
        dialogs = [pane.box for pane in self.page.panes if pane.role == "dialog"]
        if not dialogs:
            return self._lit_part(runs)
        inside, outside = [0], [0]
        for run in runs:
            is_inside = any(covered(run.box, one) > 0.5 for one in dialogs)
            (inside if is_inside else outside).append(colour_distance(*_colours(run)))
        # A phone's status bar or a window's title stays bright.
        strongest = min(sorted(outside)[-3:])
        return dialogs if strongest < _UNDIMMED * max(inside) else []

    def _lit_part(self, runs: Sequence[TextRun]) -> list[Box]:
        """Return the one small part that has all the light, as a dark dialog with no edge has."""
        lights = [max(map(sum, _colours(run))) for run in runs]
        least = _DIMMED * max(lights, default=0)
        lit = [run.box for run, light in zip(runs, lights, strict=True) if light > least]
        if len(lit) < 2:
            return []
        part = grown(enclosing(lit), 2 * lit[0].height)
        outside = sum(not covered(run.box, part) for run in runs)
        is_small = part.area < self.scene.grey.size / 2
        return [part] if is_small and outside >= max(_FEWEST_DIMMED, len(lit)) else []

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


def _colours(run: TextRun) -> tuple[Colour, Colour]:
    return colour_of(run.style.color or run.background), colour_of(run.background)
