"""Reads one line of any shape with PP-OCR, keeping each character's score and place."""

import functools
import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels
from foveal.ocr.line import Quad, bounds, corners, sides
from foveal.ocr.memo import Answer, memoised
from foveal.ocr.models import recogniser
from foveal.schema.base import Box

HEIGHT = 48
_STEP = 8
_NARROWEST, _WIDEST = 64, 2400


@dataclass(frozen=True, eq=False)
class Recognition:
    """The recogniser's output for one quad."""

    quad: Quad
    text: str
    scores: tuple[float, ...]
    rival_score: float
    """The highest probability of a character or space that was not written."""
    unread_share: float
    """The share of the ink that lies near no character. It is high in a script the model lacks."""
    ink_height: float
    """In pixels. Around small print, a quad can be twice as high."""

    @property
    def score(self) -> float:
        return float(np.mean(self.scores)) if self.scores else 0.0

    @property
    def quality(self) -> float:
        return self.score * (1 - self.unread_share)


def recognise(pixels: Pixels, quad: Quad) -> Recognition:
    # Measured from its own corner, a line is known again wherever it lies.
    box, (height, width) = bounds(quad), pixels.shape[:2]
    x, y = min(max(int(box.x1) - 3, 0), width - 1), min(max(int(box.y1) - 3, 0), height - 1)
    patch = pixels[y : max(int(box.y2) + 5, y + 1), x : max(int(box.x2) + 5, x + 1)]
    local = quad - np.array([x, y], np.float32)
    answer = memoised(f"line {local.tolist()}", patch, lambda: _read(rectify(patch, local)))
    (rival_score, unread), (top, bottom), *letters = answer.reshape(-1, 2).tolist()
    read = [(alphabet()[int(index)], score) for index, score in letters]
    text = " ".join("".join(one for one, _ in read).split())
    scores = tuple(score for one, score in read if not one.isspace())
    return Recognition(
        quad, text, scores, rival_score, unread, (bottom - top) * sides(quad)[1] / HEIGHT
    )


def _read(crop: Pixels) -> Answer:
    """Return pairs: rival score and unread share, ink top and bottom, then each class and score."""
    ink, letters = _ink_by_column(crop), alphabet()
    read: list[tuple[int, float, float]] = []
    rival_score = 0.0
    for start, end in _parts(ink):
        probabilities = _probabilities(crop[:, start:end])
        best = probabilities.argmax(1)
        part = [(index, score, start + x) for index, score, x in _decode(probabilities, best)]
        rival_score = max(rival_score, _rival_score(probabilities, best))
        if read and part and letters[read[-1][0]].isascii() and letters[part[0][0]].isascii():
            read.append((len(letters) - 1, 1.0, start))
        read += part
    unread = _unread(ink, [x for index, _, x in read if not letters[index].isspace()])
    return np.array(
        [(rival_score, unread), _inked_rows(crop), *(letter[:2] for letter in read)], np.float32
    )


def rectify(pixels: Pixels, quad: Quad, height: int = HEIGHT) -> Pixels:
    """Return the quad's pixels, horizontal and `height` high."""
    length, thickness = sides(quad)
    width = max(round(length * height / max(thickness, 1)), _STEP)
    # Warping skips pixels when it shrinks, so large text is warped large and then averaged.
    factor = max(round(thickness / height), 1)
    size = (width * factor, height * factor)
    warp = cv2.getAffineTransform(corners(Box(0, 0, *size))[:3] - 0.5, quad[:3] - 0.5)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(pixels, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(crop, (width, height), interpolation=cv2.INTER_AREA))


@functools.cache
def alphabet() -> list[str]:
    listed = recogniser().get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.rstrip("\n").split("\n"), " "]


def as_batch(crop: Pixels) -> NDArray[np.float32]:
    """Return the recogniser's input for a rectified line."""
    width = max(math.ceil(crop.shape[1] / _STEP + 1) * _STEP, _NARROWEST)
    batch = np.zeros((1, 3, HEIGHT, width), np.float32)
    batch[0, :, :, : crop.shape[1]] = crop.transpose(2, 0, 1)[::-1] / np.float32(127.5) - 1
    return batch


def _probabilities(crop: Pixels) -> NDArray[np.float32]:
    return np.asarray(recogniser().run(None, {"x": as_batch(crop)})[0][0])


def _decode(
    probabilities: NDArray[np.float32], best: NDArray[np.intp]
) -> list[tuple[int, float, float]]:
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    scores = np.maximum.reduceat(probabilities[np.arange(len(best)), best], starts)
    return [
        (int(best[step]), float(score), (step + 0.5) * _STEP)
        for step, score in zip(starts.tolist(), scores, strict=True)
        if best[step]
    ]


def _rival_score(probabilities: NDArray[np.float32], best: NDArray[np.intp]) -> float:
    """Return the highest probability of a character or space that was not written."""
    rival_score = 0.0
    for step in np.flatnonzero(probabilities[np.arange(len(best)), best] < 0.99):
        rivals = probabilities[step].copy()
        # Wavering over where a character starts changes nothing; a space must earn its place.
        rivals[best[max(step - 1, 0) : step + 2]] = 0
        lone_space = (
            best[step] == len(rivals) - 1 and (best[step - 1 : step + 2] == best[step]).sum() < 2
        )
        rivals[0] = probabilities[step, 0] if lone_space else 0
        rival_score = max(rival_score, float(rivals.max()))
    return rival_score


def _ink_by_column(crop: Pixels) -> NDArray[np.float64]:
    """Return the horizontal contrast in the middle of the line, which underlines do not have."""
    grey = cv2.cvtColor(crop[HEIGHT // 4 : -HEIGHT // 4], cv2.COLOR_RGB2GRAY).astype(float)
    return np.asarray(np.abs(np.diff(grey, axis=1, append=grey[:, -1:])).mean(0))


def _inked_rows(crop: Pixels) -> tuple[int, int]:
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.int16)
    contrast = np.abs(np.diff(grey)).mean(1)
    rows = np.flatnonzero(contrast >= 0.25 * contrast.max())
    return int(rows[0]), int(rows[-1]) + 1


def _parts(ink: NDArray[np.float64]) -> list[tuple[int, int]]:
    """Split a very long line at spaces, since the model drops characters from it."""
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
