"""Finds text that OCR missed: a lone letter in a node, a short word on a line."""

import cv2
import numpy as np

from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop
from foveal.extract.diagrams.node_regions import ByteMask, symmetry_and_solidity
from foveal.geometry import enclosing, grown, moved, scaled
from foveal.imaging.arrays import square
from foveal.imaging.components import Contour, bounding_box, contours_with_holes, find_contours
from foveal.ocr.reread import Reread
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_MAX_PIXELS = 4e6
_EDGE_CONTRAST = 30


def read_missed_in_shapes(scene: Scene, area: Box) -> list[TextLine]:
    """Read the marks in the middle of regular shapes that hold no known text."""
    left, top, right, bottom = scene.within(area)
    step = int(((right - left) * (bottom - top) / _MAX_PIXELS) ** 0.5) + 1
    grey = scene.grey[top:bottom, left:right]
    if step > 1 and min(grey.shape) > step:
        grey = np.asarray(
            cv2.resize(grey, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
        )
    flat = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square(2)) < _EDGE_CONTRAST).astype(np.uint8)

    def bounds(contour: Contour) -> Box:
        return moved(scaled(bounding_box(contour), step), left, top)

    known = np.array([text.box.centre for text in scene.lines]).reshape(-1, 2)
    marks = []
    for outer, inner in contours_with_holes(flat):
        scene.checkpoint()
        shape = bounds(outer)
        if shape.height < 16 or ((known > shape[:2]) & (known < shape[2:])).all(1).any():
            continue
        ink = enclosing([box for box in map(bounds, inner) if box.area > 20] or [shape])
        is_centred = abs(ink.centre[0] - shape.centre[0]) < 0.1 * shape.width
        if is_centred and 7 < ink.height < 0.75 * shape.height and _is_symmetric_and_convex(outer):
            marks.append(ink)
    read = [
        _as_line(scene, scene.rereader.read_ink(scene.pixels, mark), grown(mark, mark.height / 4))
        for mark in marks
    ]
    return [text for text in read if text]


def read_missed_on_connectors(scene: Scene, crop: BinarizedCrop, lines: ByteMask) -> list[TextLine]:
    """Read the blobs of ink that sit on a traced line, clear of its ends."""
    explained = crop.text_mask | cv2.dilate(cv2.max(lines, crop.frame_mask), square(3))
    blobs = cv2.morphologyEx(crop.ink & (1 - explained), cv2.MORPH_CLOSE, square(9))
    boxes = []
    for box in map(bounding_box, find_contours(blobs > 0)):
        width, height = box.width, box.height
        is_wordlike = (
            LINE_HEIGHT / 4 < height < LINE_HEIGHT
            and max(LINE_HEIGHT / 2, height) < width < 4 * LINE_HEIGHT
        )
        around = crop.window(grown(box, LINE_HEIGHT / 4))
        if is_wordlike and lines[around].any() and not crop.node_ids[around].any():
            boxes.append(crop.to_picture(Box(box.x1 - 2, box.y1 - 5, box.x2 + 2, box.y2 + 5)))
    read = [_as_line(scene, scene.reread(Box(*scene.within(box))), box) for box in boxes]
    return [text for text in read if text and len(text.text) > 1 and text.text.isalpha()]


def _is_symmetric_and_convex(outline: Contour) -> bool:
    x, y, width, height = cv2.boundingRect(outline)
    mask = np.zeros((height, width), np.uint8)
    cv2.drawContours(mask, [outline], -1, (1,), cv2.FILLED, offset=(-x, -y))
    return min(symmetry_and_solidity(mask)) > 0.88


def _as_line(scene: Scene, reread: Reread, box: Box) -> TextLine | None:
    """Return a re-read as a line in `box`, or None if it is doubtful or has no letter."""
    text, confidence = reread
    if confidence == "low" or not any(map(str.isalnum, text)):
        return None
    # No second reader found this text, so it is never called safe to copy.
    return TextLine(text=text, confidence="medium", box=Box(*scene.within(box)))
