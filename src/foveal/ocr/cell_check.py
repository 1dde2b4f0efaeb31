"""Gives the cells of a grid that are in doubt a second reading, by the line model."""

import itertools
import re
import statistics

import numpy as np

from foveal.imaging.arrays import Pixels, runs
from foveal.ocr.cell_format import ASCII, OTHER
from foveal.ocr.cell_model import Cells
from foveal.ocr.ctc import Symbol, spell
from foveal.ocr.line import corners
from foveal.ocr.line_input import ALPHABET, BORDER, FRAME_WIDTH, ICON, MARGIN
from foveal.ocr.line_model import read_line
from foveal.schema.base import Box

_SETTLED, _WEAK, _OVERRULED, _IF_DISPUTED = 0.97, 0.6, 0.9, 0.7
_LIKELY_ICON = 0.7
_LOOK_ALIKES = "0O1lI|"
"""The line model goes by spelling here, and the cell model by the font."""
_KNOWN_TO_BOTH = set(ALPHABET) - set("•·→←")
_GUTTER = re.compile(r"[ │\ufffd]*(\S{1,5})(?: |$)")
_AS_DIGITS = str.maketrans("lIOo", "1100")
_CONTEXT = 5
"""Cells on either side."""
_HALF_HEIGHT = 1.12
"""In pitches."""
_MOST_ODDS = 12
"""Two models that learnt from like drawings are far from independent."""


def check_cells(pixels: Pixels, row: Cells, left: float, middle: float, pitch: float) -> None:
    """Confirm or correct a row's doubtful cells in place. `left` is where its first cell starts."""
    is_doubtful = (row.probabilities < _SETTLED) & row.inked & (row.characters != OTHER)
    for first, last in runs(is_doubtful, bridge=2 * _CONTEXT):
        near = np.flatnonzero(row.inked[(start := max(first - _CONTEXT, 0)) : last + _CONTEXT])
        x1, x2 = (left + (start + cell) * pitch for cell in (near[0] - 0.4, near[-1] + 1.4))
        box = Box(x1, middle - _HALF_HEIGHT * pitch, x2, middle + _HALF_HEIGHT * pitch)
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


def check_line_numbers(pixels: Pixels, rows: dict[float, Cells], left: float, pitch: float) -> None:
    """Read again, in place, the rest of a column that mostly holds rising numbers.

    Editors set line numbers off the grid, or in a smaller font.
    """
    starts = {y: _GUTTER.match("".join(row.characters)) for y, row in sorted(rows.items())}
    numbers = [match for match in starts.values() if match and match[1].isdigit()]
    rises = [0 < int(b[1]) - int(a[1]) <= 3 for a, b in itertools.pairwise(numbers)]
    if sum(rises) < max(0.7 * len(rises), 0.3 * len(rows), 3):
        return
    stop = statistics.mode(match.end(1) for match in numbers)
    start = max(stop - max(len(match[1]) for match in numbers), 0)
    for middle, row in rows.items():
        text, doubt = "".join(row.characters[start:stop]), row.probabilities[start:stop].min()
        if doubt >= _SETTLED and (text.isspace() or text.strip().isdigit()):
            continue
        x1, x2 = left + (start - 0.6) * pitch, left + (stop + 0.6) * pitch
        box = Box(x1, middle - _HALF_HEIGHT * pitch, x2, middle + _HALF_HEIGHT * pitch)
        symbols = [
            one for one in read_line(pixels, corners(box)).symbols if one.text not in (" ", BORDER)
        ]
        if not spell(symbols).isdigit() and text.strip().translate(_AS_DIGITS).isdigit():
            symbols = [Symbol(one, _IF_DISPUTED, 0, 0) for one in text.strip()]
        digits = spell(symbols).translate(_AS_DIGITS)
        if digits.isascii() and digits.isdigit() and len(digits) <= stop - start:
            least = min(symbol.probability for symbol in symbols)
            if digits == text.strip():
                row.probabilities[start:stop] = np.maximum(row.probabilities[start:stop], least)
            elif least > doubt or not text.strip().isdigit():
                row.characters[start:stop] = list(digits.rjust(stop - start))
                row.probabilities[start:stop] = min(least, _OVERRULED)
