"""Cuts labelled specimens from drawn blocks and from the corpus's pages."""

import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from corpus.labels import load
from foveal.extract.style.model_input import FAMILIES, LUMA, WIDTH, cut_specimen
from foveal.geometry import clamp, enclosing
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.background import dominant_colour
from foveal.imaging.colour import Colour
from foveal.page.words import split_words
from foveal.schema.base import Box
from training.font_model.drawing import draw_block


class Sample(NamedTuple):
    strip: np.ndarray
    features: np.ndarray
    targets: np.ndarray
    """In the order of the network's outputs. The family is its index."""


class _Truth(NamedTuple):
    colour: Colour
    size: float
    weight: int
    family: str
    italic: float
    """NaN where it is not known."""


def drawn_samples(seed: int, index: int) -> Iterator[Sample]:
    rng = random.Random(f"{seed} {index}")
    block = draw_block(rng)
    face = block.face
    truth = _Truth(block.colour, block.size, face.weight, face.family, face.italic)
    for text, box in block.lines:
        yield from _cut(rng, block.pixels, text, box, truth)


def corpus_samples(page: Path, seed: int) -> Iterator[Sample]:
    labels, rng = load(page), random.Random(f"{seed} {page.name}")
    pixels = np.asarray(Image.open(page.with_name(labels.image)).convert("RGB"))
    for line in labels.lines:
        if line.clipped or line.dimmed or line.angle or not any(map(str.isalnum, line.text)):
            continue
        style = line.style
        red, green, blue = bytes.fromhex(style.color[1:])
        # Code has many colours in a line, and its comments may be italic.
        is_code = style.family == "mono" and not line.text.isalnum()
        colour = (math.nan,) * 3 if is_code else (red, green, blue)
        truth = _Truth(colour, style.size, style.weight, style.family, math.nan if is_code else 0)
        yield from _cut(rng, pixels, line.text, Box(*line.box), truth)


def _cut(rng: random.Random, pixels: Pixels, text: str, em: Box, truth: _Truth) -> Iterator[Sample]:
    """Yield a line whole and one of its words, boxed as they would be after OCR."""
    across, above, below = (truth.size * rng.uniform(0.05, 0.22) for _ in range(3))
    loose = Box(em.x1 - across, em.y1 - above, em.x2 + across, em.y2 + below)
    rows, columns = window(clamp(loose, pixels.shape[1], len(pixels)))
    grey = cv2.cvtColor(pixels[rows, columns], cv2.COLOR_RGB2GRAY)
    words = split_words(grey, text, Box(0, 0, grey.shape[1], len(grey)))
    fill = dominant_colour(pixels[rows, columns])
    for part in [words, [rng.choice(words)]][: len(words)]:
        x1, y1, x2, y2 = enclosing(word.box for word in part)
        box = Box(x1 + columns.start, y1 + rows.start, x2 + columns.start, y2 + rows.start)
        if not (found := cut_specimen(pixels, box, " ".join(word.text for word in part), fill)):
            continue
        height = found.ink.height
        if not 0.3 < height / truth.size < 1.5:
            continue
        gain = abs((truth.colour - found.fill) @ LUMA) / max(abs(found.peak @ LUMA), 1)
        targets = [
            math.log(truth.size / height),
            math.log(gain) if 0.6 < gain < 2.5 else math.nan,
            (truth.weight - 400) / 1000,
            (found.ink.y2 - em.y1 - 0.8 * em.height) / height,
            truth.italic,
            FAMILIES.index(truth.family),
        ]
        strip = found.strip[:, : 2 * WIDTH].astype(np.float16)
        yield Sample(strip, found.features, np.array(targets, np.float32))
