"""Drops what was read from a screenshot's icons, rules and plots, going by the rest of the page."""

import re
from dataclasses import replace
from statistics import median

import numpy as np

from foveal.geometry import covered, moved
from foveal.ocr.fusion import is_wide
from foveal.ocr.line import OcrLine, sides

_FEWEST_LINES = 4
"""Fewer say nothing of the page's script or type size."""
# In heights of the usual line.
_LARGEST_SIGN, _LARGEST_DOUBTFUL_SCRAP, _LARGEST_DOUBTFUL_WORD = 1.6, 2.2, 4
_LONGEST_SCRAP = 3
_STROKES = re.compile(r"(?!/$)[|:·_'`/\\ ]+")
_RULED = re.compile(r"[_\u2500-\u257f]|(?<==)=|=(?==)")
_DASHES = re.compile(r"-{4,}")
_CARETS = re.compile(r"[\"'~^]*\^[\"'~^]*")
_WORD = re.compile(r"[^\W_]{3}")
_MOSTLY = 0.7
_SIGNS = {"十": "+", "一": "-"}


def without_strays(lines: list[OcrLine]) -> list[OcrLine]:
    """Return the lines that are text."""
    lines = [line for line in lines if not (_is_strokes(line) or _points_at_nothing(line, lines))]
    lines = _without_repeats(lines)
    if len(lines) < _FEWEST_LINES:
        return lines
    usual = median(min(sides(line.quad)) for line in lines)
    lines = [line for line in lines if line.grid or not _is_drawing(line, usual)]
    if any(sum(map(is_wide, set(line.text))) > 1 for line in lines):
        return lines
    # On a page with no Chinese word, an ideograph alone or repeated is an icon or a sign.
    signed = (replace(line, text=_SIGNS.get(line.text, line.text)) for line in lines)
    return [line for line in signed if not all(map(_is_ideograph, line.text))]


def _without_repeats(lines: list[OcrLine]) -> list[OcrLine]:
    """Return the lines without each word that was also read as part of the line around it."""
    boxes = np.array([line.box for line in lines]).reshape(-1, 4)
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2

    def is_repeat(n: int, line: OcrLine) -> bool:
        holds = ((boxes[:, :2] < centres[n]) & (centres[n] < boxes[:, 2:])).all(1)
        around = (lines[m] for m in np.flatnonzero(holds))
        return any(
            line.text in one.text != line.text and covered(line.box, one.box) > _MOSTLY
            for one in around
        )

    return [line for n, line in enumerate(lines) if line.grid or not is_repeat(n, line)]


def _is_strokes(line: OcrLine) -> bool:
    """Return whether it is a rule, a tick or a menu's dots. On a grid the last two are typed."""
    is_ruled = len(_RULED.findall(line.text)) > _MOSTLY * len(line.text)
    if line.confidence == "low" and is_ruled and not _WORD.search(line.text):
        return True
    is_edge = line.confidence == "low" and _DASHES.fullmatch(line.text)
    return not line.grid and bool(is_edge or _STROKES.fullmatch(line.text))


def _points_at_nothing(line: OcrLine, lines: list[OcrLine]) -> bool:
    """Return whether it is doubtful carets under no text, as a plot or clipped letters read."""
    if line.confidence == "high" or line.grid or not _CARETS.fullmatch(line.text):
        return False
    above = moved(line.box, 0, -line.box.height)
    return line.confidence == "low" or not any(
        other is not line and covered(above, other.box) > 0.3 for other in lines
    )


def _is_drawing(line: OcrLine, usual: float) -> bool:
    """Return whether it is far larger than the page's text, and too poorly read for a heading."""
    size = min(sides(line.quad)) / usual
    if len(line.text) == 1 and not line.text.isalnum():
        return size > _LARGEST_SIGN
    if line.text == "0" and line.confidence != "high":
        return size > _LARGEST_DOUBTFUL_WORD  # A ring chart.
    if line.confidence == "high" or any(map(str.isdigit, line.text)):
        return False
    if len(line.text) <= _LONGEST_SCRAP:
        return size > _LARGEST_DOUBTFUL_SCRAP
    return line.confidence == "low" and size > _LARGEST_DOUBTFUL_WORD


def _is_ideograph(character: str) -> bool:
    return is_wide(character) and character.isalpha()
