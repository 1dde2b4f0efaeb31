"""Finds horizontal and vertical rules: drawn lines, and the borders of stripes and fills."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Mask, Pixels, morph
from foveal.schema.base import Box

# Lengths are in ems.
_SHORTEST_HORIZONTAL, _SHORTEST_VERTICAL = 2.0, 1.1
_SAMPLE_STEP = 0.25
_THICKEST, _WIDEST_BREAK = 0.4, 0.45
_LARGEST_EM = 24
"""In pixels. Larger print is shrunk first."""
_MAX_SHARE_IN_TEXT = 0.7


class Rule(NamedTuple):
    """A segment from `start` to `end`. `at` is its y if it is horizontal, and else its x."""

    at: float
    start: float
    end: float

    def covers(self, start: float, end: float) -> bool:
        """Return whether it spans the whole interval."""
        return self.start <= start and end <= self.end


class Rules(NamedTuple):
    """The rules of an area. Each list is sorted by `at`, once `joined`."""

    horizontal: list[Rule]
    vertical: list[Rule]

    def horizontal_between(self, top: float, bottom: float) -> list[Rule]:
        """Return the horizontal rules whose y is in the range."""
        return _between(self.horizontal, top, bottom)

    def vertical_between(self, left: float, right: float) -> list[Rule]:
        """Return the vertical rules whose x is in the range."""
        return _between(self.vertical, left, right)

    def joined(self, other: "Rules", em: float) -> "Rules":
        """Return both sets together, with the segments of each line merged."""
        return Rules(
            _join(self.horizontal + other.horizontal, em), _join(self.vertical + other.vertical, em)
        )


def find_rules(grey: Pixels, area: Box, texts: Sequence[Box], em: float, contrast: int) -> Rules:
    """Return the edges in `area` that are no part of a text. A line gives one for each side."""
    left, top, right, bottom = whole_pixels(area)
    patch, shrink = grey[top:bottom, left:right], max(int(em // _LARGEST_EM), 1)
    if min(patch.shape) < 4 * shrink:
        return Rules([], [])
    if shrink > 1:
        scale = 1 / shrink
        patch = np.asarray(cv2.resize(patch, None, None, scale, scale, cv2.INTER_AREA))
    text_mask = np.zeros(patch.shape, np.uint8)
    for x1, y1, x2, y2 in texts:
        x1, x2 = (max(round((x - left) / shrink), 0) for x in (x1 - 1, x2 + 1))
        y1, y2 = (max(round((y - top) / shrink), 0) for y in (y1 - 1, y2 + 1))
        text_mask[y1:y2, x1:x2] = 1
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
        along(columns, text_mask[:, ::step], _SHORTEST_HORIZONTAL, top, left),
        along(rows, text_mask[::step].T, _SHORTEST_VERTICAL, left, top),
    )


def rule_mask(
    grey: Pixels, where: Mask, axis: int, contrast: int, shortest: int, dash_gap: int
) -> Pixels:
    """Return a mask of long edges, solid or dashed: horizontal for axis 0, vertical for axis 1."""

    def along(image: Pixels | Mask, operation: int, length: int) -> Pixels:
        return morph(image, operation, *((1, length) if axis else (length, 1)))

    gradient = morph(grey, cv2.MORPH_GRADIENT, *((3, 1) if axis else (1, 3)))
    dashes = along((gradient > contrast) & where, cv2.MORPH_OPEN, 3)
    return along(along(dashes, cv2.MORPH_CLOSE, dash_gap), cv2.MORPH_OPEN, shortest)


def longest_rules(mask: Pixels, limit: int) -> list[Box]:
    """Return the longest horizontal rules of a `rule_mask`, one box for each however thick."""
    ys, xs = np.nonzero(np.diff(mask, axis=1, prepend=np.uint8(0), append=np.uint8(0)))
    runs = np.column_stack([xs[::2], xs[1::2], ys[::2]])
    runs = runs[np.argsort(runs[:, 0] - runs[:, 1], kind="stable")]
    rules: list[Box] = []
    while len(runs) and len(rules) < limit:
        x1, x2, y = runs[0].tolist()
        same = (np.abs(runs[:, 2] - y) < 6) & (runs[:, 0] < x2) & (runs[:, 1] > x1)
        rows = runs[same & (runs[:, 1] - runs[:, 0] > 0.8 * (x2 - x1)), 2]
        rules.append(Box(x1, int(rows.min()), x2, int(rows.max()) + 1))
        runs = runs[~same]
    return rules


def _edges(
    image: Pixels, text_mask: Pixels, shortest: int, contrast: int
) -> list[tuple[int, int, int]]:
    """Return the horizontal runs with a gradient of one sign, as row, start and end."""
    found = []
    kernel = np.ones((1, shortest), np.uint8)
    for one, other in ((image[2:], image[:-2]), (image[:-2], image[2:])):
        steep = cv2.threshold(cv2.subtract(one, other), contrast, 1, cv2.THRESH_BINARY)[1]
        starts = cv2.erode(steep, kernel, anchor=(0, 0), borderValue=(0,))
        ends = np.flatnonzero(np.diff(starts.ravel().view(bool), prepend=False))
        for begin, end in ends.reshape(-1, 2).tolist():
            row, first = divmod(begin, image.shape[1])
            last = first + end - begin + shortest - 1
            if np.count_nonzero(text_mask[row + 1, first:last]) < _MAX_SHARE_IN_TEXT * (
                last - first
            ):
                found.append((row + 1, first, last))
    return found


def _join(rules: Iterable[Rule], em: float) -> list[Rule]:
    """Merge the two sides of each line, and the stretches between its crossings."""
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
