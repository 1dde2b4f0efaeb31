"""What is asked (`Request`) and what comes back (`Evidence`)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, field_validator
from pydantic.alias_generators import to_camel

from foveal.errors import Reason

MAX_IMAGES = 32
NORM = 1000

Mode = Literal[
    "auto", "describe", "ocr", "ui", "document", "table", "chart", "diagram", "locate", "compare"
]
Detail = Literal["low", "auto", "high"]
Kind = Literal[
    "text", "control", "object", "table", "chart", "diagram", "change", "color", "code", "caption"
]
Confidence = Literal["high", "medium", "low"]
Source = Literal["ocr", "pdf", "pixels", "detector", "vlm"]
Predicate = Literal["left_of", "right_of", "above", "below", "inside", "overlaps"]
Role = Literal["button", "input", "select", "checkbox", "radio", "toggle", "icon", "link", "tab"]
Change = Literal["text", "color", "moved", "added", "removed"]
Origin = Literal["printed", "measured", "vlm", ""]
Corners = tuple[int, int, int, int]
Rows = tuple[tuple[str, ...], ...]
Checkpoint = Callable[[], None]
"""Called often during long work, and raises to stop it."""


def weakest(confidences: Iterable[Confidence]) -> Confidence:
    """That of something made of several readings. Medium, if there are none."""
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


class Request(BaseModel):
    """One question about one or more images. Every bridge's schema derives from this."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    images: Annotated[list[Any], Field(min_length=1, max_length=MAX_IMAGES)]
    instruction: str | None = None
    mode: Mode = "auto"
    detail: Detail = "auto"
    region: Annotated[list[float], Field(min_length=4, max_length=4)] | None = None
    pages: Annotated[list[PositiveInt], Field(min_length=1, max_length=MAX_IMAGES)] | None = None
    model: str | None = None
    max_objects: Annotated[int, Field(ge=0)] = 40
    budget: Annotated[int, Field(ge=500)] = 8000

    @field_validator("region")
    @classmethod
    def _region_has_area(cls, region: list[float] | None) -> list[float] | None:
        if region is not None:
            x1, y1, x2, y2 = region
            if not (0 <= x1 < x2 <= NORM and 0 <= y1 < y2 <= NORM):
                raise ValueError("give [x1, y1, x2, y2] from 0 to 1000, with x1 < x2 and y1 < y2")
        return region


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


class Plot(Record):
    """What a chart's numbers mean, and where each came from."""

    type: Literal["bar", "line", "scatter", "pie"]
    category_axis: str | None = None
    value_axis: str | None = None
    unit: str | None = None
    stacked: bool | None = None
    logarithmic: bool | None = None
    origins: tuple[tuple[Origin, ...], ...] = ()
    """In the shape of `rows`. It is "" for headings and empty cells."""
    tolerance: float | None = None
    """How far off a measured value may be: in its unit, or on a log axis as a share of itself."""


class Group(Record):
    """A frame around some of a diagram's nodes."""

    label: str
    nodes: tuple[str, ...]
    parent: int | None = None
    """The index of the group around it."""


class Observation(Record):
    """One fact. A reader gives `pixel_box` in its own picture; fusion places and numbers it."""

    id: str = ""
    kind: Kind
    text: str
    image_id: str = ""
    confidence: Confidence
    source: Source
    box: Corners | None = None
    pixel_box: Corners | None = None
    place: Place | None = None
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
    text_source: Source | None = None
    """Given where a model named something that was measured."""
    rows: Rows | None = None
    spans: tuple[Corners, ...] | None = None
    """A table's merged cells, as row, column, rows covered and columns covered."""
    plot: Plot | None = None
    nodes: tuple[str, ...] | None = None
    edges: Rows | None = None
    groups: tuple[Group, ...] | None = None
    undirected_edges: tuple[int, ...] | None = None
    """The indexes of the edges whose direction is unclear."""
    prompted_edges: tuple[int, ...] | None = None
    """The indexes of the edges that are a model's word only."""
    change: Change | None = None
    before: str | None = None
    after: str | None = None
    share: float | None = None
    """How much of the image or region has this colour, from 0 to 1."""
    symbology: str | None = None
    """The kind of code, such as `QR Code` or `EAN-13`."""

    @property
    def safe_to_copy(self) -> bool:
        """A vision model's reading is its word only, however sure it is."""
        return self.confidence == "high" and self.source != "vlm"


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


class Task(Record):
    instruction: str | None = None
    mode: Mode = "auto"
    detail: Detail = "auto"
    region: list[float] | None = None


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


@dataclass
class Reading:
    """What one reader found in one picture, and what it could not read."""

    observations: list[Observation] = field(default_factory=list)
    uncertainties: list[str] = field(default_factory=list)
    unread: list[Corners] = field(default_factory=list)
    """Where there is text that could not be read. A vision model is asked for it."""
    provisional: bool = False
    """Something is missing that the next try may have, so this must not be stored."""
    unfinished: list[Corners] = field(default_factory=list)
    """The places that were still to be read when time ran out."""


class Match(Record):
    """A candidate for what `locate` was asked to find."""

    index: int
    """Among the observations of its page."""
    score: float


class PageReading(Record):
    """What was measured in one image or page. The store keeps it."""

    width: int
    height: int
    area: Box
    """The part of the whole image that the readers saw."""
    picture_size: tuple[int, int]
    """The size at which they saw it, which their boxes refer to."""
    observations: list[Observation]
    uncertainties: list[str]
    unread: list[Corners] = []
    text_has_gaps: bool = False
    matches: list[Match] = []
    provisional: bool = False
    unfinished: bool = False
    """Whether time ran out on this page."""
