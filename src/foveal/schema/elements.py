"""One type for each thing that a page can hold. Boxes are in the pixels of the picture read.

A field with the name of one of `Observation`'s has its meaning, and is copied to it.
"""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from foveal.schema.base import (
    Box,
    Change,
    Confidence,
    Corners,
    DefectName,
    DiagramType,
    Group,
    Link,
    Mark,
    Note,
    PaneRole,
    Place,
    Plot,
    Record,
    Role,
    Rows,
    Source,
)
from foveal.schema.design import Style

ColourName = Literal[
    "red", "orange", "brown", "yellow", "green", "teal", "blue", "purple", "pink",
    "black", "grey", "white",
]  # fmt: skip


class Element(Record):
    """Something measured in a page."""

    model_config = ConfigDict(extra="forbid")

    text: str
    confidence: Confidence
    source: Source = "pixels"


class BoxedElement(Element):
    """An element with a place in the page."""

    box: Box
    colours: tuple[ColourName, ...] = ()
    """What people would call the colours in its box, so that a query needs no pixels."""
    marks: tuple[Mark, ...] | None = None


class Word(Record):
    """A word of a line, boxed closely around its ink."""

    text: str
    box: Box
    colours: tuple[ColourName, ...] = ()


class TextLine(BoxedElement):
    type: Literal["line"] = "line"
    source: Source = "ocr"
    place: Place | None = None
    words: tuple[Word, ...] = ()
    pane_index: int | None = None
    """Of the innermost pane that holds it, among the page's."""
    turns: int = 0
    """In a table that is turned on its page: the anticlockwise quarter turns to upright."""

    @property
    def is_monospaced(self) -> bool:
        """Whether it was read on a character grid, as in a terminal."""
        return self.place is not None and self.place.column is not None


class Excerpt(BoxedElement):
    """A part of a line, or a run of lines, that a query matched."""

    type: Literal["excerpt"] = "excerpt"


class Control(BoxedElement):
    """Something that can be operated. `text` is its label, or an icon's name."""

    type: Literal["control"] = "control"
    role: Role
    checked: bool | None = None
    disabled: bool | None = None
    fill: str | None = None
    value: str | None = None
    guesses: tuple[tuple[str, float], ...] = ()
    """An icon's likeliest names with their probabilities, also where `text` gives none."""
    pane: str | None = None


class Table(BoxedElement):
    """A grid of cells. `text` is its caption."""

    type: Literal["table"] = "table"
    rows: Rows
    spans: tuple[Corners, ...] = ()
    doubtful_cells: tuple[tuple[int, int], ...] | None = None
    column_letters: tuple[str, ...] | None = None
    row_numbers: tuple[str, ...] | None = None


class Chart(BoxedElement):
    """A chart's values, a row for each category. `text` is its title."""

    type: Literal["chart"] = "chart"
    rows: Rows
    plot: Plot
    strays: tuple[Box, ...] = ()
    """The boxes of lines of text that OCR made of the chart's own strokes."""


class Diagram(BoxedElement):
    """A graph of named nodes. `text` is its caption."""

    type: Literal["diagram"] = "diagram"
    nodes: tuple[str, ...]
    edges: Rows
    groups: tuple[Group, ...] | None = None
    undirected_edges: tuple[int, ...] | None = None
    diagram_type: DiagramType = "flowchart"
    links: tuple[Link, ...] | None = None
    members: Rows | None = None
    node_rows: tuple[int, ...] | None = None
    node_fills: tuple[str, ...] | None = None
    notes: tuple[Note, ...] | None = None


class Code(BoxedElement):
    """A QR code or a barcode. `text` is what it decodes to."""

    type: Literal["code"] = "code"
    symbology: str


class DetectedObject(BoxedElement):
    """An object in a photo. `text` is its class."""

    type: Literal["object"] = "object"
    source: Source = "detector"


class Difference(BoxedElement):
    """A change between two pages, boxed in the first if it is a removal, else in the second."""

    type: Literal["difference"] = "difference"
    change: Change
    before: str | None = None
    after: str | None = None
    aspect: str | None = None
    rank: int | None = None


class Defect(BoxedElement):
    """Something wrong with a screen. `text` is a sentence with the measured amount."""

    type: Literal["defect"] = "defect"
    defect: DefectName


class Swatch(Element):
    """A colour of the page's palette. `text` is `#rrggbb`."""

    type: Literal["swatch"] = "swatch"
    share: float


class Caption(Element):
    """A local model's sentence about a photo."""

    type: Literal["caption"] = "caption"
    source: Source = "vlm"


class Comment(BoxedElement):
    """A reviewer's note in a PDF."""

    type: Literal["comment"] = "comment"
    source: Source = "pdf"
    author: str | None = None
    attached_to: str | None = None


class Watermark(Element):
    """Words that are printed across a page, and are no part of its text."""

    type: Literal["watermark"] = "watermark"


class TextRun(BoxedElement):
    """Words of one line in one style.

    Its box is as wide as its ink and one font size high, from 0.8 of that above the baseline.
    """

    type: Literal["run"] = "run"
    style: Style
    ink: Box
    background: str
    line_index: int
    """Of the line that it is part of, among the page's."""


class Shape(BoxedElement):
    """Something painted that is not text, boxed around its border.

    A `box` has a fill or a border. A `graphic` is an icon, a logo or other small ink.
    """

    type: Literal["shape"] = "shape"
    form: Literal["box", "rule", "picture", "graphic"]
    style: Style


class Canvas(Element):
    """What holds for a whole screenshot: its background, and its pixels to a CSS pixel."""

    type: Literal["canvas"] = "canvas"
    fill: str
    density: float


DesignElement = TextRun | Shape | Canvas
"""These become the page's `Design` and the styles of other elements, and no observations."""

AnyElement = Annotated[
    TextLine
    | Excerpt
    | Control
    | Table
    | Chart
    | Diagram
    | Code
    | DetectedObject
    | Difference
    | Defect
    | Swatch
    | Caption
    | Comment
    | Watermark
    | DesignElement,
    Field(discriminator="type"),
]


class Extraction(Record):
    """What one extractor or query found, and what it could not read. The store keeps it."""

    elements: Sequence[AnyElement] = ()
    uncertainties: Sequence[str] = ()
    provisional: bool = False
    """Whether the next try may find more, so that this must not be stored."""
    exhaustive: bool = False
    """Whether an extractor that was only tried would find no more if it were asked for."""


class PagePane(Record):
    """A part of a page whose text is read together. A page lists each before those inside it."""

    role: PaneRole
    box: Box
    title: str | None = None
    parent: int | None = None
    """The index of the pane around it."""
    fill: str | None = None


class PageText(Record):
    """The lines of a picture in reading order, and the text that could not be read."""

    lines: Sequence[TextLine] = ()
    panes: Sequence[PagePane] = ()
    elements: Sequence[AnyElement] = ()
    """What comes with the text: comments, a form's ticks and a watermark."""
    uncertainties: Sequence[str] = ()
    unread: Sequence[Corners] = ()
    """Where there is illegible text. A vision model is asked for it."""
    unfinished: Sequence[Corners] = ()
    """The places that were still to be read when time ran out."""
