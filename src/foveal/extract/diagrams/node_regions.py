"""Flood-fills the region of one colour behind a text, and measures its shape."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import enclosing, grown, moved, whole_pixels
from foveal.imaging.arrays import border_pixels, square, window
from foveal.imaging.background import dominant_colour, grey_contrast, median_level
from foveal.imaging.colour import Colour
from foveal.imaging.components import Contour, bounding_box, connected_components, find_contours
from foveal.page.scene import Scene
from foveal.schema.base import Box, Corners
from foveal.schema.elements import TextLine

ByteMask = NDArray[Any]
"""One byte a pixel. OpenCV's own annotations do not say which type they return."""

_MIN_SOLIDITY = 0.86
_MIN_SYMMETRY = 0.86
_FAINTEST_OUTLINE = 40
_LEAST_SHADING, _STEEPEST_SHADING = 3, 5
"""The change of grey across a text, and from one pixel to the next."""
_TALLEST_BAND, _WIDEST_BAND, _WIDEST_GAP = 3.5, 24, 0.45
"""In line heights."""


@dataclass(eq=False)
class NodeRegion:
    """The inside of a node, without its outline."""

    corners: Corners
    mask: ByteMask
    fill: Colour
    texts: list[TextLine] = field(default_factory=list)
    members: list[TextLine] | None = None
    """The lines under the heading, if it is a class box or an entity's table."""
    is_icon: bool = False
    is_bare: bool = False
    """Whether it is only text, with no shape or icon."""

    @property
    def box(self) -> Box:
        return Box(*self.corners)

    @property
    def line_height(self) -> float:
        """The median height of its lines."""
        return median(text.box.height for text in self.texts)

    def holds(self, x: float, y: float) -> bool:
        """Return whether a point of the picture lies on its mask."""
        left, top, right, bottom = self.corners
        return (
            left <= x < right and top <= y < bottom and self.mask[int(y) - top, int(x) - left] > 0
        )


def bare_node(scene: Scene, texts: Sequence[TextLine]) -> NodeRegion:
    """Return some lines of text as a node."""
    node = framed_node(scene, enclosing(text.box for text in texts), texts)
    return replace(node, is_icon=True, is_bare=True)


def framed_node(scene: Scene, frame: Box, texts: Sequence[TextLine]) -> NodeRegion:
    """Return a rectangle with its text as a node."""
    area = window(box := Box(*scene.within(frame)))
    mask, fill = np.ones_like(scene.grey[area]), dominant_colour(scene.pixels[area])
    return NodeRegion(whole_pixels(box), mask, fill, list(texts))


def free_texts(texts: Sequence[TextLine], shapes: Sequence[NodeRegion]) -> list[TextLine]:
    """Return the texts that are on none of the shapes."""
    held = {text for shape in shapes for text in shape.texts}
    return [
        text
        for text in texts
        if text not in held and not any(shape.holds(*text.box.centre) for shape in shapes)
    ]


