"""The colours of controls and of their words."""

import numpy as np

from foveal.extract.controls.screen import Screen, middle
from foveal.geometry import grown
from foveal.imaging.colour import Colour, as_colour, chroma, hex_of
from foveal.schema.base import Box

_GREY = 26  # The widest spread between the channels.
_TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]]).T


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
    """Estimate the fill under JPEG noise, in YCbCr, where the label's ringing is easy to avoid."""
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
    return as_colour(np.clip(measured @ np.linalg.inv(_TO_YCC), 0, 255))
