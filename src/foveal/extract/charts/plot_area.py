"""The plot area beside an axis, and the gridlines or tick marks that make the axis exact."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Canvas, Floats, middle, morph
from foveal.extract.charts.palette import commonest
from foveal.geometry import enclosing
from foveal.imaging.arrays import Mask, Pixels, runs, window
from foveal.imaging.colour import Colour
from foveal.schema.base import Box

_FAINT, _STRONG = 4, 45
_FULLEST = 0.3
"""The share of a plot that text may cover."""
_NARROWEST, _WIDEST = 4, 14
"""In text heights, and in lengths of the axis."""


@dataclass(frozen=True)
class Frame:
    canvas: Canvas
    axis: Axis
    box: Box
    """In whole pixels. It reaches up to a step past the outer ticks, as marks may."""
    ruled: Box
    """The part of it that is within the outer ticks, or within a drawn border."""

    @property
    def extent(self) -> Box:
        """The plot and its ticks, the right way up."""
        return self.canvas.upright_box(enclosing([self.ruled, self.axis.box]))

    @property
    def page(self) -> Colour:
        return commonest(self.canvas.crop(self.axis.box))


def frame_beside(canvas: Canvas, axis: Axis, side: int, others: Sequence[Axis]) -> Frame | None:
    """The plot to the right of the axis's labels, or if `side` is -1 to their left."""
    # The ticks give the size of this chart's text. A lone digit's box is smaller than a word's.
    height = middle(canvas.upright_box(label.box).height for label in axis.labels)
    canvas = replace(canvas, unit=min(max(canvas.unit, height), 1.15 * height))
    labels, places, unit = axis.box, axis.places, canvas.unit
    start = labels.x2 - 0.15 * unit if side > 0 else labels.x1 + 0.15 * unit
    stop = start + side * _WIDEST * labels.height
    for other in others:
        box = other.box
        shared = min(box.y2, labels.y2) - max(box.y1, labels.y1)
        near = box.x1 if side > 0 else box.x2
        if shared > 0.5 * box.height and _NARROWEST * unit < side * (near - start):
            stop = min(stop, near) if side > 0 else max(stop, near)
    reach = axis.step + 0.3 * unit
    area = canvas.fit(
        Box(min(start, stop), places[0] - reach, max(start, stop), places[-1] + reach)
    )
    if area.width < _NARROWEST * unit:
        return None
    grey = np.ascontiguousarray(canvas.grey(area)[:, ::side])
    edges = morph(grey, cv2.MORPH_GRADIENT, 1, 3)
    rows = [round(place - area.y1) for place in places]
    written = np.zeros(grey.shape, bool)
    for label in canvas.within(area):
        written[window(label.box, area)] |= len(label.text) > 1
    # Inside a bar there are no edges, yet it is as much the plot as the gridline that it hides.
    painted = cv2.absdiff(grey, np.full_like(grey, np.median(canvas.grey(labels)))) > _STRONG
    width = _width(edges > _FAINT, painted, written[:, ::side], rows, unit)
    if width < _NARROWEST * unit:
        return None
    # A table or a page of text may have a run of numbers too.
    fullest = _FULLEST * (2 if canvas.asked else 1)
    if written[max(rows[0], 0) : rows[-1], ::side][:, :width].mean() > fullest:
        return None
    axis = snapped(axis, [grey[:, :width], grey[:, 1 : round(0.6 * unit)]], area.y1, unit)
    bordered = (edges[:, :width] > _STRONG).mean(1) > 0.88
    top, bottom = _ends(bordered, [place - area.y1 for place in axis.places])
    left = area.x1 if side > 0 else area.x2 - width
    box = Box(left, area.y1 + top, left + width, area.y1 + bottom)
    # Past a line at the outer tick, a further one is the page's or another chart's.
    first, last = (min(max(axis.places[n], box.y1), box.y2) for n in (0, -1))
    is_open = [not bordered[max(int(y - area.y1) - 3, 0) :][:7].any() for y in (first, last)]
    first = box.y1 if top and is_open[0] else first
    last = box.y2 if bottom < len(edges) and is_open[1] else last
    return Frame(canvas, axis, box, box._replace(y1=first, y2=last))


