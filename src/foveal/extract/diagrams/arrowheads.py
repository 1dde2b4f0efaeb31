"""Finds level and upright arrows anywhere in a picture, whatever they point at."""

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from foveal.extract.diagrams.attachments import read_end
from foveal.extract.diagrams.crop import MIN_CONTRAST, Points, sample
from foveal.extract.diagrams.node_regions import ByteMask
from foveal.geometry import scaled
from foveal.imaging.arrays import morph, window
from foveal.imaging.background import median_level
from foveal.imaging.components import find_contours
from foveal.page.scene import Scene

_LINE = 16
"""The height of a line of text in the mask. The lengths below are pixels at this size."""
_SHORTEST, _THICKEST, _DASH_GAP = 19, 9, 5
_MAX_PIXELS, _MAX_TRIED, _SURE_HEAD = 1e6, 10, 0.9
_BACK, _ASIDE = np.arange(2, 19), np.arange(1, 10)


def count_arrowheads(scene: Scene, most: int) -> int:
    """Count the sure arrowheads, up to `most`."""
    line = scene.text_height
    scale = min(_LINE / line, 1.5, (_MAX_PIXELS / scene.grey.size) ** 0.5)
    if min(scene.grey.shape) * scale < 2 * _LINE:
        return 0
    # Averaging keeps thin lines, and is quick only in whole steps.
    step = max(int(1 / scale), 1)
    height, width = (side - side % step for side in scene.grey.shape)
    grey: ByteMask = scene.grey[:height, :width]
    if step > 1:
        grey = cv2.resize(grey, (width // step, height // step), interpolation=cv2.INTER_AREA)
    grey = np.asarray(cv2.resize(grey, None, fx=scale * step, fy=scale * step), np.uint8)
    operation = cv2.MORPH_TOPHAT if median_level(grey[::8, ::8]) < 120 else cv2.MORPH_BLACKHAT
    ink = (morph(grey, operation, _LINE - 3, _LINE - 3) > MIN_CONTRAST).view(np.uint8)
    for text in scene.lines:
        if sum(map(str.isalnum, text.text)) > 1:
            ink[window(scaled(text.box, scale))] = 0
    ends = ((end + 0.5) / scale - 0.5 for axis in (0, 1) for end in _barbed_ends(ink, axis))
    chances = (read_end(scene, tip, behind, line).head for tip, behind in islice(ends, _MAX_TRIED))
    return sum(1 for _ in islice((chance for chance in chances if chance > _SURE_HEAD), most))


def _barbed_ends(ink: ByteMask, axis: int) -> Iterator[Points]:
    """Yield the tip and a point behind it, for each line along an axis that widens at its end."""

    def along(mask: ByteMask, operation: int, length: int) -> ByteMask:
        return morph(mask, operation, *((1, length) if axis else (length, 1)))

    shafts = along(along(ink, cv2.MORPH_CLOSE, _DASH_GAP), cv2.MORPH_OPEN, _SHORTEST)
    boxes = np.array([cv2.boundingRect(one) for one in find_contours(shafts)]).reshape(-1, 4)
    boxes = boxes[boxes[:, 3 - axis] <= _THICKEST]
    forwards, sideways = np.eye(2)[[axis, 1 - axis]]
    middles, halves = boxes[:, :2] + (boxes[:, 2:] - 1) / 2, (boxes[:, 2:] - 1) / 2
    for step in (forwards, -forwards):
        tips = middles + halves * step
        shaft = tips[:, None, None] - _BACK[:, None, None] * step
        left, right = (
            sample(ink, shaft + side * _ASIDE[:, None] * sideways) * _ASIDE for side in (1, -1)
        )
        widths = np.minimum(left.max(2), right.max(2))
        # A rule that crosses the line reaches further out than barbs do.
        barbs = (widths > widths[:, -3:].min(1, keepdims=True)) & (widths < _ASIDE[-1])
        is_bare = np.maximum(left, right)[:, -3:].max(2).min(1) < _THICKEST / 2
        for tip in tips[is_bare & (barbs[:, :10].sum(1) > 1)]:
            yield np.array([tip, tip - _LINE * step])
