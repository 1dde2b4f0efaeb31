"""Turns a word or a run of words into what the font model sees. Training uses the same code."""

import math
import re
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import grown
from foveal.imaging.arrays import Pixels, border_pixels, channel_max, morph, runs, window
from foveal.imaging.colour import Colour
from foveal.imaging.components import label_components
from foveal.schema.base import Box
from foveal.schema.design import Family

Floats = NDArray[np.floating]

FAMILIES: tuple[Family, ...] = ("sans", "serif", "mono")

HEIGHT, WIDTH = 24, 80
"""Of one view of a strip. The ink fills all but `_MARGIN` rows above and below."""
_MARGIN = 2
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_LEAST_LUMA = 0.25
"""Of the strongest channel's contrast. With less, the ink differs from its fill by hue alone."""
_FILL_NOISE, _FAINTEST = 6, 4
_INK, _RULE = 0.35, 0.9
_LETTER_CLASSES = [
    re.compile(pattern)
    for pattern in (
        "[A-Z]", "[bdfhkl]", "[ij]", "t", "[gjpqy]", "[acemnorsuvwxz]", r"\d", r"[(){}\[\]|/\\$@]",
        "[,;_]", "[\u2e80-\ud7ff]", "[\xc0-\u2e7f]",
    )
]  # fmt: skip
_NARROW, _WIDE = re.compile(r"[iljtfrI.,:;'!|()\[\] ]"), re.compile("[mwMW%@]")
FEATURES = len(_LETTER_CLASSES) + 15


@dataclass(frozen=True)
class Specimen:
    """Some text, cut out and measured against its fill."""

    ink: Box
    fill: Floats
    peak: Floats
    """How the strongest ink differs from the fill. Thin strokes fall short of their colour."""
    strip: Floats
    """The ink's strength as a share of the peak, scaled to `HEIGHT` rows."""
    features: Floats


def cut_specimen(pixels: Pixels, box: Box, text: str, rough_fill: Colour) -> Specimen | None:
    """Return the text in `box`, or None if it has no ink."""
    fill = _fill(pixels, box, rough_fill)
    rows, columns = window(grown(box, 1))
    patch = _own_patch(pixels, grown(box, 1), fill)
    if min(patch.shape[:2]) < 3:
        return None
    # In the mean, the fringes of subpixel text cancel out. JPEG keeps it, and keeps luma sharp.
    shift = np.array(cv2.mean(patch)[:3], np.float32)
    has_luma = abs(shift @ LUMA) > _LEAST_LUMA * np.abs(shift).max()
    axis = LUMA * np.sign(shift @ LUMA) if has_luma else shift / max(np.abs(shift).sum(), 1e-6)
    signal = patch @ axis
    if signal.max() < _FAINTEST or shift @ axis <= 0 or not (inked := _inked(signal)):
        return None
    top, bottom, left, right = inked
    body = signal[top:bottom, left:right]
    levels = np.sort(body[body > _INK * body.max()])
    *quantiles, peak, most = levels[
        (len(levels) * np.array([0.3, 0.6, 0.85, 0.97, 0.9999])).astype(int)
    ]
    hue = shift / (shift @ axis)
    room = np.where(hue > 0, 255 - fill, fill) @ np.abs(axis)
    height, count = bottom - top, len(text)
    features = [
        *(bool(pattern.search(text)) for pattern in _LETTER_CLASSES),
        *(4 * (level / peak - 0.8) for level in (*quantiles, most)),
        2 * math.log(height / 12),
        math.log(count) - 1.5,
        2 * math.log(1.8 * (right - left) / count / height),
        3 * len(_NARROW.findall(text)) / count,
        3 * len(_WIDE.findall(text)) / count,
        2 * peak / 255 - 1,
        4 * min(math.log(max(room, 1) / peak), 0.7) - 1,
        2 * fill @ LUMA / 255 - 1,
        np.sign(shift @ LUMA),
        min(np.ptp(hue), 2),
        4 * np.abs(np.diff(body, axis=1)).sum() / np.abs(body).sum() - 2,
    ]
    x, y = columns.start, rows.start
    return Specimen(
        Box(x + left, y + top, x + right, y + bottom),
        fill,
        hue * peak,
        _strip(signal / peak, inked),
        np.array(features, np.float32),
    )


def view_of(strip: Floats, start: int) -> Floats:
    """Return `WIDTH` columns of a strip. A short one is repeated."""
    return strip.take(range(start, start + WIDTH), axis=1, mode="wrap")


def _fill(pixels: Pixels, box: Box, rough: Colour) -> Floats:
    """Return the median of the pixels around the text that are about as light as `rough`."""
    around = pixels[window(grown(box, 0.3 * box.height))]
    listed = around[:: len(around) // 16 + 1, :: around.shape[1] // 40 + 1].reshape(-1, 3)
    away = listed - np.array(rough, np.float32)
    near = listed[(np.abs(away @ LUMA) <= _FILL_NOISE) & (np.abs(away).max(1) <= 5 * _FILL_NOISE)]
    return np.array(np.sort(near, axis=0)[len(near) // 2] if len(near) else rough, np.float32)


def _own_patch(pixels: Pixels, box: Box, fill: Floats) -> Floats:
    """Return how the pixels in a box differ from the fill, less any ink that comes from outside.

    That is the page around a badge, a frame, or a part of an icon.
    """
    patch = pixels[window(box)] - fill
    if not patch.size:
        return patch
    least = _INK * np.abs(patch).max()
    if np.abs(border_pixels(patch)).max() <= least:
        return patch
    rows, columns = window(grown(box, 2 + 0.2 * box.height))
    ink = channel_max(np.abs(pixels[rows, columns] - fill)) > least
    labels, own = label_components(ink), window(box, Box(columns.start, rows.start, 0, 0))
    is_foreign = ink & np.isin(labels, border_pixels(labels))
    if is_foreign[own].sum() < 0.8 * ink[own].sum():
        patch[morph(is_foreign, cv2.MORPH_DILATE, 3, 3)[own] > 0] = 0
    return patch


def _inked(signal: Floats) -> tuple[int, int, int, int] | None:
    """Return the top, bottom, left and right of the letters, without rules or other lines."""
    ink = signal > _INK * signal.max()
    if ink.shape[1] > 1.5 * len(ink):
        ink[ink.mean(1) > _RULE] = False
    counts = ink.sum(1)
    if not (bands := runs(counts, bridge=0.14 * len(ink))):
        return None
    top, bottom = max(bands, key=lambda band: counts[slice(*band)].sum())
    columns = np.flatnonzero(ink[top:bottom].any(0))
    return top, bottom, int(columns[0]), int(columns[-1]) + 1


def _strip(signal: Floats, inked: tuple[int, int, int, int]) -> Floats:
    top, bottom, left, right = inked
    rows = HEIGHT - 2 * _MARGIN
    scale = rows / max(bottom - top, 2)
    # One more pixel on each side holds the faint edges of the strokes.
    padded = cv2.copyMakeBorder(signal, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    body = padded[top : bottom + 2, left : right + 2]
    size = max(round(body.shape[1] * scale), 1), min(round(len(body) * scale / 2) * 2, 2 * HEIGHT)
    resized = cv2.resize(body, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    spare = (HEIGHT - size[1]) // 2
    resized = resized[-spare:spare] if spare < 0 else resized
    above = max(spare, 0)
    strip = cv2.copyMakeBorder(resized, above, above, 1, 1, cv2.BORDER_CONSTANT)
    return np.asarray(strip, np.float32).clip(-0.5, 1.5)
