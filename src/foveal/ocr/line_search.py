"""Finds the lines of a picture: segment by segment in a screenshot, otherwise all at once."""

import math

import numpy as np

from foveal.geometry import grown
from foveal.imaging.arrays import Pixels, border_pixels
from foveal.imaging.background import median_colour
from foveal.ocr.cell_format import cut_padded
from foveal.ocr.detection import detect_at, detect_lines, in_page_order
from foveal.ocr.foreground import find_foreground
from foveal.ocr.line import Quad, corners
from foveal.ocr.memo import memoised
from foveal.ocr.models import in_parallel_detection
from foveal.ocr.segmentation import Segment, segment_page
from foveal.schema.base import Box, Checkpoint
from foveal.schema.request import Detail

_MARGIN = 20
_TALLEST_SMALL_SEGMENT = 110
_TINY_HEIGHT = 9
_PIXELS_A_CALL_COSTS = 4000


def find_lines(pixels: Pixels, detail: Detail, checkpoint: Checkpoint) -> list[Quad]:
    foreground = find_foreground(pixels) if detail != "high" else None
    segments = segment_page(foreground) if foreground else []
    unclear = [segment for segment in segments if not segment.line]
    if not _is_worth_cutting(segments, unclear, pixels):
        return detect_lines(pixels, detail, checkpoint)

    def search(segment: Segment) -> list[Quad]:
        return _search(pixels, segment, detail, checkpoint)

    small = [segment for segment in unclear if _is_small(segment)]
    found = in_parallel_detection(search, small, checkpoint) if small else []
    found += [search(segment) for segment in unclear if not _is_small(segment)]
    plain = [corners(segment.line) for segment in segments if segment.line]
    return in_page_order([*plain, *(quad for quads in found for quad in quads)])


def _is_worth_cutting(segments: list[Segment], unclear: list[Segment], pixels: Pixels) -> bool:
    """Return whether searching the segments apart is quicker than one search of the whole."""
    whole = pixels.shape[0] * pixels.shape[1]
    areas = [grown(Box(*segment.area), _MARGIN).area + _PIXELS_A_CALL_COSTS for segment in unclear]
    return len(segments) > 3 and max(areas, default=0) < 0.4 * whole and sum(areas) < 1.5 * whole


def _is_small(segment: Segment) -> bool:
    return segment.area[3] - segment.area[1] <= _TALLEST_SMALL_SEGMENT


def _search(pixels: Pixels, segment: Segment, detail: Detail, checkpoint: Checkpoint) -> list[Quad]:
    x1, y1, x2, y2 = segment.area
    patch = cut_padded(pixels, x1 - 1, y1 - 1, x2 + 1, y2 + 1)
    scale = _scale(segment)
    margin = math.ceil(_MARGIN / scale)

    def ask() -> Quad:
        background = median_colour(border_pixels(patch))
        alone = np.full(np.add(patch.shape, (2 * margin, 2 * margin, 0)), background, np.uint8)
        alone[margin:-margin, margin:-margin] = patch
        if _is_small(segment):
            return np.array(detect_at(alone, scale))
        return np.array(detect_lines(alone, detail, checkpoint))

    quads = memoised(f"lines {scale} {margin} {detail}", patch, ask).reshape(-1, 4, 2)
    # Eighths add to whole pixels without rounding, so a line is cut alike wherever it lies.
    return list(np.round(quads * 8) / 8 + np.array([x1, y1], np.float32) - (1 + margin))


def _scale(segment: Segment) -> float:
    return 1.5 if segment.area[3] - segment.area[1] < _TINY_HEIGHT else 1 / segment.density
