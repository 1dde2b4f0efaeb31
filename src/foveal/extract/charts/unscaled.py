"""Finds curves and bars that have no readable scale, so that their chart can at least be named."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.extract.charts.chart_data import NO_SCALE, ChartData
from foveal.extract.charts.summaries import find_peaks
from foveal.geometry import covered, enclosing, scaled
from foveal.imaging.arrays import Pixels, channel_max, morph, runs, window
from foveal.imaging.background import median_level
from foveal.imaging.components import Contour, bounding_box, find_contours
from foveal.imaging.grouping import grouped
from foveal.schema.base import Box, ChartType

_SEARCHED_PIXELS = 500_000
_MIN_CHROMA, _RULE_CONTRAST = 36, 10
_MIN_WIDTH = 6
"""In text heights."""
_MIN_BARS, _MIN_LABELS, _MAX_CURVES = 5, 4, 24
_MIN_SLOPED = 0.3
"""The share of a curve that is neither level nor upright."""


def find_unscaled(canvas: Canvas) -> Iterator[ChartData]:
    """Yield a chart without values for each coloured curve or row of bars that is surely one."""
    coloured, stride = _coloured(canvas)
    em = canvas.em / stride
    outlines = [(bounding_box(one), one) for one in find_contours(coloured, holes=True)]
    # Holes are outlined the other way round, and so have a positive area.
    shapes = [
        (box, one, area)
        for box, one in outlines
        if box.height > 3 and (area := -cv2.contourArea(one, oriented=True)) > 0
    ]
    solid = [box for box, _, area in shapes if area > 0.9 * (box.width - 1) * (box.height - 1)]
    for box in _rows_of_bars(solid, em):
        yield _unread("bar", scaled(box, stride))
    wide = [
        (box, one)
        for box, one, _ in shapes
        if box.width > max(_MIN_WIDTH * em, box.height) and box.height > 0.7 * em
        if box not in solid
    ]
    for box, outline in wide[:_MAX_CURVES]:
        if plot := _plot_of(canvas, coloured, stride, box, outline):
            chart = _unread("line", plot)
            if sum(covered(other, box) > 0 for other, _ in wide) == 1:
                chart.notes += _summit(canvas, scaled(box, stride), outline * stride)
            yield chart


def _summit(canvas: Canvas, curve: Box, outline: NDArray[Any]) -> list[str]:
    """Return a remark that names the label at a lone curve's highest point, if one is there."""
    xs, ys = outline[:, 0].T
    highest, row = xs[ys == ys.min()], _row_along(canvas, curve)
    if not row or np.ptp(highest) > (step := (row[-1].x - row[0].x) / (len(row) - 1)):
        return []
    label = min(row, key=lambda one: abs(one.x - highest.mean()))
    is_there = label.confident and abs(label.x - highest.mean()) < step / 2
    return [f"the curve is highest near {label.text}"] * bool(is_there)


def _unread(kind: ChartType, box: Box) -> ChartData:
    return ChartData(kind, box, unread=NO_SCALE)


