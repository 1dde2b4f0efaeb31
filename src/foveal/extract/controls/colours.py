"""Measures the colours of controls and the contrast of their text."""

import cv2
import numpy as np

from foveal.extract.controls.screen import Screen
from foveal.geometry import grown
from foveal.imaging.arrays import Pixels, border_pixels
from foveal.imaging.background import colour_contrast, median_colour, modal_colour
from foveal.imaging.colour import Colour, as_colour, chroma, hex_of
from foveal.schema.base import Box

_MIN_CHROMA = 70  # Above the coloured fringes of subpixel rendering.
_SAME_HUE = 16  # Of 256 around the wheel.
# The most contrast that greyed-out words have, in levels of brightness.
_GREYED_ON_LIGHT, _GREYED_ON_DARK = 105, 62
_TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]]).T


def interior_colour(screen: Screen, box: Box) -> Colour:
    """Return the background colour inside the box's border."""
    inside = screen.colours(grown(box, -min(0.14 * min(box.width, box.height), 5)))
    pixels = inside[:: len(inside) // 14 + 1, :: inside.shape[1] // 30 + 1].reshape(-1, 3)
    return median_colour(pixels) if screen.lossy else modal_colour(pixels)


def fill_of(screen: Screen, box: Box) -> str:
    """Return a control's fill colour as `#rrggbb`."""
    colour = _denoised_fill(screen, box) if screen.lossy else interior_colour(screen, box)
    return hex_of(colour)


def hue_of_glyph(screen: Screen, box: Box) -> str | None:
    """Return the colour of an icon's ink as `#rrggbb`, or None if it is grey or has several."""
    colour = ink_colour(screen, box)
    if chroma(colour) < _MIN_CHROMA:
        return None
    # A pictogram is shaded, so its pixels agree in hue and not in lightness.
    ink = np.vstack([np.array([colour], np.uint8), _ink(screen, box, 0.7)])
    hues = cv2.cvtColor(ink[None], cv2.COLOR_RGB2HSV_FULL)[0, :, 0]
    turns = np.abs((hues - hues[0]).view(np.int8).astype(int))
    is_alike = (turns < _SAME_HUE) & (np.ptp(ink, axis=1) > _MIN_CHROMA / 2)
    return hex_of(colour) if is_alike.mean() > 0.7 else None


def ink_colour(screen: Screen, box: Box) -> Colour:
    """Return the colour of the strongest ink in the box."""
    return median_colour(_ink(screen, box, 0.95))


def _ink(screen: Screen, box: Box, share: float) -> Pixels:
    """Return the pixels that have this share of the box's greatest contrast."""
    pixels = screen.colours(grown(box, 1))
    contrast = colour_contrast(pixels, median_colour(border_pixels(pixels)))
    return np.asarray(pixels[contrast >= share * contrast.max()])


def ink_contrast(screen: Screen, box: Box) -> int:
    """Return the range of brightness in the box."""
    return int(np.ptp(screen.patch(box)))


def is_greyed(screen: Screen, words: Box) -> bool:
    """Return whether the words are as faint as the label of a disabled control."""
    on_light = screen.level_around(words, 2) > 190
    return ink_contrast(screen, words) < (_GREYED_ON_LIGHT if on_light else _GREYED_ON_DARK)


def _denoised_fill(screen: Screen, box: Box) -> Colour:
    """Estimate the fill under JPEG noise, in YCbCr, where the label's ringing is easy to avoid."""
    corner = min(box.height, box.width) / 3
    inside = screen.colours(Box(box.x1 + corner, box.y1 + 2, box.x2 - corner, box.y2 - 2))
    pixels = (
        inside[:: len(inside) // 60 + 1, :: inside.shape[1] // 200 + 1].reshape(-1, 3) @ _TO_YCC
    )
    light = pixels[:, 0]
    level = np.median(light)
    for reach in (12, 6, 4):  # Closes in on the fill, past the label and its ringing.
        near = np.abs(light - level) <= max(reach, np.abs(light - level).min())
        level = light[near].mean()
    measured = np.array([level, *np.median(pixels[near, 1:], axis=0)])
    return as_colour(np.clip(measured @ np.linalg.inv(_TO_YCC), 0, 255))
