"""Text detection with PP-OCR, one tile at a time, so that memory use follows the tile."""

import itertools
import math
import zlib
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from foveal.geometry import covered
from foveal.imaging.arrays import Pixels
from foveal.imaging.components import connected_components, find_contours
from foveal.ocr.cell_format import cut_padded
from foveal.ocr.line import Quad, bounds, sides
from foveal.ocr.memo import memoised_bytes
from foveal.ocr.models import detect, small_detector
from foveal.schema.base import Checkpoint
from foveal.schema.request import Detail

_SHORT_SIDE: dict[Detail, int] = {"low": 1100, "auto": 2200, "high": 4400}
_TILE_AREA = 1_100_000
_TILE_WIDTH = 1400
_OVERLAP = 32
_STRIDE = 32
_BORDER = 8
_TEXT_PIXEL, _TEXT_BOX = 0.3 * 255, 0.5 * 255
_SPREAD = 1.6
_SMALL_TEXT, _HUGE_TEXT = 14, 110
_CLEAR_LETTER = 9
_SMALL_IMAGE, _LARGEST_SCREEN = 1_000_000, 25_000_000


def search_scale(pixels: Pixels, detail: Detail) -> float:
    """Return the scale to detect at. Only the short side counts, so long pages are not shrunk."""
    return min(_SHORT_SIDE[detail] / min(pixels.shape[:2]), 1.0)


def detect_lines(pixels: Pixels, detail: Detail, checkpoint: Checkpoint) -> list[Quad]:
    """Return the lines of a whole picture, with a second scale for tiny or huge text."""
    scale, area = search_scale(pixels, detail), pixels.shape[0] * pixels.shape[1]
    if detail != "high":
        scale = min(scale, _smallest_clear_scale(pixels))
    quads = _find_at(pixels, scale, checkpoint)
    heights = [min(sides(quad)) * scale for quad in quads]
    too_small = not quads or (scale == 1 and np.median(heights) < _SMALL_TEXT)
    if too_small and area <= _SMALL_IMAGE and detail != "low":
        return _find_at(pixels, min(math.sqrt(2 * _SMALL_IMAGE / area), 2), checkpoint) or quads
    if max(heights, default=math.inf) > _HUGE_TEXT and min(pixels.shape[:2]) > 2 * _HUGE_TEXT:
        return _with_huge_text(quads, _find_at(pixels, scale / 4, checkpoint), scale)
    return quads


def _smallest_clear_scale(pixels: Pixels) -> float:
    """Return the smallest scale at which the smallest word is still clear."""
    if pixels.shape[0] * pixels.shape[1] > _LARGEST_SCREEN:
        return 1
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    strokes = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((1, 2), np.uint8)) > 20
    words = cv2.morphologyEx(strokes.view(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 5), np.uint8))
    _, _, width, height, area = connected_components(np.asarray(words, np.uint8)).stats.T
    wordlike = height[(height >= 6) & (width >= 1.5 * height) & (area > 0.5 * width * height)]
    letterlike = height[(height >= 6) & (width >= 0.4 * height)]
    if len(letterlike) < 20:
        return 1
    smallest = min(np.percentile(letterlike, 25), wordlike.min(initial=len(pixels)))
    scale = max(_CLEAR_LETTER / smallest, 1 / 3)
    return float(scale) if scale < 0.85 else 1


def _with_huge_text(fine: list[Quad], coarse: list[Quad], scale: float) -> list[Quad]:
    """Replace the fragments of very large letters by the lines found in a shrunken copy."""
    for quad in coarse:
        box, height = bounds(quad), min(sides(quad))
        if height * scale <= _HUGE_TEXT:
            continue
        within = [q for q in fine if covered(bounds(q), box) > 0.7 or covered(box, bounds(q)) > 0.4]
        parts = [other for other in within if min(sides(other)) > height / 2]
        if not within or len(parts) > 1 or (parts and covered(box, bounds(parts[0])) < 0.6):
            fine = [other for other in fine if not any(other is part for part in within)] + [quad]
    return fine


def detect_in_patch(patch: Pixels, scale: float) -> list[Quad]:
    """Return the lines of a small patch that has a blank margin, huge ones included."""
    quads = _detect_at(patch, scale)
    if len(patch) * scale > 1.25 * _HUGE_TEXT:
        return _with_huge_text(quads, _detect_at(patch, scale / 4), scale)
    return quads


