"""Verifies a model's numbers against a measured chart, and fills only its empty cells."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import get_args

from foveal.schema.base import Origin, Plot
from foveal.schema.evidence import Claim, Observation
from foveal.schema.vlm_response import ReportedChart, ReportedValue
from foveal.vlm.verification.tokens import same_names

Cell = tuple[int, int]

_TYPES = get_args(Plot.model_fields["type"].annotation)
# As shares of the value: how much rounding still confirms it, and how far "about" stretches.
_ROUNDING, _ROUGHLY = 0.01, 0.1


def match_chart(said: ReportedChart, charts: Sequence[Observation]) -> Observation | None:
    """Return the chart that shares most names with the model's, or else one without values."""
    shared = {chart: sum(bool(_cells(chart, one)) for one in said.values) for chart in charts}
    best = max(shared, key=lambda chart: (shared[chart], not chart.rows), default=None)
    return best if best and (shared[best] or not best.rows) else None


def check_chart(chart: Observation, said: ReportedChart) -> tuple[Observation, list[Claim]]:
    """Return the chart with its empty cells filled, and a claim for each other value."""
    if not chart.rows:
        return _filled_whole(chart, said), []
    rows = [list(row) for row in chart.rows]
    origins: list[list[Origin]] = [
        [_origin(chart, (row, column)) for column in range(len(cells))]
        for row, cells in enumerate(rows)
    ]
    claims = []
    for value in said.values:
        text = f"{' '.join(filter(None, (value.category, value.series)))}: {value.number}"
        cells = _cells(chart, value)
        if measured := [cell for cell in cells if is_measured(chart, cell)]:
            claims.append(check_value(text, value.number, chart, measured))
        elif cells and not rows[cells[0][0]][cells[0][1]]:
            row, column = cells[0]
            rows[row][column], origins[row][column] = value.number, "vlm"
        else:
            claims.append(Claim(text=text, status="unchecked"))
    if rows == [list(row) for row in chart.rows]:
        return chart, claims
    plot = chart.plot or Plot(type="bar")
    filled = {
        "rows": tuple(map(tuple, rows)),
        "plot": plot.model_copy(update={"origins": tuple(map(tuple, origins))}),
        "confidence": "low" if chart.confidence == "low" else "medium",
    }
    return chart.model_copy(update=filled), claims


def prompted_chart(said: ReportedChart, image_id: str) -> Observation:
    """Return a chart made from the model's values alone."""
    chart = Observation(
        kind="chart", text=said.title, image_id=image_id, confidence="low", source="vlm"
    )
    return _filled_whole(chart, said)


def check_value(
    text: str, number: str, chart: Observation, cells: Sequence[Cell], roughly: bool = False
) -> Claim:
    """Return the verdict on a number, against the nearest of the measured `cells`.

    `cells` are all that have the claim's names: the points of a scatter plot may share one.
    """
    rows, said = chart.rows or (), float(number)
    row, column = min(cells, key=lambda cell: abs(float(rows[cell[0]][cell[1]]) - said))
    written = rows[row][column]
    measured = float(written)
    gap, error, size = abs(said - measured), _error(chart, (row, column)), abs(measured)
    if gap <= error + min(_half_a_digit(number), _ROUNDING * size):
        return Claim(text=text, status="confirmed", observation=chart.id)
    is_false = (
        gap > 2 * error + _half_a_digit(number) + roughly * _ROUGHLY * size
        and chart.confidence != "low"
        and not _differs_in_unit(said, measured)
    )
    names = " ".join(filter(None, (rows[row][0], rows[0][column])))
    return Claim(
        text=text,
        status="contradicted" if is_false else "unchecked",
        observation=chart.id,
        measured=f"{names}: {written}",
    )


def is_measured(chart: Observation, cell: Cell) -> bool:
    """Whether a cell holds a number that did not come from the model."""
    try:
        number = float((chart.rows or ())[cell[0]][cell[1]])
    except ValueError:
        return False
    return math.isfinite(number) and _origin(chart, cell) != "vlm"


def _cells(chart: Observation, value: ReportedValue) -> list[Cell]:
    if not chart.rows:
        return []
    head, *body = chart.rows
    columns = same_names(value.series, head[1:])
    if len(head) == 2:  # A single series goes by any name, unless it has another.
        columns = columns or [0] * (not (value.series and head[1]))
    rows = same_names(value.category, [row[0] for row in body])
    return [(row + 1, column + 1) for row in rows for column in columns]


def _filled_whole(chart: Observation, said: ReportedChart) -> Observation:
    numbers = {(one.category, one.series): one.number for one in said.values}
    categories, series = (dict.fromkeys(names) for names in zip(*numbers, strict=True))
    body = [(name, *(numbers.get((name, one), "") for one in series)) for name in categories]
    origins = [("", *("vlm" if cell else "" for cell in row[1:])) for row in body]
    plot = chart.plot or Plot(type=next((name for name in _TYPES if name in said.type), "bar"))
    whole = {
        "rows": (("", *series), *body),
        "plot": plot.model_copy(update={"origins": (("",) * len(body[0]), *origins)}),
        "confidence": "low",
    }
    return chart.model_copy(update=whole)


def _origin(chart: Observation, cell: Cell) -> Origin:
    origins = chart.plot.origins if chart.plot else ()
    return origins[cell[0]][cell[1]] if origins else ""


def _error(chart: Observation, cell: Cell) -> float:
    written = (chart.rows or ())[cell[0]][cell[1]]
    if _origin(chart, cell) == "printed":
        return 0
    if not chart.plot or not chart.plot.tolerance:
        return _half_a_digit(written)
    return chart.plot.tolerance * (abs(float(written)) if chart.plot.logarithmic else 1)


def _half_a_digit(number: str) -> float:
    return 0.5 * 10.0 ** int(Decimal(number).as_tuple().exponent)


def _differs_in_unit(said: float, measured: float) -> bool:
    """Whether two numbers differ only in unit, such as millions or a percentage."""
    if said * measured <= 0:
        return False
    powers = abs(math.log10(said / measured))
    return any(abs(powers - power) < 0.02 for power in (2, 3, 6, 9, 12))
