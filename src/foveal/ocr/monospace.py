"""Checks that the text on a grid is truly monospaced."""

import re

import numpy as np

from foveal.imaging.arrays import Pixels
from foveal.ocr.cell_format import OTHER
from foveal.ocr.cell_model import Cells
from foveal.ocr.ctc import spell
from foveal.ocr.grid import Grid
from foveal.ocr.line import corners
from foveal.ocr.line_model import read_line
from foveal.schema.base import Box

_TOO_LONG_FOR_CHANCE = 16
_NUMBERS_TRIED = 12
_NOT_HEXADECIMAL = re.compile(rf"[^0-9a-fA-F.…{OTHER}]")
_COMMAND = re.compile(r"^\S*[$#%>❯] +[a-z]{2,} +\S|[a-z]{2} --?[a-z]\w* +\S")
_CLEAR, _MOST_SPREAD = 0.6, 0.05
_POINTED = re.compile(r"(\d+([.,:])\d+)")


def is_monospaced(pixels: Pixels, grid: Grid) -> bool:
    """Return whether the font is truly monospaced.

    Digits are evenly spaced in most fonts, and a short word may seem so with a letter lost.
    """

    def non_digits(cells: Cells) -> list[str]:
        return [one for one in cells.characters[cells.legible] if not one.isdigit()]

    clean = (non_digits(c) for c in grid.members.values() if c.legible_share > 0.95)
    # Evenly spaced labels, such as W31 W32, repeat at a pitch too.
    if any(len(one) >= _TOO_LONG_FOR_CHANCE and len(set(one)) >= 4 for one in clean):
        return True
    if any(_is_even_command(grid, cells) for cells in grid.members.values()):
        return True
    longest = max(grid.members.values(), key=lambda cells: len(non_digits(cells)))
    if (
        len(set(non_digits(longest))) < 4
        or sum(c.legible.sum() for c in grid.members.values()) < 12
    ):
        return False
    # Hexadecimal digits are as evenly spaced as decimal ones.
    if not any(
        _NOT_HEXADECIMAL.search("".join(c.characters).strip()) for c in grid.members.values()
    ):
        return False
    first, last = longest.xs[longest.inked][[0, -1]]
    reach = 1.1 * grid.pitch
    box = Box(first - reach / 2, longest.middle - reach, last + reach / 2, longest.middle + reach)
    read = "".join(longest.characters), _read_freely(pixels, box)
    ours, theirs = ("".join(filter(str.isalnum, text)) for text in read)
    if len(ours) != len(theirs) or sum(map(str.__eq__, ours, theirs)) < 0.8 * len(ours):
        return False
    # A proportional font's space is narrow enough to fall between two cells.
    if len(grid.members) <= 3 and len(read[1].split()) > len(read[0].split()):
        return False
    numbers = [
        b for b, cells in grid.members.items() if np.char.isdigit(cells.characters).sum() > 2
    ]
    return not any(
        _loses_a_point(pixels, box, grid.members[box]) for box in numbers[:_NUMBERS_TRIED]
    )


def looks_typed(cells: Cells) -> bool:
    """Return whether the cells read as a shell command, with a prompt or an option."""
    return bool(_COMMAND.search("".join(cells.characters).strip()))


def _is_even_command(grid: Grid, cells: Cells) -> bool:
    """Return whether a short line shows the grid: its spaces and marks each fill a whole cell."""
    if not looks_typed(cells) or cells.legible_share < 1:
        return False
    offsets = (cells.xs[cells.inked] - grid.origin) / grid.pitch % 1
    return bool(cells.probabilities.min() > _CLEAR and offsets.std() < _MOST_SPREAD)


def _read_freely(pixels: Pixels, box: Box) -> str:
    """Return the text as the line model reads it, which assumes no grid."""
    return spell(read_line(pixels, corners(box)).symbols)


def _loses_a_point(pixels: Pixels, box: Box, cells: Cells) -> bool:
    """Return whether a decimal point fell between two cells, as it does in a proportional font."""
    ours, theirs = "".join(cells.characters), _read_freely(pixels, box)
    return any(number.replace(point, "") in ours for number, point in _POINTED.findall(theirs))
