"""Assigns the text outside the nodes to the frames and connectors that it names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop, Points
from foveal.extract.diagrams.edge_selection import Connector
from foveal.geometry import covered, enclosing, grown
from foveal.imaging.grouping import grouped
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_SHORT_WORDS = {"no", "ok", "ja", "si", "sí", "y", "n", "是", "否", "да"}
_MULTIPLICITY = re.compile(r"(\d+ ?\.\.+ ?)?(\d+|[*nNmM]|many)")
_MAX_DISTANCE = 0.9 * LINE_HEIGHT


@dataclass(frozen=True, eq=False)
class TextBlock:
    """One or more lines that belong together."""

    lines: tuple[TextLine, ...]
    box: Box
    """In the crop."""

    @property
    def text(self) -> str:
        return label_text(self.lines)


def label_text(lines: Sequence[TextLine]) -> str:
    """Return a label without the line beside it, which OCR takes for strokes at its ends."""
    return join_lines(lines).strip("|\\—–-=→←_,;~'’•· ")


def join_lines(lines: Sequence[TextLine]) -> str:
    """Return the text of the lines in reading order."""
    return " ".join(rows_of(lines))


def rows_of(lines: Sequence[TextLine]) -> list[str]:
    """Return the text of each row that the lines stand in."""

    def is_beside(first: TextLine, line: TextLine) -> bool:
        return line.box.centre[1] <= first.box.y2 - line.box.height / 4

    rows = grouped(sorted(lines, key=lambda line: line.box.centre[1]), is_beside)
    return [" ".join(one.text for one in sorted(row, key=lambda one: one.box)) for row in rows]


def distinct(texts: Sequence[str]) -> list[str]:
    """Return the texts as names, of which a repeated one is numbered."""
    counts: Counter[str] = Counter()
    names = []
    for text in texts:
        name = text
        while counts[name]:
            counts[text] += 1
            name = f"{text} ({counts[text]})"
        counts[name] += 1
        names.append(name)
    return names


def may_be_arrowhead(text: TextLine) -> bool:
    """Return whether a text may be an arrowhead, which OCR reads as A, V, 4 and the like."""
    letters = sum(map(str.isalnum, text.text))
    is_sure = letters == 2 and text.confidence == "high"
    return letters <= 2 and not is_sure and text.text.lower() not in _SHORT_WORDS


def group_lines(crop: BinarizedCrop, texts: Sequence[TextLine]) -> list[TextBlock]:
    """Group into one block the lines that are centred one right under the other."""
    labels: list[TextBlock] = []
    for text in sorted(texts, key=lambda text: text.box.y1):
        box = crop.to_crop(text.box)
        if not Box(*crop.within(box)).area:
            continue
        above = next((label for label in labels if _continues(label, box, text)), None)
        if above:
            labels.remove(above)
            labels.append(TextBlock((*above.lines, text), enclosing([above.box, box])))
        else:
            labels.append(TextBlock((text,), box))
    return labels


def find_frame_title(
    frame: Box, labels: Sequence[TextBlock], connectors: Sequence[Connector]
) -> TextBlock | None:
    """Return the label along a frame's top or bottom, at its left, middle or right."""

    def cost(label: TextBlock) -> float:
        box = label.box
        rise = min(abs(box.y1 - frame.y1), abs(box.y2 - frame.y2) + 6, abs(box.y2 - frame.y1) + 6)
        ends = abs(box.x1 - frame.x1), abs(box.x2 - frame.x2)
        shift = min(
            *(max(end - LINE_HEIGHT / 2, 0) for end in ends), abs(box.centre[0] - frame.centre[0])
        )
        is_on_connector = any(
            _distance(box, connector.path.samples) < LINE_HEIGHT / 3 for connector in connectors
        )
        # Above a frame, text is as likely to be a line's label.
        is_outside = box.centre[1] < frame.y1 - LINE_HEIGHT / 4
        return rise + shift / 2 + (is_on_connector + is_outside) * LINE_HEIGHT / 2

    def is_in_a_row(label: TextBlock) -> bool:
        inner = (other.box for other in labels if covered(other.box, frame) > 0.9)
        return sum(abs(box.y1 - label.box.y1) < LINE_HEIGHT / 4 for box in inner) > 2

    # Texts side by side name what is under each of them.
    best = min((one for one in labels if not is_in_a_row(one)), key=cost, default=None)
    return best if best and cost(best) < 1.2 * LINE_HEIGHT else None


def label_connectors(
    labels: Sequence[TextBlock], connectors: Sequence[Connector]
) -> dict[Connector, TextBlock]:
    """Give each connector the one label that lies on it or closest beside it."""
    candidates = [
        (_placement_cost(label.box, connector.path.samples), label, connector)
        for label in labels
        for connector in connectors
        if _distance(label.box, connector.path.samples) < _MAX_DISTANCE and label.text
    ]
    named: dict[Connector, TextBlock] = {}
    for _, label, connector in sorted(candidates, key=lambda candidate: candidate[0]):
        if connector not in named and label not in named.values():
            named[connector] = label
    return named


def multiplicity_at(crop: BinarizedCrop, texts: Sequence[TextLine], end: Points) -> TextLine | None:
    """Return the count, such as `1` or `0..*`, that is written beside a line's end."""
    counts = [text for text in texts if _MULTIPLICITY.fullmatch(text.text)]
    apart = {text: _distance(crop.to_crop(text.box), end[None]) for text in counts}
    return min(
        (t for t in counts if apart[t] < 1.3 * LINE_HEIGHT), key=apart.__getitem__, default=None
    )


def _continues(label: TextBlock, box: Box, text: TextLine) -> bool:
    """Return whether a line is the next line of a label."""
    is_under = -0.5 * box.height < box.y1 - label.box.y2 < 0.2 * box.height
    is_centred = abs(box.centre[0] - label.box.centre[0]) < 0.2 * LINE_HEIGHT
    return is_under and is_centred and not {text.text.lower(), label.text.lower()} & _SHORT_WORDS


def _distance(box: Box, samples: Points) -> float:
    outside = np.maximum(np.maximum(box[:2] - samples, samples - box[2:]), 0)
    return float(np.linalg.norm(outside, axis=1).min())


def _placement_cost(box: Box, samples: Points) -> float:
    """Score how badly a label fits a line. Most are centred on it, right of it or above it."""
    x, y = box.centre
    anchors = np.array([(x, y), (box.x1, y), (x, box.y2), (box.x2, y), (x, box.y1)])
    nearest = np.linalg.norm(samples[:, None] - anchors, axis=2).min(0)
    return (
        float((nearest + np.array([0, 3, 3, 9, 9])).min()) + _distance(grown(box, -3), samples) / 2
    )
