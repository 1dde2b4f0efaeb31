"""Reads the cells that the search for text passed over. Lone digits and dashes often are."""

from dataclasses import dataclass

import cv2
import numpy as np

from foveal.evidence import Box
from foveal.geometry import enclosing, grown, whole_pixels
from foveal.readers.pixels.scene import Scene
from foveal.readers.pixels.tables.layout import Layout
from foveal.readers.pixels.tables.pieces import Line, Piece

_LEAST_CONTRAST = 45
_DASH_HEIGHT, _DASH_WIDTH = 0.3, 0.25


@dataclass
class Search:
    """`reads_left` bounds the cost. `unread` counts the places with ink that gave no text."""

    scene: Scene
    reads_left: int
    unread: int = 0

    def completed(self, layout: Layout) -> list[Line]:
        lines = []
        for number, line in enumerate(layout.lines):
            self.scene.checkpoint()
            y = layout.middles[number]
            near = [p for other in layout.lines[max(number - 2, 0) : number + 3] for p in other]
            filled = {n for p in near if abs(p.y - y) < 0.9 * layout.em for n in layout.places[p]}
            empty = [column for column in range(len(layout.columns)) if column not in filled]
            found = [
                self._read(ink, y, layout.em)
                for n in empty
                if (ink := self._ink(layout, n, y, line))
            ]
            lines.append(sorted([*line, *filter(None, found)], key=lambda piece: piece.box.x1))
        return lines

    def _ink(self, layout: Layout, column: int, y: float, line: Line) -> Box | None:
        """Around the marks that lie wholly in an empty place, which rules do not."""
        extent, em = layout.extents[column], layout.em
        x1, x2 = extent.x1 - 0.6 * em, extent.x2 + 0.6 * em
        for piece in line:
            x1, x2 = (
                (max(x1, piece.box.x2), x2)
                if piece.x < layout.centres[column]
                else (x1, min(x2, piece.box.x1))
            )
        left, top, right, bottom = (
            max(n, 0) for n in whole_pixels(Box(x1, y - 0.7 * em, x2, y + 0.7 * em))
        )
        patch = self.scene.grey[top:bottom, left:right]
        if not patch.size or np.ptp(patch) < _LEAST_CONTRAST:
            return None
        contrast = np.abs(patch - np.median(patch))
        marks = cv2.connectedComponentsWithStats((contrast > 0.7 * _LEAST_CONTRAST).view(np.uint8))[
            2
        ]
        inside = [
            Box(left + x, top + y, left + x + width, top + y + height)
            for x, y, width, height, area in marks[1:].tolist()
            if y > 0 and y + height < len(patch) and width < 0.9 * patch.shape[1] and area > 1
        ]
        central = [box for box in inside if abs(box.centre[1] - y) < 0.4 * em]
        return enclosing(central) if central else None

    def _read(self, ink: Box, y: float, em: float) -> Piece | None:
        box = Box(ink.x1, y - em / 2, ink.x2, y + em / 2)
        if ink.height <= _DASH_HEIGHT * em:
            is_dash = max(_DASH_WIDTH * em, 1.5 * ink.height) <= ink.width < 1.5 * em
            return Piece("-", box, "medium") if is_dash else None
        if self.reads_left > 0:
            self.reads_left -= 1
            text, confidence = self.scene.read_line(grown(box, 0.2 * em))
            # Icons and tick boxes come back as ideographs and shapes.
            if text and text.isascii() and confidence != "low":
                return Piece(text, box, "medium")
        self.unread += 1
        return None
