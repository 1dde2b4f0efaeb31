"""A run of text, as it passes between the reader's steps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foveal.evidence import Box, Confidence, Source

Pixels = NDArray[np.uint8]
Quad = NDArray[np.float32]
"""Four corners, clockwise from the text's top left."""


@dataclass(frozen=True, eq=False)
class Pane:
    """One character grid, shared by the lines of a terminal, an editor or a code block."""

    pitch: float
    step: float
    """The distance from one row to the next."""


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    quad: Quad
    confidence: Confidence
    source: Source = "ocr"
    pane: Pane | None = None
    """On a grid, the quad runs exactly from the first cell to the last."""

    @property
    def box(self) -> Box:
        return bounds(self.quad)


def bounds(quad: Quad) -> Box:
    return Box(*quad.min(0).tolist(), *quad.max(0).tolist())


def corners(box: Box) -> Quad:
    x1, y1, x2, y2 = box
    return np.array([(x1, y1), (x2, y1), (x2, y2), (x1, y2)], np.float32)


def sides(quad: Quad) -> tuple[float, float]:
    """Length along the text, and height across it."""
    return float(np.linalg.norm(quad[1] - quad[0])), float(np.linalg.norm(quad[3] - quad[0]))


def slope(quad: Quad) -> float:
    """Radians clockwise from level."""
    across, down = quad[1] - quad[0]
    return float(np.arctan2(down, across))


def turned(quad: Quad, turns: int) -> Quad:
    """The same area, for text that lies `turns` quarter turns clockwise."""
    return np.roll(quad, -turns, axis=0)
