"""Deskews a page, and turns a sideways one, so that rows are horizontal and columns vertical."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from foveal.geometry import clamp, whole_pixels
from foveal.images.picture import Picture
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_MAX_SKEW, _FINE_STEP = 5.0, 0.05
_MIN_SKEW = 0.12
_STRIPS, _SAMPLED_COLUMNS, _SAMPLED_ROWS = 16, 320, 1000
_CLEAR_GAIN = 1.04


@dataclass(frozen=True)
class Deskewed:
    """A deskewed scene, with the affine transform back to the original."""

    scene: Scene
    original: Scene
    inverse: NDArray[np.float64] | None = None

    def to_original(self, box: Box) -> Box:
        """Map a box of the deskewed scene back into the original."""
        if self.inverse is not None:
            corners = [(x, y, 1) for x in (box.x1, box.x2) for y in (box.y1, box.y2)]
            moved = np.array(corners) @ self.inverse.T
            box = Box(*moved.min(0).tolist(), *moved.max(0).tolist())
        return clamp(box, *self.original.picture.image.size)


def quarter_turns(scene: Scene) -> int:
    """Return how often to turn the page anticlockwise, from where each next line lies."""
    votes = [0, 0, 0, 0]
    for one, other in pairwise(scene.lines):
        if one.place and other.place and other.place.row > one.place.row and len(one.text) > 3:
            a, b = one.box, other.box
            if a.width > a.height:
                votes[0 if b.y1 > a.y1 else 2] += 1
            else:
                votes[1 if b.x1 < a.x1 else 3] += 1
    return votes.index(max(votes))


def deskew(scene: Scene, turns: int) -> Deskewed:
    """Rotate a scene by `turns` quarter turns and its estimated skew."""
    typeset = sum(text.source == "pdf" or text.is_monospaced for text in scene.lines)
    skew = 0.0 if 2 * typeset > len(scene.lines) else _estimate_skew(np.rot90(scene.grey, turns))
    if not (skew or turns):
        return Deskewed(scene, scene)
    width, height = scene.picture.image.size
    rotation = cv2.getRotationMatrix2D((width / 2, height / 2), 90 * turns + skew, 1).astype(float)
    size = np.round(np.abs(rotation[:, :2]) @ (width, height))
    rotation[:, 2] += (size - (width, height)) / 2
    pixels = cv2.warpAffine(
        scene.pixels, rotation, size.astype(int).tolist(), borderMode=cv2.BORDER_REPLICATE
    )
    texts = [_rotated_line(text, np.asarray(rotation), turns, skew) for text in scene.lines]
    rotated = replace(scene, picture=Picture(Image.fromarray(pixels)), lines=texts, panes=())
    return Deskewed(rotated, scene, np.asarray(cv2.invertAffineTransform(rotation)))


def _estimate_skew(grey: NDArray[np.uint8]) -> float:
    """Return the angle, in degrees, at which the edges in vertical strips line up best."""
    across = max(grey.shape[1] // _SAMPLED_COLUMNS, 1)
    down = max(grey.shape[0] // _SAMPLED_ROWS, 1)
    sample = np.ascontiguousarray(grey[::down, ::across])
    if min(sample.shape) < _STRIPS:
        return 0.0
    edges = cv2.absdiff(sample[1:], sample[:-1])
    strips = cv2.resize(edges, (_STRIPS, len(edges)), interpolation=cv2.INTER_AREA).T.astype(float)
    spectra = np.fft.rfft(strips, 1 << (len(edges) + len(edges) // 4).bit_length())
    offsets = ((np.arange(_STRIPS) + 0.5) / _STRIPS - 0.5) * grey.shape[1] / down
    # How well each strip matches each later one, for every shift between the two.
    apart = np.arange(1, _STRIPS)
    matches = np.fft.irfft([(spectra[n:] * spectra[:-n].conj()).sum(0) for n in apart])

    def score(angles: NDArray[np.float64]) -> NDArray[np.float64]:
        shifts = np.outer(np.tan(np.radians(angles)), offsets[apart] - offsets[0])
        return np.asarray(
            matches[apart - 1, np.round(shifts).astype(int) % matches.shape[1]].sum(1)
        )

    angles = np.arange(-_MAX_SKEW, _MAX_SKEW, _FINE_STEP, dtype=float)
    scores = score(angles)
    best = float(np.median(angles[scores == scores.max()]))
    is_clear = scores.max() > _CLEAR_GAIN * score(np.zeros(1))[0]
    return best if is_clear and abs(best) > _MIN_SKEW else 0.0


def _rotated_line(
    text: TextLine, rotation: NDArray[np.float64], turns: int, skew: float
) -> TextLine:
    box = text.box
    x, y = rotation @ (*box.centre, 1)
    width, height = (box.height, box.width) if turns % 2 else (box.width, box.height)
    # The box around a sloping line is higher than the line.
    height = max(height - width * abs(math.tan(math.radians(skew))), min(height, width) / 4)
    moved = Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    return text.model_copy(update={"box": Box(*whole_pixels(moved)), "pane_index": None})
