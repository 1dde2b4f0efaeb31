"""Tells a legend's blocks, dots and strokes from the letters beside them."""

from typing import NamedTuple

import cv2
import numpy as np

from foveal.extract.charts.palette import text_colour
from foveal.imaging.arrays import Mask, Pixels, channel_max, morph, runs
from foveal.imaging.background import colour_contrast, dominant_colour, median_colour
from foveal.imaging.colour import Colour, as_colour, chroma, colour_distance

_FAINT, _CLEAR, _BOLD = 14, 40, 60
_ALIKE, _MIN_TINT = 25, 35
_MIN_STROKE_LENGTH = 0.8
"""In heights of the text."""


class LegendSwatch(NamedTuple):
    """The columns and colours of a swatch in a strip."""

    start: int
    stop: int
    colour: Colour
    strongest: Colour
    """The colour of its outline, where the fill is paler."""


def find_swatches(
    strip: Pixels, rows: slice, background: Colour, text_start: float
) -> list[LegendSwatch]:
    """Find the swatches in the `rows` of a strip whose text starts at `text_start`."""
    contrast = colour_contrast(strip, background)
    found = _swatches(strip, contrast, rows, text_start)
    # Pale swatches count only where there is no bold one: a bar may show through the legend.
    is_tinted = ((contrast > _FAINT) & (contrast < _BOLD)).mean() > 0.2
    if is_tinted or any(colour_distance(swatch.colour, background) < _BOLD for swatch in found):
        bold = _swatches(strip, contrast * (contrast >= _BOLD), rows, text_start)
        return bold if any(swatch.stop < text_start + 3 for swatch in bold) else found
    return found


def _swatches(
    strip: Pixels, contrast: Pixels, rows: slice, text_start: float
) -> list[LegendSwatch]:
    """Find the swatches, given each pixel's contrast with the background."""
    # What fills the strip from top to bottom is a bar, a frame, or the page around the legend.
    free = contrast.min(0) <= _FAINT
    pixels, contrast = strip[rows], contrast[rows] * free
    height = len(pixels)
    if height < 5:
        return []
    side = max(0.27 * height, 3)
    even = channel_max(morph(pixels, cv2.MORPH_GRADIENT, side, side)) <= 0.25 * contrast
    solid = even & (contrast > _FAINT)
    ink = (contrast > _CLEAR) | (morph(solid, cv2.MORPH_DILATE, side, side) > 0)
    ink[ink[:, free].sum(1) > 0.97 * free.sum()] = False  # A gridline behind the legend.
    for rim in (np.s_[: height // 5], np.s_[-(height // 5) :]):
        ink[rim] &= morph(ink[rim], cv2.MORPH_OPEN, 2.4 * height, 1) == 0  # Its frame.
    letter_colour = text_colour(pixels[:, -max(round((len(free) - text_start) / 2), 1) :])
    parts, blocks = np.zeros_like(free), np.zeros_like(free)
    for start, stop in runs(ink.any(0)):
        if start > text_start + height and not parts.any():
            return []  # Only a line that starts with a swatch can hold more.
        blob = ink[:, start:stop]
        if not _is_centred(blob):
            continue
        tint = chroma(as_colour(pixels[:, start:stop][blob].mean(0)))
        is_tinted = tint > chroma(letter_colour) + _MIN_TINT
        is_full = solid[:, start:stop].any() and (stop < text_start + 2 or _is_convex(blob))
        is_block = stop - start > 0.3 * height and (is_tinted or is_full)
        if is_block or _is_stroke(blob):
            parts[start:stop], blocks[start:stop] = True, is_block
    found = []
    for start, stop in runs(parts, 0.33 * height):
        is_large = blocks[start:stop].any() or stop - start > _MIN_STROKE_LENGTH * height
        if not (start and is_large and stop - start < 4 * height):
            continue
        part, own_contrast, filled = (a[:, start:stop] for a in (pixels, contrast, solid))
        strongest = median_colour(part[own_contrast >= 0.85 * own_contrast.max()])
        colour = median_colour(part[filled]) if filled.sum() > 3 else strongest
        patch = ink[:, start:stop]
        if filled.sum() <= 3 and (patch.mean(1) > 0.9).sum() > 0.3 * height:
            colour = dominant_colour(part[patch])  # A hatched block.
        if chroma(colour) < _ALIKE and (ring := _rim_colour(part[patch])):
            colour = strongest = ring
        before = np.s_[:, max(start - round(0.25 * height), 0) : start]
        alike = ink[before] & (colour_contrast(pixels[before], colour) < _ALIKE)
        runs_on = start < text_start and alike.any()
        may_be_letters = start > text_start + 3 and colour_distance(colour, letter_colour) < _ALIKE
        has_stroke = (
            stop - start > _MIN_STROKE_LENGTH * height
            and (own_contrast > 0.7 * own_contrast.max()).mean(1).max() > 0.85
        )
        if not runs_on and (not may_be_letters or has_stroke or filled.sum() > 0.03 * height**2):
            found.append(LegendSwatch(start, stop, colour, strongest))
    return found


def _rim_colour(listed: Pixels) -> Colour | None:
    """Return the colour around a hollow marker, whose white middle says nothing of its series."""
    tints = np.ptp(listed, axis=1)
    if not len(listed) or (tints > _CLEAR).mean() < 0.25:
        return None
    return median_colour(listed[tints >= 0.85 * np.percentile(tints, 95)])


def _is_centred(blob: Mask) -> bool:
    rows = np.flatnonzero(blob.any(1))
    return bool(abs((rows[0] + rows[-1] + 1) - len(blob)) < 0.5 * len(blob))


def _is_convex(blob: Mask) -> bool:
    """Return whether each column is one run of ink, as in no bold word."""
    return bool((np.abs(np.diff(blob, axis=0, prepend=False, append=False)).sum(0) <= 2).all())


def _is_stroke(blob: Mask) -> bool:
    """Return whether the blob is a dash, or a horizontal line with or without a marker."""
    height, width = blob.shape
    rows = blob[blob.any(1)]
    if len(rows) <= 0.4 * height and rows.mean(1).max() > 0.95 and _is_convex(blob):
        return True
    is_line = width > _MIN_STROKE_LENGTH * height and blob.mean(1).max() > 0.95
    return bool(is_line and blob[:, [1, -2]].sum(0).max() <= 0.4 * height)
