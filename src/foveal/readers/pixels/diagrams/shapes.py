"""Finds nodes: the closed, even shapes that the paper around a label spreads out into."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.evidence import Box, Corners, Observation
from foveal.geometry import clamp, enclosing, grown, likeness, whole_pixels
from foveal.readers.pixels.scene import Scene, box_of

Mask = NDArray[np.uint8]

# The widest gets through JPEG noise; the narrowest stops at the edge of a pale, unlined fill.
_TOLERANCES = (40, 18, 6)
_REACH = 7
"""How far from its label a node's outline may lie, in line heights."""
_LEAST_SOLIDITY = 0.86
_LEAST_SYMMETRY = 0.86


@dataclass(eq=False)
class Shape:
    """The inside of a node, without its outline."""

    corners: Corners
    mask: Mask
    fill: NDArray[np.int16]
    texts: list[Observation] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return Box(*self.corners)

    @property
    def line_height(self) -> float:
        return float(np.median([box_of(text).height for text in self.texts]))

    def holds(self, x: float, y: float) -> bool:
        left, top, right, bottom = self.corners
        return (
            left <= x < right and top <= y < bottom and self.mask[int(y) - top, int(x) - left] > 0
        )


def find_shapes(scene: Scene, texts: Sequence[Observation], quickly: bool = False) -> list[Shape]:
    """The innermost shapes around these texts, each with all the lines that it holds."""
    shapes: list[Shape] = []
    centres = np.array([box_of(text).centre for text in scene.texts])
    for text in texts:
        scene.checkpoint()
        box = box_of(text)
        if not box.area or any(s.holds(*box.centre) and _is_on(scene, box, s) for s in shapes):
            continue
        for tolerance in _TOLERANCES[1:2] if quickly else _TOLERANCES:
            shape = flood(scene, box, tolerance)
            if shape and _fits(box, shape) and _is_even(shape.mask):
                near = ((centres >= shape.corners[:2]) & (centres < shape.corners[2:])).all(1)
                held = [index for index in np.flatnonzero(near) if shape.holds(*centres[index])]
                shape.texts = [scene.texts[index] for index in held]
                if text in shape.texts and _is_node(scene, shape):
                    if all(likeness(shape.box, other.box) < 0.9 for other in shapes):
                        shapes.append(shape)
                    break
    return [shape for shape in shapes if not any(_frames(shape, other) for other in shapes)]


