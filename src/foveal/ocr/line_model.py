"""Reads one line of screen text with Foveal's own model (see training/)."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from foveal.imaging.arrays import Pixels
from foveal.ocr.cell_format import cut_padded
from foveal.ocr.ctc import NEGLIGIBLE, Probabilities, Symbol, decode
from foveal.ocr.highlights import without_highlights
from foveal.ocr.line import Quad, bounds, corners, sides, slope
from foveal.ocr.line_input import ALPHABET, FRAME_WIDTH, HEIGHT, MARGIN, STRIDE, prepare
from foveal.ocr.memo import memoised_bytes
from foveal.ocr.models import line_reader
from foveal.ocr.recognition import rectify
from foveal.schema.base import Box

_QUANTUM = 65535
_WIDEST = 100_000


@dataclass(frozen=True, eq=False)
class LineOutput:
    """The line model's output for one quad."""

    quad: Quad
    packed: bytes
    columns: int
    """The width of the quad in the model's input, without the margins."""

    @functools.cached_property
    def probabilities(self) -> Probabilities:
        return _unpacked(self.packed, self._frames)

    @functools.cached_property
    def symbols(self) -> list[Symbol]:
        return _decoded(self.packed, self._frames)

    @property
    def _frames(self) -> int:
        return -(-(self.columns + 2 * MARGIN) // STRIDE) * STRIDE // FRAME_WIDTH

    def frames_of(self, part: Quad) -> tuple[int, int]:
        """Return the frames between which a part of the quad lies."""
        along = self.quad[1] - self.quad[0]
        shares = (part[:2] - self.quad[0]) @ along / (along @ along)
        start, stop = ((shares * self.columns + MARGIN) / FRAME_WIDTH).round().astype(int).tolist()
        return max(start, 0), stop

    def part(self, start: float, stop: float) -> Quad:
        """Return the part of the quad between two frames."""
        shares = np.clip((np.array([start, stop]) * FRAME_WIDTH - MARGIN) / self.columns, 0, 1)
        first, last = self.quad[[0, 0, 3, 3]], self.quad[[1, 1, 2, 2]]
        return np.asarray(first + (last - first) * shares[[0, 1, 1, 0], None], np.float32)


def read_line(pixels: Pixels, quad: Quad, stretch: float = 1) -> LineOutput:
    """Run the line model on the text in a quad, made `stretch` times as wide."""
    crop, quad = _crop(pixels, quad)
    if stretch != 1:
        size = round(crop.shape[1] * stretch), len(crop)
        crop = np.asarray(cv2.resize(crop, size, interpolation=cv2.INTER_CUBIC))
    columns = max(round(crop.shape[1] * HEIGHT / len(crop)), 1)
    packed = memoised_bytes("screen line", crop, lambda: _run(crop)) if columns < _WIDEST else b""
    return LineOutput(quad, packed, columns)


def _unpacked(packed: bytes, frames: int) -> Probabilities:
    rows, classes, values = np.frombuffer(packed, "<u2").reshape(3, -1)
    probabilities = np.zeros((frames, len(ALPHABET)), np.float32)
    probabilities[rows, classes] = values / _QUANTUM
    probabilities[:, 0] = np.maximum(1 - np.bincount(rows, values, frames) / _QUANTUM, 0)
    return probabilities


@functools.lru_cache(1024)
def _decoded(packed: bytes, frames: int) -> list[Symbol]:
    """Return the symbols. Several steps ask about one line, and a next screenshot asks again."""
    return decode(_unpacked(packed, frames))


def _crop(pixels: Pixels, quad: Quad) -> tuple[Pixels, Quad]:
    """Return the quad's pixels, and the quad that they exactly fill."""
    length, height = sides(quad)
    if abs(slope(quad)) * length > 0.15 * height:
        return rectify(pixels, quad, max(round(height), HEIGHT)), quad
    inset = (bounds(quad).height - height) / 2
    x1, y1, x2, y2 = bounds(quad)
    x1, y1, x2, y2 = round(x1), round(y1 + inset), round(x2), round(y2 - inset)
    x2, y2 = max(x2, x1 + 1), max(y2, y1 + 1)
    return cut_padded(pixels, x1, y1, x2, y2), corners(Box(x1, y1, x2, y2))


def _run(crop: Pixels) -> bytes:
    """Return the frame, class and probability of all but the blanks and the negligible."""
    line = prepare(without_highlights(crop))
    line = np.asarray(cv2.copyMakeBorder(line, 0, 0, 0, -line.shape[1] % STRIDE, 0))
    probabilities = line_reader().run(None, {"line": line[None]})[0][0]
    probabilities[:, 0] = 0
    frames, classes = np.divmod(np.flatnonzero(probabilities > NEGLIGIBLE), len(ALPHABET))
    return np.array([frames, classes, probabilities[frames, classes] * _QUANTUM], "<u2").tobytes()
