"""Finds the painted boxes of a screen: panels, cards, buttons, fields, badges and pictures."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from foveal.extract.style.box_fit import SIDES, FittedBox, fit_box
from foveal.extract.style.screen import Screen
from foveal.geometry import covered, gap, grown, iou
from foveal.imaging.arrays import window
from foveal.imaging.background import dominant_colour, modal_colour
from foveal.imaging.colour import Colour, as_colour, colour_distance, hex_of
from foveal.imaging.rectangles import ContourSet
from foveal.schema.base import Box
from foveal.schema.design import Style
from foveal.schema.elements import Shape

_THRESHOLDS = 40, 16, 7, 2
"""A faint edge needs a low one; a shadow or JPEG's ringing a high one."""
_SMALLEST, _SMALL, _SMALLEST_PICTURE = 0.7, 2.5, 2.0
"""In ems."""
_FULL, _NOTCHED = 0.72, 0.6
_WORST_MISFIT = 0.13
_GRAINY = 0.4
_MOST = 600
_LEAST_GRADIENT = 14


def find_boxes(screen: Screen) -> list[Shape]:
    """Return the boxes and the pictures with straight or round edges, largest first."""
    pictures = [pane.box for pane in screen.scene.panes if pane.role == "picture"]
    fitted: list[FittedBox] = []
    tried: list[Box] = []
    for rough, filled in _candidates(screen):
        screen.scene.checkpoint()
        if len(tried) >= 4 * _MOST or len(fitted) >= _MOST:
            break
        if any(_offset(rough, one) <= 1 for one in tried) or _is_known(rough, fitted, screen):
            continue
        tried.append(rough)
        one = fit_box(screen.scene.pixels, rough, screen.unit, screen.noise)
        if one and _is_sound(one, filled) and not _is_known(one.box, fitted, screen):
            fitted.append(one)
    fitted.sort(key=lambda one: -one.box.area)
    shapes: list[Shape] = []
    painted: list[FittedBox] = []
    for one in fitted:
        if any(covered(one.box, box) > 0.9 and iou(one.box, box) < 0.8 for box in pictures):
            continue
        if _is_grainy(screen, one.box):
            pictures = [*(box for box in pictures if iou(box, one.box) < 0.8), one.box]
            shapes.append(picture_shape(screen, one.box, one.radius))
            continue
        one.fill = _fill(screen, one, fitted)
        if _stands_out(screen, one, painted, fitted):
            painted.append(one)
            shapes.append(_shape(screen, one))
    known = {shape.box for shape in shapes}
    return [*shapes, *(picture_shape(screen, box) for box in pictures if box not in known)]


def picture_shape(screen: Screen, box: Box, radius: float = 0) -> Shape:
    """Return a picture, whose fill is its mean colour."""
    mean = as_colour(cv2.mean(screen.scene.pixels[window(box)])[:3])
    style = Style(fill=hex_of(mean), radius=radius or None)
    return Shape(text="", confidence="medium", box=box, form="picture", style=style)


def _candidates(screen: Screen) -> Iterator[tuple[Box, float]]:
    """Yield the bounds of closed edges, the strongest first, and then the panes.

    Each comes with the share that its outline fills. That is 1 for a fill, which may be notched.
    """
    height, width = screen.edges.shape
    for threshold in _THRESHOLDS:
        # The frame closes the boxes that run off the picture.
        framed = np.pad(screen.edges > threshold, ((0, 1), (0, 1)), constant_values=True)
        framed[0] = framed[:, 0] = True
        contours, bounds = ContourSet.of(framed)
        large = np.flatnonzero(bounds[:, 2:].min(1) > _SMALLEST * screen.em)
        for index in sorted(large.tolist(), key=lambda index: -bounds[index, 2:].prod()):
            x, y, across, down = bounds[index].tolist()
            box = Box(x, y, min(x + across - 1, width), min(y + down - 1, height))
            least = _NOTCHED if min(across, down) > 2 * _SMALL * screen.em else _FULL
            share = cv2.contourArea(contours[index], oriented=True) / box.area
            if abs(share) > least:
                yield box, -share if share < 0 else 1
    for pane in screen.scene.panes:
        yield Box(*screen.scene.within(pane.box)), 1


def _is_sound(one: FittedBox, filled: float) -> bool:
    """Whether the corners fit, and the outline is not that of several things that touch."""
    expected = 1 - (4 - math.pi) * one.radius**2 / one.box.area
    return one.misfit <= _WORST_MISFIT and filled > expected - 0.04 - 3 / min(
        one.box.width, one.box.height
    )


def _offset(one: Box, other: Box) -> float:
    return max(
        abs(one.x1 - other.x1),
        abs(one.y1 - other.y1),
        abs(one.x2 - other.x2),
        abs(one.y2 - other.y2),
    )


