"""The steps from pixels to lines: detect, set upright, read the grids, then read the rest."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from foveal.errors import DeadlineError
from foveal.geometry import enclosing, grown
from foveal.imaging.arrays import Pixels
from foveal.ocr import scripts
from foveal.ocr.cell_format import OTHER
from foveal.ocr.grid_reading import GridReading, read_grids
from foveal.ocr.line import OcrLine, Quad, corners, sides
from foveal.ocr.line_search import find_lines
from foveal.ocr.models import until_deadline
from foveal.ocr.orientation import join_sideways, quarter_turns, recognise_any_way_up, turn_back
from foveal.ocr.recognition import recognise
from foveal.schema.base import Box, Checkpoint
from foveal.schema.request import Detail


@dataclass(frozen=True)
class OcrResult:
    lines: list[OcrLine]
    unread: list[Quad]
    """Places that look like text and gave none."""
    unfinished: list[Quad] = field(default_factory=list)
    """Places that were still to be read when time ran out."""


def read_pixels(
    pixels: Pixels, detail: Detail, languages: list[str], checkpoint: Checkpoint
) -> OcrResult:
    """Read the lines of a picture, or as many as there is time for."""
    try:
        pixels, turns, grids = _upright(pixels, detail, checkpoint)
    except DeadlineError:
        return OcrResult([], [], [corners(Box(0, 0, pixels.shape[1], pixels.shape[0]))])

    gaps = [line for line in grids.lines if line.text == OTHER]
    readings = until_deadline(lambda gap: recognise(pixels, _padded(gap)), gaps, checkpoint)
    loose = until_deadline(partial(recognise_any_way_up, pixels), grids.leftover, checkpoint)
    unfinished = [gap.quad for gap in gaps[len(readings) :]] + grids.leftover[len(loose) :]
    gaps = gaps[: len(readings)]
    readings += join_sideways(pixels, loose)
    try:
        resolved = scripts.resolve_scripts(pixels, readings, languages, checkpoint)
    except DeadlineError:
        resolved = scripts.resolve_scripts(pixels, readings, [], lambda: None)
        unfinished += [
            reading.quad for reading, line in zip(readings, resolved, strict=True) if not line
        ]
    filled = {gap: _filled(gap, line) for gap, line in zip(gaps, resolved, strict=False)}
    lines = _rejoin([filled.get(line, line) for line in grids.lines])
    for line in filter(None, resolved[len(gaps) :]):
        slot = grids.slots.get(line.box, line)
        lines.append(replace(line, quad=slot.quad, grid=slot.grid))
    unread = [
        reading.quad
        for reading, line in zip(readings, resolved, strict=True)
        if not line and max(sides(reading.quad)) > 2 * min(sides(reading.quad))
    ]
    height, width = pixels.shape[:2]
    return OcrResult(
        [replace(line, quad=turn_back(line.quad, turns, height, width)) for line in lines],
        [turn_back(quad, turns, height, width) for quad in unread],
        [turn_back(quad, turns, height, width) for quad in unfinished],
    )


def _upright(
    pixels: Pixels, detail: Detail, checkpoint: Checkpoint
) -> tuple[Pixels, int, GridReading]:
    """Return the picture set upright, the quarter turns that took, and its character grids."""
    quads = find_lines(pixels, detail, checkpoint)
    grids = read_grids(pixels, quads, checkpoint)
    # The cell model reads only upright text, so a page of it needs no other check.
    turns = (
        0 if len(grids.lines) > len(grids.leftover) else quarter_turns(pixels, quads, checkpoint)
    )
    if turns:
        pixels = np.ascontiguousarray(np.rot90(pixels, turns))
        grids = read_grids(pixels, find_lines(pixels, detail, checkpoint), checkpoint)
    return pixels, turns, grids


def _padded(gap: OcrLine) -> Quad:
    return corners(grown(gap.box, 0.06 * gap.box.height))


def _filled(gap: OcrLine, line: OcrLine | None) -> OcrLine:
    """Return a grid's gap with its text. It is never `high`: it may have caught a neighbour."""
    if line is None or (line.confidence == "low" and len(line.text) < 3):
        return gap
    return replace(gap, text=line.text, confidence="low" if line.confidence == "low" else "medium")


def _rejoin(lines: list[OcrLine]) -> list[OcrLine]:
    """Put each run that was read apart back between its neighbours on the row."""
    joined: list[OcrLine] = []
    for line in sorted(lines, key=lambda line: (line.box.y1, line.box.x1)):
        last = joined[-1] if joined else None
        if last and line.grid and last.grid is line.grid and last.box.y1 == line.box.y1:
            spaces = round((line.box.x1 - last.box.x2) / line.grid.pitch)
            if spaces < 3:
                joined[-1] = replace(
                    last,
                    text=last.text + " " * spaces + line.text,
                    quad=corners(enclosing([last.box, line.box])),
                    confidence="low" if "low" in (last.confidence, line.confidence) else "medium",
                )
                continue
        joined.append(line)
    return joined