def flood(scene: Scene, box: Box, tolerance: int) -> Shape | None:
    """The area of one colour behind a label, if it is closed on every side."""
    size = scene.picture.image.size
    reach = _REACH * min(box.height, 2 * scene.text_height) + box.width / 4
    left, top, right, bottom = whole_pixels(clamp(grown(box, reach), *size))
    window = scene.pixels[top:bottom, left:right]
    fill = paper_behind(scene, box)
    alike = cv2.inRange(window, fill - float(tolerance), fill + float(tolerance))
    x1, y1, x2, y2 = whole_pixels(clamp(_core(box), *size))
    core = np.s_[y1 - top : y2 - top, x1 - left : x2 - left]
    paper = np.count_nonzero(alike[core])
    # A seed may fall within a letter, so several are tried.
    for _ in range(6):
        ys, xs = np.nonzero(alike[core] == 255)
        if not len(xs):
            break
        seed = int(xs[len(xs) // 7]) + x1 - left, int(ys[len(xs) // 7]) + y1 - top
        *_, (x, y, width, height) = cv2.floodFill(alike, None, seed, (128,))  # type: ignore[call-overload]
        if np.count_nonzero(alike[core] == 128) > 0.3 * paper:
            cut = [x == 0, y == 0, x + width == right - left, y + height == bottom - top]
            if any(cut):
                return None
            mask = filled((alike[y : y + height, x : x + width] == 128).astype(np.uint8))
            return Shape((left + x, top + y, left + x + width, top + y + height), mask, fill)
        speck = alike[y : y + height, x : x + width]
        speck[speck == 128] = 0
    return None


def paper_behind(scene: Scene, box: Box) -> NDArray[np.int16]:
    """The commonest colour in a line's box."""
    left, top, right, bottom = whole_pixels(box)
    grey = scene.grey[top:bottom, left:right]
    usual = grey // 8 == np.bincount(grey.ravel() // 8).argmax()
    sample = scene.pixels[top:bottom, left:right][usual]
    return np.asarray(np.median(sample[:: len(sample) // 50 + 1], axis=0), np.int16)


def filled(mask: Mask) -> Mask:
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return np.asarray(cv2.drawContours(np.zeros_like(mask), outlines, -1, (1,), cv2.FILLED))


def evenness(mask: Mask) -> tuple[float, float]:
    """How symmetric and how convex a shape is, each from 0 to 1."""
    hull = np.zeros_like(mask)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(mask)), (1,))
    area = np.count_nonzero(hull)
    mirrored = hull[:, ::-1], hull[::-1], hull[::-1, ::-1]
    shared = max(np.count_nonzero(hull & mirror) for mirror in mirrored)
    return float(shared / area), float(np.count_nonzero(mask) / area)


def _is_even(mask: Mask) -> bool:
    """Nodes are convex and symmetric. The spaces that arrows enclose are seldom both."""
    symmetry, solidity = evenness(mask)
    # Letters that touch the outline and the lid of a cylinder both take bites out of the shape.
    return symmetry > _LEAST_SYMMETRY and solidity > _LEAST_SOLIDITY - 0.2 * (symmetry > 0.96)


def _fits(box: Box, shape: Shape) -> bool:
    """OCR's box is loose, but the letters in it do not stick out of their node."""
    inset = min(0.9 * box.height, box.width / 2)
    is_spanned = shape.box.x1 < box.x1 + inset and box.x2 - inset < shape.box.x2
    return is_spanned and shape.box.height > 0.7 * box.height and shape.box.width > 0.6 * box.width


def _core(box: Box) -> Box:
    return Box(box.x1 + box.width * 0.1, box.y1, box.x2 - box.width * 0.1, box.y2)


def _is_on(scene: Scene, box: Box, shape: Shape) -> bool:
    """Whether a line is written on the shape itself, and not on a smaller one within it."""
    is_snug = shape.box.height < 2 * box.height * len(shape.texts)
    return is_snug and bool(np.abs(paper_behind(scene, box) - shape.fill).max() < _TOLERANCES[1])


def _is_node(scene: Scene, shape: Shape) -> bool:
    """The hole in an arrowhead or a letter is too small, and a wedge between lines too lopsided."""
    centre = cv2.moments(shape.mask, binaryImage=True)
    lean = abs(centre["m01"] / centre["m00"] / shape.box.height - 0.5)
    is_wedge = lean > 0.09 and enclosing(map(box_of, shape.texts)).width > 0.7 * shape.box.width
    is_tiny = min(shape.box.width, shape.box.height) < 0.7 * scene.text_height
    return not (is_wedge or is_tiny or _is_backing(scene, shape)) and _stands_out(scene, shape)


def _stands_out(scene: Scene, shape: Shape) -> bool:
    """By its outline or its fill, which the cells of squared paper have not."""
    area, outside = surroundings(scene, shape, 6)
    contrast = np.abs(scene.pixels[area][(outside > 0) & (outside < 6)] - shape.fill).max(1)
    return bool(len(contrast) and (np.median(contrast) > 5 or (contrast > 30).mean() > 0.12))


def surroundings(
    scene: Scene, shape: Shape, reach: float
) -> tuple[tuple[slice, slice], NDArray[np.float32]]:
    """The part of the picture around a shape, and how far each of its pixels is from the shape."""
    left, top, right, bottom = whole_pixels(
        clamp(grown(shape.box, reach), *scene.picture.image.size)
    )
    x1, y1, x2, y2 = shape.corners
    outside = np.ones((bottom - top, right - left), np.uint8)
    outside[y1 - top : y2 - top, x1 - left : x2 - left] -= shape.mask
    distances = np.asarray(cv2.distanceTransform(outside, cv2.DIST_L2, 3), np.float32)
    return (slice(top, bottom), slice(left, right)), distances


def _is_backing(scene: Scene, shape: Shape) -> bool:
    """The patch behind an arrow's label is no larger than its text, and has no outline."""
    written = enclosing(map(box_of, shape.texts))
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
