"""A second look for a label that the search for text passed over, as it may a faint, short one."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from foveal.evidence import Box, Observation
from foveal.geometry import clamp, grown, whole_pixels
from foveal.readers.pixels.scene import Scene, box_of

_MOST_READ = 12
_LINE_HEIGHT = 32
"""The picture is searched at a size where lines are at most this many pixels high."""
_MOST_PIXELS = 12_000_000
_EDGE = 18
# In heights of a line's box: gaps closed to make words, and to make phrases.
_BRIDGES = (0.08, 0.15)
# A word's ink, in heights of a line's box; a letter's width, in heights of that ink.
_INK_HEIGHTS, _LETTER, _WIDE_LETTER = (0.3, 1.2), 0.6, 1.05
_FARTHEST_RATIO = 1.8


def read_overlooked(scene: Scene, labels: Sequence[str]) -> list[Observation]:
    """The unread marks that have the shape of one of these labels."""
    if not scene.reads_lines or not scene.texts or not labels:
        return []
    lengths = [sum(_LETTER if one.isascii() else _WIDE_LETTER for one in it) for it in labels]
    misfits = {
        box: min(abs(math.log(box.width / box.height / length)) for length in lengths)
        for box in _unread_words(scene)
    }
    likely = [box for box, misfit in misfits.items() if misfit < math.log(_FARTHEST_RATIO)]
    found = []
    for ink in sorted(likely, key=lambda box: misfits[box])[:_MOST_READ]:
        scene.checkpoint()
        box = clamp(grown(ink, 0.3 * ink.height), *scene.picture.image.size)
        text, confidence = scene.read_line(box)
        if text.strip():
            found.append(
                Observation(
                    kind="object",
                    text=text,
                    confidence=confidence,
                    source="ocr",
                    pixel_box=whole_pixels(box),
                )
            )
    return found


def _unread_words(scene: Scene) -> list[Box]:
    scale = min(
        _LINE_HEIGHT / max(scene.text_height, 1), (_MOST_PIXELS / scene.grey.size) ** 0.5, 1
    )
    size = [max(round(side * scale), 1) for side in scene.picture.image.size]
    grey = cv2.resize(scene.grey, size, interpolation=cv2.INTER_AREA)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((1, 2), np.uint8))
    strokes = (edges > _EDGE).astype(np.uint8)
    for line in scene.texts:
        x1, y1, x2, y2 = (max(round(edge * scale), 0) for edge in box_of(line))
        strokes[y1:y2, x1:x2] = 0
    unit = scene.text_height * scale
    blobs = []
    for share in _BRIDGES:
        bridge = np.ones((1, round(share * unit) * 2 + 1), np.uint8)
        joined = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, bridge)
        blobs += cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
    return [
        Box(x / scale, y / scale, (x + width) / scale, (y + height) / scale)
        for x, y, width, height, area in blobs
        if _INK_HEIGHTS[0] <= height / unit <= _INK_HEIGHTS[1]
        and width >= 1.3 * height
        and area > 0.4 * width * height
    ]
