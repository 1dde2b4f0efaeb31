"""A line of text as it passes between the steps of OCR, and its quad's geometry."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foveal.schema.base import Box, Confidence, Source

Quad = NDArray[np.float32]
"""Four corners, clockwise from the text's top left."""


@dataclass(frozen=True, eq=False)
class GridSpacing:
    """The spacing of one character grid. Lines on the same grid share the object."""

    pitch: float
    step: float
    """The distance from one row to the next."""


@dataclass(frozen=True, eq=False)
class OcrLine:
    text: str
    quad: Quad
    confidence: Confidence
    source: Source = "ocr"
    grid: GridSpacing | None = None
    """On a grid, the quad runs exactly from the first cell to the last."""

    @cached_property
    def box(self) -> Box:
        return bounds(self.quad)


def bounds(quad: Quad) -> Box:
    xs, ys = quad.T.tolist()
    return Box(min(xs), min(ys), max(xs), max(ys))


def corners(box: Box) -> Quad:
    x1, y1, x2, y2 = box
    return np.array([(x1, y1), (x2, y1), (x2, y2), (x1, y2)], np.float32)


def sides(quad: Quad) -> tuple[float, float]:
    """Return the length along the text, and the height across it."""
    start, end, _, below = quad.tolist()
    return math.dist(start, end), math.dist(start, below)


def slope(quad: Quad) -> float:
    """Return the angle in radians, clockwise from horizontal."""
    (x1, y1), (x2, y2), _, _ = quad.tolist()
    return math.atan2(y2 - y1, x2 - x1)


def turned(quad: Quad, turns: int) -> Quad:
    """Return the same area, for text that lies `turns` quarter turns clockwise."""
    return np.roll(quad, -turns, axis=0)
