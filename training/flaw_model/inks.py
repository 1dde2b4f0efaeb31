"""The ink of short lines of sound text: set here in many fonts, or cut from corpus pages."""

import functools
import random
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from corpus.labels import load
from foveal.imaging.arrays import Pixels
from foveal.imaging.background import grey_contrast
from training.line_model.phrases import make_text
from training.line_model.typesetting import pick_faces

# A language, a letter that its font must have, and how often it is drawn.
_LANGUAGES = {("en", "a"): 16, ("fr", "é"): 1, ("ru", "ж"): 1, ("zh", "的"): 6}
_SIZES = (10, 11, 12, 12, 13, 14, 14, 15, 16, 18, 21, 24, 28, 32)
_LINES_A_PAGE = 50
_MOST_EMS = 9


class Ink(NamedTuple):
    coverage: Pixels
    """Cropped to the ink."""
    em: float
    baseline: float
    """From the top of `coverage`."""


def set_ink(rng: random.Random) -> Ink | None:
    ((language, needed),) = rng.choices([*_LANGUAGES], [*_LANGUAGES.values()])
    text = make_text(rng, language, rng.randint(2, 14))[: 7 if language == "zh" else 16].strip()
    if rng.random() < 0.5:
        text = text.upper() if rng.random() < 0.2 else text.capitalize()
    text += rng.choice(("…", "...", ":")) * (rng.random() < 0.08)
    em = rng.choice(_SIZES)
    # Setting twice as large and reducing gives unhinted shapes at any phase.
    zoom = 2 if em < 20 and rng.random() < 0.6 else 1
    font = _font(pick_faces(rng, needed, held_out=False)[0], em * zoom)
    image = Image.new("L", (12 * em * zoom, 2 * em * zoom))
    baseline = round(1.4 * em)
    # Letters that touch, through tight spacing or a heavy rasteriser, are no overlap.
    tracking = -em * zoom * rng.uniform(0, 0.09) * (rng.random() < 0.45)
    stroke = rng.uniform(0.1, 0.03 * em * zoom) * (rng.random() < 0.3)
    pen, x = ImageDraw.Draw(image), float(em)
    for letter in text:
        pen.text((x, baseline * zoom), letter, 255, font, anchor="ls", stroke_width=stroke)
        x += font.getlength(letter) + tracking
    return _cropped(np.asarray(image.reduce(zoom)), em, baseline)


def corpus_inks(folder: Path, rng: random.Random) -> list[Ink]:
    """Return the ends of lines that are in full view on the training split's pages."""
    found = []
    for path in sorted(folder.glob("train/*/*.json")):
        labels = load(path)
        grey = np.asarray(Image.open(path.with_name(labels.image)).convert("L"))
        lines = [one for one in labels.lines if not (one.clipped or one.dimmed or one.angle)]
        for line in rng.sample(lines, min(len(lines), _LINES_A_PAGE)):
            x1, y1, x2, y2 = line.box
            em, margin = y2 - y1, round((y2 - y1) / 12)
            left = max(x1 - 1, x2 - _MOST_EMS * em, 0)
            patch = grey[max(y1 - margin, 0) : y2 + margin, left : x2 + 1]
            if patch.size and (contrast := grey_contrast(patch)).max() > 40:
                coverage = cv2.convertScaleAbs(contrast, alpha=255 / int(contrast.max()))
                found.append(_cropped(coverage, em, margin + 0.8 * em))
    return [ink for ink in found if ink]


def _cropped(coverage: Pixels, em: float, baseline: float) -> Ink | None:
    x, y, width, height = cv2.boundingRect((coverage > 50).view(np.uint8))
    if height < 0.45 * em or width < 0.4 * em:
        return None
    return Ink(coverage[y : y + height, x : x + width].copy(), em, baseline - y)


@functools.cache
def _font(face: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face, size, layout_engine=ImageFont.Layout.BASIC)
