"""Draws the lines that calibrate the recogniser, as screens, scans and photos show them."""

import functools
import io
import random
import string
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from foveal.imaging.arrays import Pixels
from foveal.ocr.line import corners
from foveal.ocr.recognition import rectify
from foveal.schema.base import Box

_FONTS = Path("/usr/share/fonts")
_LATIN, _WIDE = ("DejaVuS*", "Liberation*", "Inter-*"), ("Noto*CJK*",)


def draw_line(rng: random.Random) -> Pixels:
    """Return a line at the recogniser's height."""
    is_wide, size = rng.random() < 0.3, round(7 * 5 ** rng.random())
    font = ImageFont.truetype(rng.choice(_fonts(_WIDE if is_wide else _LATIN)), size)
    text = _text(rng, is_wide)
    margin = size * rng.uniform(0.15, 0.5)
    width, height = round(font.getlength(text) + 2 * margin), round(size + 2 * margin)
    paper, ink = _colour(rng, 190, 255), _colour(rng, 0, 130)
    if rng.random() < 0.3:
        paper, ink = _colour(rng, 0, 90), _colour(rng, 150, 255)
    image = Image.new("RGB", (width, height), paper)
    ImageDraw.Draw(image).text((margin, height / 2), text, ink, font, "lm")
    return rectify(_degraded(rng, image, size), corners(Box(0, 0, width, height)))


@functools.cache
def _fonts(patterns: tuple[str, ...]) -> list[Path]:
    if found := sorted(path for pattern in patterns for path in _FONTS.rglob(pattern)):
        return found
    raise SystemExit(f"No font in {_FONTS} matches {patterns}. training/README.md names them.")


def _text(rng: random.Random, is_wide: bool) -> str:
    length = round(30 ** rng.random())
    if is_wide:
        # GB 2312 has kana in rows 4 and 5, and the commonest ideographs in rows 16 to 54.
        rows = rng.choices([4, 5, *range(16, 55)], k=length // 2 + 1)
        return b"".join(bytes([160 + row, 160 + rng.randint(1, 83)]) for row in rows).decode("gbk")
    if rng.random() < 0.4:
        characters = string.digits * 4 + rng.choice([" .,:/-%", string.printable[:95]])
        return "".join(rng.choices(characters, k=length))
    prose = " ".join(topics[rng.choice(sorted(topics))].split())
    start = rng.randrange(len(prose))
    return rng.choice([str, str, str.title, str.upper])(prose[start : start + length])


def _colour(rng: random.Random, least: int, most: int) -> tuple[int, ...]:
    level, spread = rng.randint(least, most), rng.choice([0, 0, 10, 70])
    return tuple(min(max(level + rng.randint(-spread, spread), 0), 255) for _ in range(3))


def _degraded(rng: random.Random, image: Image.Image, size: int) -> Pixels:
    if rng.random() < 0.3:
        image = image.filter(ImageFilter.GaussianBlur(size * rng.uniform(0.02, 0.06)))
    if rng.random() < 0.25:
        noise = np.random.default_rng(rng.getrandbits(32)).normal(0, 10, (*image.size[::-1], 1))
        image = Image.fromarray((np.asarray(image) + noise).clip(0, 255).astype(np.uint8))
    if rng.random() < 0.3:
        image.save(file := io.BytesIO(), "JPEG", quality=rng.randint(40, 90))
        image = Image.open(file)
    return np.asarray(image)
