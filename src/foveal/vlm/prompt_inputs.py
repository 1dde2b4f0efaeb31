"""What the model gets of each image or page. The pipeline fills it in while the model waits."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

from PIL import Image

from foveal.page.model import number_of
from foveal.schema.base import Box
from foveal.schema.evidence import Observation, Pane
from foveal.schema.page_reading import PageReading
from foveal.vlm.uploads import DownscaledImage

MOST_CROPS = 16
_NOT_LISTED = ("text", "table", "caption")


class ListedLine(NamedTuple):
    """A line of measured text, under the number that the prompt gives it."""

    number: int
    text: str
    box: Box
    is_unsure: bool
    seen: Observation


class ListedElement(NamedTuple):
    """A measured element other than a line of text, under the number that the prompt gives it."""

    number: int
    seen: Observation
    box: Box
    is_candidate: bool
    """Whether it matches what `locate` was asked to find."""


@dataclass(frozen=True)
class Measurements:
    """What was measured on one page, in the form that a prompt needs."""

    lines: list[ListedLine] = field(default_factory=list)
    crops: dict[int, Image.Image] = field(default_factory=dict)
    """The lines that OCR was unsure of, by number."""
    text_is_missing: bool = False
    structure: list[ListedElement] = field(default_factory=list)
    panes: list[Pane] = field(default_factory=list)


class PromptInput:
    """One page's image and measurements, as futures that the model's thread waits for."""

    def __init__(self) -> None:
        self.picture: Future[DownscaledImage | None] = Future()
        self.measured: Future[Measurements] = Future()
        # Once running, neither is cancelled along with a model that gives up waiting for it.
        self.picture.set_running_or_notify_cancel()
        self.measured.set_running_or_notify_cancel()


def numbered_lines(reading: PageReading) -> list[ListedLine]:
    """Return a page's lines of text with their numbers."""
    return [
        ListedLine(number_of(seen), seen.text, Box(*seen.pixel_box), seen.confidence == "low", seen)
        for seen in reading.observations
        if seen.kind == "text" and seen.pixel_box
    ]


def numbered_structure(reading: PageReading) -> list[ListedElement]:
    """Return a page's elements with their numbers, `locate` candidates first and best first.

    Tables are left out, as the model has their text already.
    """
    ranked = [match.index for match in reading.matches]
    rest = [n for n, seen in enumerate(reading.observations) if seen.kind not in _NOT_LISTED]
    whole = 0, 0, *reading.picture_size  # A colour has no box of its own.
    listed = {index: reading.observations[index] for index in [*ranked, *rest]}
    return [
        ListedElement(number_of(seen), seen, Box(*seen.pixel_box or whole), index in ranked)
        for index, seen in listed.items()
    ]
