"""Finds the painted boxes of a screen: panels, cards, buttons, fields, badges and pictures."""

from collections.abc import Container, Sequence

import cv2
import numpy as np

from foveal.extract.style.box_fit import SIDES, FittedBox
from foveal.extract.style.outlines import fit_outlines
from foveal.extract.style.screen import Screen
from foveal.extract.style.shadows import measure_shadow
from foveal.geometry import covered, enclosing, grown, iou, linked
from foveal.imaging.arrays import window
from foveal.imaging.background import dominant_colour, modal_colour
from foveal.imaging.colour import Colour, as_colour, colour_distance, hex_of
from foveal.schema.base import Box
from foveal.schema.design import Style
from foveal.schema.elements import Shape

_SMALLEST_PICTURE = 2.0
"""In ems."""
_GRAINY, _FLAT, _PICTURE_CELL = 0.4, 0.25, 200

_LEAST_GRADIENT, _LIKE_RIM, _FAINT_LINE = 14, 16, 50
"""In levels of a channel."""


def find_boxes(screen: Screen) -> list[Shape]:
    """Return the boxes and the pictures with straight or round edges."""
    pictures = [pane.box for pane in screen.scene.panes if pane.role == "picture"]
    fitted = fit_outlines(screen)
    sides = np.array([one.box for one in fitted]).reshape(-1, 4)
    painted: dict[FittedBox, None] = {}
    radii: dict[Box, float] = {}
    for one in fitted:
        screen.scene.checkpoint()
        touches = (sides[:, :2] <= np.add(one.box[2:], 1)) & (
            sides[:, 2:] >= np.add(one.box[:2], -1)
        )
        others = [fitted[n] for n in np.flatnonzero(touches.all(1)) if fitted[n] is not one]
        one.fill, flat_share = _fill(screen, one, others)
        is_flat = flat_share > _FLAT or bool(_gradient(screen, one))
        is_large = min(one.box.width, one.box.height) >= _SMALLEST_PICTURE * screen.em
        if is_large and (not is_flat or _is_grainy(screen, one.box)):
            pictures, radii[one.box] = [*pictures, one.box], one.radius
        elif _stands_out(screen, one, others, painted):
            painted[one] = None
    pictures = _merged(pictures, radii)
    return [
        *(_shape(screen, one) for one in painted if not _is_part(screen, one.box, pictures)),
        *(picture_shape(screen, box, radii.get(box, 0)) for box in pictures),
    ]


def _merged(pictures: Sequence[Box], fitted: Container[Box]) -> list[Box]:
    """Join the patches of one photo. Its fitted outline stands for them, where one holds all."""
    merged = []
    for group in linked([grown(box, -3) for box in pictures], _PICTURE_CELL):
        whole = enclosing(pictures[index] for index in group)
        outlines = (pictures[n] for n in group if pictures[n] in fitted)
        merged.append(next((one for one in outlines if iou(one, whole) > 0.8), whole))
    return merged


def _is_part(screen: Screen, box: Box, pictures: Sequence[Box]) -> bool:
    """Whether a box is a flat patch of a picture, and no button that lies on it."""
    is_within = any(covered(box, one) > 0.9 and iou(box, one) < 0.9 for one in pictures)
    return is_within and not screen.is_text[window(box)].any()


def picture_shape(screen: Screen, box: Box, radius: float = 0) -> Shape:
    """Return a picture, whose fill is its mean colour."""
    mean = as_colour(cv2.mean(screen.scene.pixels[window(box)])[:3])
    style = Style(fill=hex_of(mean), radius=radius or None)
    return Shape(text="", confidence="medium", box=box, form="picture", style=style)


def _is_grainy(screen: Screen, box: Box) -> bool:
    if min(box.width, box.height) < _SMALLEST_PICTURE * screen.em:
        return False
    inner = window(grown(box, -0.15 * min(box.width, box.height, 4 * screen.em)))
    return bool((screen.edges[inner] > 1 + 2 * screen.noise).mean() > _GRAINY)


def _fill(screen: Screen, one: FittedBox, others: Sequence[FittedBox]) -> tuple[Colour, float]:
    """Return the colour of a box outside of what it holds, and how much of that is flat."""
    box = grown(one.box, -min(screen.unit + 1, min(one.box.width, one.box.height) / 4))
    rows, columns = window(box)
    step = int(box.area**0.5 / 60) + 1
    ys, xs = np.mgrid[rows.start : rows.stop : step, columns.start : columns.stop : step]
    is_own = ~screen.is_text[ys, xs]
    for x1, y1, x2, y2 in (o.box for o in others if covered(o.box, one.box) > 0.9):
        is_own &= (xs < x1) | (xs >= x2) | (ys < y1) | (ys >= y2)
    if is_own.mean() < 0.05:
        return one.fill, 1
    sample = screen.scene.pixels[ys[is_own], xs[is_own]]
    # The colour along the sides counts first, since a knob or a logo may take up more room.
    is_like_rim = np.abs(sample - np.array(one.fill)).max(1) <= _LIKE_RIM
    chosen = sample[is_like_rim] if all(one.edges) and is_like_rim.mean() > 0.1 else sample
    fill = dominant_colour(chosen) if screen.noise else modal_colour(chosen)
    apart = (np.abs(sample - np.array(each)).max(1) for each in (fill, dominant_colour(sample)))
    return fill, max(float((levels <= 2 + 2 * screen.noise).mean()) for levels in apart)


def _stands_out(
    screen: Screen, one: FittedBox, others: Sequence[FittedBox], painted: Container[FittedBox]
) -> bool:
    """Whether a box is drawn, and is not just the background between rules or other boxes."""
    holders = (o for o in reversed(others) if o in painted and covered(one.box, o.box) > 0.9)
    around = next(holders, None)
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
        iou(one.box, other.box) < 0.1
        and max(covered(one.box, other.box), covered(other.box, one.box)) < 0.5
        and colour_distance(one.fill, other.fill) <= 1 + screen.noise
        for other in others
    )  # fmt: skip


def _shape(screen: Screen, one: FittedBox) -> Shape:
    lined = {
        side: edge
        for side, edge in zip(SIDES, one.edges, strict=True)
        if edge and edge.border is not None
    }
    is_faint = all(edge.contrast < _FAINT_LINE or side == "bottom" for side, edge in lined.items())
    if one.radius > 2 * screen.unit and len(lined) < 3 and is_faint:  # Those are shadows.
        lined = {}
    colours = sorted((edge.border for edge in lined.values() if edge.border is not None), key=sum)
    widths = sorted(edge.border_width for edge in lined.values())
    is_shaded = sum(bool(edge and edge.shadow) for edge in one.edges) > screen.lossy
    is_whole = len(lined) == len(SIDES) or (one.radius > screen.unit and len(lined) > 2)
    style = Style(
        fill=hex_of(one.fill),
        gradient=_gradient(screen, one),
        border=hex_of(as_colour(colours[len(colours) // 2])) if lined else None,
        border_width=widths[(len(widths) - 1) // 2] if lined else None,
        border_sides=None if is_whole else tuple(lined) or None,
        radius=one.radius,
        radii=one.radii,
        shadow=measure_shadow(screen.scene.pixels, one.box, screen.unit) if is_shaded else None,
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
