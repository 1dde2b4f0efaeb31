"""Finds the nodes that are an icon with a caption under it or beside it."""

from collections.abc import Sequence

import cv2
import numpy as np

from foveal.extract.diagrams.node_regions import ByteMask, NodeRegion, solid_parts
from foveal.geometry import enclosing, gap, grown, moved, whole_pixels
from foveal.imaging.arrays import morph, window
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.imaging.components import bounding_box, find_contours
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

# In line heights.
_SMALLEST, _LARGEST, _FURTHEST = 1.3, 9, 1.6
_SLIMMEST = 0.35
_CONTRAST = 32
_WORKING_LINE = 12
"""Larger print is looked at in steps of several pixels."""


def find_icon_nodes(
    scene: Scene, texts: Sequence[TextLine], shapes: Sequence[NodeRegion], sides: int = 2
) -> list[NodeRegion]:
    """Return the icons that these texts are captions of. `shapes` are known nodes, and no icons.

    With `sides` 1, icons are looked for only above their captions.
    """
    found: list[NodeRegion] = []
    for text in sorted(texts, key=lambda text: text.box.y1):
        scene.checkpoint()
        if sum(map(str.isalnum, text.text)) < 2 or any(text in one.texts for one in found):
            continue
        if icon := _icon_at(scene, text.box, [one.box for one in (*shapes, *found)], sides):
            found.append(_node(scene, icon, _caption(text, texts)))
    return found


def _icon_at(scene: Scene, caption: Box, taken: Sequence[Box], sides: int) -> Box | None:
    """Return the picture that is centred above a caption, or else to its left."""
    line, (x, y) = caption.height, caption.centre
    half = (_LARGEST / 2 + 1) * line
    above = Box(x - half, caption.y1 - (_LARGEST + _FURTHEST) * line, x + half, caption.y1)
    beside = Box(caption.x1 - (_LARGEST + _FURTHEST) * line, y - half, caption.x1, y + half)
    nearest = (
        Box(x - line, caption.y1 - _FURTHEST * line, x + line, caption.y1),
        Box(caption.x1 - _FURTHEST * line, y - line, caption.x1, y + line),
    )
    for axis, area in enumerate((above, beside)[:sides]):
        close = scene.grey[window(nearest[axis])]
        if not close.size or np.ptp(close) < _CONTRAST:
            continue
        for icon in _pictures(scene, Box(*scene.within(area)), caption, taken):
            short, long = sorted((icon.width, icon.height))
            is_sized = max(_SMALLEST * line, long * _SLIMMEST) < short and long < _LARGEST * line
            is_centred = abs(icon.centre[axis] - caption.centre[axis]) < 0.25 * short
            if is_sized and is_centred and gap(icon, caption) < _FURTHEST * line:
                return icon
    return None


def _pictures(scene: Scene, area: Box, caption: Box, taken: Sequence[Box]) -> list[Box]:
    """Return the boxes of solid shapes without their lines, and of drawings that stand free."""
    step = max(int(caption.height // _WORKING_LINE), 1)
    line = caption.height / step
    paper = dominant_colour(scene.pixels[window(caption)])
    drawn = (colour_contrast(scene.pixels[window(area)], paper) > _CONTRAST).astype(np.uint8)
    words = [one.box for one in scene.lines if len(one.text) > 3 and not gap(one.box, area)]
    for box in (*(grown(one, line / 3) for one in taken), *words):
        drawn[window(box, area)] = 0
    drawn = np.ascontiguousarray(morph(drawn, cv2.MORPH_DILATE, step, step)[::step, ::step])
    solid = solid_parts(drawn, line, 0.5 * line)
    joined = morph(solid, cv2.MORPH_CLOSE, 0.9 * line, 0.9 * line)
    free = [box for box in _inner_boxes(drawn) if _is_drawing(drawn[window(box)], line)]
    boxes = [*map(bounding_box, find_contours(joined)), *free]
    return [moved(Box(*(side * step for side in box)), area.x1, area.y1) for box in boxes]


def _inner_boxes(mask: ByteMask) -> list[Box]:
    boxes = map(bounding_box, find_contours(mask))
    return [box for box in boxes if min(box.x1, box.y1) > 0 and box.x2 < mask.shape[1]]


def _is_drawing(mask: ByteMask, line: float) -> bool:
    """Return whether strokes are balanced left and right, as a figure is and an arrow is not."""
    if min(mask.shape) < _SMALLEST * line:
        return False
    wide = morph(mask, cv2.MORPH_DILATE, line / 3, line / 3)
    return bool(np.count_nonzero(wide & mask[:, ::-1]) > 0.8 * np.count_nonzero(mask))


def _caption(first: TextLine, texts: Sequence[TextLine]) -> list[TextLine]:
    lines = [first]
    for text in sorted(texts, key=lambda text: text.box.y1):
        last, box = lines[-1].box, text.box
        shift = min(abs(box.centre[0] - last.centre[0]), abs(box.x1 - last.x1))
        if abs(box.y1 - last.y2) < 0.45 * last.height and shift < 0.4 * last.height:
            lines.append(text)
    return lines


def _node(scene: Scene, icon: Box, caption: list[TextLine]) -> NodeRegion:
    words = enclosing(text.box for text in caption)
    whole = Box(*scene.within(enclosing([icon, words])))
    mask = np.zeros((int(whole.height), int(whole.width)), np.uint8)
    x, y = words.centre
    between = Box(x, y, x, y) if gap(icon, words) else words
    for part in (enclosing([icon, between]), words):
        mask[window(part, whole)] = 1
    paper = dominant_colour(scene.pixels[window(words)])
    return NodeRegion(whole_pixels(whole), mask, paper, caption, is_icon=True)
