"""How a page looks: the style of one thing, and the layout of all. Lengths are image pixels."""

from typing import Literal

from pydantic import Field

from foveal.schema.base import Corners, Record

Family = Literal["sans", "serif", "mono"]
Side = Literal["top", "right", "bottom", "left"]
Flow = Literal["row", "column", "grid", "stack"]
Alignment = Literal["start", "center", "end", "stretch"]
NodeKind = Literal["box", "group", "text", "icon", "picture", "graphic", "rule"]


class Shadow(Record):
    """A black shadow, as in CSS's `box-shadow`."""

    offset: float
    """Downwards."""
    blur: float
    opacity: float


class Style(Record):
    """What CSS would say of a text, a control or a pane. Colours are `#rrggbb`."""

    color: str | None = None
    size: float | None = None
    """The font size."""
    weight: int | None = None
    family: Family | None = None
    italic: bool | None = None
    underline: bool | None = None
    line_height: float | None = None
    """From one baseline of a paragraph to the next."""
    fill: str | None = None
    gradient: str | None = None
    """The CSS for a fill that changes from one side to the other."""
    border: str | None = None
    border_width: float | None = None
    border_sides: tuple[Side, ...] | None = None
    """Given where the border does not go all the way round."""
    radius: float | None = None
    radii: tuple[float, ...] | None = None
    """The radius of each corner, clockwise from the top left, where some are square."""
    shadow: Shadow | None = None
    padding: tuple[float, float, float, float] | None = None
    """Top, right, bottom and left, from the outer edge to the contents."""


class LayoutNode(Record):
    """A part of a page's layout. A `box` is painted, and a `group` only arranges its children."""

    kind: NodeKind
    parent: int | None = None
    """The index of the node around it, which comes earlier."""
    role: str | None = None
    """Of the control, pane or figure that it is."""
    text: str | None = None
    """A text's words, with a newline where they wrap, or an icon's name."""
    doubtful: bool | None = None
    """Whether its words are not safe to copy."""
    checked: bool | None = None
    pixel_box: Corners
    """A line of text is one font size high, as with `line-height: 1`."""
    style: Style = Field(default_factory=Style)
    flow: Flow | None = None
    """How its children are arranged. Those of a `stack` overlap, or follow no line."""
    columns: int | None = None
    gaps: tuple[float, ...] | None = None
    """Between each child and the next; for a grid, between its rows and between its columns."""
    align: Alignment | None = None
    """How its children or lines sit across the flow."""


class Design(Record):
    """The look of one image, with the values that recur in it, the commonest first."""

    image_id: str
    density: float
    """The inferred image pixels to a CSS pixel."""
    palette: tuple[str, ...]
    type_scale: tuple[Style, ...]
    spacing: tuple[float, ...]
    nodes: tuple[LayoutNode, ...]
    """The layout tree, each node before its children. The first is the whole page."""
