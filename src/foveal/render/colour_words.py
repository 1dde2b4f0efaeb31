"""Gives a measured colour the one word that most people would use for it."""

import colorsys
from bisect import bisect_left

from foveal.imaging.colour import as_colour, chroma

HUES = ("red", "orange", "yellow", "green", "teal", "blue", "purple", "pink")
_HUE_ENDS = (14, 42, 68, 165, 186, 252, 300, 340)  # In degrees. After the last, red begins again.
_GREYS = "black", "grey", "white"
_LEAST_CHROMA = 28
_DARK, _LIGHT, _WHITE = 0.25, 0.78, 0.9


def colour_word(colour: str) -> str:
    """Return the name of `#rrggbb`, such as "light blue"."""
    channels = as_colour(bytes.fromhex(colour.removeprefix("#")))
    hue, lightness, _ = colorsys.rgb_to_hls(*(channel / 255 for channel in channels))
    if chroma(channels) < _LEAST_CHROMA:
        return _GREYS[(lightness > _DARK) + (lightness > _WHITE)]
    name = HUES[bisect_left(_HUE_ENDS, hue * 360) % len(HUES)]
    return f"dark {name}" if lightness < _DARK else f"light {name}" if lightness > _LIGHT else name


def hue_word(colour: str | None) -> str | None:
    """Return the name of a colour that stands out. Black, grey and white give None."""
    return word if colour and (word := colour_word(colour)) not in _GREYS else None
