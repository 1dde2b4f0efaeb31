"""The places that still differ once what slid has been followed."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from foveal.geometry import covered, enclosing, grown, intersection, iou, linked, touching_pairs
from foveal.imaging.arrays import Mask, square, window
from foveal.query.compare.masks import Shift, bounds, clumps, corner, paint, shifted, spread
from foveal.query.compare.motion import Slide
from foveal.query.compare.pair import Pair
from foveal.query.compare.side import Line, Side, core, is_misreading, letters
from foveal.schema.base import Box

_SPECK = 3
"""Pixels. Fewer than this, in a noisy picture, are noise."""


@dataclass(frozen=True, eq=False)
class Spot:
    box: Box
    """In the second picture."""
    shift: Shift
    mask: Mask
    """The pixels of the box that differ."""
    old_lines: Sequence[Line]
    """The lines that the differences touch, boxed as if in the second picture."""
    new_lines: Sequence[Line]
    loose: bool
    """Whether pixels may differ here although nothing changed."""

    @property
    def source(self) -> Box:
        return shifted(self.box, self.shift, -1)


def find_spots(pair: Pair, slides: Sequence[Slide]) -> list[Spot]:
    """Where something in the second picture differs from its counterpart in the first."""
    moving = [box for slide in slides for box in (slide.ahead, slide.behind)]
    spots = []
    for slide in (None, *slides):
        pair.new.scene.checkpoint()
        area, shift = (slide.box, slide.shift) if slide else (pair.shared, (0, 0))
        mask = np.zeros_like(pair.changed)
        if slide:
            old, new = pair.old.pixels[window(slide.source)], pair.new.pixels[window(area)]
            mask[window(area)] = pair.differ_boldly(old, new)
            old_lines = pair.old.lines_in(slide.source)
        else:
            mask[window(area)] = pair.changed[window(area)]
            paint(mask, [grown(box, 2) for box in moving], False)
            old_lines = _outside(pair.old.lines, [slide.source for slide in slides])
        old_lines = [line._replace(box=shifted(line.box, shift)) for line in old_lines]
        new_lines = _outside(pair.new.lines, [s.box for s in slides if s is not slide])
        loose = bool(slide) or pair.rough
        if loose:
            mask |= _reworded(pair, old_lines, new_lines, area, shift)
        spots += gather(pair, mask, area, shift, (old_lines, new_lines), loose)
    return spots


def gather(
    pair: Pair,
    mask: Mask,
    area: Box,
    shift: Shift,
    lines: tuple[Sequence[Line], Sequence[Line]],
    loose: bool,
) -> list[Spot]:
    """One spot for differences that lie close together or in one line of text."""
    reach = round(pair.unit / 5)
    least = _SPECK if pair.noise or loose else 1
    boxes = [b for b in clumps(mask, reach, reach // 2) if mask[window(b)].sum() >= least]
    touched = [[line for line in own if _is_touched(line, mask)] for own in lines]
    links = [core(line.box) for own in touched for line in own]
    spots = []
    for group in linked([*boxes, *links], 8 * pair.unit):
        if parts := [boxes[index] for index in group if index < len(boxes)]:
            box = intersection(grown(enclosing(parts), 1), area)
            old, new = ([t for t in own if intersection(core(t.box), box).area] for own in touched)
            spots.append(Spot(box, shift, mask[window(box)].copy(), old, new, loose))
    return spots


def unmatched(pair: Pair, side: Side, slides: Sequence[Slide], area: Box) -> Box:
    """Around the ink in `area` that is in one picture only, as nothing slid to or from it."""
    area = intersection(area, side.frame)
    if not area.area:
        return area
    ink = pair.ink(side, area) & spread(pair.changed[window(area)], round(pair.unit / 2), 2)
    followed = [slide.box if side is pair.new else slide.source for slide in slides]
    paint(ink, [shifted(grown(box, 2), corner(area), -1) for box in followed], False)
    thick = square(4)  # The edges of a rule are three pixels wide.
    return bounds(cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_OPEN, thick) > 0, area)


def _reworded(
    pair: Pair, old_lines: Sequence[Line], new_lines: Sequence[Line], area: Box, shift: Shift
) -> Mask:
    """A forgiving comparison can miss a 6 that became an 8, which OCR does not."""
    mask = np.zeros_like(pair.changed)
    lines = [*old_lines, *new_lines]
    for first, second in touching_pairs([line.box for line in lines], 8 * pair.unit):
        old, new = lines[first], lines[second]
        box = intersection(new.box, area)
        is_a_pair = first < len(old_lines) <= second and iou(old.box, new.box) > 0.7
        was, now = letters(old.text), letters(new.text)
        is_reworded = len(was) == len(now) and was != now and not is_misreading(old, new)
        if is_a_pair and box.area and is_reworded:
            before = pair.old.pixels[window(shifted(box, shift, -1))]
            mask[window(box)] = pair.differ(before, pair.new.pixels[window(box)])
    return mask


def _outside(lines: Sequence[Line], boxes: Sequence[Box]) -> list[Line]:
    return [line for line in lines if all(covered(line.box, box) <= 0.5 for box in boxes)]


def _is_touched(line: Line, mask: Mask) -> bool:
    return bool(mask[window(core(line.box))].any())
