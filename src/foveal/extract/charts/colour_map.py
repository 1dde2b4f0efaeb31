"""Segments a plot into the colours of its filled shapes."""

from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from foveal.extract.charts.palette import (
    BACKGROUND,
    UNKNOWN,
    PaletteIndexes,
    is_similar,
    palette_of,
    plot_background,
    quantise,
)
from foveal.extract.charts.plot_area import Hatching, PlotArea
from foveal.geometry import covered
from foveal.imaging.arrays import Mask, Pixels, channel_max, morph, runs, window
from foveal.imaging.background import colour_contrast
from foveal.imaging.colour import Colour, as_colour, colour_distance

BASELINE_MARGIN = 2
"""Pixels from the baseline to the first row that its own line cannot cover."""
MAX_GAP = 3
"""The widest gridline or border that may cross a bar."""
_HATCH_CONTRAST, _MIN_HATCHED, _DENSE_HATCHING = 50, 0.05, 0.08
_MAX_HATCH_LETTERS = 6
_SMOOTH = 7
"""How much neighbouring pixels of a gradient may differ."""
_LEGEND_TRANSPARENCY = 0.2
"""How much of a bar is seen through a legend that lies over it."""


class ColourMap(NamedTuple):
    """A plot's pixels as indexes into its palette."""

    palette: list[Colour]
    colours: PaletteIndexes
    text_mask: Mask
    base: int
    """The row of zero; on an axis without it, the row where the shapes are cut off."""

    @classmethod
    def of(cls, plot_area: PlotArea) -> "ColourMap":
        """Return the colour map of a plot area."""
        pixels, box, page = plot_area.fills(plot_area.box), plot_area.box, plot_area.page_colour
        palette = palette_of(pixels, plot_background(plot_area.canvas.crop(plot_area.inner), page))
        colours = quantise(pixels, palette)
        text_mask = np.zeros(colours.shape, bool)
        for label in plot_area.canvas.within(box):
            text_mask[window(label.box, box)] |= label.number is not None
        for index, colour in enumerate(palette):
            if colour_distance(colour, page) <= 12:  # The page around a tinted plot.
                colours[colours == index] = BACKGROUND
        base = _baseline(plot_area, colours)
        _merge_gradients(palette, colours, pixels)
        _undo_legend_overlay(palette, colours, text_mask, base)
        return cls(palette, colours, text_mask, base)


def hatching_of(plot_area: PlotArea) -> Hatching | None:
    """Return the shade of the strokes that cross the fills at the low end of the axis, if any."""
    axis, em = plot_area.axis, plot_area.canvas.em
    low, direction = axis.position(min(axis.values)), 1 if axis.slope > 0 else -1
    top, bottom = sorted(low + direction * reach * em for reach in (0.2, 1.2))
    strip = plot_area.canvas.clip(plot_area.box._replace(y1=top, y2=bottom))
    pixels = plot_area.canvas.crop(strip)
    smooth = np.asarray(cv2.medianBlur(pixels, max(int(0.4 * em) | 1, 5)), np.uint8)
    painted = colour_contrast(smooth, plot_area.page_colour) > _HATCH_CONTRAST / 2
    crossed = channel_max(cv2.absdiff(pixels, smooth)) > _HATCH_CONTRAST
    # An outline crosses every row of its columns, and a gridline every column of its rows.
    crossed &= (crossed.mean(0) < 0.8) & (crossed.mean(1) < 0.6)[:, None] & painted
    crossed &= morph(crossed, cv2.MORPH_OPEN, 1, max(0.3 * em, 7)) == 0  # Thin bars and gaps.
    for label in (one for one in plot_area.canvas.labels if covered(one.box, strip)):
        # What OCR makes of hatching has few different letters.
        if label.confident or len(set(filter(str.isalnum, label.text))) > _MAX_HATCH_LETTERS:
            crossed[window(label.box, strip)] = False
    # Only one series may be hatched.
    dense = cv2.blur(crossed.mean(0)[None], (round(em), 1))[0] > _DENSE_HATCHING
    is_hatched = crossed.sum() >= _MIN_HATCHED * painted.sum() or len(runs(dense, em)) > 2
    if painted.mean() < 0.15 or not is_hatched:
        return None
    return "dark" if pixels[crossed].mean() < smooth[crossed].mean() else "light"


