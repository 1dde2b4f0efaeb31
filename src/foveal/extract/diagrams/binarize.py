"""The part of a picture that holds the nodes, at a standard size, with its lines set apart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.node_regions import Mask, Shape, filled
from foveal.geometry import clamp, enclosing, grown, intersection, moved, scaled, whole_pixels
from foveal.imaging.arrays import border_pixels, square, window
from foveal.page.scene import Scene
from foveal.schema.base import Box, Corners
from foveal.schema.elements import TextLine

Points = NDArray[np.float64]

UNIT = 28
"""The height of a line of text on a sheet. All lengths on a sheet are pixels at this size."""
_MARGIN = 10
"""How far an arrow may swing out from the nodes, in line heights."""
_MOST_PIXELS = 12e6
_FAINTEST = 26
_THICKEST_OUTLINE = 7


@dataclass(eq=False)
class Sheet:
    area: Box
    scale: float
    grey: Mask
    ink: Mask
    """1 on lines and arrowheads. Nodes and loose letters are wiped off."""
    strength: Mask
    """The ink with its soft edges, from 0 to 255."""
    owners: NDArray[np.int16]
    """On each node, its index plus one."""
    written: Mask
    """1 where a label may hide a line."""
    framed: Mask
    """1 along the frames of groups."""

    def place(self, box: Box) -> Box:
        """Where a box of the picture lies on the sheet."""
        return scaled(moved(box, -self.area.x1, -self.area.y1), self.scale)

    def restore(self, box: Box) -> Box:
        """Where a box of the sheet lies in the picture."""
        x, y = self.area.x1, self.area.y1
        return Box(*(np.divide(box, self.scale) + np.array([x, y, x, y])).tolist())

    def window(self, box: Box) -> tuple[slice, slice]:
        return window(Box(*self.within(box)))

    def within(self, box: Box) -> Corners:
        return whole_pixels(clamp(box, self.ink.shape[1], self.ink.shape[0]))


def sample(image: NDArray[np.generic], points: Points) -> NDArray[np.int32]:
    """The pixels nearest to an array of (x, y)."""
    x = np.clip((points[..., 0] + 0.5).astype(np.intp), 0, image.shape[1] - 1)
    y = np.clip((points[..., 1] + 0.5).astype(np.intp), 0, image.shape[0] - 1)
    return image[y, x].astype(np.int32)


def disc(radius: int) -> Mask:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return np.asarray(x * x + y * y <= radius * (radius + 1), np.uint8)


def prepare(scene: Scene, shapes: Sequence[Shape], labels: Sequence[TextLine]) -> Sheet:
    line = float(np.median([_line_height(scene, shape) for shape in shapes]))
    around = grown(enclosing(shape.box for shape in shapes), _MARGIN * line)
    left, top, right, bottom = scene.within(around)
    area = Box(left, top, right, bottom)
    scale = min(UNIT / line, (_MOST_PIXELS / area.area) ** 0.5)
    method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
    part = scene.grey[top:bottom, left:right]
    grey = np.asarray(cv2.resize(part, None, fx=scale, fy=scale, interpolation=method))
    blank = np.zeros_like(grey)
    sheet = Sheet(
        area, scale, grey, blank, blank, blank.astype(np.int16), blank.copy(), blank.copy()
    )
    sheet.ink, sheet.strength = _find_ink(grey, _has_dark_paper(sheet, shapes))
    for number, shape in enumerate(shapes, 1):
        scene.checkpoint()
        _claim(sheet, shape, number)
    sheet.ink[sheet.owners > 0] = 0
    at_nodes = np.asarray(cv2.dilate((sheet.owners > 0).astype(np.uint8), square(9)))
    for label in labels:
        _wipe_letters(sheet, sheet.place(label.box), at_nodes)
    return sheet


def _line_height(scene: Scene, shape: Shape) -> float:
    """OCR's boxes are sometimes twice as high as a line, so the letters are measured too."""
    box = intersection(shape.texts[0].box, shape.box)
    left, top, right, bottom = whole_pixels(box)
    contrast = np.abs(scene.pixels[top:bottom, left:right] - shape.fill).max(2)
    x, y = shape.corners[:2]
    inside = shape.mask[top - y : bottom - y, left - x : right - x] > 0
    rows = np.count_nonzero(((contrast > 60) & inside).any(1))
    return float(np.clip(1.7 * rows, 0.6 * shape.line_height, shape.line_height))


def _has_dark_paper(sheet: Sheet, shapes: Sequence[Shape]) -> bool:
    corners = np.array([grown(sheet.place(shape.box), UNIT / 3) for shape in shapes])
    around = corners[:, [[0, 1], [0, 3], [2, 1], [2, 3]]]
    return bool(np.median(sample(sheet.grey, around)) < 120)


