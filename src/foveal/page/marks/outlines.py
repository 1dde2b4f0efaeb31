"""Tells a box or a ring that was drawn over a page from a border that belongs to it."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from foveal.geometry import covered, grown, intersection
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.background import colour_contrast, median_colour
from foveal.imaging.colour import Colour, as_colour, colour_distance
from foveal.imaging.components import Contour, bounding_box
from foveal.page.marks.hues import INK_CHROMA, hue_of
from foveal.schema.base import Box

# In line heights.
_SMALLEST, _SMALLEST_EMPTY, _THINNEST, _THICKEST = 0.9, 1.3, 0.085, 0.6
_THINNEST_PIXELS = 2
_SAME_PEN, _SAME_PAPER = 45, 14
_REDDISH = "red", "pink", "purple"
_CUTS = 0.35, 0.5, 0.65
"""Where each side is cut across, in shares of its length."""


class _Section(NamedTuple):
    """A cut across a stroke."""

    inside: Colour
    pen: Colour
    outside: Colour
    width: int


def is_outline(pixels: Pixels, hole: Contour, unit: float, texts: Sequence[Box]) -> bool:
    """Return whether a hole is that of an even, heavy stroke with the page on both its sides."""
    box, hull = bounding_box(hole), cv2.convexHull(hole)
    side = min(box.width, box.height) / unit
    if side < _SMALLEST or cv2.contourArea(hull) < 0.65 * box.area:
        return False
    sections = list(_cross_sections(pixels, hull, box, unit))
    if not sections:
        return False
    pen = median_colour(np.array([one.pen for one in sections], np.uint8))
    even = [one for one in sections if colour_distance(one.pen, pen) < _SAME_PEN]
    # A node or an alert has a fill of its own, and a chart's ring is thick.
    over_page = [one for one in even if colour_distance(one.inside, one.outside) < _SAME_PAPER]
    if len(even) < 3 * len(_CUTS) or len(over_page) < 0.4 * len(even):
        return False
    width = median(one.width for one in even)
    if not max(_THINNEST * unit, _THINNEST_PIXELS) <= width <= _THICKEST * unit:
        return False
    held = [text for text in texts if covered(text, box) > 0.5 or covered(box, text) > 0.5]
    if len(held) == 1:
        return not _is_button(pixels, box, pen, held[0])
    return bool(held) or (side > _SMALLEST_EMPTY and hue_of(pen, INK_CHROMA) in _REDDISH)


def _is_button(pixels: Pixels, box: Box, pen: Colour, text: Box) -> bool:
    """Return whether the label has the outline's colour, as that of a button or a letter has."""
    inside = pixels[window(intersection(text, grown(box, -0.2 * text.height)))]
    inked = (colour_contrast(inside, pen) < _SAME_PEN).sum() if inside.size else 0
    return text.height > box.height * 1.5 or bool(inked > 0.04 * min(text.area, box.area))


def _cross_sections(pixels: Pixels, hull: Contour, box: Box, unit: float) -> Iterator[_Section]:
    corner = np.array([box.x1, box.y1], np.int32)
    shape = np.zeros((int(box.height), int(box.width)), np.uint8)
    cv2.fillConvexPoly(shape, hull - corner, 1)
    inwards = int(0.15 * unit) + 3
    steps = np.arange(-inwards, int(_THICKEST * unit) + 5)[:, None]
    limits = pixels.shape[1] - 1, pixels.shape[0] - 1
    for share in _CUTS:
        x, y = int(share * box.width), int(share * box.height)
        rows, columns = np.flatnonzero(shape[:, x]), np.flatnonzero(shape[y])
        starts = (x, rows[0]), (x, rows[-1]), (columns[0], y), (columns[-1], y)
        for start, direction in zip(starts, ((0, -1), (0, 1), (-1, 0), (1, 0)), strict=True):
            xs, ys = (corner + start + steps * direction).clip(0, limits).T
            if section := _section(pixels[ys, xs], inwards):
                yield section


def _section(colours: Pixels, at: int) -> _Section | None:
    """Measure the stroke near the index `at` in a row of colours, unless it fills the row."""
    chroma = np.ptp(colours, axis=1)
    peak = at - 1 + int(chroma[at - 1 : at + 4].argmax())
    is_page = np.abs(colours.astype(int) - colours[peak]).max(1) > 0.45 * chroma[peak]
    before, after = np.flatnonzero(is_page[:peak]), peak + np.flatnonzero(is_page[peak:])
    if not len(before) or not len(after):
        return None
    inside, outside = colours[max(before[-1] - 2, 0)], colours[min(after[0] + 2, len(colours) - 1)]
    width = int(after[0] - before[-1] - 1)
    return _Section(as_colour(inside), as_colour(colours[peak]), as_colour(outside), width)
