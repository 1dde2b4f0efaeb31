"""Holds differences against the pixels, since one thing may be measured two ways."""

from itertools import product

import cv2
import numpy as np

from foveal.geometry import enclosing, grown, moved, whole_pixels
from foveal.imaging.arrays import window
from foveal.query.mockup.findings import Finding
from foveal.query.mockup.matching import Pairs
from foveal.schema.base import Box

# These show along a box's sides. Its fill and its corners do not.
_OF_EDGES = ("border", "border-color", "border-width", "box-shadow")
_OF_SIZE = ("width", "height")
_EDGE, _MARGIN = 5, 2
_EDGE_NOISE = 4
"""In levels of 255, once averaged along a side."""
_INK_NOISE = 0.22
"""As a share of an icon's own contrast."""


def is_borne_out(finding: Finding, pairs: Pairs) -> bool:
    """Whether the pictures differ where a finding about an icon or a box's edges says so."""
    part, aspect = finding.part, finding.aspect
    is_of_place = finding.change == "moved" and aspect not in _OF_SIZE
    if part not in pairs.built or part.kind in ("text", "picture") or not part.parent:
        return True
    if part.kind == "box" and not (is_of_place or aspect in (*_OF_EDGES, *_OF_SIZE)):
        return True
    shifts = [(0.0, 0.0)] if is_of_place else [(0.0, 0.0), pairs.shift_near(part.box)]
    for across, down in shifts:
        if part.kind == "box":
            x1, y1, x2, y2 = part.box
            level = [Box(x1, y - _EDGE, x2, y + _EDGE) for y in (y1, y2)]
            upright = [Box(x - _EDGE, y1, x + _EDGE, y2) for x in (x1, x2)]
            patches = [*product(level, [1]), *product(upright, [0])]
            if all(_is_same(pairs, box, across, down, axis) for box, axis in patches):
                return False
        else:
            both = enclosing([part.box, moved(pairs.built[part].box, -across, -down)])
            if _is_same(pairs, grown(both, _MARGIN), across, down, None):
                return False
    return True


def _is_same(pairs: Pairs, box: Box, across: float, down: float, axis: int | None) -> bool:
    """Whether a patch is in the build to within a pixel. With `axis`, its mean along that."""
    box = Box(*whole_pixels(box))
    wanted = pairs.mockup.pixels[window(box, pairs.mockup.page.box)]
    if not wanted.size:
        return False
    for x, y in product((0, -1, 1), repeat=2):
        there = moved(box, round(across) + x, round(down) + y)
        built = pairs.build.pixels[window(there, pairs.build.page.box)]
        if built.shape != wanted.shape:
            continue
        if axis is None:
            is_same = cv2.absdiff(built, wanted).max() <= _INK_NOISE * np.ptp(wanted, (0, 1)).max()
        else:
            is_same = np.abs(built.mean(axis) - wanted.mean(axis)).max() <= _EDGE_NOISE
        if is_same:
            return True
    return False
