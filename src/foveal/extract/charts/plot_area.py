"""Finds the plot area beside an axis, and snaps the axis to gridlines or tick marks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_high
from typing import Literal

import cv2
import numpy as np

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Canvas, ChartLabel, Floats
from foveal.geometry import enclosing
from foveal.imaging.arrays import Mask, Pixels, morph, runs, window
from foveal.imaging.background import dominant_colour, grey_contrast, median_level
from foveal.imaging.colour import Colour
from foveal.schema.base import Box

Hatching = Literal["dark", "light"]

TWO_TICK_ERROR = 1.5
"""In pixels, for an axis that has two ticks, both on a line."""
_DECIMAL = re.compile(r"\d\.\d")
_FAINT, _STRONG = 4, 45
_MAX_TEXT_SHARE = 0.3
"""The share of a plot that text may cover."""
_MIN_WIDTH, _MAX_WIDTH = 4, 14
"""In text heights, and in lengths of the axis."""


@dataclass(frozen=True)
class PlotArea:
    """The region that a value axis measures."""

    canvas: Canvas
    axis: Axis
    box: Box
    """In whole pixels. It reaches up to a step past the outer ticks, as marks may."""
    inner: Box
    """The part of it that is within the outer ticks, or within a drawn border."""
    second_axis: Axis | None = None
    """One with another scale, on the far side."""
    hatching: Hatching | None = None

    def fills(self, box: Box) -> Pixels:
        """Return the pixels in `box`, without any hatching, or the lines of a second axis."""
        pixels, side = self.canvas.crop(box), max(0.4 * self.canvas.em, 5)
        if self.hatching:
            operation = cv2.MORPH_CLOSE if self.hatching == "dark" else cv2.MORPH_OPEN
            filled = morph(pixels, operation, side, side)
            # Letters would run together into a block on the end of their bar.
            for label in self.canvas.within(box):
                if (label.number and label.confident) or _DECIMAL.search(label.text):
                    filled[window(label.box, box)] = pixels[window(label.box, box)]
            return filled
        return np.asarray(cv2.medianBlur(pixels, int(side) | 1)) if self.second_axis else pixels

    @property
    def ticks(self) -> list[ChartLabel]:
        """The labels of the value axes."""
        return [*self.axis.labels, *(self.second_axis.labels if self.second_axis else ())]

    @property
    def extent(self) -> Box:
        """The box of the plot and its tick labels, in the picture's orientation."""
        return self.canvas.orient(enclosing([self.inner, self.axis.box]))

    @property
    def page_colour(self) -> Colour:
        """The background colour behind the tick labels."""
        return dominant_colour(self.canvas.crop(self.axis.box))


def find_plot_area(
    canvas: Canvas, axis: Axis, side: int, others: Sequence[Axis]
) -> PlotArea | None:
    """Return the plot area right of the axis's labels, or left if `side` is -1, or None."""
    # The ticks give the size of this chart's text. A lone digit's box is smaller than a word's.
    height = median_high(canvas.orient(label.box).height for label in axis.labels)
    canvas = replace(canvas.around(axis.box), em=min(max(canvas.em, height), 1.15 * height))
    labels, positions, em = axis.box, axis.positions, canvas.em
    start = labels.x2 - 0.15 * em if side > 0 else labels.x1 + 0.15 * em
    stop = start + side * _MAX_WIDTH * labels.height
    for other in others:
        box = other.box
        shared = min(box.y2, labels.y2) - max(box.y1, labels.y1)
        near = box.x1 if side > 0 else box.x2
        if shared > 0.5 * box.height and _MIN_WIDTH * em < side * (near - start):
            stop = min(stop, near) if side > 0 else max(stop, near)
    reach = axis.step + 0.3 * em
    area = canvas.clip(
        Box(min(start, stop), positions[0] - reach, max(start, stop), positions[-1] + reach)
    )
    if area.width < _MIN_WIDTH * em:
        return None
    if _starts_rows(canvas, axis, area):
        return None
    grey = np.ascontiguousarray(canvas.grey(area)[:, ::side])
    edges = morph(grey, cv2.MORPH_GRADIENT, 1, 3)
    rows = [round(position - area.y1) for position in positions]
    text_mask = np.zeros(grey.shape, bool)
    for label in canvas.within(area):
        text_mask[window(label.box, area)] |= len(label.text) > 1
    # Inside a bar there are no edges, yet it is as much the plot as the gridline that it hides.
    filled = grey_contrast(grey, median_level(canvas.grey(labels))) > _STRONG
    width = _width(edges > _FAINT, filled, text_mask[:, ::side], rows, em)
    if width < _MIN_WIDTH * em:
        return None
    # A table or a page of text may have a run of numbers too.
    max_text_share = _MAX_TEXT_SHARE * (2 if canvas.asked else 1)
    if text_mask[max(rows[0], 0) : rows[-1], ::side][:, :width].mean() > max_text_share:
        return None
    axis = snap_axis(axis, [grey[:, :width], grey[:, 1 : round(0.6 * em)]], area.y1, em)
    bordered = (edges[:, :width] > _STRONG).mean(1) > 0.88
    top, bottom = _ends(bordered, [position - area.y1 for position in axis.positions])
    left = area.x1 if side > 0 else area.x2 - width
    box = Box(left, area.y1 + top, left + width, area.y1 + bottom)
    # Past a line at the outer tick, a further one is the page's or another chart's.
    first, last = (min(max(axis.positions[n], box.y1), box.y2) for n in (0, -1))
    is_open = [not bordered[max(int(y - area.y1) - 3, 0) :][:7].any() for y in (first, last)]
    first = box.y1 if top and is_open[0] else first
    last = box.y2 if bottom < len(edges) and is_open[1] else last
    return PlotArea(canvas, axis, box, box._replace(y1=first, y2=last))


