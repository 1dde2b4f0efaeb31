"""Gives the cells of a grid that are in doubt a second reading, by the line model."""

import re

import numpy as np

from foveal.imaging.arrays import Pixels, runs
from foveal.ocr.cell_format import ASCII, OTHER
from foveal.ocr.cell_model import SURE, Cells
from foveal.ocr.language_model import prior
from foveal.ocr.line import corners
from foveal.ocr.line_input import ALPHABET, FRAME_WIDTH, ICON, MARGIN
from foveal.ocr.line_model import read_line
from foveal.schema.base import Box

_OVERRULED, _IF_DISPUTED, _IF_MISFIT = 0.9, 0.7, 0.75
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
_ODDS_IF_DISPUTED = 3
_MISFIT = re.compile(r"\b[A-Za-z]{2,}([!1])[a-z]*[g-z][a-z]*\b|\b(0)[g-z][a-z]{2,}\b")
"""In a word of letters. A code with other digits may hold anything."""
_WORD, _APART = re.compile(r"[A-Za-z][a-z]{2,}"), re.compile(r"[\W_]")
_CLOSING = re.compile(r"(?<=\w)\](?=[\w\\/])|(?<=\w\w)\)(?= *$)")
_OPENING = {"]": "[", ")": "("}
_OPTION = re.compile(r"(?<![\w\u2500-\u257f-])(?:─-|-─)(?=[A-Za-z])")


def check_cells(pixels: Pixels, row: Cells, left: float, middle: float, pitch: float) -> None:
    """Confirm or correct a row's doubtful cells in place. `left` is where its first cell starts."""
    _doubt_misfits(row)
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


def _doubt_misfits(row: Cells) -> None:
    """Doubt each character that does not suit its place. In a new font it is misread surely."""
    text = "".join(row.characters)
    for dashes in _OPTION.finditer(text):
        row.put(slice(*dashes.span()), "--", _IF_DISPUTED)
    misfits = [match.start(match.lastindex or 0) for match in _MISFIT.finditer(text)]
    # A bracket that closes nothing may be a letter, an icon or the round end of a prompt.
    misfits += [
        match.start()
        for match in _CLOSING.finditer(text)
        if _OPENING[match[0]] not in text[: match.start()]
    ]
    row.probabilities[misfits] = np.minimum(row.probabilities[misfits], _IF_MISFIT)


def _update(row: Cells, cell: int, other: str, probability: float) -> None:
    """Weigh the line model's symbol against the cell's character."""
    ours, own = str(row.characters[cell]), float(row.probabilities[cell])
    is_alone = row.inked[max(cell - 1, 0) : cell + 2].sum() == 1
    if other == ours and ours not in _LOOK_ALIKES:
        odds = own / (1 - own) * np.clip(probability / max(1 - probability, 1e-6), 1, _MOST_ODDS)
        row.probabilities[cell] = odds / (1 + odds)
    elif other == ICON and is_alone and ours in _KNOWN_TO_BOTH and probability > _LIKELY_ICON:
        row.characters[cell] = OTHER
    elif other != ours and other in ASCII and ours in _KNOWN_TO_BOTH and probability > _OVERRULED:
        before, after = "".join(row.characters[:cell]), "".join(row.characters[cell + 1 :])
        odds = prior(before, other, after) / prior(before, ours, after)
        if not {ours, other} <= set(_LOOK_ALIKES):
            odds *= _ODDS_IF_DISPUTED
        elif not _WORD.fullmatch(_APART.split(before)[-1] + other + _APART.split(after)[0]):
            return  # Spelling says nothing of a code.
        if odds * (1 - own) > own:
            row.put(cell, other, _IF_DISPUTED)
