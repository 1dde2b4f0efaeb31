"""The colours of controls and of their words."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from foveal.evidence import Box
from foveal.geometry import grown
from foveal.readers.pixels.controls.palettes import STOCK_COLOURS
from foveal.readers.pixels.controls.screen import Pixels, Screen, middle

Colour = tuple[int, int, int]

_GREY = 26  # The widest spread between the channels.
_TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]]).T
# How far JPEG moves brightness and the two axes of colour.
_GREY_NOISE = (1.5, 2.0, 2.0)
_COLOUR_NOISE = (2.0, 4.5, 4.5)


def ground_of(screen: Screen, box: Box) -> Colour:
    """The commonest colour inside the box's border."""
    inside = _inside(screen, box)
    pixels = inside[:: len(inside) // 14 + 1, :: inside.shape[1] // 30 + 1].reshape(-1, 3)
    if screen.lossy:
        return middle(pixels[:, 0]), middle(pixels[:, 1]), middle(pixels[:, 2])
    packed, counts = np.unique(pixels @ (1 << 16, 1 << 8, 1), return_counts=True)
    red, green, blue = int(packed[counts.argmax()]).to_bytes(3)
    return red, green, blue


def fill_of(screen: Screen, box: Box) -> str:
    colour = _recovered(_inside(screen, box)) if screen.lossy else ground_of(screen, box)
    return "#" + bytes(colour).hex()


def is_grey(colour: Colour) -> bool:
    return max(colour) - min(colour) <= _GREY


def ink_contrast(screen: Screen, box: Box) -> int:
    return int(np.ptp(screen.patch(box)))


def _inside(screen: Screen, box: Box) -> Pixels:
    return screen.colours(grown(box, -min(0.14 * min(box.width, box.height), 5)))


def _recovered(inside: Pixels) -> Colour:
    """The colour before compression: a stock colour, if one is within the noise."""
    pixels = (
        inside[:: len(inside) // 60 + 1, :: inside.shape[1] // 200 + 1].reshape(-1, 3) @ _TO_YCC
    )
    light = pixels[:, 0]
    level = np.median(light)
    for reach in (12, 6, 4):
        near = np.abs(light - level) <= max(reach, np.abs(light - level).min())
        level = light[near].mean()
    tint = np.median(pixels[near, 1:], axis=0)
    noise = _GREY_NOISE
    if np.hypot(*tint) > 12:
        # JPEG smears the label's white or black over the fill, but keeps the mean of the two.
        ink = 255 if light.mean() > level else 0
        label_share = min((light.mean() - level) / (ink - level or 1), 0.4)
        tint, noise = pixels[:, 1:].mean(0) / (1 - label_share), _COLOUR_NOISE
    measured = np.array([level, *tint])
    distances = np.linalg.norm((_stock() @ _TO_YCC - measured) / noise, axis=1)
    rgb = (
        _stock()[distances.argmin()] if distances.min() <= 1 else measured @ np.linalg.inv(_TO_YCC)
    )
    red, green, blue = (int(channel) for channel in np.clip(np.round(rgb), 0, 255))
    return red, green, blue


@cache
def _stock() -> NDArray[np.uint8]:
    return np.frombuffer(bytes.fromhex("".join(STOCK_COLOURS)), np.uint8).reshape(-1, 3)
