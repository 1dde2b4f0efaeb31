"""Finds the rectangles, solid, dashed or only filled, that are drawn around groups of nodes."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop, sample
from foveal.extract.diagrams.node_regions import ByteMask
from foveal.geometry import covered, gap, grown, intersection
from foveal.imaging.arrays import runs
from foveal.imaging.rules import longest_rules, rule_mask
from foveal.schema.base import Box

_FAINT_CONTRAST, _CLEAR_CONTRAST = 9, 45
_GRID_SHARE = 0.15
"""A background with more faint rules than this is a grid, and only clear ones count."""
_DASH_GAP = 21
_CORNERS = LINE_HEIGHT, 2.5 * LINE_HEIGHT
"""How far a rounded corner, or a missing dash, may cut a side short."""
_MAX_SIDES, _LEAST_DASHES = 80, 3
_ALIKE = 0.3
"""The least contrast of a side against that of the strongest."""


def find_frames(crop: BinarizedCrop, nodes: Sequence[Box], labels: Sequence[Box]) -> list[Box]:
    """Return the frames that surround nodes, or else one label, largest first."""

    def rules(axis: int, contrast: int) -> ByteMask:
        return rule_mask(crop.grey, crop.node_ids == 0, axis, contrast, 2 * LINE_HEIGHT, _DASH_GAP)

    horizontal, contrast = rules(0, _FAINT_CONTRAST), _FAINT_CONTRAST
    if horizontal.mean() > _GRID_SHARE:
        horizontal, contrast = rules(0, _CLEAR_CONTRAST), _CLEAR_CONTRAST
    sides = longest_rules(horizontal, _MAX_SIDES)
    if len(sides) < 2:
        return []
    candidates, vertical = [], rules(1, contrast)
    for top, bottom in combinations(sorted(sides, key=lambda side: side.y1), 2):
        frame = _frame_between(crop, vertical, top, bottom)
        if not frame:
            continue
        # Round corners shorten the top and the bottom alike.
        shorter, longer = sorted((top.width, bottom.width))
        overhang = longer - shorter + max(longer - frame.width, 0)
        is_node = overhang < LINE_HEIGHT and _holds_one_label(frame, nodes, labels)
        if (is_node or _surrounds(frame, nodes)) and _is_one_outline(crop, frame, contrast):
            candidates.append((overhang // LINE_HEIGHT, -frame.area, frame))
    frames: list[Box] = []
    for *_, frame in sorted(candidates):
        if not any(_share_sides(frame, other) for other in frames):
            frames.append(frame)
    return sorted(frames, key=lambda frame: -frame.area)


def _frame_between(crop: BinarizedCrop, vertical: ByteMask, top: Box, bottom: Box) -> Box | None:
    """Return the rectangle that two horizontal rules make with vertical ones at their ends."""
    x1, x2 = max(top.x1, bottom.x1), min(top.x2, bottom.x2)
    if bottom.y1 - top.y2 < 1.5 * LINE_HEIGHT or x2 - x1 < 0.4 * max(top.width, bottom.width):
        return None
    for corner in _CORNERS:
        left, right = (_side_near(crop, vertical, x, top, bottom, corner) for x in (x1, x2))
        if left is not None and right is not None:
            return Box(left, top.centre[1] - 0.5, right, bottom.centre[1] - 0.5)
    return None


def draw_frame(crop: BinarizedCrop, frame: Box) -> None:
    """Mark a frame in the crop's `frame_mask`, with each corner as round as its ink is."""
    x1, y1, x2, y2 = map(round, frame)
    radii = np.arange(0, min(2.5 * LINE_HEIGHT, frame.width / 2, frame.height / 2), 2)
    turns = np.linspace(0, 2 * np.pi, 36, endpoint=False).reshape(4, 9) + np.pi / 36
    arcs = np.stack([np.cos(turns), np.sin(turns)], 2)
    corners = np.array([(x2, y2), (x1, y2), (x1, y1), (x2, y1)])[:, None]
    outlines = corners + radii[:, None, None, None] * (arcs - np.sign(arcs))
    best = outlines[sample(crop.ink, outlines).sum((1, 2)).argmax()].reshape(-1, 2)
    cv2.polylines(crop.frame_mask, [np.rint(best).astype(np.int32)], True, (1,), 6)


def _surrounds(frame: Box, nodes: Sequence[Box]) -> bool:
    """Return whether a frame holds a whole node, cuts none, and is no node's own outline."""
    shares = [covered(node, frame) for node in nodes]
    is_outline = any(
        share and (np.abs(np.subtract(frame, node)) < LINE_HEIGHT / 4).sum() > 1
        for node, share in zip(nodes, shares, strict=True)
    )
    return max(shares) > 0.99 and not is_outline and not any(0.05 < s < 0.95 for s in shares)


def _holds_one_label(frame: Box, nodes: Sequence[Box], labels: Sequence[Box]) -> bool:
    """Return whether a frame stands clear of the nodes, and has one label in it."""
    is_clear = all(gap(frame, node) > LINE_HEIGHT / 2 for node in nodes)
    return is_clear and sum(covered(label, frame) > 0.9 for label in labels) == 1


def _is_one_outline(crop: BinarizedCrop, frame: Box, contrast: int) -> bool:
    """Return whether the sides look alike, and are not those of two frames, one above the other."""
    x1, y1, x2, y2 = frame
    edges = Box(x1, y1, x2, y1), Box(x1, y2, x2, y2), Box(x1, y1, x1, y2), Box(x2, y1, x2, y2)
    top, bottom, left, right = (
        np.ptp(crop.grey[crop.window(grown(edge, 4))], axis=side // 2)
        for side, edge in enumerate(edges)
    )
    # Between a node and the frame, dashes seem to carry the node's own outline across.
    if any(crop.node_ids[crop.window(grown(edge, 4))].any(0).mean() > 0.5 for edge in edges[:2]):
        return False
    strengths = [np.percentile(side, 70) for side in (top, bottom, left, right)]
    breaks = runs((np.maximum(left, right) <= contrast)[2 * LINE_HEIGHT : -2 * LINE_HEIGHT])
    is_solid = len(runs(left[LINE_HEIGHT:-LINE_HEIGHT] <= contrast)) < _LEAST_DASHES
    return bool(min(strengths) > _ALIKE * max(strengths)) and not (is_solid and breaks)


def _share_sides(a: Box, b: Box) -> bool:
    same = np.abs(np.subtract(a, b)) < LINE_HEIGHT / 3
    return bool(same.sum() > 1 and intersection(a, b).area > 0.2 * min(a.area, b.area))


def _side_near(
    crop: BinarizedCrop, vertical: ByteMask, x: float, top: Box, bottom: Box, corner: float
) -> float | None:
    """Return the x of the vertical rule nearest to `x` that runs from `top` to `bottom`."""
    window = crop.window(
        Box(x - corner, top.y2 + 0.7 * corner, x + corner, bottom.y1 - 0.7 * corner)
    )
    if not vertical[window].size:
        return None
    columns = np.flatnonzero(vertical[window].mean(0) > 0.9)
    if not len(columns):
        return None
    places = columns + window[1].start
    nearest = places[np.abs(places - x).argmin()]
    return float(places[np.abs(places - nearest) < 5].mean())
