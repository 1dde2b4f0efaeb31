"""Proposes the boxes that may hold an element. The element model then says what each is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foveal.extract.controls.blobs import (
    LETTER_GAP,
    MAX_ICON_SIZE,
    Bounds,
    border_mask,
    find_strokes,
    merged,
)
from foveal.extract.controls.candidates import InkBlob
from foveal.extract.controls.screen import Screen
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.geometry import grown, iou, sized
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.rectangles import RoundedRectangle
from foveal.schema.base import Box

_DUPLICATE_IOU = 0.78
_LONGEST = 100  # A frame's width over its height.
_CHARACTER, _WORD, _CODE = 1, 2, 3  # What OCR read at a pixel, from the least sure to the most.
# In em.
_MIN_SIZE = 0.4
_MIN_LONE_STROKE = 0.7
_MAX_SWITCH_WIDTH = 4.6
_MAX_FRAME_HEIGHT = 30
_MIN_BUTTON_SIZE = 1.55
_PART_GAP = 0.55  # Between the dots or bars of one icon.


@dataclass(eq=False)
class Proposal:
    """A box to classify, in the screen's pixels."""

    box: Box
    rectangle: RoundedRectangle | None = None
    """The closed outline that it is, if it is one."""
    is_read: bool = False
    """OCR read text there."""
    held: Sequence[InkBlob] = ()
    """The words and icons inside its outline."""


def find_proposals(
    screen: Screen, rectangles: Iterable[RoundedRectangle], blobs: SpatialIndex[InkBlob]
) -> list[Proposal]:
    """Return every rectangle, and the strokes outside words, grouped in several ways."""
    em, text = screen.em, _text_mask(screen)

    def read_at(box: Box) -> int:
        x, y = box.centre
        return int(text[int(y), int(x)])

    found = [
        Proposal(
            one.box, one, read_at(one.box) > 0 and one.box.height < 1.1 * em, blobs.within(one.box)
        )
        for one in rectangles
        if one.box.height < _MAX_FRAME_HEIGHT * em
        and 0.7 < one.box.width / one.box.height < _LONGEST
    ]
    for blob in blobs:
        box = blob.box
        # A line of text may run across an icon.
        is_square = box.height > 0.6 * em and 0.65 < box.width / box.height < 1.5
        if _is_small(box, em) and (read := read_at(box)) < (_CODE if is_square else _WORD):
            found.append(Proposal(box, is_read=read > 0))
    borders = border_mask(screen, rectangles, _MIN_BUTTON_SIZE)
    found += [
        Proposal(box, is_read=read_at(box) > 0)
        for box in _groups(screen, borders, text)
        if _is_small(box, em)
    ]
    return _distinct(found, em)


def _text_mask(screen: Screen) -> Pixels:
    mask = np.zeros_like(screen.grey)
    for line in screen.scene.lines:
        screen.scene.checkpoint()
        for word in line.words or screen.scene.words(line):
            letters = sum(letter.isalnum() for letter in word.text)
            if line.is_monospaced and len(line.text) > 3 and word.text.isascii():
                level = _CODE
            else:
                level = _WORD if letters > (2 if line.confidence == "low" else 1) else _CHARACTER
            mask[window(grown(screen.from_scene(word.box), 1))] = level
    return mask


def _groups(screen: Screen, borders: Pixels, text: Pixels) -> Iterator[Box]:
    """Yield the strokes outside words: grouped closely, loosely, with faint ones, and alone."""

    def strokes_at(threshold: int) -> Bounds:
        strokes = find_strokes(screen, threshold, borders)
        x, y, width, height = strokes.T
        is_free = text[y + height // 2, x + width // 2] < _WORD
        return np.asarray(strokes[is_free & (width < _MAX_SWITCH_WIDTH * screen.em)])

    strokes = strokes_at(screen.ink_threshold)
    yield from merged(screen, strokes, LETTER_GAP)
    yield from merged(screen, strokes, _PART_GAP)
    yield from merged(screen, strokes_at(screen.faint_threshold), LETTER_GAP)
    large = strokes[strokes[:, 2:].min(1) > _MIN_LONE_STROKE * screen.em]
    for x, y, width, height in large.tolist():
        yield sized(x, y, width - 1, height - 1)


def _is_small(box: Box, em: float) -> bool:
    """Return whether the box has the size and shape of an icon, a checkbox or a switch."""
    width, height = box.width / em, box.height / em
    if max(width, height) < _MIN_SIZE or height > MAX_ICON_SIZE or width > _MAX_SWITCH_WIDTH:
        return False
    # Only a dash, or dots in a row, may be thin.
    return max(width, height) < max(2.8 * min(width, height), 1.7)


def _distinct(proposals: list[Proposal], em: float) -> list[Proposal]:
    """Return the proposals without those that repeat an earlier one."""
    by_cell: dict[tuple[int, int], list[Box]] = defaultdict(list)
    kept = []
    for proposal in proposals:
        x, y = proposal.box.centre
        near = by_cell[int(x / em / 2), int(y / em / 2)]
        if all(iou(proposal.box, box) < _DUPLICATE_IOU for box in near):
            near.append(proposal.box)
            kept.append(proposal)
    return kept