def _detect_at(patch: Pixels, scale: float) -> list[Quad]:
    """Return the lines that one scale shows, using only this thread."""
    patch = _scaled(patch, scale)
    down, across = (-side % _STRIDE for side in patch.shape[:2])
    padded = cv2.copyMakeBorder(patch, down // 2, down - down // 2, 0, across, cv2.BORDER_REPLICATE)
    found = small_detector().run(None, {"x": _as_batch(np.asarray(padded))})[0][0, 0]
    probability_map = (found[down // 2 :] * 255).astype(np.uint8)
    return [quad / np.float32(scale) for quad in _quads_of(probability_map)]


def in_page_order(quads: list[Quad]) -> list[Quad]:
    return sorted(quads, key=lambda quad: (quad[0, 1], quad[0, 0]))


def _find_at(pixels: Pixels, scale: float, checkpoint: Checkpoint) -> list[Quad]:
    probability_map = _probability_map(_scaled(pixels, scale), checkpoint)
    return [quad / np.float32(scale) for quad in _quads_of(probability_map)]


def _as_batch(tile: Pixels) -> Any:
    return cv2.dnn.blobFromImage(tile, 1 / 127.5, mean=(127.5,) * 3, swapRB=True)


def _scaled(pixels: Pixels, scale: float) -> Pixels:
    if scale == 1:
        return pixels
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=method))


def _probability_map(pixels: Pixels, checkpoint: Checkpoint) -> Pixels:
    """Return the probability, as a byte, that each pixel is in a line's core. Tiles are joined."""
    height, width = pixels.shape[:2]
    joined = np.zeros((height, width), np.uint8)
    columns = _split(width, _TILE_WIDTH)
    rows = _split(height, _TILE_AREA // (columns[0][1] + 2 * _OVERLAP))
    for (y1, y2), (x1, x2) in itertools.product(rows, columns):
        checkpoint()
        background = pixels[y1, x1]
        x, y, across, down = cv2.boundingRect(
            255 - cv2.inRange(pixels[y1:y2, x1:x2], background, background)
        )
        if not across:
            continue
        x1, x2 = max(x1, x1 + x - _BORDER), min(x2, x1 + x + across + _BORDER)
        y1, y2 = max(y1, y1 + y - _BORDER), min(y2, y1 + y + down + _BORDER)
        (left, right), (top, bottom) = _widen(x1, x2, width), _widen(y1, y2, height)
        found = _tile_map(cut_padded(pixels, left, top, right, bottom))
        joined[y1:y2, x1:x2] = found[y1 - top : y2 - top, x1 - left : x2 - left]
    return joined


def _tile_map(tile: Pixels) -> Pixels:
    def ask() -> bytes:
        return zlib.compress((detect(_as_batch(tile))[0, 0] * 255).astype(np.uint8).tobytes(), 1)

    answer = zlib.decompress(memoised_bytes("tile", tile, ask))
    return np.frombuffer(answer, np.uint8).reshape(tile.shape[:2])


def _split(length: int, longest: int) -> list[tuple[int, int]]:
    step = math.ceil(length / math.ceil(length / longest))
    return [(start, min(start + step, length)) for start in range(0, length, step)]


def _widen(start: int, end: int, length: int) -> tuple[int, int]:
    start, end = max(start - _OVERLAP, -_BORDER), min(end + _OVERLAP, length + _BORDER)
    return start, start + math.ceil((end - start) / _STRIDE) * _STRIDE


def _quads_of(probability_map: Pixels) -> list[Quad]:
    """Return the quad of each core in a probability map."""
    cores = cv2.dilate((probability_map > _TEXT_PIXEL).view(np.uint8), np.ones((2, 2), np.uint8))
    quads = []
    for contour in find_contours(np.asarray(cores, np.uint8), holes=True):
        centre, (length, height), angle = cv2.minAreaRect(contour)
        x, y, across, down = cv2.boundingRect(contour)
        mask = np.zeros((down, across), np.uint8)
        cv2.fillPoly(mask, [contour - (x, y)], (1,))
        mean = cv2.mean(probability_map[y : y + down, x : x + across], mask)[0]
        if min(length, height) < 2 or mean < _TEXT_BOX:
            continue
        if (across - 1) * (down - 1) < 1.25 * length * height and across < 8 * down:
            # A short word's outline is too ragged to show a slope.
            centre, angle = (x + (across - 1) / 2, y + (down - 1) / 2), 0
            length, height = across - 1, down - 1
        # The network marks a shrunken core; this undoes the shrinking it was trained with.
        spread = _SPREAD * length * height / (length + height)
        quads.append(_rectangle(centre, length + spread, height + spread, angle))
    return in_page_order(quads)


def _rectangle(centre: Sequence[float], length: float, height: float, degrees: float) -> Quad:
    quarters = round(degrees / 90)
    if quarters % 2:
        length, height = height, length
    angle = math.radians(degrees - 90 * quarters)
    turn = np.array([(math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))])
    level = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (length / 2, height / 2)
    return np.asarray(level @ turn + centre, np.float32)
