"""Finds a plot's second value axis, and which of the two a series is drawn against."""

import re
from collections.abc import Sequence

import cv2

from foveal.extract.charts.axes import Axis
from foveal.extract.charts.canvas import Canvas
from foveal.extract.charts.categories import row_under
from foveal.extract.charts.palette import hue_distance, text_colour
from foveal.extract.charts.plot_area import PlotArea
from foveal.imaging.arrays import morph
from foveal.imaging.colour import Colour, chroma
from foveal.schema.base import Box

_SIDE = re.compile(r"[(\[](?:(right|rhs)|left|lhs)\b", re.I)
_MIN_CHROMA, _SAME_HUE, _FAINT = 60, 0.2, 4


def find_second_axis(plot_area: PlotArea, axes: Sequence[Axis]) -> Axis | None:
    """Return the axis at the plot's right edge, if it has another scale and no plot of its own."""
    canvas, box, own = plot_area.canvas, plot_area.box, plot_area.axis
    for axis in axes:
        beside = abs(axis.box.x1 - box.x2) < canvas.em and box.y1 < axis.box.centre[1] < box.y2
        if not beside or axis.labels == own.labels:
            continue
        residuals = [
            abs(own.value(y) - axis.value(y)) / own.value_span(y, 1) for y in axis.positions
        ]
        under = Box(axis.box.x2, axis.box.y2 - canvas.em, canvas.bounds.x2, box.y2 + canvas.em)
        row = row_under(canvas, under, axis.labels)
        # A legend's table has rows too, but they start with a name and are not under the ticks.
        has_own_plot = len(row) > 1 and all(label.y > axis.positions[-1] for label in row)
        if max(residuals) >= 4 and not has_own_plot and not _has_gridlines(canvas, axis):
            return axis
    return None


def _has_gridlines(canvas: Canvas, axis: Axis) -> bool:
    """Return whether gridlines lead on from the axis's ticks to the right."""
    x, (_, top, _, bottom) = axis.box.x2, axis.box
    strip = canvas.clip(Box(x + 0.8 * canvas.em, top, x + 2 * canvas.em, bottom))
    ruled = morph(canvas.grey(strip), cv2.MORPH_GRADIENT, 1, 3).min(1) > _FAINT
    rows = [round(y - strip.y1) for y in axis.positions]
    is_clear = strip.width > canvas.em and ruled.mean() < 0.3
    return bool(is_clear and all(ruled[max(row - 4, 0) : row + 5].any() for row in rows))


def axes_by_look(
    canvas: Canvas, axes: Sequence[Axis], names: Sequence[str], colours: Sequence[Colour]
) -> list[Axis | None]:
    """Return each series' axis, of a left and a right one, where the chart shows which it is.

    A name may say "(right)", or an axis may have the series' colour, name or unit.
    """
    sides = [_SIDE.search(name) for name in names]
    if any(side and side[1] for side in sides):
        return [axes[bool(side and side[1])] for side in sides]
    captions = [_caption(canvas, axis, side) for axis, side in zip(axes, (-1, 1), strict=True)]

    def owns(index: int, name: str, colour: Colour) -> bool:
        axis, (caption, box) = axes[index], captions[index]
        inks = [text_colour(canvas.crop(place)) for place in (axis.labels[0].box, box) if place]
        return (
            any(chroma(ink) > _MIN_CHROMA and hue_distance(ink, colour) < _SAME_HUE for ink in inks)
            or (len(name) > 2 and name.casefold() in caption.casefold())
            or (bool(axis.unit) and f"({axis.unit})" in name)
        )

    owners = [
        [axis for index, axis in enumerate(axes) if owns(index, name, colour)]
        for name, colour in zip(names, colours, strict=True)
    ]
    found = [own[0] if len(own) == 1 else None for own in owners]
    # Each axis is there for some series.
    if len(found) == 2 and found.count(None) == 1:
        other = next(axis for axis in axes if axis not in found)
        return [axis or other for axis in found]
    return found


def _caption(canvas: Canvas, axis: Axis, side: int) -> tuple[str, Box | None]:
    """Return the upright name on the outer side of an axis, and its box."""
    x1, y1, x2, y2 = axis.box
    reach = 3 * canvas.em
    area = Box(x2, y1, x2 + reach, y2) if side > 0 else Box(x1 - reach, y1, x1, y2)
    upright = (label for label in canvas.within(area) if label.box.height > 1.2 * label.box.width)
    return next(((label.text, label.box) for label in upright), ("", None))
