"""Arithmetic on single colours."""

Colour = tuple[int, int, int]


def apart(one: Colour, other: Colour) -> int:
    """The largest difference in any channel."""
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def chroma(colour: Colour) -> int:
    """0 for a grey, and 255 for a pure hue."""
    return max(colour) - min(colour)


def hex_of(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)
