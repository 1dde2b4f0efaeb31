"""Measures a rounded rectangle closely: its edges, fill, border, shadow and radius."""

import math
from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np

from foveal.extract.style.model_input import LUMA, Floats
from foveal.imaging.arrays import Pixels
from foveal.imaging.colour import Colour, as_colour
from foveal.schema.base import Box
from foveal.schema.design import Side

SIDES: tuple[Side, ...] = get_args(Side)
_SAMPLES = 31
_FAINTEST = 2.5
"""In levels of a channel."""
_OVERSHOOT = 0.16
"""Of a step's height: as much as rescaling and JPEG add beside it."""
_SHARP, _SLOW = 0.65, 0.4
_LARGEST_RADIUS, _CORNER_BAND = 48, 7
_RADIUS_STEP, _MIXED_PENALTY = 1.06, 1.3


class Edge(NamedTuple):
    """One side of a box."""

    profile: Floats
    """The usual colour at each depth, from outside to inside."""
    at: int
    """The index in `profile` of the box's outermost pixel."""
    contrast: float
    border: Floats | None = None
    border_width: float = 0
    shadow: bool = False


@dataclass(eq=False)
class FittedBox:
    box: Box
    fill: Colour
    edges: list[Edge | None]
    """In the order of `SIDES`. A side at the edge of the picture has none."""
    radius: float = 0
    radii: tuple[float, ...] | None = None
    """Clockwise from the top left, where some corners are square."""
    misfit: float = 0
    """How far the corners are from a rounded rectangle's, as a share of the edges' contrast."""


def fit_box(pixels: Pixels, rough: Box, unit: float, noise: float) -> FittedBox | None:
    """Return the box whose sides are near those of `rough`, or None if one does not show.

    `unit` is about a CSS pixel.
    """
    short = min(rough.width, rough.height)
    outward = round(2 + 3 * unit)
    inward = int(min(2 + 2.5 * unit, short / 2 - 1))
    profiles = [side_profile(pixels, rough, side, outward, inward) for side in SIDES]
    if not (inner := [one[-1] for one in profiles if one is not None]):
        return None
    edges = [one if one is None else _edge(one, outward, unit, noise) for one in profiles]
    if any(edge and edge.contrast < _FAINTEST for edge in edges):
        return None
    top, right, bottom, left = (edge.at - outward if edge else 0 for edge in edges)
    box = Box(rough.x1 + left, rough.y1 + top, rough.x2 - right, rough.y2 - bottom)
    if min(box.width, box.height) < 4:
        return None
    fitted = FittedBox(box, as_colour(np.median(inner, 0)), edges)
    _fit_corners(pixels, fitted, unit)
    return fitted