def _baseline(plot_area: PlotArea, colours: PaletteIndexes) -> int:
    """Return the row that the shapes stand on."""
    axis, top = plot_area.axis, plot_area.box.y1
    if (
        not axis.logarithmic
        and -MAX_GAP - 1 <= axis.position(0) - top <= len(colours) + MAX_GAP + 1
    ):
        return min(max(round(axis.position(0) - top), 0), len(colours))
    direction = 1 if axis.slope < 0 else -1
    row = min(
        max(round(axis.position(min(axis.values)) - top) - 4 * direction, 0), len(colours) - 1
    )
    standing = colours[row] > BACKGROUND
    kept = (colours[:, standing] == colours[row, standing]).sum(1) > 0.7 * standing.sum()
    own = [run for run in runs(kept, MAX_GAP) if run[0] <= row < run[1]]
    return own[0][direction > 0] if own else row


def _merge_gradients(palette: list[Colour], colours: PaletteIndexes, pixels: Pixels) -> None:
    """Give one index to colours that shade into each other from side to side, as one fill does."""
    if not any(is_similar(*pair) for pair in combinations(palette[1:], 2)):
        return
    sample, count = colours[::2], len(palette)
    left, right = sample[:, 1:-2], sample[:, 2:-1]
    rows, columns = np.nonzero((left != right) & (left > BACKGROUND) & (right > BACKGROUND))
    across = pixels[2 * rows[:, None], columns[:, None] + np.arange(4)].astype(int)
    steps = np.abs(np.diff(across, axis=1)).max((1, 2))
    pairs = np.sort([left[rows, columns], right[rows, columns]], axis=0).astype(int)
    keys = pairs[0] * count + pairs[1]
    smooth = np.bincount(keys, steps <= _SMOOTH, count**2)
    merged = np.arange(count)
    for key in np.flatnonzero(smooth > np.maximum(0.7 * np.bincount(keys, None, count**2), 10)):
        kept, other = sorted(merged[list(divmod(key, count))])
        merged[merged == other] = kept
    for index in np.flatnonzero(merged != np.arange(count)):
        colours[colours == index] = merged[index]


def _undo_legend_overlay(
    palette: list[Colour], colours: PaletteIndexes, text_mask: Mask, base: int
) -> None:
    """Restore the colour of a bar under a translucent legend, and blank the legend's ink on it."""
    blends = np.array(palette[0]) + _LEGEND_TRANSPARENCY * np.subtract(palette, palette[0])
    for index, colour in enumerate(palette[1:], 1):
        full = int(np.abs(blends - colour).max(1).argmin())
        if full in (BACKGROUND, index) or colour_distance(as_colour(blends[full]), colour) > 10:
            continue
        # Compression leaves specks of the same shade along the edges of the bars.
        rows, columns = np.nonzero(morph(colours == index, cv2.MORPH_OPEN, 3, 3))
        if len(rows) < 30:
            continue
        (top, bottom), (left, right) = np.percentile([rows, columns], [2, 98], axis=1).T.astype(int)
        if right - left < 0.3 * colours.shape[1] and not top - MAX_GAP < base < bottom + MAX_GAP:
            patch = np.s_[max(top - 1, 0) : bottom + MAX_GAP + 2, left : right + 1]
            colours[patch] = np.where(colours[patch] == index, full, UNKNOWN)
            text_mask[patch] = True


def colour_runs(colours: PaletteIndexes, text_mask: Mask) -> list[tuple[int, float, float]]:
    """Return each run of one colour along a bar, as its index, near end and far end."""
    inner = colours[:, 1:-1] if colours.shape[1] > 4 else colours
    present = np.unique(inner[inner > BACKGROUND])
    if not len(present):
        return []
    shares = np.stack([(inner == index).mean(1) for index in present])
    rows = np.where(shares.max(0) >= 0.55, present[shares.argmax(0)], BACKGROUND)
    # Beside a printed value, the bar's edges still show its colour.
    flanked = (inner[:, 0] == inner[:, -1]) & (inner[:, 0] > BACKGROUND) & text_mask.any(1)
    rows = np.where(flanked, inner[:, 0], rows)
    found = sorted(
        (start, stop, int(index))
        for index, share in zip(present, shares, strict=True)
        for start, stop in runs(rows == index)
        if (share[start:stop] > 0.8).sum() >= 2
        or (start < BASELINE_MARGIN and share[start] > 0.8)
        or (flanked[start:stop].sum() >= 4)
    )
    segments: list[tuple[int, float, float]] = []
    reached = 0
    for start, stop, index in found:
        hidden = int(text_mask[reached:start].any(1).sum())
        is_same = bool(segments) and segments[-1][0] == index
        if start - reached - (hidden if is_same or not segments else 0) > MAX_GAP * (
            1 if segments else 2
        ):
            break
        if is_same:
            segments[-1] = (index, segments[-1][1], stop)
        elif segments and reached > BASELINE_MARGIN:
            seam = (reached + start) / 2
            segments[-1:] = [(*segments[-1][:2], seam), (index, seam, stop)]
        else:
            segments = [(index, 0, stop)]
        reached = stop
    return segments
