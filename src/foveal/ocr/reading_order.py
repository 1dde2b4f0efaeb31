"""Gives each line its place in the transcript: its block, its row and, on a grid, its column."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from foveal.ocr.line import GridSpacing, OcrLine, sides, slope
from foveal.ocr.text_blocks import split_blocks
from foveal.ocr.xy_cut import cut_into_columns
from foveal.schema.base import Place
from foveal.schema.elements import PagePane

Row = list[OcrLine]
_QUARTER = np.pi / 2


class Layout(NamedTuple):
    """A page's lines in reading order, each with its place and the index of its pane."""

    lines: Sequence[tuple[OcrLine, Place, int | None]]
    panes: Sequence[PagePane] = ()


Arranger = Callable[[list[OcrLine]], Layout]


def without_panes(lines: list[OcrLine]) -> Layout:
    """Return the layout that the white space between the lines gives."""
    return Layout([(line, place, None) for line, place in arrange(lines)])


def arrange(lines: list[OcrLine]) -> list[tuple[OcrLine, Place]]:
    """Return the lines in reading order, each with its place."""
    deskewed = dict(zip(_deskew(lines), lines, strict=True))
    columns = cut_into_columns(list(deskewed))
    return [(deskewed[line], place) for line, place in place_in_rows(columns)]


def place_in_rows(columns: Iterable[list[OcrLine]]) -> list[tuple[OcrLine, Place]]:
    """Return the lines of each column row by row, with their places."""
    runs = (run for column in columns for run in split_blocks(column))
    blocks = [block for run in runs for block in _by_grid(rows_of(run))]
    return [
        (line, Place(block=block, row=row, column=column))
        for block, (grid, rows) in enumerate(blocks)
        for line, row, column in _number(rows, grid)
    ]


def page_angle(lines: list[OcrLine]) -> float:
    """Return the page's rotation and skew, in radians clockwise."""
    slopes = np.array([slope(line.quad) for line in lines])
    quarters = np.round(slopes / _QUARTER).astype(int)
    usual = np.bincount(quarters % 4, [len(line.text) for line in lines], 4).argmax()
    long = np.array([sides(line.quad)[0] > 4 * sides(line.quad)[1] for line in lines], bool)
    skews = (slopes - quarters * _QUARTER)[long]
    skewed = len(skews) and not any(line.grid for line in lines)
    return float(usual * _QUARTER + (np.median(skews) if skewed else 0))


def _deskew(lines: list[OcrLine]) -> list[OcrLine]:
    angle = page_angle(lines)
    turn = np.array([(np.cos(angle), -np.sin(angle)), (np.sin(angle), np.cos(angle))], np.float32)
    return [replace(line, quad=line.quad @ turn) for line in lines]


def rows_of(lines: Iterable[OcrLine]) -> list[Row]:
    """Group the lines into rows, from the top down and each from left to right."""
    rows: list[Row] = []
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if rows and all(_share_a_row(line, other) for other in rows[-1]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.box.x1) for row in rows]


def _share_a_row(one: OcrLine, other: OcrLine) -> bool:
    (left, top, right, bottom), (x1, y1, x2, y2) = one.box, other.box
    height = min(bottom - top, y2 - y1)
    if abs(top + bottom - y1 - y2) >= 1.1 * height:
        return False
    if x2 <= left or right <= x1:
        return True
    return min(right, x2) - max(left, x1) <= max(0.5 * min(right - left, x2 - x1), height)


def _by_grid(rows: list[Row]) -> list[tuple[GridSpacing | None, list[Row]]]:
    """Split rows into runs on one grid. A monospaced column of an ordinary table is no grid."""
    grids = [max(row, key=_length_on_grid).grid for row in rows]
    votes: Counter[GridSpacing | None] = Counter()
    for grid, row in zip(grids, rows, strict=True):
        worded = any(sum(map(str.isalpha, line.text)) > 2 for line in row if not line.grid)
        votes[grid] += -1 if worded else 1
    kept = [grid if votes[grid] > 0 else None for grid in grids]
    # The number of an empty line stays in the code around it.
    for index in range(1, len(rows)):
        if kept[index - 1] and _is_line_number(rows[index], rows[index - 1]):
            kept[index] = kept[index - 1]
    runs = itertools.groupby(zip(kept, rows, strict=True), key=lambda pair: pair[0])
    return [(grid, [row for _, row in run]) for grid, run in runs]


def _length_on_grid(line: OcrLine) -> float:
    """Return a line's weight in choosing its row's grid. Line numbers may lie on another."""
    return 0 if not line.grid else 0.5 if line.text.isdigit() else len(line.text)


def _is_line_number(row: Row, above: Row) -> bool:
    """Return whether a row holds only numbers, just below a row that begins with one."""
    is_close = row[0].box.y1 - above[0].box.y2 < row[0].box.height
    return is_close and above[0].text[:1].isdigit() and all(line.text.isdigit() for line in row)


def _number(rows: list[Row], grid: GridSpacing | None) -> Iterator[tuple[OcrLine, int, int | None]]:
    middles = [
        np.mean([x.box.centre[1] for x in [x for x in row if x.grid is grid or not grid] or row])
        for row in rows
    ]
    gaps = np.diff(middles)
    if grid:
        advances = np.maximum(np.round(gaps / grid.step), 1)
    else:
        heights = np.array([max(line.box.height for line in row) for row in rows])
        roomy = np.maximum(1.45 * np.median(gaps) if len(gaps) else 0, heights[1:] + heights[:-1])
        advances = 1 + (gaps > roomy)
    left = min(line.box.x1 for row in rows for line in row)
    gridded = min((line.box.x1 for row in rows for line in row if line.grid is grid), default=left)
    for row, number in zip(rows, [0, *np.cumsum(advances)], strict=True):
        for line in row:
            column = None
            if grid and line.grid is grid:
                column = round((line.box.x1 - gridded) / grid.pitch) + round(
                    (gridded - left) / grid.pitch
                )
            yield line, int(number), column
