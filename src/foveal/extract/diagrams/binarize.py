"""Crops the picture to the nodes, and keeps of its ink only the lines between them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.block_arrows import redraw_block_arrows
from foveal.extract.diagrams.crop import (
    LINE_HEIGHT,
    MIN_CONTRAST,
    BinarizedCrop,
    sample,
    scaled_crop,
    threshold,
)
from foveal.extract.diagrams.node_masks import mark_node
from foveal.extract.diagrams.node_regions import (
    ByteMask,
    NodeRegion,
)
from foveal.geometry import enclosing, grown, intersection, whole_pixels
from foveal.imaging.arrays import Mask, border_pixels, square
from foveal.imaging.background import colour_contrast, median_level
from foveal.imaging.components import contours_with_holes, label_components
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_MARGIN = 10
"""How far an arrow may swing out from the nodes, in line heights."""
_LARGEST_MARKER = 1.2 * LINE_HEIGHT
_LONGEST_SHADOW, _LEAST_SHADE = 12, 12
_RINGING_REACH, _RINGING_SHARE = 12, 0.3


def binarize(
    scene: Scene, shapes: Sequence[NodeRegion], labels: Sequence[TextLine]
) -> BinarizedCrop:
    """Return the crop around the nodes, whose foreground is the lines between them."""
    line = float(np.median([_line_height(scene, shape) for shape in shapes]))
    around = grown(enclosing(shape.box for shape in shapes), _MARGIN * line)
    crop = scaled_crop(scene, around, line)
    is_dark = _has_dark_background(crop, shapes)
    crop.ink = threshold(crop.grey, is_dark)
    for number, shape in enumerate(shapes, 1):
        scene.checkpoint()
        mark_node(crop, shape, number)
    redraw_block_arrows(crop, is_dark)
    crop.ink[crop.node_ids > 0] = 0
    for number, shape in enumerate(shapes, 1):
        _erase_halo(crop, crop.to_crop(shape.box), number, is_dark)
    at_nodes = np.asarray(cv2.dilate((crop.node_ids > 0).astype(np.uint8), square(9)))
    for label in labels:
        _erase_letters(crop, crop.to_crop(label.box), at_nodes)
    _fill_hollow_markers(crop.ink)
    return crop


def _line_height(scene: Scene, shape: NodeRegion) -> float:
    """Measure a node's line height from its letters, as OCR's boxes may be twice too high."""
    box = intersection(shape.texts[0].box, shape.box)
    left, top, right, bottom = whole_pixels(box)
    contrast = colour_contrast(scene.pixels[top:bottom, left:right], shape.fill)
    x, y = shape.corners[:2]
    inside = shape.mask[top - y : bottom - y, left - x : right - x] > 0
    rows = np.count_nonzero(((contrast > 60) & inside).any(1))
    return float(min(max(1.7 * rows, 0.6 * shape.line_height), shape.line_height))


def _has_dark_background(crop: BinarizedCrop, shapes: Sequence[NodeRegion]) -> bool:
    corners = np.array([grown(crop.to_crop(shape.box), LINE_HEIGHT / 3) for shape in shapes])
    around = corners[:, [[0, 1], [0, 3], [2, 1], [2, 3]]]
    return bool(np.median(sample(crop.grey, around)) < 120)


def _erase_halo(crop: BinarizedCrop, box: Box, number: int, is_dark: bool) -> None:
    """Erase what only seems ink beside a node: its shadow, JPEG ringing, a strip of fill."""
    part = crop.window(grown(box, 1.5 * LINE_HEIGHT))
    grey, ink, body = crop.grey[part], crop.ink[part], crop.node_ids[part] == number
    away = cv2.distanceTransform((~body).view(np.uint8), cv2.DIST_C, 3)
    ring = (crop.node_ids[part] == 0) & (away < 0.6 * LINE_HEIGHT)
    if not (ring.any() and body.any()):
        return
    paper = median_level(grey[ring & (away > 0.8 * away[ring].max())])
    strength = (grey.astype(np.int16) - paper) * (1 if is_dark else -1)
    ink[(away < LINE_HEIGHT) & (strength < MIN_CONTRAST / 2)] = 0
    if not is_dark:
        _erase_shadow(ink, strength, body)
    is_inked = ink > 0
    specks = label_components(ink)[is_inked]
    faintest = (
        _RINGING_SHARE * np.abs(strength[cv2.dilate(ring.view(np.uint8), square(9)) > 0]).max()
    )
    kept = specks[(away[is_inked] > _RINGING_REACH) | (strength[is_inked] > faintest)]
    ink[is_inked] = np.isin(specks, kept)


def _erase_shadow(ink: ByteMask, strength: NDArray[np.int16], body: Mask) -> None:
    """Erase an evenly shaded copy of the body below and right of it, but not the lines over it."""
    cast = body.copy()
    for shift in range(1, min(_LONGEST_SHADOW, *body.shape)):
        rim = np.zeros_like(body)
        rim[shift:, shift:] = body[:-shift, :-shift] & ~cast[shift:, shift:]
        if not rim.any() or (shade := np.median(strength[rim])) < _LEAST_SHADE:
            return
        cast |= rim
        near = cv2.dilate(rim.view(np.uint8), square(3)) > 0
        ink[near & (strength < shade + MIN_CONTRAST)] = 0


def _fill_hollow_markers(ink: ByteMask) -> None:
    """Fill small holes, so that a line is traced through a hollow marker and not around it."""
    for _, holes in contours_with_holes(ink):
        small = [hole for hole in holes if max(cv2.boundingRect(hole)[2:]) < _LARGEST_MARKER]
        cv2.drawContours(ink, small, -1, (1,), cv2.FILLED)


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
