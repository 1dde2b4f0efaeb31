"""Writes tables, charts and diagrams as the lines of a context."""

from collections.abc import Sequence
from dataclasses import dataclass

from foveal.render import mermaid
from foveal.render.omissions import count
from foveal.render.quoting import quote_field
from foveal.schema.base import Plot
from foveal.schema.evidence import Evidence, Observation

FIGURE_KINDS = ("table", "chart", "diagram")
# Markdown allows the indent, which keeps a row from passing for a line of the transcript.
_INDENT = "  "
_DOUBTFUL_CELLS = "? starts one that is not safe to copy"
_VALUE_MARKS = {"measured": "~", "vlm": "?"}


@dataclass(frozen=True)
class Figure:
    """A figure's lines. Any row may be left out; the other lines come with any row that stays."""

    source: Observation
    heading: str
    opening: Sequence[str] = ()
    rows: Sequence[str] = ()
    closing: Sequence[str] = ()

    def render(self, numbers: Sequence[int]) -> list[str]:
        lost = len(self.rows) - len(numbers)
        body = [*self.opening, *(self.rows[number] for number in numbers), *self.closing]
        gap = [f"[{count(lost, 'row')} left out]"] * bool(lost)
        return [self.heading, *(_INDENT + line for line in body), *gap]


def choose_figures(evidence: Evidence) -> list[Figure]:
    figures = [seen for seen in evidence.observations if seen.kind in FIGURE_KINDS]
    return [_figure(seen, len(evidence.images) > 1) for seen in figures]


def _figure(seen: Observation, with_image: bool) -> Figure:
    fields = {
        seen.kind: seen.text or "untitled",
        **(_about_plot(seen.plot) if seen.plot else {}),
        "cells": _DOUBTFUL_CELLS if seen.doubtful_cells else None,
        "box": list(seen.box) if seen.box else None,
        "confidence": seen.confidence,
        "grounding": "prompted" if seen.source == "vlm" else "measured",
        "image": seen.image_id if with_image else None,
    }
    heading = " | ".join(f"{name}: {quote_field(str(it))}" for name, it in fields.items() if it)
    if seen.kind == "diagram":
        return Figure(
            seen, heading, ["```mermaid", mermaid.HEADER], mermaid.statements(seen), ["```"]
        )
    if not seen.rows:
        return Figure(seen, heading)
    head, *body = (_markdown_row(row) for row in _marked_cells(seen))
    return Figure(seen, heading, [head, "|" + "---|" * len(seen.rows[0])], body)


def _about_plot(plot: Plot) -> dict[str, str | None]:
    origins = {origin for row in plot.origins for origin in row}
    error = ""
    if plot.tolerance:
        share = f"{plot.tolerance:.1%}" if plot.logarithmic else f"{plot.tolerance:g}"
        error = f", to within {share}"
    meanings = {
        "printed": "unmarked ones are printed",
        "measured": f"~ is measured{error}",
        "vlm": "? is a model's word",
    }
    return {
        "type": "stacked " * bool(plot.stacked) + plot.type + ", log axis" * bool(plot.logarithmic),
        "category_axis": plot.category_axis,
        "value_axis": plot.value_axis,
        "unit": plot.unit,
        "values": "; ".join(words for origin, words in meanings.items() if origin in origins),
    }


def _marked_cells(seen: Observation) -> list[list[str]]:
    cells = [list(row) for row in seen.rows or ()]
    for row, origins in zip(cells, seen.plot.origins if seen.plot else (), strict=False):
        for column, origin in enumerate(origins[: len(row)]):
            row[column] = _VALUE_MARKS.get(origin, "") + row[column]
    for down, across in seen.doubtful_cells or ():
        cells[down][across] = f"?{cells[down][across]}"
    return cells


def _markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(quote_field, cells))} |"
