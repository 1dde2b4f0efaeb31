"""Finds discs and rings, and the slices that they are cut into."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from foveal.extract.charts.canvas import Canvas, Floats, morph
from foveal.extract.charts.palette import as_colour, commonest, contrast
from foveal.imaging.arrays import Pixels, runs
from foveal.imaging.colour import Colour, colour_distance
from foveal.schema.base import Box

_GLANCE = 100_000
"""The pixels of the copy in which discs are sought."""
_SMALLEST = 1.8
"""A radius, in text heights."""
_STEPS, _RINGS = 1440, 24
_VISIBLE = 10


class Slice(NamedTuple):
    colour: Colour
    start: float
    share: float
    """Like `start`, a part of a turn, clockwise from the top."""


@dataclass(frozen=True)
class Disc:
    x: float
    y: float
    radius: float
    ground: Colour

    @property
    def box(self) -> Box:
        reach = self.radius
        return Box(self.x - reach, self.y - reach, self.x + reach, self.y + reach)

    def point(self, turn: float) -> tuple[float, float]:
        angle = turn * math.tau
        return self.x + self.radius * math.sin(angle), self.y - self.radius * math.cos(angle)

    def turn_of(self, x: float, y: float) -> float:
        return math.atan2(x - self.x, self.y - y) / math.tau % 1


def glance(canvas: Canvas) -> tuple[Pixels, float]:
    """A small copy of the picture, and how many pixels of the canvas each of its own stands for."""
    pixels = canvas.scene.pixels
    stride = math.ceil(math.sqrt(pixels.shape[0] * pixels.shape[1] / _GLANCE))
    stride = min(stride, max(round(0.3 * canvas.unit * canvas.shrink), stride // 3, 1))
    size = max(pixels.shape[1] // stride, 1), max(pixels.shape[0] // stride, 1)
    whole = pixels[: size[1] * stride, : size[0] * stride]
    return np.asarray(
        cv2.resize(whole, size, interpolation=cv2.INTER_NEAREST)
    ), stride / canvas.shrink


def find_discs(canvas: Canvas, small: Pixels, stride: float) -> list[Disc]:
    sample = np.ascontiguousarray(small[::3, ::3])
    first = commonest(sample)
    rest = sample[contrast(sample, first) > _VISIBLE]
    found: list[Disc] = []
    for ground in [first, commonest(rest)] if len(rest) > 0.1 * sample[..., 0].size else [first]:
        solid = morph(contrast(small, ground) > _VISIBLE, cv2.MORPH_OPEN, 3, 3)
        solid = morph(solid, cv2.MORPH_CLOSE, 3, 3)
        for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if len(outline) < 16:
                continue
            (x, y), radius = cv2.minEnclosingCircle(outline)
            full = 0.5 * math.tau * radius**2
            # Holes are outlined the other way round, and so have a positive area.
            is_round = -cv2.contourArea(outline, oriented=True) > 0.72 * full
            if is_round and radius * stride >= _SMALLEST * canvas.unit:
                disc = _exact(canvas, Disc(x * stride, y * stride, radius * stride, ground), stride)
                if disc and all(math.hypot(disc.x - d.x, disc.y - d.y) > d.radius for d in found):
                    found.append(disc)
    return found


def _polar(canvas: Canvas, disc: Disc, radii: Floats, steps: int) -> Pixels:
    """A row for each radius, and a column for each step of a turn."""
    reach = float(radii.max()) + 2
    area = canvas.fit(Box(disc.x - reach, disc.y - reach, disc.x + reach, disc.y + reach))
    angles = (np.arange(steps) + 0.5) * math.tau / steps
    xs = disc.x - area.x1 - 0.5 + np.outer(radii, np.sin(angles))
    ys = disc.y - area.y1 - 0.5 - np.outer(radii, np.cos(angles))
    maps = xs.astype(np.float32), ys.astype(np.float32)
    return np.asarray(
        cv2.remap(canvas.crop(area), *maps, cv2.INTER_LINEAR, borderValue=disc.ground)
    )


def _exact(canvas: Canvas, rough: Disc, stride: float) -> Disc | None:
    """The circle through the rim, if there is one."""
    radii = np.arange(0.8 * rough.radius - stride, rough.radius + 2 * stride + 2, 0.5)
    strength = contrast(_polar(canvas, rough, radii, 120), rough.ground)
    inside = strength > np.maximum(0.5 * np.median(strength[:6], axis=0), _VISIBLE)
    rims = radii[np.argmin(inside, axis=0)]
    angles = (np.arange(120) + 0.5) * math.tau / 120
    terms = np.column_stack([np.sin(angles), -np.cos(angles), np.ones(120)])
    near = rims > radii[0]
    for slack in (0.06 * rough.radius, 0.02 * rough.radius + 1, 0.005 * rough.radius + 1):
        if near.mean() < 0.7:
            return None
        fit = np.linalg.lstsq(terms[near], rims[near])[0]
        near = np.abs(terms @ fit - rims) < slack
    x, y, radius = fit.tolist()
    return Disc(rough.x + x, rough.y + y, radius, rough.ground) if near.mean() > 0.7 else None


def find_slices(canvas: Canvas, disc: Disc) -> list[Slice]:
    """Clockwise. There are none unless colours change along the radius only at a hole."""
    radii = np.linspace(0.3, 0.96, 48) * disc.radius
    filled = (contrast(_polar(canvas, disc, radii, 90), disc.ground) > _VISIBLE).mean(1) > 0.75
    if not filled[-2]:
        return []
    inner = max(radii[runs(filled)[-1][0]] + 0.03 * disc.radius, 0.45 * disc.radius)
    rings = _polar(canvas, disc, np.linspace(min(inner, radii[-2]), radii[-1], _RINGS), _STEPS)
    colours = np.median(rings, axis=0)
    if (np.abs(rings - colours).max(2) < 24).mean() < 0.75:
        return []
    blur = math.ceil(_STEPS / (math.tau * 0.7 * disc.radius) * 0.6)
    steady = np.abs(np.roll(colours, blur, 0) - np.roll(colours, -blur, 0)).max(1) < _VISIBLE
    bare = np.abs(colours - disc.ground).max(1) <= _VISIBLE
    first = int(np.argmin(steady & ~bare))
    colours, flat, bare = (np.roll(a, -first, 0) for a in (colours, steady & ~bare, bare))
    spans: list[tuple[int, int, Colour]] = []
    for start, stop in runs(flat):
        colour = as_colour(np.median(colours[start:stop], axis=0))
        # A slice is as wide as its colour at the rim, but a border is equally thin throughout.
        if stop - start < 2 * blur + 1 and not _is_wedge(
            rings, (start + stop) // 2 + first, colour
        ):
            continue
        if (
            spans
            and colour_distance(colour, spans[-1][2]) < 14
            and not bare[spans[-1][1] : start].any()
        ):
            start, _, colour = spans.pop()
        spans.append((start, stop, colour))
    wraps = len(spans) > 1 and colour_distance(spans[0][2], spans[-1][2]) < 14
    if wraps and not (bare[: spans[0][0]].any() or bare[spans[-1][1] :].any()):
        spans[0] = (spans.pop()[0] - _STEPS, *spans[0][1:])
    if len(spans) < 2 or sum(stop - start for start, stop, _ in spans) < 0.7 * _STEPS:
        return []
    stops = [spans[-1][1] - _STEPS, *(stop for _, stop, _ in spans)]
    cuts = [(stop + span[0]) / 2 for stop, span in zip(stops, spans, strict=False)]
    found = [
        Slice(colour, (start + first) / _STEPS % 1, (stop - start) / _STEPS)
        for (start, stop), (_, _, colour) in zip(
            pairwise([*cuts, cuts[0] + _STEPS]), spans, strict=True
        )
    ]
    return sorted(found, key=lambda piece: (piece.start + 0.003) % 1)


def _is_wedge(rings: Pixels, step: int, colour: Colour) -> bool:
    near = np.take(rings, range(step - 12, step + 13), axis=1, mode="wrap")
    widths = (np.abs(near - np.array(colour, float)).max(2) < 16).sum(1)
    return bool(widths[-6:].mean() >= max(widths[:6].mean(), 3) and max(colour) < 250)
