"""The picture as the search for controls sees it: its edges, its type size, its noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import grown, scaled
from foveal.imaging.arrays import Pixels, border_pixels, square
from foveal.page.scene import Scene
from foveal.schema.base import Box, Corners

_USUAL_EM = 14.0
_EM_PER_ASCENT = 1.32
_SAMPLED_LINES = 30
_FULL_SIZE_PIXELS = 2_200_000
_MOST_PIXELS = 16_000_000
_RINGING_SHARE = 0.05


class Outlines(NamedTuple):
    contours: Sequence[cv2.typing.MatLike]
    bounds: NDArray[np.int32]
    """A row of x, y, width and height for each contour."""


@dataclass(frozen=True, eq=False)
class Screen:
    """Boxes are in the pixels of `grey`, which is the scene made `step` times smaller."""

    scene: Scene
    grey: Pixels
    step: int
    em: float
    """The size of the body type, which is the unit of every length."""
    lossy: bool
    _traced: dict[int, Outlines] = field(default_factory=dict)

    @cached_property
    def edges(self) -> Pixels:
        """The step in brightness at the top left corner of each pixel."""
        edges = np.asarray(cv2.morphologyEx(self.grey, cv2.MORPH_GRADIENT, square(2)), np.uint8)
        edges[-1] = 255  # Closes the cards that run off the bottom of the screen.
        return edges

    @property
    def ink_step(self) -> int:
        """The least step in brightness at the edge of a letter or an icon."""
        return 44 if self.lossy else 30

    def outlines(self, step: int) -> Outlines:
        """The contours, outer and inner, of the edges that are stronger than `step`."""
        if step not in self._traced:
            self.scene.checkpoint()
            mask = cv2.threshold(self.edges, step, 1, cv2.THRESH_BINARY)[1]
            contours = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
            bounds = np.array([cv2.boundingRect(one) for one in contours], np.int32)
            self._traced[step] = Outlines(contours, bounds.reshape(-1, 4))
        return self._traced[step]

    def rim(self, box: Box, margin: float) -> Pixels:
        """The pixels along a line `margin` outside the box."""
        return border_pixels(self.patch(grown(box, margin)))

    @property
    def box(self) -> Box:
        return Box(0, 0, self.grey.shape[1], self.grey.shape[0])

    def patch(self, box: Box) -> Pixels:
        return crop(self.grey, box)

    def colours(self, box: Box) -> Pixels:
        """The original pixels, which no shrinking has blended."""
        return crop(self.scene.pixels, scaled(box, self.step))

    def shrunk(self, box: Box) -> Box:
        return Box(*(side / self.step for side in box))

    def restored(self, box: Box) -> Corners:
        full = Box(*(round(side * self.step) for side in box))
        return self.scene.within(full)


def prepare(scene: Scene) -> Screen:
    lines = [text.box for text in scene.lines if len(text.text) > 3]
    lines = [box for box in lines if box.width > box.height > 4]
    patches = [crop(scene.grey, box) for box in lines[:: len(lines) // _SAMPLED_LINES + 1]]
    contrasts = [contrast(patch) for patch in patches]
    ascents = [ascent for one in contrasts if (ascent := ascent_of(one)) > 3]
    em = _EM_PER_ASCENT * float(np.percentile(ascents, 55)) if ascents else _USUAL_EM
    ringing = [((one > 0) & (one < 6)).mean() for one in contrasts]
    lossy = bool(ringing and np.median(ringing) > _RINGING_SHARE)

    grey, step = scene.grey, 1
    if grey.size > _FULL_SIZE_PIXELS:
        step = max(int(em / 13), math.ceil(math.sqrt(grey.size / _MOST_PIXELS)))
        step = min(step, *grey.shape)
    if step > 1:
        height, width = grey.shape[0] // step, grey.shape[1] // step
        whole = grey[: height * step, : width * step]
        grey = np.asarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA))
    return Screen(scene, grey, step, max(em / step, 8), lossy)


def crop(pixels: Pixels, box: Box) -> Pixels:
    """At least one pixel, also of a box that is empty or beyond the edge."""
    top = min(max(round(box.y1), 0), pixels.shape[0] - 1)
    left = min(max(round(box.x1), 0), pixels.shape[1] - 1)
    return pixels[top : max(round(box.y2), top + 1), left : max(round(box.x2), left + 1)]


def middle(values: Pixels) -> int:
    """The median brightness; many times quicker than `np.median` on small patches."""
    counts = np.bincount(values.ravel(), minlength=1).cumsum()
    return int(counts.searchsorted(counts[-1] / 2))


def contrast(patch: Pixels, ground: int | None = None) -> Pixels:
    """How far each pixel is from the ground, which is by default the median."""
    level = middle(patch) if ground is None else ground
    return np.abs(patch.astype(np.int16) - level).astype(np.uint8)


def ascent_of(line: Pixels) -> int:
    """From the top of the tall letters to the baseline, given a line's contrast."""
    ink = line > 0.45 * line.max()
    starts = (ink[:, 1:] & ~ink[:, :-1]).sum(1)
    if not starts.any():
        return 0
    body = np.flatnonzero(starts >= 0.4 * starts.max())
    top = int(body[0])
    while top > 0 and starts[top - 1] > 0.04 * starts.max():
        top -= 1
    return int(body[-1]) + 1 - top
