"""Shortens a long series for a context: to its summary, or to the rows that give its shape."""

from contextlib import suppress

from foveal.render.quoting import cite, quote_field
from foveal.render.relevance import pointed_to
from foveal.schema.base import NORM, Box, SeriesPoint
from foveal.schema.evidence import Observation, Task

_LONGEST_IN_FULL, _LONGEST_ALONE = 16, 64
_LARGEST_PART = 0.5
_EVENLY_SPACED, _MOST_LABELLED = 5, 8
_MOST_ASKED, _MOST_PEAKS = 3, 5


def summary_lines(chart: Observation) -> list[str]:
    """Return a line for each long series: its ends, its extremes, its peaks and its trend."""
    if not (chart.plot and chart.plot.summaries):
        return []
    lines = []
    for one in chart.plot.summaries:
        points = {"first": one.first, "last": one.last}
        if one.trend != "flat":
            points |= {"lowest": one.lowest, "highest": one.highest}
        told = ", ".join(f"{word} {_point(point)}" for word, point in points.items())
        peaks = f"; {len(one.peaks)} peaks" * (len(one.peaks) > 1)
        if peaks and len(one.peaks) <= _MOST_PEAKS:
            peaks += f": {', '.join(map(_point, one.peaks))}"
        lines.append(f"{cite(one.series)}: {told}{peaks}; trend: {one.trend}")
    return lines


def _point(point: SeriesPoint) -> str:
    return quote_field(f"~{point.value} at {point.at}" if point.at else f"~{point.value}")


def telling_rows(chart: Observation, task: Task) -> list[int]:
    """Return the rows of a chart's body to show: all, or those that give a long series' shape.

    Those are its ends, each series' highest and lowest, some at even steps, and any asked about.
    On a page with more than the chart, a summary stands for all but those asked about.
    """
    body = (chart.rows or ())[1:]
    page = Box(*task.region or (0, 0, NORM, NORM))
    is_part = chart.box is not None and Box(*chart.box).area < _LARGEST_PART * page.area
    is_summed_up = bool(chart.plot and chart.plot.summaries)
    is_short = len(body) <= (_LONGEST_IN_FULL if is_part else _LONGEST_ALONE)
    if task.mode == "chart" or is_short or not (is_part or is_summed_up):
        return list(range(len(body)))
    asked = pointed_to(task.instruction, [cells[0] for cells in body])[:_MOST_ASKED]
    if is_part and is_summed_up:
        return sorted(asked)
    series: dict[int, dict[int, float]] = {}
    for row, cells in enumerate(body):
        for column, cell in enumerate(cells[1:]):
            with suppress(ValueError):
                value = float(cell)
                series.setdefault(column, {})[row] = value
    filled = sorted({row for values in series.values() for row in values})
    if not filled:
        return list(range(len(body)))
    labelled = [row for row in filled if body[row][0]]
    extremes = (pick(own, key=own.__getitem__) for own in series.values() for pick in (min, max))
    between = _evenly(filled, _EVENLY_SPACED) if len(labelled) < len(filled) else []
    return sorted({*_evenly(labelled, _MOST_LABELLED), *between, *extremes, *asked})


def _evenly(rows: list[int], most: int) -> list[int]:
    """Return the first and the last row, and others at even steps between them."""
    return [rows[step * (len(rows) - 1) // (most - 1)] for step in range(most)] if rows else []
