"""The pixels of a screen with its rules: the input of every step that finds panes."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from foveal.geometry import grown, holds
from foveal.images.picture import Picture
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.background import colour_contrast, grey_contrast, median_level, modal_colour
from foveal.imaging.colour import hex_of
from foveal.imaging.rules import Rules, find_rules
from foveal.ocr.line import OcrLine
from foveal.page.panes.cells import without_borders
from foveal.schema.base import Box, Checkpoint

_FAINTEST = 2  # Levels of grey. A card may be hardly lighter than its page.
_SMALLEST_EM = 8
_SAMPLES_A_SIDE = 24
_NOISE = 4  # Levels of a channel.


@dataclass(frozen=True)
class Surface:
    image: Image.Image
    grey: Pixels
    rules: Rules
    texts: list[Box]
    """The boxes of the lines, less any borders that are drawn in characters."""
    em: float
    """The usual height of a line, which is the unit of every length."""
    checkpoint: Checkpoint

    @classmethod
    def of(cls, picture: Picture, lines: list[OcrLine], checkpoint: Checkpoint) -> "Surface":
        grey = np.asarray(picture.image.convert("L"))
        em = max(median(min(line.box.width, line.box.height) for line in lines), _SMALLEST_EM)
        texts = [part.box for line in lines for part in without_borders(line)]
        rules = find_rules(grey, Box(0, 0, *picture.image.size), texts, em, _FAINTEST)
        return cls(
            picture.image, grey, rules.joined(Rules([], []), 0.6 * em), texts, em, checkpoint
        )

    @property
    def box(self) -> Box:
        return Box(0, 0, self.grey.shape[1], self.grey.shape[0])

    @cached_property
    def _centres(self) -> NDArray[np.float64]:
        return np.array([box.centre for box in self.texts]).reshape(-1, 2).T.copy()

    def texts_in(self, box: Box) -> list[Box]:
        """Return the texts whose centre lies in `box`."""
        x, y = self._centres
        held = (x > box.x1) & (x < box.x2) & (y > box.y1) & (y < box.y2)
        return [self.texts[index] for index in np.flatnonzero(held).tolist()]

    def without(self, box: Box) -> "Surface":
        """Return the surface less the rules that lie wholly in `box`."""
        area = grown(box, self.em)
        level, upright = self.rules
        level = [r for r in level if not (holds(area, r.start, r.at) and r.end <= area.x2)]
        upright = [r for r in upright if not (holds(area, r.at, r.start) and r.end <= area.y2)]
        return replace(self, rules=Rules(level, upright))

    def is_flat(self, box: Box) -> bool:
        """Return whether nearly all of `box` has one level, as nothing in a photo does."""
        patch = self.grey[window(box)]
        return bool(patch.size and (grey_contrast(patch) <= _NOISE).mean() > 0.7)

    def fill(self, box: Box) -> str | None:
        """Return the colour of most of `box`, if there is one."""
        size = _SAMPLES_A_SIDE, _SAMPLES_A_SIDE
        sample = np.asarray(self.image.resize(size, Image.Resampling.NEAREST, box))
        colour = modal_colour(sample)
        return hex_of(colour) if (colour_contrast(sample, colour) <= _NOISE).mean() > 0.5 else None

    def level(self, box: Box) -> int:
        """Return the grey level of the background in `box`."""
        step = max(int(box.area**0.5 / 40), 1)
        return median_level(self.grey[window(box)][::step, ::step])
