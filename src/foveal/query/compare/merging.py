"""Merges a removal and an addition that are two halves of one change."""

from collections.abc import Sequence

import cv2
import numpy as np

from foveal.geometry import covered, enclosing, gap, grown, intersection
from foveal.imaging.arrays import window
from foveal.query.compare.change import DetectedChange
from foveal.query.compare.classifier import moved
from foveal.query.compare.masks import shifted
from foveal.query.compare.motion import Motion
from foveal.query.compare.naming import quote
from foveal.query.compare.pair import ImagePair
from foveal.query.compare.text_changes import text_change
from foveal.schema.base import Box

_DUPLICATE_SCORE = 0.95


def merge_changes(
    pair: ImagePair, motions: Sequence[Motion], found: list[DetectedChange]
) -> list[DetectedChange]:
    """Replace removals and additions with the moves, edits and resizes that they amount to."""
    for removal in [one for one in found if one.change == "removed"]:
        pair.new.scene.checkpoint()
        for addition in [one for one in found if one.change == "added"]:
            if whole := _as_move(pair, removal.box, addition.box) or _as_edit(
                pair, motions, removal, addition
            ):
                found = [*(one for one in found if one not in (removal, addition)), whole]
                break
    for one in [one for one in found if one.change in ("added", "removed")]:
        if resized := _as_resize(pair, one):
            around = grown(enclosing([one.box, resized.box]), pair.text_height / 3)
            found = [*(other for other in found if covered(other.box, around) < 0.9), resized]
    return found


def _as_resize(pair: ImagePair, one: DetectedChange) -> DetectedChange | None:
    """Return a change of appearance if the words are at one place in both pictures."""
    words = one.before or one.after
    old, new = ([t for t in side.lines if t.text == words] for side in (pair.old, pair.new))
    if len(old) != 1 or len(new) != 1 or not intersection(old[0].box, new[0].box).area:
        return None
    box = enclosing([one.box, new[0].box])
    return DetectedChange("color", box, f"{quote(new[0].text)} looks different.", confidence="low")


def _as_move(pair: ImagePair, removal: Box, addition: Box) -> DetectedChange | None:
    """Return a move if the same shape left one box and entered the other, and is unique."""
    old, new = pair.old.pixels[window(removal)], pair.new.pixels[window(addition)]
    if old.shape != new.shape or removal == addition or pair.diff_tolerant(old, new).any():
        return None
    scores = cv2.matchTemplate(pair.new.grey, pair.new.grey[window(addition)], cv2.TM_CCOEFF_NORMED)
    rows, columns = np.nonzero(scores > _DUPLICATE_SCORE)
    if not len(rows) or max(np.ptp(rows), np.ptp(columns)) >= pair.text_height:
        return None
    return moved(pair, addition, (round(addition.x1 - removal.x1), round(addition.y1 - removal.y1)))


def _as_edit(
    pair: ImagePair, motions: Sequence[Motion], removal: DetectedChange, addition: DetectedChange
) -> DetectedChange | None:
    """Return a text change for a line that moved with a block but, being edited, was left out."""
    for motion in motions:
        carried = shifted(removal.box, motion.shift)
        is_there = max(covered(carried, addition.box), covered(addition.box, carried)) > 0.7
        if motion.is_block and is_there and gap(addition.box, motion.box) < 2 * pair.text_height:
            old = pair.old.lines_in(grown(removal.box, pair.text_height / 3))
            new = pair.new.lines_in(grown(addition.box, pair.text_height / 3))
            if old and new and removal.before != addition.after:
                return text_change(pair, old, new)
    return None
