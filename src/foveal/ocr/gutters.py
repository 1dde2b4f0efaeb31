"""Checks a grid's line numbers, which editors set off the grid, or in a smaller font."""

import itertools
import re
from collections import Counter, defaultdict

from foveal.imaging.arrays import Pixels
from foveal.ocr.cell_check import HALF_HEIGHT
from foveal.ocr.cell_format import OTHER
from foveal.ocr.cell_model import SURE, Cells
from foveal.ocr.ctc import spell
from foveal.ocr.line import corners
from foveal.ocr.line_model import read_line
from foveal.schema.base import Box

_NUMBER = re.compile(r"(?<![^\W_])(?<![.:,/])[0-9]{1,6}(?![0-9.:,/])")
_READ_NUMBER = re.compile(r"\D?\s*(\d+)\s*\D?", re.ASCII)
_NO_DIGIT = re.compile(f"[^0-9lIOo {OTHER}]")
_AS_DIGITS = str.maketrans("lIOo", "1100")
_LONGEST_RISE, _FEWEST_RISES = 3, 3
_UNCONFIRMED, _CLEAR = 0.7, 0.9


def check_line_numbers(pixels: Pixels, rows: dict[float, Cells], left: float, pitch: float) -> None:
    """Correct in place each column that mostly holds rising numbers. A diff has two."""
    rows = dict(sorted(rows.items()))
    if astride := _astride(list(rows.values())):
        x1, x2 = left + astride.start * pitch, left + (astride.stop - 0.2) * pitch
        for y, row in rows.items():
            box = Box(x1, y - HALF_HEIGHT * pitch, x2, y + HALF_HEIGHT * pitch)
            _set_on_grid(pixels, box, row, astride)
    for span in _gutters(list(rows.values())):
        x1, x2 = left + (span.start - 0.6) * pitch, left + (span.stop + 0.6) * pitch
        numbers = {}
        for y, row in rows.items():
            text = "".join(row.characters[span]).strip()
            box = Box(x1, y - HALF_HEIGHT * pitch, x2, y + HALF_HEIGHT * pitch)
            if text and (not text.isdigit() or row.probabilities[span].min() < _CLEAR):
                text = _read_again(pixels, box, row, span) or text
            if text.isascii() and text.isdigit():
                numbers[y] = int(text)
        for pair in itertools.pairwise(numbers):
            if numbers[pair[1]] == numbers[pair[0]] + 1:
                for y in pair:
                    _confirm(rows[y], span)


def _astride(rows: list[Cells]) -> slice | None:
    """Return the cells of a first column of numbers that lie half a cell off the grid.

    Numbers of one length then end now in one cell, and now in the next.
    """
    firsts = (re.match(r" *([0-9]{1,6})", "".join(row.characters)) for row in rows)
    ends = Counter((match.end(), len(match[1])) for match in firsts if match)
    for (stop, length), count in sorted(ends.items(), key=lambda item: -item[0][1]):
        least = max(0.1 * ends.total(), _FEWEST_RISES)
        if min(count, ends[stop + 1, length]) >= least and ends.total() > 0.4 * len(rows):
            return slice(stop - length, stop + 1)
    return None


def _set_on_grid(pixels: Pixels, box: Box, row: Cells, span: slice) -> None:
    """Read a row's number as a line, and put it in all but the last of its cells."""
    symbols = read_line(pixels, corners(box._replace(x1=box.x1 - box.height / 4))).symbols
    digits, width = spell(symbols).translate(_AS_DIGITS), span.stop - span.start - 1
    if digits.isascii() and digits.isdigit() and len(digits) <= width:
        row.put(span, f"{digits:>{width}} ", _UNCONFIRMED)


def _gutters(rows: list[Cells]) -> list[slice]:
    """Return the cells of each column in which numbers end level and rise by small steps."""
    columns: dict[int, list[str]] = defaultdict(list)
    for row in rows:
        for match in _NUMBER.finditer("".join(row.characters)):
            columns[match.end()].append(match[0])
    spans = []
    for stop, numbers in columns.items():
        rises = [b for a, b in itertools.pairwise(numbers) if 0 < int(b) - int(a) <= _LONGEST_RISE]
        if len(rises) >= max(0.5 * (len(numbers) - 1), 0.2 * len(rows), _FEWEST_RISES):
            spans.append(slice(stop - max(map(len, rises)), stop))
    return spans


def _read_again(pixels: Pixels, box: Box, row: Cells, span: slice) -> str | None:
    """Put the line model's number into the cells and return it, if it is the likelier."""
    text, doubt = "".join(row.characters[span]).strip(), row.probabilities[span].min()
    sure = "".join(row.characters[span][row.probabilities[span] >= SURE])
    if _NO_DIGIT.search(sure) or (text.isalpha() and doubt >= SURE):
        return None  # Such as a hunk's header, or a column's.
    symbols = read_line(pixels, corners(box)).symbols
    if read := _READ_NUMBER.fullmatch(spell(symbols).translate(_AS_DIGITS)):
        digits, least = read[1], min(one.probability for one in symbols[slice(*read.span(1))])
    else:
        digits, least = text.translate(_AS_DIGITS), 0
    width = span.stop - span.start
    if not digits.isdigit() or len(digits) > width or (text.isdigit() and least <= doubt):
        return None
    row.put(span, digits.rjust(width), max(least, doubt) if digits == text else _UNCONFIRMED)
    return digits


def _confirm(row: Cells, span: slice) -> None:
    """Make a number sure, and clear the cells beside it of what spilled over from it."""
    row.probabilities[span] = 1
    for cell, beyond in ((span.start - 1, span.start - 2), (span.stop, span.stop + 1)):
        if 0 <= cell < len(row.xs):
            read = row.characters[cell]
            is_apart = not row.inked[max(beyond, 0) : beyond + 1].any()
            is_spilled = (read == OTHER and is_apart) or (
                read.isdigit() and (cell < span.start or row.probabilities[cell] < SURE)
            )
            if read == " " or is_spilled:
                row.put(cell, " ")
