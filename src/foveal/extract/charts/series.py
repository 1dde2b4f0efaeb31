"""Picks the strokes of a plot that are data series."""

from collections.abc import Collection

import cv2
import numpy as np

from foveal.extract.charts.line_tracing import Trace, trace
from foveal.extract.charts.strokes import Strokes
from foveal.imaging.arrays import Mask
from foveal.imaging.colour import Colour, chroma


def find_series(
    strokes: Strokes, masks: dict[Colour, Mask], listed: Collection[Colour], em: float
) -> tuple[dict[Colour, Trace], set[Colour]]:
    """Return each colour's line, and the colours with a second one. `listed` are the legend's."""
    left, top = strokes.box[:2]
    found = {colour: line for colour, mask in masks.items() if (line := trace(mask, left, top))}
    kept: dict[Colour, Trace] = {}
    for colour in sorted(found, key=lambda colour: (colour not in listed, -len(found[colour].xs))):
        if _is_line(found[colour], colour, colour in listed, list(kept.values()), strokes, em):
            kept[colour] = found[colour]
    paths = [np.column_stack([t.xs - left, t.ys - top]).astype(np.int32) for t in kept.values()]
    traced = np.zeros(strokes.ink.shape, np.uint8)
    cv2.polylines(traced, paths, False, (1,), round(0.7 * em))
    shared = set()
    for colour, line in kept.items():
        rest = masks[colour] & (traced == 0)
        second = trace(rest, left, top) if rest.any(0).sum() > 0.25 * len(line.xs) else None
        is_long = second and len(second.xs) > max(0.25 * len(line.xs), 4 * em)
        if second and is_long and _is_line(second, colour, False, [], strokes, em):
            shared.add(colour)
    return {colour: kept[colour] for colour in masks if colour in kept}, shared


def _is_line(
    line: Trace, colour: Colour, listed: bool, known: list[Trace], strokes: Strokes, em: float
) -> bool:
    """Return whether a trace is a series: not short, patchy, a gridline or another's fringe."""
    span, is_grey = np.ptp(line.xs), chroma(colour) < 30 + chroma(strokes.background)
    shortest = 0.3 * strokes.box.width if is_grey and not listed else 2 * em
    if span < shortest or len(line.xs) < (0.12 if listed else 0.4 if is_grey else 0.3) * span:
        return False
    is_horizontal = (np.abs(np.diff(line.ys)) < 0.3).mean() > 0.9
    # Horizontal pieces at different heights are the middles of boxes, or the tops of something.
    is_broken = len(line.xs) < 0.7 * span and np.abs(np.diff(line.ys)).max() > 0.5 * em
    if is_horizontal and not listed and (is_grey or is_broken):
        return False
    covered = np.zeros(len(line.xs), bool)
    for other in known:
        covered |= line.touches(other)
    return bool(covered.mean() < (0.97 if listed else 0.75))
