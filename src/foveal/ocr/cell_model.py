"""Reads a row of monospaced text one cell at a time, with Foveal's own model (see training/)."""

import math
import re
import statistics
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from foveal.imaging.arrays import Pixels
from foveal.ocr.cell_format import ALPHABET, CELL_HEIGHT, CELL_WIDTH, OTHER, cut_padded
from foveal.ocr.memo import Answer, memoised
from foveal.ocr.models import cell_reader

SURE, _LEGIBLE, _SETTLED = 0.97, 0.7, 0.99
_GUTTER = re.compile(r" *(\S{1,5})(?:  |$)")
_CHARACTERS = np.array(list(ALPHABET))
_BLANK = np.array([ALPHABET.index(" "), 1, 0, 0], np.float32)
_FAINTEST_INK, _BLANKS_READ = 10, 2
_LOG_PRIOR = -3 * np.isin(_CHARACTERS, list("—┃━")).astype(np.float32)
"""These are far rarer on screens than their twins, and were not so in training."""


@dataclass(frozen=True)
class Cells:
    """The cell model's output for one row."""

    characters: NDArray[np.str_]
    probabilities: NDArray[np.float32]
    xs: NDArray[np.float32]
    """Where the model sees each character's centre, in pixels."""
    ys: NDArray[np.float32]

    @property
    def inked(self) -> NDArray[np.bool_]:
        return np.asarray(self.characters != " ")

    @property
    def legible(self) -> NDArray[np.bool_]:
        return np.asarray(self.inked & (self.characters != OTHER) & (self.probabilities > _LEGIBLE))

    @property
    def legible_share(self) -> float:
        return float(self.legible.sum() / max(self.inked.sum(), 1))

    def put(self, cells: int | slice, text: str, probability: float = 1) -> None:
        """Correct a cell, or a span with a character for each of its cells."""
        self.characters[cells] = text if isinstance(cells, int) else list(text)
        self.probabilities[cells] = probability

    @cached_property
    def middle(self) -> float:
        return float(statistics.median(self.ys[self.legible].tolist() or [math.nan]))


def read_cells(pixels: Pixels, left: float, middle: float, pitch: float, count: int) -> Cells:
    """Read `count` cells of one row.

    Only the inked stretch is read, and in whole pixels, so that the memo knows the row again.
    """
    height = round(pitch * CELL_HEIGHT / CELL_WIDTH)
    top = round(middle - height / 2)
    edges = np.round(left + pitch * np.arange(count + 1)).astype(int)
    row = cut_padded(pixels, edges[0], top, edges[-1], top + height)
    answer = np.tile(_BLANK, (count, 1))
    xs = left + (np.arange(count) + 0.5) * pitch
    if len(inked := np.flatnonzero(np.ptp(row, axis=0) > _FAINTEST_INK) // 3):
        first, last = np.searchsorted(edges - edges[0], inked[[0, -1]], "right").tolist()
        first, last = max(first - 1 - _BLANKS_READ, 0), min(last + _BLANKS_READ, count)
        patch = row[:, edges[first] - edges[0] : edges[last] - edges[0]]
        read = memoised(f"cells {last - first}", patch, partial(_read_patch, patch, last - first))
        answer[first:last] = read.reshape(-1, 4)
        centres = (np.arange(last - first) + 0.5) / (last - first)
        xs[first:last] = edges[first] + centres * patch.shape[1]
    classes, probabilities, across, down = answer.T
    return Cells(
        _CHARACTERS[classes.astype(int)],
        probabilities,
        xs + across * pitch,
        top + height / 2 + down * pitch,
    )


def _read_patch(patch: Pixels, count: int) -> Answer:
    """Return each cell's class, its probability, and the character's offset in x and y."""
    strip = Image.fromarray(patch).resize(
        (count * CELL_WIDTH, CELL_HEIGHT), Image.Resampling.BICUBIC
    )
    (scores,), (offsets,) = cell_reader().run(None, {"strips": np.asarray(strip)[None]})
    scores += _LOG_PRIOR
    probabilities = 1 / np.exp(scores - scores.max(1, keepdims=True)).sum(1)
    return np.column_stack([scores.argmax(1), probabilities, offsets])


def reread_line_number(
    pixels: Pixels, row: Cells, left: float, middle: float, pitch: float
) -> None:
    """Correct a doubtful line number in place. Editors often set them a little off the grid."""
    number = _GUTTER.match("".join(row.characters))
    if not number or row.probabilities[span := slice(*number.span(1))].min() > _SETTLED:
        return
    for shift in (-0.5, -0.25, 0.25, 0.5):
        again = read_cells(
            pixels, left + (span.start - 1 + shift) * pitch, middle, pitch, len(number[1]) + 2
        )
        digits = "".join(again.characters).strip()
        if (
            digits.isdigit()
            and len(digits) <= len(number[1])
            and again.probabilities.min() > max(row.probabilities[span].min(), 0.9)
        ):
            row.characters[span], row.probabilities[span] = (
                list(digits.rjust(len(number[1]))),
                again.probabilities.min(),
            )
