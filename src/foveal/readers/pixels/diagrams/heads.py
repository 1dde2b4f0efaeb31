"""Tells an arrowhead from the plain end of a line."""

from itertools import product

import numpy as np

from foveal.readers.pixels.diagrams.shapes import Mask
from foveal.readers.pixels.diagrams.sheet import Points, sample

_LENGTHS = (7, 9, 11.5, 14, 17, 21, 26)
_SPREADS = (0.27, 0.37, 0.5, 0.68, 0.95)
"""Half a head's width over its length."""
_NARROWEST = 2.8
_CLEARANCE = 3.0


def _templates() -> Points:
    """For each size and side, as (back from the tip, sideways): 5 points of ink, 5 of paper."""
    sizes = []
    for length, spread in product(_LENGTHS, _SPREADS):
        width = length * spread
        if _NARROWEST <= width <= 14:
            flank = [(length * share, width * share) for share in (0.45, 0.6, 0.75, 0.88, 1)]
            beside = [(back - spread * 2, out + _CLEARANCE) for back, out in flank[::2]]
            behind = [(length + 5, width + 5 * spread), (length + 5, width + 0.5)]
            side = np.array(flank + beside + behind)
            sizes.append([side, side * (1, -1)])
    return np.array(sizes)


_TEMPLATES = _templates()
_SHIFTS = np.array(list(product((-12, -9, -6, -3, 0, 3), (-3, -1.5, 0, 1.5, 3))))
_SWINGS = np.radians([-24, -12, 0, 12, 24])


def head_likeness(ink: Mask, end: Points, heading: float) -> float:
    """From 0 to 1: how well two flanks that open backwards, and then stop, fit a line's end.

    Filled, hollow, notched and open heads all have those. Lines that merely meet go on.
    """
    backwards = heading + np.pi + _SWINGS
    cos, sin = np.cos(backwards), np.sin(backwards)
    turns = np.array([[cos, sin], [-sin, cos]]).transpose(2, 0, 1)
    flat = (_SHIFTS[:, None] + _TEMPLATES.reshape(1, -1, 2)).reshape(-1, 2)
    inked = sample(ink, flat @ turns + end).reshape(-1, 2, 10)
    flanks = inked[..., :5].sum(2).min(1) / 5
    beside = 1 - inked[..., 5:8].sum(2) / 3
    behind = 1 - inked[..., 8:].sum(2) / 2
    clear = beside * 0.4 + behind * 0.6
    # Another line often runs close by one side of a head.
    fit = flanks**2 * inked[..., 4].min(1) * (0.65 * clear.max(1) + 0.35 * clear.min(1)) ** 2
    return float(np.sort(fit)[-3:].mean())
