"""The labels along a chart's category axis."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

import numpy as np

from foveal.extract.charts.canvas import Canvas, Label, middle
from foveal.extract.charts.ocr_correction import mended
from foveal.extract.charts.palette import commonest, contrast
from foveal.extract.charts.rotated_labels import read_slanted
from foveal.geometry import enclosing, grown
from foveal.imaging.arrays import runs
from foveal.imaging.grouping import grouped
from foveal.schema.base import Box

_MOST_READS = 12


@dataclass
class Categories:
    labels: list[Label] = field(default_factory=list)
    """In order along the axis, on the upright canvas."""
    slanted: bool = False


def joined(parts: Sequence[Label]) -> Label:
    text = parts[0].text
    for before, part in pairwise(parts):
        is_broken_word = re.search(r"\w-$", before.text) and part.y > before.box.y2 - 4
        text += part.text if is_broken_word else f" {part.text}"
    return Label(text, enclosing(part.box for part in parts), all(part.sure for part in parts))


def row_under(canvas: Canvas, area: Box, ticks: Sequence[Label] = ()) -> list[Label]:
    """The first well-filled row of labels that start in `area`."""
    taken = {label.box for label in ticks}
    found = [
        label
        for label in canvas.labels
        if area.y1 <= label.box.y1 <= area.y2
        and area.x1 <= label.box.x2 - 0.3 * canvas.unit
        and label.x <= area.x2 + 0.5 * canvas.unit
        and label.box not in taken
    ]
    found.sort(key=lambda label: label.box.y1)
    rows = grouped(found, lambda first, label: label.box.y1 - first.box.y1 <= 0.55 * canvas.unit)

    def spread(row: list[Label]) -> float:
        return enclosing(label.box for label in row).width

    widest = max(map(spread, rows), default=0)
    full = (row for row in rows if spread(row) >= 0.6 * widest and _is_text(row, rows))
    return sorted(next(full, []), key=lambda label: label.x)


def _is_text(row: list[Label], rows: list[list[Label]]) -> bool:
    """Values printed under low marks come in thinner rows than the categories below them."""
    is_values = all(label.number for label in row)
    return not is_values or len(row) > 0.7 * max(map(len, rows)) or row is rows[-1]


def categories_under(
    canvas: Canvas, row: list[Label], plot: Box, centres: Sequence[float] = ()
) -> Categories:
    """The categories that start with `row`. `centres` are where the bars are, if known."""
    if not row:
        return Categories()
    unit = canvas.unit
    tall = [label for label in row if _is_tall(label, unit)]
    if len(tall) >= 0.15 * len(row) and (slanted := read_slanted(canvas, row, plot)):
        return Categories(mended(slanted), slanted=True)
    grid = centres or _grid(row)
    firsts = [part for label in row for part in _reread(canvas, _split(canvas, label, grid))]
    firsts = [_whole(canvas, label, firsts) for label in firsts]
    firsts = sorted(firsts + _missed(canvas, firsts, centres), key=lambda label: label.x)
    stacks = [[label] for label in firsts]
    band = enclosing(label.box for label in firsts)
    lower = canvas.within(Box(plot.x1, band.y2 - 0.1 * unit, plot.x2, band.y2 + 3.5 * unit))
    for label in sorted(lower, key=lambda label: label.y):
        alone = not any(o is not label and abs(o.y - label.y) < 0.4 * unit for o in lower)
        if alone and abs(label.x - plot.centre[0]) < 0.7 * unit:
            break  # The name of the axis.
        for part in _split(canvas, label, centres):
            stack = min(stacks, key=lambda stack: abs(stack[0].x - part.x))
            if abs(stack[0].x - part.x) < 0.5 * unit and part.y - stack[-1].y < 1.1 * unit:
                stack.append(part)
    return Categories(mended([joined(stack) for stack in stacks]))


def _grid(row: list[Label]) -> list[float]:
    """Where labels belong, if most are single words at equal steps."""
    xs = [label.x for label in row if " " not in label.text]
    if len(xs) < max(0.5 * len(row), 3):
        return []
    step = max(middle(b - a for a, b in pairwise(xs)), 1)
    step = (xs[-1] - xs[0]) / max(round((xs[-1] - xs[0]) / step), 1) or step
    return [xs[0] + n * step for n in range(-len(row), 3 * len(row))]


def _is_tall(label: Label, unit: float) -> bool:
    box = label.box
    stands = len(label.text) > 2 and box.height > 0.9 * box.width
    return box.height > 1.4 * unit or stands


def _split(canvas: Canvas, label: Label, centres: Sequence[float]) -> list[Label]:
    """OCR runs close neighbours into one line."""
    spanned = [x for x in centres if label.box.x1 < x < label.box.x2]
    if " " not in label.text:
        return [label]
    words = canvas.words(label)
    gaps = [after.box.x1 - word.box.x2 for word, after in pairwise(words)]
    shapes = {re.sub(r"\d", "0", word.text) for word in words}
    if len(shapes) == 1 and (len(words) > 2 or len(words[0].text) > 3) and len(spanned) != 1:
        return words
    for size in () if spanned else (1, 2, 3):
        parts = [joined(words[n : n + size]) for n in range(0, len(words), size)]
        if len(parts) > 3 and not len(words) % size and np.ptp(np.diff([p.x for p in parts])) < 4:
            return parts
    if len(spanned) > 1:
        homes = [min(spanned, key=lambda x: abs(x - word.x)) for word in words]
    else:
        homes = np.cumsum([0, *(gap > 0.55 * label.box.height for gap in gaps)]).tolist()
    parts = [
        joined([word for word, _ in group])
        for _, group in groupby(zip(words, homes, strict=False), key=lambda pair: pair[1])
    ]
    is_centred = all(any(abs(part.x - x) < 0.4 * canvas.unit for x in spanned) for part in parts)
    return parts if len(parts) > 1 and (is_centred or not spanned) else [label]


def _reread(canvas: Canvas, parts: list[Label]) -> list[Label]:
    """A long row of labels is read worse as one line than label by label."""
    if not 3 < len(parts) <= 2 * _MOST_READS:
        return parts
    again = [canvas.read(grown(part.box, 0.1 * canvas.unit)) for part in parts]
    return [
        new if new.text and new.text != part.text else part
        for part, new in zip(parts, again, strict=True)
    ]


def _whole(canvas: Canvas, label: Label, row: list[Label]) -> Label:
    """OCR now and then boxes only a part of a faint word."""
    x1, y1, x2, y2 = label.box
    unit = canvas.unit
    left = max([x1 - 3 * unit, *(other.box.x2 for other in row if other.x < label.x)])
    right = min([x2 + 3 * unit, *(other.box.x1 for other in row if other.x > label.x)])
    strip = canvas.fit(Box(min(left, x1), y1 + 0.2 * (y2 - y1), max(right, x2), y2))
    pixels = canvas.crop(strip)
    inked = (contrast(pixels, commonest(pixels)) > 50).any(0)
    own = [(strip.x1 + a, strip.x1 + b) for a, b in runs(inked, 0.15 * unit)]
    own = [(a, b) for a, b in own if a < x2 and b > x1 and strip.x1 < a and b < strip.x2]
    if not own or max(x1 - own[0][0], own[-1][1] - x2) < 0.3 * unit:
        return label
    again = canvas.read(grown(Box(min(own[0][0], x1), y1, max(own[-1][1], x2), y2), 2))
    return again if len(again.text) > len(label.text) else label


def _missed(canvas: Canvas, row: list[Label], centres: Sequence[float]) -> list[Label]:
    """OCR overlooks a label now and then, most often a single character."""
    if not centres and len(row) > 2:
        step = min(b.x - a.x for a, b in pairwise(row))
        gaps = [(a.x, b.x, round((b.x - a.x) / max(step, 1))) for a, b in pairwise(row)]
        centres = [a + (b - a) * n / count for a, b, count in gaps for n in range(1, count)]
        centres += [row[0].x - step, row[-1].x + step]
    top, bottom = middle(label.box.y1 for label in row), middle(label.box.y2 for label in row)
    band = canvas.fit(Box(row[0].x - 40 * canvas.unit, top, row[-1].x + 40 * canvas.unit, bottom))
    taken = [label.box for label in canvas.within(band)] + [label.box for label in row]
    bare = [x for x in centres if not any(box.x1 < x < box.x2 for box in taken)]
    if not bare:
        return []
    pixels = canvas.crop(band)
    ink = contrast(pixels, commonest(pixels)) > 60
    ink[ink.mean(1) > 0.3 + ink.any(0).mean() / 2] = False  # The axis line.
    found = []
    for start, stop in runs(ink[len(ink) // 4 :].any(0), 0.35 * canvas.unit):
        box = Box(band.x1 + start - 3, top, band.x1 + stop + 3, bottom)
        is_text = 0.35 < ink[:, start:stop].any(1).mean() < 1
        is_free = not any(other.x1 < box.centre[0] < other.x2 for other in taken)
        if is_text and is_free and any(abs(box.centre[0] - x) < 0.4 * canvas.unit for x in bare):
            found.append(box)
    return [label for label in map(canvas.read, found[:_MOST_READS]) if label.text]
