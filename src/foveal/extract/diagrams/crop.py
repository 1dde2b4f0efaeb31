"""A part of the picture, scaled to a standard text size, with its masks."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.node_regions import (
    ByteMask,
)
from foveal.geometry import clamp, moved, scaled, whole_pixels
from foveal.imaging.arrays import square, window
from foveal.page.scene import Scene
from foveal.schema.base import Box, Corners

Points = NDArray[np.float64]

LINE_HEIGHT = 28
"""The height of a line of text in a crop. All lengths in a crop are pixels at this size."""
_MAX_PIXELS = 12e6
MIN_CONTRAST = 26


@dataclass(eq=False)
class BinarizedCrop:
    """The scaled crop of `area`, with the masks that the later steps work on."""

    area: Box
    scale: float
    grey: ByteMask
    ink: ByteMask
    """1 on lines and arrowheads. Nodes and loose letters are wiped off."""
    node_ids: NDArray[np.int16]
    """On each node, its index plus one."""
    text_mask: ByteMask
    """1 where a label may hide a line."""
    frame_mask: ByteMask
    """1 along the frames of groups."""

    def to_crop(self, box: Box) -> Box:
        """Map a box of the picture into the crop."""
        return scaled(moved(box, -self.area.x1, -self.area.y1), self.scale)

    def to_picture(self, box: Box) -> Box:
        """Map a box of the crop back into the picture."""
        return moved(scaled(box, 1 / self.scale), self.area.x1, self.area.y1)

    def window(self, box: Box) -> tuple[slice, slice]:
        """Return the rows and columns of the crop that a box touches."""
        return window(Box(*self.within(box)))

    def within(self, box: Box) -> Corners:
        """Return the whole pixels of the crop that a box touches."""
        return whole_pixels(clamp(box, self.ink.shape[1], self.ink.shape[0]))


def sample(image: NDArray[np.generic], points: Points) -> NDArray[np.int32]:
    """Return the pixels nearest to an array of (x, y)."""
    places = np.maximum((points + 0.5).astype(np.intp), 0)
    x = np.minimum(places[..., 0], image.shape[1] - 1)
    y = np.minimum(places[..., 1], image.shape[0] - 1)
    return np.asarray(image[y, x], np.int32)


def disk(radius: int) -> ByteMask:
    """Return a round structuring element."""
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return np.asarray(x * x + y * y <= radius * (radius + 1), np.uint8)


def scaled_crop(scene: Scene, around: Box, line: float) -> BinarizedCrop:
    """Return a part of the picture whose text is `line` high, with all its masks blank."""
    area = Box(*scene.within(around))
    scale = min(LINE_HEIGHT / line, (_MAX_PIXELS / area.area) ** 0.5)
    method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
    grey = cv2.resize(scene.grey[window(area)], None, fx=scale, fy=scale, interpolation=method)
    ink, text_mask, frame_mask = (np.zeros(grey.shape, np.uint8) for _ in range(3))
    node_ids = np.zeros(grey.shape, np.int16)
    return BinarizedCrop(area, scale, grey, ink, node_ids, text_mask, frame_mask)


def threshold(grey: ByteMask, is_dark: bool) -> ByteMask:
    """Return the mask of narrow marks, against their local background."""
    operation = cv2.MORPH_TOPHAT if is_dark else cv2.MORPH_BLACKHAT
    contrast = cv2.morphologyEx(grey, operation, square(LINE_HEIGHT - 3))
    # Judging by the strongest ink nearby drops blur and JPEG ringing, yet keeps faint lines.
    close, near = cv2.dilate(contrast, square(3)), cv2.dilate(contrast, square(13))
    least = cv2.max(cv2.convertScaleAbs(close, alpha=0.42), cv2.convertScaleAbs(near, alpha=0.24))
    return np.asarray((contrast > least) & (contrast > MIN_CONTRAST), np.uint8)
