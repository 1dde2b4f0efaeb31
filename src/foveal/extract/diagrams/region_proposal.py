"""Proposes a region cheaply, from labelled shapes with thin lines or arrowheads attached."""

from enum import IntEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.binarize import Points, scaled_crop
from foveal.extract.diagrams.icon_nodes import find_icon_nodes
from foveal.extract.diagrams.markers import HEAD_THRESHOLD, read_endings
from foveal.extract.diagrams.node_regions import NodeRegion, distance_map, flood_fill, is_regular
from foveal.extract.diagrams.records import as_record
from foveal.geometry import enclosing, gap, grown, holds, whole_pixels
from foveal.imaging.arrays import square
from foveal.imaging.components import label_components
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_STEP = 14
"""The change of grey that ends a label's background."""
_TOLERANCE = 18
_LINE_CONTRAST = 45
_BAND, _MAX_ENDS = 1.3, 4
"""How far around a shape lines are looked for, in line heights, and how many."""
_WIDEST_MARGIN = 5
_WIDEST_HEADING_MARGIN = 24
_MAX_TRIED, _MAX_CAPTIONS = 40, 80
_FEW_LINES, _TRIO, _LEAST_SHARE = 20, 3, 0.4


class _Attachment(IntEnum):
    """What is attached to a shape's outline."""

    NONE = 0
    LINE = 1
    ARROW = 2


def propose_nodes(scene: Scene) -> list[Box]:
    """Return the shapes that have lines attached, if there are enough for a diagram."""
    boxes = [text.box for text in scene.lines]
    centred = [
        (text, margin)
        for text in scene.lines
        if (margin := _equal_margin(scene, text.box)) is not None
    ]
    attached: dict[Box, _Attachment] = {}
    stride = len(centred) // _MAX_TRIED + 1
    shapes = [_shape_around(scene, *pair) for pair in centred[::stride]] if len(centred) > 1 else []
    for shape in filter(None, [*shapes, *_icons(scene, [shape for shape in shapes if shape])]):
        if shape.box not in attached:
            attachment = _attachment(scene, shape, min(shape.line_height, 1.5 * scene.text_height))
            if attachment and (shape.is_icon or is_regular(shape.mask)):
                attached[shape.box] = attachment
                rows = {text.box for text in shape.members or ()}
                boxes = [box for box in boxes if box not in rows] if rows else boxes
    has_arrow = len(attached) >= 2 and _Attachment.ARROW in attached.values()
    if not (has_arrow or len(attached) >= max(3, len(boxes) / 3)):
        return []
    is_dense = len(boxes) <= _FEW_LINES or _stand_together(list(attached), boxes, stride)
    return list(attached) if is_dense else []


def _shape_around(scene: Scene, text: TextLine, margin: int) -> NodeRegion | None:
    height = text.box.height
    reach = min(margin, _WIDEST_MARGIN * height) + 2.5 * height
    shape = flood_fill(scene, text.box, _TOLERANCE, reach)
    if not shape or shape.box.width <= 0.7 * text.box.width:
        return None
    shape.texts = [text]
    return as_record(scene, shape, scene.lines) or shape


def _icons(scene: Scene, shapes: list[NodeRegion]) -> list[NodeRegion]:
    """Return icons with captions, if the page has few enough lines that stand alone."""
    if len(scene.lines) > _MAX_CAPTIONS:
        return []
    x1, y1, x2, y2 = np.array([text.box for text in scene.lines]).T
    x, top = (x1 + x2)[:, None] / 2, y1[:, None]
    is_under_text = (x1 < x) & (x < x2) & (y1 < top) & (y2 > top - 2.5 * (y2 - y1)[:, None])
    held = {text for shape in shapes for text in shape.texts}
    alone = [
        text
        for text, is_under in zip(scene.lines, is_under_text.any(1), strict=True)
        if not is_under and text not in held
    ]
    return find_icon_nodes(scene, alone, shapes, sides=1)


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
    wide = _WIDEST_HEADING_MARGIN * height
    before = _run_length(row[max(left - wide, 0) : left + inset + 1][::-1])
    after = None if before is None else _run_length(row[right - inset - 1 : right + wide])
    if before is not None and after is not None and before < height < after - before:
        # An icon may stand before a heading, and be centred with it.
        before = _run_length(row[max(left - wide, 0) : max(left - 2 * height, 1)][::-1])

    if before is None or after is None or abs(before - after) > 0.6 * height + 0.05 * after:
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
    near, far = max(0.14 * line, 3), _BAND * line
    area, distances = distance_map(scene, shape, far)
    grey, band = scene.grey[area], cv2.inRange(distances, near, far)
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
    points, ends = np.column_stack([xs + area[1].start, ys + area[0].start]), []
    for mark in set(components[depths < 0.8 * line]) & set(components[depths > 0.9 * far]):
        own, depth = points[components == mark], depths[components == mark]
        if _extends_a_side(*own.T, shape):
            return _Attachment.NONE
        if len(own) < line**2:
            ends.append((own[depth < depth.min() + 2].mean(0), own[depth > 0.9 * far].mean(0)))
    return _best_end(scene, ends[:_MAX_ENDS], line) if ends else _Attachment.NONE


def _best_end(scene: Scene, ends: list[tuple[Points, Points]], line: float) -> _Attachment:
    """Ask the marker model about the marks, each given by its near end and its far one."""
    best = _Attachment.NONE
    for tip, behind in ends:
        crop = scaled_crop(scene, grown(Box(*tip, *tip), 2.5 * line), line)
        end = (np.array([tip, behind]) + 0.5 - crop.area[:2]) * crop.scale - 0.5
        (ending,) = read_endings(crop.grey, [(end[0], end[1])])
        if ending.head > HEAD_THRESHOLD:
            return _Attachment.ARROW
        if ending.stray < 0.5:
            best = _Attachment.LINE
    return best


def _extends_a_side(xs: NDArray[np.intp], ys: NDArray[np.intp], shape: NodeRegion) -> bool:
    """Return whether a mark continues a side, as a table's rule or a chart's axis does."""
    left, top, right, bottom = shape.corners
    sides = (xs, left), (xs, right), (ys, top), (ys, bottom)
    return any(np.abs(places - side).max() <= 3 for places, side in sides)
