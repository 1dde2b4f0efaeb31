"""Separates a plot's thin foreground, its lines and dots, by colour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from foveal.extract.charts.canvas import Canvas, ChartLabel, Floats
from foveal.geometry import grown
from foveal.imaging.arrays import Mask, Pixels, channel_max, morph, window
from foveal.imaging.background import colour_bins, colour_contrast, dominant_colour
from foveal.imaging.colour import Colour, as_colour, chroma
from foveal.imaging.components import connected_components
from foveal.schema.base import Box

_MIN_CONTRAST = 34
_GREY, _FAINT_RULE = 24, 45
_COARSER = 0b11110_11110_11110
MAX_SERIES = 12
_STRAY_SHARE = 0.9
_MAX_INK = 0.3
"""The share of a plot above which its ink is a picture or a page of text."""


@dataclass(frozen=True, eq=False)
class Strokes:
    """The thin foreground of a plot, without its gridlines."""

    box: Box
    pixels: Pixels
    background: Colour
    contrast: Pixels
    """Each pixel's contrast with the background."""
    ink: Mask
    text_mask: Mask
    grey: Mask
    """The pixels with no more colour than the background has."""
    strays: Sequence[ChartLabel]
    """What OCR took for text, and is a part of the strokes."""
    is_crowded: bool
    """Whether there was too much ink to follow, so that none is kept."""

    @classmethod
    def of(cls, canvas: Canvas, box: Box, background: Colour, ticks: Sequence[float]) -> "Strokes":
        """Return the strokes in `box`, without the plot's own lines."""
        em, pixels = canvas.em, canvas.crop(box)
        contrast = colour_contrast(pixels, background)
        thin = morph(contrast, cv2.MORPH_TOPHAT, 1.2 * em, 1.2 * em)
        ink = (contrast > _MIN_CONTRAST) & (thin > 0.7 * _MIN_CONTRAST)
        grey = channel_max(pixels) - ~channel_max(~pixels) < _GREY + chroma(background)
        ink &= ~_gridline_mask(grey, ink, [position - box.y1 for position in ticks], em)
        # Seen through an area, a gridline has the area's colour, but stays faint.
        rows = np.arange(len(ink))[:, None] + box.y1
        faint = ink & (thin < _FAINT_RULE)
        at_tick = np.abs(rows - np.array(ticks)).min(1) < 2.5
        ink &= ~(faint & (at_tick & (faint.mean(1) > 0.15))[:, None])
        strays = _strays(canvas, box, ink)
        text_mask = np.zeros_like(ink)
        for label in canvas.within(grown(box, 4 * em)):
            is_text = len(label.text) > 1 or (label.confident and label.number)
            if is_text and label not in strays and min(label.box.width, label.box.height) < 2 * em:
                text_mask[window(grown(label.box, -0.08 * em), box)] = True
        is_crowded = bool(ink.mean() >= _MAX_INK)
        ink &= not is_crowded
        return cls(box, pixels, background, contrast, ink, text_mask, grey, strays, is_crowded)

    def without(self, boxes: Sequence[Box]) -> "Strokes":
        """Return the strokes with the boxes erased."""
        ink = self.ink.copy()
        for box in boxes:
            ink[window(box, self.box)] = False
        return replace(self, ink=ink)

    @cached_property
    def cores(self) -> Mask:
        """The centres of strokes, where their colour is least mixed with the background."""
        own = self.contrast * self.ink
        return np.asarray(self.ink & (own >= 0.8 * morph(own, cv2.MORPH_DILATE, 3, 3)))

    def colours(self, known: Sequence[Colour], min_pixels: float) -> list[Colour]:
        """Return the `known` colours, then others that at least `min_pixels` have."""
        left = self.pixels[self.cores & ~self.text_mask]
        found = list(known)
        for colour in known:
            left = left[self._costs(left, colour) > 1]
        for _ in range(2 * MAX_SERIES):
            if len(left) < min_pixels or len(found) >= MAX_SERIES:
                break
            keys = colour_bins(left) & _COARSER
            seed = dominant_colour(left[keys == np.bincount(keys).argmax()])
            shares, off = self._unmix(left, seed)
            similar = left[(shares > 0.7) & (shares < 1.7) & (off < 0.06 * shares + 0.02)]
            contrast = np.abs(similar - np.array(self.background)).max(1)
            colour = (
                as_colour(similar[contrast >= np.percentile(contrast, 60)].mean(0))
                if len(similar)
                else seed
            )
            own = (self._costs(left, colour) <= 0.7) | (self._costs(left, seed) <= 0.5)
            if own.sum() >= min_pixels:
                found.append(colour)
            left = left[~own]
        return found

    def masks(self, colours: Sequence[Colour]) -> list[Mask]:
        """Return the pixels of each colour. Grey ones avoid text, which looks the same."""
        listed = self.pixels[self.cores]
        costs = np.array([self._costs(listed, colour) for colour in colours])
        owners = np.full(self.ink.shape, -1, np.int8)
        if costs.size:
            owners[self.cores] = np.where(costs.min(0) <= 1.3, costs.argmin(0), -1)
        return [
            (owners == index) & ~(self.text_mask & (chroma(colour) < 3 * _GREY))
            for index, colour in enumerate(colours)
        ]

    def _unmix(self, listed: Pixels, colour: Colour) -> tuple[Floats, Floats]:
        """Return each pixel's share of `colour`, and its distance from any blend with it."""
        full = np.subtract(colour, self.background, dtype=float)
        length = max(float(np.linalg.norm(full)), 1)
        offsets = (listed - np.array(self.background, float)) / length
        shares = offsets @ full / length
        return shares, np.sqrt(np.maximum((offsets**2).sum(1) - shares**2, 0))

    def _costs(self, listed: Pixels, colour: Colour) -> Floats:
        """Return each pixel's cost, which is up to 1 if a stroke of `colour` may leave it."""
        shares, off = self._unmix(listed, colour)
        faint, heavy = np.maximum(0.9 - shares, 0) / 0.5, np.maximum(shares - 1.05, 0) / 0.35
        return np.asarray(np.hypot(off / (0.17 * np.clip(shares, 0.5, 1)), faint + heavy))


