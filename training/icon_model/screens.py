"""Puts an icon on a screen: at any size, in any colours, on a disc or button, blurred, in JPEG."""

import random
import string

import cv2
import numpy as np

from foveal.geometry import grown, moved
from foveal.imaging.arrays import Pixels
from foveal.schema.base import Box
from training.icon_model.sets import SIDE

_IN_A_DISC = {"check": "check circle", "close": "close circle"}
_NEVER_FRAMED = {"dot", "circle", "square", "record", "spinner", "avatar", "checkbox", "toggle"}
Colour = np.ndarray


def on_a_screen(rng: random.Random, pixels: Pixels, meaning: str) -> tuple[Pixels, Box, str]:
    """Return a patch of a screen that shows the icon, a detector's box of it, and its meaning."""
    side = round(11 * (64 / 11) ** rng.random() ** 1.5)
    is_framed = meaning not in _NEVER_FRAMED and rng.random() < 0.14
    side = max(side, 14) if is_framed else side
    size = 2 * side + 8
    paper = _colour(rng)
    picture = cv2.merge([np.full((size, size), level, np.uint8) for level in paper])
    frame, ink = None, None
    if is_framed:
        fill, is_round = _colour(rng, paper, rng.choice((12, 70))), rng.random() < 0.65
        is_round |= meaning in _IN_A_DISC
        is_hollow = rng.random() < 0.2
        frame = _frame(picture, side * rng.uniform(0.62, 0.9), fill, is_round, is_hollow)
        stands_out = np.abs(fill - paper).max() > 70
        if stands_out and rng.random() < 0.65:
            ink = fill if is_hollow else paper
        paper = paper if is_hollow else fill
        if rng.random() < 0.4 or (meaning in _IN_A_DISC and not stands_out):
            frame = None
        else:
            meaning = _IN_A_DISC.get(meaning, meaning)
    ink = _colour(rng, paper, rng.choice((50, 110, 110))) if ink is None else ink
    drawn = _paint(rng, picture, pixels, side, ink)
    box = frame or drawn
    _add_clutter(rng, picture, box, ink, meaning)
    slack = rng.choice((0, 0, 0.08, 0.3)) * side
    box = grown(box, rng.uniform(0, slack))
    box = moved(box, rng.uniform(-0.3, 0.3) * slack, rng.uniform(-0.3, 0.3) * slack)
    return _damaged(rng, picture), box, meaning


def _colour(rng: random.Random, against: Colour | None = None, least: int = 0) -> Colour:
    """Return a colour that differs from `against` by `least` or more. Most are nearly grey."""
    while True:
        if rng.random() < 0.65:
            grey = rng.choice((rng.randint(0, 60), rng.randint(225, 255), rng.randint(0, 255)))
            colour = np.array((grey, grey, grey))
        else:
            colour = np.array([rng.randrange(256) for _ in range(3)])
        if against is None or abs(float((colour - against) @ (0.3, 0.55, 0.15))) >= 0.8 * least:
            return colour


def _frame(picture: Pixels, radius: float, fill: Colour, is_round: bool, is_hollow: bool) -> Box:
    middle, reach, colour = len(picture) // 2, round(radius), fill.tolist()
    weight = max(reach // 10, 1) if is_hollow else -1
    if is_round:
        cv2.circle(picture, (middle, middle), reach, colour, weight, cv2.LINE_AA)
    else:
        cv2.rectangle(picture, (middle - reach,) * 2, (middle + reach,) * 2, colour, weight)
    return Box(middle - reach, middle - reach, middle + reach + 1, middle + reach + 1)


def _paint(rng: random.Random, picture: Pixels, pixels: Pixels, side: int, ink: Colour) -> Box:
    """Paint an icon in the middle of the picture, and return the box of its ink."""
    # Cropping the margin unevenly shifts the strokes against the pixels.
    pixels = pixels[rng.randrange(3) : SIDE - rng.randrange(3), rng.randrange(3) :]
    width, height = (round(side * rng.uniform(0.94, 1.16)) for _ in range(2))
    small = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
    left, top = (len(picture) - width + 1) // 2, (len(picture) - height + 1) // 2
    under = picture[top : top + height, left : left + width]
    cover = small if small.ndim == 2 else small[..., 3]
    alpha = cover[..., None] / np.float32(255)
    if small.ndim == 2:
        alpha **= rng.uniform(0.7, 1.3)
        under[:] = under + (ink.astype(np.float32) - under) * alpha
    else:
        under[:] = np.minimum(under * (1 - alpha) + small[..., :3], 255)
    x, y, across, down = cv2.boundingRect((cover > cover.max() // 4).view(np.uint8))
    return Box(left + x, top + y, left + x + max(across, 1), top + y + max(down, 1))


def _add_clutter(rng: random.Random, picture: Pixels, box: Box, ink: Colour, meaning: str) -> None:
    """Sometimes add a badge on a corner, or a border or a letter close by."""
    kind, side = rng.random(), max(box.width, box.height)
    if kind < 0.03 and side > 13 and meaning not in _NEVER_FRAMED:
        corner = round(box.x2 - 0.12 * side), round(rng.choice((box.y1, box.y1, box.y2)))
        radius = round(side * rng.uniform(0.15, 0.28))
        cv2.circle(picture, corner, radius, _colour(rng).tolist(), -1, cv2.LINE_AA)
    elif kind < 0.07:
        x1, y1, _, y2 = map(round, grown(box, rng.uniform(0.15, 0.4) * side + 1))
        ends = rng.choice((((0, y1), (999, y1)), ((0, y2), (999, y2)), ((x1, 0), (x1, 999))))
        cv2.line(picture, *ends, _colour(rng).tolist())
    elif kind < 0.11:
        start = round(box.x2 + rng.uniform(0.15, 0.4) * side + 1), round(box.y2)
        letter = rng.choice(string.ascii_letters)
        cv2.putText(picture, letter, start, 0, side / 28, ink.tolist(), 1, cv2.LINE_AA)


def _damaged(rng: random.Random, picture: Pixels) -> Pixels:
    if rng.random() < 0.3:
        picture = cv2.GaussianBlur(picture, (3, 3), rng.uniform(0.35, 0.5 + len(picture) / 120))
    if rng.random() < 0.22:
        quality = (cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 92))
        picture = cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)
    return picture
