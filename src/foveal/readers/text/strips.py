"""What the cell model takes in and gives out. Training and reading share this file."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

CELL_WIDTH, CELL_HEIGHT = 10, 24
OTHER = "\ufffd"
"""Ink that is no single character of the alphabet: another script, an icon, text off the grid."""
ASCII = "".join(map(chr, range(0x21, 0x7F)))
FRAMES = "─│┌┐└┘├┤┬┴┼╭╮╰╯━┃═║╔╗╚╝█░"
SYMBOLS = "✓✔✗✘✖×→←↑↓➜❯›•●○◆■▶▲▼…·⚠°±§µ£€©«»“”‘’—λ"
ACCENTED = "äöüßéèêàâçñáíóúôîïëùûãõåøæÄÖÜÉ¿¡"
ALPHABET = f" {OTHER}{ASCII}{FRAMES}{SYMBOLS}{ACCENTED}"


def cut_strip(
    pixels: NDArray[np.uint8], left: float, middle: float, pitch: float, cells: int
) -> NDArray[np.uint8]:
    """One row of `cells` cells, scaled so that each is CELL_WIDTH by CELL_HEIGHT."""
    reach = pitch * CELL_HEIGHT / CELL_WIDTH / 2
    x1, y1, x2, y2 = left, middle - reach, left + pitch * cells, middle + reach
    x, y = math.floor(x1) - 2, math.floor(y1) - 2
    patch = cut_padded(pixels, x, y, math.ceil(x2) + 2, math.ceil(y2) + 2)
    size, window = (cells * CELL_WIDTH, CELL_HEIGHT), (x1 - x, y1 - y, x2 - x, y2 - y)
    return np.asarray(Image.fromarray(patch).resize(size, Image.Resampling.BICUBIC, window))


def cut_padded(pixels: NDArray[np.uint8], x1: int, y1: int, x2: int, y2: int) -> NDArray[np.uint8]:
    """A rectangle of pixels. What lies beyond the image takes the background's colour."""
    inside = pixels[max(y1, 0) : max(y2, 0), max(x1, 0) : max(x2, 0)]
    if inside.shape[:2] == (y2 - y1, x2 - x1):
        return inside
    patch = np.zeros((y2 - y1, x2 - x1, 3), np.uint8)
    if inside.size:
        patch[:] = np.median(inside[::2, ::3], axis=(0, 1))
        top, left = max(-y1, 0), max(-x1, 0)
        patch[top : top + inside.shape[0], left : left + inside.shape[1]] = inside
    return patch
