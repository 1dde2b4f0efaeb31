"""Finds legend entries, each a swatch and a name, and matches them to series."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from foveal.extract.charts.canvas import Canvas, ChartLabel, greedy_match
from foveal.extract.charts.palette import is_similar
from foveal.extract.charts.swatches import find_swatches
from foveal.geometry import covered, distance, enclosing, gap, grown, holds
from foveal.imaging.arrays import runs, window
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.imaging.colour import Colour, colour_distance, hex_of
from foveal.schema.base import Box

UNNAMED = "a series whose name was not found goes by its colour"
_REACH = 3.6
"""How far left of its name a swatch may start, in heights of the name."""
_MAX_LABELS = 60
_SAME_COLOUR = 10
_BULLET = re.compile(r"^(?:[^\w(<>≤≥$€£#+.-]|[一口_]|[oO0]-+ |[-.+](?!\d))+")
_NEXT_SWATCH = re.compile(r" [-~_=–—]+$")


@dataclass(frozen=True)
class LegendEntry:
    """A name, with the colours and the box of its swatch."""

    name: ChartLabel
    colour: Colour
    strongest: Colour
    swatch: Box

    @property
    def box(self) -> Box:
        return enclosing([self.name.box, self.swatch])


def without_bullet(text: str) -> str:
    """Return the text without the characters that OCR made of its swatch, or of the next."""
    return _NEXT_SWATCH.sub("", _BULLET.sub("", text).strip())


def find_legend(canvas: Canvas, plot: Box, taken: Sequence[ChartLabel] = ()) -> list[LegendEntry]:
    """Return the entries in and around a plot, nearest first, ignoring the `taken` labels."""
    area = grown(plot, 9 * canvas.em)
    boxes = canvas.ticks | {label.box for label in taken}
    near = [
        label
        for label in canvas.labels
        if (holds(area, label.box.x1, label.y) or holds(area, label.x, label.y))
        and label.box not in boxes
        and label.box.height < 2.2 * canvas.em
        and (len(label.text) < 3 or label.box.width > label.box.height)
        and (_is_name(label) or not holds(plot, label.x, label.y))
    ]
    near.sort(key=lambda label: distance(plot, label.x, label.y) + plot.width * bool(label.number))
    canvas.scene.checkpoint()
    entries = [entry for label in near[:_MAX_LABELS] for entry in _entries(canvas, label)]
    for entry in entries[:1]:
        entries += [
            new for label in _read_missed_names(canvas, entry) for new in _entries(canvas, label)
        ]
    # Alone and far off, it is an icon with its caption.
    entries = [
        entry
        for entry in entries
        if distance(plot, *entry.swatch.centre) < 3.5 * canvas.em or is_in_list(entry, entries)
        # A value, or the next plot's tick, may stand beside the end of a mark.
        if _is_name(entry.name) or (is_in_list(entry, entries) and gap(plot, entry.swatch) > 0)
    ]
    return [_with_next_line(canvas, one, near) for one in _own_entries(entries, plot, canvas.em)]


def _own_entries(entries: list[LegendEntry], plot: Box, em: float) -> list[LegendEntry]:
    """Return the entries without those of far lists, which are other plots' if a list is near."""
    away = {one: gap(plot, one.box) for one in entries if is_in_list(one, entries)}
    nearest = min(away.values(), default=0)
    own = [one for one in away if away[one] < nearest + 1.5 * em]
    for known in own:  # It grows meanwhile.
        own += [
            one
            for one in away
            if one not in own and (_are_adjacent(known, one) or gap(known.box, one.box) < em)
        ]
    return [one for one in entries if one in own or one not in away]


def match_legend(
    colours: Sequence[Colour], legend: Sequence[LegendEntry]
) -> dict[int, LegendEntry]:
    """Return the legend entry of each colour that has one, by the colour's index."""
    candidates = [
        (
            min(colour_distance(colour, entry.colour), colour_distance(colour, entry.strongest) + 8)
            // 8
            + 2 * (not is_in_list(entry, legend))
            + order / 1000,
            index,
            order,
        )
        for index, colour in enumerate(colours)
        for order, entry in enumerate(legend)
        if is_similar(colour, entry.colour) or is_similar(colour, entry.strongest)
    ]
    return {index: legend[order] for index, order in greedy_match(candidates).items()}


def unused_entries(legend: Sequence[LegendEntry], used: Sequence[LegendEntry]) -> list[LegendEntry]:
    """Return the other entries of the list that the `used` ones are in."""
    return [
        entry
        for entry in legend
        if any(_are_adjacent(entry, other) for other in used)
        and not any(is_similar(entry.colour, other.colour) for other in used)
    ]


def legend_box(entry: LegendEntry, legend: Sequence[LegendEntry]) -> Box:
    """Return the box of the entry and its neighbours, with any border around them."""
    listed = [other.box for other in legend if _are_adjacent(entry, other)]
    return grown(enclosing([entry.box, *listed]), 0.45 * entry.box.height if len(listed) > 1 else 2)


def is_in_list(entry: LegendEntry, legend: Sequence[LegendEntry]) -> bool:
    """Return whether an entry of another colour stands next to this one."""
    others = (one for one in legend if colour_distance(one.colour, entry.colour) > _SAME_COLOUR)
    return any(_are_adjacent(entry, other) for other in others)


