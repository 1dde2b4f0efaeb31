"""Finds the bars on a plot's baseline, and the coloured segments of each."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

import cv2
import numpy as np

from foveal.extract.charts.colour_map import BASELINE_MARGIN, MAX_GAP, ColourMap, colour_runs
from foveal.extract.charts.palette import BACKGROUND, PaletteIndexes, is_similar
from foveal.extract.charts.plot_area import PlotArea
from foveal.imaging.arrays import Mask, morph, runs
from foveal.imaging.colour import Colour, chroma

_MIN_WIDTH, _MAX_OUTLINE_LEVEL, _MAX_RULE_CHROMA = 3, 80, 30


class BarSegment(NamedTuple):
    """A stretch of one colour along a bar."""

    colour: Colour
    start: float
    """The end that is nearer the baseline."""
    end: float


@dataclass
class Bar:
    """One bar, or one stack of segments."""

    left: float
    right: float
    segments: list[BarSegment]

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def width(self) -> float:
        return self.right - self.left


def find_bars(plot_area: PlotArea) -> tuple[list[Bar], float]:
    """Return the bars from left to right, and the position of their baseline."""
    (palette, colours, text_mask, base), box = ColourMap.of(plot_area), plot_area.box
    # Each side of the baseline, with its rows counted away from it.
    sides = {1: np.s_[base:], -1: np.s_[base - 1 :: -1] if base else np.s_[:0]}
    em, usual = plot_area.canvas.em, 0.0
    # The second row is for a heavy axis line, which hides the bars' feet or cuts them up.
    for foot in (BASELINE_MARGIN, BASELINE_MARGIN + MAX_GAP):
        seen = {way: _spans(colours[r], text_mask[r], foot, em) for way, r in sides.items()}
        sizes = [stop - start for found in seen.values() for start, stop in found]
        if sizes and _usual_width(sizes) > 2 * usual:
            spans, usual = seen, _usual_width(sizes)
        if usual and not _MIN_WIDTH < usual < 0.4 * em:
            break
    if not usual:
        return [], 0
    bars: list[Bar] = []
    for direction, rows in sides.items():
        short = _short_bars(colours[rows], spans[direction], usual) if spans[direction] else []
        for start, stop in _of_width(spans[direction] + short, usual):
            found = colour_runs(colours[rows, start:stop], text_mask[rows, start:stop])
            for index, near, far in found[-1:]:
                found[-1] = index, near, far + _outline_width(colours[rows], start, stop, int(far))
            segments = [
                BarSegment(
                    palette[index],
                    box.y1 + base + direction * near,
                    box.y1 + base + direction * far,
                )
                for index, near, far in found
            ]
            bar = Bar(box.x1 + start, box.x1 + stop, segments)
            existing = next((other for other in bars if abs(other.x - bar.x) < usual / 3), None)
            if existing:
                existing.segments += [
                    segment for segment in segments if abs(segment.end - segment.start) > MAX_GAP
                ]
                existing.segments = [
                    p for p in existing.segments if abs(p.end - p.start) > BASELINE_MARGIN
                ] or existing.segments
            elif segments:
                bars.append(bar)
    feet = [bar.segments[0] for bar in bars if len(bar.segments) > 1]
    is_ruled = len(feet) == len(bars) and len({part.colour for part in feet}) == 1
    is_grey = bool(feet) and chroma(feet[0].colour) < _MAX_RULE_CHROMA
    if is_ruled and all(abs(p.end - p.start) <= MAX_GAP + 1 for p in feet) and is_grey:
        for bar in bars:  # A heavy axis line lies over them all.
            bar.segments[:2] = [bar.segments[1]._replace(start=bar.segments[0].start)]
    # Compression leaves a pale sliver at the end of a bar.
    real = {p.colour for bar in bars for p in bar.segments if abs(p.end - p.start) > 2 * MAX_GAP}
    for bar in bars:
        if len(bar.segments) > 1 and _is_outline(bar.segments[-1], real):
            outline = bar.segments.pop()
            bar.segments[-1] = bar.segments[-1]._replace(end=(outline.start + outline.end) / 2)
        bar.segments = [
            p for p in bar.segments if p.colour in real or not is_similar(p.colour, palette[0])
        ]
    bars = [bar for bar in bars if bar.segments]
    if not any(abs(p.end - p.start) > MAX_GAP for bar in bars for p in bar.segments[1:]):
        for bar in bars:  # Nothing is stacked, so a sliver is an outline or the foot of a digit.
            del bar.segments[1:]
    if sum(bar.width for bar in bars) < 0.6 * max(
        sum(b - a for a, b in own) for own in spans.values()
    ):
        return [], 0
    return sorted(bars, key=lambda bar: bar.x), box.y1 + base


def _is_outline(end: BarSegment, real: set[Colour]) -> bool:
    """Return whether a bar's last segment is a dark sliver, in a colour that fills no bar."""
    return end.colour not in real and max(end.colour) < _MAX_OUTLINE_LEVEL


