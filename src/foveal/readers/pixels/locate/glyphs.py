"""Recognising the icons that are the same everywhere, by their strokes."""

import math
import re
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.evidence import Box
from foveal.geometry import whole_pixels

Stroke = list[tuple[float, float]]

# What each is called, and the characters that OCR takes it for.
_NAMES = {
    "cross": (r"close|dismiss|x|cross|clear|remove|[×✕✖]", "xX×✕✖╳"),
    "plus": (r"plus|add|new(?: tab)?|create|zoom in|increase|\+", "+＋十"),
    "minus": (r"minus|minimi[sz]e|zoom out|decrease|[-−]", "-−—一"),
    "bars": (r"(?:(?:open |main |navigation )+)?(?:menu|drawer)|hamburger|three lines", "≡☰三"),
    "dots": (r"more(?: options| actions)?|overflow|ellipsis|kebab|(?:three )?dots|menu", "⋮⋯…"),
    "left": (r"(?:go |navigate )?back|navigate up|previous|left arrow|back arrow", "←<‹〈"),
    "right": (r"(?:go )?forward|next|right arrow", "→>›〉"),
    "up": (r"(?:page |scroll |move )?up|up arrow|collapse", "↑^∧"),
    "down": (r"(?:page |scroll |move )?down|down arrow|expand|chevron", "↓∨▼▾"),
    "lens": (r"search|find|magnif\w+(?: glass)?", "Q"),
    "tick": (r"tick|check ?mark|done|confirm", "✓✔√"),
    "star": (r"star|favou?rites?|bookmark", "☆★"),
    "heart": (r"heart|like|favou?rites?", "♡♥"),
    "square": (r"maximi[sz]e|square|stop", "□口"),
    "ring": (r"circle", ""),
}
_SIDE, _MARGIN = 32, 4
_LEAST_CONTRAST = 30
# In pixels of the `_SIDE`: how far nearly all ink may be from the strokes, and they from ink.
_FARTHEST_INK, _FARTHEST_STROKE = 3.4, 2.1


def glyphs_called(label: str) -> set[str]:
    return {name for name, (words, _) in _NAMES.items() if re.fullmatch(words, label, re.I)}


def glyph_read_as(text: str) -> str | None:
    signs = (name for name, (_, read) in _NAMES.items() if len(text) == 1 and text in read)
    return next(signs, None)


def glyph_in(grey: NDArray[np.uint8], box: Box) -> str | None:
    ink = _ink(grey, box)
    if ink is None:
        return None
    to_ink = _distances(ink)
    misfits = {
        (name, number): max(
            float(np.percentile(to_stroke[ink], 95)) / _FARTHEST_INK,
            float(np.percentile(to_ink[strokes], 95)) / _FARTHEST_STROKE,
        )
        + float(to_ink[strokes].mean()) / 4
        for number, (name, strokes, to_stroke) in enumerate(_templates())
    }
    best = min(misfits, key=lambda one: misfits[one])
    return best[0] if misfits[best] <= 1.1 else None


