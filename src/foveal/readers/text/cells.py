"""Reads a row of monospaced text one cell at a time, with Foveal's own model (see training/)."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foveal.readers.text.line import Pixels
from foveal.readers.text.models import cell_reader
from foveal.readers.text.strips import ALPHABET, OTHER, cut_strip

_LEGIBLE, _SETTLED = 0.7, 0.99
_GUTTER = re.compile(r" *(\S{1,5})(?:  |$)")
_CHARACTERS = np.array(list(ALPHABET))


@dataclass(frozen=True)
class Cells:
    characters: NDArray[np.str_]
    chances: NDArray[np.float32]
    xs: NDArray[np.float32]
    """Where the model sees each character's centre, in pixels."""
    ys: NDArray[np.float32]

    @property
    def inked(self) -> NDArray[np.bool_]:
        return np.asarray(self.characters != " ")

    @property
    def legible(self) -> NDArray[np.bool_]:
        return np.asarray(self.inked & (self.characters != OTHER) & (self.chances > _LEGIBLE))

    @property
    def legible_share(self) -> float:
        return float(self.legible.sum() / max(self.inked.sum(), 1))

    @cached_property
    def middle(self) -> float:
        return float(np.median(self.ys[self.legible]))


def read_cells(pixels: Pixels, left: float, middle: float, pitch: float, count: int) -> Cells:
    strip = cut_strip(pixels, left, middle, pitch, count)
    (scores,), (offsets,) = cell_reader().run(None, {"strips": strip[None]})
    chances = 1 / np.exp(scores - scores.max(1, keepdims=True)).sum(1)
    xs = left + (np.arange(count) + 0.5 + offsets[:, 0]) * pitch
    return Cells(_CHARACTERS[scores.argmax(1)], chances, xs, middle + offsets[:, 1] * pitch)


def reread_line_number(
    pixels: Pixels, row: Cells, left: float, middle: float, pitch: float
) -> None:
    """Editors often set their line numbers a fraction of a cell off the grid."""
    number = _GUTTER.match("".join(row.characters))
    if not number or row.chances[span := slice(*number.span(1))].min() > _SETTLED:
        return
    for shift in (-0.5, -0.25, 0.25, 0.5):
        again = read_cells(
            pixels, left + (span.start - 1 + shift) * pitch, middle, pitch, len(number[1]) + 2
        )
        digits = "".join(again.characters).strip()
        if (
            digits.isdigit()
            and len(digits) <= len(number[1])
            and again.chances.min() > max(row.chances[span].min(), 0.9)
        ):
            row.characters[span], row.chances[span] = (
                list(digits.rjust(len(number[1]))),
                again.chances.min(),
            )