def flood_fill(
    scene: Scene, box: Box, tolerance: int, reach: float, wider: float = 0
) -> NodeRegion | None:
    """Return the region of one colour behind a text, if it is closed within `reach`."""
    around = grown(box, reach)
    left, top, right, bottom = scene.within(
        around._replace(x1=around.x1 - wider, x2=around.x2 + wider)
    )
    patch = scene.pixels[top:bottom, left:right]
    fill = dominant_colour(scene.pixels[window(box)])
    similar = cv2.inRange(
        patch, np.subtract(fill, float(tolerance)), np.add(fill, float(tolerance))
    )
    x1, y1, x2, y2 = scene.within(_core(box))
    core = np.s_[y1 - top : y2 - top, x1 - left : x2 - left]
    background = np.count_nonzero(similar[core])
    # A seed may fall within a letter, so several are tried.
    for _ in range(6):
        ys, xs = np.nonzero(similar[core] == 255)
        if not len(xs):
            break
        seed = int(xs[len(xs) // 7]) + x1 - left, int(ys[len(xs) // 7]) + y1 - top
        *_, (x, y, width, height) = cv2.floodFill(similar, None, seed, (128,))
        if np.count_nonzero(similar[core] == 128) > 0.3 * background:
            cut = [x == 0, y == 0, x + width == right - left, y + height == bottom - top]
            if any(cut):
                # A heading's band is low, and as wide as the longest row under it.
                if not (wider or cut[1] or cut[3]) and height < _TALLEST_BAND * box.height:
                    return flood_fill(scene, box, tolerance, reach, _WIDEST_BAND * box.height)
                return None
            mask = fill_holes((similar[y : y + height, x : x + width] == 128).astype(np.uint8))
            return NodeRegion((left + x, top + y, left + x + width, top + y + height), mask, fill)
        speck = similar[y : y + height, x : x + width]
        speck[speck == 128] = 0
    return None


def fill_gradient(scene: Scene, box: Box, reach: float, wider: float = 0) -> NodeRegion | None:
    """Return the region behind a text whose shade changes smoothly, if it is closed."""
    behind = scene.grey[window(box)]
    sides = behind[0], behind[-1], behind[:, 0], behind[:, -1]
    if np.ptp([median_level(side) for side in sides]) < _LEAST_SHADING:
        return None
    around = grown(box, reach)
    area = Box(*scene.within(around._replace(x1=around.x1 - wider, x2=around.x2 + wider)))
    slopes = cv2.morphologyEx(scene.grey[window(area)], cv2.MORPH_GRADIENT, square(2))
    parts = connected_components(slopes <= _STEEPEST_SHADING, connectivity=4).labels
    counts = np.bincount(parts[window(box, area)].ravel(), minlength=2)
    inside = parts == counts[1:].argmax() + 1
    if not inside.any():
        return None
    if border_pixels(inside).any():
        is_band = not wider and inside.any(1).sum() < _TALLEST_BAND * box.height
        return fill_gradient(scene, box, reach, _WIDEST_BAND * box.height) if is_band else None
    return _region_of(scene, inside.view(np.uint8), area, box)


def fill_to_outline(scene: Scene, box: Box, reach: float, share: float) -> NodeRegion | None:
    """Return the region behind a text that strong lines enclose, though they have small gaps.

    It passes over hatching and gradients, and stays within dashed and hand-drawn outlines.
    A strong line has at least `share` of the text's contrast.
    """
    area = Box(*scene.within(grown(box, reach)))
    behind = scene.grey[window(box)]
    paper = median_level(behind)
    strong = max(share * float(grey_contrast(behind, paper).max()), _FAINTEST_OUTLINE)
    walls = (grey_contrast(scene.grey[window(area)], paper) > strong).view(np.uint8)
    walls[window(box, area)] = 0
    bridge = square(int(_WIDEST_GAP * min(box.height, 1.5 * scene.text_height)) | 1)
    inside = cv2.dilate(walls, bridge)
    seed = int(box.centre[0] - area.x1), int(box.centre[1] - area.y1)
    if not (0 <= seed[0] < area.width and 0 <= seed[1] < area.height) or inside[seed[::-1]]:
        return None
    cv2.floodFill(inside, None, seed, (2,))
    if (border_pixels(inside) == 2).any():
        return None
    return _region_of(scene, cv2.dilate((inside == 2).view(np.uint8), bridge), area, box)


def _region_of(scene: Scene, inside: ByteMask, area: Box, text: Box) -> NodeRegion:
    """Return a mask of `area` as the region behind a text."""
    mask = fill_holes(inside)
    found = bounding_box(mask)
    fill = dominant_colour(scene.pixels[window(text)])
    return NodeRegion(whole_pixels(moved(found, area.x1, area.y1)), mask[window(found)], fill)


def distance_map(
    scene: Scene, shape: NodeRegion, reach: float
) -> tuple[tuple[slice, slice], NDArray[np.float32]]:
    """Return the window around a shape, and each of its pixels' distance from the shape."""
    left, top, right, bottom = scene.within(grown(shape.box, reach))
    x1, y1, x2, y2 = shape.corners
    outside = np.ones((bottom - top, right - left), np.uint8)
    outside[y1 - top : y2 - top, x1 - left : x2 - left] -= shape.mask
    distances = np.asarray(cv2.distanceTransform(outside, cv2.DIST_L2, 3), np.float32)
    return (slice(top, bottom), slice(left, right)), distances


def fill_holes(mask: ByteMask) -> ByteMask:
    """Return the mask with its holes filled."""
    outlines = find_contours(mask)
    return np.asarray(cv2.drawContours(np.zeros_like(mask), outlines, -1, (1,), cv2.FILLED))


def solid_parts(drawn: ByteMask, line: float, thinnest: float) -> ByteMask:
    """Return the pictures in a mask: what is thicker than lines once small holes are filled."""
    holes = [one for one in find_contours(drawn, holes=True) if cv2.contourArea(one) < 4 * line**2]
    filled = drawn.copy()
    for hole in holes:
        cv2.drawContours(filled, [hole], -1, (1,), cv2.FILLED)
    kernel = np.ones((int(thinnest) | 1,) * 2, np.uint8)
    return cv2.morphologyEx(filled, cv2.MORPH_OPEN, kernel, borderValue=(0,))


def is_rectangular(mask: ByteMask) -> bool:
    """Return whether a shape fills most of its box."""
    return bool(cv2.contourArea(convex_hull(mask)) > 0.82 * mask.size)


def convex_hull(mask: ByteMask) -> Contour:
    """Return the convex hull of a mask. From its contours, this is far quicker than from pixels."""
    return cv2.convexHull(np.concatenate(find_contours(mask)))


def symmetry_and_solidity(mask: ByteMask) -> tuple[float, float]:
    """Return how symmetric and how convex a shape is, each from 0 to 1."""
    hull = np.zeros_like(mask)
    cv2.fillConvexPoly(hull, convex_hull(mask), (1,))
    area = np.count_nonzero(hull)
    mirrored = hull[:, ::-1], hull[::-1], hull[::-1, ::-1]
    shared = max(np.count_nonzero(hull & mirror) for mirror in mirrored)
    return float(shared / area), float(np.count_nonzero(mask) / area)


def is_regular(mask: ByteMask) -> bool:
    """Return whether a shape is convex and symmetric, as spaces between arrows seldom are."""
    symmetry, solidity = symmetry_and_solidity(mask)
    # Letters that touch the outline and the lid of a cylinder both take bites out of the shape.
    return symmetry > _MIN_SYMMETRY and solidity > _MIN_SOLIDITY - 0.2 * (symmetry > 0.96)


def _core(box: Box) -> Box:
    """Return a line's box without its margins, which may lie beyond a tight outline."""
    x, y = box.width / 10, box.height / 6
    return Box(box.x1 + x, box.y1 + y, box.x2 - x, box.y2 - y)
