"""Ties the numbers printed in a plot to its marks. A number must agree with what was measured."""

from collections.abc import Sequence
from typing import NamedTuple

from foveal.extract.charts.canvas import Canvas, Label, middle, pair_off
from foveal.extract.charts.chart import Cell
from foveal.extract.charts.plot_area import Frame
from foveal.geometry import distance, grown
from foveal.schema.base import Box

_LEEWAY = 2.5
"""How many times its own error a measurement may differ from the printed value."""


class Mark(NamedTuple):
    box: Box
    """A bar, or a point with no size."""
    value: float
    error: float
    visible: bool = True


def numbers_in(canvas: Canvas, area: Box) -> list[Label]:
    """The numbers in an area, with those that OCR ran together taken apart."""
    found = []
    for label in canvas.within(area):
        if label.number:
            found.append(label)
        elif " " in label.text and sum(map(str.isalpha, label.text)) < 4:
            found += [word for word in canvas.words(label) if word.number]
    return found


def cells_for(frame: Frame, marks: Sequence[Mark], taken: Sequence[Label]) -> list[Cell]:
    """Each mark's printed value if it has one that agrees with it, or else the measured one."""
    canvas, unit = frame.canvas, frame.canvas.unit
    boxes = {label.box for label in (*frame.axis.labels, *taken)}
    labels = [n for n in numbers_in(canvas, grown(frame.box, 4 * unit)) if n.box not in boxes]
    numbers = [label.number for label in labels if label.number]
    usual_step = middle(number.step for number in numbers) if numbers else 0
    offers, rivals = [], []
    for order, (label, number) in enumerate(zip(labels, numbers, strict=True)):
        canvas.scene.checkpoint()
        # Where most have more digits, a short number is exact or else was cut short.
        rounding = (number.step if number.step > 1 else min(number.step, usual_step)) / 2
        for index, mark in enumerate(marks):
            aside = abs(label.x - mark.box.centre[0])
            if aside > max(mark.box.width / 2, label.box.width / 2 + 0.3 * unit):
                continue
            away = distance(mark.box, label.x, label.y) - label.box.height / 2
            miss = abs(number.value - mark.value) / (_LEEWAY * mark.error + rounding)
            if away < 1.3 * unit and miss <= 1:
                offers.append(((aside + max(away, 0)) / unit + miss, index, order))
            elif away < 0.5 * unit and aside < 0.3 * unit and mark.box.width and label.sure:
                rivals.append((index, order))
    pairs = pair_off(offers)
    disputed = {index: labels[order].text for index, order in rivals if order not in pairs.values()}
    # Where most values are printed, they show how finely the rest were rounded.
    step = min(numbers[n].step for n in pairs.values()) if len(pairs) > len(marks) / 2 else 0

    def cell(index: int, mark: Mark) -> Cell:
        if index in pairs:
            return Cell.printed(numbers[pairs[index]], labels[pairs[index]].sure)
        if not mark.visible:
            return Cell()
        measured = Cell.measured(mark.value, mark.error, frame.axis.logarithmic, step)
        return measured._replace(label=disputed.get(index, ""))

    return [cell(index, mark) for index, mark in enumerate(marks)]
