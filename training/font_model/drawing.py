"""Draws a few lines in one style, and passes them on as a screenshot would be."""

import io
import math
import random
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from foveal.geometry import scaled
from foveal.imaging.arrays import Pixels
from foveal.imaging.colour import Colour, as_colour
from foveal.schema.base import Box
from training.font_model.fonts import Face, pick_face
from training.glyphs import Rasteriser
from training.line_model.phrases import LANGUAGES, make_text
from training.line_model.typesetting import typeset

_ROWS, _WIDTH = 7, 14
"""The width is in ems."""
_SIZES = (10, 11, 12, 12, 12, 13, 13, 14, 14, 14, 15, 16, 16, 17, 18, 20, 21, 24, 26, 28, 32, 42)
_LENGTHS = (1, 2, 3, 5, 8, 12, 16, 16)
_SCRIPTS = {"en": 86, "latin": 3, "cyrillic": 3, "cjk": 8}
_FILTERS = Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS


@dataclass(frozen=True)
class Block:
    pixels: Pixels
    face: Face
    size: float
    fill: Colour
    colour: Colour
    lines: list[tuple[str, Box]]
    """Each with its box: one em high, from 0.8 em above the baseline."""


def draw_block(rng: random.Random) -> Block:
    script = rng.choices(list(_SCRIPTS), list(_SCRIPTS.values()))[0]
    face, size = pick_face(rng, script == "cjk"), rng.choice(_SIZES) + rng.choice((0, 0, 0.5))
    pen = Rasteriser.pick(rng, size)
    pen.stretch = rng.uniform(0.95, 1.05) if pen.stretch != 1 else 1
    pen.oversample = 1 if size > 22 else pen.oversample
    ink = np.zeros(
        (round(2 * size * _ROWS + size), round(size * (_WIDTH + 3)) * pen.oversample), "B"
    )
    lines = []
    for row in range(_ROWS):
        length = max(rng.choice(_LENGTHS) // (1 + (script == "cjk")), 1)
        text = make_text(rng, rng.choice(LANGUAGES[script]), length)
        lines.append(_write(rng, pen, ink, face, text, round(2 * size * (row + 0.9))))
    fill, colour = _colours(rng)
    cover = _coverage(rng, ink, pen.oversample)
    painted = np.float32(fill) + cover * (np.float32(colour) - np.float32(fill))
    pixels, factor = _passed_on(rng, Image.fromarray(painted.round().astype(np.uint8)), size)
    shown = [(text, scaled(box, factor)) for text, box in lines if text]
    return Block(pixels, face, size * factor, fill, colour, shown)


def _write(
    rng: random.Random, pen: Rasteriser, ink: Pixels, face: Face, text: str, baseline: int
) -> tuple[str, Box]:
    size, written = pen.size, ""
    left = x = size + rng.random()
    tracking = rng.choice((0, 0, 0, rng.uniform(-0.025, 0.04))) * (face.family != "mono")
    whole_advances = pen.positions == 1 and rng.random() < 0.7
    for glyph in typeset(face.path, text, {"calt": False, "tnum": rng.random() < 0.1}):
        if x > size * _WIDTH:
            break
        pen.draw(ink, glyph.face, glyph.index, x + glyph.offset * size, baseline)
        advance = (glyph.advance * pen.stretch + tracking) * size
        x += round(advance) if whole_advances else advance
        written += glyph.text
    if rng.random() < 0.04:
        y, across = baseline + max(round(0.1 * size), 1), pen.oversample
        ink[y : y + max(round(size / 14), 1), round(left) * across : round(x) * across] = 255
    return written.strip(), Box(left, baseline - 0.8 * size, x, baseline + 0.2 * size)


def _coverage(rng: random.Random, ink: Pixels, oversample: int) -> np.ndarray:
    """Return each channel's share of ink, with one system's antialiasing."""
    if rng.random() < 0.1:  # macOS thickens every stem by a fraction of a pixel.
        wider, share = cv2.dilate(ink, np.ones((2, 1 + oversample), "B")), rng.uniform(0.1, 0.3)
        ink = cv2.addWeighted(ink, 1 - share, wider, share, 0)
    if oversample == 3:
        ink = cv2.blur(ink, (3, 1))
        ink = cv2.GaussianBlur(ink, (3, 1), 0) if rng.random() < 0.6 else ink
    levels = np.linspace(0, 1, 256, dtype=np.float32) ** math.exp(rng.gauss(-0.05, 0.13))
    return cv2.LUT(ink, levels).reshape(len(ink), -1, oversample)


def _colours(rng: random.Random) -> tuple[Colour, Colour]:
    """Return a fill and a text colour, as often strong, muted or bright as on real screens."""

    def grey(level: float) -> Colour:
        tint = rng.choice((0, 3, 7))
        return as_colour(np.clip([level + rng.gauss(0, tint) for _ in range(3)], 0, 255))

    def any_colour() -> Colour:
        return as_colour(rng.randrange(256) for _ in range(3))

    while True:
        kind, is_dark = rng.random(), rng.random() < 0.45
        fill = grey(rng.uniform(0, 55) if is_dark else min(rng.uniform(228, 280), 255))
        depth = max(rng.uniform(-15, 65), 0) if kind < 0.55 else rng.uniform(50, 190)
        colour = any_colour() if kind > 0.78 else grey(255 - depth if is_dark else depth)
        if rng.random() < 0.1:
            fill, colour = any_colour(), rng.choice(((255, 255, 255), colour))
        if abs(np.subtract(colour, fill) @ (0.3, 0.59, 0.11)) > 40:
            return fill, colour


def _passed_on(rng: random.Random, image: Image.Image, size: float) -> tuple[Pixels, float]:
    """Return the pixels as they are, as a JPEG or rescaled, with the factor of the rescaling."""
    kind, factor = rng.random(), 1.0
    if kind < 0.33:
        factor = (
            rng.uniform(1.1, 1.5)
            if size < 18 and kind < 0.1
            else rng.uniform(min(max(0.4, 9.5 / size), 0.9), 0.95)
        )
        width, height = int(image.width * factor), int(image.height * factor)
        area = 0, 0, width / factor, height / factor
        image = image.resize((width, height), rng.choice(_FILTERS), area)
    if 0.3 < kind < 0.62:
        saved = io.BytesIO()
        image.save(saved, "JPEG", quality=rng.randint(55, 92), subsampling=rng.choice((0, 2, 2)))
        image = Image.open(saved)
    return np.asarray(image), factor
