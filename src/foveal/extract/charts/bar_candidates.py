"""Proposes regions and rectangles that may be the bars of a chart without an axis."""

from typing import NamedTuple

import numpy as np

from foveal.extract.charts.canvas import Canvas
from foveal.extract.charts.palette import (
    BACKGROUND,
    PaletteIndexes,
    palette_of,
    plot_background,
    quantise,
)
from foveal.geometry import enclosing, grown, intersection, moved
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.background import dominant_colour
from foveal.imaging.colour import Colour
from foveal.imaging.rectangles import find_filled_rectangles
from foveal.schema.base import Box

_MIN_CONTRAST = 40
_MIN_NUMBERS, _MAX_PROBED = 3, 100
_MIN_ON_BARS = 0.3
_MAX_BAR_WIDTH = 8
"""In text heights."""
_PROBES = np.array([(-1, 0), (1, 0), (0, 1)])
"""Left of a number, right of it and under it: where its bar would be."""


class FilledRectangle(NamedTuple):
    """A rectangle of one colour."""

    box: Box
    colour: Colour


def propose_bar_regions(canvas: Canvas, thumbnail: Pixels, stride: float) -> list[Box]:
    """Return the areas where several numbers stand on or against bars of strong colour.

    It samples only a few pixels of the thumbnail, so that most pictures cost nothing.
    """
    numbers = [label for label in canvas.labels if label.number]
    if len(numbers) < _MIN_NUMBERS:
        return []
    boxes, em = np.array([label.box for label in numbers]), canvas.em
    centres, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    steps = np.array([(0.5, 0), (0.75, 0), (1, 0), (0.75, 0.2), (0.75, -0.2)]) * em
    background = np.array(dominant_colour(thumbnail))
    on_bar, last = np.zeros(len(numbers), bool), np.array(thumbnail.shape[1::-1]) - 1
    for direction in _PROBES:
        offsets = steps[:, :1] * direction + steps[:, 1:] * direction[::-1]
        points = ((centres + halves * direction)[:, None] + offsets) / stride
        xs, ys = np.clip(points.astype(int), 0, last).transpose(2, 0, 1)
        samples = thumbnail[ys, xs].astype(int)
        is_even = np.ptp(samples, axis=1).max(1) < 12
        is_bold = np.abs(samples[:, 0] - background).max(1) > _MIN_CONTRAST
        for index in np.flatnonzero(is_even & is_bold & ~on_bar)[:_MAX_PROBED]:
            on_bar[index] = _is_narrow(
                thumbnail, xs[index, 0], ys[index, 0], _MAX_BAR_WIDTH * em / stride
            )
    areas: list[tuple[Box, set[str]]] = []
    for label in (label for label, flag in zip(numbers, on_bar, strict=True) if flag):
        box, texts = grown(label.box, 12 * em), {label.text}
        for other in [area for area in areas if intersection(area[0], box).area]:
            areas.remove(other)
            box, texts = enclosing([box, other[0]]), texts | other[1]
        areas.append((box, texts))
    # Where most numbers have no bar, the colour is that of a table's cells.
    found = [
        grown(box, 18 * em)
        for box, texts in areas
        if len(texts) >= _MIN_NUMBERS
        if on_bar[((centres > box[:2]) & (centres < box[2:])).all(1)].mean() > _MIN_ON_BARS
    ]
    return [enclosing(found)] if len(found) > _MIN_NUMBERS else found


def _is_narrow(thumbnail: Pixels, x: int, y: int, widest: float) -> bool:
    """Return whether the colour at a point soon ends on both sides, as a bar's does."""
    reach = int(widest) + 1
    for line, at in ((thumbnail[y], x), (thumbnail[:, x], y)):
        start = max(at - reach, 0)
        other = np.abs(line[start : at + reach].astype(int) - line[at]).max(1) > 12
        if min(other[: at - start].sum(), other[at - start :].sum()) > 0.08 * reach:
            return True
    return False


def find_bar_candidates(canvas: Canvas, area: Box) -> list[FilledRectangle]:
    """Return the filled rectangles of each colour in `area`."""
    area = canvas.clip(area)
    pixels = canvas.crop(area)
    palette = palette_of(pixels, plot_background(pixels), round(0.15 * canvas.em**2))
    colours = quantise(pixels, palette)
    for label in canvas.within(area):
        if label.number:
            _inpaint(colours[window(label.box, area)])
    found = []
    for index, colour in enumerate(palette[1:], 1):
        canvas.scene.checkpoint()
        boxes = find_filled_rectangles(colours == index, 0.5 * canvas.em)
        found += [FilledRectangle(moved(box, *area[:2]), colour) for box in boxes]
    return found


def _inpaint(patch: PaletteIndexes) -> None:
    """Fill in a number's box where both its ends have one colour, as it may cut a bar in two."""
    for view in (patch, patch.T) if patch.size else ():
        agreed = (view[0] == view[-1]) & (view[0] > BACKGROUND)
        view[:, agreed] = view[0, agreed]
