"""Compares the rows of text on two sides of a divider."""

import re

import numpy as np

from foveal.imaging.grouping import grouped
from foveal.ocr.line import OcrLine
from foveal.ocr.xy_cut import distances_to_nearest

_AMOUNT = re.compile(r"[\d.,]+ ?\S{1,5}")
_LINE_NUMBER = re.compile(r"\W*(\d+\W*){1,2}|.{1,2}|\W+")


def rows_in_line(
    left: list[OcrLine], right: list[OcrLine], slack: float = 0.22
) -> tuple[int, int, int]:
    """Return how many rows the two sides share, and how many the shorter and the longer have."""
    sides = [np.array(_levels(side)) for side in (left, right)]
    fewer, more = sorted(sides, key=len)
    if not len(fewer):
        return 0, 0, len(more)
    apart = distances_to_nearest(fewer[:, 0], more[:, 0])
    return int((apart < slack * fewer[:, 1]).sum()), len(fewer), len(more)


def is_numbering(lines: list[OcrLine]) -> bool:
    """Return whether the rows end in line numbers or signs, which belong to what follows."""
    rows = grouped(sorted(lines, key=_middle), _are_level)
    last = [max(row, key=lambda line: line.box.x1) for row in rows]
    return sum(bool(_LINE_NUMBER.fullmatch(line.text)) for line in last) > 0.6 * len(rows)


def are_ticks(lines: list[OcrLine]) -> bool:
    """Return whether some lines are numbers and little else, as along an axis or a gutter."""
    return sum(any(map(str.isdigit, line.text)) for line in lines) >= 3 > count_words(lines)


def count_words(lines: list[OcrLine]) -> int:
    """Count the lines that are mostly letters, unlike the ticks of an axis or a misread icon."""
    return sum(
        sum(map(str.isalpha, line.text)) > max(len(line.text) / 2, 1)
        and not _AMOUNT.fullmatch(line.text)
        for line in lines
    )


def _middle(line: OcrLine) -> float:
    return (line.box.y1 + line.box.y2) / 2


def _are_level(first: OcrLine, line: OcrLine) -> bool:
    return _middle(line) - _middle(first) < 0.55 * first.box.height


def _levels(lines: list[OcrLine]) -> list[tuple[float, float]]:
    """Return the middle and the height of each row."""
    rows = grouped(sorted(lines, key=_middle), _are_level)
    return [(_middle(row[len(row) // 2]), row[len(row) // 2].box.height) for row in rows]
