"""Maps characters to the line model's classes."""

import functools
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foveal.ocr import line_input
from foveal.ocr.line_input import ALPHABET, BORDER, CJK, ICON, UNKNOWN_SCRIPT

DENSE = (ICON, CJK, UNKNOWN_SCRIPT)
"""Classes that label a whole run, every frame of it."""
_SAME = dict(zip(line_input.CYRILLIC_TWINS, line_input.LATIN_TWINS, strict=True))
_SAME |= {"…": "...", "−": "-", "‑": "-", "‐": "-", "\xa0": " ", "\u202f": " ", "│": BORDER}
_SAME |= {"Ё": "E", "Ї": "I", "„": '"', "º": "°", "μ": "µ", "ţ": "ț"}


@dataclass(frozen=True)
class Sample:
    image: NDArray[np.uint8]
    classes: NDArray[np.int64]
    spans: NDArray[np.float32] | None
    """The first and last column of each class, where they are known."""


@functools.cache
def label_of(character: str) -> str:
    """Return the classes that stand for a character, as characters of the alphabet."""
    if character in _SAME or character in ALPHABET:
        return _SAME.get(character, character)
    is_hangul = "\uac00" <= character <= "\ud7af"
    category = unicodedata.category(character)[0]
    if (
        unicodedata.east_asian_width(character) in "WF"
        and not is_hangul
        and character < "\U00010000"
    ):
        return ICON if "\u2300" <= character < "\u2c00" else CJK
    return UNKNOWN_SCRIPT if category in "LMNP" else ICON


def encode(labels: str) -> NDArray[np.int64]:
    return np.array([ALPHABET.index(label) for label in labels], np.int64)
