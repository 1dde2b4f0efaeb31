"""Finds writing that OCR passed over: a lone letter in a node, a short word on a line."""

import cv2
import numpy as np

from foveal.extract.diagrams.binarize import UNIT, Sheet
from foveal.extract.diagrams.node_regions import Mask, evenness
from foveal.geometry import enclosing, grown, moved, scaled, sized
from foveal.imaging.arrays import square
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_MOST_PIXELS = 4e6
_MOST_READ_IN_SHAPES, _MOST_READ_ON_LINES = 16, 3
_EDGE = 30


def texts_in_shapes(scene: Scene, area: Box) -> list[TextLine]:
    """Reads the marks in the middle of even shapes that hold no known text."""
    left, top, right, bottom = scene.within(area)
    step = int(((right - left) * (bottom - top) / _MOST_PIXELS) ** 0.5) + 1
    grey = scene.grey[top:bottom, left:right]
    if step > 1 and min(grey.shape) > step:
        grey = np.asarray(
            cv2.resize(grey, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
        )
    flat = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square(2)) < _EDGE).astype(np.uint8)
    outlines, links = cv2.findContours(flat, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if links is None:
        return []
    holes: dict[int, list[int]] = {}
    for hole in np.flatnonzero(links[0, :, 3] >= 0).tolist():
        holes.setdefault(int(links[0, hole, 3]), []).append(hole)

    def bounds(index: int) -> Box:
        return moved(scaled(sized(*cv2.boundingRect(outlines[index])), step), left, top)

    known = np.array([text.box.centre for text in scene.lines]).reshape(-1, 2)
    marks = []
    for outer, inner in holes.items():
        scene.checkpoint()
        shape = bounds(outer)
        if shape.height < 16 or ((known > shape[:2]) & (known < shape[2:])).all(1).any():
            continue
        writing = enclosing([box for box in map(bounds, inner) if box.area > 20] or [shape])
        is_centred = abs(writing.centre[0] - shape.centre[0]) < 0.1 * shape.width
        if is_centred and 7 < writing.height < 0.75 * shape.height and _is_even(outlines[outer]):
            marks.append(writing)
    read = [_read(scene, grown(box, box.height / 4)) for box in marks[:_MOST_READ_IN_SHAPES]]
    return [text for text in read if text]


def texts_on_lines(scene: Scene, sheet: Sheet, lines: Mask) -> list[TextLine]:
    """Reads the clumps of ink that sit on a followed line, clear of its ends."""
    explained = sheet.written | cv2.dilate(cv2.max(lines, sheet.framed), square(3))
    clumps = cv2.morphologyEx(sheet.ink & (1 - explained), cv2.MORPH_CLOSE, square(9))
    boxes = []
    for outline in cv2.findContours(clumps, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        box = sized(x, y, width, height)
        is_wordlike = UNIT / 4 < height < UNIT and max(UNIT / 2, height) < width < 4 * UNIT
        around = sheet.window(grown(box, UNIT / 4))
        if is_wordlike and lines[around].any() and not sheet.owners[around].any():
            boxes.append(sheet.restore(Box(box.x1 - 2, box.y1 - 5, box.x2 + 2, box.y2 + 5)))
    read = [_read(scene, box) for box in boxes[:_MOST_READ_ON_LINES]]
    return [text for text in read if text and len(text.text) > 1 and text.text.isalpha()]


def _is_even(outline: cv2.typing.MatLike) -> bool:
    x, y, width, height = cv2.boundingRect(outline)
    mask = np.zeros((height, width), np.uint8)
    cv2.drawContours(mask, [outline], -1, (1,), cv2.FILLED, offset=(-x, -y))
    return min(evenness(mask)) > 0.88


def _read(scene: Scene, box: Box) -> TextLine | None:
    corners = scene.within(box)
    text, confidence = scene.reread(Box(*corners))
    if confidence == "low" or not any(map(str.isalnum, text)):
        return None
    # No second reader found this text, so it is never called safe to copy.
    return TextLine(text=text, confidence="medium", box=Box(*corners))
