"""The edges of a screen without its text: the input of the steps that find shapes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import cv2
import numpy as np

from foveal.geometry import grown
from foveal.imaging.arrays import Mask, Pixels, border_pixels, channel_max, square, window
from foveal.imaging.background import dominant_colour, grey_contrast, has_ringing, modal_colour
from foveal.imaging.colour import Colour
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextRun

_LOSSY_NOISE = 2.0
_LINES_TRIED = 30
_CROWDED = "The design leaves out the smallest of very many shapes. Ask for a region to get them."

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class Screen:
    scene: Scene
    runs: Sequence[TextRun]
    em: float
    """The size of the body type."""
    lossy: bool
    notes: set[str] = field(default_factory=set)
    """What was left out."""

    def largest(self, found: list[Found], most: int, size: Callable[[Found], float]) -> list[Found]:
        """Return the `most` largest in their order, and note it if there were more."""
        if len(found) <= most:
            return found
        self.notes.add(_CROWDED)
        kept = sorted(range(len(found)), key=lambda index: -size(found[index]))[:most]
        return [found[index] for index in sorted(kept)]

    @property
    def box(self) -> Box:
        return Box(0, 0, *self.scene.picture.image.size)

    @property
    def unit(self) -> float:
        """About one CSS pixel."""
        return min(max(self.em / 14, 1), 4)

    @property
    def noise(self) -> float:
        """In levels: by how much a flat colour may vary."""
        return _LOSSY_NOISE * self.lossy

    @cached_property
    def fill(self) -> Colour:
        """The page's background: the commonest colour along its edges."""
        return (dominant_colour if self.lossy else modal_colour)(border_pixels(self.scene.pixels))

    @cached_property
    def is_text(self) -> Mask:
        mask = np.zeros(self.scene.grey.shape, bool)
        for run in self.runs:
            below = run.box.y2 + 0.22 * run.box.height if run.style.underline else run.ink.y2
            mask[window(grown(run.ink._replace(y2=max(below, run.ink.y2)), 1.5))] = True
        measured = {run.line_index for run in self.runs}
        for index, line in enumerate(self.scene.lines):
            if index not in measured:  # Turned text has no run, and is no graphic either.
                mask[window(line.box)] = True
        return mask

    @cached_property
    def edges(self) -> Pixels:
        """The step in colour at the top left corner of each pixel. JPEG smears all but luma."""
        source = self.scene.grey if self.lossy else self.scene.pixels
        steps = np.asarray(cv2.morphologyEx(source, cv2.MORPH_GRADIENT, square(2)), np.uint8)
        steps = steps if self.lossy else channel_max(steps)
        steps[self.is_text] = 0
        return steps


def is_lossy(scene: Scene) -> bool:
    """Whether the background of the text is speckled, as JPEG leaves it."""
    lines = scene.lines[:: len(scene.lines) // _LINES_TRIED + 1]
    patches = [patch for line in lines if (patch := scene.grey[window(line.box)]).size]
    return has_ringing(map(grey_contrast, patches))
