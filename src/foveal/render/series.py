"""Picks the rows that stand for a long series, where its chart is only a part of the page."""

from contextlib import suppress

from foveal.render.relevance import pointed_to
from foveal.schema.base import NORM, Box
from foveal.schema.evidence import Observation, Task

_LONGEST_IN_FULL = 16
_LARGEST_PART = 0.5
_EVENLY_SPACED, _MOST_LABELLED = 5, 8
_MOST_ASKED = 3


def telling_rows(chart: Observation, task: Task) -> list[int]:
    """Return the rows of a chart's body to show: all, or those that give a long series' shape.

    Those are its ends, each series' highest and lowest, some at even steps, and any asked about.
    """
    body = (chart.rows or ())[1:]
    page = Box(*task.region or (0, 0, NORM, NORM))
    is_part = chart.box is not None and Box(*chart.box).area < _LARGEST_PART * page.area
    if task.mode == "chart" or not is_part or len(body) <= _LONGEST_IN_FULL:
        return list(range(len(body)))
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
    asked = pointed_to(task.instruction, [cells[0] for cells in body])[:_MOST_ASKED]
    between = _evenly(filled, _EVENLY_SPACED) if len(labelled) < len(filled) else []
    return sorted({*_evenly(labelled, _MOST_LABELLED), *between, *extremes, *asked})


def _evenly(rows: list[int], most: int) -> list[int]:
    """Return the first and the last row, and others at even steps between them."""
    return [rows[step * (len(rows) - 1) // (most - 1)] for step in range(most)] if rows else []
