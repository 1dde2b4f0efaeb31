"""Reads lengths as SVG, CSS and OpenDocument write them."""

import re

_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*([a-z]*)\s*")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 9.6 / 2.54}


def length(text: str | None) -> float:
    """Return a length in pixels, or 0 if it is absent or depends on what is around it."""
    found = _LENGTH.fullmatch(text or "")
    return float(found[1]) * _PIXELS.get(found[2], 0) if found else 0.0
