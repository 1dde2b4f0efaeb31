"""Tick labels that OCR passed over, as it often does with single digits."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from foveal.evidence import Box
from foveal.geometry import grown
from foveal.readers.pixels.charts.axes import FEWEST_TICKS
from foveal.readers.pixels.charts.canvas import Canvas, holds, morph

_MOST_READS = 14
_MOST_SPECKS = 400
_FAINTEST = 40


def with_overlooked_ticks(canvas: Canvas) -> Canvas | None:
    """The canvas with more labels, if unread specks of ink stand evenly in a line."""
    unit, grey = canvas.unit, canvas.grey(canvas.bounds)
    edges = morph(grey, cv2.MORPH_GRADIENT, 3, 3) > _FAINTEST
    stats = cv2.connectedComponentsWithStats(edges.view(np.uint8))[2][1:]
    widths, heights = stats[:, 2], stats[:, 3]
    sized = stats[(heights > max(0.35 * unit, 6)) & (heights < 1.3 * unit) & (widths < 2 * heights)]
    if len(sized) > _MOST_SPECKS:
        return None
    specks = [Box(x, y, x + width, y + height) for x, y, width, height, _ in sized.tolist()]
    words = [label.box for label in canvas.labels if not label.number]
    numbers = [label.box for label in canvas.labels if label.number]
    specks = [box for box in specks if not any(holds(word, *box.centre) for word in words)]
    unread = {
        box: None
        for run in (*_even_runs(specks, 1, unit), *_even_runs(specks, 0, unit))
        for box in run
        if not any(holds(number, *box.centre) for number in numbers)
    }
    found = [canvas.read(grown(box, 0.2 * box.height)) for box in list(unread)[:_MOST_READS]]
    ticks = [label for label in found if label.number]
    return replace(canvas, labels=[*canvas.labels, *ticks]) if ticks else None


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
