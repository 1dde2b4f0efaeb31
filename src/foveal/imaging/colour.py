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


def colour_of(code: str) -> Colour:
    """Return the colour that `#rrggbb` names."""
    return as_colour(bytes.fromhex(code.removeprefix("#")))


def contrast_ratio(one: Colour, other: Colour) -> float:
    """Return the contrast ratio as WCAG 2 defines it, from 1 to 21."""
    darker, lighter = sorted(map(_relative_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _relative_luminance(colour: Colour) -> float:
    red, green, blue = (
        share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4
        for share in (level / 255 for level in colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
