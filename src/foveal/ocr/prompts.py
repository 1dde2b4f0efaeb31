"""Reads a bare prompt before a block cursor, where there is too little text to show a grid.

The line model takes the two for an icon. The cursor fills one cell, and so gives the pitch.
"""

import re

import numpy as np

from foveal.geometry import covered
from foveal.imaging.arrays import Pixels, window
from foveal.ocr.cell_model import SURE, read_cells
from foveal.ocr.foreground import Foreground
from foveal.ocr.line import OcrLine, corners
from foveal.schema.base import Box

_PROMPT = re.compile(r" +([$#%❯]|>{1,3}) ?")
_CELLS = 5
_EVEN_FILL, _LEGIBLE = 12, 0.8


def with_prompts(pixels: Pixels, foreground: Foreground, lines: list[OcrLine]) -> list[OcrLine]:
    """Return the lines with each such prompt, in place of whatever was read there."""
    for cursor in _block_cursors(pixels, foreground):
        lines = [line for line in lines if not _is_cursor(line, cursor)]
        row = cursor._replace(x1=cursor.x1 - _CELLS * cursor.width)
        there = [one for one in lines if max(covered(one.box, row), covered(row, one.box)) > 0.3]
        if any(line.grid or len(line.text) > _CELLS for line in there):
            continue
        if prompt := _read_prompt(pixels, cursor):
            lines = [*(line for line in lines if line not in there), prompt]
    return lines


def _is_cursor(line: OcrLine, cursor: Box) -> bool:
    return len(line.text) == 1 and line.confidence != "high" and covered(cursor, line.box) > 0.8


def _block_cursors(pixels: Pixels, foreground: Foreground) -> list[Box]:
    """Return the components that are evenly filled and shaped like a cell."""
    width, height = (foreground.boxes[:, 2:] - foreground.boxes[:, :2]).T
    fits = (1.5 * width < height) & (height < 3 * width) & (width > 5)
    fits &= (1.2 * foreground.letter < height) & (height < 3 * foreground.letter)
    boxes = (Box(*box) for box in foreground.boxes[fits].tolist())
    return [box for box in boxes if np.ptp(pixels[window(box)][1:-1, 1:-1, 1]) < _EVEN_FILL]


def _read_prompt(pixels: Pixels, cursor: Box) -> OcrLine | None:
    # The cursor's width is rounded to whole pixels, and the pitch is not.
    for pitch in (cursor.width, cursor.width - 0.5, cursor.width + 0.5):
        left = cursor.x1 - _CELLS * pitch
        cells = read_cells(pixels, left, cursor.centre[1], pitch, _CELLS)
        weakest = cells.probabilities.min()
        if weakest > _LEGIBLE and (prompt := _PROMPT.fullmatch("".join(cells.characters))):
            x1, x2 = (left + cell * pitch for cell in prompt.span(1))
            quad = corners(cursor._replace(x1=x1, x2=x2))
            return OcrLine(prompt[1], quad, "high" if weakest >= SURE else "medium")
    return None
