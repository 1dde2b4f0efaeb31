"""Writes tables, charts and diagrams as the lines of a context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from foveal.render.colour_words import colour_word
from foveal.render.diagrams import is_unread, layout_lines, mermaid_lines
from foveal.render.doubts import enclose
from foveal.render.omissions import count
from foveal.render.quoting import cite, quote_field
from foveal.render.series import summary_lines
from foveal.schema.base import Plot
from foveal.schema.evidence import Observation

FIGURE_KINDS = ("table", "chart", "diagram")
# Markdown allows the indent, which keeps a row from passing for a line of the transcript.
_INDENT = "  "
_SAMPLED = "a sample, with the ends, the highest and the lowest"
_UNREAD = "none, values not read"
_MOST_COLOURS = 12
_VALUE_MARKS = {"measured": "~", "vlm": "?"}


@dataclass(frozen=True)
class Figure:
    """A figure's lines. Any row may be left out; the other lines come with any row that stays."""

    source: Observation
    heading: str
    opening: Sequence[str] = ()
    rows: Sequence[str] = ()
    closing: Sequence[str] = ()
    skipped: int = 0
    """How many rows of a long series are not among `rows`."""
    numbers: Sequence[Observation] = ()
    """The pieces of text in a chart that are numbers and in none of its rows: mostly ticks."""

    @property
    def has_doubts(self) -> bool:
        return bool(self.source.doubtful_cells) or not all(p.safe_to_copy for p in self.numbers)

    def with_numbers(self, pieces: Sequence[Observation]) -> Self:
        """Return the chart with one last line that lists these pieces."""
        if not pieces:
            return self
        texts = dict.fromkeys(p.text if p.safe_to_copy else enclose(p.text) for p in pieces)
        line = f"axis and other labels: {'; '.join(map(quote_field, texts))}"
        return replace(self, closing=[*self.closing, line], numbers=pieces)

    def render(self, shown: Mapping[int, Sequence[str]], notes: Sequence[str] = ()) -> list[str]:
        """Return the rows `shown`, each above its lines of notes. `notes` are on the head."""
        lines = [self.heading, *(_INDENT + line for line in self.opening)]
        after: list[str] = []
        # A note between a diagram's statements would break its Mermaid.
        told = after if self.source.kind == "diagram" else lines
        told += notes
        for number, own_notes in shown.items():
            lines.append(_INDENT + self.rows[number])
            told += own_notes
        lost = len(self.rows) - len(shown) + self.skipped
        gap = [f"[{count(lost, 'row')} left out]"] * bool(lost)
        return [*lines, *(_INDENT + line for line in self.closing), *after, *gap]


def write_figure(seen: Observation, with_image: bool, only: Sequence[int] | None = None) -> Figure:
    """Return a figure's lines. `only` are the rows that stand for a long series."""
    skipped = 0 if only is None else len((seen.rows or ())[1:]) - len(only)
    fields = {
        seen.kind: seen.text or "untitled",
        **(_about_plot(seen.plot) if seen.plot else {}),
        "colors": _colours(seen),
        "rows": _about_rows(seen, skipped),
        "edges": "arrows not read" if is_unread(seen) else None,
        "box": list(seen.box) if seen.box else None,
        "confidence": seen.confidence,
        "grounding": "prompted" if seen.source == "vlm" else "measured",
        "image": seen.image_id if with_image else None,
    }
    heading = " | ".join(f"{name}: {quote_field(str(it))}" for name, it in fields.items() if it)
    if seen.kind == "diagram" and not is_unread(seen):
        opening, statements = mermaid_lines(seen)
        rows = [statement.text for statement in statements]
        return Figure(seen, heading, ["```mermaid", *opening], rows, ["```", *layout_lines(seen)])
    if not seen.rows:
        return Figure(seen, heading)
    head, *body = (_markdown_row(row) for row in _marked_cells(seen))
    rows = body if only is None else [body[number] for number in only]
    opening = summary_lines(seen)
    if rows or not skipped:
        opening += [head, "|" + "---|" * len(seen.rows[0])]
    return Figure(seen, heading, opening, rows, skipped=skipped)


def _about_rows(seen: Observation, skipped: int) -> str:
    if seen.kind == "chart" and not seen.rows:
        return _UNREAD
    return _SAMPLED if skipped and not (seen.plot and seen.plot.summaries) else ""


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


def _colours(chart: Observation) -> str:
    """Return the colour of each series, or of each slice or bar where those differ."""
    if not chart.plot or not chart.rows:
        return ""
    colours, names = chart.plot.colors or (), chart.rows[0][1:]
    if chart.plot.category_colors:
        colours, names = chart.plot.category_colors, tuple(row[0] for row in chart.rows[1:])
    words = [colour_word(colour) for colour in colours]
    if len(set(words)) == 1:
        return words[0]
    named = [f"{cite(name)} {word}" for name, word in zip(names, words, strict=False) if name]
    return ", ".join(named[:_MOST_COLOURS])


def _marked_cells(seen: Observation) -> list[list[str]]:
    cells = [list(row) for row in seen.rows or ()]
    for row, origins in zip(cells, seen.plot.origins if seen.plot else (), strict=False):
        for column, origin in enumerate(origins[: len(row)]):
            row[column] = _VALUE_MARKS.get(origin, "") + row[column]
    for down, across in seen.doubtful_cells or ():
        cells[down][across] = enclose(cells[down][across])
    return cells


def _markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(quote_field, cells))} |"
