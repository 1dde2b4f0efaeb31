"""Tells quickly whether lines end at a shape, from a narrow band around it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.crop import Points, scaled_crop
from foveal.extract.diagrams.markers import Ending, read_endings
from foveal.extract.diagrams.node_regions import NodeRegion, distance_map, is_regular
from foveal.geometry import gap, grown, holds
from foveal.imaging.arrays import square, window
from foveal.imaging.components import label_components
from foveal.page.scene import Scene
from foveal.schema.base import Box

_LINE_CONTRAST, _LOOSE = 40, 1.6
_BAND, _MAX_ENDS = (0.45, 1.15), 4
"""How far around a shape lines are looked for, in line heights, and how many."""
_END_RADIUS = 2.5
"""How much is looked at around a line's end, in line heights."""


def attached_head(scene: Scene, shape: NodeRegion) -> float | None:
    """Return the best chance of an arrowhead among the lines that end at a shape, if any do."""
    line = min(shape.line_height, 1.5 * scene.text_height)
    picture = Box(0, 0, *scene.picture.image.size)
    ends = [end for end in _marks_around(scene, shape, line) if holds(picture, *end[0])]
    ends = ends[:_MAX_ENDS]
    if not ends or not (shape.is_icon or is_regular(shape.mask)):
        return None
    endings = [read_end(scene, tip, behind, line) for tip, behind in ends]
    return max((one.head for one in endings if one.stray < 0.5), default=None)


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
    around = Box(area[1].start, area[0].start, area[1].stop, area[0].stop)
    for text in scene.lines:
        # A loose box holds an arrowhead as well as its words.
        is_close = len(text.text) > 1 and text.box.height < _LOOSE * line
        if is_close and not gap(text.box, around):
            marked[window(text.box, around)] = 0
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
        if _extends_a_side(own[:, 0], own[:, 1], shape):
            return []
        if len(own) < 0.6 * line**2:
            inner, outer = own[depth < near + third].mean(0), own[depth > far - third].mean(0)
            # A mark that winds around the shape has no one end.
            if np.linalg.norm(inner - outer) < _END_RADIUS * line:
                ends.append((inner + (inner - outer) * 0.8, outer))
    return ends


def read_end(scene: Scene, tip: Points, behind: Points, line: float) -> Ending:
    """Read the end of a line in the picture, where text is `line` high."""
    crop = scaled_crop(scene, grown(Box(*tip, *tip), _END_RADIUS * line), line)
    end = (np.array([tip, behind]) + 0.5 - crop.area[:2]) * crop.scale - 0.5
    return read_endings(crop.grey, [(end[0], end[1])])[0]


def _extends_a_side(xs: NDArray[np.intp], ys: NDArray[np.intp], shape: NodeRegion) -> bool:
    """Return whether a mark continues a side, as a table's rule or a chart's axis does."""
    left, top, right, bottom = shape.corners
    sides = (xs, left), (xs, right), (ys, top), (ys, bottom)
    return any(np.abs(places - side).max() <= 3 for places, side in sides)
