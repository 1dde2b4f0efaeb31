"""A chart's title and the names of its axes."""

from collections.abc import Sequence

from foveal.extract.charts.canvas import Canvas, Label
from foveal.extract.charts.categories import joined
from foveal.extract.charts.chart import Chart
from foveal.extract.charts.palette import ink_of
from foveal.geometry import covered, enclosing, holds
from foveal.imaging.colour import colour_distance
from foveal.schema.base import Box

_HIGHEST = 10
"""How far above its chart a title may start, in text heights."""


def add_titles(canvas: Canvas, charts: Sequence[Chart]) -> None:
    """Fill in the charts' names, and widen their boxes to hold them and their legends."""
    words = [
        label
        for label in canvas.labels
        if sum(map(str.isalpha, label.text)) > 1 or label.text in ("x", "y", "t", "%")
        if not label.number
    ]

    def free(chart: Chart) -> list[Label]:
        owned = [label.box for other in charts for label in other.labels]
        owned += [other.box for other in charts if other is not chart]
        return [label for label in words if sum(covered(label.box, box) for box in owned) < 0.5]

    # Titles go first: one chart's title stands where the name of another's axis would.
    for chart in charts:
        whole = enclosing([chart.box, *(label.box for label in chart.labels)])
        if title := _title(canvas, free(chart), chart.box, whole.x1):
            chart.title = title.text
            chart.labels.append(title)
    for chart in charts:
        if chart.type != "pie":
            found = [find(free(chart), chart.box, canvas.unit) for find in (_side, _under)]
            names = [label.text if label else "" for label in found]
            chart.value_axis, chart.category_axis = names[::-1] if chart.sideways else names
            chart.labels += filter(None, found)
    for chart in charts:
        chart.box = enclosing([chart.box, *(label.box for label in chart.labels)])


def _title(canvas: Canvas, labels: Sequence[Label], box: Box, left: float) -> Label | None:
    """The largest of the lines that are stacked above the chart."""
    unit = canvas.unit
    area = Box(left - 4 * unit, box.y1 - _HIGHEST * unit, box.x2, box.y1 + 0.25 * box.height)
    above = [
        label
        for label in labels
        if holds(area, min(label.box.x2, max(label.x, area.x1)), label.y)
        if label.box.width > label.box.height
        if label.y < box.y1 + unit or label.box.height > 1.1 * unit or _is_centred(label, box, unit)
    ]
    stack: list[Label] = []
    top = box.y1 - 3.5 * unit
    for label in sorted(above, key=lambda label: -label.y):
        if label.box.y2 < top - 2 * unit:
            break
        top = min(top, label.box.y1) if stack else min(label.box.y1, box.y1 - unit)
        stack.insert(0, label)
    if not stack:
        return None
    tallest = max(label.box.height for label in stack)
    lines = [next(label for label in stack if label.box.height >= 0.8 * tallest)]
    for label in sorted(canvas.within(area), key=lambda label: label.y):
        last = lines[-1].box
        aligned = min(abs(label.box.x1 - last.x1), abs(label.x - last.centre[0])) < 0.5 * unit
        follows = 0.5 < (label.y - last.centre[1]) / last.height < 1.1
        if aligned and follows and _look_alike(canvas, lines[-1], label):
            lines.append(label)
    return joined(lines)


def _is_centred(label: Label, box: Box, unit: float) -> bool:
    return abs(label.x - box.centre[0]) < 0.1 * box.width + unit


def _side(labels: Sequence[Label], box: Box, unit: float) -> Label | None:
    area = Box(box.x1 - 3 * unit, box.y1, box.x1 + 0.5 * unit, box.y2)
    standing = [
        label
        for label in labels
        if holds(area, label.x, label.y) and label.box.height > 1.2 * label.box.width
    ]
    return max(standing, key=lambda label: label.x, default=None)


def _under(labels: Sequence[Label], box: Box, unit: float) -> Label | None:
    """A source or a note starts at the left; the name of an axis is centred on its plot."""
    below = [
        label
        for label in labels
        if box.y2 < label.y < box.y2 + 2 * unit and label.box.x1 > box.x1 + 2 * unit
        if -unit < label.x - box.centre[0] < 0.2 * box.width
    ]
    return min(below, key=lambda label: label.y, default=None)


def _look_alike(canvas: Canvas, one: Label, other: Label) -> bool:
    inks = [ink_of(canvas.crop(label.box)) for label in (one, other)]
    return colour_distance(*inks) < 40 and other.box.height >= 0.72 * one.box.height
