"""Crops the picture to the nodes, scales it to a standard text size, and binarizes its lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.node_regions import (
    ByteMask,
    NodeRegion,
    convex_hull,
    fill_holes,
    solid_parts,
)
from foveal.geometry import clamp, enclosing, grown, intersection, moved, scaled, whole_pixels
from foveal.imaging.arrays import border_pixels, square, window
from foveal.imaging.background import colour_contrast, grey_contrast, median_level
from foveal.imaging.components import connected_components, label_components
from foveal.page.scene import Scene
from foveal.schema.base import Box, Corners
from foveal.schema.elements import TextLine

Points = NDArray[np.float64]

LINE_HEIGHT = 28
"""The height of a line of text in a crop. All lengths in a crop are pixels at this size."""
_MARGIN = 10
"""How far an arrow may swing out from the nodes, in line heights."""
_MAX_PIXELS = 12e6
_MIN_CONTRAST = 26
_THICKEST_OUTLINE = 7


@dataclass(eq=False)
class BinarizedCrop:
    """The scaled crop of `area`, with the masks that the later steps work on."""

    area: Box
    scale: float
    grey: ByteMask
    ink: ByteMask
    """1 on lines and arrowheads. Nodes and loose letters are wiped off."""
    node_ids: NDArray[np.int16]
    """On each node, its index plus one."""
    text_mask: ByteMask
    """1 where a label may hide a line."""
    frame_mask: ByteMask
    """1 along the frames of groups."""

    def to_crop(self, box: Box) -> Box:
        """Map a box of the picture into the crop."""
        return scaled(moved(box, -self.area.x1, -self.area.y1), self.scale)

    def to_picture(self, box: Box) -> Box:
        """Map a box of the crop back into the picture."""
        return moved(scaled(box, 1 / self.scale), self.area.x1, self.area.y1)

    def window(self, box: Box) -> tuple[slice, slice]:
        """Return the rows and columns of the crop that a box touches."""
        return window(Box(*self.within(box)))

    def within(self, box: Box) -> Corners:
        """Return the whole pixels of the crop that a box touches."""
        return whole_pixels(clamp(box, self.ink.shape[1], self.ink.shape[0]))


def sample(image: NDArray[np.generic], points: Points) -> NDArray[np.int32]:
    """Return the pixels nearest to an array of (x, y)."""
    x = np.clip((points[..., 0] + 0.5).astype(np.intp), 0, image.shape[1] - 1)
    y = np.clip((points[..., 1] + 0.5).astype(np.intp), 0, image.shape[0] - 1)
    return image[y, x].astype(np.int32)


def disk(radius: int) -> ByteMask:
    """Return a round structuring element."""
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return np.asarray(x * x + y * y <= radius * (radius + 1), np.uint8)


def binarize(
    scene: Scene, shapes: Sequence[NodeRegion], labels: Sequence[TextLine]
) -> BinarizedCrop:
    """Return the crop around the nodes, whose foreground is the lines between them."""
    line = float(np.median([_line_height(scene, shape) for shape in shapes]))
    around = grown(enclosing(shape.box for shape in shapes), _MARGIN * line)
    crop = scaled_crop(scene, around, line)
    crop.ink = threshold(crop.grey, _has_dark_background(crop, shapes))
    for number, shape in enumerate(shapes, 1):
        scene.checkpoint()
        _mark_node(crop, shape, number)
    crop.ink[crop.node_ids > 0] = 0
    at_nodes = np.asarray(cv2.dilate((crop.node_ids > 0).astype(np.uint8), square(9)))
    for label in labels:
        _erase_letters(crop, crop.to_crop(label.box), at_nodes)
    return crop


def scaled_crop(scene: Scene, around: Box, line: float) -> BinarizedCrop:
    """Return a part of the picture whose text is `line` high, with all its masks blank."""
    area = Box(*scene.within(around))
    scale = min(LINE_HEIGHT / line, (_MAX_PIXELS / area.area) ** 0.5)
    method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
    grey = cv2.resize(scene.grey[window(area)], None, fx=scale, fy=scale, interpolation=method)
    ink, text_mask, frame_mask = (np.zeros(grey.shape, np.uint8) for _ in range(3))
    node_ids = np.zeros(grey.shape, np.int16)
    return BinarizedCrop(area, scale, grey, ink, node_ids, text_mask, frame_mask)


def _line_height(scene: Scene, shape: NodeRegion) -> float:
    """Measure a node's line height from its letters, as OCR's boxes may be twice too high."""
    box = intersection(shape.texts[0].box, shape.box)
    left, top, right, bottom = whole_pixels(box)
    contrast = colour_contrast(scene.pixels[top:bottom, left:right], shape.fill)
    x, y = shape.corners[:2]
    inside = shape.mask[top - y : bottom - y, left - x : right - x] > 0
    rows = np.count_nonzero(((contrast > 60) & inside).any(1))
    return float(np.clip(1.7 * rows, 0.6 * shape.line_height, shape.line_height))


def _has_dark_background(crop: BinarizedCrop, shapes: Sequence[NodeRegion]) -> bool:
    corners = np.array([grown(crop.to_crop(shape.box), LINE_HEIGHT / 3) for shape in shapes])
    around = corners[:, [[0, 1], [0, 3], [2, 1], [2, 3]]]
    return bool(np.median(sample(crop.grey, around)) < 120)


def threshold(grey: ByteMask, is_dark: bool) -> ByteMask:
    """Return the mask of narrow marks, against their local background."""
    operation = cv2.MORPH_TOPHAT if is_dark else cv2.MORPH_BLACKHAT
    contrast = cv2.morphologyEx(grey, operation, square(LINE_HEIGHT - 3))
    # Judging by the strongest ink nearby drops blur and JPEG ringing, yet keeps faint lines.
    close, near = cv2.dilate(contrast, square(3)), cv2.dilate(contrast, square(13))
    least = cv2.max(cv2.convertScaleAbs(close, alpha=0.42), cv2.convertScaleAbs(near, alpha=0.24))
    return np.asarray((contrast > least) & (contrast > _MIN_CONTRAST), np.uint8)


def _mark_node(crop: BinarizedCrop, shape: NodeRegion, number: int) -> None:
    """Mark a node with its outline and the lids, tabs and bars that belong to it."""
    box = crop.to_crop(shape.box)
    part = crop.window(grown(box, 2 * LINE_HEIGHT))
    ink = crop.ink[part]
    centring = (crop.scale - 1) / 2
    shift = box.x1 - part[1].start + centring, box.y1 - part[0].start + centring
    transform = np.array([[crop.scale, 0, shift[0]], [0, crop.scale, shift[1]]])
    inside = np.asarray(cv2.warpAffine(shape.mask, transform, ink.shape[::-1]))
    inside = np.asarray(cv2.morphologyEx(inside, cv2.MORPH_CLOSE, square(LINE_HEIGHT // 2 | 1)))
    if shape.is_icon:
        crop.node_ids[part][cv2.dilate(inside, square(3)) > 0] = number
        return
    outline = _outline_width(inside, ink)
    grey = crop.grey[part]
    body = (
        fill_holes(_with_compartments(inside, _outline_mask(grey, inside), outline))
        if outline
        else inside
    )
    outline = max(outline, 1)
    body = _with_sharp_corners(body, outline)
    body = cv2.dilate(body, disk(outline + 1))
    crop.node_ids[part][(body | _badges(grey, body)) > 0] = number


def _badges(grey: ByteMask, body: ByteMask) -> ByteMask:
    """Return the pictures that sit on a node's outline. An arrow to one is an arrow to the node."""
    around = grey[cv2.dilate(body, square(LINE_HEIGHT)) > body]
    if not around.size:
        return body
    drawn = (grey_contrast(grey, median_level(around)) > _MIN_CONTRAST) & (body == 0)
    solid = solid_parts(drawn.view(np.uint8), LINE_HEIGHT / 3, 0.75 * LINE_HEIGHT)
    if not solid.any():
        return solid
    parts = label_components(solid)
    touching = np.setdiff1d(parts[cv2.dilate(body, square(5)) > 0], [0, *border_pixels(parts)])
    near = cv2.dilate(np.isin(parts, touching).view(np.uint8), square(LINE_HEIGHT // 2 | 1))
    return cv2.dilate(near & drawn, square(5))


def _outline_width(inside: ByteMask, ink: ByteMask) -> int:
    """Return the width of a node's outline, or 0 for a shape that is only filled."""
    distance = np.rint(cv2.distanceTransform(1 - inside, cv2.DIST_L2, 3)).astype(np.intp).ravel()
    steps = _THICKEST_OUTLINE + 1
    inked = np.bincount(distance, ink.ravel(), steps) / np.maximum(
        np.bincount(distance, None, steps), 1
    )
    width = 0
    for step in range(1, steps):
        if inked[step] > 0.4:
            width = step
        elif width or step > 2:
            break
    return width


def _outline_mask(grey: ByteMask, inside: ByteMask) -> ByteMask:
    """Return the pixels that differ from a node's fill nearly as much as its outline does."""
    contrast = grey_contrast(grey, median_level(grey[inside > 0]))
    rim = cv2.dilate(inside, square(3)) > inside
    outline = np.median(cv2.dilate(contrast, square(5))[rim])
    return np.asarray(contrast > max(0.35 * outline, 12), np.uint8)


def _with_compartments(inside: ByteMask, ink: ByteMask, outline: int) -> ByteMask:
    """Add the small cells that lie along the shape. A hollow arrowhead touches only by its tip."""
    cells, stats, _ = connected_components((ink | inside) == 0, connectivity=4)
    count = len(stats) + 1
    rims = cv2.dilate(cv2.max(ink, inside), square(3)) > 0
    beside = cv2.dilate(inside, disk(outline + 3)) > 0
    rim = np.bincount(cells[rims], minlength=count)
    shared = np.bincount(cells[rims & beside], minlength=count)
    hull = cv2.fillConvexPoly(inside.copy(), convex_hull(inside), (1,))
    is_long = stats[:, 2:4].max(1) > 0.75 * LINE_HEIGHT
    is_inset = np.bincount(cells[hull > 0], minlength=count)[1:] > 0
    is_part = shared > 0.3 * rim
    is_part[1:] &= (stats[:, 4] < 0.8 * inside.sum()) & (is_long | is_inset)
    is_part[[0, *border_pixels(cells)]] = False
    whole: ByteMask = inside | is_part[cells].astype(np.uint8)
    return np.asarray(cv2.morphologyEx(whole, cv2.MORPH_CLOSE, square(2 * outline + 3)))


def _with_sharp_corners(body: ByteMask, outline: int) -> ByteMask:
    """Extend sharp corners, whose outline runs far out and would look like an arrowhead."""
    corners = cv2.approxPolyDP(cv2.convexHull(cv2.findNonZero(body)), 3, True)[:, 0].astype(float)
    for before, corner, after in zip(
        np.roll(corners, 1, 0), corners, np.roll(corners, -1, 0), strict=True
    ):
        legs = [(corner - other) / max(math.dist(corner, other), 1) for other in (before, after)]
        sine = math.dist(*legs) / 2
        if 0.05 < sine < 0.6:
            outwards = (legs[0] + legs[1]) / np.linalg.norm(legs[0] + legs[1])
            tip = corner + outwards * min((outline + 1) / sine - outline, LINE_HEIGHT / 2)
            cv2.line(body, corner.astype(int).tolist(), np.rint(tip).astype(int).tolist(), (1,))
    return body


def _erase_letters(crop: BinarizedCrop, box: Box, at_nodes: ByteMask) -> None:
    """Erase a label's letters, except those that touch a line, so that the line stays whole."""
    crop.text_mask[crop.window(grown(box, 3))] = 1
    part = crop.window(grown(box, 2))
    ink = crop.ink[part]
    if ink.size:
        components = label_components(ink)
        at_node = components[at_nodes[part] > 0]
        leaving = np.concatenate([border_pixels(components), at_node])
        ink[~np.isin(components, leaving)] = 0
