"""The pixels of a screen with its rules: the input of every step that finds panes."""

from dataclasses import dataclass
from statistics import median

import numpy as np
from PIL import Image

from foveal.images.picture import Picture
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.background import colour_contrast, median_level, modal_colour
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