def _width(edges: Mask, painted: Mask, written: Mask, rows: list[int], unit: float) -> int:
    """As far as the gridlines or an axis line run; without either, as far as anything is drawn."""

    def run_from_labels(flags: Mask, bridge: float) -> tuple[int, int]:
        near = [run for run in runs(flags, bridge) if run[0] < 2.5 * unit]
        return near[-1] if near else (0, 0)

    slack = round(0.5 * unit)
    drawn = (edges | painted) & ~written
    at_ticks = np.any([drawn[max(row - slack, 0) : row + slack].any(0) for row in rows], axis=0)
    width = run_from_labels(at_ticks, 0.4 * unit)[1]
    lead = edges[:, round(2.5 * unit) : round(_NARROWEST * unit)].mean(1) > 0.95
    for top, bottom in runs(lead):
        start, stop = run_from_labels(edges[(top + bottom) // 2], 2)
        # Away from the ticks, a line that passes the labels is the page's, such as a card's edge.
        if start or any(top - slack < row < bottom + slack for row in rows):
            width = max(width, stop)
    if width < 2 * _NARROWEST * unit:
        marks = runs(drawn[max(rows[0], 0) : rows[-1] + slack].any(0), 6 * unit)
        width = marks[0][1] if marks else 0
    return min(width + round(0.25 * unit), edges.shape[1])


def _ends(bordered: Mask, places: list[float]) -> tuple[int, int]:
    """The rows of the nearest strong lines past the outer ticks."""
    ruled = np.flatnonzero(bordered)
    above, below = ruled[ruled < places[0] - 4], ruled[ruled > places[-1] + 3]
    return int(above.max(initial=-1)) + 1, int(below.min(initial=len(bordered)))


def snapped(axis: Axis, strips: Sequence[Pixels], top: float, unit: float) -> Axis:
    """Refit the axis to the lines in the first of the strips that has one for most ticks."""
    for strip in strips:
        found = rules_near(strip, [place - top for place in axis.places], 0.6 * unit)
        points = [(top + found[n], value) for n, value in enumerate(axis.values) if n in found]
        while len(points) >= max(0.6 * len(axis.values), 3):
            fitted = axis.refitted(points)
            misses = [abs(fitted.place(value) - place) for place, value in points]
            if max(misses) <= 0.8:
                return replace(fitted, error=1.0)
            del points[int(np.argmax(misses))]
    return axis


def rules_near(grey: Pixels, places: Sequence[float], reach: float) -> dict[int, float]:
    """The middles of thin level lines that all lie the same way from `places`, by index."""
    if not grey.size:
        return {}
    ridges = [morph(grey, hat, 1, 5) for hat in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)]
    profiles = [np.minimum(ridge, 20).mean(1) for ridge in ridges]
    shifts = np.arange(-round(reach), round(reach) + 1)
    rows = np.clip(np.array(places, int) + shifts[:, None], 0, len(grey) - 1)

    def merits(profile: Floats) -> Floats:
        widened = np.convolve(profile, [0.7, 1, 0.7])[1:-1]
        above = np.median(widened[rows], axis=1) - 2 * np.median(widened)
        return np.asarray(above * (1 - 0.5 * np.abs(shifts) / reach))

    best = int(np.argmax([merits(profile).max() for profile in profiles]))
    profile, merit, weights = profiles[best], merits(profiles[best]), ridges[best].mean(1)
    found = {}
    for index, row in enumerate(rows[merit.argmax()] if merit.max() > 0.4 else []):
        near = np.arange(max(row - 2, 0), min(row + 3, len(grey)))
        near = near[profile[near] > max(0.5 * profile[near].max(), 0.15 * merit.max())]
        if len(near):
            found[index] = float(np.average(near, weights=weights[near])) + 0.5
    return found
