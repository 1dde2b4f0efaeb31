"""Fits a line to the model, where its quad is loose around the letters or its font is narrow."""

import itertools
import re

import numpy as np

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Pixels, runs
from foveal.ocr.cell_format import cut_padded
from foveal.ocr.ctc import Symbol, mean_probability, spell
from foveal.ocr.line import Quad, bounds, corners, slope
from foveal.ocr.line_input import BORDER, CJK, ICON, UNKNOWN_SCRIPT
from foveal.ocr.line_model import LineOutput, read_line

# In ems.
_X_HEIGHT, _ASCENT, _DESCENT, _IDEOGRAPH = 0.54, 0.74, 0.21, (0.82, 0.1)
_ABOVE, _BELOW, _LOOSEST = 1.0, 0.35, 1.75
_SMALLEST_EM, _FEWEST_LETTERS = 7, 5
_FAINTEST_STROKE = 0.3
_TOLERATED_LOSS, _CLEAR = 0.02, 0.95
_FEWEST_FRAMES, _STRETCH = 3.9, 1.15
_SHORT_LETTERS = re.compile(r"[acegmnopqrsuvwxyz.,_\- ]+")
_WORD = re.compile(r"[^\W_]{4}")
_TALL_LETTER = re.compile(r"[A-Z0-9bdfhkl]")
_DESCENDER = re.compile(r"[gjpqy_()\[\]{}|@,]")


def read_fitted(pixels: Pixels, quad: Quad) -> LineOutput:
    """Run the line model on a quad, and again if its letters are too small or narrow in it."""
    output = read_line(pixels, quad)
    if not _text(output):
        output = _word_beside_picture(pixels, output)
    if (fitted := _around_letters(pixels, output)) is not None:
        output = _better(output, read_line(pixels, fitted))
    if _is_crowded(output.symbols):
        output = _better(output, read_line(pixels, output.quad, _STRETCH))
    return output


def _word_beside_picture(pixels: Pixels, output: LineOutput) -> LineOutput:
    """Return a reading of the quad's middle half if that holds a word, too small in the whole."""
    box = bounds(output.quad)
    if slope(output.quad) or box.height < 4 * _SMALLEST_EM or box.width < 1.5 * box.height:
        return output
    inset = box.height // 4
    middle = read_line(pixels, corners(box._replace(y1=box.y1 + inset, y2=box.y2 - inset)))
    word = _longest_run(middle)
    return middle if _WORD.search(spell(word)) and mean_probability(word) > _CLEAR else output


def _better(first: LineOutput, second: LineOutput) -> LineOutput:
    """Return the second reading, unless it is less sure or has lost characters."""
    loss = mean_probability(first.symbols) - mean_probability(second.symbols)
    return second if loss < _TOLERATED_LOSS and len(_text(second)) >= len(_text(first)) else first


def _is_crowded(symbols: list[Symbol]) -> bool:
    """Return whether there are too few frames a letter to part two thin ones, as in `ll`."""
    pairs = itertools.pairwise(symbols)
    steps = [b.start - a.start for a, b in pairs if (a.text + b.text).isalnum()]
    return len(steps) > 3 and sum(steps) < _FEWEST_FRAMES * len(steps)


def _text(output: LineOutput) -> list[Symbol]:
    return [one for one in output.symbols if one.text not in (ICON, BORDER, " ", "|")]


def _around_letters(pixels: Pixels, output: LineOutput) -> Quad | None:
    """Return a quad of the usual height for what was read, or None if the output's is near that."""
    symbols, margin = _longest_run(output), 2
    if len(symbols) > _FEWEST_LETTERS and _TALL_LETTER.search(spell(symbols[1:-1])):
        # A caret may touch either end, and is taller than any letter.
        symbols, margin = symbols[1:-1], 1
    text = spell(symbols)
    has_letters = CJK in text or any(map(str.isalnum, text))
    if slope(output.quad) or UNKNOWN_SCRIPT in text or not has_letters:
        return None
    inner = bounds(output.part(symbols[0].start - margin, symbols[-1].stop + margin))
    crop = cut_padded(pixels, *whole_pixels(inner))
    patch = crop[..., 0].astype(np.int16) + crop[..., 1] + crop[..., 2]  # Far faster than `sum`.
    # Only upright strokes count, so a frame's top and bottom do not.
    steps = np.abs(np.diff(patch, axis=1)).max(1, initial=0)
    inked = runs(steps > _FAINTEST_STROKE * steps.max(), bridge=1)
    top, bottom = max(inked, key=lambda run: run[1] - run[0], default=(0, 0))
    ascent = _X_HEIGHT if _SHORT_LETTERS.fullmatch(text) else _ASCENT
    descent = _DESCENT if _DESCENDER.search(text) else 0
    if CJK in text:
        ascent, descent = _IDEOGRAPH
    em = (bottom - top) / (ascent + descent)
    if em < _SMALLEST_EM or inner.height < _LOOSEST * em:
        return None
    baseline = inner.y1 + top + ascent * em
    y1, y2 = round(baseline - _ABOVE * em), round(baseline + _BELOW * em)
    return corners(bounds(output.quad)._replace(y1=y1, y2=y2))


def _longest_run(output: LineOutput) -> list[Symbol]:
    """Return the most characters with no icon or border between them, which may be taller."""
    groups = itertools.groupby(output.symbols, lambda one: one.text in (ICON, BORDER))
    parts = [[one for one in group if one.text != " "] for is_cut, group in groups if not is_cut]
    return max(parts, key=len, default=[])
