"""Proposes a region cheaply, from labelled shapes with thin lines or arrowheads attached."""

from enum import IntEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.node_regions import NodeRegion, distance_map, flood_fill, is_regular
from foveal.geometry import enclosing, gap, holds, whole_pixels
from foveal.imaging.arrays import square
from foveal.imaging.components import label_components
from foveal.page.scene import Scene
from foveal.schema.base import Box

_STEP = 14
"""The change of grey that ends a label's background."""
_TOLERANCE = 18
_LINE_CONTRAST = 45
_WIDEST_MARGIN = 5
_MAX_TRIED = 40
_FEW_LINES, _TRIO, _LEAST_SHARE = 20, 3, 0.4


class _Attachment(IntEnum):
    """What is attached to a shape's outline."""

    NONE = 0
    LINE = 1
    ARROW = 2


def propose_nodes(scene: Scene) -> list[Box]:
    """Return the shapes that have lines attached, if there are enough for a diagram."""
    boxes = [text.box for text in scene.lines]
    centred = [(box, margin) for box in boxes if (margin := _equal_margin(scene, box)) is not None]
    attached: dict[Box, _Attachment] = {}
    stride = len(centred) // _MAX_TRIED + 1
    for box, margin in centred[::stride] if len(centred) > 1 else []:
        shape = flood_fill(scene, box, _TOLERANCE, margin + 2.5 * box.height)
        if shape and shape.box not in attached and shape.box.width > 0.7 * box.width:
            attachment = _attachment(scene, shape, min(box.height, scene.text_height))
            if attachment and is_regular(shape.mask):
                attached[shape.box] = attachment
    has_arrow = len(attached) >= 2 and _Attachment.ARROW in attached.values()
    if not (has_arrow or len(attached) >= max(3, len(boxes) / 3)):
        return []
    is_dense = len(boxes) <= _FEW_LINES or _stand_together(list(attached), boxes, stride)
    return list(attached) if is_dense else []


def _stand_together(shapes: list[Box], lines: list[Box], stride: int) -> bool:
    """Return whether some three shapes hold a good share of the text around them.

    Among the many cells of a spreadsheet, a few scattered ones seem to have a line attached.
    """
    for shape in shapes if len(shapes) >= _TRIO else []:
        area = enclosing(sorted(shapes, key=lambda other: gap(shape, other))[:_TRIO])
        if _TRIO * min(stride, 2) >= _LEAST_SHARE * sum(
            holds(area, *line.centre) for line in lines
        ):
            return True
    return False


def _equal_margin(scene: Scene, box: Box) -> int | None:
    """Return the margin beside a line, if it is equal on both sides and ends above and below."""
    left, top, right, bottom = whole_pixels(box)
    height = bottom - top
    if height < 6 or right - left < height / 3:
        return None
    reach, inset, middle = _WIDEST_MARGIN * height, height // 12, top + height // 2
    row, column = scene.grey[middle], scene.grey[:, left + inset]
    before = _run_length(row[max(left - reach, 0) : left + inset + 1][::-1])
    after = None if before is None else _run_length(row[right - inset - 1 : right + reach])
    if before is None or after is None or abs(before - after) > 0.6 * height:
        return None
    above, below = column[max(top - reach, 0) : middle + 1][::-1], column[middle : bottom + reach]
    return None if _run_length(above) is None or _run_length(below) is None else before


def _run_length(greys: NDArray[np.uint8]) -> int | None:
    """Return the length of the first run of one grey, if it ends."""
    first, values = greys.item(0), greys.tobytes()
    rest = values.lstrip(bytes(range(max(first - _STEP, 0), min(first + _STEP, 255) + 1)))
    return len(values) - len(rest) if rest else None


def _attachment(scene: Scene, shape: NodeRegion, line: float) -> _Attachment:
    """Classify the narrow marks that run outwards through a plain band around the shape."""
    area, distances = distance_map(scene, shape, line)
    grey, near, far = scene.grey[area], max(0.14 * line, 3), line
    band = cv2.inRange(distances, near, far)
    histogram = cv2.calcHist([grey], [0], band, [256], [0, 256])
    background = int(histogram.argmax())
    marked = cv2.subtract(
        band, cv2.inRange(grey, background - _LINE_CONTRAST, background + _LINE_CONTRAST)
    )
    if not line / 3 < cv2.countNonZero(marked) < 0.3 * histogram.sum():
        return _Attachment.NONE
    dots_joined = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, square(int(line / 4) | 1))
    marks = label_components(dots_joined > 0)
    ys, xs = np.nonzero(marked)
    components, depths = marks[ys, xs], distances[ys, xs]
    best = _Attachment.NONE
    for mark in set(components[depths < near + 0.2 * line]) & set(components[depths > 0.8 * far]):
        own = components == mark
        if _extends_a_side(xs[own] + area[1].start, ys[own] + area[0].start, shape):
            return _Attachment.NONE
        if own.sum() < 0.5 * line**2:
            widths = np.histogram(depths[own], 5, (near, far))[0]
            widens = widths[:4].max() > 1.6 * max(widths[3:].min(), 0.12 * line)
            best = max(best, _Attachment.ARROW if widens else _Attachment.LINE)
    return best


def _extends_a_side(xs: NDArray[np.intp], ys: NDArray[np.intp], shape: NodeRegion) -> bool:
    """Return whether a mark continues a side, as a table's rule or a chart's axis does."""
    left, top, right, bottom = shape.corners
    sides = (xs, left), (xs, right), (ys, top), (ys, bottom)
    return any(np.abs(places - side).max() <= 3 for places, side in sides)
