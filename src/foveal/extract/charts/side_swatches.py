"""Finds a legend by its series' colours, on either side of the names that OCR read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.extract.charts.legend import LegendEntry, is_in_list, without_bullet
from foveal.geometry import distance
from foveal.imaging.arrays import runs
from foveal.imaging.colour import Colour
from foveal.schema.base import Box

_MAX_LABELS, _REACH = 40, 6
"""How many labels are tried, and within how many text heights of the plot."""
_SAME_COLOUR = 30
_MIN_LENGTH, _MAX_LENGTH, _MAX_GAP = 0.25, 4.5, 1.3
"""Of a swatch, and from it to its name, in heights of the name."""


def entries_beside_names(
    canvas: Canvas, plot: Box, colours: Sequence[Colour], side: int
) -> list[LegendEntry]:
    """Return the longest list of names with like swatches on their left, or right if `side` is 1.

    A name may look like a value, such as "7B", since the colours vouch for it.
    """
    away = {
        label: distance(plot, label.x, label.y) - label.box.width / 2
        for label in canvas.labels
        if label.box.height < 2.2 * canvas.em and any(map(str.isalpha, label.text))
    }
    near = sorted((n for n in away if away[n] < _REACH * canvas.em), key=away.__getitem__)
    found = [one for n in near[:_MAX_LABELS] for one in _entry(canvas, n, colours, side)]
    lists = []
    for first in found:
        alike = [one for one in found if _is_alike(first.swatch, one.swatch, side)]
        listed = {one.colour: one for one in reversed(alike) if is_in_list(one, alike)}
        # Like labels beside the marks of one series repeat its colour.
        if len(listed) > 0.7 * len(alike):
            lists.append(list(listed.values()))
    return max(lists, key=len, default=[])


def _is_alike(one: Box, other: Box, side: int) -> bool:
    """Return whether two swatches have one length, and share a row or a column."""
    # Along a row, the swatch right of a name is the next name's.
    is_in_row = side < 0 and abs(one.centre[1] - other.centre[1]) <= 3
    return (is_in_row or abs(one.x1 - other.x1) <= 2) and abs(one.width - other.width) <= 3


def _entry(
    canvas: Canvas, label: ChartLabel, colours: Sequence[Colour], side: int
) -> Iterator[LegendEntry]:
    """Yield the label as an entry, if a small patch of one of the colours is next to it."""
    height, edge = label.box.height, label.box.x2 if side > 0 else label.box.x1
    left, right = sorted((edge, edge + side * (_MAX_GAP + _MAX_LENGTH) * height))
    strip = canvas.clip(Box(left, label.y - 0.6 * height, right, label.y + 0.6 * height))
    pixels = canvas.crop(strip)[:, ::side].astype(np.int16)
    middle = pixels[len(pixels) // 3 : len(pixels) - len(pixels) // 3]
    misses = np.abs(middle[:, :, None] - np.array(colours)).max(3).min(0)
    owners = np.where(misses.min(1) <= _SAME_COLOUR, misses.argmin(1), -1)
    patches = [
        (start, stop, index)
        for index in set(owners.tolist()) - {-1}
        for start, stop in runs(owners == index)
        if stop - start >= _MIN_LENGTH * height
    ]
    for start, stop, index in sorted(patches)[:1]:
        rims = np.abs(pixels[[0, -1], start:stop] - colours[index]).max(2) <= _SAME_COLOUR / 2
        if start < _MAX_GAP * height and stop < len(owners) and rims.mean() < 0.3:
            x1, x2 = sorted(edge + side * at for at in (start, stop))
            name = replace(label, text=without_bullet(label.text))
            yield LegendEntry(
                name, colours[index], colours[index], label.box._replace(x1=x1, x2=x2)
            )
