"""Defines which pixels count as different between two registered pictures."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from foveal.geometry import intersection, iou
from foveal.imaging.arrays import Mask, Pixels, channel_max, square, window
from foveal.query.compare.masks import dilate
from foveal.query.compare.noise import measure_noise
from foveal.query.compare.side import RegisteredImage
from foveal.schema.base import Box

# All are levels out of 255.
_ROUNDING = 3
_FAINT = 8
_FAINT_BLURRED = 12
_STRONG = 40
_STRONG_BLURRED = 20

_BLEED = 0.15
_BLUR = (7, 7)
_NEIGHBOURS = square(3)


@dataclass(frozen=True, eq=False)
class ImagePair:
    """Two pictures on one canvas, with the thresholds that their noise calls for."""

    old: RegisteredImage
    new: RegisteredImage

    @cached_property
    def text_height(self) -> float:
        """The height of a line of text."""
        wordier = max(self.new, self.old, key=lambda side: len(side.lines))
        return float(np.clip(wordier.scene.text_height * wordier.scale, 10, 64))

    @cached_property
    def shared(self) -> Box:
        """The part of the canvas that both pictures fill."""
        return intersection(self.old.frame, self.new.frame)

    @cached_property
    def noise(self) -> int:
        """How far compression may have moved a pixel's brightness."""
        return measure_noise(self.old.grey, self.new.grey)

    @cached_property
    def is_rerendered(self) -> bool:
        """Whether the same thing is drawn with other pixels: at another density, say."""
        if self.old.scale != self.new.scale:
            return True
        places = {line.text: line.box for line in self.old.lines}
        kept = [
            window(line.box)
            for line in self.new.lines
            if line.text in places and iou(line.box, places[line.text]) > 0.8
        ]
        redrawn = sum(bool(self._differences[part].any()) for part in kept)
        return redrawn > max(0.7 * len(kept), 4)

    @cached_property
    def changed(self) -> Mask:
        """The pixels that differ where they stand."""
        if self.is_rerendered:
            return self.diff_tolerant(self.old.pixels, self.new.pixels)
        return self._differences

    def edges(self, side: RegisteredImage, box: Box) -> Mask:
        """Return the mask of all edges above the noise in a box."""
        return side.gradient[window(box)] > _FAINT + self.noise

    def ink(self, side: RegisteredImage, box: Box) -> Mask:
        """Return the mask of the edges in a box too strong for a rule, shadow or stripe."""
        return side.gradient[window(box)] > max(_STRONG, self.noise)

    def diff(self, old: Pixels, new: Pixels) -> Mask:
        """Return the pixels that differ by more than rounding or compression noise."""
        if not self.noise:
            return channel_max(cv2.absdiff(old, new)) > _ROUNDING
        old, new = _to_ycrcb(old), _to_ycrcb(new)
        # Beside a strong colour, bleeding hue is clipped, and so darkens white.
        _, red, blue = cv2.split(_contrast(old, new))
        brightness = cv2.extractChannel(cv2.absdiff(old, new), 0)
        sharp = cv2.addWeighted(brightness, 1, cv2.max(red, blue), -2 * _BLEED, 0) > self.noise
        return sharp | (_blurred_diff(old, new) > max(_FAINT + self.noise / 6, _FAINT_BLURRED))

    def diff_tolerant(self, old: Pixels, new: Pixels) -> Mask:
        """Return the pixels that differ, tolerating a one-pixel shift and a faint tint."""
        old, new = _to_ycrcb(old), _to_ycrcb(new)
        shapes = self.diff_shapes(cv2.extractChannel(old, 0), cv2.extractChannel(new, 0))
        return shapes | (_blurred_diff(old, new) > _STRONG_BLURRED)

    def diff_shapes(self, old_grey: cv2.typing.MatLike, new_grey: cv2.typing.MatLike) -> Mask:
        """Return the pixels whose brightness clearly differs, tolerating a one-pixel shift."""
        if self.is_rerendered:
            old_grey, new_grey = (cv2.GaussianBlur(g, (3, 3), 0) for g in (old_grey, new_grey))
        return _neighbourhood_diff(old_grey, new_grey) > max(_STRONG, self.noise)

    def changed_edges(self, side: RegisteredImage, box: Box) -> Mask:
        """Return the edges in a box that lie at changed pixels."""
        return self.edges(side, box) & dilate(self.changed[window(box)], 1)

    @cached_property
    def _differences(self) -> Mask:
        return self.diff(self.old.pixels, self.new.pixels)


def _to_ycrcb(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb))


def _blurred_diff(old: Pixels, new: Pixels) -> Pixels:
    """Return the difference over small areas, in which the errors of compression cancel."""
    difference = _neighbourhood_diff(cv2.blur(old, _BLUR), cv2.blur(new, _BLUR))
    # Hue is stored at half the resolution, so it bleeds across edges.
    return channel_max(cv2.addWeighted(difference, 1, _contrast(old, new), -_BLEED, 0))


def _contrast(old: Pixels, new: Pixels) -> cv2.typing.MatLike:
    """Return the local contrast, from whichever picture has more."""
    kernel = np.ones(_BLUR, np.uint8)
    return cv2.max(*(cv2.morphologyEx(one, cv2.MORPH_GRADIENT, kernel) for one in (old, new)))


def _neighbourhood_diff(a: cv2.typing.MatLike, b: cv2.typing.MatLike) -> Pixels:
    """Return how far each pixel lies outside the range of its neighbours in the other picture."""

    def outside(own: cv2.typing.MatLike, other: cv2.typing.MatLike) -> cv2.typing.MatLike:
        above = cv2.subtract(own, cv2.dilate(other, _NEIGHBOURS))
        return cv2.max(above, cv2.subtract(cv2.erode(other, _NEIGHBOURS), own))

    return np.asarray(cv2.max(outside(a, b), outside(b, a)))
