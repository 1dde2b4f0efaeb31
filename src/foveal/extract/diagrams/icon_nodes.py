"""Finds the nodes that are an icon with a caption under it or beside it."""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np

from foveal.extract.diagrams.node_regions import ByteMask, NodeRegion, is_rectangular, solid_parts
from foveal.geometry import enclosing, gap, grown, moved, whole_pixels
from foveal.imaging.arrays import morph, window
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.imaging.components import bounding_box, connected_components, find_contours
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

# In line heights.
_SMALLEST, _LARGEST, _FURTHEST = 1.3, 9, 1.6
_SLIMMEST = 0.35
_CONTRAST, _LOGO_LETTERS = 32, 4
_DENSE = 0.2
"""The share of its box that line art inks, and an arrow does not."""
_WORKING_LINE = 12
"""Larger print is looked at in steps of several pixels."""


def find_icon_nodes(
    scene: Scene, texts: Sequence[TextLine], shapes: Sequence[NodeRegion], sides: int = 2
) -> list[NodeRegion]:
    """Return the icons that these texts are captions of. `shapes` are known nodes, and no icons.

    With `sides` 1, icons are looked for only above their captions.
    """
    found: list[NodeRegion] = []
    for axis, text in product(range(sides), sorted(texts, key=lambda text: text.box.y1)):
        scene.checkpoint()
        if sum(map(str.isalnum, text.text)) < 2 or any(text in one.texts for one in found):
            continue
        if icon := _icon_at(scene, text.box, [one.box for one in (*shapes, *found)], axis):
            found.append(_node(scene, icon, _caption(text, texts)))
    return found


def may_be_logo(shape: NodeRegion) -> bool:
    """Return whether a shape is a small square with a few letters, which a caption may name."""
    width, height = shape.box.width, shape.box.height
    is_short = sum(len(text.text) for text in shape.texts) <= _LOGO_LETTERS
    return is_short and 0.8 < width / height < 1.25 and is_rectangular(shape.mask)


def _icon_at(scene: Scene, caption: Box, taken: Sequence[Box], axis: int) -> Box | None:
    """Return the picture that is centred above a caption for `axis` 0, or to its left for 1."""
    line, (x, y) = min(caption.height, 1.3 * scene.text_height), caption.centre

    def area(half: float, depth: float) -> Box:
        above = Box(x - half * line, caption.y1 - depth * line, x + half * line, caption.y1)
        beside = Box(caption.x1 - depth * line, y - half * line, caption.x1, y + half * line)
        return Box(*scene.within(beside if axis else above))

    close = scene.grey[window(area(1, _FURTHEST))]
    if not close.size or np.ptp(close) < _CONTRAST:
        return None
    pictures = _pictures(scene, area(_LARGEST / 2 + 1, _LARGEST + _FURTHEST), caption, taken)
    for icon in sorted(pictures, key=lambda box: -box.area):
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
    strokes = _inner_strokes(drawn, line)
    figures = find_contours(morph(strokes, cv2.MORPH_CLOSE, line / 2, line / 2))
    trimmed = [_without_stalks(strokes, bounding_box(figure), line) for figure in figures]
    free = [box for box in trimmed if _is_drawing(strokes[window(box)], line)]
    boxes = [*map(bounding_box, (*find_contours(joined), *find_contours(solid))), *free]
    return [moved(Box(*(side * step for side in box)), area.x1, area.y1) for box in boxes]


def _inner_strokes(mask: ByteMask, line: float) -> ByteMask:
    """Return a mask without what runs out of it, and without long straight lines."""
    labels, stats, _ = connected_components(mask)
    x, y, width, height, _ = stats.T
    is_line = (np.minimum(width, height) < 0.7 * line) & (np.maximum(width, height) > 3 * line)
    kept = (x > 0) & (y > 0) & (x + width < mask.shape[1]) & ~is_line
    return np.append(False, kept)[labels].view(np.uint8)


def _without_stalks(strokes: ByteMask, box: Box, line: float) -> Box:
    """Return a figure's box without the lines that run straight up to it."""
    if min(box.width, box.height) < _SMALLEST * line:
        return box
    part, bounds = strokes[window(box)], []
    for across in (part.T, part):
        spans = across.shape[1] - across.argmax(1) - across[:, ::-1].argmax(1)
        wide = np.flatnonzero(across.any(1) & (spans > 0.8 * line))
        first, last = (wide[0], wide[-1] + 1) if len(wide) else (0, 0)
        bounds.append(
            (first * (first > line / 2), last if len(spans) - last > line / 2 else len(spans))
        )
    (x1, x2), (y1, y2) = np.array(bounds).tolist()
    return moved(Box(x1, y1, x2, y2), box.x1, box.y1)


def _is_drawing(mask: ByteMask, line: float) -> bool:
    """Return whether strokes are dense, or balanced left and right, as a figure's are."""
    if min(mask.shape) < _SMALLEST * line:
        return False
    if mask.mean() > _DENSE:
        return True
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
    between = Box(x, y, x, y)
    for part in (enclosing([icon, between]), words):
        mask[window(part, whole)] = 1
    paper = dominant_colour(scene.pixels[window(words)])
    return NodeRegion(whole_pixels(whole), mask, paper, caption, is_icon=True)
