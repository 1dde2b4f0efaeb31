"""Finds and reads the tick labels that OCR missed, as it often does single digits."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from statistics import median_high

import cv2
import numpy as np

from foveal.extract.charts.axes import MIN_TICKS, Axis
from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.extract.charts.units import in_unit
from foveal.geometry import covered, grown, holds, moved, sized
from foveal.imaging.arrays import morph, runs
from foveal.imaging.background import grey_contrast
from foveal.imaging.components import connected_components
from foveal.schema.base import Box

_MAX_COMPONENTS, _MAX_OUTER = 400, 10
_MIN_CONTRAST = 40
_ROUND = re.compile(r"\$?[\d,.]*[05] ?[^\d\s]{0,3}")
_ZEROS = "0", "O", "o"
_MARGIN = 0.18
"""The share of a picture, at its left and bottom, where a chart alone has its ticks."""


def with_missed_ticks(canvas: Canvas) -> Canvas | None:
    """Return the canvas with the unread numbers that stand evenly in a line, or None."""
    whole = canvas.bounds
    left, under = whole._replace(x2=_MARGIN * whole.x2), whole._replace(y1=(1 - _MARGIN) * whole.y2)
    blobs = _digit_sized_blobs(canvas, whole) if canvas.asked else None
    numbers = [label.box for label in canvas.labels if label.number]
    ticks: list[ChartLabel] = []
    for axis, margin in ((1, left), (0, under)):
        for run in _even_runs(blobs or _digit_sized_blobs(canvas, margin), axis, canvas.em):
            for box in run:
                if not any(holds(n, *box.centre) for n in numbers):
                    label = canvas.reread(grown(box, 0.2 * box.height))
                    if not label.number:
                        break  # Icons or letters.
                    ticks.append(label)
    return replace(canvas, labels=[*canvas.labels, *ticks]) if ticks else None


def with_missed_zeros(canvas: Canvas) -> Canvas:
    """Return the canvas with the unread 0 that ticks such as 50 and 100 lead back to."""
    by_value: dict[float, list[ChartLabel]] = {}
    for label in canvas.labels:
        if label.confident and _ROUND.fullmatch(label.text) and label.number and label.number.value:
            by_value.setdefault(label.number.value, []).append(label)
    places = [
        moved(first.box, *step)
        for value, firsts in by_value.items()
        for first, second in product(firsts[:_MAX_OUTER], by_value.get(2 * value, [])[:_MAX_OUTER])
        if 3 * value not in by_value and (step := _step_back(first, second, canvas.em))
    ]
    free = [place for place in places[:_MAX_OUTER] if not canvas.is_read(place)]
    read = ((place, _unread_number(canvas, place)) for place in free)
    zeros = [ChartLabel("0", place) for place, label in read if label and label.text in _ZEROS]
    return replace(canvas, labels=[*canvas.labels, *zeros]) if zeros else canvas


def _step_back(first: ChartLabel, second: ChartLabel, em: float) -> tuple[float, float] | None:
    """Return the way from the second tick to the first, if an axis may run so."""
    x, y = first.x - second.x, first.y - second.y
    if abs(y) < 0.2 * em and x < -3 * em:
        return x, 0
    return (0, y) if abs(first.box.x2 - second.box.x2) < 0.3 * em and y > 1.5 * em else None


def with_ticks_beside(canvas: Canvas, marks: Box) -> Canvas:
    """Return the canvas around a chart's marks, with the unread numbers just left of them."""
    canvas, em = canvas.around(marks), canvas.em
    area = Box(marks.x1 - 6 * em, marks.y1 - 3 * em, marks.x1, marks.y2)
    # The first category may start further left than the ticks end.
    known = (n for n in canvas.within(area._replace(x2=area.x2 + em, y2=area.y2 - em)) if n.number)
    area = canvas.clip(area._replace(x2=max([area.x2, *(label.box.x2 for label in known)])))
    ink = grey_contrast(canvas.grey(area)) > _MIN_CONTRAST
    for width, height in ((1.5 * em, 1), (1, 1.5 * em)):
        ink &= morph(ink, cv2.MORPH_OPEN, width, height) == 0
    ink &= morph(morph(ink, cv2.MORPH_DILATE, 3, 1), cv2.MORPH_OPEN, 1, 3) > 0  # Tick marks.
    found = []
    for left, right in [run for run in runs(ink.any(0), 0.3 * em) if run[1] - run[0] > 2][-1:]:
        for top, bottom in runs(ink[:, left:right].any(1))[:_MAX_OUTER]:
            start = left + int(ink[top:bottom, left:right].any(0).argmax())
            box = moved(Box(start, top, right, bottom), area.x1, area.y1)
            if 0.3 * em < box.height < 1.2 * em and not canvas.is_read(grown(box, 2)):
                found.append(canvas.reread(grown(box, 0.3 * box.height)))
    numbers = [replace(label, confident=True) for label in found if label.number]
    return replace(canvas, labels=[*canvas.labels, *numbers])


