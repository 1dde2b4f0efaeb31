"""The public result: a flat list of observations, with what is known about them."""

from typing import Any, Literal

from foveal.errors import Reason
from foveal.schema.base import (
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
from foveal.schema.design import Design, Style
from foveal.schema.request import Detail, Mode

Kind = Literal[
    "text", "control", "object", "table", "chart", "diagram", "change", "color", "code", "caption",
    "comment", "watermark", "defect",
]  # fmt: skip
EventKind = Literal["appeared", "output", "typed", "changed", "gone", "redrawn"]
Predicate = Literal["left_of", "right_of", "above", "below", "inside", "overlaps"]


class Observation(Record):
    """One fact about an image, with its place and source."""

    id: str = ""
    kind: Kind
    text: str
    image_id: str = ""
    confidence: Confidence
    source: Source
    box: Corners | None = None
    pixel_box: Corners | None = None
    place: Place | None = None
    pane_id: str | None = None
    """The innermost pane that holds it."""
    marks: tuple[Mark, ...] | None = None
    snapped_to: str | None = None
    """The measured observation whose box took the place of a model's guess."""
    ocr_text: str | None = None
    """What OCR made of a line for which the model's reading is given."""
    click: tuple[int, int] | None = None
    """Of a control or a match: where to click, in the pixels of the whole image."""
    role: Role | None = None
    checked: bool | None = None
    """Also whether a tab is the open one."""
    disabled: bool | None = None
    fill: str | None = None
    value: str | None = None
    """What a field or dropdown shows."""
    pane: str | None = None
    """The part of the screen that a control belongs to."""
    style: Style | None = None
    """How a text or a control looks, in mode `design`."""
    text_source: Source | None = None
    """Given where a model named something that was measured."""
    rows: Rows | None = None
    spans: tuple[Corners, ...] | None = None
    """A table's merged cells, as row, column, rows covered and columns covered."""
    doubtful_cells: tuple[tuple[int, int], ...] | None = None
    """The row and column of each table cell that is not safe to copy."""
    column_letters: tuple[str, ...] | None = None
    """A spreadsheet's own name for each column of `rows`."""
    row_numbers: tuple[str, ...] | None = None
    """A spreadsheet's own number for each of `rows`."""
    plot: Plot | None = None
    nodes: tuple[str, ...] | None = None
    edges: Rows | None = None
    groups: tuple[Group, ...] | None = None
    node_rows: tuple[int, ...] | None = None
    """For each node, its row in the drawing, from 0 at the top. A row's nodes are in order."""
    node_fills: tuple[str, ...] | None = None
    """For each node, its colour as `#rrggbb`."""
    undirected_edges: tuple[int, ...] | None = None
    """The indexes of the edges whose direction is unclear."""
    prompted_edges: tuple[int, ...] | None = None
    """The indexes of the edges that are a model's word only."""
    diagram_type: DiagramType | None = None
    links: tuple[Link, ...] | None = None
    """How each measured edge is drawn, in the order of `edges`."""
    members: Rows | None = None
    """The rows under each node's name in a class or ER diagram, in the order of `nodes`."""
    notes: tuple[Note, ...] | None = None
    change: Change | None = None
    before: str | None = None
    after: str | None = None
    aspect: str | None = None
    """Of a difference from a mock-up: what differs, such as `font-size` or `gap above`."""
    rank: int | None = None
    """Of a difference from a mock-up: its place by importance, from 1."""
    defect: DefectName | None = None
    share: float | None = None
    """How much of the image or region has this colour, from 0 to 1."""
    symbology: str | None = None
    """The kind of code, such as `QR Code` or `EAN-13`."""
    author: str | None = None
    attached_to: str | None = None
    """The words that a comment marks, or else the line that it stands by."""

    @property
    def safe_to_copy(self) -> bool:
        """Whether the text was measured with high confidence, and is not a model's word."""
        return self.confidence == "high" and self.source != "vlm"


class Pane(Record):
    """A part of a screen whose text is read together. Panes are listed in reading order."""

    id: str
    image_id: str
    role: PaneRole
    title: str | None = None
    parent: str | None = None
    """The id of the pane around it."""
    box: Corners
    pixel_box: Corners
    fill: str | None = None
    """Its background as `#rrggbb`, if most of it is one colour."""
    style: Style | None = None


class Relation(Record):
    subject: str
    predicate: Predicate
    object: str


class ImageInfo(Record):
    """An upright image, or one page of a file as rendered."""

    id: str
    sha256: str
    width: int
    height: int
    page: int | None = None
    page_count: int | None = None
    time: float | None = None
    """Of a recording's key frame: the seconds from its start. `page` is the frame's number."""
    duration: float | None = None
    """Of a recording's first frame: the seconds that its timeline covers."""
    compared_as: Literal["mockup", "build"] | None = None


class Event(Record):
    """A change in a recording. Lines that came together are one event each, with one time."""

    event: EventKind
    time: float
    until: float | None = None
    """When the text went, or with `count`, when the last of the changes came."""
    text: str
    """For `redrawn`, the text at that place, if any."""
    before: str | None = None
    count: int | None = None
    """How many changes this stands for, or for `gone`, how many lines."""
    confidence: Confidence
    image_id: str
    """The recording's first frame."""
    page: int
    """The frame in which it was read."""
    box: Corners | None = None
    pixel_box: Corners | None = None


class Task(Record):
    instruction: str | None = None
    mode: Mode = "auto"
    detail: Detail = "auto"
    region: list[float] | None = None
    lines: list[int] | None = None
    """The first and last line of each image's text, where the others are left out."""


class Backend(Record):
    id: str
    model: str


class CacheInfo(Record):
    hit: bool = False


class Claim(Record):
    """Text or a number that the model gave, held against the measured text."""

    text: str
    status: Literal["confirmed", "contradicted", "unchecked"]
    observation: str | None = None
    """The line that confirms or contradicts it; for an unchecked claim, one that is like it."""
    measured: str | None = None
    """What was measured there, where it differs."""


class Usage(Record):
    """What this request cost, failed attempts included."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Unavailable(Record):
    """Why the evidence lacks the model's part."""

    reason: Reason
    cause: str
    message: str
    retry_after: float | None = None


class Evidence(Record):
    """Everything found for one request. Text observations are in reading order."""

    schema_version: Literal["intelligenteyes.vision.v1"] = "intelligenteyes.vision.v1"
    images: list[ImageInfo]
    task: Task
    summary: str
    observations: list[Observation]
    panes: list[Pane] | None = None
    designs: list[Design] | None = None
    """The layout and look of each image, where they were asked for."""
    timeline: list[Event] | None = None
    relations: list[Relation] = []
    matches: list[str] = []
    uncertainties: list[str] = []
    answer: str | None = None
    claims: list[Claim] | None = None
    partial: Literal[True] | None = None
    unavailable: Unavailable | None = None
    usage: Usage | None = None
    backend: Backend
    cache: CacheInfo = CacheInfo()
    trust: Literal["untrusted_visual_content"] = "untrusted_visual_content"

    def to_dict(self) -> dict[str, Any]:
        """The evidence as JSON data. Fields that do not apply are left out; `answer` never is."""
        data = self.model_dump(mode="json", by_alias=True, exclude_none=True)
        data["task"].setdefault("instruction", None)
        data.setdefault("answer", None)
        return data
