"""Chooses what the model is shown: icons in many designs, and things that are no icon."""

import functools
import random
import string
from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from corpus import npm
from foveal.imaging.arrays import Pixels
from foveal.page.icon_names.glyph_input import glyph_input
from foveal.page.icon_names.vocabulary import NO_ICON, OTHER
from training.icon_model.look_alikes import look_alikes
from training.icon_model.meanings import CLASSES, MEANINGS
from training.icon_model.screens import on_a_screen
from training.icon_model.sets import POPULAR, SIDE, SYSTEM, Icon

_FONTS = {"inter": "5.3.1", "roboto": "5.3.0", "source-serif-4": "5.3.1", "cousine": "5.3.0"}
_OTHER_SHARE, _NO_ICON_SHARE, _AVATAR_SHARE = 0.09, 0.04, 0.003
_COMMON_WEIGHT, _POPULAR_WEIGHT = 3, 3
# Alone, these are the same shapes as some icon.
_LIKE_ICONS = set("xXoO0vVBIUTHAilf")
_INDEX = {name: index for index, name in enumerate(CLASSES)}


class Sampler:
    """Draws the model's inputs with their classes."""

    def __init__(self, icons: Sequence[Icon]) -> None:
        self.named = [icon for icon in icons if icon.meaning != OTHER]
        others = [icon for icon in icons if icon.meaning == OTHER]
        # One that looks like a named icon is that icon, under a name that is not listed.
        twins = look_alikes(others, self.named)
        self.others = [icon for icon, twin in zip(others, twins, strict=True) if twin is None]
        # Within a meaning each set counts alike, however many styles it has.
        styles = Counter((icon.meaning, icon.icon_set) for icon in self.named)
        votes = {key: _votes(key[1]) for key in styles}
        totals: Counter[str] = Counter()
        for (meaning, _), vote in votes.items():
            totals[meaning] += vote
        weights = [
            votes[key] / styles[key] / totals[key[0]] ** 0.5 * _commonness(key[0])
            for key in ((icon.meaning, icon.icon_set) for icon in self.named)
        ]
        self.cumulative = np.cumsum(weights).tolist()

    def draw(self, rng: random.Random) -> tuple[Pixels, int]:
        kind = rng.random()
        if kind < _NO_ICON_SHARE:
            meaning, pixels = NO_ICON, _no_icon(rng)
        elif kind < _NO_ICON_SHARE + _AVATAR_SHARE:
            meaning, pixels = "avatar", _initials(rng)
        else:
            is_other = kind > 1 - _OTHER_SHARE
            named = rng.choices(self.named, cum_weights=self.cumulative)
            icon = rng.choice(self.others) if is_other else named[0]
            meaning, pixels = icon.meaning, _redesigned(rng, icon)
        picture, box, meaning = on_a_screen(rng, pixels, meaning)
        return glyph_input(picture, box), _INDEX[meaning]


def _votes(icon_set: str) -> int:
    return (
        5 * _POPULAR_WEIGHT if icon_set == SYSTEM else _POPULAR_WEIGHT if icon_set in POPULAR else 1
    )


def _commonness(meaning: str) -> int:
    return _COMMON_WEIGHT if MEANINGS[meaning].is_common else 1


def _redesigned(rng: random.Random, icon: Icon) -> Pixels:
    """Return the icon as another designer might draw it: mirrored, stretched, lighter or bolder."""
    pixels = icon.pixels
    if (icon.meaning == OTHER or MEANINGS[icon.meaning].kind == "things") and rng.random() < 0.2:
        pixels = cv2.flip(pixels, 1)
    if pixels.ndim == 2 and (weight := rng.random()) < 0.4:
        kernel = np.ones((2, 2) if rng.random() < 0.5 else (3, 3), np.uint8)
        changed = (cv2.erode if weight < 0.27 else cv2.dilate)(pixels, kernel)
        pixels = changed if cv2.mean(changed)[0] > 0.45 * cv2.mean(pixels)[0] else pixels
    if rng.random() < 0.6:
        # A coarse random warp moves the parts against each other.
        nodes = _nodes() + np.float32([rng.gauss(0, 0.9) for _ in range(32)]).reshape(4, 4, 2)
        places = cv2.resize(nodes, (SIDE * 4 // 3 + 1,) * 2)[11 : 11 + SIDE, 11 : 11 + SIDE]
        pixels = cv2.remap(pixels, np.ascontiguousarray(places), None, cv2.INTER_LINEAR)
    return pixels


@functools.cache
def _nodes() -> np.ndarray:
    steps = np.linspace(0, SIDE - 1, 4, dtype=np.float32)
    return np.dstack(np.meshgrid(steps, steps))


@functools.cache
def _fonts(size: int) -> list[ImageFont.FreeTypeFont]:
    folders = npm.install({f"@fontsource/{name}": version for name, version in _FONTS.items()})
    return [
        ImageFont.truetype(folder / "files" / f"{name}-latin-{weight}-normal.woff", size)
        for name, folder in zip(_FONTS, folders.values(), strict=True)
        for weight in (400, 700)
    ]


def _lettering(rng: random.Random, text: str, size: int) -> Pixels:
    sheet = Image.new("L", (SIDE, SIDE))
    ImageDraw.Draw(sheet).text((SIDE / 2, SIDE / 2), text, 255, rng.choice(_fonts(size)), "mm")
    return np.asarray(sheet)


def _initials(rng: random.Random) -> Pixels:
    disc = cv2.circle(np.zeros((SIDE, SIDE), np.uint8), (32, 32), 29, (255,), -1, cv2.LINE_AA)
    letters = "".join(rng.choices("ABCDEFGHJKLMNPRSTW", k=rng.randint(1, 2)))
    return cv2.subtract(disc, _lettering(rng, letters, rng.choice((22, 28))))


def _no_icon(rng: random.Random) -> Pixels:
    """Return a letter, a short word, a patch of a photo, or a corner of something larger."""
    kind, symbols = rng.random(), string.ascii_letters + string.digits * 2
    if kind < 0.35:
        return _lettering(rng, rng.choice(sorted(set(symbols) - _LIKE_ICONS)), 56)
    if kind < 0.7:
        count = rng.randint(2, 4)
        return _lettering(rng, "".join(rng.choices(symbols, k=count)), 90 // count)
    noise = np.random.default_rng(rng.getrandbits(32))
    if kind < 0.85:
        blotches = noise.integers(0, 256, (rng.randint(3, 9),) * 2, np.uint8)
        return cv2.resize(blotches, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    corners = noise.integers(-20, SIDE + 20, (rng.randint(4, 7), 2), np.int32)
    sheet = np.zeros((SIDE, SIDE), np.uint8)
    return cv2.polylines(sheet, [corners], False, (255,), rng.randint(2, 5), cv2.LINE_AA)
