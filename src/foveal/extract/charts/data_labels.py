"""Matches the numbers printed in a plot to its bars and points, where they agree in value."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high
from typing import NamedTuple

from foveal.extract.charts.canvas import Canvas, ChartLabel, greedy_match
from foveal.extract.charts.chart_data import ChartCell
from foveal.extract.charts.missed_values import read_missed_values
from foveal.extract.charts.plot_area import PlotArea
from foveal.extract.charts.units import in_unit
from foveal.geometry import are_level, covered, distance, enclosing, grown
from foveal.schema.base import Box

_BROKEN = re.compile(r"\D?\d+[.,]")
_ZEROS_AND_LETTER = re.compile(r"0[0O][A-Z]")
"""A word in capitals where a bar is missing, with its letters read as digits."""
_LAST_DECIMALS = re.compile(r"\.(\d+)([%x×kKMs]?)$")
SPACED_OUT = re.compile(r"(?=.*\d)(?=.*[A-Za-z])\w(?: \w){2,4}")
"""What OCR makes of a number that a frame or a gridline cuts: single letters and digits."""
_MAX_ERRORS = 2.5
"""How many times its own error a measurement may differ from the printed value."""


class Measurement(NamedTuple):
    """The measured value of one bar or point."""

    box: Box
    """A bar, or a point with no size."""
    value: float
    error: float
    visible: bool = True

    @classmethod
    def unseen(cls, x: float) -> "Measurement":
        """Return the measurement of a point that is not drawn, and that no label is near."""
        return cls(Box(x, -math.inf, x, -math.inf), 0, 1, visible=False)


def numbers_in(canvas: Canvas, area: Box) -> list[ChartLabel]:
    """Return the numbers in an area, splitting those that OCR merged."""
    found = []
    for label in _rejoined(canvas, canvas.within(area)):
        if _ZEROS_AND_LETTER.match(label.text):
            continue
        if label.number:
            found.append(label)
        elif SPACED_OUT.fullmatch(label.text) and (again := canvas.reread(label.box)).number:
            found.append(again)
        elif parts := _run_together(canvas, label):
            found += parts
        elif " " in label.text and sum(map(str.isalpha, label.text)) < 4:
            found += [word for word in canvas.words(label) if word.number]
    return found


def _run_together(canvas: Canvas, label: ChartLabel) -> list[ChartLabel]:
    """Split neighbours that touch, such as "73.372.6", if all have as many decimals as the last."""
    text = label.text.rstrip(",")
    if canvas.is_transposed or not (last := _LAST_DECIMALS.search(text)):
        return []
    parts = list(re.finditer(rf"\$?\d+\.\d{{{len(last[1])}}}{last[2]}", text))
    if "".join(part[0] for part in parts) != text:
        return []
    left, pitch = label.box.x1, label.box.width / len(text)
    return [
        replace(
            label,
            text=part[0],
            box=label.box._replace(x1=left + pitch * part.start(), x2=left + pitch * part.end()),
        )
        for part in parts
    ]


def _rejoined(canvas: Canvas, labels: list[ChartLabel]) -> list[ChartLabel]:
    """Return the labels, with each number that OCR broke at its decimal point read again whole."""
    for start in [label for label in labels if _BROKEN.fullmatch(label.text)]:
        for rest in labels:
            if are_level(start.box, rest.box) and start.x < rest.box.x1 < start.box.x2 + canvas.em:
                whole = canvas.reread(enclosing([start.box, rest.box]))
                labels = [label for label in labels if label not in (start, rest)] + [whole]
                break
    return labels


def cells_for(
    plot_area: PlotArea, measurements: Sequence[Measurement], taken: Sequence[ChartLabel]
) -> list[ChartCell]:
    """Return a cell for each measurement: a printed value that agrees, or else the measured."""
    canvas, em = plot_area.canvas, plot_area.canvas.em
    boxes = {label.box for label in (*plot_area.ticks, *taken)}
    near = numbers_in(canvas, grown(plot_area.box, 4 * em))
    # A word of a category, such as the day of a date, is no value either.
    labels = [
        n for n in near if all(max(covered(n.box, b), covered(b, n.box)) < 0.8 for b in boxes)
    ]
    numbers = [in_unit(label.number, plot_area.axis.unit) for label in labels if label.number]
    usual_step = median_high(number.step for number in numbers) if numbers else 0
    candidates, conflicts = [], []
    for order, (label, number) in enumerate(zip(labels, numbers, strict=True)):
        canvas.scene.checkpoint()
        # Where most have more digits, a short number is exact or else was cut short.
        rounding = (number.step if number.step > 1 else min(number.step, usual_step)) / 2
        for index, measurement in enumerate(measurements):
            offset = abs(label.x - measurement.box.centre[0])
            if offset > max(measurement.box.width / 2, label.box.width / 2 + 0.3 * em):
                continue
            away = distance(measurement.box, label.x, label.y) - label.box.height / 2
            residual = abs(number.value - measurement.value) / (
                _MAX_ERRORS * measurement.error + rounding
            )
            if away < 1.3 * em and residual <= 1:
                candidates.append(((offset + max(away, 0)) / em + residual, index, order))
            elif (
                away < 0.5 * em and offset < 0.3 * em and measurement.box.width and label.confident
            ):
                conflicts.append((index, order))
    pairs = greedy_match(candidates)
    missed = [n for n, one in enumerate(measurements) if one.box.width and one.visible]
    missed = [index for index in missed if index not in pairs]
    known = [(measurements[index].box, labels[order]) for index, order in pairs.items()]
    again = read_missed_values(canvas, known, [measurements[index].box for index in missed])
    for index, label in zip(missed, again, strict=False):
        if not (label.number and label.confident):
            continue
        number, own = in_unit(label.number, plot_area.axis.unit), measurements[index]
        if (
            number.step == usual_step
            and abs(number.value - own.value) <= own.error + usual_step / 2
        ):
            pairs[index] = len(labels)
            labels.append(label)
            numbers.append(number)
    disputed = {
        index: labels[order].text for index, order in conflicts if order not in pairs.values()
    }
    # Where most values are printed, they show how finely the rest were rounded.
    step = min(numbers[n].step for n in pairs.values()) if len(pairs) > len(measurements) / 2 else 0

    def cell(index: int, measurement: Measurement) -> ChartCell:
        if index in pairs:
            return ChartCell.printed(numbers[pairs[index]], labels[pairs[index]].confident)
        if not measurement.visible:
            return ChartCell()
        measured = ChartCell.measured(
            measurement.value, measurement.error, plot_area.axis.logarithmic, step
        )
        return measured._replace(label=disputed.get(index, ""))

    return [cell(index, measurement) for index, measurement in enumerate(measurements)]
