"""The few colours that a chart is painted in."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.charts.canvas import Floats, morph
from foveal.imaging.arrays import Pixels, border_pixels, channel_max
from foveal.imaging.colour import Colour, colour_distance

Indexes = NDArray[np.int8]

GROUND, UNKNOWN = 0, -1
_FLAT = 10
_SAME, _ALIKE, _KIN = 12, 26, 44
_MOST_COLOURS = 40
_LEVELS = np.arange(32) * 8 + 4


def as_colour(values: Floats | Pixels) -> Colour:
    red, green, blue = (round(float(value)) for value in values)
    return red, green, blue


def contrast(pixels: Pixels, colour: Colour) -> Pixels:
    """How far each pixel is from `colour`, in the channel that differs most."""
    return channel_max(np.asarray(cv2.absdiff(pixels, np.array([*colour, 0], np.float64))))


def bins(pixels: Pixels) -> NDArray[np.uint16]:
    coarse = (pixels >> 3).astype(np.uint16)
    return np.asarray(coarse[..., 0] << 10 | coarse[..., 1] << 5 | coarse[..., 2])


def commonest(pixels: Pixels) -> Colour:
    listed = pixels.reshape(-1, 3)
    listed = listed[:: len(listed) // 4000 * 2 + 1]
    keys = bins(listed)
    return as_colour(listed[keys == np.bincount(keys).argmax()].mean(0))


def ground_of(pixels: Pixels, page: Colour | None = None) -> Colour:
    """The colour that reaches most rows and columns and is most like the `page` around it.

    Bars may well cover more pixels.
    """
    sample = np.ascontiguousarray(pixels[::3, ::3])
    rim = commonest(border_pixels(sample))

    def merit(colour: Colour) -> float:
        near = contrast(sample, colour) <= _SAME
        reach = (near.mean(0) > 0.04).mean() + (near.mean(1) > 0.04).mean() + near.mean() / 2
        return float(reach - 0.7 * (colour_distance(colour, page or rim) > _KIN))

    first = commonest(sample)
    rest = sample[contrast(sample, first) > _SAME]
    return max([first, commonest(rest) if len(rest) else first, rim], key=merit)


def ink_of(pixels: Pixels) -> Colour:
    """The colour of the text in a label's box."""
    strength = contrast(pixels, commonest(pixels))
    return as_colour(pixels[strength >= 0.75 * strength.max()].mean(0))


def palette_of(pixels: Pixels, ground: Colour, least: int = 12) -> list[Colour]:
    """The ground, then each colour that fills at least `least` pixels away from any edge."""
    flat = channel_max(morph(pixels, cv2.MORPH_GRADIENT, 3, 3)) <= _FLAT
    listed = pixels[flat & (contrast(pixels, ground) > _SAME)]
    stride = len(listed) // 60_000 + 1
    listed = listed[::stride]
    keys = bins(listed)
    counts = np.bincount(keys)
    found = {ground: 0}
    for key in np.argsort(-counts, kind="stable")[: 3 * _MOST_COLOURS]:
        if counts[key] * stride < least or len(found) > _MOST_COLOURS:
            break
        colour = as_colour(listed[keys == key].mean(0))
        # Compression scatters a few pixels around each true colour.
        if all(
            colour_distance(colour, known) > (_ALIKE if counts[key] < 0.1 * count else _SAME)
            for known, count in found.items()
        ):
            found[colour] = int(counts[key])
    return list(found)


def index_colours(pixels: Pixels, palette: list[Colour]) -> Indexes:
    """Each pixel's place in the palette, or UNKNOWN."""
    keys = bins(pixels)
    used = np.flatnonzero(np.bincount(keys.ravel()))
    shades = _LEVELS[np.stack([used >> 10, used >> 5 & 31, used & 31], 1)]
    gaps = np.linalg.norm(shades[:, None] - np.array(palette), axis=2)
    table = np.zeros(1 << 15, np.int8)
    table[used] = np.where(gaps.min(1) <= 1.3 * _KIN, gaps.argmin(1), UNKNOWN)
    return table[keys]


def is_kin(one: Colour, other: Colour) -> bool:
    return colour_distance(one, other) <= _KIN
