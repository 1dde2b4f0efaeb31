"""A quick look for two labelled shapes that have thin lines sticking out of them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.evidence import Box
from foveal.geometry import clamp, grown, whole_pixels
from foveal.readers.pixels.diagrams.shapes import Shape, find_shapes, surroundings
from foveal.readers.pixels.diagrams.sheet import square
from foveal.readers.pixels.scene import Scene, box_of

_STEP = 14
"""The change of grey that ends a label's paper."""
_LINE_CONTRAST = 45
_WIDEST_MARGIN = 5
_MOST_TRIED = 60


def wired_shapes(scene: Scene) -> list[Shape]:
    centred = [text for text in scene.texts if _is_centred(scene, box_of(text))]
    if len(centred) < 2:
        return []
    tried = centred[:: len(centred) // _MOST_TRIED + 1]
    return [shape for shape in find_shapes(scene, tried, quickly=True) if _is_wired(scene, shape)]


def _is_centred(scene: Scene, box: Box) -> bool:
    """Whether the paper ends as far to the left of a line as to its right, and above and below."""
    left, top, right, bottom = whole_pixels(box)
    height = bottom - top
    if height < 6 or right <= left:
        return False
    reach, inset = _WIDEST_MARGIN * height, height // 12
    row = scene.grey[(top + bottom) // 2]
    before = _run(row[max(left - reach, 0) : left + inset][::-1])
    after = _run(row[right - inset - 1 : right + reach])
    if before is None or after is None or abs(before - after) > 0.6 * height:
        return False
    column = scene.grey[:, min(left + inset, right - 1)]
    above = _run(column[max(top - reach, 0) : top + height // 2][::-1])
    return above is not None and _run(column[top + height // 2 : bottom + reach]) is not None


def _run(greys: NDArray[np.uint8]) -> int | None:
    if not len(greys):
        return None
    differs = np.abs(greys.astype(np.int16) - greys[0]) > _STEP
    return int(differs.argmax()) if differs.any() else None


def _is_wired(scene: Scene, shape: Shape) -> bool:
    """Whether a narrow mark runs outwards through an otherwise plain band around the shape."""
    line = min(shape.line_height, scene.text_height)
    area, distances = surroundings(scene, shape, line)
    band = (distances > 0.25 * line) & (distances < 0.9 * line)
    if not band.any():
        return False
    grey = scene.grey[area]
    marked = band & (np.abs(grey.astype(np.int16) - int(np.median(grey[band]))) > _LINE_CONTRAST)
    if not 0 < marked.sum() < 0.3 * band.sum():
        return False
    # Dots and dashes are joined up.
    joined = cv2.morphologyEx(marked.astype(np.uint8), cv2.MORPH_CLOSE, square(int(line / 6) | 1))
    _, marks, stats, _ = cv2.connectedComponentsWithStats(joined)
    inner, outer = (
        marks[marked & (distances < 0.4 * line)],
        marks[marked & (distances > 0.75 * line)],
    )
    crossing = stats[np.setdiff1d(np.intersect1d(inner, outer), [0])]
    return bool((crossing[:, cv2.CC_STAT_AREA] < 0.25 * line**2).any())