def _starts_rows(canvas: Canvas, axis: Axis, area: Box) -> bool:
    """Return whether the numbers are a table's column: nearly all have words on their rows."""
    if canvas.is_transposed:
        return False
    x, reach = axis.box.centre[0], 0.6 * area.width
    words = [n.y for n in canvas.within(area) if abs(n.x - x) < reach and len(n.text) > 2]
    level = np.abs(np.subtract.outer([tick.y for tick in axis.labels], words)) < 0.2 * canvas.em
    return bool((level.sum(1) >= 2).mean() > 0.8)


def _width(edges: Mask, filled: Mask, text_mask: Mask, rows: list[int], em: float) -> int:
    """Return how far the gridlines or an axis line run, or else how far anything is drawn."""

    def run_from_labels(flags: Mask, bridge: float) -> tuple[int, int]:
        near = [run for run in runs(flags, bridge) if run[0] < 2.5 * em]
        return near[-1] if near else (0, 0)

    tolerance = round(0.5 * em)
    drawn = (edges | filled) & ~text_mask
    at_ticks = np.any(
        [drawn[max(row - tolerance, 0) : row + tolerance].any(0) for row in rows], axis=0
    )
    width = run_from_labels(at_ticks, 0.4 * em)[1]
    lead = edges[:, round(2.5 * em) : round(_MIN_WIDTH * em)].mean(1) > 0.95
    for top, bottom in runs(lead):
        start, stop = run_from_labels(edges[(top + bottom) // 2], 2)
        # Away from the ticks, a line that passes the labels is the page's, such as a card's edge.
        if start or any(top - tolerance < row < bottom + tolerance for row in rows):
            width = max(width, stop)
    if width < 2 * _MIN_WIDTH * em:
        spans = runs(drawn[max(rows[0], 0) : rows[-1] + tolerance].any(0), 6 * em)
        width = spans[0][1] if spans else 0
    return min(width + round(0.25 * em), edges.shape[1])


def _ends(bordered: Mask, positions: list[float]) -> tuple[int, int]:
    """Return the rows of the nearest strong lines past the outer ticks."""
    rows = np.flatnonzero(bordered)
    above, below = rows[rows < positions[0] - 4], rows[rows > positions[-1] + 3]
    return int(above.max(initial=-1)) + 1, int(below.min(initial=len(bordered)))


def snap_axis(axis: Axis, strips: Sequence[Pixels], top: float, em: float) -> Axis:
    """Refit the axis to the lines in the first of the strips that has one for most ticks."""
    for strip in strips:
        found = gridlines_near(strip, [position - top for position in axis.positions], 0.6 * em)
        points = [(top + found[n], value) for n, value in enumerate(axis.values) if n in found]
        if len(points) == len(axis.values) == 2:
            return replace(axis.refitted(points), error=TWO_TICK_ERROR)
        while len(points) >= max(0.6 * len(axis.values), 3):
            fitted = axis.refitted(points)
            residuals = [abs(fitted.position(value) - position) for position, value in points]
            if max(residuals) <= 0.8:
                return replace(fitted, error=1.0)
            del points[int(np.argmax(residuals))]
    return axis


def gridlines_near(grey: Pixels, positions: Sequence[float], reach: float) -> dict[int, float]:
    """Return the centres of thin horizontal lines at one offset from `positions`, by index."""
    if not grey.size:
        return {}
    ridges = [morph(grey, hat, 1, 5) for hat in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)]
    profiles = [np.minimum(ridge, 20).mean(1) for ridge in ridges]
    shifts = np.arange(-round(reach), round(reach) + 1)
    rows = np.clip(np.array(positions, int) + shifts[:, None], 0, len(grey) - 1)

    def scores(profile: Floats) -> Floats:
        widened = np.convolve(profile, [0.7, 1, 0.7])[1:-1]
        above = np.median(widened[rows], axis=1) - 2 * np.median(widened)
        return np.asarray(above * (1 - 0.5 * np.abs(shifts) / reach))

    best = int(np.argmax([scores(profile).max() for profile in profiles]))
    profile, score, weights = profiles[best], scores(profiles[best]), ridges[best].mean(1)
    found = {}
    for index, row in enumerate(rows[score.argmax()] if score.max() > 0.4 else []):
        # Loosely boxed labels give a scale that drifts off the lines towards its ends.
        wide = np.arange(max(row - 4, 0), min(row + 5, len(grey)))
        is_off = profile[max(row - 2, 0) : row + 3].max() < 0.5 * profile[wide].max()
        centre = wide[profile[wide].argmax()] if is_off else row
        near = np.arange(max(centre - 2, 0), min(centre + 3, len(grey)))
        near = near[profile[near] > max(0.5 * profile[near].max(), 0.15 * score.max())]
        if len(near):
            found[index] = float(np.average(near, weights=weights[near])) + 0.5
    return found
