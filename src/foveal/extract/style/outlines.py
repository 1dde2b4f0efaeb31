"""Finds the closed edges of a screen that are rounded rectangles."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from foveal.extract.style.box_fit import FittedBox, fit_box
from foveal.extract.style.screen import Screen
from foveal.imaging.rectangles import ContourSet
from foveal.schema.base import Box

_THRESHOLDS = 40, 16, 7, 2
"""A faint edge needs a low one; a shadow or JPEG's ringing a high one."""
_SMALLEST, _LARGE = 0.7, 5.0
"""In ems."""
_FULL, _NOTCHED = 0.72, 0.6
_WORST_MISFIT = 0.2
_MOST = 3000


def fit_outlines(screen: Screen) -> list[FittedBox]:
    """Return each rounded rectangle once, largest first."""
    candidates = screen.largest(list(_candidates(screen)), _MOST, lambda one: one[0].area)
    fitted: list[FittedBox] = []
    tried, known = np.full((2, len(candidates), 4), np.inf)
    near = 1 + 2 * screen.unit

    def is_among(box: Box, boxes: np.ndarray, slack: float) -> bool:
        return bool((np.abs(boxes - box) <= slack).all(1).any())

    for index, (rough, filled) in enumerate(candidates):
        screen.scene.checkpoint()
        if is_among(rough, known[: len(fitted)], near) or is_among(rough, tried[:index], 1):
            continue
        tried[index] = rough
        if not (one := fit_box(screen.scene.pixels, rough, screen.unit, screen.noise)):
            continue
        if one.misfit > _WORST_MISFIT and min(rough.width, rough.height) > _LARGE * screen.em:
            one.radius, one.radii, one.misfit = 0, None, 0  # Other things hide its corners.
        if _is_sound(one, filled) and not is_among(one.box, known[: len(fitted)], near):
            known[len(fitted)] = one.box
            fitted.append(one)
    return sorted(fitted, key=lambda one: -one.box.area)


def _candidates(screen: Screen) -> Iterator[tuple[Box, float]]:
    """Yield the bounds of closed edges, the strongest first, and then the panes.

    Each comes with the share that its outline fills. That is 1 for a fill, which may be notched.
    """
    height, width = screen.edges.shape
    for threshold in _THRESHOLDS:
        # The frame closes the boxes that run off the picture.
        framed = np.pad(screen.edges > threshold, ((0, 1), (0, 1)), constant_values=True)
        framed[0] = framed[:, 0] = True
        contours, bounds = ContourSet.of(framed)
        large = np.flatnonzero(bounds[:, 2:].min(1) > _SMALLEST * screen.em)
        for index in sorted(large.tolist(), key=lambda index: -bounds[index, 2:].prod()):
            x, y, across, down = bounds[index].tolist()
            box = Box(x, y, min(x + across - 1, width), min(y + down - 1, height))
            least = _NOTCHED if min(across, down) > _LARGE * screen.em else _FULL
            share = cv2.contourArea(contours[index], oriented=True) / box.area
            if abs(share) > least:
                yield box, -share if share < 0 else 1
    for pane in screen.scene.panes:
        yield Box(*screen.scene.within(pane.box)), 1


def _is_sound(one: FittedBox, filled: float) -> bool:
    """Whether the corners fit, and the outline is not that of several things that touch."""
    expected = 1 - (4 - math.pi) * one.radius**2 / one.box.area
    return one.misfit <= _WORST_MISFIT and filled > expected - 0.04 - 3 / min(
        one.box.width, one.box.height
    )
