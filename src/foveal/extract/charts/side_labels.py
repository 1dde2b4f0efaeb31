"""Finds the category labels left of horizontal bars, or over them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_high

from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.extract.charts.categories import Categories, join_labels
from foveal.extract.charts.ocr_correction import correct_numbering
from foveal.geometry import moved
from foveal.imaging.arrays import runs
from foveal.imaging.background import grey_contrast
from foveal.schema.base import Box

_MAX_MISSED, _MIN_CONTRAST = 16, 60


def categories_beside(canvas: Canvas, plot: Box, centres: Sequence[float]) -> Categories:
    """Return the labels left of horizontal bars, whose centres are at the heights `centres`."""
    em = canvas.em
    pitch = min((b - a for a, b in pairwise(centres)), default=plot.height)
    near = [
        label
        for label in canvas.within(Box(plot.x1 - 24 * em, plot.y1, plot.x1, plot.y2))
        if label.box.height < max(1.8 * em, 0.5 * label.box.width)
    ]
    nearest = [
        label
        for label in near
        if not any(o.box.x1 > label.x and abs(o.y - label.y) < 0.5 * em for o in near)
    ]
    if len(nearest) < len(centres) / 2 and (over := _labels_over(canvas, plot, centres, pitch)):
        return Categories(over)
    if not nearest:
        return Categories(_read_missed(canvas, plot, centres, pitch))
    left, right = median_high(n.box.x1 for n in nearest), median_high(n.box.x2 for n in nearest)
    lines = [
        label
        for label in near
        if abs(label.box.x2 - right) < em
        or abs(label.box.x1 - left) < 0.5 * em
        or left < label.x < right
    ]
    # A tick mark is read as a dash.
    lines = [
        replace(line, text=re.sub(r"\s*[-–—]$", "", line.text))
        if line.box.x2 > plot.x1 - 0.4 * em
        else line
        for line in lines
    ]
    lines.sort(key=lambda label: (round((label.y - centres[0]) / (0.5 * em)), label.x))
    # Counted in steps from the nearest bar, so that a category without a bar is kept.
    rows: dict[int, list[ChartLabel]] = {}
    for label in lines:
        bar = min(centres, key=lambda y: abs(y - label.y))
        row_y = bar + round((label.y - bar) / pitch) * pitch
        known = next((key for key in rows if abs(key - row_y) < pitch / 2), round(row_y))
        rows.setdefault(known, []).append(label)
    return Categories(correct_numbering([join_labels(rows[key]) for key in sorted(rows)]))


def _read_missed(
    canvas: Canvas, plot: Box, centres: Sequence[float], pitch: float
) -> list[ChartLabel]:
    """Read the short names beside the bars, which OCR misses or reads down as one line."""
    em, found = canvas.em, []
    half = min(0.5 * em, 0.5 * pitch)
    for y in centres if 1 < len(centres) <= _MAX_MISSED else ():
        strip = canvas.clip(Box(plot.x1 - 2.5 * em, y - half, plot.x1 - 0.25 * em, y + half))
        ink = grey_contrast(canvas.grey(strip)) > _MIN_CONTRAST
        words = runs(ink.sum(0) > 1, 0.25 * em)
        box = words and strip._replace(x1=strip.x1 + words[-1][0] - 3)
        if not (box and (label := canvas.reread(box)).text):
            return []
        found.append(label)
    return found


def _labels_over(
    canvas: Canvas, plot: Box, centres: Sequence[float], pitch: float
) -> list[ChartLabel]:
    """Return the names that start on or just above the bars, moved onto them, if each has one."""
    words = [n for n in canvas.labels if abs(n.box.x1 - plot.x1) < canvas.em and not n.number]
    found = []
    for y in centres:
        own = [label for label in words if -0.2 < (y - label.y) / pitch < 0.7]
        if len(own) != 1:
            return []
        found.append(replace(own[0], box=moved(own[0].box, 0, y - own[0].y)))
    return found
