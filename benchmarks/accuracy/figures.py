"""Measures of figures: table cells, chart values and diagram edges."""

import operator
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, zip_longest
from typing import NamedTuple

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.matching import (
    Box,
    box_of,
    centre,
    fold,
    found_and_real,
    holds,
    pair,
    place,
)
from corpus.labels import Chart, Labels
from foveal import Observation

MEASURES = (
    *("cells_found", "cells_real"),
    *("values_found", "values_real"),
    *("edges_found", "edges_real"),
)

_VALUE_SLACK = 0.02
"""As a share of the chart's largest value."""


class Point(NamedTuple):
    category: str
    series: str
    value: float
    chart: Box
    tolerance: float = 0

    def __str__(self) -> str:
        return f"{self.category}, {self.series}: {self.value:g} in the chart {place(self.chart)}"


def judge(labels: Labels, observations: Sequence[Observation]) -> Iterator[Case]:
    yield from _cells(labels, [seen for seen in observations if seen.kind == "table"])
    yield from _values(labels, [seen for seen in observations if seen.kind == "chart"])
    yield from _edges(labels, [seen for seen in observations if seen.kind == "diagram"])


def neighbours(rows: Sequence[Sequence[str]]) -> list[str]:
    """Each filled cell with the next filled one to its right and below, as in ICDAR 2013."""
    columns = list(zip_longest(*rows, fillvalue=""))
    return [
        f"{a!r} {relation} {b!r}"
        for relation, runs in (("left of", rows), ("above", columns))
        for run in runs
        for a, b in pairwise(filter(None, map(fold, run)))
    ]


def _cells(labels: Labels, tables: Sequence[Observation]) -> Iterator[Case]:
    wanted = [cells for table in labels.tables for cells in neighbours(table.rows)]
    found = [cells for table in tables for cells in neighbours(table.rows or ())]
    return found_and_real("cells", wanted, found, pair(wanted, found, operator.eq))


def _edges(labels: Labels, diagrams: Sequence[Observation]) -> Iterator[Case]:
    def written(edge: Sequence[str]) -> str:
        return f"{fold(edge[0])} -> {fold(edge[1])}"

    wanted = [written(edge) for diagram in labels.diagrams for edge in diagram.edges]
    found = [written(edge) for diagram in diagrams for edge in diagram.edges or ()]
    return found_and_real("edges", wanted, found, pair(wanted, found, operator.eq))


def _values(labels: Labels, charts: Sequence[Observation]) -> Iterator[Case]:
    found = [point for chart in charts for point in _points_read(chart)]
    real: set[int] = set()
    for chart in labels.charts:
        # A crowded axis names only some categories. The rest may be given, but are not owed.
        lines = [line for line in labels.lines if holds(chart.box, centre(line.box))]
        printed = {fold(line.text) for line in lines}
        wanted = _points_labelled(chart)
        slack = _VALUE_SLACK * max((abs(point.value) for point in wanted), default=0)
        owed = [point for point in wanted if fold(point.category) in printed]
        pairs = pair(owed, found, partial(_is_same, chart, printed, slack))
        for index, point in enumerate(owed):
            yield Case("values_found", index in pairs, str(point))
        real.update(pair(wanted, found, partial(_is_same, chart, printed, None)).values())
        real.update(index for index, point in enumerate(found) if _is_on_line(chart, point))
    for index, point in enumerate(found):
        yield Case("values_real", index in real, str(point))


def _is_same(
    chart: Chart, printed: set[str], slack: float | None, true: Point, read: Point
) -> bool:
    """Whether two points agree to within `slack`, or if that is None, the stated tolerance."""
    is_unnamed = not read.category and fold(true.category) not in printed
    return (
        _is_of_series(chart, true.series, read)
        and (is_unnamed or fold(true.category) == fold(read.category))
        and abs(true.value - read.value) <= (read.tolerance if slack is None else slack)
    )


def _is_of_series(chart: Chart, name: str, read: Point) -> bool:
    is_named = len(chart.series) == 1 or fold(name) == fold(read.series)
    return is_named and holds(chart.box, centre(read.chart))


def _is_on_line(chart: Chart, read: Point) -> bool:
    """Whether a point at a time between two labelled ones lies on the stroke that joins them."""
    times, at = [_seconds(name) for name in chart.categories], _seconds(read.category)
    if chart.type not in ("line", "area") or at is None or read.category in chart.categories:
        return False
    return any(
        abs(before + (after - before) * (at - start) / (stop - start) - read.value)
        <= read.tolerance
        for series in chart.series
        if _is_of_series(chart, series.name, read)
        for (start, before), (stop, after) in pairwise(zip(times, series.values, strict=True))
        if start is not None and stop is not None and start <= at <= stop
        if before is not None and after is not None
    )


def _seconds(clock: str) -> int | None:
    found = re.fullmatch(r"(\d\d?):(\d\d)(?::(\d\d))?", clock)
    return 3600 * int(found[1]) + 60 * int(found[2]) + int(found[3] or 0) if found else None


def _points_labelled(chart: Chart) -> list[Point]:
    points = []
    for series in chart.series:
        # A pie shows shares, whatever numbers it was drawn from.
        factor = 100 / sum(filter(None, series.values)) if chart.type == "pie" else 1
        for category, value in zip(chart.categories, series.values, strict=True):
            if value is not None:
                points.append(Point(category, series.name, factor * value, chart.box))
    return points


def _points_read(chart: Observation) -> list[Point]:
    if not chart.rows:
        return []
    heading, *rows = chart.rows
    stated = chart.plot.tolerance if chart.plot else None

    def tolerance(cell: str) -> float:
        """The stated one, or where all values are printed, half of their last digit."""
        if not (stated and chart.plot):
            return 0.5 / 10.0 ** len(cell.partition(".")[2])
        return stated * abs(float(cell)) if chart.plot.logarithmic else stated

    return [
        Point(row[0], series, float(cell), box_of(chart), tolerance(cell))
        for row in rows
        for series, cell in zip(heading[1:], row[1:], strict=True)
        if cell
    ]
