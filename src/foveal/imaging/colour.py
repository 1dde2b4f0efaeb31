"""Arithmetic on single colours."""

from collections.abc import Iterable
from typing import SupportsFloat

Colour = tuple[int, int, int]


def as_colour(channels: Iterable[SupportsFloat]) -> Colour:
    """Round three channel values to a colour."""
    red, green, blue = (round(float(value)) for value in channels)
    return red, green, blue


def colour_distance(one: Colour, other: Colour) -> int:
    """Return the largest difference in any channel."""
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def chroma(colour: Colour) -> int:
    """Return the spread between the channels: 0 for a grey, and 255 for a pure hue."""
    return max(colour) - min(colour)


def hex_of(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)
