"""Finds the flat-coloured bands of an area chart, and tells stacked areas from overlaid ones."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from foveal.extract.charts.canvas import Floats
from foveal.extract.charts.line_tracing import Trace
from foveal.extract.charts.palette import blend_of, palette_of
from foveal.extract.charts.strokes import Strokes
from foveal.imaging.arrays import Mask, Pixels, morph, runs
from foveal.imaging.background import colour_contrast, median_colour
from foveal.imaging.colour import Colour, colour_distance

_MAX_BANDS = 12
_MIN_AREA, _MIN_SPAN = 0.004, 0.25
"""As shares of the plot's area and of its width."""
_MIN_AGREEMENT, _MIN_PAINTED = 0.96, 0.6
_MIN_FILL_CONTRAST, _MAX_BLEND_MISS, _RULE_CONTRAST = 8, 14, 45


def find_bands(strokes: Strokes, baseline: float, em: float) -> dict[Colour, Trace]:
    """Return each band's colour and upper edge, from the baseline up.

    There are none unless painting them back gives the plot's own pixels.
    """
    left, top = strokes.box[:2]
    pixels = strokes.pixels[: max(round(baseline - top), 0)]
    if len(pixels) < em:
        return {}
    smooth = np.asarray(cv2.medianBlur(np.ascontiguousarray(pixels[::2, ::2]), 3), np.uint8)
    palette = palette_of(smooth, strokes.background, round(_MIN_AREA * smooth[..., 0].size) + 1)
    if not 1 < len(palette) <= _MAX_BANDS + 1:
        return {}
    masks = {colour: _mask_of(pixels, colour, palette) for colour in palette}
    empty = masks.pop(strokes.background)
    masks = {colour: mask for colour, mask in masks.items() if _is_band(mask, em)}
    if not masks:
        return {}
    order = sorted(masks, key=lambda colour: -np.nonzero(masks[colour][:, ::4])[0].mean())
    filled = np.any(list(masks.values()), axis=0)
    start, stop = _span(filled, em)
    if stop - start < _MIN_SPAN * pixels.shape[1]:
        return {}
    columns, rows = np.s_[:, start:stop], np.arange(len(pixels))[:, None] + 0.5
    known = (filled | empty)[columns]
    under, floor = np.zeros_like(known), np.full(stop - start, float(len(pixels)))
    # A gridline that fills a column hides the edges there.
    seen = known.mean(0) > 0.5
    for colour, mask in ((strokes.background, empty), *masks.items()):
        whole = morph(mask[columns], cv2.MORPH_CLOSE, max(0.25 * em, 5), 1) > 0
        is_rule = strokes.grey[: len(pixels)] | (colour_contrast(pixels, colour) < _RULE_CONTRAST)
        seen &= (whole & ~known & is_rule[columns]).sum(0) < 0.2 * whole.sum(0) + 3
    bands = {}
    for colour in order:
        own = masks[colour][columns]
        under |= own
        first, last = _boundary(known & ~under, under)
        edge = np.minimum((first + last) / 2, floor)
        painted = (rows > edge) & (rows < floor) & seen
        if (painted & own).sum() < max(
            _MIN_AGREEMENT * ((painted & known) | (own & seen)).sum(),
            _MIN_PAINTED * painted.sum(),
            1,
        ):
            return {}
        halves = np.where(edge < floor, (last - first) / 2, 0)[seen]
        bands[colour] = Trace(np.flatnonzero(seen) + left + start + 0.5, edge[seen] + top, halves)
        floor = edge
    return bands


def _mask_of(pixels: Pixels, colour: Colour, palette: Sequence[Colour]) -> Mask:
    nearest = min(colour_distance(colour, other) for other in palette if other != colour)
    # The blurred rim of a stroke may have the colour of the fill, and is thinner than any band.
    near = colour_contrast(pixels, colour) <= min(0.4 * nearest, 20)
    return np.asarray(morph(near, cv2.MORPH_OPEN, 1, 3) > 0)


def _is_band(mask: Mask, em: float) -> bool:
    """Return whether the mask is wide, and thicker than a stroke."""
    heights = mask[:, ::4].sum(0)
    return bool((heights > 0.3 * em).mean() > 0.4 * _MIN_SPAN)


def _span(filled: Mask, em: float) -> tuple[int, int]:
    """Return the columns that the areas cover. None do if the shapes stand apart like bars."""
    heights = filled.sum(0)
    # A legend's swatches do not stand on the baseline.
    pieces = [(a, b) for a, b in runs(heights, 0.25 * em) if filled[-round(em) :, a:b].any()]
    cliffs = sum(heights[start : start + 3].max() > em for start, _ in pieces[1:])
    # The outermost columns may be an outline.
    return (pieces[0][0] + 1, pieces[-1][1] - 1) if pieces and not cliffs else (0, 0)


def _boundary(above: Mask, below: Mask) -> tuple[Floats, Floats]:
    """Return the first and last row that best part two masks in each column: a stroke's edges."""
    votes = np.pad(above.view(np.int8) - below.view(np.int8), ((1, 0), (0, 0)))
    score = np.cumsum(votes, axis=0, dtype=np.int16)
    return score.argmax(0).astype(float), (len(above) - score[::-1].argmax(0)).astype(float)


def are_stacked(strokes: Strokes, lines: dict[Colour, Trace], baseline: float) -> bool | None:
    """Return whether lines, given from the lowest up, are the edges of stacked areas.

    A stacked area is its line's colour over the background. An overlaid one is that colour over
    the area of the line above it. None if the shading is neither.
    """
    traces = list(lines.values())
    if len(traces) < 2:
        return False
    for lower, upper in pairwise(traces):
        if (lower.ys < np.interp(lower.xs, upper.xs, upper.ys) - 3).mean() > 0.03:
            return False
    floors = [None, *traces[:-1]]
    fills = [_fill_under(strokes, *pair, baseline) for pair in zip(traces, floors, strict=True)]
    shaded = [(colour, fill) for colour, fill in zip(lines, fills, strict=True) if fill]
    if len(shaded) < 2 or any(
        colour_distance(fill, strokes.background) < _MIN_FILL_CONTRAST for _, fill in shaded
    ):
        return False
    alone = overlaid = 0.0
    for (colour, fill), (_, behind) in pairwise(shaded):
        alone += blend_of(fill, colour, strokes.background)[1]
        overlaid += blend_of(fill, colour, behind)[1]
    return alone < overlaid if min(alone, overlaid) < _MAX_BLEND_MISS * (len(shaded) - 1) else None


def _fill_under(
    strokes: Strokes, line: Trace, floor: Trace | None, baseline: float
) -> Colour | None:
    """Return the colour halfway between a line and its floor, or None if they are too close."""
    lower = np.interp(line.xs, floor.xs, floor.ys) if floor else np.full(len(line.xs), baseline)
    apart = lower - line.ys > 5
    if apart.mean() < 0.2:
        return None
    rows = ((lower + line.ys) / 2 - strokes.box.y1)[apart].astype(int)
    columns = (line.xs - strokes.box.x1)[apart].astype(int)
    return median_colour(strokes.pixels[np.minimum(rows, len(strokes.pixels) - 1), columns])
