"""The picture as the search for controls sees it: its edges, its type size, its noise."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.evidence import Box, Corners
from foveal.geometry import clamp, whole_pixels
from foveal.readers.pixels.scene import Scene, box_of

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]

_USUAL_EM = 14.0
_EM_PER_ASCENT = 1.32
_SAMPLED_LINES = 40
_FULL_SIZE_PIXELS = 2_200_000
_MOST_PIXELS = 16_000_000
_RINGING_SHARE = 0.14


@dataclass(frozen=True, eq=False)
class Screen:
    """Boxes are in the pixels of `grey`, which is the scene made `step` times smaller."""

    scene: Scene
    grey: Pixels
    step: int
    em: float
    """The size of the body type, which is the unit of every length."""
    lossy: bool

    @cached_property
    def edges(self) -> Pixels:
        """The step in brightness at the top left corner of each pixel."""
        kernel = np.ones((2, 2), np.uint8)
        return np.asarray(cv2.morphologyEx(self.grey, cv2.MORPH_GRADIENT, kernel))

    @property
    def box(self) -> Box:
        return Box(0, 0, self.grey.shape[1], self.grey.shape[0])

    def patch(self, box: Box) -> Pixels:
        return crop(self.grey, box)

    def colours(self, box: Box) -> Pixels:
        """The original pixels, which no shrinking has blended."""
        return crop(self.scene.pixels, Box(*(side * self.step for side in box)))

    def shrunk(self, box: Box) -> Box:
        return Box(*(side / self.step for side in box))

    def restored(self, box: Box) -> Corners:
        full = Box(*(round(side * self.step) for side in box))
        return whole_pixels(clamp(full, *self.scene.picture.image.size))


def prepare(scene: Scene) -> Screen:
    lines = [box_of(text) for text in scene.texts if len(text.text) > 3]
    lines = [box for box in lines if box.width > box.height > 4]
    patches = [crop(scene.grey, box) for box in lines[:: len(lines) // _SAMPLED_LINES + 1]]
    contrasts = [contrast(patch) for patch in patches if patch.size]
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
    x1, y1, x2, y2 = (max(round(side), 0) for side in box)
    return pixels[y1:y2, x1:x2]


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
