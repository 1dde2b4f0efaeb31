"""Cuts a region's text out of its whole page's, where OCR of the region would read no better."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from foveal.geometry import clamp, covered, intersection, moved
from foveal.imaging.arrays import morph, window
from foveal.imaging.components import connected_components
from foveal.page.model import line_height
from foveal.schema.base import Box
from foveal.schema.elements import PagePane, PageText, TextLine

# Shares of a word's box. Between them, the region's edge cuts the word.
_OUTSIDE, _INSIDE = 0.2, 0.8
_MOST_OF_PANE = 0.5
_LEAST_CONTRAST = 24
_SMALLEST_GLYPH, _LARGEST_GLYPH = 0.3, 2.0  # In line heights.


def crop_text(whole: PageText, area: Box) -> PageText | None:
    """Return the lines and panes in `area`, in its pixels; or None if it must be read afresh.

    That is where it has no line, or one that is doubtful, unread or cut by its edge.
    """
    # The note on unread pieces comes with their places. Any other may concern the whole page.
    has_general_note = len(whole.uncertainties) > bool(whole.unread)
    if (
        has_general_note
        or whole.elements
        or any(intersection(Box(*box), area).area for box in whole.unread)
    ):
        return None
    lines = []
    for line in whole.lines:
        shares = [covered(word.box, area) for word in line.words or [line]]
        if max(shares) > _OUTSIDE:
            if min(shares) < _INSIDE or line.confidence != "high":
                return None
            lines.append(line)
    if not lines:
        return None
    panes, indexes = _crop_panes(whole.panes, {line.pane_index for line in lines}, area)
    margins: dict[int, int] = {}
    for place in (line.place for line in lines):
        if place and place.column is not None:
            margins[place.block] = min(place.column, margins.get(place.block, place.column))
    cropped = [_crop_line(line, area, margins, indexes[line.pane_index]) for line in lines]
    return PageText(lines=cropped, panes=panes)


def has_unread_ink(image: Image.Image, lines: Sequence[TextLine]) -> bool:
    """Whether something of a letter's size lies clear of all lines, and so may be missed text."""
    grey = np.asarray(image.convert("L"))
    edges = morph(grey, cv2.MORPH_GRADIENT, 3, 3) > _LEAST_CONTRAST
    taken = np.zeros(grey.shape, bool)
    for line in lines:
        taken[window(line.box)] = True
    taken[[0, -1]] = True  # What touches the top or bottom is a sliver of the next line.
    unit = line_height(lines)
    return any(
        _SMALLEST_GLYPH * unit <= box.height <= _LARGEST_GLYPH * unit
        and not taken[window(box)].any()
        for box in connected_components(edges).boxes
    )


def _crop_panes(
    panes: Sequence[PagePane], with_text: set[int | None], area: Box
) -> tuple[list[PagePane], dict[int | None, int | None]]:
    """Return the panes that matter in `area`, and for each old index its own or its holder's."""
    kept: list[PagePane] = []
    indexes: dict[int | None, int | None] = {None: None}
    for index, pane in enumerate(panes):
        indexes[index] = parent = indexes[pane.parent]
        if index in with_text or covered(pane.box, area) > _MOST_OF_PANE:
            indexes[index] = len(kept)
            kept.append(pane.model_copy(update={"box": _within(pane.box, area), "parent": parent}))
    return kept, indexes


def _crop_line(line: TextLine, area: Box, margins: dict[int, int], pane: int | None) -> TextLine:
    place = line.place
    if place and place.column is not None:
        place = place.model_copy(update={"column": place.column - margins[place.block]})
    words = tuple(word.model_copy(update={"box": _within(word.box, area)}) for word in line.words)
    box = _within(line.box, area)
    return line.model_copy(update={"box": box, "words": words, "place": place, "pane_index": pane})


def _within(box: Box, area: Box) -> Box:
    return clamp(moved(box, -area.x1, -area.y1), area.width, area.height)
