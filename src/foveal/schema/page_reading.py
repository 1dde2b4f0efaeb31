"""A page flattened to observations, as the vision model and fusion receive it."""

from foveal.schema.base import Box, Corners, Record
from foveal.schema.design import Design
from foveal.schema.evidence import Observation, Pane


class Frame(Record):
    """How the picture that was measured relates to the whole image."""

    width: int
    height: int
    area: Box
    """The part of the whole image that the picture shows."""
    picture_size: tuple[int, int]
    """The picture's own size, which the boxes of elements refer to."""


class Match(Record):
    """A candidate for what `locate` was asked to find."""

    index: int
    """Among the observations of its page."""
    score: float


class PageReading(Frame):
    """A page's numbered observations, boxed in its picture.

    Releases 0.1 and 0.2 stored pages in this shape, so new fields need defaults.
    """

    observations: list[Observation]
    panes: list[Pane] = []
    design: Design | None = None
    uncertainties: list[str]
    unread: list[Corners] = []
    text_has_gaps: bool = False
    matches: list[Match] = []
    provisional: bool = False
    unfinished: bool = False
    """Whether time ran out on this page."""
