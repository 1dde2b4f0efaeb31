"""Deskews and reads category labels that are printed at an angle."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from foveal.extract.charts.canvas import Canvas, ChartLabel, Floats
from foveal.geometry import covered, grown
from foveal.imaging.arrays import Pixels, morph, runs
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.imaging.colour import Colour
from foveal.imaging.components import connected_components
from foveal.schema.base import Box

_ANGLES = [math.radians(degrees) for degrees in (*range(15, 91, 5), *range(-75, -14, 15))]
_MAX_HEIGHT = 12
"""In text heights."""


def read_rotated(canvas: Canvas, row: Sequence[ChartLabel], plot: Box) -> list[ChartLabel]:
    """Read the rotated labels that start at the top of `row`, each boxed narrowly at its tick."""
    em, top = canvas.em, min(label.box.y1 for label in row)
    left, right = min(plot.x1, row[0].box.x1) - 2 * em, max(plot.x2, row[-1].box.x2)
    area = canvas.clip(Box(left, top, right, top + _MAX_HEIGHT * em))
    pixels = canvas.crop(area)
    background = dominant_colour(pixels[: round(2 * em)])
    points = _ink_points(pixels, background, em, [label.x - area.x1 for label in row])
    if len(points) < 20 or np.ptp(points[:, 1]) < 0.85 * em:  # One horizontal line after all.
        return []
    angle = max(_ANGLES, key=lambda angle: _sharpness(points @ _rotation(angle)[1], em))
    along, across = _rotation(angle) @ points.T
    depths = (across - across.min()).astype(int)
    counts = np.bincount(depths)
    found, tips = [], []
    bands = runs(counts > 0.06 * np.percentile(counts, 90), 1)
    if sum(counts[a:b].sum() for a, b in bands if b - a < 1.1 * em) < 0.6 * len(points):
        return []
    for start, stop in bands:
        own = (depths >= start) & (depths < stop)
        ink = Box(*(points[own].min(0) + area[:2]), *(points[own].max(0) + area[:2] + 1))
        if not 0.25 * em < stop - start < 1.5 * em or ink.y1 > top + 1.2 * em:
            continue
        if ink.x2 <= plot.x1 + 0.2 * em and ink.y1 < top + 0.5 * em:
            continue  # The lowest tick of the value axis.
        deskewed = Box(along[own].min(), across[own].min(), along[own].max(), across[own].max())
        label = _already_read(canvas, ink) or ChartLabel(
            _read_deskewed(canvas, pixels, background, angle, deskewed), ink
        )
        if label.text:
            found.append(ChartLabel(label.text, ink, label.confident))
            tip = np.array(
                [deskewed.x2 if angle > 0 else deskewed.x1, deskewed.centre[1]]
            ) @ _rotation(angle)
            tips.append(float(tip[0]) + area.x1)
    # A label either ends at its tick or is centred under it; the right guess is evenly spaced.
    centres = [label.x for label in found]
    positions = centres if _unevenness(centres) < _unevenness(tips) - 1 else tips
    pointed = [
        ChartLabel(label.text, Box(x - 1, label.box.y1, x + 1, label.box.y2), label.confident)
        for label, x in zip(found, positions, strict=True)
    ]
    return sorted(pointed, key=lambda label: label.x)


def _ink_points(pixels: Pixels, background: Colour, em: float, columns: Sequence[float]) -> Floats:
    """Return the x and y of the labels' ink, down to the first clear row."""
    contrast = colour_contrast(pixels, background)
    ink = contrast > 50
    ink &= morph(ink, cv2.MORPH_OPEN, 3 * em, 1) == 0
    ink &= morph(ink, cv2.MORPH_OPEN, 1, 3 * em) == 0
    blobs, stats, _ = connected_components(ink)
    ink &= ~np.r_[False, (stats[:, 1] == 0) & (stats[:, 2] <= 0.2 * em)][blobs]  # Tick marks.
    bands = runs(ink[:, max(int(min(columns) - em), 0) : int(max(columns) + em)].any(1), 3)
    bottom = next((b for a, b in bands if b - a > 0.4 * em), 0)
    return np.argwhere(ink[:bottom])[:, ::-1].astype(float)


def _rotation(angle: float) -> Floats:
    """Return the directions along and across text that rises by `angle`."""
    return np.array([(math.cos(angle), -math.sin(angle)), (math.sin(angle), math.cos(angle))])


def _sharpness(depths: Floats, em: float) -> float:
    """Score a projection profile. At the text's angle, the ink gathers in narrow bands."""
    counts = np.convolve(np.bincount((depths - depths.min()).astype(int)), np.ones(3))
    # Against its own blur, since at a shallow angle any long row of labels gathers somewhat.
    blurred = np.convolve(counts, np.ones(side := round(2 * em)) / side)
    return float((counts**2).sum() / (blurred**2).sum() / (counts > 0).mean())


def _unevenness(positions: Sequence[float]) -> float:
    """Return the mean deviation of the steps between positions from their median."""
    steps = np.diff(sorted(positions))
    return float(np.abs(steps - np.median(steps)).mean()) if len(steps) else 0


def _already_read(canvas: Canvas, ink: Box) -> ChartLabel | None:
    """Return the confident OCR label that boxes just this ink, if there is one."""
    for label in canvas.within(ink):
        whole = covered(ink, grown(label.box, 1)) > 0.97
        if whole and covered(label.box, grown(ink, 0.6 * canvas.em)) > 0.97 and label.confident:
            return label
    return None


def _read_deskewed(
    canvas: Canvas, pixels: Pixels, background: Colour, angle: float, deskewed: Box
) -> str:
    """Rotate one label to the horizontal and read it."""
    zoom = 3
    box = grown(deskewed, 0.22 * deskewed.height + 1)
    warp = np.column_stack([_rotation(angle), (-box.x1, -box.y1)]) * zoom
    size = round(box.width * zoom), round(box.height * zoom)
    line = cv2.warpAffine(pixels, warp, size, flags=cv2.INTER_CUBIC, borderValue=background)
    return canvas.scene.rereader.read(np.asarray(line), Box(0, 0, *size)).text
