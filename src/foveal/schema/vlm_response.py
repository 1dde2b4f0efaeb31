"""What a vision model said about a request, before any of it is checked. The store keeps it.

A `sheet` counts the request's images and pages from 0. A `line` is the number of a measured
observation: line 7 is `obs_7`.
"""

import re

from foveal.schema.base import Box, Record

LINE_REFERENCE = re.compile(r"\[\[L(\d{1,6})\]\]")
"""How the model cites a measured line, in place of typing it again."""


class ReportedObject(Record):
    """An object that the model reports, with a box or the number of a measured observation."""

    label: str
    sheet: int = 0
    box: Box | None = None
    """In the pixels of the picture that was measured."""
    line: int | None = None
    text: str = ""
    """What the model says is printed on it."""


class Quote(Record):
    """Text that the model says it copied, character for character."""

    text: str
    line: int | None = None
    sheet: int = 0


class ReportedValue(Record):
    """One value of a chart, as the model reads it."""

    category: str
    series: str = ""
    number: str
    """A plain decimal."""


class ReportedChart(Record):
    """A chart, as the model reads it."""

    sheet: int = 0
    line: int | None = None
    """The measured chart that this is."""
    title: str = ""
    type: str = ""
    values: list[ReportedValue] = []


class ReportedArrow(Record):
    """An arrow between two nodes of a diagram, as the model reads it."""

    start: str
    end: str
    label: str = ""
    sheet: int = 0


class VlmResponse(Record):
    """The model's parsed response to a whole request, not yet verified."""

    model: str = ""
    summary: str = ""
    answer: str = ""
    things: list[ReportedObject] = []
    quotes: list[Quote] = []
    readings: list[Quote] = []
    """Its reading of the lines that OCR was unsure of."""
    missed: list[Quote] = []
    """Lines that it sees and that were not measured."""
    names: list[Quote] = []
    """What it calls the measured controls that have no label."""
    states: list[Quote] = []
    """The state or colour that its answer gives to a measured line or control."""
    charts: list[ReportedChart] = []
    arrows: list[ReportedArrow] = []
    notes: list[str] = []
    observation_counts: list[int] | None = None
    """For each page, how many observations it had. `line` numbers hold only for the same counts."""
