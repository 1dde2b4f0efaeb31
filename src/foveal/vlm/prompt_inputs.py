"""What the model gets of each image or page. The readers fill it in while the model waits."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

from PIL import Image

from foveal.page.model import number_of
from foveal.schema.base import Box
from foveal.schema.evidence import Observation
from foveal.schema.page_reading import PageReading
from foveal.vlm.uploads import Copy

MOST_CROPS = 16
_NOT_LISTED = ("text", "table", "caption")


class Line(NamedTuple):
    number: int
    text: str
    box: Box
    is_unsure: bool


class Item(NamedTuple):
    """Something measured that is more than a line of text."""

    number: int
    seen: Observation
    box: Box
    is_candidate: bool
    """Whether it matches what `locate` was asked to find."""


@dataclass(frozen=True)
class Measured:
    lines: list[Line] = field(default_factory=list)
    crops: dict[int, Image.Image] = field(default_factory=dict)
    """The lines that OCR was unsure of, by number."""
    text_is_missing: bool = False
    structure: list[Item] = field(default_factory=list)


class Exhibit:
    def __init__(self) -> None:
        self.picture: Future[Copy | None] = Future()
        self.measured: Future[Measured] = Future()
        # Once running, neither is cancelled along with a model that gives up waiting for it.
        self.picture.set_running_or_notify_cancel()
        self.measured.set_running_or_notify_cancel()


def numbered_lines(reading: PageReading) -> list[Line]:
    return [
        Line(number_of(seen), seen.text, Box(*seen.pixel_box), seen.confidence == "low")
        for seen in reading.observations
        if seen.kind == "text" and seen.pixel_box
    ]


def numbered_structure(reading: PageReading) -> list[Item]:
    """The candidates come first, best first. A model has a table's text already."""
    ranked = [match.index for match in reading.matches]
    rest = [n for n, seen in enumerate(reading.observations) if seen.kind not in _NOT_LISTED]
    whole = 0, 0, *reading.picture_size  # A colour has no box of its own.
    listed = {index: reading.observations[index] for index in [*ranked, *rest]}
    return [
        Item(number_of(seen), seen, Box(*seen.pixel_box or whole), index in ranked)
        for index, seen in listed.items()
    ]
