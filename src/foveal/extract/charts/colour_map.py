"""The filled shapes of a plot, as a map of their colours."""

from typing import NamedTuple

import numpy as np

from foveal.extract.charts.palette import (
    GROUND,
    UNKNOWN,
    Indexes,
    as_colour,
    ground_of,
    index_colours,
    palette_of,
)
from foveal.extract.charts.plot_area import Frame
from foveal.imaging.arrays import Mask, runs, window
from foveal.imaging.colour import Colour, colour_distance

CLEAR = 2
"""Pixels from the baseline to the first row that its own line cannot cover."""
SEAM = 3
"""The widest gridline or border that may cross a bar."""
_SHOWS_THROUGH = 0.2
"""How much of a bar is seen through a legend that lies over it."""


class Fills(NamedTuple):
    palette: list[Colour]
    colours: Indexes
    written: Mask
    base: int
    """The row of zero; on an axis without it, the row where the shapes are cut off."""

    @classmethod
    def of(cls, frame: Frame) -> "Fills":
        pixels, box, page = frame.canvas.crop(frame.box), frame.box, frame.page
        palette = palette_of(pixels, ground_of(frame.canvas.crop(frame.ruled), page))
        colours = index_colours(pixels, palette)
        written = np.zeros(colours.shape, bool)
        for label in frame.canvas.within(box):
            written[window(label.box, box)] |= label.number is not None
        for index, colour in enumerate(palette):
            if colour_distance(colour, page) <= 12:  # The page around a tinted plot.
                colours[colours == index] = GROUND
        base = _baseline(frame, colours)
        _see_through_legend(palette, colours, written, base)
        return cls(palette, colours, written, base)


def _baseline(frame: Frame, colours: Indexes) -> int:
    axis, top = frame.axis, frame.box.y1
    if not axis.logarithmic and -SEAM - 1 <= axis.place(0) - top <= len(colours) + SEAM + 1:
        return min(max(round(axis.place(0) - top), 0), len(colours))
    way = 1 if axis.slope < 0 else -1
    row = min(max(round(axis.place(min(axis.values)) - top) - 4 * way, 0), len(colours) - 1)
    standing = colours[row] > GROUND
    kept = (colours[:, standing] == colours[row, standing]).sum(1) > 0.7 * standing.sum()
    own = [run for run in runs(kept, SEAM) if run[0] <= row < run[1]]
    return own[0][way > 0] if own else row


def _see_through_legend(palette: list[Colour], colours: Indexes, written: Mask, base: int) -> None:
    """Give the faded end of a bar its colour back, and blank the legend's own ink on it."""
    blends = np.array(palette[0]) + _SHOWS_THROUGH * np.subtract(palette, palette[0])
    for index, colour in enumerate(palette[1:], 1):
        full = int(np.abs(blends - colour).max(1).argmin())
        if full in (GROUND, index) or colour_distance(as_colour(blends[full]), colour) > 10:
            continue
        rows, columns = np.nonzero(colours == index)
        if len(rows) < 30:
            continue
        (top, bottom), (left, right) = np.percentile([rows, columns], [2, 98], axis=1).T.astype(int)
        if right - left < 0.3 * colours.shape[1] and not top - SEAM < base < bottom + SEAM:
            patch = np.s_[max(top - 1, 0) : bottom + SEAM + 2, left : right + 1]
            colours[patch] = np.where(colours[patch] == index, full, UNKNOWN)
            written[patch] = True


def stretches(colours: Indexes, written: Mask) -> list[tuple[int, float, float]]:
    """Each stretch of one colour along a bar, as its index, near end and far end."""
    inner = colours[:, 1:-1] if colours.shape[1] > 4 else colours
    present = np.unique(inner[inner > GROUND])
    if not len(present):
        return []
    shares = np.stack([(inner == index).mean(1) for index in present])
    rows = np.where(shares.max(0) >= 0.55, present[shares.argmax(0)], GROUND)
    # Beside a printed value, the bar's edges still show its colour.
    flanked = (inner[:, 0] == inner[:, -1]) & (inner[:, 0] > GROUND) & written.any(1)
    rows = np.where(flanked, inner[:, 0], rows)
    found = sorted(
        (start, stop, int(index))
        for index, share in zip(present, shares, strict=True)
        for start, stop in runs(rows == index)
        if (share[start:stop] > 0.8).sum() >= 2
        or (start < CLEAR and share[start] > 0.8)
        or (flanked[start:stop].sum() >= 4)
    )
    parts: list[tuple[int, float, float]] = []
    reached = 0
    for start, stop, index in found:
        hidden = int(written[reached:start].any(1).sum())
        is_same = bool(parts) and parts[-1][0] == index
        if start - reached - (hidden if is_same or not parts else 0) > SEAM * (1 if parts else 2):
            break
        if is_same:
            parts[-1] = (index, parts[-1][1], stop)
        elif parts and reached > CLEAR:
            seam = (reached + start) / 2
            parts[-1:] = [(*parts[-1][:2], seam), (index, seam, stop)]
        else:
            parts = [(index, 0, stop)]
        reached = stop
    return parts
