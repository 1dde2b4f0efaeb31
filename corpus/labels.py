"""The labels of one screenshot. Boxes and lengths are in the pixels of the saved image."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

Box = tuple[int, int, int, int]
Split = Literal["train", "held-out"]
Category = Literal["terminal", "editor", "diff", "admin", "phone", "dashboard", "diagram"]
Theme = Literal["light", "dark"]
Encoding = Literal["png", "jpeg", "rescaled"]
Rasteriser = Literal["smooth", "hinted", "subpixel"]
Family = Literal["sans", "serif", "mono"]
Role = Literal["button", "input", "select", "checkbox", "radio", "toggle", "link", "tab"]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Element(Record):
    box: Box
    pane: str | None = None
    clipped: bool = False
    """Part of it is cut off or covered."""
    dimmed: bool = False
    """It shows through a dialog's backdrop."""


class TextStyle(Record):
    color: str
    size: float
    weight: int
    family: Family
    font: str


class Mark(Record):
    mark: str
    text: str


class Line(Element):
    """One visual run of text. Its box is one em high, from 0.8 em above the baseline."""

    text: str
    style: TextStyle
    marks: list[Mark] = []
    indent: int = 0
    """The spaces that precede `text`, where the page keeps them."""
    angle: int = 0
    """Degrees clockwise."""


class Pane(Record):
    id: str
    role: str
    title: str | None
    parent: str | None
    box: Box


class ControlStyle(Record):
    fill: str | None
    border: str | None
    radius: float
    padding: tuple[float, float, float, float]
    """Top, right, bottom, left."""


class Control(Element):
    role: Role
    label: str
    checked: bool | None
    """For a tab, whether it is selected."""
    disabled: bool
    value: str | None
    style: ControlStyle


class Icon(Element):
    name: str
    """What it means, in the same word for every set."""
    set: str


class Table(Element):
    rows: list[list[str]]


class Series(Record):
    name: str
    values: list[float | None]


class Chart(Element):
    type: str
    title: str | None = None
    categories: list[str]
    series: list[Series]


class Diagram(Element):
    type: str | None = None
    nodes: list[str]
    edges: list[tuple[str, str, str]]
    """From, to, and a label that may be empty."""


class Elements(Record):
    """What the labeller finds in a page."""

    lines: list[Line]
    panes: list[Pane]
    controls: list[Control]
    icons: list[Icon]
    tables: list[Table]
    charts: list[Chart]
    diagrams: list[Diagram]


class Labels(Elements):
    image: str
    program: str
    category: Category
    split: Split
    seed: int
    index: int
    theme: Theme
    scale: float
    """The device pixel ratio."""
    resize: float
    """The factor by which the screenshot was then rescaled."""
    encoding: Encoding
    rasteriser: Rasteriser
    font: str
    """The font of most of the text."""
    icon_set: str
    width: int
    height: int
    fingerprint: str
    """A hash of the code and the browser that made the page."""


def load(path: Path | str) -> Labels:
    return Labels.model_validate_json(Path(path).read_bytes())
