"""Category labels that are written at an angle."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from foveal.extract.charts.canvas import Canvas, Floats, Label, morph
from foveal.extract.charts.palette import commonest, contrast
from foveal.geometry import covered, grown
from foveal.imaging.arrays import Pixels, runs
from foveal.imaging.colour import Colour
from foveal.schema.base import Box

_ANGLES = [math.radians(degrees) for degrees in (*range(15, 91, 5), *range(-75, -14, 15))]
_TALLEST = 12
"""In text heights."""
_MOST_READS = 40


def read_slanted(canvas: Canvas, row: Sequence[Label], plot: Box) -> list[Label]:
    """The labels that hang from the top of `row`, each boxed narrowly where it points."""
    unit, top = canvas.unit, min(label.box.y1 for label in row)
    left, right = min(plot.x1, row[0].box.x1) - 2 * unit, max(plot.x2, row[-1].box.x2)
    area = canvas.fit(Box(left, top, right, top + _TALLEST * unit))
    pixels = canvas.crop(area)
    ground = commonest(pixels[: round(2 * unit)])
    points = _ink(pixels, ground, unit, [label.x - area.x1 for label in row])
    if len(points) < 20 or np.ptp(points[:, 1]) < 0.85 * unit:  # One level line after all.
        return []
    angle = max(_ANGLES, key=lambda angle: _sharpness(points @ _axes(angle)[1]))
    along, across = _axes(angle) @ points.T
    depths = (across - across.min()).astype(int)
    counts = np.bincount(depths)
    found, tips, reads = [], [], 0
    bands = runs(counts > 0.06 * np.percentile(counts, 90), 1)
    if sum(counts[a:b].sum() for a, b in bands if b - a < 1.1 * unit) < 0.6 * len(points):
        return []
    for start, stop in bands:
        own = (depths >= start) & (depths < stop)
        ink = Box(*(points[own].min(0) + area[:2]), *(points[own].max(0) + area[:2] + 1))
        if not 0.25 * unit < stop - start < 1.5 * unit or ink.y1 > top + 1.2 * unit:
            continue
        if ink.x2 <= plot.x1 + 0.2 * unit and ink.y1 < top + 0.5 * unit:
            continue  # The lowest tick of the value axis.
        level = Box(along[own].min(), across[own].min(), along[own].max(), across[own].max())
        label = _already_read(canvas, ink)
        if not label and (reads := reads + 1) <= _MOST_READS:
            label = Label(_read_level(canvas, pixels, ground, angle, level), ink)
        if label and label.text:
            found.append(Label(label.text, ink, label.sure))
            tip = np.array([level.x2 if angle > 0 else level.x1, level.centre[1]]) @ _axes(angle)
            tips.append(float(tip[0]) + area.x1)
    # A label either ends at its tick or is centred under it; the right guess is evenly spaced.
    centres = [label.x for label in found]
    places = centres if _unevenness(centres) < _unevenness(tips) - 1 else tips
    pointed = [
        Label(label.text, Box(x - 1, label.box.y1, x + 1, label.box.y2), label.sure)
        for label, x in zip(found, places, strict=True)
    ]
    return sorted(pointed, key=lambda label: label.x)


def _ink(pixels: Pixels, ground: Colour, unit: float, columns: Sequence[float]) -> Floats:
    """The x and y of the labels' ink, down to the first clear row."""
    strength = contrast(pixels, ground)
    ink = strength > 50
    ink &= morph(ink, cv2.MORPH_OPEN, 3 * unit, 1) == 0
    ink &= morph(ink, cv2.MORPH_OPEN, 1, 3 * unit) == 0
    _, blobs, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    ink &= ~((stats[:, 1] == 0) & (stats[:, 2] <= 0.2 * unit))[blobs]  # Tick marks.
    bands = runs(ink[:, max(int(min(columns) - unit), 0) : int(max(columns) + unit)].any(1), 3)
    return np.argwhere(ink[: next((b for a, b in bands if b - a > 0.4 * unit), 0)])[:, ::-1].astype(
        float
    )


def _axes(angle: float) -> Floats:
    """The directions along and across text that rises by `angle`."""
    return np.array([(math.cos(angle), -math.sin(angle)), (math.sin(angle), math.cos(angle))])


def _sharpness(depths: Floats) -> float:
    """Seen along the text, the ink gathers in narrow bands with nothing between them."""
    counts = np.convolve(np.bincount((depths - depths.min()).astype(int)), np.ones(3))
    return float((counts**2).sum() / (counts > 0).mean())


def _unevenness(places: Sequence[float]) -> float:
    steps = np.diff(sorted(places))
    return float(np.abs(steps - np.median(steps)).mean()) if len(steps) else 0


def _already_read(canvas: Canvas, ink: Box) -> Label | None:
    for label in canvas.within(ink):
        whole = covered(ink, grown(label.box, 1)) > 0.97
        if whole and covered(label.box, grown(ink, 0.6 * canvas.unit)) > 0.97 and label.sure:
            return label
    return None


def _read_level(canvas: Canvas, pixels: Pixels, ground: Colour, angle: float, level: Box) -> str:
    zoom = 3
    box = grown(level, 0.22 * level.height + 1)
    warp = np.column_stack([_axes(angle), (-box.x1, -box.y1)]) * zoom
    size = round(box.width * zoom), round(box.height * zoom)
    line = cv2.warpAffine(pixels, warp, size, flags=cv2.INTER_CUBIC, borderValue=ground)
    return canvas.scene.rereader.read(np.asarray(line), Box(0, 0, *size)).text