def _strays(canvas: Canvas, box: Box, ink: Mask) -> list[ChartLabel]:
    """Return the labels in the plot whose ink is nearly all of strokes that run on beyond them."""
    doubtful = [n for n in canvas.within(box) if not (n.confident and len(n.text) > 2)]
    if not doubtful:
        return []
    parts, stats, _ = connected_components(morph(ink, cv2.MORPH_DILATE, 3, 3))
    corners = np.column_stack([stats[:, :2], stats[:, :2] + stats[:, 2:4]]) + 2 * box[:2]
    found = []
    for label in doubtful:
        area, limits = window(label.box, box), grown(label.box, 0.5 * canvas.em)
        own = corners[parts[area][ink[area]] - 1]
        leaves = ((own[:, :2] < limits[:2]) | (own[:, 2:] > limits[2:])).any(1)
        if len(own) and leaves.mean() > _STRAY_SHARE:
            found.append(label)
    return found


def _gridline_mask(grey: Mask, ink: Mask, ticks: list[float], em: float) -> Mask:
    """Return the mask of the gridlines, the border and its tick marks."""
    plain = ink & grey
    horizontal = morph(plain, cv2.MORPH_CLOSE, 5, 1).mean(1)
    rows = np.arange(len(ink))
    at_tick = np.abs(rows[:, None] - np.array(ticks)).min(1) < 2.5
    is_rule = (horizontal > np.where(at_tick, 0.4, 0.93))[:, None] & grey
    vertical = morph(plain, cv2.MORPH_CLOSE, 1, 5).mean(0) > 0.6
    is_rule |= vertical & grey
    edge = round(0.45 * em)
    is_rule[at_tick, :edge] |= grey[at_tick, :edge]
    return np.asarray(is_rule)
