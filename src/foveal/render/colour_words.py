"""Gives a measured colour the one word that most people would use for it."""

import colorsys

from foveal.imaging.colour import as_colour, chroma

# The hue, in degrees, at which each name ends.
_HUES = {
    14: "red", 42: "orange", 68: "yellow", 165: "green", 186: "teal", 252: "blue", 300: "purple",
    340: "pink", 360: "red",
}  # fmt: skip
_LEAST_CHROMA = 28
_DARK, _LIGHT = 0.25, 0.78


def hue_word(colour: str | None) -> str | None:
    """Return the name of `#rrggbb`, such as "light blue". Black, grey and white give None."""
    if not colour:
        return None
    channels = as_colour(bytes.fromhex(colour.removeprefix("#")))
    if chroma(channels) < _LEAST_CHROMA:
        return None
    hue, lightness, _ = colorsys.rgb_to_hls(*(channel / 255 for channel in channels))
    name = next(name for end, name in _HUES.items() if hue * 360 <= end)
    return f"dark {name}" if lightness < _DARK else f"light {name}" if lightness > _LIGHT else name
