"""Finds class boxes and entity tables: a heading with compartments or rows under it."""

import re
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from foveal.extract.diagrams.node_regions import NodeRegion, is_rectangular
from foveal.geometry import grown, holds, whole_pixels
from foveal.imaging.arrays import morph, runs, window
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_ANNOTATION = re.compile(r".|[«<].*[»>]")
"""A letter in a badge, or a stereotype."""
_EDGE_CONTRAST, _BOX_CONTRAST = 10, 25
# In line heights.
_TALLEST, _TALLEST_HEADING, _WIDEST_SPACE, _WIDEST_MARGIN = 60, 2.4, 2.2, 24


def as_record(scene: Scene, heading: NodeRegion, texts: Sequence[TextLine]) -> NodeRegion | None:
    """Return the whole box that `heading` is the top of, if both of its sides run on downwards."""
    left, top, right, bottom = heading.corners
    line = heading.line_height
    words = sum(len(text.text) > 1 for text in heading.texts)
    is_low = heading.box.height < (_TALLEST_HEADING + len(heading.texts)) * line
    if not is_low or words > 2 or not is_rectangular(heading.mask):
        return None
    # A gradient ends a fill too, but with no edge.
    divider = scene.grey[max(bottom - 3, 0) : bottom + 3, left:right]
    if np.median(np.ptp(divider, axis=0)) < _EDGE_CONTRAST / 2:
        return None
    reach = max(round(line / 5), 3)
    rows = scene.grey[bottom : bottom + round(_TALLEST * line)]
    sides = [rows[:, max(x - reach, 0) : x + reach] for x in (left, right)]
    is_walled = np.minimum(*(np.ptp(side, axis=1) for side in sides)) > _EDGE_CONTRAST
    # A divider as wide as the outline hides the step to the inside, but not that to the paper.
    walled = runs(is_walled, 2)
    if not walled or walled[0][0] > reach or walled[0][1] < 0.6 * line:
        return None
    end = _floor(rows[: walled[0][1] + reach, left + reach : right - reach], line)
    if end is None:
        return None
    body = Box(left, bottom, right, bottom + end)
    members = [text for text in texts if holds(body, *text.box.centre)]
    levels = sorted([body.y1, *(text.box.centre[1] for text in members), body.y2])
    # A titled group has space between its nodes, where a record has row upon row.
    if max(lower - upper for upper, lower in pairwise(levels)) > (_WIDEST_SPACE + 0.6) * line:
        return None
    if _holds_boxes(scene, body, members):
        return None
    above = _above_divider(scene, heading)
    name = [text for text in above if not _ANNOTATION.fullmatch(text.text)] or above
    members += [text for text in heading.texts if text not in name and len(text.text) > 1]
    corners = whole_pixels(body._replace(y1=top))
    mask = np.ones((corners[3] - top, right - left), np.uint8)
    return NodeRegion(corners, mask, heading.fill, list(name), members)


def _above_divider(scene: Scene, heading: NodeRegion) -> list[TextLine]:
    """Return a heading's lines down to the first rule, as a fill leaks through a faint one."""
    first = min(text.box.centre[1] for text in heading.texts)
    levels = scene.grey[window(heading.box._replace(y1=first))].astype(np.int16)
    rules = np.flatnonzero((np.abs(levels[2:] - levels[:-2]) > _EDGE_CONTRAST).mean(1) > 0.9)
    return [one for one in heading.texts if not (first + rules < one.box.centre[1]).any()]


def heading_band(scene: Scene, text: TextLine) -> NodeRegion | None:
    """Return the filled strip behind a text, without any outline of the same colour."""
    box, line = text.box, text.box.height
    fill = dominant_colour(scene.pixels[window(box)])

    def extent(area: Box, axis: int) -> tuple[int, int] | None:
        corners = scene.within(area)
        is_filled = colour_contrast(scene.pixels[window(area)], fill) < _BOX_CONTRAST
        middle = box.centre[axis] - corners[axis]
        for start, stop in runs(is_filled.mean(axis) > 0.25):
            if 0 < start <= middle < stop < is_filled.shape[1 - axis]:
                return corners[axis] + start, corners[axis] + stop
        return None

    rows = extent(box._replace(y1=box.y1 - 1.5 * line, y2=box.y2 + 1.5 * line), 1)
    reach = _WIDEST_MARGIN * line
    columns = rows and extent(Box(box.x1 - reach, rows[0], box.x2 + reach, rows[1]), 0)
    if not (rows and columns):
        return None
    mask = np.ones((rows[1] - rows[0], columns[1] - columns[0]), np.uint8)
    band = NodeRegion((columns[0], rows[0], columns[1], rows[1]), mask, fill)
    band.texts = [one for one in scene.lines if one is text or band.holds(*one.box.centre)]
    return band


def _holds_boxes(scene: Scene, body: Box, texts: Sequence[TextLine]) -> bool:
    """Return whether long edges stand clear of both sides, as those of a group's nodes do."""
    levels = scene.grey[window(body)].astype(np.int16)
    edges = np.abs(levels[2:] - levels[:-2]) > _BOX_CONTRAST
    for text in texts:
        edges[window(grown(text.box, 3), body)] = False
    long = morph(edges, cv2.MORPH_OPEN, body.width / 2, 1) if edges.size else edges
    return bool((long.any(1) & ~long[:, :4].any(1) & ~long[:, -4:].any(1)).any())


def _floor(inside: np.ndarray, line: float) -> int | None:
    """Return the row of the edge that closes a box, which is near the end of `inside`."""
    if inside.shape[1] < line or len(inside) < 3:
        return None
    steps = np.abs(inside[2:].astype(np.int16) - inside[:-2]) > _EDGE_CONTRAST
    edges = runs(steps.mean(1) > 0.7, 1)
    if not edges or edges[-1][1] < len(inside) - line or edges[-1][0] < line / 4:
        return None
    return edges[-1][0] + 2