def _ink(grey: NDArray[np.uint8], box: Box) -> NDArray[np.bool_] | None:
    """The marks in the box, centred and at one size. A frame around them is left out."""
    left, top, right, bottom = whole_pixels(box)
    patch = grey[max(top - 2, 0) : bottom + 2, max(left - 2, 0) : right + 2]
    if min(patch.shape) < 3:
        return None
    zoom = 2 * _SIDE / max(patch.shape)
    size = [max(round(side * zoom), 3) for side in patch.shape[::-1]]
    large = cv2.resize(patch, size, interpolation=cv2.INTER_LINEAR if zoom > 1 else cv2.INTER_AREA)
    rim = np.concatenate([large[0], large[-1], large[:, 0], large[:, -1]])
    contrast = np.abs(large - np.median(rim))
    if contrast.max() < _LEAST_CONTRAST:
        return None
    marks = (contrast > 0.5 * contrast.max()).astype(np.uint8)
    x, y, width, height = cv2.boundingRect(marks)
    scale = _SIDE / max(width, height)
    fitted = max(round(width * scale), 1), max(round(height * scale), 1)
    small = cv2.resize(
        marks[y : y + height, x : x + width] * 255, fitted, None, 0, 0, cv2.INTER_AREA
    )
    ink = np.zeros((_SIDE + 2 * _MARGIN,) * 2, bool)
    x, y = (_MARGIN + (_SIDE - side) // 2 for side in fitted)
    ink[y : y + fitted[1], x : x + fitted[0]] = small > 100
    return ink if ink.any() else None


@cache
def _templates() -> list[tuple[str, NDArray[np.bool_], NDArray[np.float32]]]:
    drawn = [(name, _drawn(strokes)) for name, strokes in _shapes()]
    return [(name, mask, _distances(mask)) for name, mask in drawn]


def _shapes() -> list[tuple[str, list[Stroke]]]:
    def turns(strokes: list[Stroke]) -> list[tuple[str, list[Stroke]]]:
        mirrored = [[(-x, y) for x, y in stroke] for stroke in strokes]
        upright = [[[(y, x) for x, y in one] for one in both] for both in (strokes, mirrored)]
        return list(
            zip(("left", "right", "up", "down"), (strokes, mirrored, *upright), strict=True)
        )

    def arc(x: float, y: float, radius: float, start: int = 0, end: int = 360) -> Stroke:
        angles = map(math.radians, range(start, end + 1, 15))
        return [(x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles]

    spikes = [(math.radians(36 * n), 0.48 if n % 2 else 1) for n in range(11)]
    lobes = [*arc(-0.5, 0, 0.5, 135, 345), *arc(0.5, 0, 0.5, 195, 405)]
    return [
        ("cross", [[(0, 0), (1, 1)], [(0, 1), (1, 0)]]),
        ("plus", [[(-1, 0), (1, 0)], [(0, -1), (0, 1)]]),
        ("minus", [[(0, 0), (1, 0)]]),
        *(("bars", [[(0, y), (1, y)] for y in (-gap, 0, gap)]) for gap in (0.28, 0.35, 0.43)),
        ("dots", [arc(0, y, 0.1) for y in (-1, 0, 1)]),
        ("dots", [arc(x, 0, 0.1) for x in (-1, 0, 1)]),
        *turns([[(1, -1), (0, 0), (1, 1)]]),
        *turns([[(1, -1), (0, 0), (1, 1)], [(0, 0), (2, 0)]]),
        *turns([[(1, -1), (0, 0), (1, 1)], [(0, 0), (2.6, 0)]]),
        *(("lens", [arc(0, 0, 1), [(0.7, 0.7), (end, end)]]) for end in (1.25, 1.6, 2)),
        ("tick", [[(0, 0.4), (0.33, 0.72), (1, 0)]]),
        ("star", [[(r * math.sin(a), -r * math.cos(a)) for a, r in spikes]]),
        ("heart", [[(0, 1.25), *lobes, (0, 1.25)]]),
        ("square", [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]]),
        ("ring", [arc(0, 0, 1)]),
    ]


def _drawn(strokes: list[Stroke]) -> NDArray[np.bool_]:
    points = np.concatenate(strokes)
    centre, extent = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0).max()
    canvas = np.zeros((_SIDE + 2 * _MARGIN,) * 2, np.uint8)
    # A stroke's middle lies half of its width inside the ink's edge.
    lines = [(np.array(one) - centre) * (_SIDE - 4) / extent + len(canvas) / 2 for one in strokes]
    cv2.polylines(canvas, [np.round(line - 0.5).astype(np.int32) for line in lines], False, (1,))
    return canvas > 0


def _distances(mask: NDArray[np.bool_]) -> NDArray[np.float32]:
    return np.asarray(cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3), np.float32)
