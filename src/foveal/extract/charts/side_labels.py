"""The category labels left of sideways bars."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from foveal.extract.charts.canvas import Canvas, Label, middle
from foveal.extract.charts.categories import Categories, joined
from foveal.extract.charts.ocr_correction import mended
from foveal.schema.base import Box


def categories_beside(canvas: Canvas, plot: Box, centres: Sequence[float]) -> Categories:
    """The labels left of sideways bars, whose middles are at the heights `centres`."""
    unit = canvas.unit
    pitch = min((b - a for a, b in pairwise(centres)), default=plot.height)
    near = [
        label
        for label in canvas.within(Box(plot.x1 - 24 * unit, plot.y1, plot.x1, plot.y2))
        if label.box.height < max(1.8 * unit, 0.5 * label.box.width)
    ]
    nearest = [
        label
        for label in near
        if not any(o.box.x1 > label.x and abs(o.y - label.y) < 0.5 * unit for o in near)
    ]
    if not nearest:
        return Categories()
    left, right = middle(n.box.x1 for n in nearest), middle(n.box.x2 for n in nearest)
    lines = [
        label
        for label in near
        if abs(label.box.x2 - right) < unit
        or abs(label.box.x1 - left) < 0.5 * unit
        or left < label.x < right
    ]
    # A tick mark is read as a dash.
    lines = [
        replace(line, text=re.sub(r"\s*[-–—]$", "", line.text))
        if line.box.x2 > plot.x1 - 0.4 * unit
        else line
        for line in lines
    ]
    lines.sort(key=lambda label: (round((label.y - centres[0]) / (0.5 * unit)), label.x))
    # Counted in steps from the nearest bar, so that a category without a bar is kept.
    homes: dict[int, list[Label]] = {}
    for label in lines:
        bar = min(centres, key=lambda y: abs(y - label.y))
        home = bar + round((label.y - bar) / pitch) * pitch
        known = next((key for key in homes if abs(key - home) < pitch / 2), round(home))
        homes.setdefault(known, []).append(label)
    return Categories(mended([joined(homes[key]) for key in sorted(homes)]))
