"""Gives a measured colour the one word that most people would use for it."""

import colorsys

from foveal.imaging.colour import as_colour, chroma

# The hue, in degrees, at which each name ends.
_HUES = {
    14: "red", 42: "orange", 68: "yellow", 165: "green", 186: "teal", 252: "blue", 300: "purple",
    340: "pink", 360: "red",
}  # fmt: skip
_GREYS = "black", "grey", "white"
_LEAST_CHROMA = 28
_DARK, _LIGHT, _WHITE = 0.25, 0.78, 0.9


def colour_word(colour: str) -> str:
    """Return the name of `#rrggbb`, such as "light blue"."""
    channels = as_colour(bytes.fromhex(colour.removeprefix("#")))
    hue, lightness, _ = colorsys.rgb_to_hls(*(channel / 255 for channel in channels))
    if chroma(channels) < _LEAST_CHROMA:
        return _GREYS[(lightness > _DARK) + (lightness > _WHITE)]
    name = next(name for end, name in _HUES.items() if hue * 360 <= end)
    return f"dark {name}" if lightness < _DARK else f"light {name}" if lightness > _LIGHT else name


def hue_word(colour: str | None) -> str | None:
    """Return the name of a colour that stands out. Black, grey and white give None."""
    return word if colour and (word := colour_word(colour)) not in _GREYS else None
