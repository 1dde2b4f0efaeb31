"""Names simple icons, by chamfer matching against stroke templates."""

from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.controls.screen import Screen
from foveal.geometry import grown
from foveal.imaging.arrays import Mask, window
from foveal.imaging.background import grey_contrast
from foveal.imaging.components import bounding_box
from foveal.schema.base import Box

Stroke = list[tuple[float, float]]

_SIDE = 24
_MARGIN = 2
_MAX_COST = 0.55


def _ring(x: float, y: float, radius: float) -> Stroke:
    return [(x + radius * np.cos(a), y + radius * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 25)]


def _rotations(names: str, low: float, high: float, *strokes: Stroke) -> list["Template"]:
    """Return a shape that points left, and its rotations to the right, up and down."""
    left, right, up, down = names.split(",")
    return [
        (left, low, high, list(strokes)),
        (right, low, high, [[(1 - x, y) for x, y in stroke] for stroke in strokes]),
        (up, 1 / high, 1 / low, [[(y, x) for x, y in stroke] for stroke in strokes]),
        (down, 1 / high, 1 / low, [[(y, 1 - x) for x, y in stroke] for stroke in strokes]),
    ]


# A name, the least and greatest width for a height of 1, and strokes in a unit square.
Template = tuple[str, float, float, list[Stroke]]
_TRAY: Stroke = [(0, 0.68), (0, 1), (1, 1), (1, 0.68)]
_STEM: Stroke = [(0.5, 0), (0.5, 0.66)]
_TEMPLATES: list[Template] = [
    ("close", 0.8, 1.25, [[(0, 0), (1, 1)], [(0, 1), (1, 0)]]),
    ("plus", 0.8, 1.25, [[(0.5, 0), (0.5, 1)], [(0, 0.5), (1, 0.5)]]),
    ("check", 0.95, 1.7, [[(0, 0.55), (0.33, 1), (1, 0)]]),
    *(
        ("search", 0.85, 1.18, [[(abs(flip - x), y) for x, y in stroke] for stroke in lens])
        for r in (0.33, 0.39, 0.45)
        for lens in [[_ring(r, r, r), [(1.7 * r, 1.7 * r), (1, 1)]]]
        for flip in (0, 1)
    ),
    ("download", 0.8, 1.25, [_TRAY, _STEM, [(0.22, 0.39), (0.5, 0.66), (0.78, 0.39)]]),
    ("upload", 0.8, 1.25, [_TRAY, _STEM, [(0.22, 0.28), (0.5, 0), (0.78, 0.28)]]),
    *_rotations("back,forward,chevron up,chevron down", 0.35, 0.8, [(1, 0), (0, 0.5), (1, 1)]),
    *_rotations(
        "back,forward,arrow up,arrow down",
        0.8,
        1.5,
        [(0.47, 0), (0, 0.5), (0.47, 1)],
        [(0, 0.5), (1, 0.5)],
    ),
]


def foreground_mask(screen: Screen, box: Box) -> Mask:
    """Return what stands out from the background around the box, cropped to its extent."""
    contrast = grey_contrast(screen.patch(grown(box, 1)), screen.level_around(box, 1))
    return trimmed(contrast > 0.42 * contrast.max())


def trimmed(ink: Mask) -> Mask:
    """Crop a mask to its foreground."""
    return ink[window(bounding_box(ink.astype(np.uint8)))]


def classify_icon(ink: Mask) -> str:
    """Return the name of the shape, or "" if it matches no template."""
    return _classify(ink.tobytes(), *ink.shape)


