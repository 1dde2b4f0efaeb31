"""Finds the lines of a picture: piece by piece in a screenshot, and otherwise all at once."""

import math

import numpy as np

from foveal.geometry import grown
from foveal.ocr.cell_format import cut_padded
from foveal.ocr.detection import detect_at, detect_lines, in_page_order
from foveal.ocr.foreground import find_marks
from foveal.ocr.line import Pixels, Quad, corners
from foveal.ocr.memo import recall
from foveal.ocr.models import beside_detector
from foveal.ocr.segmentation import Piece, cut_into_pieces
from foveal.schema.base import Box, Checkpoint
from foveal.schema.request import Detail

_MARGIN = 20
_TALLEST_SMALL_PIECE = 110
_TINY_HEIGHT = 9
_PIXELS_A_CALL_COSTS = 4000


def find_lines(pixels: Pixels, detail: Detail, checkpoint: Checkpoint) -> list[Quad]:
    marks = find_marks(pixels) if detail != "high" else None
    pieces = cut_into_pieces(marks) if marks else []
    unclear = [piece for piece in pieces if not piece.line]
    if not _is_worth_cutting(pieces, unclear, pixels):
        return detect_lines(pixels, detail, checkpoint)

    def search(piece: Piece) -> list[Quad]:
        return _search(pixels, piece, detail, checkpoint)

    small = [piece for piece in unclear if _is_small(piece)]
    found = beside_detector(search, small, checkpoint) if small else []
    found += [search(piece) for piece in unclear if not _is_small(piece)]
    plain = [corners(piece.line) for piece in pieces if piece.line]
    return in_page_order([*plain, *(quad for quads in found for quad in quads)])


def _is_worth_cutting(pieces: list[Piece], unclear: list[Piece], pixels: Pixels) -> bool:
    """Not where the pieces are so many, or one so large, that a single search is quicker."""
    whole = pixels.shape[0] * pixels.shape[1]
    areas = [grown(Box(*piece.area), _MARGIN).area + _PIXELS_A_CALL_COSTS for piece in unclear]
    return len(pieces) > 3 and max(areas, default=0) < 0.4 * whole and sum(areas) < 1.5 * whole


def _is_small(piece: Piece) -> bool:
    return piece.area[3] - piece.area[1] <= _TALLEST_SMALL_PIECE


def _search(pixels: Pixels, piece: Piece, detail: Detail, checkpoint: Checkpoint) -> list[Quad]:
    x1, y1, x2, y2 = piece.area
    patch = cut_padded(pixels, x1 - 1, y1 - 1, x2 + 1, y2 + 1)
    scale = _scale(piece)
    margin = math.ceil(_MARGIN / scale)

    def ask() -> Quad:
        rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
        alone = np.full(
            np.add(patch.shape, (2 * margin, 2 * margin, 0)), np.median(rim, 0), np.uint8
        )
        alone[margin:-margin, margin:-margin] = patch
        if _is_small(piece):
            return np.array(detect_at(alone, scale))
        return np.array(detect_lines(alone, detail, checkpoint))

    quads = recall(f"lines {scale} {margin} {detail}", patch, ask).reshape(-1, 4, 2)
    # Eighths add to whole pixels without rounding, so a line is cut alike wherever it lies.
    return list(np.round(quads * 8) / 8 + np.array([x1, y1], np.float32) - (1 + margin))


def _scale(piece: Piece) -> float:
    return 1.5 if piece.area[3] - piece.area[1] < _TINY_HEIGHT else 1 / piece.density
