"""Cuts labelled strips from drawn pages, as imperfectly as the reader cuts them."""

import math
import random

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from foveal.ocr.cell_format import ALPHABET, CELL_HEIGHT, CELL_WIDTH, OTHER, cut_padded
from training.cell_model.drawing import COLUMNS, Page, draw_page

IGNORED = -100
_CLASSES = {character: index for index, character in enumerate(ALPHABET)}
_BLANK, _OTHER = _CLASSES[" "], _CLASSES[OTHER]
Samples = tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.float32]]


def make_samples(seed: int, pages: int, held_out: bool = False) -> Samples:
    """Return strips, each cell's class, and how far right of and below the cut each cell lies."""
    rng = random.Random(seed)
    cuts = []
    for _ in range(pages):
        page = draw_page(rng, held_out)
        cuts += [_cut(rng, page, row, exact=held_out) for row in range(len(page.lines))]
    strips, classes, offsets = map(np.stack, zip(*cuts, strict=True))
    return strips, classes, offsets


def _cut(rng: random.Random, page: Page, row: int, exact: bool) -> Samples:
    kind = 1 if exact else rng.random()
    across, down, stretch = rng.gauss(0, 0.06), rng.gauss(0, 0.08), 1 + rng.gauss(0, 0.0007)
    if kind < 0.03:
        across, stretch = rng.uniform(-0.5, 0.5), 1 + rng.gauss(0, 0.015)
    elif kind < 0.045:
        stretch = rng.choice((rng.uniform(0.45, 0.88), rng.uniform(1.12, 1.6)))
    elif kind < 0.2:
        across, down = rng.uniform(-0.25, 0.25), rng.uniform(-0.45, 0.45)
    left, middle = page.left + across * page.pitch, page.middles[row] + down * page.pitch
    strip = _cut_strip(page.pixels, left, middle, page.pitch * stretch, COLUMNS)

    centres = across + (np.arange(COLUMNS) + 0.5) * stretch - 0.5
    nearest = centres.round().astype(int)
    written = np.array([_CLASSES.get(one, _OTHER) for one in page.lines[row]] + [_BLANK])
    classes = written[np.where((nearest >= 0) & (nearest < COLUMNS), nearest, -1)]
    offset = np.abs(nearest - centres)
    blank = classes == _BLANK
    if not page.on_grid or abs(stretch - 1) > 0.1:
        classes = np.where(blank, IGNORED, _OTHER)
    else:
        classes[offset > 0.3] = IGNORED
        classes[(offset > 0.38) & ~blank] = _OTHER
    offsets = np.stack([nearest - centres, np.full(COLUMNS, -down)], axis=1)
    return strip, classes, offsets.astype(np.float32)


def _cut_strip(
    pixels: NDArray[np.uint8], left: float, middle: float, pitch: float, cells: int
) -> NDArray[np.uint8]:
    """Return one row of `cells` cells, scaled so that each is CELL_WIDTH by CELL_HEIGHT."""
    reach = pitch * CELL_HEIGHT / CELL_WIDTH / 2
    x1, y1, x2, y2 = left, middle - reach, left + pitch * cells, middle + reach
    x, y = math.floor(x1) - 2, math.floor(y1) - 2
    patch = cut_padded(pixels, x, y, math.ceil(x2) + 2, math.ceil(y2) + 2)
    size, window = (cells * CELL_WIDTH, CELL_HEIGHT), (x1 - x, y1 - y, x2 - x, y2 - y)
    return np.asarray(Image.fromarray(patch).resize(size, Image.Resampling.BICUBIC, window))
