"""The colours of controls."""

import numpy as np

from foveal.evidence import Box
from foveal.geometry import grown
from foveal.readers.pixels.controls.screen import Screen, contrast

Colour = tuple[int, int, int]

_GREY = 26  # The widest spread between the channels.


def ground_of(screen: Screen, box: Box) -> Colour:
    """The commonest colour inside the box's border."""
    inside = screen.colours(grown(box, -min(0.12 * min(box.width, box.height), 4)))
    if not inside.size:
        return 0, 0, 0
    pixels = inside[:: len(inside) // 40 + 1, :: inside.shape[1] // 80 + 1].reshape(-1, 3)
    if screen.lossy:
        near = np.abs(pixels - np.median(pixels, axis=0)).max(1)
        red, green, blue = pixels[near <= max(np.median(near), 6)].mean(0).round()
        return int(red), int(green), int(blue)
    packed, counts = np.unique(pixels @ (1 << 16, 1 << 8, 1), return_counts=True)
    red, green, blue = int(packed[counts.argmax()]).to_bytes(3)
    return red, green, blue


def ink_colour(screen: Screen, box: Box) -> Colour:
    """The mean colour of the strongest strokes."""
    pixels = screen.colours(grown(box, 1))
    if not pixels.size:
        return 0, 0, 0
    strength = contrast(pixels[..., 1])
    red, green, blue = pixels[strength >= 0.6 * strength.max()].mean(0)
    return int(red), int(green), int(blue)


def ink_contrast(screen: Screen, box: Box) -> int:
    patch = screen.patch(grown(box, 2))
    return int(contrast(patch).max(initial=0))


def is_grey(colour: Colour) -> bool:
    return max(colour) - min(colour) <= _GREY


def fill_of(screen: Screen, box: Box) -> str:
    return "#" + bytes(ground_of(screen, box)).hex()
