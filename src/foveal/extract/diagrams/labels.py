"""Gives the text outside the nodes to the frames and arrows that it names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foveal.extract.diagrams.binarize import UNIT, Points, Sheet
from foveal.extract.diagrams.edge_selection import Arrow
from foveal.geometry import enclosing, grown
from foveal.imaging.grouping import grouped
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_SHORT_WORDS = {"no", "ok", "ja", "si", "sí", "y", "n", "是", "否", "да"}
_FURTHEST = 0.9 * UNIT


@dataclass(frozen=True, eq=False)
class Label:
    """One or more lines that belong together."""

    lines: tuple[TextLine, ...]
    box: Box
    """On the sheet."""

    @property
    def text(self) -> str:
        # OCR takes a line that passes beside a word for a stroke of it.
        return join_lines(self.lines).strip("|\\—–-→←_,'’•· ")


def join_lines(lines: Sequence[TextLine]) -> str:
    def is_beside(first: TextLine, line: TextLine) -> bool:
        return line.box.centre[1] <= first.box.y2 - line.box.height / 4

    rows = grouped(sorted(lines, key=lambda line: line.box.centre[1]), is_beside)
    return " ".join(line.text for row in rows for line in sorted(row, key=lambda line: line.box))


def may_be_arrowhead(text: TextLine) -> bool:
    """OCR reads arrowheads as A, V, 4 and the like."""
    letters = sum(map(str.isalnum, text.text))
    is_sure = letters == 2 and text.confidence == "high"
    return letters <= 2 and not is_sure and text.text.lower() not in _SHORT_WORDS


def gather(sheet: Sheet, texts: Sequence[TextLine]) -> list[Label]:
    """Lines that stand centred, one right under the other, are one label."""
    labels: list[Label] = []
    for text in sorted(texts, key=lambda text: text.box.y1):
        box = sheet.place(text.box)
        if not Box(*sheet.within(box)).area:
            continue
        above = next((label for label in labels if _continues(label, box, text)), None)
        if above:
            labels.remove(above)
            labels.append(Label((*above.lines, text), enclosing([above.box, box])))
        else:
            labels.append(Label((text,), box))
    return labels


def title_of(frame: Box, labels: Sequence[Label], arrows: Sequence[Arrow]) -> Label | None:
    """The label along a frame's top or bottom, at its left, middle or right."""

    def misfit(label: Label) -> float:
        box = label.box
        rise = min(abs(box.y1 - frame.y1), abs(box.y2 - frame.y2) + 6, abs(box.y2 - frame.y1) + 6)
        ends = abs(box.x1 - frame.x1), abs(box.x2 - frame.x2)
        shift = min(*(max(end - UNIT / 2, 0) for end in ends), abs(box.centre[0] - frame.centre[0]))
        is_on_arrow = any(_distance(box, arrow.route.course) < UNIT / 3 for arrow in arrows)
        return rise + shift / 2 + is_on_arrow * UNIT / 2

    best = min(labels, key=misfit, default=None)
    return best if best and misfit(best) < 1.2 * UNIT else None


def name_arrows(labels: Sequence[Label], arrows: Sequence[Arrow]) -> dict[Arrow, Label]:
    """Each arrow takes the one label that lies on it or closest beside it."""
    offers = [
        (_remoteness(label.box, arrow.route.course), label, arrow)
        for label in labels
        for arrow in arrows
        if _distance(label.box, arrow.route.course) < _FURTHEST and label.text
    ]
    named: dict[Arrow, Label] = {}
    for _, label, arrow in sorted(offers, key=lambda offer: offer[0]):
        if arrow not in named and label not in named.values():
            named[arrow] = label
    return named


def _continues(label: Label, box: Box, text: TextLine) -> bool:
    is_under = -0.5 * box.height < box.y1 - label.box.y2 < 0.2 * box.height
    is_centred = abs(box.centre[0] - label.box.centre[0]) < 0.2 * UNIT
    return is_under and is_centred and not {text.text.lower(), label.text.lower()} & _SHORT_WORDS


def _distance(box: Box, course: Points) -> float:
    outside = np.maximum(np.maximum(box[:2] - course, course - box[2:]), 0)
    return float(np.linalg.norm(outside, axis=1).min())


def _remoteness(box: Box, course: Points) -> float:
    """A label is centred on its line, or else mostly stands right of it or above it."""
    x, y = box.centre
    anchors = np.array([(x, y), (box.x1, y), (x, box.y2), (box.x2, y), (x, box.y1)])
    nearest = np.linalg.norm(course[:, None] - anchors, axis=2).min(0)
    return (
        float((nearest + np.array([0, 3, 3, 9, 9])).min()) + _distance(grown(box, -3), course) / 2
    )
