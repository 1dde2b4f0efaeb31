"""Second looks at a table's cells: those that OCR passed over, and those in very small print."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from foveal.extract.tables.fragments import Line, Piece, flat, ink_of
from foveal.extract.tables.layout import Layout
from foveal.geometry import covered, enclosing, grown, sized
from foveal.page.scene import Scene
from foveal.schema.base import Box

_SMALL_PRINT = 10.5
"""An em of fewer pixels loses decimal points, unless it is cropped closely."""
_LEAST_CONTRAST, _INK_CONTRAST = 45, 32
# In ems.
_DASH_HEIGHT, _DASH_WIDTH = 0.3, 0.25
_CLOSE_CROP = 1.2
_LONGEST_REREAD = 20


def is_small_print(layout: Layout) -> bool:
    return layout.em < _SMALL_PRINT and not all(piece.from_pdf for piece in layout.pieces)


@dataclass
class Rereader:
    """`unread` counts the places with ink that gave no text."""

    scene: Scene
    unread: int = 0

    def completed(self, layout: Layout, overlay: Box | None) -> Layout:
        if all(piece.from_pdf or piece.monospaced for piece in layout.pieces):
            return layout
        lines = [self._with_missed(layout, number, overlay) for number in range(len(layout.lines))]
        if is_small_print(layout):
            doubtful = [
                piece
                for piece in layout.pieces
                if not (piece.from_pdf or piece.monospaced) and len(piece.text) <= _LONGEST_REREAD
            ]
            doubtful.sort(key=lambda piece: not piece.is_figure)
            better = {piece: self._closely(piece, layout.em) for piece in doubtful}
            lines = [[better.get(piece, piece) for piece in line] for line in lines]
        return replace(layout, lines=lines)

    def _with_missed(self, layout: Layout, number: int, overlay: Box | None) -> Line:
        """Lone digits and dashes are often missed."""
        y, line = layout.middles[number], list(layout.lines[number])
        near = flat(layout.lines[max(number - 2, 0) : number + 3])
        filled = {n for p in near if abs(p.y - y) < 0.9 * layout.em for n in layout.places[p]}
        for column in range(len(layout.columns)):
            slot = _slot(layout, number, column)
            is_hidden = overlay is not None and covered(slot, overlay) > 0
            ink = None if column in filled or is_hidden else self._ink(slot)
            if ink and (piece := self._missed(ink, y, layout.em)):
                line.append(piece)
        return sorted(line, key=lambda piece: piece.box.x1)

    def _ink(self, slot: Box) -> Box | None:
        """Around the marks in the middle of an empty place. Rules run right through it."""
        left, top, right, bottom = self.scene.within(slot)
        patch = self.scene.grey[top:bottom, left:right]
        if not patch.size or np.ptp(patch) < _LEAST_CONTRAST:
            return None
        inked = np.abs(patch - np.median(patch)) > _INK_CONTRAST
        blobs = cv2.connectedComponentsWithStats(inked.view(np.uint8))[2][1:].tolist()
        marks = [
            sized(left + x, top + y, width, height)
            for x, y, width, height, area in blobs
            if y > 0 and y + height < len(patch) and width < 0.9 * patch.shape[1] and area > 1
        ]
        central = [box for box in marks if abs(box.centre[1] - slot.centre[1]) < 0.3 * slot.height]
        return enclosing(central) if central else None

    def _missed(self, ink: Box, y: float, em: float) -> Piece | None:
        box = Box(ink.x1, y - em / 2, ink.x2, y + em / 2)
        if ink.height <= _DASH_HEIGHT * em:
            is_dash = max(_DASH_WIDTH * em, 1.5 * ink.height) <= ink.width < 1.5 * em
            return Piece("-", box, "medium") if is_dash else None
        text = self._read(grown(box, 0.15 * em))
        # Icons and tick boxes come back as ideographs and shapes.
        if text and text.isascii():
            return Piece(text, box, "medium")
        self.unread += 1
        return None

    def _closely(self, piece: Piece, em: float) -> Piece:
        if piece.box.height > 1.7 * em:
            return piece
        y, reach = ink_of(self.scene, grown(piece.box, 1)).centre[1], _CLOSE_CROP * em / 2
        text = self._read(Box(piece.box.x1 - 1.5, y - reach, piece.box.x2 + 1.5, y + reach))
        again = replace(piece, text=text, confidence="medium")
        is_same = text.replace(" ", "") == piece.text.replace(" ", "")
        return piece if is_same or not text or (piece.is_figure and not again.is_figure) else again

    def _read(self, box: Box) -> str:
        text, confidence = self.scene.reread(box)
        return "" if confidence == "low" else text


def _slot(layout: Layout, number: int, column: int) -> Box:
    """Where a line's text in that column would be."""
    extent, em, y = layout.extents[column], layout.em, layout.middles[number]
    left, right = extent.x1 - 0.6 * em, extent.x2 + 0.6 * em
    for piece in layout.lines[number]:
        if piece.x < layout.centres[column]:
            left = max(left, piece.box.x2 + 0.3 * em)
        else:
            right = min(right, piece.box.x1 - 0.3 * em)
    return Box(left, y - 0.75 * em, right, y + 0.75 * em)
