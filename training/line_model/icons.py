"""Icons to set among text: from real icon sets, and drawn checkboxes, radios and avatars."""

import functools
import random
import string
from pathlib import Path

import cv2
import freetype
import numpy as np
from numpy.typing import NDArray

from training.glyphs import Rasteriser, glyph_index
from training.line_model.assets import ASSETS, ICON_SIZE

HELD_OUT = ("carbon", "ion")
Mask = NDArray[np.uint8]


@functools.cache
def _stacks(group: str, held_out: bool) -> list[Mask]:
    paths = [path for path in sorted(ASSETS.glob("icons/*")) if (path.stem in HELD_OUT) == held_out]
    return [stack for path in paths if len(stack := np.load(path)[group]) > 10]


def make_icon(rng: random.Random, font_size: float, face: Path, held_out: bool) -> Mask:
    """Return the coverage of a random icon that suits the font size, cropped to its width."""
    if rng.random() < 0.14:
        mask, scale = _draw_control(rng, face), rng.uniform(0.9, 1.35)
    elif rng.random() < 0.06:
        mask, scale = _draw_arrowhead(rng), rng.uniform(0.9, 1.6)
    elif rng.random() < 0.05:
        mask, scale = np.zeros((ICON_SIZE, ICON_SIZE), np.uint8), rng.uniform(0.55, 0.9)
        _draw_shape(mask, rng.random() < 0.6, 2, 255, -1)
    else:
        stack = rng.choice(_stacks(rng.choice(("common", "rare")), held_out))
        mask, scale = stack[rng.randrange(len(stack))], rng.uniform(0.85, 1.5)
    side = round(font_size * scale)
    mask = cv2.resize(mask, (side, side), interpolation=cv2.INTER_AREA)
    x, _, width, _ = cv2.boundingRect(mask)
    return mask[:, x : x + max(width, 1)]


def _draw_control(rng: random.Random, face: Path) -> Mask:
    mask = np.zeros((ICON_SIZE, ICON_SIZE), np.uint8)
    is_round, is_filled = rng.random() < 0.5, rng.random() < 0.45
    _draw_shape(mask, is_round, 3, 255, -1 if is_filled else rng.randint(2, 5))
    content, level = rng.random(), 0 if is_filled else 255
    if content < 0.25:
        tick = np.array([(13, 25), (21, 33), (35, 15)])
        cv2.polylines(mask, [tick], False, (level,), rng.randint(3, 6), cv2.LINE_AA)
    elif content < 0.4:
        _draw_shape(mask, is_round, rng.randint(11, 16), level, -1)
    elif content < 0.55 and is_filled:
        initial = np.zeros_like(mask)
        pen = Rasteriser(26, freetype.FT_LOAD_NO_HINTING, 1, 1, 1)
        pen.draw(initial, face, glyph_index(face, rng.choice(string.ascii_uppercase)), 15, 33)
        mask = cv2.subtract(mask, initial)
    elif content < 0.85 and is_filled:
        blotches = np.random.default_rng(rng.getrandbits(32)).integers(40, 256, (5, 5), np.uint8)
        photo = cv2.resize(blotches, mask.shape, interpolation=cv2.INTER_CUBIC)
        mask = cv2.multiply(mask, photo, scale=1 / 255)
    return mask


def _draw_arrowhead(rng: random.Random) -> Mask:
    """Return the end of a diagram's edge, pointing any way."""
    mask = np.zeros((ICON_SIZE, ICON_SIZE), np.uint8)
    half, length, weight = rng.randint(8, 17), rng.randint(18, 36), rng.randint(2, 4)
    head = np.array([(24 - half, 6 + length), (24, 6), (24 + half, 6 + length)])
    cv2.polylines(mask, [head], rng.random() < 0.5, (255,), weight, cv2.LINE_AA)
    if rng.random() < 0.5:
        cv2.fillPoly(mask, [head], (255,), cv2.LINE_AA)
    cv2.line(mask, (24, rng.choice((6, 6 + length))), (24, ICON_SIZE), (255,), weight)
    if rng.random() < 0.3:
        cv2.line(mask, (0, 5), (ICON_SIZE, 5), (255,), weight)
    degrees = rng.choice((0, 90, 180, 270, rng.uniform(0, 360)))
    return cv2.warpAffine(mask, cv2.getRotationMatrix2D((24, 24), degrees, 1), mask.shape)


def _draw_shape(mask: Mask, is_round: bool, inset: int, level: int, thickness: int) -> None:
    middle, far = ICON_SIZE // 2, ICON_SIZE - inset
    if is_round:
        cv2.circle(mask, (middle, middle), middle - inset, (level,), thickness, cv2.LINE_AA)
    else:
        cv2.rectangle(mask, (inset, inset), (far, far), (level,), thickness, cv2.LINE_AA)
