"""Clears the cells of a grid whose ink is no character: rules, fills and marks of white space.

The cell model sees one row, shrunk and with one background, and so takes these for punctuation.
"""

from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from foveal.imaging.arrays import Pixels, channel_max, morph
from foveal.imaging.background import colour_contrast, median_colour
from foveal.ocr.cell_format import FRAMES, OTHER, cut_padded
from foveal.ocr.cell_model import SURE, Cells

Ink = Literal["none", "rule", "faint rule", "dot", "faint dot", "glyph"]
_BARS, _LIKE_DOTS = "|│┃║", "-:·…"
_JOINTS = list(set(FRAMES) - set("│┃║█░"))
_SOLID = "█░023456789"
"""Too thick or too round to be made of a rule, though they may show no thin stroke."""
# In pitches.
_WIDEST_STROKE, _LARGEST_DOT, _OFF_CENTRE, _TALLEST_SIGN, _TALLEST_ROW = 0.6, 0.4, 0.22, 1.75, 2.6
_FAINTEST_STROKE, _SHARE_OF_EDGE, _FAINT = 14, 0.15, 0.6
_FEWEST_MARKS, _FEWEST_DOTTED_ROWS = 3, 6
_DOTS = ("dot", "faint dot")
_UNCONFIRMED, _CLEAR = 0.7, 0.9


def clear_decoration(
    pixels: Pixels, rows: dict[float, Cells], left: float, pitch: float, step: float
) -> None:
    """Correct the rows in place. `left` is where their first cells start."""
    height = min(step, _TALLEST_ROW * pitch)
    strips = {y: _Strip(pixels, left, y, pitch, height, len(row.xs)) for y, row in rows.items()}
    has_frames = any(
        np.isin(row.characters[row.probabilities >= SURE], _JOINTS).any() for row in rows.values()
    )
    inks = {
        (y, cell): strips[y].ink(cell, str(row.characters[cell]))
        for y, row in rows.items()
        for cell in np.flatnonzero(_may_be_decoration(row, has_frames)).tolist()
    }
    dotted = {y for (y, _), ink in inks.items() if ink in _DOTS}
    faint_dots = [*inks.values()].count("faint dot")
    shows_spaces = faint_dots >= _FEWEST_MARKS or len(dotted) >= _FEWEST_DOTTED_ROWS
    for y, row in rows.items() if shows_spaces else ():
        for cell in np.flatnonzero(np.isin(row.characters, list(_LIKE_DOTS))).tolist():
            inks[y, cell] = strips[y].ink(cell, str(row.characters[cell]))
    for (y, cell), ink in inks.items():
        row, read = rows[y], str(rows[y].characters[cell])
        if read in _BARS and (ink == "rule" or (ink == "faint rule" and has_frames)):
            is_typed = read == "|" and not strips[y].joins_another_row(cell)
            row.put(cell, "|" if is_typed else "│")
        elif ink in _DOTS and shows_spaces:
            row.put(cell, " ")
        elif ink in _DOTS and read not in " .":
            row.put(cell, "·", _UNCONFIRMED)
        elif ink in ("none", "rule", "faint rule") and not (
            read in _SOLID and row.probabilities[cell] > _CLEAR
        ):
            # Within a word, it may have been a faint or thin letter.
            is_in_a_word = "".join(row.characters[max(cell - 1, 0) : cell + 2 : 2]).isalnum()
            row.put(cell, " ", _UNCONFIRMED if is_in_a_word and read != " " else 1)
        elif read in _BARS and row.probabilities[cell] < SURE and not has_frames:
            row.characters[cell] = "|"
    _complete_bars([row for _, row in sorted(rows.items())])


def _complete_bars(rows: list[Cells]) -> None:
    """Make a bar of each lone stroke in a column that is mostly a typed table's bars."""
    characters = np.array([row.characters for row in rows])
    bars = (characters == "|").sum(0)
    for cell in np.flatnonzero(bars >= max(len(rows) / 3, _FEWEST_MARKS)).tolist():
        for row in rows:
            if "".join(row.characters[max(cell - 1, 0) : cell + 2]).strip() == "!":
                row.put(cell, "|", _UNCONFIRMED)


