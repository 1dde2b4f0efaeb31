"""Estimates a plot's background, and quantises it to the few colours that it is painted in."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels, border_pixels, channel_max, morph
from foveal.imaging.background import colour_bins, colour_contrast, dominant_colour
from foveal.imaging.colour import Colour, as_colour, chroma, colour_distance

PaletteIndexes = NDArray[np.int8]

BACKGROUND, UNKNOWN = 0, -1
_FLAT = 10
_SAME, _ALIKE, _SIMILAR = 12, 26, 44
_MAX_COLOURS = 40
_MIN_BARE = 0.04
"""If the page shows through this share of a plot, the plot has no tint of its own."""
_LEVELS = np.arange(32) * 8 + 4


def plot_background(pixels: Pixels, page: Colour | None = None) -> Colour:
    """Return the colour that reaches most rows and columns and is most like the `page`.

    The dominant colour would not do, since bars may cover more pixels.
    """
    sample = np.ascontiguousarray(pixels[::3, ::3])
    # The far end may be a legend that stands on the page.
    middle = np.ascontiguousarray(sample[:, sample.shape[1] // 10 : 2 * sample.shape[1] // 3 + 1])
    if page and morph(colour_contrast(middle, page) <= 4, cv2.MORPH_ERODE, 3, 3).mean() > _MIN_BARE:
        return page
    border = dominant_colour(border_pixels(sample))

    def score(colour: Colour) -> float:
        near = colour_contrast(sample, colour) <= _SAME
        reach = (near.mean(0) > 0.04).mean() + (near.mean(1) > 0.04).mean() + near.mean() / 2
        return float(reach - 0.7 * (colour_distance(colour, page or border) > _SIMILAR))

    first = dominant_colour(sample)
    rest = sample[colour_contrast(sample, first) > _SAME]
    return max([first, dominant_colour(rest) if len(rest) else first, border], key=score)


def text_colour(pixels: Pixels) -> Colour:
    """Return the colour of the text in a label's box."""
    contrast = colour_contrast(pixels, dominant_colour(pixels))
    return as_colour(pixels[contrast >= 0.75 * contrast.max()].mean(0))


def palette_of(pixels: Pixels, background: Colour, min_pixels: int = 12) -> list[Colour]:
    """Return the background, then each colour that fills `min_pixels` away from any edge."""
    flat = channel_max(morph(pixels, cv2.MORPH_GRADIENT, 3, 3)) <= _FLAT
    listed = pixels[flat & (colour_contrast(pixels, background) > _SAME)]
    stride = len(listed) // 60_000 + 1
    listed = listed[::stride]
    keys = colour_bins(listed)
    counts = np.bincount(keys)
    found = {background: 0}
    for key in np.argsort(-counts, kind="stable")[: 3 * _MAX_COLOURS]:
        if counts[key] * stride < min_pixels or len(found) > _MAX_COLOURS:
            break
        colour = as_colour(listed[keys == key].mean(0))
        # Compression scatters a few pixels around each true colour.
        if all(
            colour_distance(colour, known) > (_ALIKE if counts[key] < 0.1 * count else _SAME)
            for known, count in found.items()
        ):
            found[colour] = int(counts[key])
    return list(found)


def quantise(pixels: Pixels, palette: list[Colour]) -> PaletteIndexes:
    """Return each pixel's index in the palette, or UNKNOWN."""
    keys = colour_bins(pixels)
    used = np.flatnonzero(np.bincount(keys.ravel()))
    shades = _LEVELS[np.stack([used >> 10, used >> 5 & 31, used & 31], 1)]
    gaps = np.linalg.norm(shades[:, None] - np.array(palette), axis=2)
    table = np.zeros(1 << 15, np.int8)
    table[used] = np.where(gaps.min(1) <= 1.3 * _SIMILAR, gaps.argmin(1), UNKNOWN)
    return table[keys]


def blend_of(mixed: Colour, colour: Colour, background: Colour) -> tuple[float, float]:
    """Return the opacity at which `colour` on `background` is nearest `mixed`, and how near."""
    full, seen = np.subtract(colour, background), np.subtract(mixed, background)
    opacity = float(np.clip(seen @ full / max(full @ full, 1), 0, 1))
    return opacity, float(np.linalg.norm(seen - opacity * full))


def hue_distance(one: Colour, other: Colour) -> float:
    """Return a distance from 0 to 1 that ignores lightness, as thin letters look paler."""
    return max(
        abs((a - min(one)) / max(chroma(one), 1) - (b - min(other)) / max(chroma(other), 1))
        for a, b in zip(one, other, strict=True)
    )


def is_same_hue(one: Colour, other: Colour) -> bool:
    """Return whether both have a clear hue, and it is about the same."""
    return min(chroma(one), chroma(other)) > _SIMILAR and hue_distance(one, other) < 0.2


def is_similar(one: Colour, other: Colour) -> bool:
    """Return whether two colours may be the same one, compressed or blended."""
    return colour_distance(one, other) <= _SIMILAR
