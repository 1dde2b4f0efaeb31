"""Reads all text on character grids, and returns the lines that lie on none."""

from dataclasses import dataclass, field

from foveal.geometry import covered
from foveal.imaging.arrays import Pixels
from foveal.ocr.character_grid import GridReader
from foveal.ocr.grid_search import find_grids
from foveal.ocr.line import OcrLine, Quad, bounds, sides, slope
from foveal.schema.base import Box, Checkpoint

_CLEAN_PAGE, _CLEAN_SCREEN, _STILL_A_GRID = 0.95, 0.8, 0.6


@dataclass
class GridReading:
    lines: list[OcrLine] = field(default_factory=list)
    """Runs that the cell model could not read are among them, with OTHER as their text."""
    leftover: list[Quad] = field(default_factory=list)
    slots: dict[Box, OcrLine] = field(default_factory=dict)
    """Where leftover lines lie on a grid that was too unclear to read; it still shows indents."""


def read_grids(
    pixels: Pixels, quads: list[Quad], on_screen: bool, checkpoint: Checkpoint
) -> GridReading:
    """Read the grids that the quads lie on. Off a screen, only the clearest are believed."""
    level = [bounds(quad) for quad in quads if _is_level(quad)]
    grids = find_grids(pixels, level, checkpoint)
    reading = GridReading(leftover=quads)
    for grid in sorted(grids, key=lambda grid: -len(grid.members)):
        boxes = [bounds(quad) for quad in reading.leftover]
        if not any(covered(member, box) > 0.9 for member in grid.members for box in boxes):
            continue  # A larger grid took these lines in.
        # A line that ran on into the next pane is a member only in part.
        cut_short = grid.members.keys() - set(boxes)
        others = [
            box
            for box in boxes
            if box not in grid.members and not any(covered(part, box) > 0.99 for part in cut_short)
        ]
        reader = GridReader(pixels, grid, others, [line.box for line in reading.lines])
        reader.read(checkpoint)
        legibility = reader.legibility()
        if legibility >= (_CLEAN_SCREEN if on_screen else _CLEAN_PAGE):
            reader.tidy()
            reading.leftover = [
                rest for quad in reading.leftover for rest in reader.unclaimed_parts(quad)
            ]
            reader.check(checkpoint)
            reading.lines += reader.lines()
        elif legibility >= _STILL_A_GRID and len(grid.members) > 2:
            reading.slots |= reader.slots()
    return reading


def _is_level(quad: Quad) -> bool:
    length, height = sides(quad)
    return abs(slope(quad)) * length < 0.3 * height
