"""Finds the category labels under a plot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from statistics import median_high

import numpy as np

from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.extract.charts.ocr_correction import correct_numbering
from foveal.extract.charts.rotated_labels import read_rotated
from foveal.geometry import enclosing, grown, moved
from foveal.imaging.arrays import runs
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.imaging.grouping import grouped
from foveal.schema.base import Box

_MAX_MISSED = 16


@dataclass
class Categories:
    """The labels of a category axis."""

    labels: list[ChartLabel] = field(default_factory=list)
    """In order along the axis, in the picture's orientation."""
    rotated: bool = False


def join_labels(parts: Sequence[ChartLabel]) -> ChartLabel:
    """Join the pieces of one label, without a space after a hyphen that ends a line."""
    text = parts[0].text
    for before, part in pairwise(parts):
        is_broken_word = re.search(r"\w-$", before.text) and part.y > before.box.y2 - 4
        text += part.text if is_broken_word else f" {part.text}"
    return ChartLabel(
        text, enclosing(part.box for part in parts), all(part.confident for part in parts)
    )


def row_under(
    canvas: Canvas, area: Box, ticks: Sequence[ChartLabel] = (), centres: Sequence[float] = ()
) -> list[ChartLabel]:
    """Return the first well-filled row of labels that start in `area`.

    `centres` are those of bars that have no values under them, so that a sparse row will do.
    """
    taken = {label.box for label in ticks}
    found = [
        label
        for label in canvas.labels
        if area.y1 <= label.box.y1 <= area.y2
        and area.x1 <= label.box.x2 - 0.3 * canvas.em
        and label.x <= area.x2 + 0.5 * canvas.em
        and label.box not in taken
    ]
    found.sort(key=lambda label: label.box.y1)
    rows = grouped(found, lambda first, label: label.box.y1 - first.box.y1 <= 0.55 * canvas.em)

    def row_width(row: list[ChartLabel]) -> float:
        return enclosing(label.box for label in row).width

    if rows and centres and _names_bars(rows[0], centres, canvas.em):
        return sorted(rows[0], key=lambda label: label.x)
    widest = max(map(row_width, rows), default=0)
    full = (row for row in rows if row_width(row) >= 0.6 * widest and _is_category_row(row, rows))
    return sorted(next(full, []), key=lambda label: label.x)


def _names_bars(row: list[ChartLabel], centres: Sequence[float], em: float) -> bool:
    """Return whether the row has a label under most of the `centres`, or one under them all."""
    if len(row) == 1:
        return abs(row[0].x - (centres[0] + centres[-1]) / 2) < em
    return sum(any(abs(n.x - x) < em for n in row) for x in centres) >= 0.7 * len(centres)


def with_row_read(canvas: Canvas, plot: Box) -> Canvas:
    """Return the canvas with the evenly spaced words just under `plot`, if OCR missed them all."""
    em = canvas.em
    band = canvas.clip(Box(plot.x1, plot.y2 + 0.15 * em, plot.x2, plot.y2 + 1.7 * em))
    if len(canvas.within(band._replace(y2=plot.y2 + 1.4 * em))) > 1 or band.height < em:
        return canvas
    pixels = canvas.crop(band)
    ink = colour_contrast(pixels, dominant_colour(pixels)) > 60
    lines = [(a, b) for a, b in runs(ink.any(1)) if 0.35 * em < b - a < em and b < len(ink)]
    if not lines:
        return canvas
    top, bottom = lines[0]
    words = runs(ink[top:bottom].any(0), 0.4 * em)
    steps = np.diff([a + b for a, b in words]) / 2
    if not 3 <= len(words) <= _MAX_MISSED or np.ptp(steps) > 0.4 * em:
        return canvas
    boxes = [grown(moved(Box(a, top, b, bottom), *band[:2]), 0.2 * em) for a, b in words]
    found = [canvas.reread(box) for box in boxes if not canvas.is_read(box)]
    return replace(canvas, labels=[*canvas.labels, *(label for label in found if label.text)])


def _is_category_row(row: list[ChartLabel], rows: list[list[ChartLabel]]) -> bool:
    """Return whether the row holds categories. Values under low marks come in sparser rows."""
    is_values = all(label.number for label in row)
    return not is_values or len(row) > 0.7 * max(map(len, rows)) or row is rows[-1]


