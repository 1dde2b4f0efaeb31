"""Names the hue of ink and of fills."""

import colorsys
from functools import lru_cache
from typing import Literal

from foveal.imaging.colour import Colour, chroma

Hue = Literal["red", "yellow", "green", "teal", "blue", "purple", "pink"]
Signal = Literal["red", "yellow", "green"]
SIGNALS: tuple[Signal, ...] = ("red", "yellow", "green")
"""The hues that stand for bad, doubtful and good."""

# The degree at which each ends. Amber and orange warn as yellow does.
_HUES: tuple[tuple[int, Hue], ...] = (
    (17, "red"), (66, "yellow"), (166, "green"), (192, "teal"), (255, "blue"), (300, "purple"),
    (338, "pink"),
)  # fmt: skip
INK_CHROMA, FILL_CHROMA = 52, 12
"""The least chroma that counts as colour. An area shows a far fainter tint than a stroke does."""


@lru_cache(maxsize=4096)
def hue_of(colour: Colour, least_chroma: int) -> Hue | None:
    """Return the name of a colour's hue, or None if it is too grey."""
    if chroma(colour) < least_chroma:
        return None
    degrees = 360 * colorsys.rgb_to_hsv(*colour)[0]
    return next((name for end, name in _HUES if degrees < end), "red")


def tint_of(fill: Colour, base: Colour, least_chroma: int = FILL_CHROMA) -> Hue | None:
    """Return the hue that was laid over `base` to give `fill`."""
    red, green, blue = (255 + own - other for own, other in zip(fill, base, strict=True))
    return hue_of((red, green, blue), least_chroma)
