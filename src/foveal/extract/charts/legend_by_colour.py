"""Finds the legend entries that OCR missed or garbled, by looking for their series' colours."""

from collections.abc import Sequence

from foveal.extract.charts.canvas import Canvas
from foveal.extract.charts.legend import LegendEntry, match_legend, without_bullet
from foveal.extract.charts.side_swatches import entries_beside_names
from foveal.geometry import covered, grown, holds, moved
from foveal.imaging.arrays import runs, window
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.imaging.colour import Colour, chroma
from foveal.imaging.components import bounding_box, find_contours
from foveal.schema.base import Box

_REACH = 6
"""How far from its plot a legend may be, in text heights."""
_SAME_COLOUR, _MIN_CHROMA, _INK = 22, 25, 35
_MAX_COLOURS = 12


def completed_legend(
    canvas: Canvas, plot: Box, colours: Sequence[Colour], legend: Sequence[LegendEntry]
) -> list[LegendEntry]:
    """Return the legend with an entry for each further colour whose swatch can be found."""
    legend = _with_unread_names(canvas, plot, colours, legend)
    for side in (-1, 1):
        known = match_legend(colours, legend)
        if len(known) == len(colours) or not 1 < len(colours) <= _MAX_COLOURS:
            break
        found = entries_beside_names(canvas, plot, colours, side)
        if side < 0:
            named = {colours[index] for index in known}
            legend = _replacing(legend, [one for one in found if one.colour not in named])
        elif len(found) > len(known):
            legend = found
    return legend


def _replacing(legend: Sequence[LegendEntry], found: Sequence[LegendEntry]) -> list[LegendEntry]:
    """Return the legend with the entries that were `found`, in place of any that they overlap."""
    kept = [old for old in legend if all(covered(new.name.box, old.box) < 0.5 for new in found)]
    return [*kept, *found]


def _with_unread_names(
    canvas: Canvas, plot: Box, colours: Sequence[Colour], legend: Sequence[LegendEntry]
) -> list[LegendEntry]:
    """Return the legend with the names read that follow the colours' swatches outside the plot."""
    known = match_legend(colours, legend)
    wanted = [c for n, c in enumerate(colours) if n not in known or not known[n].name.confident]
    if not wanted or not 1 < len(colours) <= _MAX_COLOURS:
        return list(legend)
    area = canvas.bounds if canvas.panel else canvas.clip(grown(plot, _REACH * canvas.em))
    swatches = {c: _swatch(canvas, area, plot, c) for c in colours if chroma(c) > _MIN_CHROMA}
    boxes = [box for box in (*swatches.values(), *(entry.swatch for entry in legend)) if box]
    found = []
    for colour in wanted:
        swatch = swatches.get(colour)
        if swatch and _is_listed(swatch, boxes, canvas.em):
            place = _words_after(canvas, swatch, boxes)
            name = canvas.reread(place) if place else None
            old = known.get(colours.index(colour))
            if name and old and not name.confident and len(name.text) == len(old.name.text):
                continue
            if name and name.text == without_bullet(name.text) and any(map(str.isalnum, name.text)):
                found.append(LegendEntry(name, colour, colour, swatch))
    return _replacing(legend, found)


def _swatch(canvas: Canvas, area: Box, plot: Box, colour: Colour) -> Box | None:
    """Return the largest patch of the colour that is outside the plot and of a swatch's size."""
    own = colour_contrast(canvas.crop(area), colour) <= _SAME_COLOUR
    own[window(plot, area)] = False
    em, patches = canvas.em, map(bounding_box, find_contours(own))
    fitting = [
        box
        for box in patches
        if 0.35 * em < box.width < 4 * em and box.height < min(1.2 * em, 1.3 * box.width)
    ]
    best = max(fitting, key=lambda box: own[window(box)].sum(), default=None)
    return best and moved(best, area.x1, area.y1)


def _is_listed(swatch: Box, others: Sequence[Box], em: float) -> bool:
    """Return whether another swatch is in its row or its column."""
    x, y = swatch.centre
    return any(
        min(abs(x - other.centre[0]), abs(y - other.centre[1])) < 0.3 * em
        for other in others
        if not holds(grown(other, 2), x, y)
    )


def _words_after(canvas: Canvas, swatch: Box, others: Sequence[Box]) -> Box | None:
    """Return the box of the text that follows a swatch, up to a wide gap or the next swatch."""
    em, y = canvas.em, swatch.centre[1]
    following = [b.x1 for b in others if abs(b.centre[1] - y) < 0.5 * em and b.x1 > swatch.x2 + em]
    stop = min([swatch.x2 + 16 * em, *following])
    strip = canvas.clip(Box(swatch.x2, y - 0.35 * em, stop, y + 0.35 * em))
    pixels = canvas.crop(strip)
    inked = colour_contrast(pixels, dominant_colour(pixels)).max(0) > _INK
    for start, end in runs(inked):
        # The outlines of this swatch and of the next.
        if start <= 1 or (following and end >= len(inked) - 1):
            inked[start:end] = False
    words = runs(inked, 0.55 * em)
    if not words or words[0][0] > 1.2 * em:
        return None
    return Box(strip.x1 + words[0][0] - 2, y - 0.55 * em, strip.x1 + words[0][1] + 2, y + 0.55 * em)
