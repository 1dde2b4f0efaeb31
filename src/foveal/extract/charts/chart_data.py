"""A chart's values while it is being read, and their conversion to a `Chart` element."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from foveal.extract.charts.canvas import Canvas, ChartLabel, is_false_text, usual_height
from foveal.extract.charts.legend import UNNAMED, LegendEntry
from foveal.extract.charts.numbers import Number, rounded
from foveal.extract.charts.palette import is_similar
from foveal.extract.charts.summaries import summarise
from foveal.geometry import holds, scaled
from foveal.imaging.colour import Colour, hex_of
from foveal.schema.base import Box, ChartType, Confidence, Origin, Plot, SeriesPoint, SeriesSummary
from foveal.schema.elements import Chart

NO_SCALE = (
    "no axis could be fitted and no values are printed; a sharper image with the axis may give them"
)
_MAX_LISTED = 6
_LONGEST_SHORT_SERIES = 16


class ChartCell(NamedTuple):
    """One value or category name, with its origin and error."""

    text: str = ""
    origin: Origin = ""
    error: float = 0
    """How far off it may be: in its unit, or on a log axis as a share of itself."""
    confident: bool = False
    unit: str = ""
    label: str = ""
    """A number that is printed on the bar, yet does not match its length."""

    @classmethod
    def measured(
        cls, value: float, error: float, logarithmic: bool = False, step: float = 0
    ) -> "ChartCell":
        """Return a cell for a measured value, rounded to its error."""
        text = rounded(value, step if error < step < 5 * error else error)
        error += abs(float(text) - value)
        return cls(text, "measured", error / value if logarithmic else error)

    @classmethod
    def from_label(cls, label: ChartLabel) -> "ChartCell":
        """Return a cell for a category label."""
        return cls(label.text, confident=label.confident)

    @classmethod
    def printed(cls, number: Number, confident: bool) -> "ChartCell":
        """Return a cell for a number that is printed in the chart."""
        return cls(number.plain, "printed", 0, confident, number.unit)


@dataclass
class ChartData:
    """A chart's series, rows and names, which the readers fill in step by step."""

    type: ChartType
    box: Box
    """Around the marks and the labels of the axes, in the picture's orientation."""
    series: list[str] = field(default_factory=list)
    rows: list[tuple[ChartCell, list[ChartCell]]] = field(default_factory=list)
    """Each category with its values."""
    colours: Sequence[Colour] = ()
    """Of each series."""
    category_colours: Sequence[Colour] = ()
    title: str = ""
    category_axis: str = ""
    value_axis: str = ""
    unit: str = ""
    horizontal: bool = False
    stacked: bool = False
    logarithmic: bool = False
    labels: list[ChartLabel] = field(default_factory=list)
    """The labels that are known to belong to it."""
    warnings: list[str] = field(default_factory=list)
    """What makes the table unreliable. Each continues a sentence about the chart."""
    notes: list[str] = field(default_factory=list)
    """What the table leaves out, worded likewise."""
    certain: bool = True
    """Whether it is surely a chart."""
    is_sequence: bool = False
    """Whether its categories lie on a numeric or time scale."""
    unread: str = ""
    """Why no values are given."""
    strays: list[Box] = field(default_factory=list)
    unused: list[LegendEntry] = field(default_factory=list)
    """The entries of its legend for which no bars were found."""
    twin: "ChartData | None" = None
    """The series that are drawn against a second value axis, or as lines over its bars."""

    def abstain(self, reason: str) -> None:
        """Give up the values, and keep only the chart's name and place."""
        self.unread, self.rows, self.warnings, self.notes = reason, [], [], []
        self.stacked = False

    def drop_empty_series(self) -> None:
        """Remove the series that have no value at all."""
        kept = [n for n in range(len(self.series)) if any(row[n].text for _, row in self.rows)]
        self.series, self.colours = [self.series[n] for n in kept], [self.colours[n] for n in kept]
        self.rows = [(name, [cells[n] for n in kept]) for name, cells in self.rows]

    def take_names(self, known: dict[Colour, str]) -> bool:
        """Name the series by a legend that has just their colours. Say if it has."""
        names = []
        for own, colour in zip(self.series, self.colours, strict=True):
            name = next((known[theirs] for theirs in known if is_similar(colour, theirs)), None)
            if name and own in (name, hex_of(colour)):
                names.append(name)
        if is_same := len(set(names)) == len(self.series) == len(known):
            self.series = names
            self.warnings.remove(UNNAMED)
        return is_same

    @property
    def values(self) -> list[ChartCell]:
        """The value cells that are not empty."""
        return [cell for _, cells in self.rows for cell in cells if cell.text]

    @property
    def remarks(self) -> list[str]:
        """All that is to be said of its values. Each continues a sentence about the chart."""
        sentences = [*self.warnings, *self.notes]
        if self.unused:
            listed = ", ".join(entry.name.text for entry in self.unused)
            sentences.append(f"no bars were found for {listed}")
        if disputed := [f"{c.label} for {c.text}" for c in self.values if c.label][:_MAX_LISTED]:
            sentences.append(
                "measured values are given where the number on a bar does not match its length"
                f" ({', '.join(disputed)})"
            )
        return sentences

    def to_element(self, canvas: Canvas) -> Chart:
        """Return the chart as an element, in the scene's pixels."""
        names = self.series if self.series != [""] else [self.value_axis or "Value"]
        heading = [ChartCell(name) for name in ("", *names)]
        grid = [heading, *([name, *cells] for name, cells in self.rows)] if self.values else []
        errors = [cell.error for cell in self.values if cell.origin == "measured"]
        plot = Plot(
            type=self.type,
            category_axis=self.category_axis or None,
            value_axis=self.value_axis or None,
            unit=self._unit() or None,
            stacked=self.stacked or None,
            logarithmic=self.logarithmic or None,
            origins=tuple(tuple(cell.origin for cell in row) for row in grid),
            tolerance=float(f"{max(errors) * 1.05:.2g}") if errors else None,
            colors=_hex_for_each(self.colours, len(names)),
            category_colors=_hex_for_each(self.category_colours, len(self.rows)),
            summaries=self._summaries(names),
        )
        box, scene = scaled(canvas.clip(self.box), canvas.downscale), canvas.scene
        inside = (line for line in scene.lines if holds(box, *line.box.centre))
        usual = usual_height(scene)
        shapes = [line.box for line in inside if is_false_text(line, usual)]
        return Chart(
            text=self.title,
            confidence=self._confidence(),
            box=box,
            rows=tuple(tuple(cell.text for cell in row) for row in grid),
            plot=plot,
            strays=(*shapes, *(scaled(stray, canvas.downscale) for stray in self.strays)),
        )

    def _summaries(self, names: Sequence[str]) -> tuple[SeriesSummary, ...] | None:
        if not self.is_sequence or len(self.rows) <= _LONGEST_SHORT_SERIES:
            return None
        found = []
        for column, name in enumerate(names):
            own = [(at, cells[column]) for at, cells in self.rows if cells[column].text]
            points = [SeriesPoint(at=at.text, value=cell.text) for at, cell in own]
            errors = [c.error * (float(c.text) if self.logarithmic else 1) for _, c in own]
            found.append(summarise(name, points, min(errors, default=0)))
        return tuple(filter(None, found)) or None

    def _unit(self) -> str:
        bracketed = re.search(r"[(\[]([^()\[\]]{1,16})[)\]]$", self.value_axis)
        printed = next((cell.unit for cell in self.values if cell.unit), "")
        return self.unit or printed or (bracketed[1] if bracketed else "")

    def _confidence(self) -> Confidence:
        if self.warnings or not self.values or not self.certain:
            return "low"
        cells = [*self.values, *(name for name, _ in self.rows)]
        return "high" if all(cell.confident for cell in cells) else "medium"


def _hex_for_each(colours: Sequence[Colour], count: int) -> tuple[str, ...] | None:
    return tuple(map(hex_of, colours)) if count and len(colours) == count else None
