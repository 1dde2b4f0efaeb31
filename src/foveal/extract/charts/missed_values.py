"""Reads the values on bars that OCR missed, at the place where the other bars have theirs."""

from collections.abc import Callable, Sequence

import numpy as np

from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.geometry import moved
from foveal.schema.base import Box

_MIN_KNOWN, _MAX_MISSED = 2, 16
_ANCHORS: list[Callable[[Box], float]] = [
    lambda bar: bar.y1,
    lambda bar: bar.y2,
    lambda bar: bar.centre[1],
]


def read_missed_values(
    canvas: Canvas, known: Sequence[tuple[Box, ChartLabel]], bars: Sequence[Box]
) -> list[ChartLabel]:
    """Return what is written at each of the `bars`, given other bars with their labels."""
    if len(known) < max(_MIN_KNOWN, len(bars) / 2) or not bars:
        return []
    anchor = min(_ANCHORS, key=lambda at: np.std([label.y - at(bar) for bar, label in known]))
    places = np.array([moved(label.box, -bar.centre[0], -anchor(bar)) for bar, label in known])
    # As large as the larger ones, since it may have more digits.
    low, high = np.percentile(places, [20, 80], axis=0).tolist()
    place = Box(*low[:2], *high[2:])
    drawn = canvas.orient(place)
    is_upright = drawn.height > 1.3 * drawn.width and len(known[0][1].text) > 1
    read = canvas.reread_upwards if is_upright else canvas.reread
    return [read(moved(place, bar.centre[0], anchor(bar))) for bar in bars[:_MAX_MISSED]]
