"""Finds the bars that stand on a plot's baseline, and the coloured parts of each."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from foveal.extract.charts.canvas import middle, morph
from foveal.extract.charts.colour_map import CLEAR, SEAM, Fills, stretches
from foveal.extract.charts.palette import GROUND, Indexes, is_kin
from foveal.extract.charts.plot_area import Frame
from foveal.imaging.arrays import Mask, runs
from foveal.imaging.colour import Colour

_THINNEST = 3


class Part(NamedTuple):
    colour: Colour
    start: float
    """The end that is nearer the baseline."""
    end: float


@dataclass
class Lane:
    """The place of one bar, or of one stack."""

    left: float
    right: float
    parts: list[Part]

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def width(self) -> float:
        return self.right - self.left


def find_lanes(frame: Frame) -> tuple[list[Lane], float]:
    """The bars from left to right, and where their baseline is."""
    (palette, colours, written, base), box = Fills.of(frame), frame.box
    # Each side of the baseline, with its rows counted away from it.
    sides = {1: np.s_[base:], -1: np.s_[base - 1 :: -1] if base else np.s_[:0]}
    for foot in (CLEAR, CLEAR + SEAM):  # The second is for a heavy axis line.
        spans = {
            way: _spans(colours[rows], written[rows], foot, frame.canvas.unit)
            for way, rows in sides.items()
        }
        if widths := [stop - start for found in spans.values() for start, stop in found]:
            break
    if not widths:
        return [], 0
    usual = _usual_width(widths)
    lanes: list[Lane] = []
    for way, rows in sides.items():
        stubs = _stubs(colours[rows], spans[way], usual) if spans[way] else []
        for start, stop in _of_width(spans[way] + stubs, usual):
            found = stretches(colours[rows, start:stop], written[rows, start:stop])
            for index, near, far in found[-1:]:
                found[-1] = index, near, far + _outline(colours[rows], start, stop, int(far))
            parts = [
                Part(palette[index], box.y1 + base + way * near, box.y1 + base + way * far)
                for index, near, far in found
            ]
            lane = Lane(box.x1 + start, box.x1 + stop, parts)
            twin = next((other for other in lanes if abs(other.x - lane.x) < usual / 3), None)
            if twin:
                twin.parts += [part for part in parts if abs(part.end - part.start) > SEAM]
                twin.parts = [p for p in twin.parts if abs(p.end - p.start) > CLEAR] or twin.parts
            elif parts:
                lanes.append(lane)
    # Compression leaves a pale sliver at the end of a bar.
    real = {p.colour for lane in lanes for p in lane.parts if abs(p.end - p.start) > 2 * SEAM}
    for lane in lanes:
        lane.parts = [p for p in lane.parts if p.colour in real or not is_kin(p.colour, palette[0])]
    lanes = [lane for lane in lanes if lane.parts]
    if sum(lane.width for lane in lanes) < 0.6 * sum(widths):
        return [], 0
    return sorted(lanes, key=lambda lane: lane.x), box.y1 + base


def _spans(colours: Indexes, written: Mask, row: int, unit: float) -> list[tuple[int, int]]:
    """The columns of each bar that crosses `row`, counted from the baseline."""
    if len(colours) <= row + 1:
        return []
    foot = colours[row].copy()
    for start, stop in runs(written[row]):
        if start and stop < len(foot) and foot[start - 1] == foot[stop] > GROUND:
            foot[start:stop] = foot[stop]
    spans: list[tuple[int, int]] = []
    for index in np.unique(foot[foot > GROUND]):
        own = colours == index
        own[: row + 1] = foot == index
        filled = morph(own, cv2.MORPH_CLOSE, 1, SEAM + 2) > 0
        filled |= written & (morph(own, cv2.MORPH_CLOSE, 1, 4 * unit) > 0)
        heights = np.argmin(np.vstack([filled, np.zeros_like(filled[0])]), axis=0)
        for start, stop in runs(foot == index, SEAM):
            spans += _plateaus(heights[start:stop], start)
    return sorted(spans)


def _plateaus(heights: Indexes, offset: int) -> list[tuple[int, int]]:
    """Bars of one colour that touch are told apart by their flat tops."""
    if _is_rounded(heights):
        return [(offset, offset + len(heights))]
    cuts = [0, *(np.flatnonzero(np.abs(np.diff(heights)) > 1) + 1).tolist(), len(heights)]
    flats = [(a, b) for a, b in pairwise(cuts) if b - a >= _THINNEST]
    flats = [(a, b) for a, b in flats if np.ptp(heights[a + 1 : b - 1]) <= 2]
    if not flats:
        return []
    tops = [int(heights[(a + b) // 2]) for a, b in flats]
    shared = sum(b - a for (a, b), top in zip(flats, tops, strict=True) if abs(top - tops[0]) <= 1)
    if abs(tops[0] - tops[-1]) <= 1 and shared > 0.5 * sum(b - a for a, b in flats):
        flats = [(flats[0][0], flats[-1][1])]
    joined = [flats[0]]
    for (start, stop), (before, top) in zip(flats[1:], pairwise(tops), strict=False):
        if abs(top - before) <= 1 and start - joined[-1][1] <= SEAM + 1:
            start = joined.pop()[0]
        joined.append((start, stop))
    return [(offset + start, offset + stop) for start, stop in joined]


def _is_rounded(heights: Indexes) -> bool:
    """Whether this is one bar whose corners are taken off."""
    width = len(heights)
    if width < 2 * _THINNEST:
        return False
    drops = heights.max() - heights[1:-1]
    is_even = np.abs(drops - drops[::-1]).mean() <= 2 and drops.max() <= width / 2
    return bool(is_even and (drops[width // 3 : width // 2] <= 2).all())


def _outline(colours: Indexes, start: int, stop: int, end: int) -> float:
    """How far a bar reaches past its fill, if it is outlined in another colour."""
    if not (start > 0 and stop < colours.shape[1] and CLEAR * 2 < end < len(colours)):
        return 0
    sides = colours[end // 2, [start - 1, stop]]
    beyond = colours[end : end + SEAM + 2, (start + stop) // 2]
    if sides[0] != sides[1] or GROUND in sides or GROUND not in beyond:
        return 0
    return max(int(np.argmax(beyond == GROUND)) - 0.5, 0) if sides[0] in beyond else 0


def _usual_width(widths: list[int]) -> float:
    def alike(width: int) -> list[int]:
        return [other for other in widths if abs(other - width) <= max(2, 0.1 * width)]

    return middle(alike(max(set(widths), key=lambda width: len(alike(width)) * width**0.5)))


def _stubs(colours: Indexes, spans: list[tuple[int, int]], usual: float) -> list[tuple[int, int]]:
    """Bars too short to clear the baseline."""
    found: list[tuple[int, int]] = []
    for row in colours[:CLEAR][::-1]:
        for index in np.unique(row[row > GROUND]):
            for start, stop in runs(row == index):
                free = all(min(b, stop) - max(a, start) < 2 for a, b in spans + found)
                if free and abs(stop - start - usual) <= 2 and usual > 2 * _THINNEST:
                    found.append((start, stop))
    return found


def _of_width(spans: list[tuple[int, int]], usual: float) -> list[tuple[int, int]]:
    """The spans that are one bar wide. Equal neighbours that touch make a multiple of that."""
    found: list[tuple[int, int]] = []
    for start, stop in spans:
        count = round((stop - start) / usual)
        if count and abs((stop - start) / count - usual) <= max(3, 0.25 * usual):
            found += pairwise(np.linspace(start, stop, count + 1).round().astype(int).tolist())
    return found