def _spans(colours: PaletteIndexes, text_mask: Mask, row: int, em: float) -> list[tuple[int, int]]:
    """Return the columns of each bar that crosses `row`, counted from the baseline."""
    if len(colours) <= row + 1:
        return []
    foot = colours[row].copy()
    for start, stop in runs(text_mask[row]):
        if start and stop < len(foot) and foot[start - 1] == foot[stop] > BACKGROUND:
            foot[start:stop] = foot[stop]
    spans: list[tuple[int, int]] = []
    for index in np.unique(foot[foot > BACKGROUND]):
        own = colours == index
        # The rims of black digits are as grey as a bar may be.
        own &= ~text_mask | (morph(own, cv2.MORPH_OPEN, 3, 3) > 0)
        own[: row + 1] = foot == index
        filled = morph(own, cv2.MORPH_CLOSE, 1, MAX_GAP + 2) > 0
        filled |= text_mask & (morph(own, cv2.MORPH_CLOSE, 1, 4 * em) > 0)
        heights = np.argmin(np.vstack([filled, np.zeros_like(filled[0])]), axis=0)
        for start, stop in runs(foot == index, MAX_GAP):
            spans += _plateaus(heights[start:stop], start)
    return sorted(spans)


def _plateaus(heights: PaletteIndexes, offset: int) -> list[tuple[int, int]]:
    """Split touching bars of one colour at the steps between their flat tops."""
    if _is_rounded(heights):
        return [(offset, offset + len(heights))]
    cuts = [0, *(np.flatnonzero(np.abs(np.diff(heights)) > 1) + 1).tolist(), len(heights)]
    flats = [(a, b) for a, b in pairwise(cuts) if b - a >= _MIN_WIDTH]
    flats = [(a, b) for a, b in flats if np.ptp(heights[a + 1 : b - 1]) <= 2]
    if not flats:
        return []
    tops = [int(heights[(a + b) // 2]) for a, b in flats]
    shared = sum(b - a for (a, b), top in zip(flats, tops, strict=True) if abs(top - tops[0]) <= 1)
    if abs(tops[0] - tops[-1]) <= 1 and shared > 0.5 * sum(b - a for a, b in flats):
        flats = [(flats[0][0], flats[-1][1])]
    merged = [flats[0]]
    for (start, stop), (before, top) in zip(flats[1:], pairwise(tops), strict=False):
        if abs(top - before) <= 1 and start - merged[-1][1] <= MAX_GAP + 1:
            start = merged.pop()[0]
        merged.append((start, stop))
    return [(offset + start, offset + stop) for start, stop in merged]


def _is_rounded(heights: PaletteIndexes) -> bool:
    """Return whether the heights are those of one bar with rounded corners."""
    width = len(heights)
    if width < 2 * _MIN_WIDTH:
        return False
    drops = heights.max() - heights[1:-1]
    is_even = np.abs(drops - drops[::-1]).mean() <= 2 and drops.max() <= width / 2
    return bool(is_even and (drops[width // 3 : width // 2] <= 2).all())


def _outline_width(colours: PaletteIndexes, start: int, stop: int, end: int) -> float:
    """Return how far a bar reaches past its fill, if it is outlined in another colour."""
    if not (start > 0 and stop < colours.shape[1] and BASELINE_MARGIN * 2 < end < len(colours)):
        return 0
    sides = colours[end // 2, [start - 1, stop]]
    beyond = colours[end : end + MAX_GAP + 2, (start + stop) // 2]
    if sides[0] != sides[1] or BACKGROUND in sides or BACKGROUND not in beyond:
        return 0
    return max(int(np.argmax(beyond == BACKGROUND)) - 0.5, 0) if sides[0] in beyond else 0


def _usual_width(widths: list[int]) -> float:
    """Return the most common bar width, with wider bars weighted more."""

    def alike(width: int) -> list[int]:
        return [other for other in widths if abs(other - width) <= max(2, 0.1 * width)]

    return median_high(alike(max(set(widths), key=lambda width: len(alike(width)) * width**0.5)))


def _short_bars(
    colours: PaletteIndexes, spans: list[tuple[int, int]], usual: float
) -> list[tuple[int, int]]:
    """Return the columns of the bars that are too short to clear the baseline."""
    found: list[tuple[int, int]] = []
    for row in colours[:BASELINE_MARGIN][::-1]:
        for index in np.unique(row[row > BACKGROUND]):
            for start, stop in runs(row == index):
                free = all(min(b, stop) - max(a, start) < 2 for a, b in spans + found)
                if free and abs(stop - start - usual) <= 2 and usual > 2 * _MIN_WIDTH:
                    found.append((start, stop))
    return found


def _of_width(spans: list[tuple[int, int]], usual: float) -> list[tuple[int, int]]:
    """Return the spans that are one bar wide, splitting those of equal bars that touch."""
    found: list[tuple[int, int]] = []
    for start, stop in spans:
        count = round((stop - start) / usual)
        if count and abs((stop - start) / count - usual) <= max(3, 0.25 * usual):
            found += pairwise(np.linspace(start, stop, count + 1).round().astype(int).tolist())
    return found
