"""Finds nodes: the closed, even shapes that the paper around a label spreads out into."""

from collections.abc import Sequence

import cv2
import numpy as np

from foveal.extract.diagrams.node_regions import (
    Mask,
    Shape,
    flood,
    is_even,
    paper_behind,
    surroundings,
)
from foveal.geometry import enclosing, iou
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

# The widest gets through JPEG noise; the narrowest stops at the edge of a pale, unlined fill.
_TOLERANCES = (40, 18, 6)
_REACH = 7
"""How far from its label a node's outline may lie, in line heights."""


def find_shapes(scene: Scene, texts: Sequence[TextLine]) -> list[Shape]:
    """The innermost shapes around these texts, each with all the lines that it holds."""
    shapes: list[Shape] = []
    centres = np.array([text.box.centre for text in scene.lines])
    for text in texts:
        scene.checkpoint()
        box = text.box
        if not box.area or any(s.holds(*box.centre) and _is_on(scene, box, s) for s in shapes):
            continue
        reach = _REACH * min(box.height, 2 * scene.text_height) + box.width / 4
        for tolerance in _TOLERANCES:
            shape = flood(scene, box, tolerance, reach)
            if shape and _fits(box, shape) and is_even(shape.mask):
                near = ((centres >= shape.corners[:2]) & (centres < shape.corners[2:])).all(1)
                held = [
                    index for index in np.flatnonzero(near).tolist() if shape.holds(*centres[index])
                ]
                shape.texts = [scene.lines[index] for index in held]
                if text in shape.texts and _is_node(scene, shape):
                    if all(iou(shape.box, other.box) < 0.9 for other in shapes):
                        shapes.append(shape)
                    break
    return [shape for shape in shapes if not any(_frames(shape, other) for other in shapes)]


def _fits(box: Box, shape: Shape) -> bool:
    """OCR's box is loose, but the letters in it do not stick out of their node."""
    inset = min(0.9 * box.height, box.width / 2)
    is_spanned = shape.box.x1 < box.x1 + inset and box.x2 - inset < shape.box.x2
    return is_spanned and shape.box.height > 0.7 * box.height and shape.box.width > 0.6 * box.width


def _is_on(scene: Scene, box: Box, shape: Shape) -> bool:
    """Whether a line is written on the shape itself, and not on a smaller one within it."""
    is_snug = shape.box.height < 2 * box.height * len(shape.texts)
    return is_snug and bool(np.abs(paper_behind(scene, box) - shape.fill).max() < _TOLERANCES[1])


def _is_node(scene: Scene, shape: Shape) -> bool:
    """The hole in an arrowhead or a letter is too small, and a wedge between lines too lopsided."""
    centre = cv2.moments(shape.mask, binaryImage=True)
    lean = abs(centre["m01"] / centre["m00"] / shape.box.height - 0.5)
    is_wedge = (
        lean > 0.09 and enclosing(one.box for one in shape.texts).width > 0.7 * shape.box.width
    )
    is_tiny = min(shape.box.width, shape.box.height) < 0.7 * scene.text_height
    return not (is_wedge or is_tiny or _is_backing(scene, shape)) and _stands_out(scene, shape)


def _stands_out(scene: Scene, shape: Shape) -> bool:
    """By its outline or its fill, which the cells of squared paper have not."""
    area, outside = surroundings(scene, shape, 6)
    contrast = np.abs(scene.pixels[area][(outside > 0) & (outside < 6)] - shape.fill).max(1)
    return bool(len(contrast) and (np.median(contrast) > 5 or (contrast > 30).mean() > 0.12))


def _is_backing(scene: Scene, shape: Shape) -> bool:
    """The patch behind an arrow's label is no larger than its text, and has no outline."""
    written = enclosing(one.box for one in shape.texts)
    line = max(shape.line_height, scene.text_height)
    if (
        shape.box.width - written.width > 0.5 * line
        or shape.box.height - written.height > 0.6 * line
    ):
        return False
    left, top, right, bottom = shape.corners
    around = scene.grey[max(top - 5, 0) : bottom + 5, max(left - 5, 0) : right + 5]
    fill = float(cv2.cvtColor(shape.fill.astype(np.uint8)[None, None], cv2.COLOR_RGB2GRAY)[0, 0])
    outlined = 0
    for turns in range(4):
        side = np.rot90(around, turns)
        third = side.shape[1] // 3
        across = np.median(side[:6, third : 2 * third + 1], axis=1)
        low, high = sorted((across[0], fill))
        outlined += across.min() < low - 25 or across.max() > high + 25
    return outlined < 2 and _is_square(shape.mask)


def _is_square(mask: Mask) -> bool:
    return bool(cv2.contourArea(cv2.convexHull(cv2.findNonZero(mask))) > 0.82 * mask.size)


def _frames(outer: Shape, inner: Shape) -> bool:
    if outer is inner or not outer.holds(*inner.box.centre):
        return False
    return outer.box.area > inner.box.area