def _may_be_decoration(row: Cells, has_frames: bool) -> np.typing.NDArray[np.bool_]:
    is_odd = np.isin(row.characters, [OTHER, *("<>|" if has_frames else "<>|│")])
    # An indent guide and a mark of white space in one cell can pass for a letter.
    for first in np.flatnonzero(row.inked)[:1]:
        is_odd[first] |= row.characters[first].isalpha() and not row.legible[first + 1 :][:1].any()
    return np.asarray(is_odd | (row.probabilities < SURE) & (row.characters != "_"))


class _Strip:
    """The pixels of one row."""

    def __init__(
        self, pixels: Pixels, left: float, middle: float, pitch: float, height: float, count: int
    ) -> None:
        self.pixels, self.left, self.middle, self.pitch = pixels, left, middle, pitch
        self.top, self.bottom = (
            round(middle - height / 2),
            round(middle + max(height / 2, 1.05 * pitch)),
        )
        self.count = count

    def ink(self, cell: int, read: str) -> Ink:
        """Return what a cell holds. A rule off its centre, or the edge of a fill, is nothing."""
        x1, x2 = (round(self.left + (cell + side) * self.pitch) for side in (0, 1))
        reach = round(_WIDEST_STROKE * self.pitch)
        patch = cut_padded(self.pixels, x1 - reach, self.top, x2 + reach, self.bottom)
        own = np.s_[:, reach:-reach]
        contrast = colour_contrast(patch[own], median_colour(patch[own]))
        upright = np.minimum(_strokes(patch, reach, 1)[own], contrast)
        least = max(_FAINTEST_STROKE, _SHARE_OF_EDGE * contrast.max())
        is_rule = (upright > least).mean(0) > 0.92
        is_clear = morph(is_rule[None], cv2.MORPH_DILATE, 3, 1)[0] == 0
        # A neighbour's ink may reach into the outermost columns.
        is_clear[[0, -1]] = False
        level = np.minimum(_strokes(patch, 1, reach)[own], contrast)
        margin = max(len(level) // 6, 1)
        level[:margin] = 0  # The border of a highlight. At the bottom it may be an underscore.
        sides = channel_max(cv2.absdiff(patch[:, reach - 1], patch[:, -reach])[None])
        # A diff's minus often stands beside a highlight.
        is_edge = read != "-" and (sides > _FAINTEST_STROKE).mean() > 0.7
        strokes = (upright if is_edge else np.maximum(upright, level)) * is_clear
        if strokes.max() <= least:
            offsets = np.abs(np.flatnonzero(is_rule) + 0.5 - (x2 - x1) / 2)
            if offsets.min(initial=np.inf) > _OFF_CENTRE * self.pitch:
                return "none"
            return "faint rule" if upright.max() < _FAINT * self._contrast else "rule"
        strokes[-margin:] = np.minimum(strokes, upright)[-margin:]
        _, y, width, height = cv2.boundingRect((strokes > 0.5 * strokes.max()).view(np.uint8))
        if read in "<>" and height > _TALLEST_SIGN * self.pitch:
            return "none"  # A prompt's separator.
        is_central = abs(self.top + y + height / 2 - self.middle) < _OFF_CENTRE * self.pitch + 0.5
        if is_central and max(width, height) <= _LARGEST_DOT * self.pitch and width <= height + 1:
            return "faint dot" if strokes.max() < _FAINT * self._contrast else "dot"
        return "glyph"

    def joins_another_row(self, cell: int) -> bool:
        """Return whether a stroke runs on unbroken to the next row, as no typed bar does."""
        x1, x2 = (round(self.left + (cell + side) * self.pitch) for side in (0, 1))
        reach, height = round(_WIDEST_STROKE * self.pitch), self.bottom - self.top
        y = round(self.middle)
        patch = cut_padded(self.pixels, x1 - reach, y - height, x2 + reach, y + height)
        strokes = _strokes(patch, reach, 1)[:, reach:-reach]
        is_inked = strokes > 0.7 * strokes[height].max()
        return bool(is_inked[:height].all(0).any() or is_inked[height:].all(0).any())

    @cached_property
    def _contrast(self) -> int:
        right = round(self.left + self.count * self.pitch)
        row = cut_padded(self.pixels, round(self.left), self.top, right, self.bottom)
        return int(np.ptp(row[..., 1]))


def _strokes(patch: Pixels, width: int, height: int) -> Pixels:
    """Return how far each pixel stands out, lighter or darker, from both sides of a kernel."""
    closed, opened = (morph(patch, way, width, height) for way in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN))
    return channel_max(cv2.absdiff(closed, opened))
