"""Finds the icon that Chromium draws for an image that failed to load: a hill under a sky."""

from collections.abc import Iterator

import cv2
import numpy as np

from foveal.imaging.arrays import window
from foveal.imaging.background import median_colour
from foveal.imaging.colour import colour_distance
from foveal.imaging.components import bounding_box, find_contours
from foveal.query.defects.screen import Screen
from foveal.schema.base import Box
from foveal.schema.elements import Defect

_HILL = np.array([55, 135, 25], np.uint8), np.array([135, 195, 115], np.uint8)
"""The least and the most of each channel, with room for compression."""
_SKY, _SKY_TOLERANCE, _LEAST_BLUE = (200, 215, 240), 22, 14
# All are CSS pixels.
_ICON_SIDE = 16
_HILL_WIDTHS = 3.5, 16
_FRAME_REACH = 5


def find_broken_images(screen: Screen) -> Iterator[Defect]:
    pixels, unit = screen.scene.pixels, screen.density
    icons: list[Box] = []
    for hill in map(bounding_box, find_contours(np.asarray(cv2.inRange(pixels, *_HILL), np.uint8))):
        is_hill = (
            _HILL_WIDTHS[0] <= hill.width / unit <= _HILL_WIDTHS[1]
            and 0.3 * hill.width <= hill.height <= hill.width
        )
        sky = pixels[window(Box(hill.x1, hill.y1 - 0.9 * hill.height, hill.x2, hill.y1 - 1))]
        if not (is_hill and sky.size):
            continue
        red, _, blue = colour = median_colour(sky)
        if colour_distance(colour, _SKY) > _SKY_TOLERANCE or blue - red < _LEAST_BLUE:
            continue
        left, bottom, side = hill.x1 - 2 * unit, hill.y2 + unit, _ICON_SIDE * unit
        icon = Box(left, bottom - side, left + side, bottom)
        if _stands_out(screen, icon):
            icons.append(icon)
    for icon in icons:
        box = _frame_of(screen, icon) or icon
        yield Defect(
            defect="broken_image",
            text=f"An image failed to load. The browser's placeholder takes "
            f"{screen.css(box.width)}x{screen.css(box.height)} px.",
            box=box,
            confidence="high",
        )


def _stands_out(screen: Screen, icon: Box) -> bool:
    """Whether the sky ends with the icon. Else it is a green mark on a pale blue ground."""
    above = Box(icon.x1, icon.y1 - icon.height / 3, icon.x2, icon.y1)
    patch = screen.scene.pixels[window(above)]
    return not patch.size or colour_distance(median_colour(patch), _SKY) > _SKY_TOLERANCE / 2


def _frame_of(screen: Screen, icon: Box) -> Box | None:
    """Return the outline of the missing image, which has the icon in its top left corner."""
    reach = _FRAME_REACH * screen.density
    frames = [
        box
        for box in (shape.box for shape in screen.shapes)
        if max(abs(box.x1 - icon.x1), abs(box.y1 - icon.y1)) <= reach and box.area >= icon.area
    ]
    return min(frames, key=lambda box: box.area, default=None)
