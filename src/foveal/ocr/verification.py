"""Asks the line model what a segment is, where its shape does not show that."""

import re
from typing import Literal

import numpy as np

from foveal.geometry import gap, grown
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.background import grey_contrast
from foveal.ocr.ctc import mean_probability, spell
from foveal.ocr.dashed_rules import DashedRules
from foveal.ocr.frames import SMALLEST_LETTER
from foveal.ocr.icons import CLEAR_ICON, rated_symbols
from foveal.ocr.line import corners
from foveal.ocr.line_input import BORDER, CJK, ICON
from foveal.ocr.line_model import read_line
from foveal.ocr.segmentation import Segment
from foveal.schema.base import Box

Kind = Literal["text", "no text", "doubtful icon", "unclear"]
_SURE, _CLEAR, _PROBABLE = 0.95, 0.8, 0.5
# In heights of the usual letter.
_FARTHEST_NEIGHBOUR, _LOWEST_WORD, _WIDEST_SIGN, _LINE_HEIGHTS = 40, 0.65, 1.6, (1.7, 2.2)
_TALLEST_WORD, _TALLEST_BRACKET, _LARGEST_ICON = 1.5, 1.9, 2.2
_SIGN = re.compile(r"[-+=*~–—±×]|--")
_CROSSING = re.compile(r"[-+TLI|]")
"""What two rules make where they meet."""
_WORD = re.compile(r"\w{2,}")
_CARETS = re.compile(r"[~^]*\^[~^]*")


