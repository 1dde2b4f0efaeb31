"""A small grey canvas to draw a line's end on. Lengths are as in a diagram's crop."""

import random
import string
from collections.abc import Sequence

import cv2
import numpy as np

SIZE = 120, 88
_ZOOM, _SHIFT = 2, 3
_FONTS = cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX

Point = complex
"""Complex numbers make turning and moving short."""


class Pen:
    """Draws at twice the size, with one ink and one line width."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        is_light = rng.random() < 0.7
        self.paper = rng.randint(205, 255) if is_light else rng.randint(0, 70)
        contrast = rng.uniform(30, 90) if rng.random() < 0.2 else rng.uniform(90, 255)
        self.ink = int(np.clip(self.paper + contrast * (-1 if is_light else 1), 0, 255))
        self.width = rng.choice([1, 1, 1.5, 1.5, 1.5, 2, 2, 2.5, 3, 4, 5])
        self.wobble = rng.uniform(0.4, 1.4) if rng.random() < 0.14 else 0
        self.canvas = np.full((SIZE[1] * _ZOOM, SIZE[0] * _ZOOM), self.paper, np.uint8)

    def line(self, points: Sequence[Point], ink: int | None = None, width: float = 0) -> None:
        """A hand-drawn line is drawn twice, a little apart."""
        level = self.ink if ink is None else ink
        thickness = max(round((width or self.width) * _ZOOM) - 1, 1)
        for _ in range(2 if self.wobble else 1):
            shaken = [one + self.scatter(self.wobble) for one in points] if self.wobble else points
            cv2.polylines(
                self.canvas, [_fixed(shaken)], False, level, thickness, cv2.LINE_AA, _SHIFT
            )

    def shape(self, points: Sequence[Point], fill: int, outlined: bool = True) -> None:
        cv2.fillPoly(self.canvas, [_fixed(points)], fill, cv2.LINE_AA, _SHIFT)
        if outlined:
            self.line([*points, points[0]])

    def write(self, at: Point, most: int = 6) -> None:
        rng = self.rng
        letters = rng.choice([string.ascii_lowercase, string.ascii_letters, "01*.n"])
        text = "".join(rng.choices(letters, k=rng.randint(1, most)))
        origin = round(at.real * _ZOOM), round(at.imag * _ZOOM)
        ink = rng.choice([self.ink, 0 if self.paper > 128 else 255])
        size, weight = rng.uniform(0.9, 1.5), rng.randint(2, 3)
        cv2.putText(self.canvas, text, origin, rng.choice(_FONTS), size, ink, weight, cv2.LINE_AA)

    def scatter(self, spread: float) -> Point:
        return complex(self.rng.gauss(0, spread), self.rng.gauss(0, spread))

    def tint(self) -> int:
        """Return a fill: the paper's, one near it, or any."""
        near = int(np.clip(self.paper + self.rng.gauss(0, 25), 0, 255))
        return self.rng.choice([self.paper, near, near, self.rng.randint(0, 255)])

    def photograph(self) -> np.ndarray:
        """Return the drawing as a screenshot of some density shows it, scaled to the crop."""
        rng = self.rng
        density = rng.choice([1, 1, rng.uniform(0.7, 1), rng.uniform(0.45, 0.8)])
        image = cv2.resize(self.canvas, SIZE, interpolation=cv2.INTER_AREA)
        image = cv2.resize(image, None, fx=density, fy=density, interpolation=cv2.INTER_AREA)
        if rng.random() < 0.25:
            quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(50, 92)]
            image = cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_GRAYSCALE)
        return cv2.resize(image, SIZE, interpolation=cv2.INTER_CUBIC)


def circle(centre: Point, radius: float, corners: int = 14) -> list[Point]:
    return [centre + radius * 1j ** (4 * step / corners) for step in range(corners)]


def _fixed(points: Sequence[Point]) -> np.ndarray:
    pairs = np.array(points, np.complex128).view(np.float64).reshape(-1, 2)
    return (pairs * (_ZOOM << _SHIFT)).astype(np.int32)