def with_outer_ticks(canvas: Canvas, axis: Axis) -> Axis:
    """Return the upright axis with the ticks that OCR missed where its steps lead on."""
    if axis.logarithmic:
        return axis
    ticks, box = list(zip(axis.labels, axis.values, strict=True)), axis.box
    half = median_high(label.box.height for label in axis.labels) / 2
    step = float(np.abs(np.diff(axis.values)).min())
    for end, change in ((max(axis.values), step), (min(axis.values), -step)):
        for value in (end + change * n for n in range(1, _MAX_OUTER)):
            y = axis.position(value)
            place = Box(box.x1 - half, y - half, box.x2, y + half)
            if not (label := _unread_number(canvas, place)) or not label.number:
                break
            # A thin minus sign is often lost.
            if abs(abs(in_unit(label.number, axis.unit).value) - abs(value)) > 0.01 * step:
                break
            ticks.append((label, value))
    labels, values = zip(*sorted(ticks, key=lambda tick: tick[0].y), strict=True)
    return replace(axis, labels=labels, values=values)


def _unread_number(canvas: Canvas, place: Box) -> ChartLabel | None:
    """Read the ink in the middle of `place`, unless it is known to be something else."""
    if covered(place, canvas.bounds) < 0.7 or any(n.confident for n in canvas.within(place)):
        return None
    place = canvas.clip(place)
    inked = grey_contrast(canvas.grey(place)) > _MIN_CONTRAST
    if not 0.3 < inked.any(1).mean() < 0.9:
        return None
    start = int(inked.any(0).argmax())
    place = place._replace(x1=place.x1 + max(start - 3, 0))
    # Under the lowest tick, the first category may start with a zero.
    is_part = any(n.confident and holds(n.box, *place.centre) for n in canvas.labels)
    return None if is_part else canvas.reread(place)


def _digit_sized_blobs(canvas: Canvas, area: Box) -> list[Box]:
    """Return the components that are the size of a short number and are in no word."""
    area, em = canvas.clip(area), canvas.em
    edges = morph(canvas.grey(area), cv2.MORPH_GRADIENT, 3, 3) > _MIN_CONTRAST
    stats = connected_components(edges).stats
    widths, heights = stats[:, 2], stats[:, 3]
    small = stats[(heights > max(0.35 * em, 6)) & (heights < 1.3 * em) & (widths < 2 * heights)]
    if len(small) > _MAX_COMPONENTS:
        return []
    boxes = [moved(sized(*blob[:4]), *area[:2]) for blob in small.tolist()]
    words = [label.box for label in canvas.labels if not label.number]
    return [box for box in boxes if not any(holds(word, *box.centre) for word in words)]


def _even_runs(blobs: list[Box], axis: int, em: float) -> Iterator[list[Box]]:
    """Yield evenly spaced blobs that share a right edge, or if `axis` is 0 a bottom edge."""
    visited = set[Box]()
    for blob in blobs:
        run = [box for box in blobs if abs(box[3 - axis] - blob[3 - axis]) <= 1]
        run = [box for box in run if abs(box.height - blob.height) <= 1]
        if len(run) >= MIN_TICKS and blob not in visited:
            visited.update(run)
            run.sort(key=lambda box: box.centre[axis])
            steps = np.diff([box.centre[axis] for box in run])
            usual = np.median(steps)
            if usual > em and (np.abs(steps - usual) < 0.1 * usual).mean() > 0.6:
                yield run
