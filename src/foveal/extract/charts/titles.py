"""Finds a chart's title and the names of its axes."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.extract.charts.categories import join_labels
from foveal.extract.charts.chart_data import NO_SCALE, ChartData
from foveal.extract.charts.palette import text_colour
from foveal.geometry import enclosing, grown, holds
from foveal.imaging.colour import colour_distance
from foveal.schema.base import Box

_MAX_TITLE_DISTANCE = 10
"""How far above its chart a title may start, in text heights."""


def add_titles(canvas: Canvas, charts: Sequence[ChartData]) -> None:
    """Fill in the charts' titles and axis names, and widen their boxes to hold all labels."""
    words = [
        label
        for label in canvas.labels
        if sum(map(str.isalpha, label.text)) > 1 or label.text in ("x", "y", "t", "%")
        if not label.number
    ]

    panels = {id(chart): _surroundings(canvas, chart) for chart in charts}

    def free(chart: ChartData) -> list[ChartLabel]:
        panel = panels[id(chart)].bounds
        owned = [label.box for other in charts for label in other.labels]
        owned += [other.box for other in charts if other is not chart]
        inside = (label for label in words if holds(panel, label.x, label.y))
        return [label for label in inside if not any(holds(b, label.x, label.y) for b in owned)]

    # Titles go first: one chart's title stands where the name of another's axis would.
    for chart in charts:
        whole = enclosing([chart.box, *(label.box for label in chart.labels)])
        panel, labels = panels[id(chart)], free(chart)
        is_alone = sum(other.panel == panel.panel for other in panels.values()) == 1
        heading = _panel_heading(panel, labels, chart.box) if is_alone else None
        # Of a chart without a scale, only a part may be boxed, so what is above it says little.
        is_placed = chart.unread != NO_SCALE or not chart.certain
        if title := heading or (_title(panel, labels, chart, whole.x1) if is_placed else None):
            chart.title = title.text
            chart.labels.append(title)
    for chart in charts:
        if chart.type != "pie":
            found = [
                _vertical_axis_name(canvas, free(chart), chart.box),
                _horizontal_axis_name(free(chart), chart.box, canvas.em),
            ]
            names = [label.text if label else "" for label in found]
            chart.value_axis, chart.category_axis = names[::-1] if chart.horizontal else names
            if upright := found[0]:
                parts = (n for n in canvas.within(upright.box) if not n.number)
                chart.strays += [one.box for one in parts if one.text != upright.text]
            chart.labels += filter(None, found)
    for chart in charts:
        chart.box = enclosing([chart.box, *(label.box for label in chart.labels)])


def _surroundings(canvas: Canvas, chart: ChartData) -> Canvas:
    """Return the chart's card, or the page, with distances in the chart's own smaller text."""
    heights = [label.box.height for label in canvas.within(chart.box)]
    em = min(canvas.em, 1.2 * median_high(heights or [canvas.em]))
    return replace(canvas.around(grown(chart.box, -0.5 * canvas.em)), em=em)


def _panel_heading(panel: Canvas, labels: Sequence[ChartLabel], box: Box) -> ChartLabel | None:
    """Return the title of the card that the chart is in, unless much else lies between them."""
    near = (n for n in labels if 0 < box.y1 + panel.em - n.y < _MAX_TITLE_DISTANCE * panel.em)
    return next((label for label in near if label.text == panel.panel_title), None)


def _title(
    canvas: Canvas, labels: Sequence[ChartLabel], chart: ChartData, left: float
) -> ChartLabel | None:
    """Return the largest of the lines above the chart, with the lines that continue it."""
    em, box = canvas.em, chart.box
    area = Box(left - 4 * em, box.y1 - _MAX_TITLE_DISTANCE * em, box.x2, box.y1 + 0.25 * box.height)
    above = [
        label
        for label in labels
        if holds(area, min(label.box.x2, max(label.x, area.x1)), label.y)
        if label.box.width > label.box.height and not _heads_legend(label, chart, em)
        if label.y < box.y1 + em or label.box.height > 1.1 * em or _is_centred(label, box, em)
    ]
    stack: list[ChartLabel] = []
    top = box.y1 - 3.5 * em
    for label in sorted(above, key=lambda label: -label.y):
        is_toolbar = sum(abs(other.y - label.y) < 0.3 * em for other in above) > 2
        if label.box.y2 < top - 2 * em or (is_toolbar and stack and label.y < stack[0].box.y1):
            break
        top = min(top, label.box.y1) if stack else min(label.box.y1, box.y1 - em)
        stack.insert(0, label)
    if not stack:
        return None
    tallest = max(label.box.height for label in stack)
    lines = [next(label for label in stack if label.box.height >= 0.8 * tallest)]
    for label in sorted(canvas.within(area), key=lambda label: label.y):
        last = lines[-1].box
        aligned = min(abs(label.box.x1 - last.x1), abs(label.x - last.centre[0])) < 0.5 * em
        follows = 0.5 < (label.y - last.centre[1]) / last.height < 1.1
        if aligned and follows and _look_alike(canvas, lines[-1], label):
            lines.append(label)
    return join_labels(lines)


def _heads_legend(label: ChartLabel, chart: ChartData, em: float) -> bool:
    """Return whether the label is inside the plot, just over the name of a series."""
    names = (one.box for one in chart.labels if one.text in chart.series)
    return (
        label.y > chart.box.y1 - 0.5 * em
        and not _is_centred(label, chart.box, em)
        and any(
            box.x1 < label.x < box.x2 and 0 < box.centre[1] - label.y < 1.5 * em for box in names
        )
    )


def _is_centred(label: ChartLabel, box: Box, em: float) -> bool:
    return abs(label.x - box.centre[0]) < 0.1 * box.width + em


def _vertical_axis_name(
    canvas: Canvas, labels: Sequence[ChartLabel], box: Box
) -> ChartLabel | None:
    """Return the vertical label just left of the chart, if there is one."""
    em = canvas.em
    area = Box(box.x1 - 3 * em, box.y1, box.x1 + 0.5 * em, box.y2)
    vertical = [
        label
        for label in labels
        if holds(area, label.x, label.y) and label.box.height > 1.2 * label.box.width
    ]
    if not vertical:
        return None
    # A long name may be read in pieces. It runs upwards.
    nearest = max(vertical, key=lambda label: label.x)
    parts = [label for label in vertical if nearest.x - label.x < nearest.box.width / 2]
    name = join_labels(sorted(parts, key=lambda label: -label.y))
    return _read_upwards(canvas, name) if len(parts) > 1 else name


def _read_upwards(canvas: Canvas, name: ChartLabel) -> ChartLabel:
    """Read a vertical label again as a whole, since letters are lost where it was cut."""
    again = canvas.reread_upwards(name.box)
    return again if again.confident and len(again.text) >= len(name.text) - 1 else name


def _horizontal_axis_name(labels: Sequence[ChartLabel], box: Box, em: float) -> ChartLabel | None:
    """Return the label centred under the plot. A source or a note starts at the left."""
    below = [
        label
        for label in labels
        if box.y2 < label.y < box.y2 + 2 * em and label.box.x1 > box.x1 + 2 * em
        if -em < label.x - box.centre[0] < 0.2 * box.width
    ]
    return min(below, key=lambda label: label.y, default=None)


def _look_alike(canvas: Canvas, one: ChartLabel, other: ChartLabel) -> bool:
    """Return whether two labels have about the same colour and size."""
    inks = [text_colour(canvas.crop(label.box)) for label in (one, other)]
    return colour_distance(*inks) < 40 and other.box.height >= 0.72 * one.box.height
