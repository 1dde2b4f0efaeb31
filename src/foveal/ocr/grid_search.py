"""Finds character grids: a line that repeats at a fixed pitch, then the lines in step with it."""

import itertools
import math

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import intersection
from foveal.imaging.arrays import Pixels
from foveal.imaging.background import grey_contrast
from foveal.ocr.cell_model import Cells, read_cells
from foveal.ocr.grid import Grid
from foveal.ocr.models import in_parallel
from foveal.ocr.monospace import is_monospaced, looks_typed
from foveal.schema.base import Box, Checkpoint

_ROWS_TRIED = 20
# With the letters that the cell model takes digits for, where they are off its grid.
_IN_NUMBERS = list("0123456789.,OlI")
_SMALLEST_PITCH = 4.8
_LEAST_PERIODICITY = 0.62
"""The ink's correlation with the period, times the root of the line's length in its heights."""
_LONG_LINE = 12
_PROBED_CELLS, _CELLS_TRIED_FIRST = 48, 10
_MOST_OFFSET, _MOST_SPREAD = 0.2, 0.065
_NARROWEST_PANE, _WIDEST_GUTTER = 30, 6


def find_grids(pixels: Pixels, boxes: list[Box], checkpoint: Checkpoint) -> list[Grid]:
    """Return the grids that the horizontal lines in `boxes` lie on. No line is in two."""
    free = sorted(boxes, key=lambda box: -box.width / box.height)
    grids: list[Grid] = []
    for box in list(free):
        checkpoint()
        if box in free and box.width > 2.5 * box.height and (grid := _seed(pixels, box)):
            _grow(pixels, grid, [other for other in free if other != box], checkpoint)
            if is_monospaced(pixels, grid):
                grids += _split_at_dividers(pixels, grid)
            free = [other for other in free if other not in grid.members]
    return grids


