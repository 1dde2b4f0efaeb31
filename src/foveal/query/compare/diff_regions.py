"""Finds the regions that still differ after motion compensation."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from foveal.geometry import covered, enclosing, grown, intersection, iou, linked, touching_pairs
from foveal.imaging.arrays import Mask, square, window
from foveal.query.compare.masks import (
    Shift,
    bounds,
    cluster_boxes,
    corner,
    dilate,
    fill_boxes,
    shifted,
)
from foveal.query.compare.motion import Motion
from foveal.query.compare.pair import ImagePair
from foveal.query.compare.side import (
    RegisteredImage,
    TextSegment,
    alphanumerics,
    core,
    is_misreading,
)
from foveal.schema.base import Box

_MIN_PIXELS = 3
"""Pixels. Fewer than this, in a noisy picture, are noise."""


@dataclass(frozen=True, eq=False)
class DiffRegion:
    """A cluster of differing pixels, with the shift that aligns the two pictures there."""

    box: Box
    """In the second picture."""
    shift: Shift
    mask: Mask
    """The pixels of the box that differ."""
    old_lines: Sequence[TextSegment]
    """The lines that the differences touch, boxed as if in the second picture."""
    new_lines: Sequence[TextSegment]
    is_inexact: bool
    """Whether pixels may differ here although nothing changed."""

    @property
    def source(self) -> Box:
        """Its box in the first picture."""
        return shifted(self.box, self.shift, -1)


def find_diff_regions(pair: ImagePair, motions: Sequence[Motion]) -> list[DiffRegion]:
    """Return the regions of the second picture that differ from their match in the first."""
    moving = [box for motion in motions for box in (motion.covering, motion.uncovered)]
    regions = []
    for motion in (None, *motions):
        pair.new.scene.checkpoint()
        area, shift = (motion.box, motion.shift) if motion else (pair.shared, (0, 0))
        mask = np.zeros_like(pair.changed)
        if motion:
            old, new = pair.old.pixels[window(motion.source)], pair.new.pixels[window(area)]
            mask[window(area)] = pair.diff_tolerant(old, new)
            old_lines = pair.old.lines_in(motion.source)
        else:
            mask[window(area)] = pair.changed[window(area)]
            fill_boxes(mask, [grown(box, 2) for box in moving], False)
            old_lines = _outside(pair.old.lines, [motion.source for motion in motions])
        old_lines = [line._replace(box=shifted(line.box, shift)) for line in old_lines]
        new_lines = _outside(pair.new.lines, [s.box for s in motions if s is not motion])
        is_inexact = bool(motion) or pair.is_rerendered
        if is_inexact:
            mask |= _reworded_mask(pair, old_lines, new_lines, area, shift)
        regions += group_regions(pair, mask, area, shift, (old_lines, new_lines), is_inexact)
    return regions


def group_regions(
    pair: ImagePair,
    mask: Mask,
    area: Box,
    shift: Shift,
    lines: tuple[Sequence[TextSegment], Sequence[TextSegment]],
    is_inexact: bool,
) -> list[DiffRegion]:
    """Group differing pixels that lie close together, or in one line of text, into regions."""
    reach = round(pair.text_height / 5)
    least = _MIN_PIXELS if pair.noise or is_inexact else 1
    boxes = [b for b in cluster_boxes(mask, reach, reach // 2) if mask[window(b)].sum() >= least]
    touched = [[line for line in own if _is_touched(line, mask)] for own in lines]
    links = [core(line.box) for own in touched for line in own]
    regions = []
    for group in linked([*boxes, *links], 8 * pair.text_height):
        if parts := [boxes[index] for index in group if index < len(boxes)]:
            box = intersection(grown(enclosing(parts), 1), area)
            old, new = ([t for t in own if intersection(core(t.box), box).area] for own in touched)
            regions.append(DiffRegion(box, shift, mask[window(box)].copy(), old, new, is_inexact))
    return regions


def unmatched_ink(
    pair: ImagePair, side: RegisteredImage, motions: Sequence[Motion], area: Box
) -> Box:
    """Return the box of the ink in `area` that is in one picture only, and did not move."""
    area = intersection(area, side.frame)
    if not area.area:
        return area
    ink = pair.ink(side, area) & dilate(pair.changed[window(area)], round(pair.text_height / 2), 2)
    explained = [motion.box if side is pair.new else motion.source for motion in motions]
    fill_boxes(ink, [shifted(grown(box, 2), corner(area), -1) for box in explained], False)
    thick = square(4)  # The edges of a rule are three pixels wide.
    return bounds(cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_OPEN, thick) > 0, area)


def _reworded_mask(
    pair: ImagePair,
    old_lines: Sequence[TextSegment],
    new_lines: Sequence[TextSegment],
    area: Box,
    shift: Shift,
) -> Mask:
    """Return the differing pixels of lines whose text changed.

    The tolerant comparison can miss a 6 that became an 8, which OCR does not.
    """
    mask = np.zeros_like(pair.changed)
    lines = [*old_lines, *new_lines]
    for first, second in touching_pairs([line.box for line in lines], 8 * pair.text_height):
        old, new = lines[first], lines[second]
        box = intersection(new.box, area)
        is_a_pair = first < len(old_lines) <= second and iou(old.box, new.box) > 0.7
        was, now = alphanumerics(old.text), alphanumerics(new.text)
        is_reworded = len(was) == len(now) and was != now and not is_misreading(old, new)
        if is_a_pair and box.area and is_reworded:
            before = pair.old.pixels[window(shifted(box, shift, -1))]
            mask[window(box)] = pair.diff(before, pair.new.pixels[window(box)])
    return mask


def _outside(lines: Sequence[TextSegment], boxes: Sequence[Box]) -> list[TextSegment]:
    return [line for line in lines if all(covered(line.box, box) <= 0.5 for box in boxes)]


def _is_touched(line: TextSegment, mask: Mask) -> bool:
    return bool(mask[window(core(line.box))].any())