def _find_ink(grey: Mask, dark_paper: bool) -> tuple[Mask, Mask]:
    """What is narrow and stands out from the paper, whatever colour that has in each place."""
    operation = cv2.MORPH_TOPHAT if dark_paper else cv2.MORPH_BLACKHAT
    contrast = cv2.morphologyEx(grey, operation, square(UNIT - 3))
    # Judging by the strongest ink nearby drops blur and JPEG ringing, yet keeps faint lines.
    close, near = cv2.dilate(contrast, square(3)), cv2.dilate(contrast, square(13))
    least = cv2.max(cv2.convertScaleAbs(close, alpha=0.42), cv2.convertScaleAbs(near, alpha=0.24))
    ink = np.asarray((contrast > least) & (contrast > _FAINTEST), np.uint8)
    usual = cv2.max(cv2.addWeighted(close, 0.6, near, 0.4, 0), np.full_like(near, 3 * _FAINTEST))
    return ink, np.asarray(cv2.divide(contrast, usual, scale=255))


def _claim(sheet: Sheet, shape: Shape, number: int) -> None:
    """Mark a node with its outline and the lids, tabs and bars that belong to it."""
    box = sheet.place(shape.box)
    part = sheet.window(grown(box, 2 * UNIT))
    ink = sheet.ink[part]
    centring = (sheet.scale - 1) / 2
    shift = box.x1 - part[1].start + centring, box.y1 - part[0].start + centring
    move = np.array([[sheet.scale, 0, shift[0]], [0, sheet.scale, shift[1]]])
    inside = np.asarray(cv2.warpAffine(shape.mask, move, ink.shape[::-1]))
    inside = np.asarray(cv2.morphologyEx(inside, cv2.MORPH_CLOSE, square(UNIT // 2 | 1)))
    outline = _outline_width(inside, ink)
    grey = sheet.grey[part]
    body = filled(_with_parts(inside, _walls(grey, inside), outline)) if outline else inside
    outline = max(outline, 1)
    body = _with_points(body, outline)
    sheet.owners[part][cv2.dilate(body, disc(outline + 1)) > 0] = number
    sheet.strength[part][cv2.dilate(body, disc(outline)) > 0] = 0


def _outline_width(inside: Mask, ink: Mask) -> int:
    """0 for a shape that is only filled."""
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


def _walls(grey: Mask, inside: Mask) -> Mask:
    """What differs from a node's fill nearly as much as its outline does."""
    contrast = cv2.absdiff(grey, np.full_like(grey, np.median(grey[inside > 0])))
    rim = cv2.dilate(inside, square(3)) > inside
    outline = np.median(cv2.dilate(contrast, square(5))[rim])
    return np.asarray(contrast > max(0.35 * outline, 12), np.uint8)


def _with_parts(inside: Mask, ink: Mask, outline: int) -> Mask:
    """Add the small cells that lie along the shape. A hollow arrowhead touches only by its tip."""
    count, cells, stats, _ = cv2.connectedComponentsWithStats(1 - (ink | inside), connectivity=4)
    rims = cv2.dilate(cv2.max(ink, inside), square(3)) > 0
    beside = cv2.dilate(inside, disc(outline + 3)) > 0
    rim = np.bincount(cells[rims], minlength=count)
    shared = np.bincount(cells[rims & beside], minlength=count)
    hull = cv2.fillConvexPoly(inside.copy(), cv2.convexHull(cv2.findNonZero(inside)), (1,))
    is_long = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1) > 0.75 * UNIT
    is_inset = np.bincount(cells[hull > 0], minlength=count) > 0
    is_small = stats[:, cv2.CC_STAT_AREA] < 0.8 * inside.sum()
    is_part = (shared > 0.3 * rim) & is_small & (is_long | is_inset)
    is_part[[0, *border_pixels(cells)]] = False
    whole = inside | is_part[cells].astype(np.uint8)
    return np.asarray(cv2.morphologyEx(whole, cv2.MORPH_CLOSE, square(2 * outline + 3)))


def _with_points(body: Mask, outline: int) -> Mask:
    """The outline of a sharp corner runs out far beyond its inside, and looks like an arrowhead."""
    corners = cv2.approxPolyDP(cv2.convexHull(cv2.findNonZero(body)), 3, True)[:, 0].astype(float)
    for before, corner, after in zip(
        np.roll(corners, 1, 0), corners, np.roll(corners, -1, 0), strict=True
    ):
        legs = [(corner - other) / max(math.dist(corner, other), 1) for other in (before, after)]
        sine = math.dist(*legs) / 2
        if 0.05 < sine < 0.6:
            outwards = (legs[0] + legs[1]) / np.linalg.norm(legs[0] + legs[1])
            tip = corner + outwards * min((outline + 1) / sine - outline, UNIT / 2)
            cv2.line(body, corner.astype(int).tolist(), np.rint(tip).astype(int).tolist(), (1,))
    return body


def _wipe_letters(sheet: Sheet, box: Box, at_nodes: Mask) -> None:
    """Letters that touch a line stay, so that the line does too."""
    sheet.written[sheet.window(grown(box, 3))] = 1
    part = sheet.window(grown(box, 2))
    ink = sheet.ink[part]
    if ink.size:
        _, marks = cv2.connectedComponents(ink)
        at_node = marks[at_nodes[part] > 0]
        leaving = np.concatenate([border_pixels(marks), at_node])
        ink[~np.isin(marks, leaving)] = 0
