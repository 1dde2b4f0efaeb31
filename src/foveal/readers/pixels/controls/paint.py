"""The colours of controls and of their words."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from foveal.evidence import Box
from foveal.geometry import grown
from foveal.readers.pixels.controls.palettes import STOCK_COLOURS
from foveal.readers.pixels.controls.screen import Screen, middle
from foveal.readers.pixels.rgb import Colour, chroma, hex_of

_GREY = 26  # The widest spread between the channels.
_TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]]).T
# How far JPEG moves brightness and the two axes of colour.
_GREY_NOISE = (2.0, 2.0, 2.0)
_COLOUR_NOISE = (2.2, 4.0, 4.0)


def ground_of(screen: Screen, box: Box) -> Colour:
    """The commonest colour inside the box's border."""
    inside = screen.colours(grown(box, -min(0.14 * min(box.width, box.height), 5)))
    pixels = inside[:: len(inside) // 14 + 1, :: inside.shape[1] // 30 + 1].reshape(-1, 3)
    if screen.lossy:
        return middle(pixels[:, 0]), middle(pixels[:, 1]), middle(pixels[:, 2])
    packed, counts = np.unique(pixels @ (1 << 16, 1 << 8, 1), return_counts=True)
    red, green, blue = int(packed[counts.argmax()]).to_bytes(3)
    return red, green, blue


def fill_of(screen: Screen, box: Box) -> str:
    colour = _recovered(screen, box) if screen.lossy else ground_of(screen, box)
    return hex_of(colour)


def is_grey(colour: Colour) -> bool:
    return chroma(colour) <= _GREY


def ink_contrast(screen: Screen, box: Box) -> int:
    return int(np.ptp(screen.patch(box)))


def _recovered(screen: Screen, box: Box) -> Colour:
    """The colour before compression: a stock colour, if one is within the noise."""
    corner = min(box.height, box.width) / 3
    inside = screen.colours(Box(box.x1 + corner, box.y1 + 2, box.x2 - corner, box.y2 - 2))
    pixels = (
        inside[:: len(inside) // 60 + 1, :: inside.shape[1] // 200 + 1].reshape(-1, 3) @ _TO_YCC
    )
    light = pixels[:, 0]
    level = np.median(light)
    for reach in (12, 6, 4):  # Closes in on the ground, past the label and its ringing.
        near = np.abs(light - level) <= max(reach, np.abs(light - level).min())
        level = light[near].mean()
    measured = np.array([level, *np.median(pixels[near, 1:], axis=0)])
    noise = _COLOUR_NOISE if np.hypot(*measured[1:]) > 12 else _GREY_NOISE
    distances = np.linalg.norm((_stock() @ _TO_YCC - measured) / noise, axis=1)
    rgb = (
        _stock()[distances.argmin()] if distances.min() <= 1 else measured @ np.linalg.inv(_TO_YCC)
    )
    red, green, blue = (int(channel) for channel in np.clip(np.round(rgb), 0, 255))
    return red, green, blue


@cache
def _stock() -> NDArray[np.uint8]:
    return np.frombuffer(bytes.fromhex("".join(STOCK_COLOURS)), np.uint8).reshape(-1, 3)
