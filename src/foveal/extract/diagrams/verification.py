"""Checks connectors by drawing them back onto the pixels, and abstains where too many fail."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop, sample
from foveal.extract.diagrams.crossings import turns_off
from foveal.extract.diagrams.edge_selection import Connector
from foveal.extract.diagrams.markers import CROWS_FEET, HEAD_THRESHOLD
from foveal.extract.diagrams.path_search import StrokePath
from foveal.imaging.arrays import runs, square
from foveal.schema.base import Box, DiagramType
from foveal.schema.elements import Diagram, Extraction

ARROWS_NOT_READ = (
    "A diagram's arrows were not read: drawn back onto the image, they did not match its lines. "
    "Try a larger copy of the image, or a vision model."
)
_MAX_COST, _MAX_UNEVEN_COST = 6.5, 3.5
"""The second is for a path that is neither solid nor evenly dashed: it may hop between lines."""
_HOP, _LONGEST_DASH = 4, 2.5 * LINE_HEIGHT
_SURE_COST, _SURE_HEAD = 1.0, 0.9
_LIKELY_HEAD, _SHORTEST_LINE = 0.8, 1.5 * LINE_HEIGHT
_MAX_BRANCH_COST = 3.0
"""The most that a line costs over an arrow which it joins, and whose head it shares."""
_MAX_STRAY = 0.8
_LEAST_INK, _MOST_ON_FRAMES = 0.35, 0.4
_LONGEST_GAP = 0.8 * LINE_HEIGHT
_LEAST_DASHES = 3
_AROUND = 3 * LINE_HEIGHT // 2
"""Wide enough that a label which OCR missed is no picture."""
_PICTURE = 48
"""The percentage of ink around a point of a picture, through which no line is followed."""
_MOSTLY, _WINDING = 0.5, 2.0


class Fit(NamedTuple):
    """How a path lies on the pixels."""

    holds: bool
    dashed: bool


def check_paths(crop: BinarizedCrop, paths: Sequence[StrokePath]) -> list[Fit]:
    """Return for each path whether it runs on ink, off the frames, between two real ends."""
    if not paths:
        return []
    ink, fits = cv2.dilate(crop.ink, square(3)), []
    density = cv2.blur(crop.ink * (1 - crop.text_mask) * np.uint8(100), (_AROUND, _AROUND))
    for path in paths:
        inked = sample(ink, path.samples) > 0
        bare = ~inked & (sample(crop.text_mask, path.samples) == 0)
        gaps = [2 * (stop - start) for start, stop in runs(bare)]
        is_drawn = inked.sum() > _LEAST_INK * (inked | bare).sum()
        is_dashed = _is_dashed(crop, path)
        strokes = [2 * (stop - start) for start, stop in runs(inked)]
        is_even = (
            max(strokes, default=0) < _LONGEST_DASH if is_dashed else max(gaps, default=0) < _HOP
        )
        is_sure = path.cost < _SURE_COST and max(end.ending.head for end in path.ends) > _SURE_HEAD
        holds = (
            is_drawn
            and not _meets_itself(path)
            and (is_even or path.ends[0].endpoint.node != path.ends[1].endpoint.node)
            and sample(density, path.samples[LINE_HEIGHT:-LINE_HEIGHT]).max(initial=0) < _PICTURE
            and max(gaps, default=0) < _LONGEST_GAP
            and path.cost < (_MAX_COST if is_even else _MAX_UNEVEN_COST)
            and sample(crop.frame_mask, path.samples).mean() < _MOST_ON_FRAMES
            and (is_sure or all(end.ending.stray < _MAX_STRAY for end in path.ends))
        )
        fits.append(Fit(bool(holds), is_dashed))
    return fits


def doubtful_connectors(
    crop: BinarizedCrop, connectors: Sequence[Connector], bare: set[int], untraced: set[int]
) -> list[Connector]:
    """Return those that lie on ink, and yet are likely to be parts of other lines.

    Such are lines that turn off at a crossing, winding lines with a head at each end or with none
    among arrows, and lines to `bare` text that may be only a label on the way.
    """
    arrows = {
        one
        for one in connectors
        if one.heads
        and one.ends[1].ending.head > HEAD_THRESHOLD
        and one.ends[1].ending.marker not in CROWS_FEET
    }
    are_arrows = len(arrows) > _MOSTLY * len(connectors)

    def is_doubtful(one: Connector) -> bool:
        if texts := bare & {one.source, one.target}:
            return one not in arrows or one.path.cost > _WINDING or bool(texts & untraced)
        rivals = (other for other in arrows if other.ends[1].endpoint is one.ends[1].endpoint)
        if any(one.path.cost > other.path.cost + _MAX_BRANCH_COST for other in rivals):
            return True
        tail, tip = (end.ending.head for end in one.ends)
        if tail > _LIKELY_HEAD:
            # Two branches from a node that was missed make one line, whose heads point one way.
            is_fork = math.cos(one.ends[0].heading - one.ends[1].heading) > 0.5
            return one.path.cost > (_SURE_COST / 2 if is_fork else _WINDING)
        is_speck = tip < _SURE_HEAD and 2 * len(one.path.samples) < _SHORTEST_LINE
        is_rough = one.path.cost > _SURE_COST or max(end.ending.stray for end in one.ends) > 0.5
        return is_rough and (is_speck or (are_arrows and one not in arrows))

    return [one for one in connectors if is_doubtful(one) or turns_off(crop, one, connectors)]


def is_plain_arrow(connector: Connector) -> bool:
    """Return whether a connector is beyond doubt, even where the lines around it are lost."""
    tail, tip = (end.ending for end in connector.ends)
    is_directed = tip.head > _SURE_HEAD and (connector.heads == 2 or not connector.may_point_back)
    return is_directed and connector.path.cost < _SURE_COST and max(tail.stray, tip.stray) < 0.1


def unread_diagram(box: Box, nodes: Sequence[str], kind: DiagramType) -> Extraction:
    """Return a diagram that is named and boxed, and has no edges."""
    diagram = Diagram(
        text="", confidence="low", box=box, diagram_type=kind, nodes=tuple(nodes), edges=()
    )
    return Extraction(elements=[diagram], uncertainties=[ARROWS_NOT_READ])


def _meets_itself(path: StrokePath) -> bool:
    """Return whether a path comes back onto itself, as one does that goes round an outline."""
    points = path.samples[LINE_HEIGHT // 2 : -LINE_HEIGHT // 2 : 3]
    is_near = np.linalg.norm(points[:, None] - points, axis=2) < 6
    return bool(np.triu(is_near, LINE_HEIGHT // 2).any())


def _is_dashed(crop: BinarizedCrop, path: StrokePath) -> bool:
    """Return whether the ink breaks off again and again across the whole width of the line."""
    along = np.gradient(path.samples, axis=0)
    along /= np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-6)
    offsets = np.arange(-3, 4)[:, None, None] * along[:, ::-1] * (1, -1)
    inked = sample(crop.ink, path.samples + offsets).max(0) > 0
    gaps = runs(~inked & (sample(crop.text_mask, path.samples) == 0))
    return len(gaps) >= min(_LEAST_DASHES, max(len(inked) // 12, 2))
