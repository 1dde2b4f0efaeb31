"""Two pictures on one canvas, and what counts as a difference between them."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from foveal.geometry import intersection, iou
from foveal.imaging.arrays import Mask, Pixels, channel_max, square, window
from foveal.query.compare.masks import spread
from foveal.query.compare.noise import measure_noise
from foveal.query.compare.side import Side
from foveal.schema.base import Box

# All are levels out of 255.
_ROUNDING = 3
_FAINT = 8
_FAINT_WASH = 12
_BOLD = 40
_BOLD_WASH = 20

_BLEED = 0.15
_WASH = (7, 7)
_NEIGHBOURS = square(3)


@dataclass(frozen=True, eq=False)
class Pair:
    old: Side
    new: Side

    @cached_property
    def unit(self) -> float:
        """The height of a line of text."""
        wordier = max(self.new, self.old, key=lambda side: len(side.lines))
        return float(np.clip(wordier.scene.text_height * wordier.scale, 10, 64))

    @cached_property
    def shared(self) -> Box:
        return intersection(self.old.frame, self.new.frame)

    @cached_property
    def noise(self) -> int:
        """How far compression may have moved a pixel's brightness."""
        return measure_noise(self.old.grey, self.new.grey)

    @cached_property
    def rough(self) -> bool:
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
        if self.rough:
            return self.differ_boldly(self.old.pixels, self.new.pixels)
        return self._differences

    def edges(self, side: Side, box: Box) -> Mask:
        return side.relief[window(box)] > _FAINT + self.noise

    def ink(self, side: Side, box: Box) -> Mask:
        """Edges too strong to be a rule, a shadow or a stripe."""
        return side.relief[window(box)] > max(_BOLD, self.noise)

    def differ(self, old: Pixels, new: Pixels) -> Mask:
        if not self.noise:
            return channel_max(cv2.absdiff(old, new)) > _ROUNDING
        old, new = _brightness_and_hue(old), _brightness_and_hue(new)
        # Beside a strong colour, bleeding hue is clipped, and so darkens white.
        _, red, blue = cv2.split(_contrast(old, new))
        brightness = cv2.extractChannel(cv2.absdiff(old, new), 0)
        sharp = cv2.addWeighted(brightness, 1, cv2.max(red, blue), -2 * _BLEED, 0) > self.noise
        return sharp | (_washed(old, new) > max(_FAINT + self.noise / 6, _FAINT_WASH))

    def differ_boldly(self, old: Pixels, new: Pixels) -> Mask:
        """Forgives a slip of one pixel and a faint tint, as of a striped table's rows."""
        old, new = _brightness_and_hue(old), _brightness_and_hue(new)
        shapes = self.differ_in_shape(cv2.extractChannel(old, 0), cv2.extractChannel(new, 0))
        return shapes | (_washed(old, new) > _BOLD_WASH)

    def differ_in_shape(self, old_grey: cv2.typing.MatLike, new_grey: cv2.typing.MatLike) -> Mask:
        if self.rough:
            old_grey, new_grey = (cv2.GaussianBlur(g, (3, 3), 0) for g in (old_grey, new_grey))
        return _beyond(old_grey, new_grey) > max(_BOLD, self.noise)

    def changed_edges(self, side: Side, box: Box) -> Mask:
        return self.edges(side, box) & spread(self.changed[window(box)], 1)

    @cached_property
    def _differences(self) -> Mask:
        return self.differ(self.old.pixels, self.new.pixels)


def _brightness_and_hue(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb))


def _washed(old: Pixels, new: Pixels) -> Pixels:
    """The difference over small areas, in which the errors of compression cancel."""
    difference = _beyond(cv2.blur(old, _WASH), cv2.blur(new, _WASH))
    # Hue is stored at half the resolution, so it bleeds across edges.
    return channel_max(cv2.addWeighted(difference, 1, _contrast(old, new), -_BLEED, 0))


def _contrast(old: Pixels, new: Pixels) -> cv2.typing.MatLike:
    kernel = np.ones(_WASH, np.uint8)
    return cv2.max(*(cv2.morphologyEx(one, cv2.MORPH_GRADIENT, kernel) for one in (old, new)))


def _beyond(a: cv2.typing.MatLike, b: cv2.typing.MatLike) -> Pixels:
    """How far each pixel lies outside the range of its neighbours in the other picture."""

    def outside(own: cv2.typing.MatLike, other: cv2.typing.MatLike) -> cv2.typing.MatLike:
        above = cv2.subtract(own, cv2.dilate(other, _NEIGHBOURS))
        return cv2.max(above, cv2.subtract(cv2.erode(other, _NEIGHBOURS), own))

    return np.asarray(cv2.max(outside(a, b), outside(b, a)))
