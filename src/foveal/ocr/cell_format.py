"""The cell model's input size and alphabet. Training and reading share this file."""

import numpy as np
from numpy.typing import NDArray

from foveal.imaging.background import median_colour

CELL_WIDTH, CELL_HEIGHT = 10, 24
OTHER = "\ufffd"
"""Ink that is no single character of the alphabet: another script, an icon, text off the grid."""
ASCII = "".join(map(chr, range(0x21, 0x7F)))
FRAMES = "─│┌┐└┘├┤┬┴┼╭╮╰╯━┃═║╔╗╚╝█░"
SYMBOLS = "✓✔✗✘✖×→←↑↓➜❯›•●○◆■▶▲▼…·⚠°±§µ£€©«»“”‘’—λ"
ACCENTED = "äöüßéèêàâçñáíóúôîïëùûãõåøæÄÖÜÉ¿¡"
ALPHABET = f" {OTHER}{ASCII}{FRAMES}{SYMBOLS}{ACCENTED}"


def cut_padded(pixels: NDArray[np.uint8], x1: int, y1: int, x2: int, y2: int) -> NDArray[np.uint8]:
    """Return a crop. What lies beyond the image is filled with the background colour."""
    inside = pixels[max(y1, 0) : max(y2, 0), max(x1, 0) : max(x2, 0)]
    if inside.shape[:2] == (y2 - y1, x2 - x1):
        return inside
    patch = np.zeros((y2 - y1, x2 - x1, 3), np.uint8)
    if inside.size:
        patch[:] = median_colour(inside[::2, ::3])
        top, left = max(-y1, 0), max(-x1, 0)
        patch[top : top + inside.shape[0], left : left + inside.shape[1]] = inside
    return patch
