"""Checks a reading by drawing it back onto the plot, and seeing what ink it leaves unexplained."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import cv2
import numpy as np

from foveal.extract.charts.bar_segments import Bar
from foveal.extract.charts.line_tracing import Trace
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.strokes import Strokes
from foveal.geometry import grown
from foveal.imaging.arrays import Mask, morph, window
from foveal.imaging.background import colour_contrast
from foveal.imaging.colour import colour_distance
from foveal.schema.base import Box

_SAME_COLOUR = 12
_MIN_EXPLAINED = 0.85
_MAX_LEVEL = 20
"""More touching bars than this, each about as long as the last, are an area."""
_THIN = 6
"""Up to this many pixels, bars that touch cannot be told from the columns of an area."""


def bars_match(plot_area: PlotArea, bars: Sequence[Bar]) -> bool:
    """Return whether the bars cover nearly all that is painted in their colours."""
    canvas, box = plot_area.canvas, plot_area.box
    rises = [
        abs(a.segments[-1].end - b.segments[-1].end)
        for a, b in pairwise(bars)
        if b.left - a.right < 1
    ]
    if len(rises) > len(bars) / 2:
        is_slope = len(bars) > _MAX_LEVEL and np.percentile(rises, 80) <= 2
        if is_slope or np.median([bar.width for bar in bars]) <= _THIN:
            return False
    pixels = plot_area.fills(box)
    painted, drawn = np.zeros((2, *pixels.shape[:2]), bool)
    for colour in {segment.colour for bar in bars for segment in bar.segments}:
        if colour_distance(colour, plot_area.page_colour) > _SAME_COLOUR:
            painted |= colour_contrast(pixels, colour) <= _SAME_COLOUR
    for bar in bars:
        ends = [end for segment in bar.segments for end in (segment.start, segment.end)]
        drawn[window(grown(Box(bar.left, min(ends), bar.right, max(ends)), 2), box)] = True
    painted = morph(painted, cv2.MORPH_OPEN, 3, 3) > 0
    for label in canvas.within(grown(box, canvas.em)):
        # With the room that a legend's swatch takes.
        beside = canvas.orient(label.box)
        beside = canvas.orient(beside._replace(x1=beside.x1 - 3 * canvas.em))
        if len(label.text) > 1 and not label.number:
            painted[window(beside, box)] &= drawn[window(beside, box)]
    return bool((painted & drawn).sum() >= _MIN_EXPLAINED * painted.sum())


def unexplained_ink(strokes: Strokes, lines: Iterable[Trace], em: float) -> Mask:
    """Return the centres of the strokes that lie on none of the lines, and in no label."""
    drawn = np.zeros(strokes.ink.shape, np.uint8)
    for line in lines:
        tops, bottoms = line.outline
        points = np.column_stack([line.xs.repeat(2), np.column_stack([tops, bottoms]).ravel()])
        path = (points - strokes.box[:2]).astype(np.int32)
        cv2.polylines(drawn, [path], False, (1,))
    near = morph(drawn, cv2.MORPH_DILATE, 0.7 * em, 0.7 * em) > 0
    return np.asarray(strokes.cores & ~strokes.text_mask & ~near)
