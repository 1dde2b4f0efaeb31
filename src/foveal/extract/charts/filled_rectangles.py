"""Finds filled rectangles, which may be the bars of a chart that has no axis."""

from typing import NamedTuple

import cv2
import numpy as np

from foveal.extract.charts.canvas import Canvas, morph
from foveal.extract.charts.palette import (
    GROUND,
    Indexes,
    commonest,
    ground_of,
    index_colours,
    palette_of,
)
from foveal.geometry import enclosing, grown, intersection, moved, sized
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.colour import Colour
from foveal.schema.base import Box

_BOLD = 40
_FEWEST, _MOST_PROBED = 3, 100
_THICKEST = 8
"""A bar, in text heights."""
_PROBES = np.array([(-1, 0), (1, 0), (0, 1)])
"""Left of a number, right of it and under it: where its bar would be."""


class Block(NamedTuple):
    box: Box
    colour: Colour


def around_painted_numbers(canvas: Canvas, small: Pixels, stride: float) -> list[Box]:
    """The areas where several numbers stand on or against bars of bold colour.

    It looks at a few pixels of the `small` copy only, so that most pictures cost nothing.
    """
    numbers = [label for label in canvas.labels if label.number]
    if len(numbers) < _FEWEST:
        return []
    boxes, unit = np.array([label.box for label in numbers]), canvas.unit
    centres, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    steps = np.array([(0.5, 0), (0.75, 0), (1, 0), (0.75, 0.2), (0.75, -0.2)]) * unit
    ground = np.array(commonest(small))
    painted = np.zeros(len(numbers), bool)
    for way in _PROBES:
        offsets = steps[:, :1] * way + steps[:, 1:] * way[::-1]
        spots = ((centres + halves * way)[:, None] + offsets) / stride
        xs, ys = np.clip(spots.astype(int), 0, np.array(small.shape[1::-1]) - 1).transpose(2, 0, 1)
        seen = small[ys, xs].astype(int)
        is_even = np.ptp(seen, axis=1).max(1) < 12
        is_bold = np.abs(seen[:, 0] - ground).max(1) > _BOLD
        for index in np.flatnonzero(is_even & is_bold & ~painted)[:_MOST_PROBED]:
            painted[index] = _is_narrow(
                small, xs[index, 0], ys[index, 0], _THICKEST * unit / stride
            )
    areas: list[tuple[Box, set[str]]] = []
    for label in (label for label, flag in zip(numbers, painted, strict=True) if flag):
        box, texts = grown(label.box, 6 * unit), {label.text}
        for other in [area for area in areas if intersection(area[0], box).area]:
            areas.remove(other)
            box, texts = enclosing([box, other[0]]), texts | other[1]
        areas.append((box, texts))
    found = [grown(box, 24 * unit) for box, texts in areas if len(texts) >= _FEWEST]
    return [enclosing(found)] if len(found) > _FEWEST else found


def _is_narrow(small: Pixels, x: int, y: int, widest: float) -> bool:
    """Whether the colour at a spot soon ends on both sides, as a bar's does and a panel's not."""
    reach = int(widest) + 1
    for line, at in ((small[y], x), (small[:, x], y)):
        start = max(at - reach, 0)
        other = np.abs(line[start : at + reach].astype(int) - line[at]).max(1) > 12
        if min(other[: at - start].sum(), other[at - start :].sum()) > 0.08 * reach:
            return True
    return False


def find_blocks(canvas: Canvas, area: Box) -> list[Block]:
    area = canvas.fit(area)
    pixels = canvas.crop(area)
    palette = palette_of(pixels, ground_of(pixels), round(0.15 * canvas.unit**2))
    colours = index_colours(pixels, palette)
    for label in canvas.within(area):
        if label.number:
            _paint_over(colours[window(label.box, area)])
    found = []
    for index, colour in enumerate(palette[1:], 1):
        canvas.scene.checkpoint()
        own = morph(colours == index, cv2.MORPH_OPEN, 3, 3)
        for outline in cv2.findContours(own, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            if max(width, height) < 0.5 * canvas.unit:
                continue
            inner = (width - 1) * (height - 1)
            is_square = cv2.contourArea(cv2.convexHull(outline)) > 0.9 * inner
            if is_square and own[y : y + height, x : x + width].mean() > 0.55:
                found.append(Block(moved(sized(x, y, width, height), *area[:2]), colour))
    return found


def _paint_over(patch: Indexes) -> None:
    """A number may cut a short bar in two. Where its box has one colour at both ends, fill in."""
    for view in (patch, patch.T) if patch.size else ():
        agreed = (view[0] == view[-1]) & (view[0] > GROUND)
        view[:, agreed] = view[0, agreed]
