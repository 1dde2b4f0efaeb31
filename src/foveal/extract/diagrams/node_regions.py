"""The closed area of one colour that lies behind a label, and measures of its form."""

from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import grown
from foveal.imaging.arrays import window
from foveal.page.scene import Scene
from foveal.schema.base import Box, Corners
from foveal.schema.elements import TextLine

Mask = NDArray[Any]
"""One byte a pixel. OpenCV's own annotations do not say which type they return."""

_LEAST_SOLIDITY = 0.86
_LEAST_SYMMETRY = 0.86


@dataclass(eq=False)
class Shape:
    """The inside of a node, without its outline."""

    corners: Corners
    mask: Mask
    fill: NDArray[np.int16]
    texts: list[TextLine] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return Box(*self.corners)

    @property
    def line_height(self) -> float:
        return float(np.median([text.box.height for text in self.texts]))

    def holds(self, x: float, y: float) -> bool:
        left, top, right, bottom = self.corners
        return (
            left <= x < right and top <= y < bottom and self.mask[int(y) - top, int(x) - left] > 0
        )


def flood(scene: Scene, box: Box, tolerance: int, reach: float) -> Shape | None:
    """The area of one colour behind a label, if it is closed on every side."""
    left, top, right, bottom = scene.within(grown(box, reach))
    patch = scene.pixels[top:bottom, left:right]
    fill = paper_behind(scene, box)
    alike = cv2.inRange(patch, fill - float(tolerance), fill + float(tolerance))
    x1, y1, x2, y2 = scene.within(_core(box))
    core = np.s_[y1 - top : y2 - top, x1 - left : x2 - left]
    paper = np.count_nonzero(alike[core])
    # A seed may fall within a letter, so several are tried.
    for _ in range(6):
        ys, xs = np.nonzero(alike[core] == 255)
        if not len(xs):
            break
        seed = int(xs[len(xs) // 7]) + x1 - left, int(ys[len(xs) // 7]) + y1 - top
        *_, (x, y, width, height) = cv2.floodFill(alike, None, seed, (128,))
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
    shades = scene.grey[window(box)] >> 3
    usual = (shades == np.bincount(shades.ravel()).argmax()).astype(np.uint8)
    return np.rint(cv2.mean(scene.pixels[window(box)], usual)[:3]).astype(np.int16)


def surroundings(
    scene: Scene, shape: Shape, reach: float
) -> tuple[tuple[slice, slice], NDArray[np.float32]]:
    """The part of the picture around a shape, and how far each of its pixels is from the shape."""
    left, top, right, bottom = scene.within(grown(shape.box, reach))
    x1, y1, x2, y2 = shape.corners
    outside = np.ones((bottom - top, right - left), np.uint8)
    outside[y1 - top : y2 - top, x1 - left : x2 - left] -= shape.mask
    distances = np.asarray(cv2.distanceTransform(outside, cv2.DIST_L2, 3), np.float32)
    return (slice(top, bottom), slice(left, right)), distances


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


def is_even(mask: Mask) -> bool:
    """Nodes are convex and symmetric. The spaces that arrows enclose are seldom both."""
    symmetry, solidity = evenness(mask)
    # Letters that touch the outline and the lid of a cylinder both take bites out of the shape.
    return symmetry > _LEAST_SYMMETRY and solidity > _LEAST_SOLIDITY - 0.2 * (symmetry > 0.96)


def _core(box: Box) -> Box:
    return Box(box.x1 + box.width * 0.1, box.y1, box.x2 - box.width * 0.1, box.y2)
