"""The thin ink of a plot, which is its lines and dots, sorted by colour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from foveal.extract.charts.canvas import Canvas, Floats, morph
from foveal.extract.charts.palette import as_colour, bins, commonest, contrast
from foveal.geometry import grown
from foveal.imaging.arrays import Mask, Pixels, channel_max, window
from foveal.imaging.colour import Colour, chroma
from foveal.schema.base import Box

_VISIBLE = 34
_GREY = 24
_COARSER = 0b11110_11110_11110
_MOST_SERIES = 12
_MOST_INK = 0.3
"""The share of a plot above which its ink is a picture or a page of text."""


@dataclass(frozen=True, eq=False)
class Strokes:
    box: Box
    pixels: Pixels
    ground: Colour
    strength: Pixels
    """Each pixel's contrast with the ground."""
    ink: Mask
    written: Mask

    @classmethod
    def of(cls, canvas: Canvas, box: Box, ground: Colour, ticks: Sequence[float]) -> "Strokes":
        """The strokes in `box`, but for the plot's own lines."""
        unit, pixels = canvas.unit, canvas.crop(box)
        strength = contrast(pixels, ground)
        thin = morph(strength, cv2.MORPH_TOPHAT, 1.2 * unit, 1.2 * unit)
        ink = (strength > _VISIBLE) & (thin > 0.7 * _VISIBLE)
        ink &= ~_rules(pixels, ground, ink, [place - box.y1 for place in ticks], unit)
        written = np.zeros_like(ink)
        for label in canvas.within(grown(box, 4 * unit)):
            is_text = len(label.text) > 1 or (label.sure and label.number)
            if is_text and min(label.box.width, label.box.height) < 2 * unit:
                written[window(grown(label.box, -0.08 * unit), box)] = True
        return cls(box, pixels, ground, strength, ink & (ink.mean() < _MOST_INK), written)

    def without(self, boxes: Sequence[Box]) -> "Strokes":
        ink = self.ink.copy()
        for box in boxes:
            ink[window(box, self.box)] = False
        return replace(self, ink=ink)

    @cached_property
    def cores(self) -> Mask:
        """The middles of strokes, where their colour is least mixed with the ground."""
        own = self.strength * self.ink
        return np.asarray(self.ink & (own >= 0.8 * morph(own, cv2.MORPH_DILATE, 3, 3)))

    def colours(self, known: Sequence[Colour], least: float) -> list[Colour]:
        """The `known` colours, then others that at least `least` pixels have."""
        left = self.pixels[self.cores & ~self.written]
        found = list(known)
        for colour in known:
            left = left[self._misfits(left, colour) > 1]
        for _ in range(2 * _MOST_SERIES):
            if len(left) < least or len(found) >= _MOST_SERIES:
                break
            keys = bins(left) & _COARSER
            seed = commonest(left[keys == np.bincount(keys).argmax()])
            shares, off = self._mixtures(left, seed)
            kin = left[(shares > 0.7) & (shares < 1.7) & (off < 0.06 * shares + 0.02)]
            power = np.abs(kin - np.array(self.ground)).max(1)
            colour = as_colour(kin[power >= np.percentile(power, 60)].mean(0)) if len(kin) else seed
            own = (self._misfits(left, colour) <= 0.7) | (self._misfits(left, seed) <= 0.5)
            if own.sum() >= least:
                found.append(colour)
            left = left[~own]
        return found

    def masks(self, colours: Sequence[Colour]) -> list[Mask]:
        """The pixels of each colour. Grey ones are not told from text, so they avoid it."""
        listed = self.pixels[self.cores]
        misfits = np.array([self._misfits(listed, colour) for colour in colours])
        owners = np.full(self.ink.shape, -1, np.int8)
        if misfits.size:
            owners[self.cores] = np.where(misfits.min(0) <= 1.3, misfits.argmin(0), -1)
        return [
            (owners == index) & ~(self.written & (chroma(colour) < 3 * _GREY))
            for index, colour in enumerate(colours)
        ]

    def _mixtures(self, listed: Pixels, colour: Colour) -> tuple[Floats, Floats]:
        """How much of `colour` each pixel has, and how far it is from any blend with the ground."""
        full = np.subtract(colour, self.ground, dtype=float)
        length = max(float(np.linalg.norm(full)), 1)
        offsets = (listed - np.array(self.ground, float)) / length
        shares = offsets @ full / length
        return shares, np.sqrt(np.maximum((offsets**2).sum(1) - shares**2, 0))

    def _misfits(self, listed: Pixels, colour: Colour) -> Floats:
        """Up to 1 for a pixel that a stroke of `colour` may leave."""
        shares, off = self._mixtures(listed, colour)
        faint, heavy = np.maximum(0.9 - shares, 0) / 0.5, np.maximum(shares - 1.05, 0) / 0.35
        return np.asarray(np.hypot(off / (0.17 * np.clip(shares, 0.5, 1)), faint + heavy))


def _rules(pixels: Pixels, ground: Colour, ink: Mask, ticks: list[float], unit: float) -> Mask:
    """Gridlines, the frame and its tick marks."""
    grey = channel_max(pixels) - ~channel_max(~pixels) < _GREY + chroma(ground)
    plain = ink & grey
    level = morph(plain, cv2.MORPH_CLOSE, 5, 1).mean(1)
    rows = np.arange(len(ink))
    at_tick = np.abs(rows[:, None] - np.array(ticks)).min(1) < 2.5
    ruled = (level > np.where(at_tick, 0.4, 0.93))[:, None] & grey
    upright = morph(plain, cv2.MORPH_CLOSE, 1, 5).mean(0) > 0.6
    ruled |= upright & grey
    edge = round(0.45 * unit)
    ruled[at_tick, :edge] |= grey[at_tick, :edge]
    return np.asarray(ruled)
