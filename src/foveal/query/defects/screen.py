"""The parts of a page that are examined for defects."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from foveal.geometry import covered
from foveal.page.model import Page
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import Chart, Code, Control, Diagram, Shape, TextRun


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
    def controls(self) -> list[Control]:
        return [one for one in self.page.elements if isinstance(one, Control)]

    @cached_property
    def figures(self) -> list[Box]:
        """Where data, and not a layout, decides the place of things."""
        return [one.box for one in self.page.elements if isinstance(one, Chart | Diagram | Code)]

    def is_examined(self, box: Box) -> bool:
        """Whether a box is in no picture, and not dimmed behind a dialog."""
        if any(covered(box, picture) > 0.5 for picture in self._pictures):
            return False
        dialogs = [pane.box for pane in self.page.panes if pane.role == "dialog"]
        return not dialogs or any(covered(box, dialog) > 0.9 for dialog in dialogs)

    def runs_outside(self, taken: Sequence[Box]) -> list[TextRun]:
        """Return the examined runs that have a word or a number, and touch none of the boxes."""
        return [
            run
            for run in self.page.painted
            if isinstance(run, TextRun)
            and sum(map(str.isalnum, run.text)) > 1
            and self.is_examined(run.box)
            and not any(covered(run.ink, box) > 0.1 for box in taken)
        ]

    def css(self, length: float) -> int:
        """Return a length of the picture in whole CSS pixels."""
        return round(length / self.density)

    @cached_property
    def _pictures(self) -> list[Box]:
        return [shape.box for shape in self.shapes if shape.form == "picture"]
