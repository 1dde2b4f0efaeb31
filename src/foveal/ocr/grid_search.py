"""Finds character grids: a line that repeats at a fixed pitch, then the lines in step with it."""

import itertools
import math
import re
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import enclosing, intersection
from foveal.imaging.arrays import Pixels
from foveal.ocr.cell_model import Cells, read_cells
from foveal.ocr.line import corners
from foveal.ocr.models import in_parallel
from foveal.ocr.recognition import recognise
from foveal.schema.base import Box, Checkpoint

_SMALLEST_PITCH = 4.8
_PROBED_CELLS = 48
_TOO_LONG_FOR_CHANCE = 16
_NUMBERS_TRIED = 12
_POINTED = re.compile(r"(\d+([.,:])\d+)")
# With the letters that the cell model takes digits for, where they are off its grid.
_IN_NUMBERS = list("0123456789.,OlI")
_MOST_OFFSET, _MOST_SPREAD = 0.2, 0.065
_NARROWEST_PANE, _WIDEST_GUTTER = 30, 6


@dataclass
class Grid:
    pitch: float
    origin: float
    """The left edge of some cell, which is column 0."""
    members: dict[Box, Cells] = field(default_factory=dict)
    """Detected lines that lie on the grid, each with a sample of its cells."""

    @property
    def extent(self) -> Box:
        return enclosing(self.members)

    def column(self, x: float) -> float:
        return (x - self.origin) / self.pitch

    def x(self, column: float) -> float:
        return self.origin + column * self.pitch

    def refit(self) -> None:
        """Fit the pitch and origin to the characters seen so far."""
        xs = np.concatenate([cells.xs[cells.legible] for cells in self.members.values()])
        columns = np.floor((xs - self.origin) / self.pitch) + 0.5
        if np.ptp(columns) >= 5:
            self.pitch, self.origin = map(float, np.polyfit(columns, xs, 1))


def find_grids(pixels: Pixels, boxes: list[Box], checkpoint: Checkpoint) -> list[Grid]:
    """Return the grids that the horizontal lines in `boxes` lie on. No line is in two."""
    free = sorted(boxes, key=lambda box: -box.width / box.height)
    grids: list[Grid] = []
    for box in list(free):
        checkpoint()
        if box in free and box.width > 2.5 * box.height and (grid := _seed(pixels, box)):
            _grow(pixels, grid, [other for other in free if other != box], checkpoint)
            if _is_monospaced(pixels, grid):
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
        for least in (0.5, 0.8):
            cells = _probe(pixels, grid, box, middle)
            # Digits are evenly spaced in most fonts, so a number says nothing of a grid.
            letters = cells.legible & ~np.isin(cells.characters, _IN_NUMBERS)
            if cells.legible.sum() < 6 or letters.sum() < 2 or cells.legible_share < least:
                break
            grid.members[box], middle = cells, cells.middle
            grid.refit()
        else:
            return grid
    return None


def _candidate_pitches(pixels: Pixels, box: Box) -> list[tuple[float, float]]:
    """Return the strongest periods in a line's ink that could be a pitch, each with a cell edge."""
    x1, y1, x2, y2 = (max(round(value), 0) for value in box)
    patch = pixels[y1:y2, x1:x2].astype(np.float32) @ np.ones(3, np.float32)
    if not patch.size:
        return []
    ink = np.abs(patch - np.median(patch)).sum(0)
    size = 1 << math.ceil(math.log2(len(ink) * 24))
    spectrum = np.fft.rfft(ink - ink.mean(), size)
    strength = np.abs(spectrum)
    shortest = max(0.26 * box.height, _SMALLEST_PITCH)
    band = np.arange(math.ceil(size / (0.8 * box.height)), int(size / shortest))
    peaks = band[(strength[band] > strength[band - 1]) & (strength[band] >= strength[band + 1])]
    # In a long proportional line no period stands out, and the model need not be asked.
    floor = 2.2 * np.median(strength[band]) if len(band) and box.width > 8 * box.height else 0
    found = []
    for peak in sorted(peaks[strength[peaks] > floor], key=lambda peak: -strength[peak])[:2]:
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
            if _in_step(grid, cells, beside=intersection(box, extent).width < 0):
                grid.members[box] = cells
            else:
                refused.append(box)
        grid.refit()
        # A wider grid knows its pitch better, so lines that seemed out of step may now fit.
        if grid.extent.width > 1.1 * extent.width:
            waiting, refused = waiting + refused, []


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


def _is_monospaced(pixels: Pixels, grid: Grid) -> bool:
    """Return whether the font is truly monospaced.

    Digits are evenly spaced in most fonts, and a short word may seem so with a letter lost.
    """

    def non_digits(cells: Cells) -> list[str]:
        return [one for one in cells.characters[cells.legible] if not one.isdigit()]

    clean = (non_digits(c) for c in grid.members.values() if c.legible_share > 0.95)
    # Evenly spaced labels, such as W31 W32, repeat at a pitch too.
    if any(len(one) >= _TOO_LONG_FOR_CHANCE and len(set(one)) >= 4 for one in clean):
        return True
    longest = max(grid.members.values(), key=lambda cells: len(non_digits(cells)))
    if (
        len(set(non_digits(longest))) < 4
        or sum(c.legible.sum() for c in grid.members.values()) < 10
    ):
        return False
    first, last = longest.xs[longest.inked][[0, -1]]
    reach = 1.1 * grid.pitch
    box = Box(first - reach / 2, longest.middle - reach, last + reach / 2, longest.middle + reach)
    read = "".join(longest.characters), recognise(pixels, corners(box)).text
    ours, theirs = ("".join(filter(str.isalnum, text)) for text in read)
    if len(ours) != len(theirs) or sum(map(str.__eq__, ours, theirs)) < 0.8 * len(ours):
        return False
    numbers = [
        b for b, cells in grid.members.items() if np.char.isdigit(cells.characters).sum() > 2
    ]
    return not any(
        _loses_a_point(pixels, box, grid.members[box]) for box in numbers[:_NUMBERS_TRIED]
    )


def _loses_a_point(pixels: Pixels, box: Box, cells: Cells) -> bool:
    """Return whether a decimal point fell between two cells, as it does in a proportional font."""
    ours, theirs = "".join(cells.characters), recognise(pixels, corners(box)).text
    return any(number.replace(point, "") in ours for number, point in _POINTED.findall(theirs))


def _split_at_dividers(pixels: Pixels, grid: Grid) -> list[Grid]:
    """Split a grid that spans panes side by side. A drawn table, with narrow columns, stays."""
    extent = grid.extent
    if extent.height < 6 * grid.pitch:
        return [grid]
    edges = [extent.x1, *dividers(pixels, extent), extent.x2]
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
