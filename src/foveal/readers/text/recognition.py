"""Reads one line of any shape with PP-OCR, keeping each character's score and place."""

import functools
import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.evidence import Box
from foveal.readers.text.line import Pixels, Quad, corners, sides
from foveal.readers.text.memory import Answer, recall
from foveal.readers.text.models import recogniser

HEIGHT = 48
_STEP = 8
_NARROWEST, _WIDEST = 64, 2400


@dataclass(frozen=True, eq=False)
class Guess:
    """What the recogniser made of one quad."""

    quad: Quad
    text: str
    scores: tuple[float, ...]
    doubt: float
    """The best chance given to a character or space that was not written."""
    unread: float
    """The share of the ink that lies near no character. It is high in a script the model lacks."""

    @property
    def score(self) -> float:
        return float(np.mean(self.scores)) if self.scores else 0.0

    @property
    def merit(self) -> float:
        return self.score * (1 - self.unread)


def recognise(pixels: Pixels, quad: Quad) -> Guess:
    crop = straighten(pixels, quad)
    ink = _ink_by_column(crop)
    read: list[tuple[str, float, float]] = []
    doubt = 0.0
    for start, end in _parts(ink):
        answer = recall("line", crop[:, start:end], functools.partial(_read_part, crop[:, start:end]))
        letters = answer[1:].reshape(-1, 3).tolist()
        part = [(alphabet()[int(index)], score, start + x) for index, score, x in letters]
        doubt = max(doubt, float(answer[0]))
        if read and part and read[-1][0].isascii() and part[0][0].isascii():
            read.append((" ", 1.0, start))
        read += part
    text = " ".join("".join(one for one, _, _ in read).split())
    inked = [(score, x) for one, score, x in read if not one.isspace()]
    unread = _unread(ink, [x for _, x in inked])
    return Guess(quad, text, tuple(score for score, _ in inked), doubt, unread)


def straighten(pixels: Pixels, quad: Quad, height: int = HEIGHT) -> Pixels:
    """The quad's pixels, level and `height` high."""
    length, thickness = sides(quad)
    width = max(round(length * height / max(thickness, 1)), _STEP)
    # Warping skips pixels when it shrinks, so large text is warped large and then averaged.
    factor = max(round(thickness / height), 1)
    size = (width * factor, height * factor)
    # Measured from its own corner, a line gives the same crop wherever it lies.
    x, y = np.clip(quad.min(0).astype(int) - 3, 0, np.array(pixels.shape[1::-1]) - 1).tolist()
    right, bottom = np.maximum(quad.max(0).astype(int) + 5, (x + 1, y + 1)).tolist()
    local = quad[:3] - np.array([x + 0.5, y + 0.5], np.float32)
    warp = cv2.getAffineTransform(corners(Box(0, 0, *size))[:3] - 0.5, local)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(pixels[y:bottom, x:right], warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(crop, (width, height), interpolation=cv2.INTER_AREA))


@functools.cache
def alphabet() -> list[str]:
    listed = recogniser().get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.rstrip("\n").split("\n"), " "]


def _read_part(crop: Pixels) -> Answer:
    """The doubt, and then for each character its index in the alphabet, its score and its place."""
    chances = _chances(crop)
    best = chances.argmax(1)
    return np.append(np.float32(_doubt(chances, best)), _decode(chances, best))


def _chances(crop: Pixels) -> NDArray[np.float32]:
    width = max(math.ceil(crop.shape[1] / _STEP + 1) * _STEP, _NARROWEST)
    batch = np.zeros((1, 3, HEIGHT, width), np.float32)
    batch[0, :, :, : crop.shape[1]] = crop.transpose(2, 0, 1)[::-1] / np.float32(127.5) - 1
    return np.asarray(recogniser().run(None, {"x": batch})[0][0])


def _decode(chances: NDArray[np.float32], best: NDArray[np.intp]) -> Answer:
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    scores = np.maximum.reduceat(chances[np.arange(len(best)), best], starts)
    letters = np.stack([best[starts], scores, (starts + 0.5) * _STEP], axis=1)
    return np.asarray(letters[best[starts] > 0], np.float32)


def _doubt(chances: NDArray[np.float32], best: NDArray[np.intp]) -> float:
    doubt = 0.0
    for step in np.flatnonzero(chances[np.arange(len(best)), best] < 0.99):
        rivals = chances[step].copy()
        # Wavering over where a character starts changes nothing; a space must earn its place.
        rivals[best[max(step - 1, 0) : step + 2]] = 0
        lone_space = (
            best[step] == len(rivals) - 1 and (best[step - 1 : step + 2] == best[step]).sum() < 2
        )
        rivals[0] = chances[step, 0] if lone_space else 0
        doubt = max(doubt, float(rivals.max()))
    return doubt


def _ink_by_column(crop: Pixels) -> NDArray[np.float64]:
    """Sideways contrast in the middle of the line, which rules and underlines have none of."""
    grey = cv2.cvtColor(crop[HEIGHT // 4 : -HEIGHT // 4], cv2.COLOR_RGB2GRAY).astype(float)
    return np.asarray(np.abs(np.diff(grey, axis=1, append=grey[:, -1:])).mean(0))


def _parts(ink: NDArray[np.float64]) -> list[tuple[int, int]]:
    """The model drops characters from very long lines, so they are cut at a space."""
    cuts = [0]
    around = np.convolve(ink, np.hanning(HEIGHT // 2), "same")
    while len(ink) - cuts[-1] > _WIDEST:
        start = cuts[-1] + _WIDEST // 3
        cuts.append(start + int(around[start : cuts[-1] + _WIDEST * 5 // 6].argmin()))
    return list(zip(cuts, [*cuts[1:], len(ink)], strict=True))


def _unread(ink: NDArray[np.float64], places: list[float]) -> float:
    near, reach = np.zeros(len(ink), bool), HEIGHT * 0.55
    for x in places:
        near[max(round(x - reach), 0) : round(x + reach)] = True
    return float(ink[~near].sum() / max(ink.sum(), 1))
