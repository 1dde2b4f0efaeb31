"""Cuts lines on a character grid, where one row may run through several panes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from foveal.geometry import holds
from foveal.ocr.line import OcrLine, corners
from foveal.schema.base import Box

_BORDER = "\u2500-\u257f"
_NO_BORDER = re.compile(f"[^{_BORDER} ](?:[^{_BORDER}]*[^{_BORDER} ])?")
_CORNER = re.compile("[┌┏╔╭└┗╚╰]")
_WORD = re.compile(r"\S+")
_UPRIGHT = re.compile(f"[{_BORDER}\u2588-\u2590| ]")


def without_borders(line: OcrLine) -> list[OcrLine]:
    """Return the parts of a line between its box-drawing characters."""
    return list(_matches(line, _NO_BORDER)) if _fills_cells(line) else [line]


def words_of(line: OcrLine) -> list[OcrLine]:
    """Return the words of a line on a grid. Any other line stays whole."""
    return list(_matches(line, _WORD)) if _fills_cells(line) else [line]


def split_at(line: OcrLine, x: float) -> list[OcrLine]:
    """Return the parts of a line on either side of a wall, less the characters that draw it.

    The line stays whole if it is off a grid, or if the wall would cut a word.
    """
    if not (line.box.x1 < x < line.box.x2 and _fills_cells(line)):
        return [line]
    edges, text = _edges(line), line.text
    at = next(index for index, edge in enumerate(edges[1:]) if edge >= x or index == len(text) - 1)
    near = sorted(
        range(max(at - 1, 0), min(at + 2, len(text))),
        key=lambda n: abs(edges[n] + edges[n + 1] - 2 * x),
    )
    start = next((n for n in near[:2] if _UPRIGHT.match(text[n])), None)
    if start is None:
        return [line]
    before, after = text[:start].rstrip(), text[start + 1 :].lstrip()
    spans = (0, len(before)), (len(text) - len(after), len(text))
    return [_part(line, edges, *span) for span in spans if span[0] < span[1]]


def is_typed(frame: Box, lines: list[OcrLine]) -> bool:
    """Return whether a frame is drawn in characters: whether one of them is its corner."""
    return any(
        holds(line.box, frame.x1, y) and _CORNER.search(line.text)
        for line in lines
        if line.grid
        for y in (frame.y1, frame.y2)
    )


def divide(lines: list[OcrLine], box: Box) -> tuple[list[OcrLine], list[OcrLine]]:
    """Return the lines in a frame and those outside, less the characters that draw the frame."""
    inside, outside = [], []
    for line in lines:
        x1, y1, x2, y2 = line.box
        if y2 <= box.y1 or y1 >= box.y2 or x2 <= box.x1 or x1 >= box.x2:
            outside.append(line)
            continue
        margin = (y2 - y1) / 4
        is_border = line.grid and any(y1 + margin < y < y2 - margin for y in (box.y1, box.y2))
        for part in (one for half in split_at(line, box.x1) for one in split_at(half, box.x2)):
            x, y = part.box.centre
            if is_border and box.x1 < x < box.x2:
                inside += without_borders(part)
            else:
                (inside if holds(box, x, y) else outside).append(part)
    return inside, outside


def _fills_cells(line: OcrLine) -> bool:
    """Return whether each character has a cell or two, so that its place can be counted."""
    return (
        line.grid is not None
        and 0.9 < line.box.width / line.grid.pitch / max(_count_cells(line.text)[-1], 1) < 1.1
    )


def _count_cells(text: str) -> Sequence[int]:
    """Return the number of cells before each character, and lastly that of all."""
    if text.isascii():
        return range(len(text) + 1)
    return [0, *accumulate(1 + (unicodedata.east_asian_width(one) in "WF") for one in text)]


def _matches(line: OcrLine, pattern: re.Pattern[str]) -> Iterator[OcrLine]:
    spans = [match.span() for match in pattern.finditer(line.text)]
    if spans == [(0, len(line.text))]:
        yield line
    else:
        edges = _edges(line)
        yield from (_part(line, edges, *span) for span in spans)


def _edges(line: OcrLine) -> list[float]:
    """Return the x at which each character starts, and at which the last one ends."""
    cells = _count_cells(line.text)
    return [line.box.x1 + line.box.width * cell / max(cells[-1], 1) for cell in cells]


def _part(line: OcrLine, edges: list[float], start: int, stop: int) -> OcrLine:
    box = line.box._replace(x1=edges[start], x2=edges[stop])
    return replace(line, text=line.text[start:stop], quad=corners(box))
