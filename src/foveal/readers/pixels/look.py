"""Whether a picture was drawn by a program, scanned or photographed."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from PIL import Image

from foveal.evidence import Box

Look = Literal["drawn", "paper", "photo"]

_SIDE = 480
_BLOCK = 4


def judge_look(image: Image.Image, lines: Sequence[Box]) -> Look:
    """Programs paint wide areas in exactly one colour, which light and lenses never do."""
    scale = min(_SIDE / (image.width * image.height) ** 0.5, 1)
    size = [max(round(side * scale / _BLOCK), 1) for side in image.size]
    sample = image.resize((size[0] * _BLOCK, size[1] * _BLOCK), Image.Resampling.NEAREST)
    blocks = np.asarray(sample.convert("L")).reshape(size[1], _BLOCK, size[0], _BLOCK)
    spread = np.ptp(blocks, axis=(1, 3))
    flat, calm = (spread == 0).mean(), (spread <= 12).mean()
    written = sum(box.area for box in lines) / (image.width * image.height)
    if flat > 0.55 or (flat + 2 * written > 0.3 and flat > 0.1 and len(lines) > 2):
        return "drawn"
    return "paper" if written > 0.06 and len(lines) > 6 and calm + written > 0.5 else "photo"
