"""Marks the pixels of a crop that belong to a node: its outline, lids, tabs and badges."""

import math

import cv2
import numpy as np

from foveal.extract.diagrams.crop import (
    LINE_HEIGHT,
    MIN_CONTRAST,
    BinarizedCrop,
    disk,
)
from foveal.extract.diagrams.node_regions import (
    ByteMask,
    NodeRegion,
    convex_hull,
    fill_holes,
    solid_parts,
)
from foveal.geometry import grown
from foveal.imaging.arrays import border_pixels, morph, square, window
from foveal.imaging.background import median_level
from foveal.imaging.components import bounding_box, connected_components, contours_with_holes

_THICKEST_OUTLINE = 14
_LID_ROOM = 2 * LINE_HEIGHT, 5 * LINE_HEIGHT
_LARGEST_BADGE = 3 * LINE_HEIGHT


def mark_node(crop: BinarizedCrop, shape: NodeRegion, number: int) -> None:
    """Mark a node with its outline and the lids, tabs and bars that belong to it."""
    box = crop.to_crop(shape.box)
    part = crop.window(grown(box, np.clip(0.6 * min(box.width, box.height), *_LID_ROOM)))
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
    around = cv2.dilate(body, square(LINE_HEIGHT)) - body
    if not around.any():
        return body
    drawn = (_contrast_to_median(grey, around) > MIN_CONTRAST) & (body == 0)
    solid = solid_parts(drawn.view(np.uint8), LINE_HEIGHT / 3, 0.75 * LINE_HEIGHT)
    if not solid.any():
        return solid
    parts, stats, _ = connected_components(solid)
    large = np.flatnonzero(stats[:, 2:4].max(1) > _LARGEST_BADGE) + 1
    others = [0, *border_pixels(parts), *large]
    touching = np.setdiff1d(parts[cv2.dilate(body, square(5)) > 0], others)
    near = cv2.dilate(np.isin(parts, touching).view(np.uint8), square(LINE_HEIGHT // 2 | 1))
    return cv2.dilate(near & drawn, square(5))


def _outline_width(inside: ByteMask, ink: ByteMask) -> int:
    """Return the width of a node's outline, or 0 for a shape that is only filled."""
    steps = _THICKEST_OUTLINE + 1
    near = window(grown(bounding_box(inside), steps))
    distance = cv2.convertScaleAbs(cv2.distanceTransform(1 - inside[near], cv2.DIST_L2, 3))
    on_ink, in_all = (
        cv2.calcHist([distance], [0], mask, [steps], [0, steps]).ravel()
        for mask in (ink[near], None)
    )
    inked = on_ink / np.maximum(in_all, 1)
    width = 0
    for step in range(1, steps):
        # A shadow lies along half of the outline, and a dashed outline is thin.
        if inked[step] > (0.4 if step < 4 else 0.62):
            width = step
        elif width or step > 2:
            break
    return width


def _outline_mask(grey: ByteMask, inside: ByteMask) -> ByteMask:
    """Return the pixels that differ from a node's fill nearly as much as its outline does."""
    contrast = _contrast_to_median(grey, inside)
    rim = cv2.dilate(inside, square(3)) > inside
    outline = median_level(morph(contrast, cv2.MORPH_DILATE, 5, 5)[rim])
    return np.asarray(contrast > max(0.35 * outline, 12), np.uint8)


def _with_compartments(inside: ByteMask, ink: ByteMask, outline: int) -> ByteMask:
    """Add the small cells that lie along the shape. A hollow arrowhead touches only by its tip."""
    if not contours_with_holes(ink | inside):
        return np.asarray(cv2.morphologyEx(inside, cv2.MORPH_CLOSE, square(2 * outline + 3)))
    beside = cv2.dilate(inside, disk(outline + 3)) > 0
    # The soft edge of a line may have the fill's grey, and would lead a cell out along the line.
    like_fill = (ink | inside) == 0
    like_fill &= beside | (morph(like_fill, cv2.MORPH_OPEN, 5, 5) > 0)
    cells, stats, _ = connected_components(like_fill, connectivity=4)
    count = len(stats) + 1
    rims = cv2.dilate(cv2.max(ink, inside), square(3)) > 0
    rim = np.bincount(cells[rims], minlength=count)
    shared = np.bincount(cells[rims & beside], minlength=count)
    hull = cv2.fillConvexPoly(inside.copy(), convex_hull(inside), (1,))
    is_long = stats[:, 2:4].max(1) > 0.75 * LINE_HEIGHT
    is_inset = np.bincount(cells[hull > 0], minlength=count)[1:] > 0
    is_part = shared > 0.3 * rim
    is_part[1:] &= (stats[:, 4] < 0.8 * inside.sum()) & (is_long | is_inset)
    # The space between a node and the next reaches far out on both sides.
    x1, y1, x2, y2 = grown(bounding_box(inside), outline + LINE_HEIGHT / 2)
    left, top, width, height, _ = stats.T
    is_part[1:] &= ~(((left < x1) & (left + width > x2)) | ((top < y1) & (top + height > y2)))
    is_part[[0, *border_pixels(cells)]] = False
    whole: ByteMask = inside | is_part[cells].astype(np.uint8)
    return np.asarray(cv2.morphologyEx(whole, cv2.MORPH_CLOSE, square(2 * outline + 3)))


def _with_sharp_corners(body: ByteMask, outline: int) -> ByteMask:
    """Extend sharp corners, whose outline runs far out and would look like an arrowhead."""
    corners = cv2.approxPolyDP(convex_hull(body), 3, True)[:, 0].astype(float)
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


def _contrast_to_median(grey: ByteMask, where: ByteMask) -> ByteMask:
    """Return each pixel's distance from the median level under a mask."""
    counts = cv2.calcHist([grey], [0], where, [256], [0, 256]).cumsum()
    return cv2.convertScaleAbs(grey, beta=-float(counts.searchsorted(counts[-1] / 2)))
