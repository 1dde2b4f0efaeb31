"""Straight edges in the picture: drawn lines, and the borders of stripes and fills."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Pixels
from foveal.schema.base import Box

# Lengths are in ems.
_SHORTEST_LEVEL, _SHORTEST_UPRIGHT = 2.0, 1.1
_SAMPLE_STEP = 0.25
_THICKEST, _WIDEST_BREAK = 0.4, 0.45
_LARGEST_EM = 24
"""In pixels. Larger print is shrunk first."""
_MOST_IN_TEXT = 0.7


class Rule(NamedTuple):
    at: float
    start: float
    end: float

    def covers(self, start: float, end: float) -> bool:
        return self.start <= start and end <= self.end


class Rules(NamedTuple):
    """Each list is sorted by `at`, once `joined`."""

    level: list[Rule]
    upright: list[Rule]

    def level_between(self, top: float, bottom: float) -> list[Rule]:
        return _between(self.level, top, bottom)

    def upright_between(self, left: float, right: float) -> list[Rule]:
        return _between(self.upright, left, right)

    def joined(self, other: "Rules", em: float) -> "Rules":
        return Rules(_join(self.level + other.level, em), _join(self.upright + other.upright, em))


def find_rules(grey: Pixels, area: Box, texts: Sequence[Box], em: float, contrast: int) -> Rules:
    """The edges in `area` that are no part of a text. A line gives one for each of its sides."""
    left, top, right, bottom = whole_pixels(area)
    patch, shrink = grey[top:bottom, left:right], max(int(em // _LARGEST_EM), 1)
    if min(patch.shape) < 4 * shrink:
        return Rules([], [])
    if shrink > 1:
        scale = 1 / shrink
        patch = np.asarray(cv2.resize(patch, None, None, scale, scale, cv2.INTER_AREA))
    written = np.zeros(patch.shape, np.uint8)
    for x1, y1, x2, y2 in texts:
        x1, x2 = (max(round((x - left) / shrink), 0) for x in (x1 - 1, x2 + 1))
        y1, y2 = (max(round((y - top) / shrink), 0) for y in (y1 - 1, y2 + 1))
        written[y1:y2, x1:x2] = 1
    step = max(round(_SAMPLE_STEP * em / shrink), 1)

    def along(image: Pixels, mask: Pixels, shortest: float, at: int, start: int) -> list[Rule]:
        samples = max(round(shortest * em / shrink / step), 3)
        return [
            Rule(at + row * shrink, start + first * step * shrink, start + last * step * shrink)
            for row, first, last in _edges(image, mask, samples, contrast)
        ]

    columns = np.ascontiguousarray(patch[:, ::step])
    rows = np.asarray(cv2.transpose(patch[::step]), np.uint8)
    return Rules(
        along(columns, written[:, ::step], _SHORTEST_LEVEL, top, left),
        along(rows, written[::step].T, _SHORTEST_UPRIGHT, left, top),
    )


def _edges(
    image: Pixels, written: Pixels, shortest: int, contrast: int
) -> list[tuple[int, int, int]]:
    """Level runs along which the picture gets lighter, or darker, all the way."""
    found = []
    kernel = np.ones((1, shortest), np.uint8)
    for one, other in ((image[2:], image[:-2]), (image[:-2], image[2:])):
        steep = cv2.threshold(cv2.subtract(one, other), contrast, 1, cv2.THRESH_BINARY)[1]
        starts = cv2.erode(steep, kernel, anchor=(0, 0), borderValue=(0,))
        ends = np.flatnonzero(np.diff(starts.ravel().view(bool), prepend=False))
        for begin, end in ends.reshape(-1, 2).tolist():
            row, first = divmod(begin, image.shape[1])
            last = first + end - begin + shortest - 1
            if np.count_nonzero(written[row + 1, first:last]) < _MOST_IN_TEXT * (last - first):
                found.append((row + 1, first, last))
    return found


def _join(rules: Iterable[Rule], em: float) -> list[Rule]:
    """One rule for both sides of a line, and for the stretches between its crossings."""
    done: list[Rule] = []
    near: list[Rule] = []
    thickest, widest_break = max(_THICKEST * em, 3), _WIDEST_BREAK * em
    for rule in sorted(rules):
        apart = []
        reached = rule.at
        for other in near:
            if reached - other.at > thickest:
                done.append(other)
            elif max(rule.start, other.start) - min(rule.end, other.end) <= widest_break:
                longer = max(other, rule, key=lambda one: one.end - one.start)
                rule = Rule(longer.at, min(rule.start, other.start), max(rule.end, other.end))
            else:
                apart.append(other)
        near = [*apart, rule]
    return sorted(done + near)


def _between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    return rules[bisect_left(rules, (low,)) : bisect_right(rules, (high,))]
