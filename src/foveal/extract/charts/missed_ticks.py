"""Tick labels that OCR passed over, as it often does with single digits."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from foveal.extract.charts.axes import FEWEST_TICKS
from foveal.extract.charts.canvas import Canvas, Label, morph
from foveal.geometry import grown, holds, moved, sized
from foveal.schema.base import Box

_MOST_READS = 14
_MOST_SPECKS = 400
_FAINTEST = 40
_MARGIN = 0.18
"""The share of a picture, at its left and bottom, where a chart alone has its ticks."""


def with_overlooked_ticks(canvas: Canvas) -> Canvas | None:
    """The canvas with more labels, if unread specks of ink stand evenly in a line."""
    whole = canvas.bounds
    left, under = whole._replace(x2=_MARGIN * whole.x2), whole._replace(y1=(1 - _MARGIN) * whole.y2)
    specks = _specks(canvas, whole) if canvas.asked else None
    numbers = [label.box for label in canvas.labels if label.number]
    ticks: list[Label] = []
    reads = 0
    for way, margin in ((1, left), (0, under)):
        for run in _even_runs(specks or _specks(canvas, margin), way, canvas.unit):
            for box in run:
                if reads < _MOST_READS and not any(holds(n, *box.centre) for n in numbers):
                    reads += 1
                    label = canvas.read(grown(box, 0.2 * box.height))
                    if not label.number:
                        break  # Icons or letters.
                    ticks.append(label)
    return replace(canvas, labels=[*canvas.labels, *ticks]) if ticks else None


def _specks(canvas: Canvas, area: Box) -> list[Box]:
    """The bits of ink that are the size of a short number and are in no word."""
    area, unit = canvas.fit(area), canvas.unit
    edges = morph(canvas.grey(area), cv2.MORPH_GRADIENT, 3, 3) > _FAINTEST
    stats = cv2.connectedComponentsWithStats(edges.view(np.uint8))[2][1:]
    widths, heights = stats[:, 2], stats[:, 3]
    small = stats[(heights > max(0.35 * unit, 6)) & (heights < 1.3 * unit) & (widths < 2 * heights)]
    if len(small) > _MOST_SPECKS:
        return []
    boxes = [moved(sized(*speck[:4]), *area[:2]) for speck in small.tolist()]
    words = [label.box for label in canvas.labels if not label.number]
    return [box for box in boxes if not any(holds(word, *box.centre) for word in words)]


def _even_runs(specks: list[Box], way: int, unit: float) -> Iterator[list[Box]]:
    """Specks that share a right edge, or if `way` is 0 a bottom edge, at equal steps."""
    seen = set[Box]()
    for speck in specks:
        run = [box for box in specks if abs(box[3 - way] - speck[3 - way]) <= 1]
        run = [box for box in run if abs(box.height - speck.height) <= 1]
        if len(run) >= FEWEST_TICKS and speck not in seen:
            seen.update(run)
            run.sort(key=lambda box: box.centre[way])
            steps = np.diff([box.centre[way] for box in run])
            usual = np.median(steps)
            if usual > unit and (np.abs(steps - usual) < 0.1 * usual).mean() > 0.6:
                yield run
