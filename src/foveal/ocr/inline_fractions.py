"""Writes a small fraction within a line of text as `2/17`, where its bar shows."""

import re
from dataclasses import replace

import numpy as np

from foveal.geometry import clamp, enclosing, gap
from foveal.imaging.arrays import Pixels, runs, window
from foveal.imaging.background import grey_contrast
from foveal.ocr.line import OcrLine, corners
from foveal.schema.base import Box, weakest

_TERM = re.compile(r"(?!.*[A-Za-z]{4})(?=.*\w)[-+−. 0-9A-Za-zα-ω²³]{1,10}")
_SINGLE = re.compile(r"[0-9.]+|\w[²³]?")
_MOST_TERMS = 400
"""More are the cells of a table."""
# In heights of the smaller term.
_CENTRED, _APART, _OVERHANG, _BESIDE = 0.35, 0.5, 0.6, 2.5


def with_fractions_joined(lines: list[OcrLine], pixels: Pixels) -> list[OcrLine]:
    """Return the lines with one for each numerator and denominator that have text beside them."""
    terms = [line for line in lines if not line.grid and _TERM.fullmatch(line.text)]
    if not 2 <= len(terms) <= _MOST_TERMS:
        return lines
    x1, y1, x2, y2 = np.array([term.box for term in terms], np.float32).T
    height, middles = np.minimum.outer(y2 - y1, y2 - y1), (x1 + x2) / 2
    is_stacked = np.abs(middles - middles[:, None]) < _CENTRED * height
    is_stacked &= np.abs(y1 - y2[:, None]) < _APART * height
    joined: dict[OcrLine, OcrLine | None] = {}
    for upper, lower in np.argwhere(is_stacked).tolist():
        top, bottom = terms[upper], terms[lower]
        if top in joined or bottom in joined:
            continue
        middle, half = (top.box.y2 + bottom.box.y1) / 2, float(height[upper, lower]) / 2
        box = enclosing([top.box, bottom.box])._replace(y1=middle - half, y2=middle + half)
        if _has_bar(pixels, top.box, bottom.box) and any(_is_beside(box, x.box) for x in lines):
            text = f"{_bracketed(top.text)}/{_bracketed(bottom.text)}"
            confidence = weakest(["medium", top.confidence, bottom.confidence])
            quad = corners(enclosing([top.box, bottom.box]))
            joined |= {top: replace(top, text=text, quad=quad, confidence=confidence), bottom: None}
    return [kept for line in lines if (kept := joined.get(line, line))]


def _bracketed(term: str) -> str:
    term = re.sub(r"(?<=\d) (?=\d)", "", term)  # OCR sets the digits of a short line apart.
    return term if _SINGLE.fullmatch(term) else f"({term})"


def _is_beside(bar: Box, other: Box) -> bool:
    """Return whether a line runs level with the bar, as none does between a table's rows."""
    is_level = abs(other.centre[1] - bar.centre[1]) < 0.3 * bar.height
    return is_level and gap(bar, other) < _BESIDE * bar.height


def _has_bar(pixels: Pixels, top: Box, bottom: Box) -> bool:
    """Return whether a thin stroke stands free between two terms, and ends where they do."""
    height, both = min(top.height, bottom.height), enclosing([top, bottom])
    reach = _OVERHANG * height
    area = Box(both.x1 - reach, top.centre[1], both.x2 + reach, bottom.centre[1])
    if not (area := clamp(area, pixels.shape[1], pixels.shape[0])).area:
        return False
    contrast = grey_contrast(np.ascontiguousarray(pixels[window(area)][..., 1]))
    ink, centre = contrast > contrast.max() / 3, contrast.shape[1] // 2
    inner = ink[:, max(centre - int(height / 4), 0) : centre + int(height / 4) + 1]
    for first, stop in runs(inner.any(1))[1:-1]:
        for left, right in runs(ink[first:stop].any(0)):
            is_free = 0 < left <= centre < right < ink.shape[1]
            is_long = right - left > max(both.width - 0.7 * height, 0.25 * height)
            if is_free and is_long and stop - first < max(0.15 * height, 3):
                return True
    return False