def _are_adjacent(one: LegendEntry, other: LegendEntry) -> bool:
    """Return whether two entries follow one another in a row or a column."""
    a, b, height = one.box, other.box, one.box.height
    in_row = abs(a.centre[1] - b.centre[1]) < 0.3 * height
    in_column = abs(one.swatch.centre[0] - other.swatch.centre[0]) < 0.3 * height
    return (in_row and gap(a, b) < 8 * height) or (in_column and gap(a, b) < 1.5 * height)


def series_names(colours: Sequence[Colour], names: dict[int, str]) -> tuple[list[str], list[str]]:
    """Return a name for each series, and a warning if some have to go by their colour."""
    if len(colours) == 1:
        return [names.get(0, "")], []
    listed = [names.get(index, hex_of(colour)) for index, colour in enumerate(colours)]
    return listed, [UNNAMED] if len(names) < len(colours) else []


def _is_name(label: ChartLabel) -> bool:
    """Return whether a label inside a plot may be a name, and not a value or part of a mark."""
    is_year = re.fullmatch(r"(19|20)\d\d\*?", label.text)
    has_letters = re.search(r"[^\W\d]", label.text) and (label.confident or len(label.text) > 2)
    return bool(is_year or (has_letters and not label.number))


def _entries(canvas: Canvas, label: ChartLabel) -> list[LegendEntry]:
    """Return the entries in one label. OCR may include the swatch, or merge several entries."""
    x1, y1, x2, y2 = label.box
    height = y2 - y1
    strip = canvas.clip(Box(x1 - _REACH * height, y1 - 0.3 * height, x2, y2 + 0.3 * height))
    start = x1 - strip.x1
    rows = window(grown(label.box, -0.08 * height), strip)[0]
    pixels = canvas.crop(strip)
    swatches = find_swatches(pixels, rows, dominant_colour(canvas.crop(label.box)), start)
    leading = [swatch for swatch in swatches if swatch.start < start + 0.5 * height]
    if not leading or leading[-1].stop < start - 1.1 * height:
        return []
    first = leading[-1]
    rims = colour_contrast(pixels[[0, -1], first.start : first.stop], first.colour) < _SAME_COLOUR
    if rims.mean(1).max() > 0.6:
        return []  # The end of a bar.
    own = [s for s in swatches[len(leading) - 1 :] if s.stop < strip.width - 0.5 * height]
    entries = []
    for index, swatch in enumerate(own):
        stop = strip.x1 + own[index + 1].start - 1 if index + 1 < len(own) else x2
        box = Box(max(strip.x1 + swatch.stop + 1, x1), y1, stop, y2)
        if box.width < 0.3 * height:
            continue
        # A swatch in the box is often read as a letter, which only a re-read removes.
        is_clean = swatch.stop < start + 0.3 * height or not label.text[:1].isalnum()
        name = replace(label, box=box) if is_clean and len(own) == 1 else canvas.reread(box)
        text = without_bullet(name.text)
        if re.search(r"\w\w", text) or (text and label.confident):
            position = Box(strip.x1 + swatch.start, y1, strip.x1 + swatch.stop, y2)
            entries.append(
                LegendEntry(replace(name, text=text), swatch.colour, swatch.strongest, position)
            )
    return entries


def _read_missed_names(canvas: Canvas, entry: LegendEntry) -> Iterator[ChartLabel]:
    """Read the names that OCR missed, beside the swatches above and below that of `entry`."""
    name, height = entry.name.box, entry.name.box.height
    area = canvas.clip(
        Box(entry.swatch.x1, name.y1 - 10 * height, name.x1 + 12 * height, name.y2 + 10 * height)
    )
    ink = colour_contrast(canvas.crop(area), dominant_colour(canvas.crop(name))) > 40
    marked = ink[:, : round(entry.swatch.width)].mean(1) > 0.5
    own, start = entry.name.y - area.y1, round(name.x1 - area.x1)
    listed = next(
        (run for run in runs(marked, 1.3 * height) if run[0] - 4 < own < run[1] + 4), None
    )
    for top, bottom in runs(marked):
        y = (top + bottom) / 2
        line = ink[max(round(y - 0.3 * height), 0) : round(y + 0.3 * height), start:]
        words = runs(line.any(0), 0.6 * height)
        if not (listed and listed[0] <= top < listed[1] and bottom - top < height and words):
            continue
        y += area.y1
        box = Box(
            name.x1 + words[0][0] - 3, y - height / 2, name.x1 + words[0][1] + 3, y + height / 2
        )
        is_read = any(covered(grown(box, -0.3 * height), old.box) for old in canvas.labels)
        if words[0][0] < height and box.width > 0.5 * height and not is_read:
            yield canvas.reread(box)


def _with_next_line(
    canvas: Canvas, entry: LegendEntry, labels: Sequence[ChartLabel]
) -> LegendEntry:
    """Return the entry with the line under its name, unless that has a swatch of its own."""
    box, swatch = entry.name.box, entry.swatch
    for label in labels:
        follows = 0.5 < (label.y - entry.name.y) / box.height < 1.0
        if follows and abs(label.box.x1 - box.x1) < 0.3 * box.height:
            beside = canvas.crop(Box(swatch.x1, label.y - 2, swatch.x2, label.y + 2))
            if colour_contrast(beside, dominant_colour(canvas.crop(label.box))).max() < 14:
                name = ChartLabel(f"{entry.name.text} {label.text}", enclosing([box, label.box]))
                return replace(entry, name=name)
    return entry
