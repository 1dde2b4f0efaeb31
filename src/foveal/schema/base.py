"""The value types that requests, page elements and evidence share."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

NORM = 1000

Confidence = Literal["high", "medium", "low"]
Source = Literal["ocr", "pdf", "pixels", "detector", "vlm"]
Role = Literal["button", "input", "select", "checkbox", "radio", "toggle", "icon", "link", "tab"]
Change = Literal["text", "color", "moved", "added", "removed"]
DefectName = Literal["overlap", "clipped", "misaligned", "contrast", "broken_image"]
MarkName = Literal[
    "selected", "added", "removed", "struck", "squiggle", "disabled", "pointed", "underlined",
    "red", "green", "yellow", "teal", "blue", "purple", "pink",
]  # fmt: skip
PaneRole = Literal[
    "main", "sidebar", "toolbar", "tabs", "editor", "terminal", "panel", "card", "message",
    "dialog", "picture",
]  # fmt: skip
Origin = Literal["printed", "measured", "vlm", ""]
ChartType = Literal["bar", "line", "scatter", "pie", "heatmap"]
Trend = Literal["rising", "falling", "flat", "none"]
Corners = tuple[int, int, int, int]
Rows = tuple[tuple[str, ...], ...]
Checkpoint = Callable[[], None]
"""Called often during long work, and raises to stop it."""
Progress = Callable[[float], None]
"""Called with the share of a recording that has been read, from 0 to 1."""


def weakest(confidences: Iterable[Confidence]) -> Confidence:
    """Return the lowest of the confidences, or medium if there are none."""
    return max(confidences, key=get_args(Confidence).index, default="medium")


class Box(NamedTuple):
    """A rectangle measured from the top left, in pixels unless said otherwise."""

    x1: float
    y1: float
    x2: float
    y2: float

    @property
    def width(self) -> float:
        return self.x2 - self.x1

    @property
    def height(self) -> float:
        return self.y2 - self.y1

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x1 + self.x2) / 2, (self.y1 + self.y2) / 2


class Record(BaseModel):
    """A part of the evidence: snake_case in Python, camelCase in JSON."""

    model_config = ConfigDict(frozen=True, alias_generator=to_camel, populate_by_name=True)


class Place(Record):
    """Where a piece of text stands in the transcript of its image."""

    block: int
    """A column, pane or run of lines, numbered in reading order."""
    row: int
    """The line within the block. Pieces with one number share a line; a skipped one is blank."""
    column: int | None = None
    """Characters from the block's left edge, known where the text is on a character grid."""


class Mark(Record):
    """How some words are set apart from those around them."""

    mark: MarkName
    text: str
    """The words that it covers: all of the observation's text, or a part."""
    start: int | None = None
    """Where they begin in that text, in characters. Given only if they also occur earlier."""
    background: bool | None = None
    """True where a colour is that of the fill behind the words, and not their own."""


class SeriesPoint(Record):
    """A value of a series and its category, as they stand in the chart's rows."""

    at: str
    value: str


class SeriesSummary(Record):
    """The ends, the extremes and the trend of a long series."""

    series: str
    first: SeriesPoint
    last: SeriesPoint
    lowest: SeriesPoint
    highest: SeriesPoint
    peaks: tuple[SeriesPoint, ...] = ()
    """The highs that stand out on both sides by two fifths of the series' range, in order."""
    trend: Trend
    """`flat` stays within the tolerance; `none` moves, but ends about where it began."""


class Plot(Record):
    """What a chart's numbers mean, and where each came from."""

    type: ChartType
    category_axis: str | None = None
    value_axis: str | None = None
    unit: str | None = None
    stacked: bool | None = None
    logarithmic: bool | None = None
    origins: tuple[tuple[Origin, ...], ...] = ()
    """In the shape of `rows`. It is "" for headings and empty cells."""
    tolerance: float | None = None
    """How far off a measured value may be: in its unit, or on a log axis as a share of itself."""
    colors: tuple[str, ...] | None = None
    """`#rrggbb` for each column of values."""
    category_colors: tuple[str, ...] | None = None
    """The same for each row, where one series has several: slices, or bars set apart."""
    summaries: tuple[SeriesSummary, ...] | None = None
    """For each series of a chart that has many points along a numeric or time axis."""


DiagramType = Literal["flowchart", "sequence", "class", "er"]
LineEnd = Literal[
    "arrow", "triangle", "diamond", "hollow_diamond", "dot",
    "one", "zero_or_one", "many", "one_or_more", "zero_or_more",
]  # fmt: skip


class Link(Record):
    """How one of a diagram's edges is drawn. An end with no marker is left out."""

    start: LineEnd | None = None
    end: LineEnd | None = None
    dashed: bool | None = None
    start_label: str | None = None
    """A multiplicity written at the start, such as `0..*`."""
    end_label: str | None = None


class Note(Record):
    """Text between the messages of a sequence diagram: a note, or a frame's condition."""

    text: str
    node: str
    """The nearest participant."""
    before: int
    """The index of the next message."""


class Group(Record):
    """A frame around some of a diagram's nodes."""

    label: str
    nodes: tuple[str, ...]
    parent: int | None = None
    """The index of the group around it."""
