"""Proposes a region cheaply, from labelled shapes with thin lines or arrowheads attached."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.crop import Points, scaled_crop
from foveal.extract.diagrams.icon_nodes import find_icon_nodes
from foveal.extract.diagrams.markers import HEAD_THRESHOLD, Ending, read_endings
from foveal.extract.diagrams.node_regions import (
    NodeRegion,
    distance_map,
    fill_to_outline,
    flood_fill,
    free_texts,
    is_regular,
)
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
_BAND, _MAX_ENDS = (0.45, 1.15), 4
"""How far around a shape lines are looked for, in line heights, and how many."""
_WIDEST_MARGIN = 5
_WIDEST_HEADING_MARGIN = 24
_MAX_TRIED, _MAX_CAPTIONS, _SPARSE = 30, 80, 50
_SURE_HEAD, _OUTLINE_SHARE = 0.9, 0.6
_FEW_LINES, _TRIO, _LEAST_SHARE = 20, 3, 0.4


def propose_nodes(scene: Scene) -> list[Box]:
    """Return the shapes that have lines attached, if there are enough for a diagram."""
    shapes = _shapes(scene)
    heads = _attachments(scene, shapes)
    if sum(head > _SURE_HEAD for head in heads.values()) < 2:
        heads |= _attachments(scene, _icons(scene, shapes))
    rows = {text for shape in heads for text in shape.members or ()}
    lines = [text.box for text in scene.lines if text not in rows]
    attached = [shape.box for shape in heads]
    if sum(head > _SURE_HEAD for head in heads.values()) >= 2:
        return attached
    has_arrow = len(heads) >= 2 and max(heads.values()) > HEAD_THRESHOLD
    if not (has_arrow or len(heads) >= max(3, len(lines) / 3)):
        return []
    return attached if len(lines) <= _FEW_LINES or _stand_together(attached, lines) else []


def _shapes(scene: Scene) -> list[NodeRegion]:
    """Return the shapes around a sample of the lines. Those centred in something come first."""
    margins = {text: margin for text in scene.lines if (margin := _margins(scene, text.box))}
    centred = [
        text
        for text, (before, after) in margins.items()
        if abs(before - after) < 0.6 * text.box.height + 0.05 * after
    ]
    tried = centred[:: len(centred) // _MAX_TRIED + 1]
    is_sparse = len(scene.lines) <= _SPARSE
    if is_sparse:
        tried += [text for text in margins if text not in centred][: _MAX_TRIED // 2]
    shapes: list[NodeRegion] = []
    for text in tried:
        if not any(shape.holds(*text.box.centre) for shape in shapes):
            shapes += filter(None, [_shape_around(scene, text, max(margins[text]))])
    if len(scene.lines) <= _FEW_LINES:
        for text in free_texts(scene.lines, shapes):
            if shape := fill_to_outline(scene, text.box, 3 * text.box.height, _OUTLINE_SHARE):
                shape.texts = [text]
                shapes.append(shape)
    return shapes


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


def _stand_together(shapes: list[Box], lines: list[Box]) -> bool:
    """Return whether some three shapes hold a good share of the text around them.

    Among the many cells of a spreadsheet, a few scattered ones seem to have a line attached.
    """
    for shape in shapes if len(shapes) >= _TRIO else []:
        area = enclosing(sorted(shapes, key=lambda other: gap(shape, other))[:_TRIO])
        if _LEAST_SHARE * sum(holds(area, *line.centre) for line in lines) <= _TRIO:
            return True
    return False


def _margins(scene: Scene, box: Box) -> tuple[int, int] | None:
    """Return the margins before and after a line, if its background ends on all four sides."""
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

    if before is None or after is None:
        return None
    above, below = column[max(top - reach, 0) : middle + 1][::-1], column[middle : bottom + reach]
    return None if _run_length(above) is None or _run_length(below) is None else (before, after)


def _run_length(greys: NDArray[np.uint8]) -> int | None:
    """Return the length of the first run of one grey, if it ends."""
    first, values = greys.item(0), greys.tobytes()
    rest = values.lstrip(bytes(range(max(first - _STEP, 0), min(first + _STEP, 255) + 1)))
    return len(values) - len(rest) if rest else None


def _attachments(scene: Scene, shapes: list[NodeRegion]) -> dict[NodeRegion, float]:
    """Return the shapes at which lines end, each with its best chance of an arrowhead."""
    heads = {}
    for shape in shapes:
        line = min(shape.line_height, 1.5 * scene.text_height)
        ends = _marks_around(scene, shape, line)[:_MAX_ENDS]
        if ends and (shape.is_icon or is_regular(shape.mask)):
            endings = [_read_end(scene, tip, behind, line) for tip, behind in ends]
            if chances := [one.head for one in endings if one.stray < 0.5]:
                heads[shape] = max(chances)
    return heads


def _marks_around(scene: Scene, shape: NodeRegion, line: float) -> list[tuple[Points, Points]]:
    """Return both ends of each narrow mark that crosses a plain band around the shape.

    The band begins beyond a shadow, and ends before the next node.
    """
    near, far = (side * line for side in _BAND)
    area, distances = distance_map(scene, shape, far)
    grey, band = scene.grey[area], cv2.inRange(distances, near, far)
    histogram = cv2.calcHist([grey], [0], band, [256], [0, 256])
    background = int(histogram.argmax())
    marked = cv2.subtract(
        band, cv2.inRange(grey, background - _LINE_CONTRAST, background + _LINE_CONTRAST)
    )
    if not line / 5 < cv2.countNonZero(marked) < 0.3 * histogram.sum():
        return []
    dots_joined = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, square(int(line / 4) | 1))
    marks = label_components(dots_joined > 0)
    ys, xs = np.nonzero(marked)
    components, depths = marks[ys, xs], distances[ys, xs]
    points, ends = np.column_stack([xs + area[1].start, ys + area[0].start]), []
    third = (far - near) / 3
    for mark in set(components[depths < near + third]) & set(components[depths > far - third]):
        own, depth = points[components == mark], depths[components == mark]
        if _extends_a_side(*own.T, shape):
            return []
        if len(own) < 0.6 * line**2:
            inner, outer = own[depth < near + third].mean(0), own[depth > far - third].mean(0)
            ends.append((inner + (inner - outer) * 0.8, outer))
    return ends


def _read_end(scene: Scene, tip: Points, behind: Points, line: float) -> Ending:
    crop = scaled_crop(scene, grown(Box(*tip, *tip), 2.5 * line), line)
    end = (np.array([tip, behind]) + 0.5 - crop.area[:2]) * crop.scale - 0.5
    return read_endings(crop.grey, [(end[0], end[1])])[0]


def _extends_a_side(xs: NDArray[np.intp], ys: NDArray[np.intp], shape: NodeRegion) -> bool:
    """Return whether a mark continues a side, as a table's rule or a chart's axis does."""
    left, top, right, bottom = shape.corners
    sides = (xs, left), (xs, right), (ys, top), (ys, bottom)
    return any(np.abs(places - side).max() <= 3 for places, side in sides)