def categories_under(
    canvas: Canvas, row: list[ChartLabel], plot: Box, centres: Sequence[float] = ()
) -> Categories:
    """Return the categories that start with `row`. `centres` are the bars', if known."""
    if not row:
        return Categories()
    em = canvas.em
    tall = [label for label in row if _is_tall(label, em)]
    if len(tall) >= 0.15 * len(row) and (rotated := read_rotated(canvas, row, plot)):
        # A loose box around a level label is tall too, and reading it at an angle loses letters.
        level = sum(len(label.text) for label in row if label.box.width > 1.5 * label.box.height)
        if sum(len(label.text) for label in rotated) > 0.6 * level:
            return Categories(correct_numbering(rotated), rotated=True)
    grid = centres or _grid(row)
    firsts = [part for label in row for part in _reread(canvas, _split(canvas, label, grid))]
    firsts = [_completed(canvas, label, firsts) for label in firsts]
    firsts = sorted(firsts + _read_missed(canvas, firsts, centres), key=lambda label: label.x)
    stacks = [[label] for label in firsts]
    band = enclosing(label.box for label in firsts)
    lower = canvas.within(Box(plot.x1, band.y2 - 0.1 * em, plot.x2, band.y2 + 3.5 * em))
    for label in sorted(lower, key=lambda label: label.y):
        alone = not any(o is not label and abs(o.y - label.y) < 0.4 * em for o in lower)
        parts = _split(canvas, label, centres)
        alone &= len(parts) < max(0.7 * len(firsts), 3)
        if alone and min(abs(label.x - box.centre[0]) for box in (plot, band)) < 0.7 * em:
            break  # The name of the axis.
        for part in parts:
            stack = min(stacks, key=lambda stack: abs(stack[0].x - part.x))
            follows = part.y - stack[-1].y < 1.1 * em or part.box.y1 - stack[-1].box.y2 < 0.2 * em
            fits = part.box.width < 1.2 * band.width / max(len(firsts) - 1, 1) or len(firsts) < 2
            if abs(stack[0].x - part.x) < 0.5 * em and follows and fits:
                stack.append(part)
    return Categories(correct_numbering([join_labels(stack) for stack in stacks]))


def _grid(row: list[ChartLabel]) -> list[float]:
    """Return where labels belong, if most are single words at equal steps."""
    xs = [label.x for label in row if " " not in label.text]
    if len(xs) < max(0.5 * len(row), 3):
        return []
    step = max(median_high(b - a for a, b in pairwise(xs)), 1)
    step = (xs[-1] - xs[0]) / max(round((xs[-1] - xs[0]) / step), 1) or step
    return [xs[0] + n * step for n in range(-len(row), 3 * len(row))]


def _is_tall(label: ChartLabel, em: float) -> bool:
    box = label.box
    is_vertical = len(label.text) > 2 and box.height > 0.9 * box.width
    return box.height > 1.4 * em or is_vertical


def _split(canvas: Canvas, label: ChartLabel, centres: Sequence[float]) -> list[ChartLabel]:
    """Split a line in which OCR merged neighbouring labels."""
    spanned = [x for x in centres if label.box.x1 < x < label.box.x2]
    if " " not in label.text:
        return [label]
    words = canvas.words(label)
    gaps = [after.box.x1 - word.box.x2 for word, after in pairwise(words)]
    shapes = {re.sub(r"\d", "0", word.text) for word in words}
    if len(shapes) == 1 and (len(words) > 2 or len(words[0].text) > 3) and len(spanned) != 1:
        return words
    for size in () if spanned else (1, 2, 3):
        parts = [join_labels(words[n : n + size]) for n in range(0, len(words), size)]
        if len(parts) > 3 and not len(words) % size and np.ptp(np.diff([p.x for p in parts])) < 4:
            return parts
    if len(spanned) > 1:
        owners = _centred_on(words, spanned)
    else:
        owners = np.cumsum([0, *(gap > 0.55 * label.box.height for gap in gaps)]).tolist()
    parts = [
        join_labels([word for word, _ in group])
        for _, group in groupby(zip(words, owners, strict=False), key=lambda pair: pair[1])
    ]
    is_centred = all(any(abs(part.x - x) < 0.4 * canvas.em for x in spanned) for part in parts)
    return parts if len(parts) > 1 and (is_centred or not spanned) else [label]


