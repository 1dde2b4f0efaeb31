"""A quick look for labelled shapes that have thin lines, and an arrowhead, at their outlines."""

from enum import IntEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.node_regions import Shape, flood, is_even, surroundings
from foveal.geometry import enclosing, whole_pixels
from foveal.imaging.arrays import square
from foveal.page.scene import Scene
from foveal.schema.base import Box

_STEP = 14
"""The change of grey that ends a label's paper."""
_TOLERANCE = 18
_LINE_CONTRAST = 45
_WIDEST_MARGIN = 5
_MOST_TRIED = 40


class _Wiring(IntEnum):
    NONE = 0
    LINE = 1
    ARROW = 2


def glance(scene: Scene) -> Box | None:
    """Where there may be a diagram."""
    boxes = [text.box for text in scene.lines]
    centred = [(box, margin) for box in boxes if (margin := _even_margin(scene, box)) is not None]
    wired: dict[Box, _Wiring] = {}
    for box, margin in centred[:: len(centred) // _MOST_TRIED + 1] if len(centred) > 1 else []:
        shape = flood(scene, box, _TOLERANCE, margin + 2.5 * box.height)
        if shape and shape.box not in wired and shape.box.width > 0.7 * box.width:
            wiring = _wiring(scene, shape, min(box.height, scene.text_height))
            if wiring and is_even(shape.mask):
                wired[shape.box] = wiring
    is_pointed = len(wired) >= 2 and _Wiring.ARROW in wired.values()
    return enclosing(wired) if is_pointed or len(wired) >= max(3, len(boxes) / 3) else None


def _even_margin(scene: Scene, box: Box) -> int | None:
    """How far the paper reaches beside a line, if it does so equally and ends above and below."""
    left, top, right, bottom = whole_pixels(box)
    height = bottom - top
    if height < 6 or right - left < height / 3:
        return None
    reach, inset, middle = _WIDEST_MARGIN * height, height // 12, top + height // 2
    row, column = scene.grey[middle], scene.grey[:, left + inset]
    before = _run(row[max(left - reach, 0) : left + inset + 1][::-1])
    after = None if before is None else _run(row[right - inset - 1 : right + reach])
    if before is None or after is None or abs(before - after) > 0.6 * height:
        return None
    above, below = column[max(top - reach, 0) : middle + 1][::-1], column[middle : bottom + reach]
    return None if _run(above) is None or _run(below) is None else before


def _run(greys: NDArray[np.uint8]) -> int | None:
    """The length of the first stretch of one grey, if it ends."""
    first, values = greys.item(0), greys.tobytes()
    rest = values.lstrip(bytes(range(max(first - _STEP, 0), min(first + _STEP, 255) + 1)))
    return len(values) - len(rest) if rest else None


def _wiring(scene: Scene, shape: Shape, line: float) -> _Wiring:
    """The best of the narrow marks that run outwards through a plain band around the shape."""
    area, distances = surroundings(scene, shape, line)
    grey, near, far = scene.grey[area], max(0.14 * line, 3), line
    band = cv2.inRange(distances, near, far)
    shades = cv2.calcHist([grey], [0], band, [256], [0, 256])
    paper = int(shades.argmax())
    marked = cv2.subtract(band, cv2.inRange(grey, paper - _LINE_CONTRAST, paper + _LINE_CONTRAST))
    if not line / 3 < cv2.countNonZero(marked) < 0.3 * shades.sum():
        return _Wiring.NONE
    dots_joined = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, square(int(line / 4) | 1))
    _, marks = cv2.connectedComponents(dots_joined)
    ys, xs = np.nonzero(marked)
    owners, depths = marks[ys, xs], distances[ys, xs]
    best = _Wiring.NONE
    for mark in set(owners[depths < near + 0.2 * line]) & set(owners[depths > 0.8 * far]):
        own = owners == mark
        if _extends_a_side(xs[own] + area[1].start, ys[own] + area[0].start, shape):
            return _Wiring.NONE
        if own.sum() < 0.5 * line**2:
            widths = np.histogram(depths[own], 5, (near, far))[0]
            widens = widths[:4].max() > 1.6 * max(widths[3:].min(), 0.12 * line)
            best = max(best, _Wiring.ARROW if widens else _Wiring.LINE)
    return best


def _extends_a_side(xs: NDArray[np.intp], ys: NDArray[np.intp], shape: Shape) -> bool:
    """The rules of a table and the axis of a chart run on past a cell or a bar."""
    left, top, right, bottom = shape.corners
    sides = (xs, left), (xs, right), (ys, top), (ys, bottom)
    return any(np.abs(places - side).max() <= 3 for places, side in sides)
