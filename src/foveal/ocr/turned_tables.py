"""Reads a table that is turned on an otherwise upright page as a block of its own."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import numpy as np

from foveal.geometry import clamp, enclosing, grown, holds
from foveal.imaging.arrays import Pixels, window
from foveal.ocr.line import OcrLine, sides, slope
from foveal.ocr.orientation import turn_back
from foveal.ocr.reading_order import Layout, arrange
from foveal.schema.base import Box, Place

_FEWEST_CELLS, _LONGEST_SCRAP = 4, 5
_MARGIN = 1.5
"""In line heights."""


class TurnedTable(NamedTuple):
    """`turns` quarter turns anticlockwise set its lines upright."""

    turns: int
    box: Box
    lines: list[OcrLine]


def find_turned_table(lines: Sequence[OcrLine]) -> TurnedTable | None:
    """Return the rows and columns of turned text, unless the whole page is turned with them."""
    by_turns: dict[int, list[OcrLine]] = {}
    for line in lines:
        by_turns.setdefault(round(2 * slope(line.quad) / math.pi) % 4, []).append(line)
    upright = by_turns.pop(0, [])
    if not (upright and by_turns):
        return None
    turns, own = max(by_turns.items(), key=lambda pair: len(pair[1]))
    if len(own) < _FEWEST_CELLS or not _has_columns(own):
        return None
    extent = enclosing(line.box for line in own)
    # OCR takes short cells for upright ones. Words that are upright belong to a chart.
    among = [x for x in upright if x.confidence == "high" and holds(extent, *x.box.centre)]
    if any(line.source == "pdf" or len(line.text) > _LONGEST_SCRAP for line in among):
        return None
    box = grown(extent, _MARGIN * median(sides(line.quad)[1] for line in own))
    held = [x for x in lines if x in own or (x.source == "ocr" and _is_in(x, box))]
    return TurnedTable(turns, box, held)


def read_upright(
    table: TurnedTable, pixels: Pixels, read: Callable[[Pixels], list[OcrLine]]
) -> TurnedTable:
    """Return the table with what OCR reads once its pixels are set upright."""
    if any(line.source == "pdf" for line in table.lines):
        return table
    box = clamp(table.box, pixels.shape[1], pixels.shape[0])
    patch = np.ascontiguousarray(np.rot90(pixels[window(box)], table.turns))
    corner = np.array([int(box.x1), int(box.y1)], np.float32)
    lines = [
        replace(line, quad=turn_back(line.quad, table.turns, *patch.shape[:2]) + corner, grid=None)
        for line in read(patch)
        if abs(slope(line.quad)) < math.pi / 4
    ]
    return table._replace(lines=lines or table.lines)


def arrange_around(table: TurnedTable, others: list[OcrLine]) -> Layout:
    """Return the layout with the table's rows after the text that stands above it."""
    upright = arrange(others) if others else []
    before = sum(line.box.y2 < table.box.centre[1] for line, _ in upright)
    placed: list[tuple[OcrLine, Place, int | None]] = []
    for part in (upright[:before], arrange(table.lines), upright[before:]):
        shift = placed[-1][1].block + 1 - part[0][1].block if placed and part else 0
        placed += [(x, at.model_copy(update={"block": at.block + shift}), None) for x, at in part]
    return Layout(placed)


def _has_columns(lines: list[OcrLine]) -> bool:
    """Return whether lines stand in rows and columns, as the labels of one axis do not."""
    rows = [(place.block, place.row) for _, place in arrange(lines)]
    return len(set(rows)) > 1 and len(rows) - len(set(rows)) > 1


def _is_in(line: OcrLine, box: Box) -> bool:
    return holds(box, *line.box[:2]) and holds(box, *line.box[2:])