def dividers(pixels: Pixels, area: Box) -> list[float]:
    """Return the x of each vertical edge that runs the whole height of `area`."""
    x1, y1, x2, y2 = (max(round(value), 0) for value in area)
    patch = pixels[y1 : y2 : max((y2 - y1) // 200, 1), x1:x2]
    if min(patch.shape[:2]) < 2:
        return []
    alike = cv2.inRange(cv2.absdiff(patch[:, 1:], patch[:, :-1]), np.zeros(3), np.full(3, 5.0))
    edges = np.asarray(alike).mean(0) < 0.07 * 255
    return [float(x1 + x + 1) for x in np.flatnonzero(edges)]


def _seed(pixels: Pixels, box: Box) -> Grid | None:
    """Return a grid that holds this one line, if the cell model can read it at some pitch."""
    for pitch, origin in _candidate_pitches(pixels, box):
        grid, middle = Grid(pitch, origin), box.centre[1]
        if not _is_promising(pixels, grid, box):
            continue
        for least in (0.5, 0.8):
            cells = _probe(pixels, grid, box, middle)
            # Digits are evenly spaced in most fonts, so a number says nothing of a grid.
            letters = cells.legible & ~np.isin(cells.characters, _IN_NUMBERS)
            fewest = 4 if looks_typed(cells) else 6
            if cells.legible.sum() < fewest or letters.sum() < 2 or cells.legible_share < least:
                break
            grid.members[box], middle = cells, cells.middle
            grid.refit()
        else:
            return grid
    return None


def _is_promising(pixels: Pixels, grid: Grid, box: Box) -> bool:
    """Return whether a long line's middle reads on the grid, which is cheap to rule out."""
    (x, y), reach = box.centre, _CELLS_TRIED_FIRST / 2 * grid.pitch
    if box.width < 4 * reach:
        return True
    cells = _probe(pixels, grid, box._replace(x1=x - reach, x2=x + reach), y)
    return bool(cells.inked.sum() < 4 or cells.legible_share >= 0.4)


def _candidate_pitches(pixels: Pixels, box: Box) -> list[tuple[float, float]]:
    """Return the strongest periods in a line's ink that could be a pitch, each with a cell edge."""
    x1, y1, x2, y2 = (max(round(value), 0) for value in box)
    if not (crop := pixels[y1:y2, x1:x2]).size:
        return []
    patch = cv2.transform(crop, np.full((1, 3), 1 / 3))
    ink = grey_contrast(np.asarray(patch, np.uint8)).sum(0, np.float32)
    size = 1 << math.ceil(math.log2(len(ink) * 24))
    spectrum = np.fft.rfft(ink - ink.mean(), size)
    strength = np.abs(spectrum)
    shortest = max(0.26 * box.height, _SMALLEST_PITCH)
    band = np.arange(math.ceil(size / (0.8 * box.height)), int(size / shortest))
    peaks = band[(strength[band] > strength[band - 1]) & (strength[band] >= strength[band + 1])]
    # In a proportional line no period stands out, and the model need not be asked.
    length = box.width / box.height
    floor = _LEAST_PERIODICITY / math.sqrt(2 * length) * len(ink) * ink.std()
    tried = 2 if length > _LONG_LINE else 1
    found = []
    for peak in sorted(peaks[strength[peaks] > floor], key=lambda peak: -strength[peak])[:tried]:
        pitch = size / peak
        centre = x1 + 0.5 - np.angle(spectrum[peak]) / math.tau * pitch
        found.append((float(pitch), float(centre - pitch / 2)))
    return found


def _probe(pixels: Pixels, grid: Grid, box: Box, middle: float, from_end: bool = False) -> Cells:
    first, last = math.floor(grid.column(box.x1) + 0.3), math.ceil(grid.column(box.x2) - 0.3)
    count = min(max(last - first, 1), _PROBED_CELLS)
    return read_cells(
        pixels, grid.x(last - count if from_end else first), middle, grid.pitch, count
    )


def _grow(pixels: Pixels, grid: Grid, boxes: list[Box], checkpoint: Checkpoint) -> None:
    """Add to the grid every box that is in step with it."""

    def probe(box: Box) -> Cells:
        # Some are sampled at their far end, which is what pins the pitch down.
        return _probe(pixels, grid, box, box.centre[1], from_end=round(box.width) % 3 == 0)

    waiting = [box for box in boxes if 0.8 < box.height / grid.pitch < 4.5]
    refused: list[Box] = []
    while near := _within_reach(grid, waiting):
        waiting = [box for box in waiting if box not in near]
        probed = list(zip(near, in_parallel(probe, near, checkpoint), strict=True))
        extent = grid.extent
        for box, cells in sorted(probed, key=lambda pair: -pair[1].legible.sum()):
            between = intersection(box, extent)
            is_beside = between.width < 0
            if _in_step(grid, cells, is_beside) and not (
                is_beside and cells.legible.sum() < 4 and _is_divided(pixels, grid, between)
            ):
                grid.members[box] = cells
            else:
                refused.append(box)
        grid.refit()
        # A wider grid knows its pitch better, so lines that seemed out of step may now fit.
        if grid.extent.width > 1.1 * extent.width:
            waiting, refused = waiting + refused, []


def _is_divided(pixels: Pixels, grid: Grid, between: Box) -> bool:
    """Return whether a wide gap beside the grid holds a divider. `between` has a negative width."""
    _, y1, _, y2 = grid.extent
    is_wide = -between.width > 2 * _WIDEST_GUTTER * grid.pitch
    return is_wide and bool(dividers(pixels, Box(between.x2, y1, between.x1, y2)))


def _within_reach(grid: Grid, boxes: list[Box]) -> list[Box]:
    """Return the boxes above or below the grid; failing that, those beside it."""
    x1, y1, x2, y2 = grid.extent
    reach = 12 * grid.pitch
    level = [box for box in boxes if box.y2 > y1 - reach and box.y1 < y2 + reach]
    return [box for box in level if box.x2 > x1 and box.x1 < x2] or [
        box for box in level if box.x2 > x1 - 3 * reach and box.x1 < x2 + 3 * reach
    ]


def _in_step(grid: Grid, cells: Cells, beside: bool) -> bool:
    count = cells.legible.sum()
    if not count or (cells.legible_share < 0.75 and count < 10):
        return False
    offset: NDArray[np.float32] = (cells.xs[cells.legible] - grid.origin) / grid.pitch % 1 - 0.5
    # Text of a slightly different pitch is legible in stretches, but wanders.
    if offset.std() > _MOST_SPREAD or abs(offset.mean()) > (
        _MOST_OFFSET if count > 12 else _MOST_OFFSET / 2
    ):
        return False
    return (count >= 4 and not beside) or any(
        abs(cells.middle - other.middle) < 0.25 * grid.pitch for other in grid.members.values()
    )


def _is_crossed(pixels: Pixels, grid: Grid, x: float) -> bool:
    """Return whether words run on across an edge, as they do over a translucent window."""
    left = grid.x(round(grid.column(x)) - 2)
    rows = [cells.middle for box, cells in grid.members.items() if box.x1 < x < box.x2]
    read = (read_cells(pixels, left, middle, grid.pitch, 4) for middle in rows[:_ROWS_TRIED])
    return (
        sum(bool(cells.legible.all()) and "".join(cells.characters).isalpha() for cells in read)
        >= 2
    )


def _split_at_dividers(pixels: Pixels, grid: Grid) -> list[Grid]:
    """Split a grid that spans panes side by side. A drawn table, with narrow columns, stays."""
    extent = grid.extent
    if extent.height < 6 * grid.pitch:
        return [grid]
    edges = [
        extent.x1,
        *(x for x in dividers(pixels, extent) if not _is_crossed(pixels, grid, x)),
        extent.x2,
    ]
    spans = [(a, b) for a, b in itertools.pairwise(edges) if b - a > _WIDEST_GUTTER * grid.pitch]
    if len(spans) < 2 or any(b - a < _NARROWEST_PANE * grid.pitch for a, b in spans):
        return [grid]
    parts = []
    for start, end in itertools.pairwise([extent.x1, *(b for _, b in spans[:-1]), extent.x2]):
        part = Grid(grid.pitch, grid.origin)
        for box, cells in grid.members.items():
            inside = box._replace(x1=max(box.x1, start + 2), x2=min(box.x2, end - 1))
            if inside.width > 1.5 * grid.pitch:
                probed = cells if inside == box else _probe(pixels, part, inside, cells.middle)
                if probed.legible.any():
                    part.members[inside] = probed
        if part.members:
            part.refit()
            parts.append(part)
    return parts
