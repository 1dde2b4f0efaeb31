"""Redraws the broad arrows of slides as thin ones, which are then traced like any other."""

import math

import cv2
import numpy as np

from foveal.extract.diagrams.crop import LINE_HEIGHT, MIN_CONTRAST, BinarizedCrop, Points
from foveal.geometry import grown
from foveal.imaging.arrays import square
from foveal.imaging.background import median_level
from foveal.imaging.components import Contour, bounding_box, find_contours

_THINNEST_SHAFT = 0.4 * LINE_HEIGHT
_HEAD = np.array([(0, 0), (-16, 7), (-16, -7)])


def redraw_block_arrows(crop: BinarizedCrop, is_dark: bool) -> None:
    """Replace each filled or outlined block arrow in the crop's grey and ink."""
    edges = cv2.morphologyEx(crop.grey, cv2.MORPH_GRADIENT, square(3)) > MIN_CONTRAST / 2
    outlines = [one for one in find_contours(edges, holes=True) if len(one) > 10]
    done = np.zeros_like(crop.ink)
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True):
        if cv2.contourArea(outline) < LINE_HEIGHT**2 / 2:
            break
        if not (found := _axis_of(outline)):
            continue
        ends, heads = found
        x, y = ends.mean(0).astype(int)
        if not (done[y, x] or crop.node_ids[y, x]):
            cv2.drawContours(done, [outline], -1, (1,), cv2.FILLED)
            _redraw(crop, outline, ends, heads, 255 * is_dark)


def _axis_of(outline: Contour) -> tuple[Points, int] | None:
    """Return the tip, the other end and the number of heads, if the outline is an arrow's."""
    corners = cv2.approxPolyDP(outline, 3.5, True)[:, 0].astype(float)
    if len(corners) not in (7, 10):
        return None
    before, after = corners - np.roll(corners, 1, 0), np.roll(corners, -1, 0) - corners
    turns = before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]
    is_neck = turns * cv2.contourArea(outline, oriented=True) < 0
    # Around a head come a neck, a barb, the tip, a barb and a neck.
    tips = np.flatnonzero(np.roll(is_neck, 2) & np.roll(is_neck, -2) & ~is_neck)
    heads = len(corners) // 5
    if len(tips) != heads or is_neck.sum() != 2 * heads:
        return None
    corners = np.roll(corners, -tips[0], 0)
    ends = np.array([corners[0], corners[3:5].mean(0) if heads == 1 else corners[5]])
    axis = (ends[0] - ends[1]) / math.dist(*ends)
    mirrored = corners[1:] - corners[:0:-1]
    is_symmetric = np.abs(mirrored @ axis).max() < LINE_HEIGHT / 4
    neck, tail = (math.dist(corners[n], corners[-n]) for n in (2, 3))
    is_broad = min(neck, tail) > _THINNEST_SHAFT and math.dist(*ends) > LINE_HEIGHT
    return (ends, heads) if is_symmetric and is_broad else None


def _redraw(crop: BinarizedCrop, outline: Contour, ends: Points, heads: int, level: int) -> None:
    part = crop.window(grown(bounding_box(outline), 8))
    corner = part[1].start, part[0].start
    grey, ink = crop.grey[part], crop.ink[part]
    body, thin = np.zeros_like(ink), np.zeros_like(ink)
    cv2.drawContours(body, [outline - corner], -1, (1,), cv2.FILLED)
    body = cv2.dilate(body, square(9))
    ends = ends - corner
    cv2.polylines(thin, [ends.astype(np.int32)], False, (1,), 2)
    for tip, tail in (ends, ends[::-1])[:heads]:
        cos, sin = (tip - tail) / math.dist(tip, tail)
        head = tip + _HEAD @ [(cos, sin), (-sin, cos)]
        cv2.fillConvexPoly(thin, np.rint(head).astype(np.int32), (1,))
    grey[body > 0], ink[body > 0] = median_level(grey[body == 0]), 0
    thin[crop.node_ids[part] > 0] = 0
    grey[thin > 0], ink[thin > 0] = level, 1
