"""Finds the fields that are drawn as a line to write on."""

import numpy as np

from foveal.extract.controls.candidates import ControlCandidate, ScreenPhrase
from foveal.extract.controls.contents import ScreenContents
from foveal.extract.controls.screen import crop
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.imaging.background import median_level
from foveal.schema.base import Box

_STRONGER_THAN_A_DIVIDER = 62  # Levels of brightness.
# In em.
_MIN_LENGTH = 5
_MAX_THICKNESS = 0.45
_HEIGHT = 2
_MAX_CAPTION_HEIGHT = 0.7


def find_underlined_fields(
    contents: ScreenContents, free: SpatialIndex[ScreenPhrase]
) -> list[ControlCandidate]:
    """Return each rule with one line of ordinary type on its left end, as an input.

    A rule as faint as a divider counts only under a floating label.
    """
    screen, em = contents.screen, contents.screen.em
    thresholds = screen.faint_threshold, screen.ink_threshold
    bounds = np.concatenate([screen.contours(threshold).bounds for threshold in thresholds])
    rules = bounds[(bounds[:, 2] > _MIN_LENGTH * em) & (bounds[:, 3] < _MAX_THICKNESS * em)]
    found: dict[ScreenPhrase, ControlCandidate] = {}
    ends = {(x + width, y) for x, y, width, _ in rules.tolist()}
    starts = {(x, y) for x, y, _, _ in rules.tolist()}
    for x, y, width, height in rules.tolist():
        # The cells of a table end where the next begins.
        if any((x - gap, y) in ends or (x + width + gap, y) in starts for gap in range(-1, 4)):
            continue
        box = Box(x, y - _HEIGHT * em, x + width - 1, y + height - 1)
        held = free.within(box._replace(y1=y - 1.5 * em))
        is_divider = width > 0.96 * screen.box.width or box.x2 > screen.box.x2 - 3
        if len(held) != 1 or is_divider or held[0].text.endswith((":", "：")):
            continue
        if any(shape.role != "icon" for shape in contents.shapes.within(box)):
            continue
        words = held[0].box
        is_placed = -2 <= words.x1 - x < em and words.y2 < y and words.x2 < box.x2 - 1.5 * em
        contrast = crop(screen.edges, Box(x, y, box.x2, y + height)).max(0)
        is_strong = median_level(contrast) > _STRONGER_THAN_A_DIVIDER
        if is_placed and words.height < 1.4 * em and (is_strong or _has_caption(held[0], free, em)):
            found[held[0]] = ControlCandidate(
                box, "input", value=held[0].text, label=held[0], certain=False
            )
    return list(found.values())


def _has_caption(value: ScreenPhrase, free: SpatialIndex[ScreenPhrase], em: float) -> bool:
    """Return whether smaller type stands just above. In a list's rows, the smaller is below."""
    box = value.box
    above = free.in_band(box.y1 - 1.4 * em, box.y1)
    tallest = min(0.8 * box.height, _MAX_CAPTION_HEIGHT * em)
    return any(abs(p.box.x1 - box.x1) < em / 4 and p.box.height < tallest for p in above)