def _is_known(box: Box, fitted: Sequence[FittedBox], screen: Screen) -> bool:
    return any(_offset(box, one.box) <= 1 + 2 * screen.unit for one in fitted)


def _is_grainy(screen: Screen, box: Box) -> bool:
    if min(box.width, box.height) < _SMALLEST_PICTURE * screen.em:
        return False
    inner = window(grown(box, -0.15 * min(box.width, box.height, 4 * screen.em)))
    return bool((screen.edges[inner] > 1 + 2 * screen.noise).mean() > _GRAINY)


def _fill(screen: Screen, one: FittedBox, others: Sequence[FittedBox]) -> Colour:
    """Return the commonest colour in a box, outside of the boxes within it."""
    box = grown(one.box, -min(screen.unit + 1, min(one.box.width, one.box.height) / 4))
    rows, columns = window(box)
    step = int(box.area**0.5 / 60) + 1
    ys, xs = np.mgrid[rows.start : rows.stop : step, columns.start : columns.stop : step]
    is_own = np.ones(ys.shape, bool)
    for x1, y1, x2, y2 in (o.box for o in others if o is not one and covered(o.box, one.box) > 0.9):
        is_own &= (xs < x1) | (xs >= x2) | (ys < y1) | (ys >= y2)
    if is_own.mean() < 0.05:
        return one.fill
    sample = screen.scene.pixels[ys[is_own], xs[is_own]]
    return dominant_colour(sample) if screen.noise else modal_colour(sample)


def _stands_out(
    screen: Screen, one: FittedBox, painted: Sequence[FittedBox], everything: Sequence[FittedBox]
) -> bool:
    """Whether a box is drawn, and is not just the background between rules or other boxes."""
    around = next((o for o in reversed(painted) if covered(one.box, o.box) > 0.9), None)
    if colour_distance(one.fill, around.fill if around else screen.fill) > 1 + screen.noise:
        return True
    edges = [edge for edge in one.edges if edge]
    if not all(edge.border is not None or edge.shadow for edge in edges) and not (
        one.radius > 2 * screen.unit and any(edge.shadow for edge in edges)
    ):
        return False
    outer, near = around.box if around else screen.box, 1 + 2 * screen.unit
    if sum(abs(a - b) <= near for a, b in zip(one.box, outer, strict=True)) >= 2:
        return False
    return one.radius > screen.unit or not any(
        gap(one.box, other.box) <= 1 and iou(one.box, other.box) < 0.1
        and max(covered(one.box, other.box), covered(other.box, one.box)) < 0.5
        and colour_distance(one.fill, other.fill) <= 1 + screen.noise
        for other in everything
    )  # fmt: skip


def _shape(screen: Screen, one: FittedBox) -> Shape:
    lined = {
        side: edge
        for side, edge in zip(SIDES, one.edges, strict=True)
        if edge and edge.border is not None
    }
    if one.radius > 2 * screen.unit and len(lined) == 1:  # A rounded box's lone line is a shadow.
        lined = {}
    colours = sorted((edge.border for edge in lined.values() if edge.border is not None), key=sum)
    widths = sorted(edge.border_width for edge in lined.values())
    shadows = sum(bool(edge and edge.shadow) for edge in one.edges)
    is_whole = len(lined) == len(SIDES) or (one.radius > screen.unit and len(lined) > 2)
    style = Style(
        fill=hex_of(one.fill),
        gradient=_gradient(screen, one),
        border=hex_of(as_colour(colours[len(colours) // 2])) if lined else None,
        border_width=widths[(len(widths) - 1) // 2] if lined else None,
        border_sides=None if is_whole else tuple(lined) or None,
        radius=one.radius,
        radii=one.radii,
        shadow=shadows > bool(screen.noise) or None,
    )
    return Shape(text="", confidence="medium", box=one.box, form="box", style=style)


def _gradient(screen: Screen, one: FittedBox) -> str | None:
    """Return the CSS for a fill that changes smoothly from one side to the other."""
    box, pixels = grown(one.box, -2 - 3 * screen.unit), screen.scene.pixels
    if min(box.width, box.height) < screen.em:
        return None
    patch = pixels[window(box)]
    for way, ordered in (("right", patch.swapaxes(0, 1)), ("bottom", patch)):
        stops = ordered[np.linspace(0, len(ordered) - 1, 7).astype(int)]
        colours = np.median(stops, axis=1)
        steps = np.abs(np.diff(colours, axis=0)).max(1)
        whole = np.abs(colours[-1] - colours[0]).max()
        if whole >= _LEAST_GRADIENT and steps.max() < 0.4 * whole:
            first, last = (hex_of(as_colour(colours[end])) for end in (0, -1))
            return f"linear-gradient(to {way}, {first}, {last})"
    return None
