"""A picture to draw widgets on, which records what was drawn where."""

import colorsys
import functools
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from foveal.extract.controls.model_input import Kind
from foveal.geometry import moved, sized
from foveal.imaging.arrays import Pixels
from foveal.imaging.colour import Colour, as_colour
from foveal.schema.base import Box
from training.line_model.phrases import make_text
from training.line_model.typesetting import pick_faces

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
_FINE = 4  # Strokes are drawn this much larger, and reduced.


@dataclass(frozen=True)
class Truth:
    """An element. Where `kind` is None, it could be several things, and is not trained on."""

    box: Box
    kind: Kind | None
    checked: bool | None = None
    disabled: bool | None = None


def mix(one: Colour, other: Colour, share: float) -> Colour:
    return as_colour(a + (b - a) * share for a, b in zip(one, other, strict=True))


def vivid(rng: random.Random) -> Colour:
    """Return a saturated colour, which is blue as often as accents are."""
    hue = rng.uniform(0.54, 0.66) if rng.random() < 0.35 else rng.random()
    channels = colorsys.hsv_to_rgb(hue, rng.uniform(0.5, 1), rng.uniform(0.55, 1))
    return as_colour(255 * channel for channel in channels)


def brightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def ink_on(colour: Colour) -> Colour:
    return (20, 20, 24) if brightness(colour) > 165 else WHITE


@functools.lru_cache(256)
def _font(face: Path, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face, size, layout_engine=ImageFont.Layout.BASIC)


