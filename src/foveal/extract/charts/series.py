"""Picks the strokes or bands of a plot that are data series, and names them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import cv2
import numpy as np

from foveal.extract.charts.canvas import Canvas, ChartLabel, greedy_match
from foveal.extract.charts.end_labels import names_at_ends
from foveal.extract.charts.legend import LegendEntry, is_in_list, match_legend
from foveal.extract.charts.legend_by_colour import completed_legend
from foveal.extract.charts.line_tracing import Trace, trace
from foveal.extract.charts.palette import blend_of, is_same_hue, is_similar
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.series_table import Series
from foveal.extract.charts.strokes import Strokes
from foveal.imaging.arrays import Mask
from foveal.imaging.colour import Colour, chroma, colour_distance

_BLEACHED_COST = 100
_MIN_SOLID_CONTRAST = 85
"""With the background. Paler bands that have no names may be the steps of one gradient."""


def legend_colours(legend: Sequence[LegendEntry], background: Colour) -> list[Colour]:
    """Return the legend's distinct colours, other than the background."""
    found = [background]
    for entry in legend:
        # A marker may be filled with its line's colour and edged with black, or be a pale block.
        colour = max(entry.colour, entry.strongest, key=chroma)
        if all(colour_distance(colour, known) > 22 for known in found):
            found.append(colour)
    return found[1:]


def line_series(
    plot_area: PlotArea,
    strokes: Strokes,
    masks: dict[Colour, Mask],
    legend: Sequence[LegendEntry],
    taken: Sequence[ChartLabel],
) -> list[Series]:
    """Return the lines that the `masks` of each colour hold."""
    canvas, listed = plot_area.canvas, legend_colours(legend, strokes.background)
    traces, shared = find_series(strokes, masks, listed, canvas.em)
    legend = completed_legend(canvas, plot_area.inner, list(traces), legend)
    entries = match_legend(list(traces), legend)
    named = named_series(_without_list(canvas, legend), traces, entries, taken)
    found = [replace(one, is_ambiguous=one.colour in shared) for one in named]
    longest = max(found, key=lambda one: (bool(one.name), len(one.line.xs)), default=None)
    return [one for one in found if one.name or one is longest or _stands_alone(one, found)]


def _without_list(canvas: Canvas, legend: Sequence[LegendEntry]) -> Canvas:
    """Return the canvas without a legend's list of names, which must not pass for end labels."""
    listed = [entry for entry in legend if is_in_list(entry, legend)]
    return canvas.without([label for entry in listed for label in canvas.within(entry.box)])


def _stands_alone(series: Series, found: Sequence[Series]) -> bool:
    """Return whether a line without a name is whole, and not a stretch or a shade of another."""
    line, others = series.line, [one.line for one in found if one is not series]
    touching = np.any([line.touches(other) for other in others], axis=0)
    return len(line.xs) > 0.5 * max(len(other.xs) for other in others) and touching.mean() < 0.6


def band_series(
    plot_area: PlotArea,
    strokes: Strokes,
    bands: dict[Colour, Trace],
    legend: Sequence[LegendEntry],
    taken: Sequence[ChartLabel],
) -> list[Series]:
    """Return the bands as series, or none if their colours are not each that of one series."""
    canvas, background, candidates = plot_area.canvas, strokes.background, []
    if len(legend) < len(bands) > 1:
        # A swatch has the colour of a band, or of the stroke along its edge.
        for colours in (list(bands), strokes.colours([], 2 * canvas.em)):
            legend = completed_legend(canvas, plot_area.inner, colours, legend)
    for index, fill in enumerate(bands):
        for order, entry in enumerate(legend):
            blends = [blend_of(fill, full, background) for full in (entry.colour, entry.strongest)]
            opacity, miss = min(blends, key=lambda blend: blend[1])
            if opacity > 0.04 and miss < 4 + 0.12 * colour_distance(fill, background):
                candidates.append((miss + 3 * (1 - opacity), index, order))
            elif is_same_hue(fill, entry.colour):  # Compression bleaches a small swatch.
                candidates.append((miss + _BLEACHED_COST, index, order))
    entries = {index: legend[order] for index, order in greedy_match(candidates).items()}
    found = named_series(_without_list(canvas, legend), bands, entries, taken)
    is_solid = all(colour_distance(fill, background) > _MIN_SOLID_CONTRAST for fill in bands)
    is_level = any(one.line.box.height < 2 for one in found)
    is_plain = len(found) == 1 or (is_solid and not is_level and not entries)
    return found if is_plain or all(one.name for one in found) else []


def named_series(
    canvas: Canvas,
    lines: dict[Colour, Trace],
    entries: dict[int, LegendEntry],
    taken: Sequence[ChartLabel],
) -> list[Series]:
    """Name the lines from the legend or failing that, from the labels at their ends."""
    names = {index: replace(entry.name, box=entry.box) for index, entry in entries.items()}
    if len(names) < min(len(lines), 2):
        at_ends = names_at_ends(canvas, [line.end for line in lines.values()], list(lines), taken)
        names = max(names, at_ends, key=len)
    return [Series(colour, line, names.get(n)) for n, (colour, line) in enumerate(lines.items())]


def find_series(
    strokes: Strokes, masks: dict[Colour, Mask], listed: Collection[Colour], em: float
) -> tuple[dict[Colour, Trace], set[Colour]]:
    """Return each colour's line, and the colours with a second one. `listed` are the legend's."""
    left, top = strokes.box[:2]
    found = {colour: line for colour, mask in masks.items() if (line := trace(mask, left, top))}
    for colour, line in found.items():
        is_text = strokes.text_mask[(line.ys - top).astype(int), (line.xs - left).astype(int)]
        found[colour] = line.without_ends_in(is_text)
    kept: dict[Colour, Trace] = {}
    for colour in sorted(found, key=lambda colour: (colour not in listed, -len(found[colour].xs))):
        line, is_listed = found[colour], colour in listed
        # Compression bleaches stretches of a line, and leaves a fringe along it.
        is_shade = any(is_similar(colour, c) and line.touches(kept[c]).mean() > 0.3 for c in kept)
        if is_shade and not is_listed:
            continue
        if _is_line(line, colour, is_listed, list(kept.values()), strokes, em):
            kept[colour] = line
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
    if is_horizontal and (is_broken or (is_grey and not listed)):
        return False
    covered = np.zeros(len(line.xs), bool)
    for other in known:
        covered |= line.touches(other)
    return bool(covered.mean() < (0.97 if listed else 0.75))
