"""What a vision model said about a request, before any of it is checked. The store keeps it.

A `sheet` counts the request's images and pages from 0. A `line` is the number of a measured
observation: line 7 is `obs_7`.
"""

import re

from foveal.schema.base import Box, Record

LINE_REFERENCE = re.compile(r"\[\[L(\d{1,6})\]\]")
"""How the model cites a measured line, in place of typing it again."""


class Thing(Record):
    label: str
    sheet: int = 0
    box: Box | None = None
    """In the pixels of the picture that the readers saw."""
    line: int | None = None
    text: str = ""
    """What the model says is printed on it."""


class Quote(Record):
    """Text that the model says it copied, character for character."""

    text: str
    line: int | None = None
    sheet: int = 0


class Value(Record):
    category: str
    series: str = ""
    number: str
    """A plain decimal."""


class SeenChart(Record):
    sheet: int = 0
    line: int | None = None
    """The measured chart that this is."""
    title: str = ""
    type: str = ""
    values: list[Value] = []


class Arrow(Record):
    start: str
    end: str
    label: str = ""
    sheet: int = 0


class VlmResponse(Record):
    model: str = ""
    summary: str = ""
    answer: str = ""
    things: list[Thing] = []
    quotes: list[Quote] = []
    readings: list[Quote] = []
    """Its reading of the lines that OCR was unsure of."""
    missed: list[Quote] = []
    """Lines that it sees and that were not measured."""
    names: list[Quote] = []
    """What it calls the measured controls that have no label."""
    charts: list[SeenChart] = []
    arrows: list[Arrow] = []
    notes: list[str] = []
    observation_counts: list[int] | None = None
    """For each page, how many observations it had. `line` numbers hold only for the same counts."""
