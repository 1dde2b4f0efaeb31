"""Saves a screenshot the ways that people pass them on: as it is, as JPEG, or rescaled."""

import io
from dataclasses import dataclass

from PIL import Image

from corpus.dice import Dice
from corpus.scene import Scene

_FILTERS = (Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS)


@dataclass(frozen=True)
class Encoded:
    data: bytes
    suffix: str
    size: tuple[int, int]


def resize_factor(scene: Scene, dice: Dice) -> float:
    """Rescaling leaves at least 0.8 image pixels to a CSS pixel, so that text stays legible."""
    if scene.encoding != "rescaled":
        return 1
    if scene.scale == 1 and dice.chance(0.4):
        return round(dice.uniform(1.1, 1.5), 2)
    return round(dice.uniform(max(0.4, 0.8 / scene.scale), 0.92), 2)


def encode(png: bytes, scene: Scene, resize: float, dice: Dice) -> Encoded:
    image: Image.Image = Image.open(io.BytesIO(png))
    if scene.encoding == "png":
        return Encoded(png, ".png", image.size)
    image, saved = image.convert("RGB"), io.BytesIO()
    if scene.encoding == "jpeg":
        image.save(saved, "JPEG", quality=dice.integer(55, 92), subsampling=dice.choice((0, 2, 2)))
        return Encoded(saved.getvalue(), ".jpg", image.size)
    size = round(image.width * resize), round(image.height * resize)
    image.resize(size, dice.choice(_FILTERS)).save(saved, "PNG", compress_level=3)
    return Encoded(saved.getvalue(), ".png", size)
