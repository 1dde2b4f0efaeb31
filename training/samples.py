"""Strips cut from sheets as imperfectly as the reader cuts them, with what each cell holds."""

import random

import numpy as np
from numpy.typing import NDArray

from foveal.readers.text.strips import ALPHABET, OTHER, cut_strip
from training.sheets import COLUMNS, Sheet, make_sheet

IGNORED = -100
_CLASSES = {character: index for index, character in enumerate(ALPHABET)}
_BLANK, _OTHER = _CLASSES[" "], _CLASSES[OTHER]
Samples = tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.float32]]


def make_samples(seed: int, sheets: int, held_out: bool = False) -> Samples:
    """Strips, each cell's class, and how far right of and below the cut each cell lies."""
    rng = random.Random(seed)
    cuts = []
    for _ in range(sheets):
        sheet = make_sheet(rng, held_out)
        cuts += [_cut(rng, sheet, row, exact=held_out) for row in range(len(sheet.lines))]
    strips, classes, offsets = map(np.stack, zip(*cuts, strict=True))
    return strips, classes, offsets


def _cut(rng: random.Random, sheet: Sheet, row: int, exact: bool) -> Samples:
    kind = 1 if exact else rng.random()
    across, down, stretch = rng.gauss(0, 0.06), rng.gauss(0, 0.08), 1 + rng.gauss(0, 0.0007)
    if kind < 0.03:
        across, stretch = rng.uniform(-0.5, 0.5), 1 + rng.gauss(0, 0.015)
    elif kind < 0.045:
        stretch = rng.choice((rng.uniform(0.45, 0.88), rng.uniform(1.12, 1.6)))
    elif kind < 0.2:
        across, down = rng.uniform(-0.25, 0.25), rng.uniform(-0.45, 0.45)
    left, middle = sheet.left + across * sheet.pitch, sheet.middles[row] + down * sheet.pitch
    strip = cut_strip(sheet.pixels, left, middle, sheet.pitch * stretch, COLUMNS)

    centres = across + (np.arange(COLUMNS) + 0.5) * stretch - 0.5
    nearest = centres.round().astype(int)
    written = np.array([_CLASSES.get(one, _OTHER) for one in sheet.lines[row]] + [_BLANK])
    classes = written[np.where((nearest >= 0) & (nearest < COLUMNS), nearest, -1)]
    astray = np.abs(nearest - centres)
    blank = classes == _BLANK
    if not sheet.on_grid or abs(stretch - 1) > 0.1:
        classes = np.where(blank, IGNORED, _OTHER)
    else:
        classes[astray > 0.3] = IGNORED
        classes[(astray > 0.38) & ~blank] = _OTHER
    offsets = np.stack([nearest - centres, np.full(COLUMNS, -down)], axis=1)
    return strip, classes, offsets.astype(np.float32)
