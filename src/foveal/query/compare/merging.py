"""A removal and an addition that are two halves of one change."""

from collections.abc import Sequence

import cv2
import numpy as np

from foveal.geometry import covered, enclosing, gap, grown, intersection
from foveal.imaging.arrays import window
from foveal.query.compare.classifier import moved
from foveal.query.compare.finding import Finding
from foveal.query.compare.masks import shifted
from foveal.query.compare.motion import Slide
from foveal.query.compare.naming import quote
from foveal.query.compare.pair import Pair
from foveal.query.compare.text_changes import reworded
from foveal.schema.base import Box

_TWIN = 0.95


def rejoin(pair: Pair, slides: Sequence[Slide], found: list[Finding]) -> list[Finding]:
    for gone in [one for one in found if one.change == "removed"]:
        pair.new.scene.checkpoint()
        for come in [one for one in found if one.change == "added"]:
            if whole := _travelled(pair, gone.box, come.box) or _edited(pair, slides, gone, come):
                found = [*(one for one in found if one not in (gone, come)), whole]
                break
    for one in [one for one in found if one.change in ("added", "removed")]:
        if resized := _resized(pair, one):
            around = grown(enclosing([one.box, resized.box]), pair.unit / 3)
            found = [*(other for other in found if covered(other.box, around) < 0.9), resized]
    return found


def _resized(pair: Pair, one: Finding) -> Finding | None:
    """Words that are at one place in both pictures neither came nor went."""
    words = one.before or one.after
    old, new = ([t for t in side.lines if t.text == words] for side in (pair.old, pair.new))
    if len(old) != 1 or len(new) != 1 or not intersection(old[0].box, new[0].box).area:
        return None
    box = enclosing([one.box, new[0].box])
    return Finding("color", box, f"{quote(new[0].text)} looks different.", confidence="low")


def _travelled(pair: Pair, gone: Box, come: Box) -> Finding | None:
    """A shape that left one place and came to another, and has no twin, has moved."""
    old, new = pair.old.pixels[window(gone)], pair.new.pixels[window(come)]
    if old.shape != new.shape or gone == come or pair.differ_boldly(old, new).any():
        return None
    fit = cv2.matchTemplate(pair.new.grey, pair.new.grey[window(come)], cv2.TM_CCOEFF_NORMED)
    rows, columns = np.nonzero(fit > _TWIN)
    if not len(rows) or max(np.ptp(rows), np.ptp(columns)) >= pair.unit:
        return None
    return moved(pair, come, (round(come.x1 - gone.x1), round(come.y1 - gone.y1)))


def _edited(pair: Pair, slides: Sequence[Slide], gone: Finding, come: Finding) -> Finding | None:
    """A line at the end of a block that slid is left out of the block if it also changed."""
    for slide in slides:
        carried = shifted(gone.box, slide.shift)
        is_there = max(covered(carried, come.box), covered(come.box, carried)) > 0.7
        if slide.is_block and is_there and gap(come.box, slide.box) < 2 * pair.unit:
            old = pair.old.lines_in(grown(gone.box, pair.unit / 3))
            new = pair.new.lines_in(grown(come.box, pair.unit / 3))
            if old and new and gone.before != come.after:
                return reworded(pair, old, new)
    return None
