"""Measures of figures: table cells, chart values and diagram edges."""

import operator
from collections.abc import Iterator, Sequence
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
        wanted = _points_labelled(chart)
        pairs = _pair_points(wanted, found, is_lone=len(chart.series) == 1)
        real.update(pairs.values())
        # A crowded axis names only some categories. The rest may be given, but are not owed.
        lines = [line for line in labels.lines if holds(chart.box, centre(line.box))]
        printed = {fold(line.text) for line in lines}
        for index, point in enumerate(wanted):
            if fold(point.category) in printed:
                yield Case("values_found", index in pairs, str(point))
    for index, point in enumerate(found):
        yield Case("values_real", index in real, str(point))


def _pair_points(wanted: list[Point], found: list[Point], is_lone: bool) -> dict[int, int]:
    slack = _VALUE_SLACK * max((abs(point.value) for point in wanted), default=0)

    def is_same(true: Point, read: Point) -> bool:
        return (
            holds(true.chart, centre(read.chart))
            and fold(true.category) == fold(read.category)
            and (is_lone or fold(true.series) == fold(read.series))
            and abs(true.value - read.value) <= slack
        )

    return pair(wanted, found, is_same)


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
    return [
        Point(row[0], series, float(cell), box_of(chart))
        for row in rows
        for series, cell in zip(heading[1:], row[1:], strict=True)
        if cell
    ]