def _coloured(canvas: Canvas) -> tuple[Pixels, float]:
    """Return a small mask of what has colour and is no text, and the canvas's pixels to its one."""
    pixels = canvas.scene.pixels
    step = math.ceil(math.sqrt(pixels.shape[0] * pixels.shape[1] / _SEARCHED_PIXELS))
    size = max(pixels.shape[1] // step, 1), max(pixels.shape[0] // step, 1)
    whole = pixels[: size[1] * step, : size[0] * step]
    small = np.asarray(cv2.resize(whole, size, interpolation=cv2.INTER_NEAREST), np.uint8)
    chroma = channel_max(small) - ~channel_max(~small)
    mask, stride = chroma > median_level(chroma[::8, ::8]) + _MIN_CHROMA, step / canvas.downscale
    for label in canvas.labels:
        if label.confident or (len(label.text) > 4 and label.box.height < 1.5 * canvas.em):
            mask[window(scaled(label.box, 1 / stride))] = False
    return morph(mask, cv2.MORPH_DILATE, 3, 3), stride


def _rows_of_bars(boxes: Sequence[Box], em: float) -> Iterator[Box]:
    """Yield the box of each evenly spaced row of rectangles that differ only in height."""
    standing = sorted(boxes, key=lambda box: (box.y2, box.x1))
    for _, level in groupby(standing, key=lambda box: box.y2):
        alike = grouped(list(level), lambda first, box: abs(box.width - first.width) <= 2)
        for row in (row for row in alike if len(row) >= _MIN_BARS):
            steps, whole = np.diff([box.x1 for box in row]), enclosing(row)
            is_even = (np.abs(steps - np.median(steps)) <= 2).mean() > 0.7
            varies = len({box.height // 3 for box in row}) >= _MIN_BARS - 1
            if is_even and varies and whole.width > _MIN_WIDTH * em and whole.height > 1.5 * em:
                yield whole


def _plot_of(
    canvas: Canvas, coloured: Pixels, stride: float, box: Box, outline: Contour
) -> Box | None:
    """Return the plot that a shape is the curve of: it needs an axis line or a row of labels."""
    em, inked = canvas.em / stride, coloured[window(box)]
    shape = np.zeros_like(inked)
    cv2.drawContours(shape, [outline], 0, (1,), cv2.FILLED, offset=(-int(box.x1), -int(box.y1)))
    tops = shape.argmax(0).astype(float)
    reach = max(len(tops) // 40, 3)
    rises = np.abs(tops[reach:] - tops[:-reach])
    if ((rises >= 1) & (rises <= 8 * reach)).mean() < _MIN_SLOPED:
        return None
    turns = sum(len(find_peaks((sign * tops).tolist(), max(0.15 * em, 2))) for sign in (1, -1))
    curve, waves = scaled(box, stride), turns >= 2
    if sum(label.confident and not label.number for label in canvas.within(curve)) > 2:
        return None
    row = _row_along(canvas, curve)
    if row and (waves or all(any(map(str.isdigit, label.text)) for label in row)):
        return enclosing([curve, *(label.box for label in row)])
    is_stroke = np.median((shape & inked).sum(0)) < min(max(0.5 * em, 6), 0.2 * box.height)
    return _down_to_axis(canvas, curve) if waves and is_stroke else None


def _row_along(canvas: Canvas, curve: Box) -> list[ChartLabel]:
    """Return the evenly spaced labels that run along the curve, next under it or just over it."""
    em = canvas.em
    under = canvas.within(Box(curve.x1, curve.y2, curve.x2, curve.y2 + 0.3 * curve.width))
    over = canvas.within(Box(curve.x1, curve.y1 - 1.5 * em, curve.x2, curve.y1))
    for labels in (under, over):
        nearest = min((label.y for label in labels), default=0)
        row = sorted((n for n in labels if n.y < nearest + 0.4 * em), key=lambda label: label.x)
        if len(row) >= _MIN_LABELS and row[-1].x - row[0].x > 0.55 * curve.width:
            steps = np.diff([label.x for label in row])
            if (np.abs(steps - np.median(steps)) < 0.08 * np.median(steps)).mean() > 0.6:
                return row
    return []


def _down_to_axis(canvas: Canvas, curve: Box) -> Box | None:
    """Return the curve's box down to a level line of about its own length, if there is one."""
    margin = 0.2 * curve.width
    top = curve.y2 - 0.3 * canvas.em
    area = canvas.clip(Box(curve.x1 - margin, top, curve.x2 + margin, curve.y2 + margin))
    grey = canvas.grey(area)
    ridges = np.maximum(*(morph(grey, hat, 1, 5) for hat in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)))
    ruled = ridges > _RULE_CONTRAST
    for row in np.flatnonzero(ruled.sum(1) > 0.7 * curve.width).tolist():
        spans = runs(ruled[row], 4)
        left, right = area.x1 + spans[0][0], area.x1 + spans[-1][1]
        plot = enclosing([curve, Box(left, area.y1 + row, right, area.y1 + row + 1)])
        is_clear = not canvas.within(plot._replace(y1=curve.y2))
        if is_clear and area.x1 < left and right < area.x2:
            return plot
    return None
