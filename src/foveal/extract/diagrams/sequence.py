"""Reads sequence diagrams: participants, their messages in time order, and the notes between."""

from collections.abc import Sequence

import numpy as np

from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop, scaled_crop, threshold
from foveal.extract.diagrams.labels import (
    distinct,
    group_lines,
    join_lines,
    label_text,
    may_be_arrowhead,
)
from foveal.extract.diagrams.lifelines import Lifeline
from foveal.extract.diagrams.messages import Message, find_messages
from foveal.extract.diagrams.verification import unread_diagram
from foveal.geometry import clamp, enclosing, grown, holds
from foveal.imaging.background import median_level
from foveal.page.model import line_height
from foveal.page.scene import Scene
from foveal.schema.base import Box, Link, Note
from foveal.schema.elements import Diagram, Extraction, TextLine

_MARGIN = 6
"""Room beside the outer lifelines for loops and notes, in line heights."""
_MOST_TEXT = 0.3
_LINES_LOST = "Lines of the sequence diagram with no head that could be made out are left out: {}."


def read_sequence(scene: Scene, lifelines: Sequence[Lifeline], asked: bool) -> Extraction:
    """Return the diagram that hangs from a row of lifelines, or nothing if no arrow joins them.

    Unless `asked`, that takes two labelled arrows, as a table or a chart may show one by chance.
    """
    line = line_height([text for one in lifelines for text in one.name])
    heads = enclosing(one.head for one in lifelines if not one.created)
    bottom = max(one.bottom for one in lifelines)
    area = Box(heads.x1 - line, heads.y2, lifelines[-1].x + _MARGIN * line, bottom)
    written = sum(text.box.area for text in scene.lines if holds(area, *text.box.centre))
    if area.height < 2 * line or written > _MOST_TEXT * area.area:
        return Extraction()
    crop = scaled_crop(scene, area, line)
    crop.ink = threshold(crop.grey, is_dark=median_level(crop.grey) < 120)
    texts = [
        text
        for text in scene.lines
        if holds(area, *text.box.centre)
        and (not may_be_arrowhead(text) or text.text.isdigit())
        and not any(text in one.name for one in lifelines)
    ]
    for text in texts:
        box = crop.to_crop(text.box)
        crop.text_mask[crop.window(box._replace(y2=box.y2 - box.height / 10))] = 1
    xs = [round((one.x + 0.5 - crop.area.x1) * crop.scale) for one in lifelines]
    created = {n: crop.to_crop(one.created) for n, one in enumerate(lifelines) if one.created}
    messages, headless = find_messages(crop, xs, created)
    if len(messages) < 1 + bool(headless):
        return Extraction()

    names = distinct([join_lines(one.name) for one in lifelines])
    drawn = [*created.values(), *(one.box for one in messages)]
    box = enclosing([heads._replace(y2=bottom), *map(crop.to_picture, drawn)])
    box = clamp(grown(box, line), *scene.picture.image.size)
    labels = _labels(crop, messages, texts)
    if not (asked or 2 * sum(map(bool, labels)) >= max(len(messages), 3)):
        return Extraction()
    if headless > len(messages) / 2:
        return unread_diagram(box, names, "sequence")
    rest = [text for text in texts if not any(text in label for label in labels)]
    read = [text for one in (*labels, *(one.name for one in lifelines)) for text in one]
    is_sure = all(text.confidence == "high" for text in read)
    diagram = Diagram(
        text="",
        confidence="low" if headless else "high" if is_sure else "medium",
        box=box,
        diagram_type="sequence",
        nodes=tuple(names),
        edges=tuple(
            (names[one.source], names[one.target], *filter(None, [label_text(label)]))
            for one, label in zip(messages, labels, strict=True)
        ),
        links=tuple(Link(end="arrow", dashed=one.dashed or None) for one in messages),
        notes=tuple(
            Note(
                text=block.text,
                node=names[int(np.abs(np.subtract(xs, block.box.centre[0])).argmin())],
                before=sum(one.box.y1 < block.box.centre[1] for one in messages),
            )
            for block in group_lines(crop, rest)
            if block.text not in names
        )
        or None,
    )
    lost = [_LINES_LOST.format(headless)] * bool(headless)
    return Extraction(elements=[diagram], uncertainties=lost)


def _labels(
    crop: BinarizedCrop, messages: Sequence[Message], texts: Sequence[TextLine]
) -> list[list[TextLine]]:
    """Return each message's lines: those on it or right above it, and those stacked on them."""
    free = {text: crop.to_crop(text.box) for text in sorted(texts, key=lambda one: -one.box.y2)}
    labels: dict[Box, list[TextLine]] = {}
    for message in messages:
        arrow = message.box
        if arrow in labels:
            continue
        label, reach = labels.setdefault(arrow, []), arrow.y1 - 0.9 * LINE_HEIGHT
        right = arrow.x2 + LINE_HEIGHT * (message.source == message.target)
        for text, box in list(free.items()):
            is_along = box.x1 < right and box.x2 > arrow.x1 + LINE_HEIGHT / 4
            if is_along and box.y2 > reach and box.centre[1] < arrow.y2 + LINE_HEIGHT / 3:
                label.append(text)
                reach = box.y1 - 0.3 * LINE_HEIGHT
                del free[text]
    return [labels[message.box] for message in messages]
