"""Gives each line its place in the transcript: its block, its row and, on a grid, its column."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foveal.ocr.line import Line, Pane, sides, slope
from foveal.ocr.xy_cut import cut_into_columns
from foveal.schema.base import Place

Row = list[Line]
_QUARTER = np.pi / 2


def arrange(lines: list[Line]) -> list[tuple[Line, Place]]:
    """The lines in reading order."""
    levelled = dict(zip(_level(lines), lines, strict=True))
    blocks = [
        block for column in cut_into_columns(list(levelled)) for block in _by_pane(_rows(column))
    ]
    return [
        (levelled[line], Place(block=block, row=row, column=column))
        for block, (pane, rows) in enumerate(blocks)
        for line, row, column in _number(rows, pane)
    ]


def _level(lines: list[Line]) -> list[Line]:
    """As they would lie had the page been held straight."""
    slopes = np.array([slope(line.quad) for line in lines])
    quarters = np.round(slopes / _QUARTER).astype(int)
    usual = np.bincount(quarters % 4, [len(line.text) for line in lines], 4).argmax()
    long = np.array([sides(line.quad)[0] > 4 * sides(line.quad)[1] for line in lines], bool)
    skews = (slopes - quarters * _QUARTER)[long]
    skewed = len(skews) and not any(line.pane for line in lines)
    angle = usual * _QUARTER + (np.median(skews) if skewed else 0)
    turn = np.array([(np.cos(angle), -np.sin(angle)), (np.sin(angle), np.cos(angle))], np.float32)
    return [replace(line, quad=line.quad @ turn) for line in lines]


def _rows(lines: list[Line]) -> list[Row]:
    rows: list[Row] = []
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if rows and all(_abreast(line, other) for other in rows[-1]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.box.x1) for row in rows]


def _abreast(one: Line, other: Line) -> bool:
    a, b = one.box, other.box
    height = min(a.height, b.height)
    stacked = min(a.x2, b.x2) - max(a.x1, b.x1) > max(0.5 * min(a.width, b.width), height)
    return abs(a.centre[1] - b.centre[1]) < 0.55 * height and not stacked


def _by_pane(rows: list[Row]) -> list[tuple[Pane | None, list[Row]]]:
    """Runs of rows on one grid. A monospaced column of an ordinary table does not count."""
    panes = [max(row, key=lambda line: len(line.text) if line.pane else 0).pane for row in rows]
    votes: Counter[Pane | None] = Counter()
    for pane, row in zip(panes, rows, strict=True):
        worded = any(sum(map(str.isalpha, line.text)) > 2 for line in row if not line.pane)
        votes[pane] += -1 if worded else 1
    kept = [pane if votes[pane] > 0 else None for pane in panes]
    runs = itertools.groupby(zip(kept, rows, strict=True), key=lambda pair: pair[0])
    return [(pane, [row for _, row in run]) for pane, run in runs]


def _number(rows: list[Row], pane: Pane | None) -> Iterator[tuple[Line, int, int | None]]:
    middles = [
        np.mean([x.box.centre[1] for x in row if x.pane is pane or not pane]) for row in rows
    ]
    gaps = np.diff(middles)
    if pane:
        advances = np.maximum(np.round(gaps / pane.step), 1)
    else:
        heights = np.array([max(line.box.height for line in row) for row in rows])
        roomy = np.maximum(1.45 * np.median(gaps) if len(gaps) else 0, heights[1:] + heights[:-1])
        advances = 1 + (gaps > roomy)
    left = min(line.box.x1 for row in rows for line in row)
    gridded = min((line.box.x1 for row in rows for line in row if line.pane is pane), default=left)
    for row, number in zip(rows, [0, *np.cumsum(advances)], strict=True):
        for line in row:
            column = None
            if pane and line.pane is pane:
                column = round((line.box.x1 - gridded) / pane.pitch) + round(
                    (gridded - left) / pane.pitch
                )
            yield line, int(number), column
