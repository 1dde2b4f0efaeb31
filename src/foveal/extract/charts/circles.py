"""Finds discs and rings, and the slices that they are cut into."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from foveal.extract.charts.canvas import Canvas, Floats
from foveal.geometry import grown, holds
from foveal.imaging.arrays import Pixels, morph, runs
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.imaging.colour import Colour, as_colour, colour_distance
from foveal.imaging.components import find_contours
from foveal.schema.base import Box

_THUMBNAIL_PIXELS = 100_000
"""The pixels of the copy in which discs are sought."""
_MIN_RADIUS = 1.8
"""A radius, in text heights."""
_STEPS, _RINGS = 1440, 24
_MIN_CONTRAST, _MAX_STROKES = 10, 4


class PieSlice(NamedTuple):
    """A sector of one colour."""

    colour: Colour
    start: float
    share: float
    """Like `start`, a part of a turn, clockwise from the top."""


@dataclass(frozen=True)
class Disc:
    """A circle, with the background colour around it."""

    x: float
    y: float
    radius: float
    background: Colour

    @property
    def box(self) -> Box:
        return grown(Box(self.x, self.y, self.x, self.y), self.radius)

    def point(self, turn: float) -> tuple[float, float]:
        """Return the point on the rim at a part of a turn, clockwise from the top."""
        angle = turn * math.tau
        return self.x + self.radius * math.sin(angle), self.y - self.radius * math.cos(angle)

    def turn_of(self, x: float, y: float) -> float:
        """Return the direction of a point as a part of a turn, clockwise from the top."""
        return math.atan2(x - self.x, self.y - y) / math.tau % 1


def make_thumbnail(canvas: Canvas) -> tuple[Pixels, float]:
    """Return a small copy of the picture, and the canvas's pixels to one of its own."""
    pixels = canvas.scene.pixels
    stride = math.ceil(math.sqrt(pixels.shape[0] * pixels.shape[1] / _THUMBNAIL_PIXELS))
    stride = min(stride, max(round(0.3 * canvas.em * canvas.downscale), stride // 3, 1))
    size = max(pixels.shape[1] // stride, 1), max(pixels.shape[0] // stride, 1)
    whole = pixels[: size[1] * stride, : size[0] * stride]
    return np.asarray(
        cv2.resize(whole, size, interpolation=cv2.INTER_NEAREST)
    ), stride / canvas.downscale


def find_discs(canvas: Canvas, thumbnail: Pixels, stride: float) -> list[Disc]:
    """Find round contours in the thumbnail, and fit a circle to each at full size."""
    sample = np.ascontiguousarray(thumbnail[::3, ::3])
    first = dominant_colour(sample)
    rest = sample[colour_contrast(sample, first) > _MIN_CONTRAST]
    found: list[Disc] = []
    for background in (
        [first, dominant_colour(rest)] if len(rest) > 0.1 * sample[..., 0].size else [first]
    ):
        solid = morph(colour_contrast(thumbnail, background) > _MIN_CONTRAST, cv2.MORPH_OPEN, 3, 3)
        solid = morph(solid, cv2.MORPH_CLOSE, 3, 3)
        for contour in find_contours(solid, holes=True):
            if len(contour) < 16:
                continue
            (x, y), radius = cv2.minEnclosingCircle(contour)
            full = 0.5 * math.tau * radius**2
            # Holes are outlined the other way round, and so have a positive area.
            is_round = -cv2.contourArea(contour, oriented=True) > 0.72 * full
            if is_round and radius * stride >= _MIN_RADIUS * canvas.em:
                disc = _fit_circle(
                    canvas, Disc(x * stride, y * stride, radius * stride, background), stride
                )
                if disc and all(math.hypot(disc.x - d.x, disc.y - d.y) > d.radius for d in found):
                    found.append(disc)
    return found


def _polar(canvas: Canvas, disc: Disc, radii: Floats, steps: int) -> Pixels:
    """Sample the disc in polar form: a row for each radius, and a column for each angle."""
    reach = float(radii.max()) + 2
    area = canvas.clip(grown(Box(disc.x, disc.y, disc.x, disc.y), reach))
    angles = (np.arange(steps) + 0.5) * math.tau / steps
    xs = disc.x - area.x1 - 0.5 + np.outer(radii, np.sin(angles))
    ys = disc.y - area.y1 - 0.5 - np.outer(radii, np.cos(angles))
    maps = xs.astype(np.float32), ys.astype(np.float32)
    return np.asarray(
        cv2.remap(canvas.crop(area), *maps, cv2.INTER_LINEAR, borderValue=disc.background)
    )


def _fit_circle(canvas: Canvas, rough: Disc, stride: float) -> Disc | None:
    """Return the least-squares circle through the rim, or None if the rim is not round."""
    radii = np.arange(0.8 * rough.radius - stride, rough.radius + 2 * stride + 2, 0.5)
    contrast = colour_contrast(_polar(canvas, rough, radii, 120), rough.background)
    inside = contrast > np.maximum(0.5 * np.median(contrast[:6], axis=0), _MIN_CONTRAST)
    rims = radii[np.argmin(inside, axis=0)]
    angles = (np.arange(120) + 0.5) * math.tau / 120
    terms = np.column_stack([np.sin(angles), -np.cos(angles), np.ones(120)])
    near = rims > radii[0]
    for tolerance in (0.06 * rough.radius, 0.02 * rough.radius + 1, 0.005 * rough.radius + 1):
        if near.mean() < 0.7:
            return None
        fit = np.linalg.lstsq(terms[near], rims[near])[0]
        near = np.abs(terms @ fit - rims) < tolerance
    x, y, radius = fit.tolist()
    return Disc(rough.x + x, rough.y + y, radius, rough.background) if near.mean() > 0.7 else None


def find_slices(canvas: Canvas, disc: Disc) -> list[PieSlice]:
    """Return the slices clockwise, or none if colours change along the radius but at a hole."""
    radii = np.linspace(0.3, 0.96, 48) * disc.radius
    filled = (
        colour_contrast(_polar(canvas, disc, radii, 90), disc.background) > _MIN_CONTRAST
    ).mean(1) > 0.75
    if not filled[-2]:
        return []
    inner = max(radii[runs(filled)[-1][0]] + 0.03 * disc.radius, 0.45 * disc.radius)
    rings = _polar(canvas, disc, np.linspace(min(inner, radii[-2]), radii[-1], _RINGS), _STEPS)
    colours = np.median(rings, axis=0)
    if (np.abs(rings - colours).max(2) < 24).mean() < 0.75:
        return []
    blur = math.ceil(_STEPS / (math.tau * 0.7 * disc.radius) * 0.6)
    steady = np.abs(np.roll(colours, blur, 0) - np.roll(colours, -blur, 0)).max(1) < _MIN_CONTRAST
    is_background = np.abs(colours - disc.background).max(1) <= _MIN_CONTRAST
    first = int(np.argmin(steady & ~is_background))
    colours, flat, is_background = (
        np.roll(a, -first, 0) for a in (colours, steady & ~is_background, is_background)
    )
    spans: list[tuple[int, int, Colour]] = []
    halfway = replace(disc, radius=(inner + radii[-1]) / 2)

    def is_in_text(start: int, stop: int, _: Colour) -> bool:
        ends = [halfway.point((step + first) / _STEPS) for step in (start, stop)]
        return any(all(holds(label.box, *end) for end in ends) for label in canvas.labels)

    for start, stop in runs(flat):
        colour = as_colour(np.median(colours[start:stop], axis=0))
        # A slice is as wide as its colour at the rim, but a border is equally thin throughout.
        if stop - start < 2 * blur + 1 and not _is_wedge(
            rings, (start + stop) // 2 + first, colour
        ):
            continue
        # Across a narrow ring, a label's letters outweigh the colour of their slice.
        for back in range(2, min(len(spans), _MAX_STROKES) + 1):
            is_resumed = colour_distance(colour, spans[-back][2]) < 14
            if is_resumed and all(is_in_text(*span) for span in spans[1 - back :]):
                del spans[1 - back :]
                break
        if (
            spans
            and colour_distance(colour, spans[-1][2]) < 14
            and not is_background[spans[-1][1] : start].any()
        ):
            start, _, colour = spans.pop()
        spans.append((start, stop, colour))
    wraps = len(spans) > 1 and colour_distance(spans[0][2], spans[-1][2]) < 14
    if wraps and not (is_background[: spans[0][0]].any() or is_background[spans[-1][1] :].any()):
        spans[0] = (spans.pop()[0] - _STEPS, *spans[0][1:])
    if len(spans) < 2 or sum(stop - start for start, stop, _ in spans) < 0.7 * _STEPS:
        return []
    stops = [spans[-1][1] - _STEPS, *(stop for _, stop, _ in spans)]
    cuts = [(stop + span[0]) / 2 for stop, span in zip(stops, spans, strict=False)]
    found = [
        PieSlice(colour, (start + first) / _STEPS % 1, (stop - start) / _STEPS)
        for (start, stop), (_, _, colour) in zip(
            pairwise([*cuts, cuts[0] + _STEPS]), spans, strict=True
        )
    ]
    return sorted(found, key=lambda piece: (piece.start + 0.003) % 1)


def _is_wedge(rings: Pixels, step: int, colour: Colour) -> bool:
    """Return whether the colour at this angle widens towards the rim, unlike a border."""
    near = np.take(rings, range(step - 12, step + 13), axis=1, mode="wrap")
    widths = (np.abs(near - np.array(colour, float)).max(2) < 16).sum(1)
    return bool(widths[-6:].mean() >= max(widths[:6].mean(), 3) and max(colour) < 250)
