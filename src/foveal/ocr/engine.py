"""The steps from pixels to lines: detect, set upright, read the grids, then read the rest."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from foveal.errors import DeadlineError
from foveal.imaging.arrays import Pixels
from foveal.ocr import scripts
from foveal.ocr.cell_format import OTHER
from foveal.ocr.cyrillic import count_cyrillic
from foveal.ocr.foreground import Foreground, find_foreground
from foveal.ocr.grid_gaps import fill_gap, gap_quad, rejoin
from foveal.ocr.grid_reading import GridReading, read_grids
from foveal.ocr.indentation import with_indentation
from foveal.ocr.line import OcrLine, Quad, bounds, corners, sides
from foveal.ocr.line_search import find_lines
from foveal.ocr.models import until_deadline
from foveal.ocr.orientation import join_sideways, quarter_turns, recognise_any_way_up, turn_back
from foveal.ocr.prompts import with_prompts
from foveal.ocr.recognition import recognise
from foveal.ocr.screen_text import LineReading, read_screen_line, reads_clearly, reads_well
from foveal.ocr.screens import is_screen
from foveal.ocr.strays import without_strays
from foveal.schema.base import Box, Checkpoint
from foveal.schema.request import Detail

_TINY_LETTER = 8
_FEWEST_CYRILLIC = 3
"""Fewer such letters on a page are Latin ones misread, as `по` for `no`."""


@dataclass(frozen=True)
class OcrResult:
    lines: list[OcrLine]
    unread: list[Quad]
    """Places that look like text and gave none."""
    unfinished: list[Quad] = field(default_factory=list)
    """Places that were still to be read when time ran out."""
    has_unread_script: bool = False
    """Whether some of the unread text is in a script that needs Tesseract."""


def read_pixels(
    pixels: Pixels, detail: Detail, languages: list[str], checkpoint: Checkpoint
) -> OcrResult:
    """Read the lines of a picture, or as many as there is time for."""
    on_screen = is_screen(pixels)
    foreground = find_foreground(pixels) if on_screen else None
    # Tiny print runs together, and PP-OCR finds it better, and reads what is doubtful in it.
    is_tiny = bool(foreground and foreground.letter <= _TINY_LETTER)
    foreground = None if is_tiny else foreground
    try:
        pixels, turns, grids = _upright(pixels, foreground, on_screen, detail, checkpoint)
    except DeadlineError:
        return OcrResult([], [], [corners(Box(0, 0, pixels.shape[1], pixels.shape[0]))])

    gaps = [line for line in grids.lines if line.text == OTHER]
    quads = [*map(gap_quad, gaps), *grids.leftover]

    def read(index: int) -> LineReading:
        quad = quads[index]
        if index < len(gaps) or (on_screen and (not is_tiny or reads_clearly(pixels, quad))):
            return read_screen_line(pixels, quad)
        return LineReading(general=[recognise_any_way_up(pixels, quad, on_screen)])

    readings = until_deadline(read, range(len(quads)), checkpoint)
    found, rest = _resolve(pixels, readings, len(gaps), languages, checkpoint)
    filled = {
        gap: fill_gap(gap, parts, is_icon=not (one.lines or one.general))
        for gap, parts, one in zip(gaps, found, readings, strict=False)
    }
    lines = rejoin([filled.get(one, one) for one in grids.lines])
    for quad, parts in zip(quads[len(gaps) :], found[len(gaps) :], strict=False):
        if len(parts) == 1 and (slot := grids.slots.get(bounds(quad))):
            parts = [replace(parts[0], quad=slot.quad, grid=slot.grid)]
        lines += parts

    lines += rest.lines
    if foreground and not turns:
        lines = with_prompts(pixels, foreground, lines)
    if on_screen:
        lines = with_indentation(without_strays(lines))

    def restore(quad: Quad) -> Quad:
        return turn_back(quad, turns, *pixels.shape[:2])

    return OcrResult(
        [replace(line, quad=restore(line.quad)) for line in lines],
        [*map(restore, rest.unread)],
        [*map(restore, quads[len(readings) :] + rest.unfinished)],
        rest.has_unread_script,
    )


def _resolve(
    pixels: Pixels,
    readings: list[LineReading],
    gaps: int,
    languages: list[str],
    checkpoint: Checkpoint,
) -> tuple[list[list[OcrLine]], OcrResult]:
    """Return the lines of each reading, and what belongs to none. The first `gaps` are a grid's."""
    if scripts.find_vietnamese([one for reading in readings for one in reading.general]):
        # The line model may have missed a tone mark.
        readings = [_handed_over(pixels, one, scripts.VIETNAMESE_ACCENT.search) for one in readings]
    texts = [line.text for reading in readings for line in reading.lines]
    if len(texts) > 3 and 0 < count_cyrillic("".join(texts)) < _FEWEST_CYRILLIC:
        readings = [_handed_over(pixels, one, count_cyrillic) for one in readings]
    owners = {one: index for index, reading in enumerate(readings) for one in reading.general}
    general = [one for one, index in owners.items() if index < gaps]
    general += join_sideways(pixels, [one for one, index in owners.items() if index >= gaps])
    try:
        resolution, ran_out = (
            scripts.resolve_scripts(pixels, general, len(readings), languages, checkpoint),
            False,
        )
    except DeadlineError:
        resolution, ran_out = (
            scripts.resolve_scripts(pixels, general, len(readings), [], lambda: None),
            True,
        )

    found, lost = [list(reading.lines) for reading in readings], []
    joined: list[OcrLine] = []
    for one, line in zip(general, resolution.lines, strict=True):
        if line:
            (found[owners[one]] if one in owners else joined).append(line)
        else:
            lost.append(one.quad)
    unread = [quad for quad in lost if max(sides(quad)) > 2 * min(sides(quad))]
    return found, OcrResult(joined, unread, lost if ran_out else [], resolution.has_unread_script)


def _handed_over(
    pixels: Pixels, reading: LineReading, test: Callable[[str], object]
) -> LineReading:
    """Return the reading with PP-OCR's in place of each line whose text passes the test."""
    chosen = [line for line in reading.lines if test(line.text)]
    general = reading.general + [recognise(pixels, line.quad) for line in chosen]
    return LineReading([line for line in reading.lines if line not in chosen], general)


def _upright(
    pixels: Pixels,
    foreground: Foreground | None,
    on_screen: bool,
    detail: Detail,
    checkpoint: Checkpoint,
) -> tuple[Pixels, int, GridReading]:
    """Return the picture set upright, the quarter turns that took, and its character grids."""
    quads = find_lines(pixels, foreground, detail, checkpoint)
    grids = read_grids(pixels, quads, on_screen, checkpoint)
    # Our own models read only upright text, so a page that they can read needs no other check.
    if len(grids.lines) > len(grids.leftover) or (on_screen and reads_well(pixels, grids.leftover)):
        return pixels, 0, grids
    if turns := quarter_turns(pixels, quads, checkpoint):
        pixels = np.ascontiguousarray(np.rot90(pixels, turns))
        quads = find_lines(pixels, foreground and find_foreground(pixels), detail, checkpoint)
        grids = read_grids(pixels, quads, on_screen, checkpoint)
    return pixels, turns, grids
