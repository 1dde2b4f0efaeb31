"""Gives the cells of a grid that are in doubt a second reading, by the line model."""

import numpy as np

from foveal.imaging.arrays import Pixels, runs
from foveal.ocr.cell_format import ASCII, OTHER
from foveal.ocr.cell_model import SURE, Cells
from foveal.ocr.line import corners
from foveal.ocr.line_input import ALPHABET, FRAME_WIDTH, ICON, MARGIN
from foveal.ocr.line_model import read_line
from foveal.schema.base import Box

_WEAK, _OVERRULED, _IF_DISPUTED = 0.6, 0.9, 0.7
_LIKELY_ICON = 0.7
_LOOK_ALIKES = "0O1lI|"
"""The line model goes by spelling here, and the cell model by the font."""
_KNOWN_TO_BOTH = set(ALPHABET) - set("•·→←")
_CONTEXT = 5
"""Cells on either side."""
HALF_HEIGHT = 1.12
"""In pitches."""
_MOST_ODDS = 12
"""Two models that learnt from like drawings are far from independent."""


def check_cells(pixels: Pixels, row: Cells, left: float, middle: float, pitch: float) -> None:
    """Confirm or correct a row's doubtful cells in place. `left` is where its first cell starts."""
    is_doubtful = (row.probabilities < SURE) & row.inked & (row.characters != OTHER)
    for first, last in runs(is_doubtful, bridge=2 * _CONTEXT):
        near = np.flatnonzero(row.inked[(start := max(first - _CONTEXT, 0)) : last + _CONTEXT])
        x1, x2 = (left + (start + cell) * pitch for cell in (near[0] - 0.4, near[-1] + 1.4))
        box = Box(x1, middle - HALF_HEIGHT * pitch, x2, middle + HALF_HEIGHT * pitch)
        output = read_line(pixels, corners(box))
        columns_a_pixel = output.columns / (x2 - x1)
        for cell in (first + np.flatnonzero(is_doubtful[first:last])).tolist():
            edges = (left + np.array([cell, cell + 1]) * pitch - x1) * columns_a_pixel
            start, stop = (edges + MARGIN) / FRAME_WIDTH
            seen = [
                symbol
                for symbol in output.symbols
                if symbol.text != " " and symbol.start < stop - 0.5 and symbol.stop > start + 0.5
            ]
            if len(seen) == 1:
                _update(row, cell, seen[0].text, seen[0].probability)


def _update(row: Cells, cell: int, other: str, probability: float) -> None:
    """Weigh the line model's symbol against the cell's character."""
    ours, own = str(row.characters[cell]), float(row.probabilities[cell])
    is_alone = row.inked[max(cell - 1, 0) : cell + 2].sum() == 1
    if other == ours and ours not in _LOOK_ALIKES:
        odds = own / (1 - own) * np.clip(probability / max(1 - probability, 1e-6), 1, _MOST_ODDS)
        row.probabilities[cell] = odds / (1 + odds)
    elif other == ICON and is_alone and ours in _KNOWN_TO_BOTH and probability > _LIKELY_ICON:
        row.characters[cell] = OTHER
    elif (
        other in ASCII
        and ours in _KNOWN_TO_BOTH
        and probability > _OVERRULED
        and own < _WEAK
        and not {ours, other} <= set(_LOOK_ALIKES)
    ):
        row.characters[cell], row.probabilities[cell] = other, _IF_DISPUTED