@lru_cache(maxsize=256)  # The rows of a list repeat their icons.
def _classify(bits: bytes, height: int, width: int) -> str:
    ink = np.frombuffer(bits, np.bool_).reshape(height, width)
    if max(height, width) < 5:
        return ""
    if width > 3.5 * height and ink.mean() > 0.85:
        return "minus"
    if max(height, width) > 2.8 * min(height, width):
        return "more" if _is_three_dots(ink) else ""
    if _is_three_bars(ink):
        return "menu"
    if _is_caret(ink):
        return "chevron down"
    if _is_gear(ink):
        return "settings"
    square = cv2.resize(ink.astype(np.uint8) * 255, (_SIDE, _SIDE)) > 127
    if not square.any() or square.mean() > (0.74 if width < 12 else 0.6):
        return ""
    to_ink = cv2.distanceTransform((~square).astype(np.uint8), cv2.DIST_L2, 3).ravel()
    strokes, to_strokes = _rendered_templates()
    # Thick ink lies further from the middle of its stroke, and is allowed to.
    tolerance = np.minimum(square.sum() / strokes.sum(1) / 2, 3)[:, None] + 0.5
    ink_cost = (np.maximum(to_strokes[:, square.ravel()] - tolerance, 0) ** 2).mean(1)
    cost = ink_cost + strokes @ to_ink**2 / strokes.sum(1)
    fitting = [
        (cost[index], name)
        for index, (name, low, high, _) in enumerate(_TEMPLATES)
        if low <= width / height <= high
        and cost[index] < _MAX_COST
        and not (name.startswith("arrow") and square.mean() > 0.42)
    ]
    return min(fitting, default=(0, ""))[1]


@cache
def _rendered_templates() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return each template's strokes as a row of pixels, and each pixel's distance to them."""
    drawn = np.zeros((len(_TEMPLATES), _SIDE, _SIDE), np.uint8)
    for image, (*_, strokes) in zip(drawn, _TEMPLATES, strict=True):
        lines = [np.array(stroke) * (_SIDE - 1 - 2 * _MARGIN) + _MARGIN for stroke in strokes]
        cv2.polylines(image, [line.round().astype(np.int32) for line in lines], False, 1)
    distances = np.array(
        [cv2.distanceTransform(1 - image, cv2.DIST_L2, 3) for image in drawn], np.float32
    )
    return drawn.reshape(len(drawn), -1).astype(np.float32), distances.reshape(len(drawn), -1)


def _is_three_dots(ink: Mask) -> bool:
    along = np.asarray(ink.any(0 if ink.shape[1] > ink.shape[0] else 1))
    are_round = along.sum() <= 3 * (1.3 * min(ink.shape) + 1)
    return bool((along[1:] & ~along[:-1]).sum() == 2 and are_round)


def _is_three_bars(ink: Mask) -> bool:
    shares = ink.mean(1)
    bars = shares > 0.8
    is_clean = bool((bars | (shares == 0)).mean() > 0.8) and ink.shape[1] > 0.85 * ink.shape[0]
    return is_clean and int((bars[1:] & ~bars[:-1]).sum()) == 2 and shares.min() == 0


def _is_caret(ink: Mask) -> bool:
    """Return whether the ink is a filled triangle that points down."""
    height, width = ink.shape
    expected = np.linspace(width, 1, height)
    fits = np.abs(ink.sum(1) - expected).max() <= max(0.2 * width, 1.5)
    return bool(1.1 < width / height < 2.6 and fits and ink[:, width // 2].all())


def _is_gear(ink: Mask) -> bool:
    """Return whether the ink has a hole in the middle, and six or more even teeth around it."""
    height, width = ink.shape
    if not 0.82 < width / height < 1.22 or width < 10 or ink[height // 2, width // 2]:
        return False
    ys, xs = np.nonzero(ink)
    points = (xs - (width - 1) / 2) + 1j * (ys - (height - 1) / 2)
    rim = points[np.abs(points) > 0.8 * max(width, height) / 2]
    if len(rim) < 12 or np.abs(points).max() > 0.56 * max(width, height):
        return False
    harmonics = np.abs(((rim / np.abs(rim))[:, None] ** np.arange(1, 10)).mean(0))
    return bool(harmonics[5:].max() > 0.27 and harmonics[5:].max() > 1.6 * harmonics[:5].max())