def side_profile(pixels: Pixels, box: Box, side: Side, outward: int, inward: int) -> Floats | None:
    """Return the median colour at each depth across a side, away from the corners."""
    x1, y1, x2, y2 = (int(one) for one in box)
    if side in ("left", "right"):
        pixels, x1, y1, x2, y2 = pixels.swapaxes(0, 1), y1, x1, y2, x2
    if side in ("bottom", "right"):
        pixels, y1 = pixels[::-1], len(pixels) - y2
    if y1 <= 0:
        return None
    short = min(box.width, box.height)
    trim = min(short / 2 - 0.35 * math.sqrt(short), max(_LARGEST_RADIUS, (x2 - x1) / 8))
    along = np.linspace(x1 + trim, x2 - trim - 0.01, _SAMPLES).astype(int)
    depths = np.arange(y1 - outward, y1 + inward + 1).clip(0, len(pixels) - 1)
    ranked = np.sort(pixels[depths[:, None], along], axis=1)
    return np.asarray(ranked[:, _SAMPLES // 3 : -_SAMPLES // 3].mean(1, dtype=np.float32))


def _edge(profile: Floats, expected: int, unit: float, noise: float) -> Edge:
    """Read a profile as a step from one colour to another, with or without a border between."""
    reach = round(1 + 1.5 * unit)
    # The outside is read close by, since another box may begin a few pixels off.
    first = max(expected - reach - 1, 0)
    near, inside = profile[first:], profile[-1]
    outside, step = near[0], inside - near[0]
    height = float(np.abs(step).max())
    shares = (near - outside) @ step / max(step @ step, 1)
    excess = np.abs(near - outside - shares.clip(0, 1)[:, None] * step).max(1)
    if noise:  # JPEG leaves a fringe of another hue along a coloured edge.
        low, high = sorted((outside @ LUMA, inside @ LUMA))
        excess = np.abs(near @ LUMA - (near @ LUMA).clip(low, high))
    peak = int(excess.argmax())
    fading = np.abs(profile[: first + 1] - profile[0]).max(1)
    darkens = bool(outside.sum() < profile[0].sum() and fading[-1] > 1 + noise / 2)
    shadow = darkens and bool(np.diff(fading).max() < max(0.75 * fading[-1], 1.5))
    if excess[peak] <= max(_OVERSHOOT * height, _FAINTEST + noise):
        span = 1 + math.ceil(unit)
        # A shadow or a gradient changes as much, but slowly.
        is_sharp = np.abs(near[span:] - near[:-span]).max(initial=0) >= _SHARP * height
        return Edge(
            profile, first + int((shares >= 0.5).argmax()), height * is_sharp, shadow=shadow
        )
    line = near[peak]
    rise, fall = (
        np.abs(near - end).max(1) / max(np.abs(line - end).max(), 1) for end in (outside, inside)
    )
    start, stop = peak, peak + 1
    while start > 0 and rise[start - 1] > 0.6:
        start -= 1
    while stop < len(near) and fall[stop] > 0.6:
        stop += 1
    contrast = float(max(np.abs(line - outside).max(), np.abs(line - inside).max()))
    # The darkest part of a shadow is no border: it begins slowly, and ends at once.
    onset, end = (
        np.abs(np.diff(part, axis=0)).max(initial=0)
        for part in (profile[: first + peak + 1], near[peak:])
    )
    is_slow = onset < _SLOW * min(end, np.abs(line - profile[0]).max())
    if line.sum() < outside.sum() and is_slow:
        return Edge(profile, first + stop, contrast, shadow=True)
    shadow |= bool(start > 1 and line.sum() < outside.sum() and rise[start - 2] > 0.1 + noise / 10)
    return Edge(profile, first + start, contrast, line, stop - start, shadow)


def _fit_corners(pixels: Pixels, fitted: FittedBox, unit: float) -> None:
    """Set the radius at which the sides' profiles, bent round the corners, match them best."""
    x1, y1, x2, y2 = (int(one) for one in fitted.box)
    half = min(x2 - x1, y2 - y1) / 2
    largest = half if half < 2 * _LARGEST_RADIUS * unit else _LARGEST_RADIUS * unit
    tried = [0.0]
    while tried[-1] < largest:
        tried.append(min(max(tried[-1] + 1, round(tried[-1] * _RADIUS_STEP)), largest))
    side = int(min(half, 0.3 * largest + _CORNER_BAND))
    down, across = np.indices((side, side))
    in_band = np.abs(down - across) <= _CORNER_BAND
    down, across, radii = down[in_band], across[in_band], np.array(tried)[:, None]
    beyond_x, beyond_y = np.maximum(radii - across - 0.5, 0), np.maximum(radii - down - 0.5, 0)
    is_round = (beyond_x > 0) & (beyond_y > 0)
    depth = np.where(is_round, radii - np.hypot(beyond_x, beyond_y) - 0.5, np.minimum(down, across))
    upright = np.where(is_round, beyond_x**2 / (beyond_x**2 + beyond_y**2 + 1e-9), across < down)
    top, right, bottom, left = fitted.edges
    tops, bottoms, lefts, rights = y1 + down, y2 - 1 - down, x1 + across, x2 - 1 - across
    corners = [(top, left, tops, lefts), (top, right, tops, rights)]
    corners += [(bottom, right, bottoms, rights), (bottom, left, bottoms, lefts)]
    losses, misfits = np.zeros((2, len(corners), len(tried)))
    for index, (level, vertical, rows, columns) in enumerate(corners):
        if level and vertical:
            channel = np.ptp(level.profile, axis=0).argmax()
            one, other = (
                np.interp(depth + edge.at, range(len(edge.profile)), edge.profile[:, channel])
                for edge in (level, vertical)
            )
            errors = np.abs(one + upright * (other - one) - pixels[rows, columns, channel])
            errors = np.minimum(errors / max(level.contrast, vertical.contrast), 1)
            losses[index] = (errors**1.5).sum(1)
            # What lies further in, such as a toggle's knob, says nothing against the box.
            misfits[index] = (errors**1.5).mean(1, where=np.abs(depth + 0.5) <= unit + 1)
    # Two corners of a tab or a card's header are square.
    choices = [np.zeros(4, bool), *(np.roll([True, True, False, False], turn) for turn in range(4))]
    totals = np.array([np.where(one[:, None], losses[:, :1], losses).sum(0) for one in choices])
    totals[1:] = _MIXED_PENALTY * totals[1:] + 1
    choice, best = np.unravel_index(totals.argmin(), totals.shape)
    fitted.radius = tried[best]
    shown = sum(bool(level and vertical) for level, vertical, _, _ in corners)
    fitted.misfit = float(
        np.where(choices[choice], misfits[:, 0], misfits[:, best]).sum() / max(shown, 1)
    )
    if choice:
        fitted.radii = tuple(0 if is_square else fitted.radius for is_square in choices[choice])
