"""Finds the rectangles, pills and circles that controls and panes are drawn as."""

from collections.abc import Iterator

import cv2
import numpy as np
from cv2.typing import MatLike

from foveal.evidence import Box
from foveal.geometry import likeness
from foveal.readers.pixels.controls.parts import Frame, Layer
from foveal.readers.pixels.controls.screen import Screen

# No one threshold serves: a faint border needs a low one, a shadow or JPEG ringing a high one.
_CLEAN_STEPS = (40, 13, 4)
_LOSSY_STEPS = (60, 32, 18, 11, 6)
_SMALLEST = 0.68  # em
_SAME = 0.68


def find_frames(screen: Screen) -> list[Frame]:
    """Each outline once, as it shows at the strongest contrast."""
    found = []
    for threshold in _LOSSY_STEPS if screen.lossy else _CLEAN_STEPS:
        screen.scene.checkpoint()
        found += sorted(_outlines(screen, threshold), key=lambda frame: -frame.box.area)
    layer, seen, kept = Layer(found), set(), []
    for frame in found:
        if id(frame) not in seen:
            x, y = frame.box.centre
            reach = 0.4 * screen.em
            near = layer.within(Box(x - reach, y - reach, x + reach, y + reach))
            twins = [other for other in near if _is_twin(frame.box, other.box, screen.em)]
            seen.update(map(id, twins))
            kept.append(Frame(frame.box, frame.radius, any(twin.free for twin in twins)))
    return kept


def _is_twin(a: Box, b: Box, em: float) -> bool:
    return likeness(a, b) > _SAME and max(abs(a.width - b.width), abs(a.height - b.height)) < em


def _outlines(screen: Screen, threshold: int) -> Iterator[Frame]:
    mask = cv2.threshold(screen.edges, threshold, 1, cv2.THRESH_BINARY)[1]
    least = _SMALLEST * screen.em
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if len(contour) < 4:
            continue
        _, _, width, height = cv2.boundingRect(contour)
        if height <= least or width <= least:
            continue
        area = cv2.contourArea(contour, oriented=True)
        if abs(area) > 0.66 * (width - 1) * (height - 1) and (frame := _fit(contour, area)):
            yield frame


def _fit(contour: MatLike, area: float) -> Frame | None:
    """The rounded rectangle that the contour follows, if it does. Outer ones have area < 0."""
    x, y, width, height = cv2.boundingRect(contour)
    box = Box(x, y, x + width - 1, y + height - 1)
    if cv2.arcLength(contour, closed=True) > 2.7 * (width + height):
        return None
    points = contour[:, 0].astype(np.float32)
    moves = np.concatenate([points[1:], points[:1]]) - points
    centres, lengths = points + moves / 2, np.abs(moves).max(1)
    if width > 1.4 * height:
        box = _without_spurs(box, centres, moves)
    short = min(box.width, box.height)
    if short < 4:
        return None
    # A corner of radius r stays 0.586 r away from the box's corner, counted along both axes.
    offsets = np.abs(points - box.centre)
    signs = (points > box.centre) @ (1, 2)
    reach = offsets.sum(1)
    gaps = sorted((box.width + box.height) / 2 - reach[signs == n].max(initial=0) for n in range(4))
    radius = float(min(max((gaps[1] + gaps[2]) / 2 / 0.586, 0), short / 2))

    beyond = np.abs(centres - box.centre) - (box.width / 2 - radius, box.height / 2 - radius)
    distance = np.hypot(*np.maximum(beyond, 0).T) + np.minimum(beyond.max(1), 0) - radius
    close = np.abs(distance) <= min(max(0.06 * short, 1.05), 2.5)
    if lengths[close].sum() < 0.8 * lengths.sum():
        return None
    ends = np.abs(centres[:, 0] - box.centre[0]) > box.width / 2 - max(radius, 3)
    if np.abs(moves[close & ends, 1]).sum() < 1.1 * box.height:
        return None
    return Frame(box, radius, free=area < 0)


def _without_spurs(box: Box, centres: MatLike, moves: MatLike) -> Box:
    """Takes the top and bottom from where most of the outline runs, past specks of noise."""
    rows = (centres[:, 1] - box.y1).astype(np.intp)
    runs = np.bincount(rows, np.abs(moves[:, 0]), int(box.height) + 1)
    half = len(runs) // 2
    top, bottom = int(runs[:half].argmax()), half + int(runs[half:].argmax())
    return Box(box.x1, box.y1 + top, box.x2, box.y1 + bottom)
