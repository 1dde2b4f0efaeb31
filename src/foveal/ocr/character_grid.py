"""Reads the cells of one character grid, row by row."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from foveal.geometry import covered, intersection
from foveal.imaging.arrays import Pixels, runs, window
from foveal.imaging.background import median_colour
from foveal.ocr.cell_check import check_cells
from foveal.ocr.cell_decoration import clear_decoration
from foveal.ocr.cell_format import OTHER
from foveal.ocr.cell_model import SURE, Cells, read_cells, reread_line_number
from foveal.ocr.grid import Grid
from foveal.ocr.grid_rows import find_rows
from foveal.ocr.grid_search import dividers
from foveal.ocr.gutters import check_line_numbers
from foveal.ocr.line import GridSpacing, OcrLine, Quad, bounds, corners
from foveal.ocr.models import in_parallel
from foveal.schema.base import Box, Checkpoint, Confidence

_SIDE_CELLS, _LONGEST_NUMBER = 8, 5
_BLANK_ROWS_CROSSED = 3
_LIKELY, _CLEAR = 0.6, 0.9
_LEAST_INKED = 0.4
_OTHER_FILL = 80
"""In levels. A highlighted line differs by less, and another pane or a banner by more."""
_PIECE = re.compile(rf"[^ {OTHER}]+(?: {{1,2}}[^ {OTHER}]+)*")
_FOREIGN_WORD = rf"[^\W\d_]*{OTHER}(?:{OTHER}|[^\W\d_])*"
_FOREIGN = re.compile(rf"{_FOREIGN_WORD}(?:.{{1,2}}?{_FOREIGN_WORD})*")
_LAST_DIGIT = re.compile(rf"[\d{OTHER}]\d ")
_RULE = re.compile(r"[─━—_\ufffd]{8,}")
_BOX_DRAWING = re.compile(r"[\u2500-\u257f ]+")


class GridReader:
    """Reads one grid.

    `others` are detected lines not known to lie on it; `taken` belong to other grids.
    """

    def __init__(self, pixels: Pixels, grid: Grid, others: list[Box], taken: list[Box]) -> None:
        self.pixels, self.grid, self.others, self.taken = pixels, grid, others, taken
        self.middles, step = find_rows(grid)
        self.spacing = GridSpacing(grid.pitch, step)
        self.extent = grid.extent
        self.left, self.right, self.divided = self._limits()
        self.first = math.ceil(grid.column(self.left) - 0.3)
        self.count = max(math.floor(grid.column(self.right) + 0.3) - self.first, 1)
        self.rows: dict[float, Cells] = {}

    def read(self, checkpoint: Checkpoint) -> None:
        read = in_parallel(self._read_row, self.middles, checkpoint)
        self.rows = dict(zip(self.middles, read, strict=True))
        self._read_beyond(self.middles[0], -self.spacing.step)
        self._read_beyond(self.middles[-1], self.spacing.step)
        for box in self.taken:
            self._erase(box)

    def tidy(self) -> None:
        """Clear what is no character, and mend the line numbers."""
        left, pitch = self.grid.x(self.first), self.grid.pitch
        clear_decoration(self.pixels, self.rows, left, pitch, self.spacing.step)
        check_line_numbers(self.pixels, self.rows, left, pitch)

    def check(self, checkpoint: Checkpoint) -> None:
        """Give the doubtful cells a second reading."""
        left, pitch = self.grid.x(self.first), self.grid.pitch
        in_parallel(
            lambda y: check_cells(self.pixels, self.rows[y], left, y, pitch), self.rows, checkpoint
        )

    def legibility(self) -> float:
        """Return the share of its own lines that is read with confidence. It is low in a scan."""
        sure = known = inked = 0
        for row, span in (cells for box in self.grid.members for cells in self._under(box)):
            is_known = row.inked[span] & (row.characters[span] != OTHER)
            sure += (row.probabilities[span][is_known] > 0.9).sum()
            known, inked = known + is_known.sum(), inked + row.inked[span].sum()
        # A terminal may be largely in another script, but mere stretches of a grid are chance.
        return float(sure / max(known, 0.3 * inked, 1))

    def slots(self) -> dict[Box, OcrLine]:
        """Return the cells that each detected line covers, as a line with no text."""
        found = {}
        for member, sample in self.grid.members.items():
            middle = min(self.rows, key=lambda y: abs(y - sample.middle))
            span = self._span(member)
            if len(inked := np.flatnonzero(self.rows[middle].inked[span]) + span.start):
                box = self._box(middle, inked[0], inked[-1] + 1)
                found[member] = OcrLine(OTHER, corners(box), "low", grid=self.spacing)
        return found

    def unclaimed_parts(self, quad: Quad) -> list[Quad]:
        """Return the parts of a detected line that this grid does not account for."""
        box, half = bounds(quad), self.spacing.step / 2
        area = Box(self.left, min(self.rows) - half, self.right, max(self.rows) + half)
        if covered(box, area) < 0.05:
            return [quad]
        beyond = [box._replace(x2=self.left), box._replace(x1=self.right)]
        parts = [
            (part, divided)
            for part, divided in zip(beyond, self.divided, strict=True)
            if part.width > (1.5 if divided else 0.8) * self.grid.pitch
        ]
        if box not in self.others or (
            all(divided for _, divided in parts) and self._accounts_for(box)
        ):
            return [corners(part) for part, _ in parts]
        self._erase(box)
        return [quad]

    def lines(self) -> list[OcrLine]:
        """Return the runs of text. One that the cell model cannot read has OTHER as its text.

        Its confidence is the best that another reading can earn, which may catch a neighbour.
        """
        lines = []
        for middle, cells in self.rows.items():
            text = _with_unread_spread(cells)
            for run in _FOREIGN.finditer(text):
                text = text[: run.start()] + OTHER * len(run[0]) + text[run.end() :]
                box = self._box(middle, *run.span())
                # Beside the text and unnoticed by the detector, it is a scroll bar or an icon.
                if covered(box, self.extent) > 0.6 or any(
                    covered(box, o) > 0.3 for o in self.others
                ):
                    beside = [n for n in (run.start() - 1, run.end()) if 0 <= n < len(text)]
                    is_apart = all(
                        text[n] == " " and cells.probabilities[n] >= SURE for n in beside
                    )
                    best: Confidence = "high" if is_apart else "medium"
                    lines.append(OcrLine(OTHER, corners(box), best, grid=self.spacing))
            for piece in _PIECE.finditer(text):
                box = self._box(middle, *piece.span())
                # A blank beside an unread run counts in the rating of that run.
                start, stop = piece.span()
                start -= start > 0 and OTHER not in text[:start][-2:]
                stop += OTHER not in text[stop:][:2]
                probabilities = cells.probabilities[start:stop]
                inside = intersection(box, self.extent).width > 0
                if probabilities.min() < SURE and self._is_lone_rule(middle, piece):
                    continue
                if inside or cells.probabilities[slice(*piece.span())].min() > 0.9:
                    lines.append(
                        OcrLine(
                            piece[0], corners(box), _rate(probabilities.min()), grid=self.spacing
                        )
                    )
        return lines

    def _is_lone_rule(self, middle: float, piece: re.Match[str]) -> bool:
        """Return whether it is a rule that no frame joins, such as the border of a panel."""
        span = slice(max(piece.start() - 1, 0), piece.end() + 1)
        return bool(_BOX_DRAWING.fullmatch(piece[0])) and not any(
            _BOX_DRAWING.search("".join(row.characters[span]).replace(" ", ""))
            for y, row in self.rows.items()
            if 0 < abs(y - middle) < 1.2 * self.spacing.step
        )

    def _limits(self) -> tuple[float, float, tuple[bool, bool]]:
        """Return the left and right ends of the rows, and whether a divider sets each."""
        x1, y1, x2, y2 = self.extent
        pitch = self.grid.pitch
        left, right = (
            max(x1 - _SIDE_CELLS * pitch, 0),
            min(x2 + _SIDE_CELLS * pitch, self.pixels.shape[1]),
        )
        grown = max(4 * pitch - self.extent.height / 2, 0)
        found = dividers(self.pixels, Box(left, y1 - grown, right, y2 + grown))
        found = [x for x in found if not self._is_frame(x)]
        before = [x for x in found if x < x1 + pitch]
        after = [x for x in found if x > x2 - pitch]
        left, right = max([left, *before]), min([right, *after])
        for box in (*self.others, *self.taken):
            if box.y2 > y1 and box.y1 < y2:
                if box.x1 < left < box.x2 < x1 + pitch:
                    left = box.x2
                if x2 - pitch < box.x1 < right < box.x2:
                    right = box.x1
        return left, right, (bool(before), bool(after))

    def _is_frame(self, x: float) -> bool:
        """Return whether a divider is the side of a table drawn in characters, with corners."""
        column = self.grid.column(x)
        if abs(column % 1 - 0.5) > 0.25:
            return False
        left, top = self.grid.x(math.floor(column) - 2), self.middles[0] - self.spacing.step
        return bool(
            read_cells(self.pixels, left, top, self.grid.pitch, 5).characters[2] in "┌┐╭╮╔╗+"
        )

    def _read_row(self, middle: float) -> Cells:
        place = self.grid.x(self.first), middle, self.grid.pitch
        cells = read_cells(self.pixels, *place, self.count)
        reread_line_number(self.pixels, cells, *place)
        return cells

    def _read_beyond(self, middle: float, step: float) -> None:
        """Read rows past the detected lines, where closing braces and a last prompt lie."""
        blanks, background = 0, self._background(middle)
        while blanks <= _BLANK_ROWS_CROSSED and 0 < (middle := middle + step) < len(self.pixels):
            if np.abs(self._background(middle) - background).max() > _OTHER_FILL:
                return
            cells = self._read_row(middle)
            if not cells.inked.any():
                blanks += 1
                continue
            if cells.legible_share < 0.8 or abs(cells.middle - middle) > 0.3 * self.grid.pitch:
                return
            offset = self.grid.column(float(np.median(cells.xs[cells.legible][:1]))) % 1 - 0.5
            if abs(offset) > 0.2 or _RULE.fullmatch("".join(cells.characters).strip()):
                return
            self.rows[middle], blanks = cells, 0

    def _background(self, middle: float) -> NDArray[np.int_]:
        row = self._box(middle, 0, self.count)
        return np.array(median_colour(self.pixels[window(row)]))

    def _accounts_for(self, box: Box) -> bool:
        """Return whether the grid's rows already hold the text in `box`."""
        # A caret or an underscore lies clear of its row's middle.
        rows = self._under(box) or self._under(box, reach=0.6)
        under = [(row.inked[span], row.legible[span]) for row, span in rows]
        inked, legible = (sum(int(pair[k].sum()) for pair in under) for k in (0, 1))
        # A row that runs along the frame of another text has read only that frame, or a scrap.
        read = "".join("".join(row.characters[span]) for row, span in rows)
        is_frame = box.width > 5 * box.height and _BOX_DRAWING.fullmatch(read)
        if is_frame or inked < _LEAST_INKED * box.width / self.grid.pitch - 1:
            legible = 0
        on_a_row = (
            min(abs(box.centre[1] - middle) for middle in self.rows) < 0.2 * self.spacing.step
        )
        unread = read.count(OTHER)
        if unread > max(0.3 * inked, _LONGEST_NUMBER):
            return False  # It is off the grid, and its own box holds it better than its cells do.
        return (on_a_row and box.height < 4 * self.grid.pitch) or legible >= max(0.8 * inked, 1)

    def _erase(self, box: Box) -> None:
        for row, span in self._under(box, reach=0.25):
            if _LAST_DIGIT.match("".join(row.characters[max(span.stop - 1, 0) :])):
                span = slice(span.start, span.stop + 1)  # A number off this grid ends a cell later.
            # What stands next to the hole may be half a word.
            row.probabilities[span][row.inked[span]] = _LIKELY
            row.characters[span] = " "

    def _under(self, box: Box, reach: float = 0) -> list[tuple[Cells, slice]]:
        top, bottom = box.y1 - reach * self.grid.pitch, box.y2 + reach * self.grid.pitch
        return [(row, self._span(box)) for y, row in self.rows.items() if top < y < bottom]

    def _span(self, box: Box) -> slice:
        return slice(*(max(round(self.grid.column(x)) - self.first, 0) for x in (box.x1, box.x2)))

    def _box(self, middle: float, start: int, end: int) -> Box:
        half = min(self.spacing.step / 2, 1.15 * self.grid.pitch)
        x1, x2 = (self.grid.x(self.first + column) for column in (start, end))
        return Box(x1, middle - half, x2, middle + half)


def _with_unread_spread(cells: Cells) -> str:
    """Return a row's text, where a doubtful character beside an unread cell is unread too."""
    characters = cells.characters.copy()
    for start, stop in runs(cells.inked & ((characters == OTHER) | (cells.probabilities < _CLEAR))):
        if OTHER in characters[start:stop]:
            characters[start:stop] = OTHER
    return "".join(characters)


def _rate(probability: float) -> Confidence:
    return "high" if probability >= SURE else "medium" if probability >= _LIKELY else "low"