class Verifier:
    """Classifies the segments of one page, given those that are plainly lines."""

    def __init__(self, pixels: Pixels, segments: list[Segment], letter: float) -> None:
        self.pixels, self.letter = pixels, letter
        self.lines = [one.line for one in segments if one.line and self.is_plain(one)]
        self.rows = [
            one.line
            for one in segments
            if one.line
            and one.area.width > 1.7 * one.area.height > 1.2 * letter
            and not self._is_low_word(one.area)
        ]
        self.sides = np.array(self.rows).reshape(-1, 4).T
        self.low = [one.area for one in segments if self._is_low(one.area)]
        self.rules = DashedRules(pixels, [one.area for one in segments], letter)

    def is_plain(self, segment: Segment) -> bool:
        """Return whether a segment is a line as it stands."""
        return segment.is_plain and not self._is_low_word(segment.area)

    def classify(self, segment: Segment) -> tuple[Kind, Box]:
        """Return what a segment holds, and its box. An unclear one needs the detector."""
        area = segment.area
        if area in self.rules.dashes:
            return "no text", area
        if self._is_low(area) and (mark := self._as_mark(area)):
            return "text", mark
        if area.height < SMALLEST_LETTER or (self._is_low(area) and area.width <= self.letter):
            return "no text", area
        if row := self._before_caret(area):
            return "text", row
        if not segment.line:
            return "unclear", area
        line = own = segment.line
        # Only its size beside other text tells a plus sign from an icon, or `o` from `O`.
        if (row := self._row_of(area)) and 1.1 * line.height < row.height < 2.6 * line.height:
            line = row
        symbols = rated_symbols(read_line(self.pixels, corners(line)))
        # The row may belong to another pane, and leave a short word too small or off centre.
        is_wide = line != own and area.width > 1.1 * area.height
        if is_wide and ICON in spell(symbols) and self._reads_as(own, _WORD, _SURE):
            return "text", own
        symbols = [one for one in symbols if one.text != " "]
        text = [one for one in symbols if one.text not in (ICON, BORDER)]
        weakest = min((one.probability for one in symbols), default=0)
        is_small = min(area.width, area.height) <= _LARGEST_ICON * self.letter
        if is_small and _CROSSING.fullmatch(spell(text)) and self.rules.passes_through(area):
            return "no text", area
        # A bar's box may take in a part of the letter beside it.
        is_bar = area.width < 0.12 * area.height and spell(text) not in ("1", "I", "l")
        if (
            area.height > _TALLEST_BRACKET * self.letter
            and area.width < 0.35 * area.height
            and (is_bar or not spell(text).isalnum())
        ):
            return "no text", area  # The side of a frame.
        # What is larger than any usual letter or icon may be a slanted word.
        if area.height > _LARGEST_ICON * self.letter and (not text or weakest < 0.9):
            return "unclear", area
        # A frame may have come along and left the text too small in its box, or the word slants.
        if (
            area.height > _TALLEST_WORD * self.letter
            and area.width > 1.2 * area.height
            and (not text or weakest < 0.9)
        ):
            return "unclear", area
        if symbols and not text:
            return "no text" if weakest >= CLEAR_ICON else "doubtful icon", line
        if CJK in spell(text) and area.width > 1.5 * area.height:
            return "text", line
        least = _PROBABLE if spell(text).isalnum() and not self._is_low(area) else _CLEAR
        return ("text", line) if mean_probability(text) >= least else ("unclear", area)

    def _is_low(self, area: Box) -> bool:
        return area.height < max(_LOWEST_WORD * self.letter, SMALLEST_LETTER + 1)

    def _is_low_word(self, area: Box) -> bool:
        """Return whether it may be a short word with no tall letter, which needs its row's box."""
        return area.height < 0.85 * self.letter and area.width < 4 * area.height

    def _as_mark(self, area: Box) -> Box | None:
        """Return the line box of a low segment that is text: a lone sign, or a row of carets."""
        if area.width > _WIDEST_SIGN * self.letter:
            heights = [round(share * self.letter) for share in _LINE_HEIGHTS if area.height > 3]
            x1, y1, x2, _ = grown(area, round(0.25 * self.letter))._replace(y1=area.y1)
            tried = [Box(x1, y1 - height // 5, x2, y1 - height // 5 + height) for height in heights]
            return next((box for box in tried if self._reads_as(box, _CARETS)), None)
        is_level = max(area.height - 2, 3) <= area.width
        is_alone = sum(gap(area, other) < self.letter for other in self.low) == 1
        row = self._row_of(area) if is_level and is_alone else None
        return row if row and self._reads_as(row, _SIGN) else None

    def _before_caret(self, area: Box) -> Box | None:
        """Return the line box of a row's last word, if a caret beside it makes the segment tall."""
        if not (self.letter < area.width and 1.4 < area.height / self.letter < 2.6):
            return None
        middle = grown(area, -0.4 * area.height)._replace(x1=area.x1, x2=area.x1 + 1)
        row = self._row_of(middle, farthest=1)
        if not row:
            return None
        ink = grey_contrast(self.pixels[window(area)][..., 1])
        filled = (ink > 0.5 * ink.max()).mean(0)
        is_caret = filled[-3:].max() > 0.9 and filled[:-3].max(initial=0) < 0.7
        return row._replace(x2=area.x2 + 2) if is_caret else None

    def _reads_as(self, box: Box, pattern: re.Pattern[str], least: float = _PROBABLE) -> bool:
        symbols = rated_symbols(read_line(self.pixels, corners(box)))
        return bool(pattern.fullmatch(spell(symbols))) and mean_probability(symbols) > least

    def _row_of(self, area: Box, farthest: float = _FARTHEST_NEIGHBOUR) -> Box | None:
        """Return a box around the area with the rows of the nearest line that is level with it."""
        (x, y), (x1, y1, x2, y2) = area.centre, self.sides
        is_level = (abs(y1 + y2 - 2 * y) < 0.35 * (y2 - y1)) & (y1 < area.y1) & (area.y2 < y2)
        distances = np.where(is_level, np.maximum(x1 - x, x - x2), np.inf)
        if not 0 < distances.min(initial=np.inf) < farthest * self.letter:
            return None
        row = self.rows[distances.argmin()]
        margin = round(0.2 * row.height)
        return row._replace(x1=area.x1 - margin, x2=area.x2 + margin)
