"""The scene prepared for control detection: its edges, font size and compression noise."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from foveal.geometry import grown, scaled
from foveal.imaging.arrays import Pixels, border_pixels, square
from foveal.imaging.background import grey_contrast, has_ringing, median_level
from foveal.imaging.rectangles import ContourSet, RoundedRectangle, find_rounded_rectangles
from foveal.page.scene import Scene
from foveal.schema.base import Box

_DEFAULT_EM = 14.0
_EM_PER_ASCENT = 1.32
_SAMPLED_LINES = 30
_FULL_SIZE_PIXELS = 2_200_000
_MAX_PIXELS = 16_000_000
# No one edge threshold serves: a faint border needs a low one, a shadow or ringing a high one.
_CLEAN_THRESHOLDS = (12, 4)
_LOSSY_THRESHOLDS = (75, 24, 13, 7)


@dataclass(frozen=True, eq=False)
class Screen:
    """A scene in grey at a working scale. Boxes are in the pixels of `grey`."""

    scene: Scene
    grey: Pixels
    downscale: int
    em: float
    """The size of the body type, which is the unit of every length."""
    lossy: bool
    _contours: dict[int, ContourSet] = field(default_factory=dict)

    @cached_property
    def edges(self) -> Pixels:
        """The step in brightness at the top left corner of each pixel."""
        edges = np.asarray(cv2.morphologyEx(self.grey, cv2.MORPH_GRADIENT, square(2)), np.uint8)
        edges[-1] = 255  # Closes the cards that run off the bottom of the screen.
        return edges

    @property
    def ink_threshold(self) -> int:
        """The least step in brightness at the edge of a letter or an icon."""
        return 44 if self.lossy else 30

    @property
    def faint_threshold(self) -> int:
        """The same for a disabled icon, or a switch that is off."""
        return 24 if self.lossy else 12

    def contours(self, threshold: int) -> ContourSet:
        """Return the contours, outer and inner, of the edges stronger than `threshold`."""
        if threshold not in self._contours:
            self.scene.checkpoint()
            self._contours[threshold] = ContourSet.of(self.edges > threshold)
        return self._contours[threshold]

    def find_rectangles(self) -> list[RoundedRectangle]:
        """Find the rectangles, pills and circles that controls and panes are drawn as."""
        thresholds = self.ink_threshold, *(_LOSSY_THRESHOLDS if self.lossy else _CLEAN_THRESHOLDS)
        contours = {threshold: self.contours(threshold) for threshold in thresholds}
        return find_rounded_rectangles(self.grey, contours, self.em, self.lossy)

    def level_around(self, box: Box, margin: float) -> int:
        """Return the median grey level `margin` outside the box, which is its background."""
        return median_level(self.border(box, margin))

    def border(self, box: Box, margin: float) -> Pixels:
        """Return the pixels along a line `margin` outside the box."""
        return border_pixels(self.patch(grown(box, margin)))

    @property
    def box(self) -> Box:
        return Box(0, 0, self.grey.shape[1], self.grey.shape[0])

    def patch(self, box: Box) -> Pixels:
        """Return the grey pixels in the box."""
        return crop(self.grey, box)

    def colours(self, box: Box) -> Pixels:
        """Return the scene's own pixels in the box, which no downscaling has blended."""
        return crop(self.scene.pixels, scaled(box, self.downscale))

    def from_scene(self, box: Box) -> Box:
        """Convert a box from the scene's pixels."""
        return scaled(box, 1 / self.downscale)

    def to_scene(self, box: Box) -> Box:
        """Convert a box to whole pixels of the scene."""
        full = Box(*(round(side * self.downscale) for side in box))
        return Box(*self.scene.within(full))


def prepare_screen(scene: Scene) -> Screen:
    """Estimate the scene's font size and noise, and downscale it if it is large."""
    lines = [text.box for text in scene.lines if len(text.text) > 3]
    lines = [box for box in lines if box.width > box.height > 4]
    patches = [crop(scene.grey, box) for box in lines[:: len(lines) // _SAMPLED_LINES + 1]]
    contrasts = [grey_contrast(patch) for patch in patches]
    ascents = [ascent for one in contrasts if (ascent := _ascent(one)) > 3]
    em = _EM_PER_ASCENT * float(np.percentile(ascents, 55)) if ascents else _DEFAULT_EM
    lossy = has_ringing(contrasts)

    grey, downscale = scene.grey, 1
    if grey.size > _FULL_SIZE_PIXELS:
        downscale = max(int(em / 13), math.ceil(math.sqrt(grey.size / _MAX_PIXELS)))
        downscale = min(downscale, *grey.shape)
    if downscale > 1:
        height, width = grey.shape[0] // downscale, grey.shape[1] // downscale
        whole = grey[: height * downscale, : width * downscale]
        grey = np.asarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA))
    return Screen(scene, grey, downscale, max(em / downscale, 8), lossy)


def crop(pixels: Pixels, box: Box) -> Pixels:
    """Return the pixels in the box: at least one, also if it is empty or beyond the edge."""
    top = min(max(round(box.y1), 0), pixels.shape[0] - 1)
    left = min(max(round(box.x1), 0), pixels.shape[1] - 1)
    return pixels[top : max(round(box.y2), top + 1), left : max(round(box.x2), left + 1)]


def _ascent(line: Pixels) -> int:
    """Return the height from the tall letters' top to the baseline, given a line's contrast."""
    ink = line > 0.45 * line.max()
    starts = (ink[:, 1:] & ~ink[:, :-1]).sum(1)
    if not starts.any():
        return 0
    body = np.flatnonzero(starts >= 0.4 * starts.max())
    top = int(body[0])
    while top > 0 and starts[top - 1] > 0.04 * starts.max():
        top -= 1
    return int(body[-1]) + 1 - top