def _centred_on(words: Sequence[ChartLabel], centres: Sequence[float]) -> list[int]:
    """Return each word's label, counted from 0: one ends as far past its centre as it began."""
    owners: list[int] = []
    for index, x in enumerate(centres[:-1]):
        rest = words[len(owners) :]
        misses = [abs((rest[0].box.x1 + word.box.x2) / 2 - x) for word in rest]
        if rest and rest[0].box.x1 < x:
            owners += [index] * (int(np.argmin(misses)) + 1)
    return owners + [len(centres)] * (len(words) - len(owners))


def _reread(canvas: Canvas, parts: list[ChartLabel]) -> list[ChartLabel]:
    """Read each part of a long row again by itself, which is more accurate than as one line."""
    if len(parts) <= 3:
        return parts
    again = [canvas.reread(grown(part.box, 0.1 * canvas.em)) for part in parts]
    return [
        new if new.text and new.text != part.text else part
        for part, new in zip(parts, again, strict=True)
    ]


def _completed(canvas: Canvas, label: ChartLabel, row: list[ChartLabel]) -> ChartLabel:
    """Return the label read again at its full width, if OCR boxed only part of a faint word."""
    x1, y1, x2, y2 = label.box
    em = canvas.em
    left = max([x1 - 3 * em, *(other.box.x2 for other in row if other.x < label.x)])
    right = min([x2 + 3 * em, *(other.box.x1 for other in row if other.x > label.x)])
    strip = canvas.clip(Box(min(left, x1), y1 + 0.2 * (y2 - y1), max(right, x2), y2))
    pixels = canvas.crop(strip)
    inked = (colour_contrast(pixels, dominant_colour(pixels)) > 50).any(0)
    own = [(strip.x1 + a, strip.x1 + b) for a, b in runs(inked, 0.15 * em)]
    own = [(a, b) for a, b in own if a < x2 and b > x1 and strip.x1 < a and b < strip.x2]
    if not own or max(x1 - own[0][0], own[-1][1] - x2) < 0.3 * em:
        return label
    again = canvas.reread(grown(Box(min(own[0][0], x1), y1, max(own[-1][1], x2), y2), 2))
    return again if len(again.text) > len(label.text) else label


def _read_missed(
    canvas: Canvas, row: list[ChartLabel], centres: Sequence[float]
) -> list[ChartLabel]:
    """Find and read the labels that OCR missed in the row, most often single characters."""
    if not centres and len(row) > 2:
        step = min(b.x - a.x for a, b in pairwise(row))
        gaps = [(a.x, b.x, round((b.x - a.x) / max(step, 1))) for a, b in pairwise(row)]
        centres = [a + (b - a) * n / count for a, b, count in gaps for n in range(1, count)]
        centres += [row[0].x - step, row[-1].x + step]
    top, bottom = (
        median_high(label.box.y1 for label in row),
        median_high(label.box.y2 for label in row),
    )
    band = canvas.clip(Box(row[0].x - 40 * canvas.em, top, row[-1].x + 40 * canvas.em, bottom))
    taken = [label.box for label in canvas.within(band)] + [label.box for label in row]
    unlabelled = [x for x in centres if not any(box.x1 < x < box.x2 for box in taken)]
    if not unlabelled:
        return []
    pixels = canvas.crop(band)
    ink = colour_contrast(pixels, dominant_colour(pixels)) > 60
    ink[ink.mean(1) > 0.3 + ink.any(0).mean() / 2] = False  # The axis line.
    found = []
    for start, stop in runs(ink[len(ink) // 4 :].any(0), 0.35 * canvas.em):
        box = Box(band.x1 + start - 3, top, band.x1 + stop + 3, bottom)
        is_text = 0.35 < ink[:, start:stop].any(1).mean() < 1
        is_free = not any(other.x1 < box.centre[0] < other.x2 for other in taken)
        if (
            is_text
            and is_free
            and any(abs(box.centre[0] - x) < 0.4 * canvas.em for x in unlabelled)
        ):
            found.append(box)
    return [label for label in map(canvas.reread, found) if label.text]