class Sheet:
    """One block of a screen, in one theme. Lengths are in pixels."""

    def __init__(self, rng: random.Random, size: tuple[int, int], em: float, paper: Colour) -> None:
        self.rng, self.em, self.paper, (self.width, self.height) = rng, em, paper, size
        self.pixels = np.full((self.height, self.width, 3), paper, np.float32)
        self.truths: list[Truth] = []
        self.lines: list[tuple[str, Box]] = []
        self.is_dark = brightness(paper) <= 165
        self.ink = mix(ink_on(paper), paper, rng.uniform(0, 0.3))
        self.accent = vivid(rng)
        while abs(brightness(self.accent) - brightness(paper)) < 30:
            self.accent = vivid(rng)
        self.hair = max(round(em / rng.uniform(12, 18)), 1)
        self.language = rng.choices(("en", "zh", "ru"), (16, 3, 1))[0]
        self.face, self.bold = pick_faces(
            rng, {"zh": "中", "ru": "ж"}.get(self.language, "a"), False
        )

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def ems(self, low: float, high: float) -> int:
        """Return a random length between two sizes in em."""
        return round(self.rng.uniform(low, high) * self.em)

    def tint(self, low: float, high: float) -> Colour:
        """Return a colour between two shares of the way from the paper to the ink."""
        return mix(self.paper, self.ink, self.rng.uniform(low, high))

    def words(self, low: int, high: int) -> str:
        length = self.rng.randint(low, high)
        length = max(length // 2, 2) if self.language == "zh" else length
        return make_text(self.rng, self.language, length)[: length + 3].strip() or "OK"

    def label(
        self,
        box: Box,
        kind: Kind | None,
        checked: bool | None = None,
        disabled: bool | None = None,
    ) -> None:
        is_whole = min(box) >= 0 and box.x2 <= self.width and box.y2 <= self.height
        self.truths.append(Truth(box, kind if is_whole else None, checked, disabled))

    def paint(self, x: float, y: float, coverage: NDArray, colour: Colour | NDArray) -> None:
        """Blend a colour, or a picture, through a mask of shares with its corner at (x, y)."""
        x, y = round(x), round(y)
        target = self.pixels[max(y, 0) : max(y + len(coverage), 0)]
        target = target[:, max(x, 0) : max(x + coverage.shape[1], 0)]
        top, left = max(-y, 0), max(-x, 0)
        part = slice(top, top + len(target)), slice(left, left + target.shape[1])
        source = np.asarray(colour, np.float32)
        target += ((source[part] if source.ndim > 1 else source) - target) * coverage[part][
            ..., None
        ]

    def shape(
        self,
        box: Box,
        radius: float = 0,
        fill: Colour | NDArray | None = None,
        border: Colour | None = None,
        weight: float = 0,
        shadow: float = 0,
        shading: float = 0,
    ) -> None:
        """Draw a rounded rectangle. `shading` darkens its foot by that many levels."""
        x1, y1, x2, y2 = (round(side) for side in box)
        width, height = max(x2 - x1, 1), max(y2 - y1, 1)
        radius, margin = min(radius, width / 2, height / 2), 4 * self.hair if shadow else 0
        xs, ys = (
            np.abs(np.arange(-margin, side + margin, dtype=np.float32) + (1 - side) / 2)
            - (side / 2 - radius)
            for side in (width, height)
        )
        ys = ys[:, None]
        outside = np.sqrt(xs.clip(0) ** 2 + ys.clip(0) ** 2)
        depth = radius - outside - np.minimum(np.maximum(xs, ys), 0)
        inside = (depth + 0.5).clip(0, 1)
        x1, y1 = x1 - margin, y1 - margin
        if shadow:
            blurred = cv2.GaussianBlur(inside, (0, 0), 1.3 * self.hair)
            self.paint(x1, y1 + self.hair, shadow * blurred, BLACK)
        if fill is not None:
            self.paint(x1, y1, inside, fill)
        if shading:
            ramp = np.linspace(0, abs(shading) / 255, len(inside))[:: 1 if shading > 0 else -1]
            self.paint(x1, y1, inside * ramp[:, None], BLACK)
        if border:
            self.paint(x1, y1, inside - (depth + 0.5 - (weight or self.hair)).clip(0, 1), border)

    def stroke(
        self, box: Box, points: Sequence[tuple[float, float]], colour: Colour, weight: float = 0
    ) -> None:
        """Draw a line through points given as shares of the box. With no weight, fill them."""
        margin = int(weight) + 2
        width, height = (round(side) + 2 * margin for side in (box.width, box.height))
        mask = np.zeros((height * _FINE, width * _FINE), np.uint8)
        path = ((np.multiply(points, (box.width, box.height)) + margin) * _FINE).astype(np.int32)
        if weight:
            cv2.polylines(mask, [path], False, (255,), max(round(weight * _FINE) - 1, 1))
        else:
            cv2.fillPoly(mask, [path], (255,))
        small = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)
        self.paint(box.x1 - margin, box.y1 - margin, small / np.float32(255), colour)

    def text_width(self, text: str, scale: float = 1) -> float:
        return _font(self.face, round(self.em * scale)).getlength(text)

    def text(
        self, x: float, y: float, text: str, colour: Colour | None = None, scale: float = 1
    ) -> float:
        """Write text that starts at x and is centred on y. Return where it ends."""
        size = round(self.em * scale)
        font = _font(self.face, size)
        mask = Image.new("L", (round(font.getlength(text)) + 4, 2 * size))
        ImageDraw.Draw(mask).text((2, round(1.36 * size)), text, 255, font, anchor="ls")
        self.paint(x - 2, y - size, np.asarray(mask) / np.float32(255), colour or self.ink)
        self.lines.append((text, Box(x - 1, y - 0.6 * size, x + mask.width - 3, y + 0.65 * size)))
        return x + mask.width - 4

    def centred(self, box: Box, text: str, colour: Colour | None = None, scale: float = 1) -> None:
        x, y = box.centre
        self.text(x - self.text_width(text, scale) / 2, y, text, colour, scale)

    def stamp(self, box: Box, icon: Pixels, colour: Colour | None) -> Box:
        """Draw an RGBA picture in one colour, or in its own. Return the box of its ink."""
        small = cv2.resize(
            icon, (round(box.width), round(box.height)), interpolation=cv2.INTER_AREA
        )
        alpha = small[..., 3]
        self.paint(box.x1, box.y1, alpha / np.float32(255), colour or small[..., :3])
        ink = sized(*cv2.boundingRect((alpha > 0.25 * alpha.max()).view(np.uint8)))
        return moved(ink, round(box.x1), round(box.y1))
